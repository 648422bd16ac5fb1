//! The flags that name a graph, and opening it.

mod reading;
mod relations;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::Args;
use pgr::graph::{FileReport, GraphError, ReadOptions, Store};

use self::reading::ENDPOINT;
pub(crate) use self::reading::ReadingArgs;
pub(crate) use self::relations::{Listed, commonest};
use crate::failure::{Failure, report_note};
use crate::input::is_standard_stream;
use crate::progress;

#[derive(Args)]
pub(crate) struct GraphArgs {
    /// A file, a folder of tables, an index, or a SPARQL or postgres:// URL; repeat it for more files; "-" is standard input
    #[arg(long = "graph", short = 'g', value_name = "G", required = true)]
    pub(crate) paths: Vec<PathBuf>,
    /// An index of the endpoint's names, from "pgr index --names-from"
    #[arg(long, value_name = "FILE", help_heading = ENDPOINT)]
    pub(crate) names: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) reading: ReadingArgs,
}

impl GraphArgs {
    /// Fails if both the graph and `input` are to come from standard input.
    pub(crate) fn leave_standard_input_to(&self, input: &Path) -> Result<(), Failure> {
        if is_standard_stream(input) && self.paths.iter().any(|path| is_standard_stream(path)) {
            return Err(Failure::Flags("only one of the graph and the input can be standard input"));
        }
        Ok(())
    }

    /// Opens the graph. What its files left out is told when they are read, and skipped lines every time.
    pub(crate) fn open(&self) -> Result<Store, Failure> {
        self.open_with(self.reading.options())
    }

    /// Opens the graph so that it outlasts any change to its files.
    pub(crate) fn open_to_serve(&self) -> Result<Store, Failure> {
        let mut options = self.reading.options();
        options.copy_index = true;
        match self.open_with(options) {
            Err(Failure::Graph(error @ GraphError::Write { .. })) => {
                let store = self.open()?;
                let advice = "so the index is read in place: replace it only by renaming a new one over it";
                report_note(&format!("{error}, {advice}"));
                Ok(store)
            }
            opened => opened,
        }
    }

    fn open_with(&self, options: ReadOptions) -> Result<Store, Failure> {
        let (store, is_fresh) = self.open_quietly_with(options)?;
        if let Store::Index(index) = &store {
            index.files()?.iter().filter(|file| is_fresh || file.bad_lines > 0).for_each(warn);
        }
        Ok(store)
    }

    /// Also says whether the files were read just now.
    pub(crate) fn open_quietly(&self) -> Result<(Store, bool), Failure> {
        self.open_quietly_with(self.reading.options())
    }

    fn open_quietly_with(&self, mut options: ReadOptions) -> Result<(Store, bool), Failure> {
        options.endpoint.names = self.names.clone();
        let is_fresh = Arc::new(AtomicBool::new(false));
        let store = progress::indexing("Opening the graph", |draw| {
            let is_fresh = is_fresh.clone();
            options.on_progress = Some(Arc::new(move |stage, done, total| {
                is_fresh.store(true, Ordering::Relaxed);
                draw(stage, done, total);
            }));
            Store::open(&self.paths, &options)
        })?;
        if !matches!(store, Store::Endpoint(_)) {
            self.reading.refuse_named_graphs()?;
            if self.names.is_some() {
                return Err(Failure::Flags(
                    "--names is for a SPARQL endpoint; a file or a database has its own names",
                ));
            }
        }
        Ok((store, is_fresh.load(Ordering::Relaxed)))
    }
}

/// What a file left out or had to have guessed, a line for each.
pub(crate) fn remarks(file: &FileReport) -> Vec<String> {
    let counts =
        [("bad lines skipped", file.bad_lines), ("empty values, which are no facts", file.empty_values)];
    let counts =
        counts.into_iter().filter(|(_, count)| *count > 0).map(|(what, count)| format!("{what}: {count}"));
    counts.chain(file.first_bad_lines.iter().chain(&file.notes).cloned()).collect()
}

pub(crate) fn warn(file: &FileReport) {
    for remark in remarks(file) {
        report_note(&format!("{}: {remark}", file.name));
    }
}
