//! `pgr check DOCUMENT...`

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;

use pgr::{Record, Verifier, limits, map_in_order};

use super::CheckArgs;
use super::printer::Printer;
use crate::arriving::Arriving;
use crate::commands::dry_run;
use crate::failure::Failure;
use crate::render::problem::Origin;
use crate::setup::Purpose;
use crate::{Status, input, progress};

pub(super) fn run(args: &CheckArgs) -> Result<Status, Failure> {
    match &args.documents[..] {
        _ if args.verifier.chat.dry_run => estimate(args),
        [path] if input::is_standard_stream(path) && !args.shows_corrected() => streamed(path, args),
        [path] => {
            let source = input::text(path, limits::DOCUMENT_BYTES)?;
            whole(&loaded(args)?, path, &source, args)
        }
        _ => several(args),
    }
}

fn loaded(args: &CheckArgs) -> Result<Verifier, Failure> {
    let verifier = args.verifier.verifier(Purpose::Read)?;
    verifier.load()?;
    Ok(verifier)
}

fn checked(verifier: &Verifier, path: &Path, args: &CheckArgs) -> Result<(String, Vec<Record>), Failure> {
    let source = input::text(path, limits::DOCUMENT_BYTES)?;
    let records = verifier.check_answer(args.question.as_deref(), &source)?.collect();
    Ok((source, records))
}

fn estimate(args: &CheckArgs) -> Result<Status, Failure> {
    let (verifier, mut records) = (loaded(args)?, Vec::new());
    for path in &args.documents {
        records.extend(checked(&verifier, path, args)?.1);
    }
    dry_run::batch(records.into_iter(), NonZeroUsize::MIN, Ok, &args.estimate_destination())
}

fn whole(verifier: &Verifier, path: &Path, source: &str, args: &CheckArgs) -> Result<Status, Failure> {
    let (question, origin) = (args.question.as_deref(), Origin::document(path, source));
    let records = verifier.check_answer(question, source)?;
    let bar = progress::batch(Some(source.len() as u64));
    let (mut printer, mut kept) = (Printer::open(args, bar.clone())?, Vec::new());
    for record in records {
        bar.set_position(record.place.as_ref().map_or(0, |place| place.span[1] as u64));
        printer.record(&origin, &record)?;
        kept.extend(args.shows_corrected().then_some(record));
    }
    if args.shows_corrected() {
        printer.corrected(&origin, &verifier.report_from(source, question, kept))?;
    }
    printer.end_text(&origin)?;
    printer.finish()
}

fn streamed(path: &Path, args: &CheckArgs) -> Result<Status, Failure> {
    let mut arriving = Arriving::start(limits::DOCUMENT_BYTES);
    let verifier = Arc::new(loaded(args)?);
    if let Some(source) = arriving.whole()? {
        return whole(&verifier, path, &source, args);
    }
    let mut stream = verifier.stream(args.question.as_deref())?;
    let mut printer = Printer::open(args, progress::batch(None))?;
    while let Some(piece) = arriving.next_piece()? {
        for record in stream.push(&piece)? {
            printer.record(&Origin::document(path, stream.text()), &record)?;
        }
    }
    let source = stream.text().to_owned();
    let origin = Origin::document(path, &source);
    stream.finish()?.iter().try_for_each(|record| printer.record(&origin, record))?;
    printer.end_text(&origin)?;
    printer.finish()
}

fn several(args: &CheckArgs) -> Result<Status, Failure> {
    let (verifier, bar) = (loaded(args)?, progress::batch(Some(args.documents.len() as u64)));
    let mut printer = Printer::open(args, bar.clone())?;
    let work = |path| (path, checked(&verifier, path, args));
    map_in_order(
        args.inputs().collect::<Vec<_>>().into_iter(),
        args.threads.count(&args.verifier),
        work,
        |(path, checked)| {
            bar.inc(1);
            let (source, records) = match checked {
                Ok(checked) => checked,
                Err(failure) => return printer.unread(&Origin::document(path, ""), &failure.to_string()),
            };
            let origin = Origin::document(path, &source);
            records.iter().try_for_each(|record| printer.record(&origin, record))?;
            printer.end_text(&origin)
        },
    )?;
    printer.finish()
}
