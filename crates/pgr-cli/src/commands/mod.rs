//! One module for each command.

pub(crate) mod check;
pub(crate) mod completions;
mod dry_run;
pub(crate) mod eval;
pub(crate) mod index;
pub(crate) mod info;
pub(crate) mod mcp;
pub(crate) mod prompts;
pub(crate) mod read;
pub(crate) mod run;
pub(crate) mod serve;
pub(crate) mod show;

use pgr::{Input, Record, Verdict};

use crate::Status;
use crate::args::Format;
use crate::failure::{Failure, report_error};
use crate::output::Output;
use crate::render::record::Full;

/// Prints the only record of a command, and gives its exit status.
fn conclude(record: &Record, output: Output) -> Result<Status, Failure> {
    if let Some(error) = &record.error {
        report_error(error);
        if output.format != Format::Text {
            output.finish_with(record, "")?;
        }
        return Ok(Status::Error);
    }
    output.finish_with(record, Full(record))?;
    let is_success = match record.input {
        Input::Claim(_) => record.verdict == Some(Verdict::Supported),
        Input::Question(_) => record.answers.as_ref().is_some_and(|answers| !answers.is_empty()),
    };
    Ok(if is_success { Status::Success } else { Status::NotSupported })
}

/// Counts a batch's errors, to say at the end that there were some.
#[derive(Default)]
struct Errors {
    rows: u64,
    count: u64,
    first: Option<String>,
}

impl Errors {
    /// Fails if the batch cannot go on.
    fn add(&mut self, record: &Record) -> Result<(), Failure> {
        if let Some(error) = record.chat_error().filter(|error| error.is_fatal()) {
            return Err(Failure::Chat(error.clone()));
        }
        self.count(record);
        Ok(())
    }

    fn count(&mut self, record: &Record) {
        self.count_error(record.error.as_deref());
    }

    fn count_error(&mut self, error: Option<&str>) {
        self.rows += 1;
        if let Some(error) = error {
            self.count += 1;
            self.first.get_or_insert_with(|| error.to_owned());
        }
    }

    fn conclude(self) -> Status {
        let Some(first) = self.first else { return Status::Success };
        report_error(&format!("{} of {} rows failed, the first at {first}", self.count, self.rows));
        Status::Error
    }
}
