//! `pgr check`

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use pgr::{Summary, limits};

use super::{Errors, dry_run};
use crate::args::{Format, Method, OutputArgs, VerifierArgs};
use crate::failure::{Failure, report_error, unless_closed};
use crate::render::diagnostic::Diagnostic;
use crate::setup::Purpose;
use crate::{Status, input, progress};

pub(crate) const EXAMPLES: &str = "Examples:
  pgr check --graph examples/space.tsv examples/answer.md
  chatbot | pgr check --graph facts.ttl --question \"Who founded Acme?\" --strict -
  pgr check --graph facts.ttl notes.md --format html --output report.html";

#[derive(Args)]
pub(crate) struct CheckArgs {
    /// Plain text or Markdown; "-" is standard input
    document: PathBuf,
    /// What the document answers; it says what "it" or a bare "Price: $19" is about
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    question: Option<String>,
    /// Fail on an unknown fact too, and on a document without sentences
    #[arg(long)]
    strict: bool,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How to print results [default: text; with --output, html for a .html file and json for another]
    #[arg(long, value_enum)]
    format: Option<Report>,
    #[command(flatten)]
    verifier: VerifierArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Report {
    /// Like a compiler's diagnostics
    Text,
    /// One JSON object for each sentence, item and row
    Json,
    /// One page that needs no other file
    Html,
}

pub(crate) fn run(args: &CheckArgs) -> Result<Status, Failure> {
    args.verifier.graph.leave_standard_input_to(&args.document)?;
    let (name, source) = (input::name(&args.document), input::text(&args.document, limits::DOCUMENT_BYTES)?);
    let verifier = args.verifier.verifier(Purpose::Read)?;
    verifier.load()?;
    let records = verifier.check_answer(args.question.as_deref(), &source)?;

    let is_html_file =
        args.output.as_ref().and_then(|path| path.extension()).is_some_and(|end| end == "html");
    let report = args.format.or(is_html_file.then_some(Report::Html));
    let format = report.map(|report| if report == Report::Json { Format::Json } else { Format::Text });
    let destination = OutputArgs { output: args.output.clone(), format };
    if args.verifier.chat.dry_run {
        let records = Vec::from_iter(records).into_iter();
        return dry_run::batch(records, std::num::NonZeroUsize::MIN, Ok, &destination);
    }
    let mut output = destination.open(&args.verifier.files(Some(&args.document)))?;
    let is_html = report == Some(Report::Html);
    let bar = progress::batch(Some(source.len() as u64));
    if output.is_terminal && !is_html {
        bar.set_draw_target(indicatif::ProgressDrawTarget::hidden());
    }

    let (mut tally, mut errors, mut kept) = (Summary::default(), Errors::default(), Vec::new());
    for record in records {
        // Under `auto` the built-in method's findings stand, whatever became of the server.
        match errors.add(&record) {
            Err(_) if args.verifier.method == Method::Auto => errors.count(&record),
            added => added?,
        }
        tally.add(&record);
        bar.set_position(record.place.as_ref().map_or(0, |place| place.span[1] as u64));
        bar.set_message(format!("{} sentences", tally.sentences()));
        if is_html {
            kept.push(pgr_page::drawn(&record));
        } else {
            // The status gates a pipeline, so the check goes on even if nobody reads its output.
            unless_closed(
                output.print(&record, Diagnostic { name: &name, source: &source, record: &record }),
            )?;
        }
    }
    bar.finish_and_clear();
    if is_html {
        output.finish_with(&(), pgr_page::standalone(&name, Some(&source), &kept))?;
    } else if output.format == Format::Text {
        output.finish_with(&(), format_args!("{tally}\n"))?;
    } else {
        output.finish()?;
    }

    Ok(if let Some(first) = errors.first {
        report_error(&format!(
            "{} of {} sentences failed, the first because {first}",
            errors.count, errors.rows
        ));
        Status::Error
    } else if tally.refuted > 0 || (args.strict && (tally.unknown > 0 || tally.sentences() == 0)) {
        Status::NotSupported
    } else {
        Status::Success
    })
}
