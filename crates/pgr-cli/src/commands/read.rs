//! `pgr verify` and `pgr ask`: one text, or a batch.

use std::io::Write;
use std::path::Path;

use pgr::{Usage, map_in_order};

use super::{Errors, conclude, dry_run};
use crate::args::ReadArgs;
use crate::failure::{Failure, unless_closed};
use crate::render::record::Line;
use crate::render::usage::Spent;
use crate::setup::Purpose;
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
    let (verifier, text) = (args.verifier.verifier(Purpose::Read)?, text.unwrap_or_default());
    let work = || match task {
        Task::Verify => verifier.verify(&text, &args.entities),
        Task::Ask => verifier.ask(&text, &args.entities),
    };
    if args.verifier.chat.dry_run {
        return dry_run::single(work(), &args.output);
    }
    let output = args.output.open(&args.verifier.files(None))?;
    conclude(&work(), output)
}

fn batch(task: Task, path: &Path, args: &ReadArgs) -> Result<Status, Failure> {
    args.verifier.graph.leave_standard_input_to(path)?;
    let (rows, bar) = input::rows(path)?;
    let verifier = args.verifier.verifier(Purpose::Read)?;
    verifier.load()?;
    let threads = args.threads.count(&args.verifier);
    let work = |row: Result<_, Failure>| {
        row.map(|row| match task {
            Task::Verify => verifier.verify_row(&row),
            Task::Ask => verifier.ask_row(&row),
        })
    };
    if args.verifier.chat.dry_run {
        return dry_run::batch(rows, threads, work, &args.output);
    }
    let mut output = args.output.open(&args.verifier.files(Some(path)))?;
    if output.is_terminal {
        // The records themselves show the progress.
        bar.set_draw_target(indicatif::ProgressDrawTarget::hidden());
    }
    let (mut errors, mut usage) = (Errors::default(), None::<Usage>);
    let result = map_in_order(rows, threads, work, |record| {
        let record = record?;
        if let Some(spent) = record.usage {
            *usage.get_or_insert_default() += spent;
        }
        errors.add(&record)?;
        bar.set_message(format!("{} rows", errors.rows));
        output.print(&record, Line(&record))
    });
    bar.finish_and_clear();
    unless_closed(result)?;
    if errors.rows == 0 && output.would_replace() {
        let problem = "there are no rows, so the earlier results stay".to_owned();
        return Err(Failure::BadFile { name: input::name(path), problem });
    }
    output.finish()?;
    if let Some(usage) = usage {
        _ = writeln!(anstream::stderr(), "model: {}", Spent(usage));
    }
    Ok(errors.conclude())
}
