//! What ends a command, and how it is told.

use std::io::{self, Write};
use std::path::PathBuf;

use miette::{GraphicalReportHandler, GraphicalTheme};
use pgr::program::ProgramError;

use crate::render::{Plain, style};
use crate::secrets;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error(transparent)]
    Verifier(#[from] pgr::Error),
    #[error(transparent)]
    Graph(#[from] pgr::graph::GraphError),
    #[error(transparent)]
    Program(#[from] ProgramError),
    #[error("{0}")]
    Flags(&'static str),
    /// Every later row would fail in the same way.
    #[error(transparent)]
    Chat(pgr::ChatError),
    #[error("cannot read {name}: {cause}")]
    Read { name: String, cause: io::Error },
    #[error("cannot write {name}: {cause}")]
    Write { name: String, cause: io::Error },
    #[error("cannot serve on {name}: {cause}")]
    Serve { name: String, cause: io::Error },
    #[error("{name}: {problem}")]
    BadFile { name: String, problem: String },
    #[error("writing to {} would overwrite a file that this command uses; choose another name", .0.display())]
    WouldOverwrite(PathBuf),
    /// The reader has all that it wants. A batch stops, and that is no error.
    #[error("the pipe is closed")]
    ClosedPipe,
}

impl Failure {
    pub(crate) fn report(&self) {
        let mut drawn = String::new();
        let handler = GraphicalReportHandler::new_themed(GraphicalTheme::unicode()).with_links(false);
        match self {
            Self::Program(error) if handler.render_report(&mut drawn, error).is_ok() => {
                _ = write!(anstream::stderr(), "{drawn}");
            }
            _ => report_error(&self.to_string()),
        }
    }
}

/// Writes to standard error, where a failure to write has nowhere left to go.
pub(crate) fn report_error(message: &str) {
    _ = writeln!(anstream::stderr(), "{0}error:{0:#} {1}", style::ERROR, Plain(&secrets::hidden(message)));
}

pub(crate) fn report_note(message: &str) {
    _ = writeln!(anstream::stderr(), "{0}note:{0:#} {1}", style::UNSURE, Plain(message));
}

/// Lets a closed pipe end a command as if it had finished.
pub(crate) fn unless_closed(result: Result<(), Failure>) -> Result<(), Failure> {
    match result {
        Err(Failure::ClosedPipe) => Ok(()),
        other => other,
    }
}
