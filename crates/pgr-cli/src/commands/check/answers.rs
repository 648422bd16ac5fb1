//! `pgr check --input FILE`

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Once;

use pgr::{Answer, Input, Record, Report, Row, map_in_order};

use super::CheckArgs;
use super::printer::Printer;
use crate::commands::dry_run;
use crate::failure::{Failure, report_note};
use crate::render::problem::Origin;
use crate::setup::Purpose;
use crate::{Status, input};

pub(super) fn run(path: &Path, args: &CheckArgs) -> Result<Status, Failure> {
    let (rows, bar) = input::rows(path)?;
    let verifier = args.verifier.verifier(Purpose::Read)?;
    verifier.load()?;
    let (mut rows, noted) = (rows.peekable(), Once::new());
    if rows.peek().is_none() {
        return Err(Failure::BadFile {
            name: input::name(path),
            problem: "there are no rows to check".to_owned(),
        });
    }
    let work = |row: Result<Row, Failure>| {
        let mut row = row?;
        if !args.verifier.graph.paths.is_empty() && row.remove("data").is_some() {
            noted.call_once(|| {
                report_note("rows are checked against --graph; leave it out to use their own \"data\"")
            });
        }
        let report = verifier.report_row(&row);
        row.remove("data");
        Ok::<_, Failure>((row, report))
    };
    if args.verifier.chat.dry_run {
        let records = rows.map(work).flat_map(|done| match done {
            Ok((_, Report { records, error: Some(error), .. })) if records.is_empty() => {
                vec![Ok(Record::failure(Input::Claim(None), error))]
            }
            Ok((_, report)) => report.records.into_iter().map(Ok).collect(),
            Err(failure) => vec![Err(failure)],
        });
        return dry_run::batch(records, NonZeroUsize::MIN, |record| record, &args.estimate_destination());
    }
    let mut printer = Printer::open(args, bar)?;
    map_in_order(rows, args.threads.count(&args.verifier), work, |done| {
        let (row, report) = done?;
        let text = Answer::try_from(&row).map(|answer| answer.text).unwrap_or_default();
        printer.answer(&Origin::row(path, &row, &text), &report)
    })?;
    printer.finish()
}
