//! `--dry-run`: what the chat model would cost. Only standard output is written to.

use std::num::NonZeroUsize;

use indicatif::HumanCount;
use pgr::{ChatError, Estimate, Record, map_in_order};
use serde_json::json;

use super::Errors;
use crate::Status;
use crate::args::{Format, OutputArgs};
use crate::failure::{Failure, unless_closed};
use crate::output::Output;

pub(super) fn single(record: Record, output: &OutputArgs) -> Result<Status, Failure> {
    batch([record].into_iter(), NonZeroUsize::MIN, Ok, output)
}

pub(super) fn batch<T>(
    rows: impl Iterator<Item = T> + Send,
    threads: NonZeroUsize,
    work: impl Fn(T) -> Result<Record, Failure> + Sync,
    output: &OutputArgs,
) -> Result<Status, Failure> {
    let (mut estimate, mut errors) = (Estimate::default(), Errors::default());
    map_in_order(rows, threads, work, |record| {
        let mut record = record?;
        estimate.add(&record);
        if record.chat_error() == Some(&ChatError::DryRun) {
            record.error = None;
        }
        errors.add(&record)
    })?;
    let text = format!(
        "{} rows need about {} calls, {} tokens in and {} out, beyond what is in the cache. Nothing was sent.\n",
        HumanCount(errors.rows),
        HumanCount(estimate.calls()),
        HumanCount(estimate.prompt_tokens()),
        HumanCount(estimate.completion_tokens()),
    );
    let data = json!({ "rows": errors.rows, "estimate": estimate });
    unless_closed(Output::standard(output.format.unwrap_or(Format::Text)).print(&data, text))?;
    Ok(errors.conclude())
}
