//! Where readers put what they read, and the account of what they leave out.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use super::conventions::{self, Dates};
use crate::index::{Builder, Gatherer, MOST_RELATIONS};
use crate::label::{Label, LabelRole, Language};
use crate::name::{is_blank, unquoted};
use crate::term::Term;
use crate::{GraphError, ReadOptions, Value, locked};

const BAD_LINES_SHOWN: usize = 5;
const MOST_NOTES: usize = 20;

/// How one file was read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct FileReport {
    /// The file's name, without its folder.
    pub name: String,
    /// Its format, in words.
    pub format: String,
    /// What its columns were taken for, if it has any.
    pub layout: Vec<String>,
    /// The edges and labels that it gave, with repeats.
    pub facts: u64,
    /// The values that were empty, and so are no facts.
    pub empty_values: u64,
    /// The lines that were left out under [`ReadOptions::skip_bad_lines`].
    pub bad_lines: u64,
    /// The first few of them, each with its number and its problem.
    pub first_bad_lines: Vec<String>,
    /// What else was left out or had to be guessed.
    pub notes: Vec<String>,
}

/// A file that is being read, perhaps by several threads.
pub(super) struct Reading<'a> {
    pub(super) path: &'a Path,
    /// Its place among the graph's files, from 1.
    pub(super) number: u64,
    pub(super) options: &'a ReadOptions,
    /// Whether the graph has a file of Neo4j nodes, to which the ids in other files refer.
    pub(super) has_neo4j_nodes: bool,
    builder: &'a Builder,
    folder: &'a Path,
    dates: Mutex<Dates>,
    report: Mutex<FileReport>,
    first_bad_lines: Mutex<BTreeSet<(u64, String)>>,
}

impl<'a> Reading<'a> {
    pub(super) fn new(
        path: &'a Path,
        number: u64,
        builder: &'a Builder,
        folder: &'a Path,
        options: &'a ReadOptions,
    ) -> Self {
        let (dates, report, first_bad_lines) = Default::default();
        Self {
            path,
            number,
            options,
            has_neo4j_nodes: false,
            builder,
            folder,
            dates,
            report,
            first_bad_lines,
        }
    }

    pub(super) fn with_sink<T>(&self, work: impl FnOnce(&mut Sink) -> T) -> T {
        self.builder.gather(|gatherer| {
            let decimal_comma = self.options.decimal_comma;
            let mut sink =
                Sink { file: self, gatherer, decimal_comma, position: 0, facts: 0, empty_values: 0 };
            let result = work(&mut sink);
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
        locked(&self.report).bad_lines += 1;
        let mut first = locked(&self.first_bad_lines);
        first.insert((line, problem.into()));
        if first.len() > BAD_LINES_SHOWN {
            first.pop_last();
        }
        Ok(())
    }

    pub(super) fn note(&self, note: impl Into<String>) {
        let (note, mut report) = (note.into(), locked(&self.report));
        if let Err(at) = report.notes.binary_search(&note) {
            report.notes.insert(at, note);
            report.notes.truncate(MOST_NOTES);
        }
    }

    pub(super) fn describe(&self, layout: String) {
        locked(&self.report).layout.push(layout);
    }

    /// Fails if there is no use in reading on.
    pub(super) fn check(&self) -> Result<(), GraphError> {
        if self.builder.has_too_many_relations() {
            let problem = format!(
                "past the limit of {MOST_RELATIONS} relations; if the columns are in another order, give --columns"
            );
            return Err(GraphError::bad_file(self.path, problem));
        }
        self.builder.check().map_err(|cause| GraphError::write(self.folder, cause))
    }

    pub(super) fn finish(self, format: String) -> Result<FileReport, GraphError> {
        let dates = std::mem::take(&mut *locked(&self.dates));
        match dates.settle(self.options.dates) {
            Ok(values) => self.with_sink(|sink| values.for_each(|(text, value)| sink.value(&text, value))),
            Err(example) => self.note(format!(
                "dates such as {example} have two readings, and stay text; --dates gives their order"
            )),
        }
        self.check()?;
        let first = locked(&self.first_bad_lines);
        Ok(FileReport {
            name: self.path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            format,
            first_bad_lines: first.iter().map(|(line, problem)| format!("line {line}: {problem}")).collect(),
            ..std::mem::take(&mut *locked(&self.report))
        })
    }
}

/// One thread's way into the graph.
pub(super) struct Sink<'a> {
    pub(super) file: &'a Reading<'a>,
    /// Whether cells write numbers as `1.234,5`.
    pub(super) decimal_comma: bool,
    gatherer: &'a mut Gatherer,
    /// Orders the file's labels, whichever thread reads them.
    position: u64,
    facts: u64,
    empty_values: u64,
}

impl Sink<'_> {
    /// Says that what follows comes from the block that starts at `line`.
    pub(super) fn move_to(&mut self, line: u64) {
        self.position = line << 24;
    }

    /// An edge, or a label if the relation gives names. An empty tail is no fact.
    pub(super) fn triple(&mut self, head: Term, relation: Term, tail: Term, language: Option<&str>) {
        if let Term::Text(text) = tail {
            let (Term::Text(spelling) | Term::Iri(spelling) | Term::Blank(spelling)) = relation;
            if is_blank(text) {
                self.empty_values += 1;
                return;
            }
            if let Some(role) = LabelRole::of(spelling, &self.file.options.label_properties) {
                let text = if let Term::Text(_) = relation { unquoted(text) } else { text };
                return self.label(head, role, text, language);
            }
        }
        self.facts += 1;
        self.gatherer.edge(head, relation, tail);
    }

    pub(super) fn text_triple(&mut self, [head, relation, tail]: [&str; 3]) {
        self.triple(Term::Text(head), Term::Text(relation), Term::Text(tail), None);
    }

    /// A triple whose tail is a table's cell, where dates and numbers follow the file's conventions.
    pub(super) fn cell(&mut self, head: Term, relation: &str, cell: &str) {
        self.triple(head, Term::Text(relation), Term::Text(cell), None);
        let is_label = || LabelRole::of(relation, &self.file.options.label_properties).is_some();
        if let Some(readings) = conventions::date_readings(cell).filter(|_| !is_label()) {
            locked(&self.file.dates).add(cell, readings);
        } else if self.decimal_comma
            && let Some(value) = conventions::with_decimal_comma(cell).filter(|_| !is_label())
        {
            self.value(cell, value);
        }
    }

    pub(super) fn label(&mut self, subject: Term, role: LabelRole, text: &str, language: Option<&str>) {
        self.facts += 1;
        self.position += 1;
        let position = (self.file.number, self.position);
        self.gatherer
            .label(subject, Label { role, language: Language::of(language), position, text: text.trim() });
    }

    /// A node that may have no facts.
    pub(super) fn node(&mut self, term: Term) {
        self.gatherer.node(term);
    }

    /// Gives a text the value that its type or its file implies.
    pub(super) fn value(&mut self, text: &str, value: Value) {
        self.gatherer.value(Term::Text(text), value);
    }
}
