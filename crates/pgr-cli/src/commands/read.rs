//! `pgr verify` and `pgr ask`: one text, or a batch.

use std::path::Path;

use pgr::map_in_order;

use super::{Errors, conclude};
use crate::args::ReadArgs;
use crate::failure::{Failure, unless_closed};
use crate::render::record::Line;
use crate::{Status, input};

#[derive(Clone, Copy)]
pub(crate) enum Task {
    Verify,
    Ask,
}

pub(crate) fn run(task: Task, text: Option<String>, args: &ReadArgs) -> Result<Status, Failure> {
    if let Some(path) = &args.input {
        return batch(task, path, args);
    }
    let (verifier, text) = (args.verifier.verifier()?, text.unwrap_or_default());
    let output = args.output.open(&args.verifier.files(None))?;
    let record = match task {
        Task::Verify => verifier.verify(&text, &args.entities),
        Task::Ask => verifier.ask(&text, &args.entities),
    };
    conclude(&record, output)
}

fn batch(task: Task, path: &Path, args: &ReadArgs) -> Result<Status, Failure> {
    let (rows, bar) = input::rows(path)?;
    let verifier = args.verifier.verifier()?;
    verifier.load()?;
    let mut output = args.output.open(&args.verifier.files(Some(path)))?;
    if output.is_terminal {
        // The records themselves show the progress.
        bar.set_draw_target(indicatif::ProgressDrawTarget::hidden());
    }
    let mut errors = Errors::default();
    let work = |row: Result<_, Failure>| {
        row.map(|row| match task {
            Task::Verify => verifier.verify_row(&row),
            Task::Ask => verifier.ask_row(&row),
        })
    };
    let result = map_in_order(rows, args.threads.count(), work, |record| {
        let record = record?;
        errors.add(&record);
        bar.set_message(format!("{} rows", errors.rows));
        output.print(&record, Line(&record))
    });
    bar.finish_and_clear();
    unless_closed(result)?;
    Ok(errors.conclude())
}
