//! Where results go.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anstream::AutoStream;
use same_file::Handle;
use serde::Serialize;

use crate::args::{Format, OutputArgs};
use crate::failure::Failure;
use crate::input::is_standard_stream;
use crate::render::{csv, json};

pub(crate) struct Output {
    name: String,
    stream: Box<dyn Write>,
    table: csv::Table,
    pub(crate) format: Format,
    pub(crate) is_terminal: bool,
}

impl OutputArgs {
    fn file(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| !is_standard_stream(path))
    }

    /// Opens the output. `used` are the files that must survive it.
    pub(crate) fn open(&self, used: &[&Path]) -> Result<Output, Failure> {
        match self.file() {
            Some(path) => {
                let is_csv = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv"));
                Output::file(
                    path,
                    self.format.unwrap_or(if is_csv { Format::Csv } else { Format::Json }),
                    used,
                )
            }
            None => Ok(Output::standard(self.format.unwrap_or(Format::Text))),
        }
    }
}

impl Output {
    pub(crate) fn standard(format: Format) -> Self {
        let stream = Box::new(anstream::stdout());
        Self {
            name: "standard output".to_owned(),
            stream,
            table: csv::Table::default(),
            format,
            is_terminal: io::stdout().is_terminal(),
        }
    }

    pub(crate) fn file(path: &Path, format: Format, used: &[&Path]) -> Result<Self, Failure> {
        if is_standard_stream(path) {
            return Ok(Self::standard(format));
        }
        protect(used, path)?;
        let name = path.display().to_string();
        match File::create(path) {
            Ok(file) => Ok(Self {
                name,
                stream: Box::new(AutoStream::never(file)),
                table: csv::Table::default(),
                format,
                is_terminal: false,
            }),
            Err(cause) => Err(Failure::Write { name, cause }),
        }
    }

    /// Prints `data` as one line of JSON or row of CSV, or else `text`, and flushes: a killed batch keeps its records.
    pub(crate) fn print(&mut self, data: &impl Serialize, text: impl Display) -> Result<(), Failure> {
        let printed = match self.format {
            Format::Json => json::line(data),
            Format::Csv => self.table.row(data),
            Format::Text => Ok(text.to_string()),
        };
        let written = printed.and_then(|printed| self.stream.write_all(printed.as_bytes()));
        written.and_then(|()| self.stream.flush()).map_err(|cause| match cause.kind() {
            io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
            _ => Failure::Write { name: self.name.clone(), cause },
        })
    }
}

/// Refuses a `target` that is one of the `used` files, under any name or link.
pub(crate) fn protect(used: &[&Path], target: &Path) -> Result<(), Failure> {
    // Only a regular file can be lost, and opening a pipe to identify it would block.
    let identify = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let Some(existing) = identify(target) else { return Ok(()) };
    let mut used = used
        .iter()
        .filter_map(|path| if is_standard_stream(path) { Handle::stdin().ok() } else { identify(path) });
    if used.any(|used| used == existing) { Err(Failure::WouldOverwrite(target.to_owned())) } else { Ok(()) }
}
