//! Where results go.

use std::fmt::Display;

use std::io::{self, IsTerminal, Stdout, Write};
use std::path::Path;

use anstream::AutoStream;
use anstream::adapter::strip_str;
use same_file::Handle;
use serde::Serialize;

use crate::args::{Format, OutputArgs};
use crate::failure::{Failure, unless_closed};
use crate::input::is_standard_stream;
use crate::render::{Plain, csv, json};
use crate::result_file::ResultFile;

pub(crate) struct Output {
    name: String,
    destination: Destination,
    table: csv::Table,
    pub(crate) format: Format,
    pub(crate) is_terminal: bool,
}

enum Destination {
    Standard(AutoStream<Stdout>),
    File(ResultFile),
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
        Self {
            name: "standard output".to_owned(),
            destination: Destination::Standard(anstream::stdout()),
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
        ResultFile::partial(path).map_or(Ok(()), |partial| protect(used, &partial))?;
        let name = path.display().to_string();
        match ResultFile::create(path) {
            Ok(file) => Ok(Self {
                name,
                destination: Destination::File(file),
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
        let written = printed.and_then(|printed| match &mut self.destination {
            Destination::Standard(stream) => {
                stream.write_all(printed.as_bytes()).and_then(|()| stream.flush())
            }
            Destination::File(file) if self.format == Format::Text => {
                file.append(strip_str(&printed).to_string().as_bytes())
            }
            Destination::File(file) => file.append(printed.as_bytes()),
        });
        written.map_err(|cause| self.failure(cause))
    }

    /// Prints the user's own text byte for byte, except that a terminal gets no control characters to obey.
    pub(crate) fn verbatim(&mut self, text: &str) -> Result<(), Failure> {
        let written = match &mut self.destination {
            Destination::Standard(stream) if self.is_terminal => {
                text.lines().try_for_each(|line| writeln!(stream, "{}", Plain(&line.replace('\t', "    "))))
            }
            Destination::Standard(_) => {
                io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush())
            }
            Destination::File(file) => file.append(text.as_bytes()),
        };
        written.map_err(|cause| self.failure(cause))
    }

    fn failure(&self, cause: io::Error) -> Failure {
        match cause.kind() {
            io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
            _ => Failure::Write { name: self.name.clone(), cause },
        }
    }

    /// Whether finishing would put these results in the place of earlier ones.
    pub(crate) fn would_replace(&self) -> bool {
        matches!(&self.destination, Destination::File(file) if file.would_replace())
    }

    /// Prints the last thing, which a reader need not wait for.
    pub(crate) fn finish_with(mut self, data: &impl Serialize, text: impl Display) -> Result<(), Failure> {
        unless_closed(self.print(data, text))?;
        self.finish()
    }

    /// Only now do the results take the place of earlier ones.
    pub(crate) fn finish(self) -> Result<(), Failure> {
        let Destination::File(file) = self.destination else { return Ok(()) };
        file.finish().map_err(|cause| Failure::Write { name: self.name, cause })
    }
}

/// Refuses a `target` that is one of the `used` files, under any name or link.
pub(crate) fn protect(used: &[&Path], target: &Path) -> Result<(), Failure> {
    // Only a regular file can be lost, and opening a pipe to identify it would block.
    let identify = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let Some(existing) = identify(target) else { return Ok(()) };
    let mut used = (used.iter().flat_map(|path| pgr::graph::files_of(path)))
        .filter_map(|path| if is_standard_stream(&path) { Handle::stdin().ok() } else { identify(&path) });
    if used.any(|used| used == existing) { Err(Failure::WouldOverwrite(target.to_owned())) } else { Ok(()) }
}
