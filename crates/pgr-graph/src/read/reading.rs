//! A file while it is read, and the account of what its readers leave out.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use super::conventions::{Dates, Marks};
use super::rows::Grid;
use super::sink::Sink;
use crate::gather::Builder;
use crate::{Date, FileReport, GraphError, ReadOptions, limits, locked};

const BAD_LINES_SHOWN: usize = 5;
const NOTES_SHOWN: usize = 100;

/// What the files of one graph share.
pub(super) struct Graphwide<'a> {
    builder: &'a Builder,
    /// Where the builder's scratch is.
    folder: &'a Path,
    options: &'a ReadOptions,
    /// Whether there is a file of Neo4j nodes, to which the ids in other files refer.
    pub(super) has_neo4j_nodes: bool,
    pub(super) neo4j: super::neo4j::Files,
    /// For each of the user's label properties, whether it has given a name.
    used_label_properties: Vec<AtomicBool>,
}

impl<'a> Graphwide<'a> {
    pub(super) fn new(builder: &'a Builder, folder: &'a Path, options: &'a ReadOptions) -> Self {
        let used_label_properties = options.label_properties.iter().map(|_| false.into()).collect();
        Self {
            builder,
            folder,
            options,
            has_neo4j_nodes: false,
            neo4j: Default::default(),
            used_label_properties,
        }
    }

    pub(super) fn has_edges(&self) -> bool {
        self.builder.has_edges()
    }

    pub(super) fn unused_label_properties(&self) -> impl Iterator<Item = &String> {
        let properties = self.options.label_properties.iter().zip(&self.used_label_properties);
        properties.filter(|(_, is_used)| !is_used.load(Ordering::Relaxed)).map(|(property, _)| property)
    }
}

/// A file that is being read, perhaps by several threads.
pub(super) struct Reading<'a> {
    pub(super) path: &'a Path,
    /// Its text, if that is in memory. The path is then only a name, which is never looked for on disk.
    pub(super) held: Option<&'a str>,
    /// Its place among the graph's files, from 1.
    pub(super) number: u64,
    pub(super) options: &'a ReadOptions,
    pub(super) graph: &'a Graphwide<'a>,
    dates: Mutex<Dates>,
    marks: Mutex<Marks>,
    /// Its tables of rows, which wait for those of the other files.
    grids: Mutex<Vec<Grid>>,
    report: Mutex<FileReport>,
    first_bad_lines: Mutex<BTreeSet<(u64, String)>>,
}

impl<'a> Reading<'a> {
    pub(super) fn new(path: &'a Path, number: u64, graph: &'a Graphwide<'a>) -> Self {
        let (dates, marks, grids, report, first_bad_lines) = Default::default();
        let options = graph.options;
        Self { path, held: None, number, options, graph, dates, marks, grids, report, first_bad_lines }
    }

    pub(super) fn holding(self, text: &'a str) -> Self {
        Self { held: Some(text), ..self }
    }

    pub(super) fn with_sink<T>(&self, work: impl FnOnce(&mut Sink) -> T) -> T {
        self.graph.builder.gather(|gatherer| {
            let mut sink = Sink::new(self, gatherer);
            let result = work(&mut sink);
            locked(&self.marks).merge(sink.marks);
            let mut report = locked(&self.report);
            report.facts += sink.facts;
            report.empty_values += sink.empty_values;
            result
        })
    }

    /// An error, unless bad lines are to be counted and skipped.
    pub(super) fn bad_line(&self, line: u64, problem: impl Into<String>) -> Result<(), GraphError> {
        if !self.options.skip_bad_lines {
            return Err(GraphError::bad_line(self.path, line, problem));
        }
        self.skip(line, format!("line {line}: {}", problem.into()));
        Ok(())
    }

    /// The same for a part of a file that has a number but no line. Its `problem` says which it is.
    pub(super) fn bad_entry(&self, number: u64, problem: String) -> Result<(), String> {
        if !self.options.skip_bad_lines {
            return Err(problem);
        }
        self.skip(number, problem);
        Ok(())
    }

    fn skip(&self, order: u64, description: String) {
        locked(&self.report).bad_lines += 1;
        let mut first = locked(&self.first_bad_lines);
        first.insert((order, description));
        if first.len() > BAD_LINES_SHOWN {
            first.pop_last();
        }
    }

    /// Notes are kept in order, so that they do not depend on the threads.
    pub(super) fn note(&self, note: impl Into<String>) {
        let (note, mut report) = (note.into(), locked(&self.report));
        if let Err(at) = report.notes.binary_search(&note) {
            report.notes.insert(at, note);
            report.notes.truncate(NOTES_SHOWN + 1);
        }
    }

    pub(super) fn note_label_property(&self, relation: &str) {
        for (property, is_used) in self.options.label_properties.iter().zip(&self.graph.used_label_properties)
        {
            if property == relation && !is_used.load(Ordering::Relaxed) {
                is_used.store(true, Ordering::Relaxed);
            }
        }
    }

    pub(super) fn add_date(&self, text: &str, readings: [Option<Date>; 2]) {
        locked(&self.dates).add(text, readings);
    }

    pub(super) fn add_grid(&self, grid: Grid) {
        locked(&self.grids).push(grid);
    }

    pub(super) fn take_grids(&self) -> Vec<Grid> {
        std::mem::take(&mut *locked(&self.grids))
    }

    /// The file's name without its folder and extensions.
    pub(super) fn stem(&self) -> String {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        let packed = [".gz", ".bz2", ".zst"].iter().find_map(|extension| name.strip_suffix(extension));
        let name = packed.unwrap_or(&name);
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        if matches!(stem, "" | "-") { "table" } else { stem }.to_owned()
    }

    pub(super) fn describe(&self, layout: String) {
        locked(&self.report).layout.push(layout);
    }

    /// Fails if there is no use in reading on.
    pub(super) fn check(&self) -> Result<(), GraphError> {
        if self.graph.builder.has_too_many_relations() {
            let problem = limits::past(
                limits::RELATIONS,
                "relations; if the columns are in another order, give --columns",
            );
            return Err(GraphError::bad_file(self.path, problem));
        }
        self.graph.builder.check().map_err(|cause| GraphError::write(self.graph.folder, cause))
    }

    pub(super) fn finish(&self, format: String) -> Result<FileReport, GraphError> {
        let dates = std::mem::take(&mut *locked(&self.dates));
        match dates.settle(self.options.dates) {
            Ok(values) => self.with_sink(|sink| values.for_each(|(text, value)| sink.value(&text, value))),
            Err(example) => self.note(format!(
                "dates such as {example} have two readings, and stay text; --dates gives their order"
            )),
        }
        let (note, values) = std::mem::take(&mut *locked(&self.marks)).settle();
        note.into_iter().for_each(|note| self.note(note));
        self.with_sink(|sink| values.into_iter().for_each(|(text, value)| sink.value(&text, value)));
        self.check()?;
        let mut report = std::mem::take(&mut *locked(&self.report));
        if let Some(last) = report.notes.get_mut(NOTES_SHOWN) {
            *last = "there are more such notes".to_owned();
        }
        if report.facts == 0 {
            report.notes.push("it gives no facts".to_owned());
        }
        Ok(FileReport {
            name: self.path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            format,
            first_bad_lines: locked(&self.first_bad_lines).iter().map(|(_, line)| line.clone()).collect(),
            ..report
        })
    }
}
