//! `pgr eval`

use std::num::NonZeroUsize;
use std::time::Instant;

use pgr::eval::{Report, judge};
use pgr::map_in_order;

use super::{Errors, dry_run};
use crate::args::{EvalArgs, Format};
use crate::failure::{Failure, unless_closed};
use crate::output::Output;
use crate::render::scores::Scores;
use crate::setup::Purpose;
use crate::{Status, input};

pub(crate) fn run(args: &EvalArgs) -> Result<Status, Failure> {
    args.verifier.graph.leave_standard_input_to(&args.input)?;
    let (rows, bar) = input::rows(&args.input)?;
    let verifier = args.verifier.verifier(Purpose::Score)?;
    verifier.load()?;
    let rows = rows.take(args.limit.map_or(usize::MAX, NonZeroUsize::get));
    let threads = args.threads.count(&args.verifier);
    let work = |row: Result<_, Failure>| row.map(|row| judge(&verifier, row, args.ignore_entities));
    if args.verifier.chat.dry_run {
        return dry_run::batch(rows, threads, |row| Ok(work(row)?.record().clone()), &args.output);
    }
    let mut used = args.verifier.files(Some(&args.input));
    let mut misses =
        args.misses.as_deref().map(|path| Output::file(path, Format::Json, &used)).transpose()?;
    used.extend(args.misses.as_deref());
    let output = args.output.open(&used)?;

    let (mut report, mut errors, start) = (Report::default(), Errors::default(), Instant::now());
    let result = map_in_order(rows, threads, work, |judgement| {
        let judgement = judgement?;
        report.add(&judgement);
        errors.add(judgement.record())?;
        bar.set_message(format!("{} rows", report.rows));
        match &mut misses {
            Some(misses) if judgement.is_miss() => unless_closed(misses.print(&judgement.to_json(), "")),
            _ => Ok(()),
        }
    });
    bar.finish_and_clear();
    result?;
    if report.rows == 0 {
        return Err(Failure::BadFile {
            name: input::name(&args.input),
            problem: "there are no rows to score".to_owned(),
        });
    }
    let scores = Scores::new(report, start.elapsed());
    misses.map_or(Ok(()), Output::finish)?;
    output.finish_with(&scores, &scores)?;
    Ok(errors.conclude())
}
