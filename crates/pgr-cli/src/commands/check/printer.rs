//! Prints the results of `check` in any of its forms, and keeps what decides the exit status.

use std::fmt::Display;
use std::io::Write;

use indicatif::{ProgressBar, ProgressDrawTarget};
use pgr::{Record, Report, Summary, Usage, Verdict};
use serde::Serialize;
use serde_json::{Value, json};

use super::{CheckArgs, Form};
use crate::Status;
use crate::args::Method;
use crate::commands::Errors;
use crate::failure::{Failure, report_error, unless_closed};
use crate::output::Output;
use crate::render::diagnostic::Diagnostic;
use crate::render::problem::{Origin, Problem};
use crate::render::report::Headline;
use crate::render::usage::Spent;
use crate::render::{Plain, junit, sarif};

pub(super) struct Printer<'a> {
    args: &'a CheckArgs,
    form: Form,
    output: Output,
    bar: ProgressBar,
    /// Of the text in hand, and of all.
    own: Summary,
    total: Summary,
    texts: usize,
    failing: usize,
    /// Among the sentences, and among the rows or documents.
    errors: Errors,
    unread: Errors,
    usage: Option<Usage>,
    suite: junit::Suite,
    /// SARIF's results, which are printed at the end.
    results: Vec<Value>,
}

/// A record among those of several documents.
#[derive(Serialize)]
struct InDocument<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    document: Option<&'a str>,
    #[serde(flatten)]
    record: &'a Record,
}

impl<'a> Printer<'a> {
    pub(super) fn open(args: &'a CheckArgs, bar: ProgressBar) -> Result<Self, Failure> {
        let mut used = args.verifier.files(None);
        used.extend(args.inputs());
        let (form, output) = (args.form(), args.destination().open(&used)?);
        if output.is_terminal && matches!(form, Form::Text | Form::Json | Form::Csv | Form::Junit) {
            // The results themselves show the progress.
            bar.set_draw_target(ProgressDrawTarget::hidden());
        }
        let (own, total, texts, failing, errors, unread, usage, suite, results) = Default::default();
        Ok(Self {
            args,
            form,
            output,
            bar,
            own,
            total,
            texts,
            failing,
            errors,
            unread,
            usage,
            suite,
            results,
        })
    }

    /// The status gates a pipeline, so the check goes on even if nobody reads its output.
    fn print(&mut self, data: &impl Serialize, text: impl Display) -> Result<(), Failure> {
        unless_closed(self.output.print(data, text))
    }

    /// The next record of the text in hand.
    pub(super) fn record(&mut self, origin: &Origin<'_>, record: &Record) -> Result<(), Failure> {
        // Under `auto` the built-in method's findings stand, whatever became of the server.
        match self.errors.add(record) {
            Err(_) if self.args.verifier.method == Method::Auto => self.errors.count(record),
            added => added?,
        }
        self.own.add(record);
        self.total.add(record);
        self.bar.set_message(format!("{} sentences", self.total.sentences()));
        let (is_row, strict) = (self.args.input.is_some(), self.args.gate.strict);
        match self.form {
            _ if self.args.corrected => {}
            Form::Html => {}
            Form::Junit => self.suite.add(origin, record, &Problem::all(origin, record, strict)),
            Form::Sarif => {
                self.results.extend(
                    Problem::all(origin, record, strict).iter().map(|own| sarif::result(origin, own)),
                );
            }
            // A row's records are in its report.
            Form::Json | Form::Csv if is_row => {}
            Form::Text if is_row && (!record.factual || record.verdict == Some(Verdict::Supported)) => {}
            Form::Text | Form::Json | Form::Csv => {
                let document = Some(&*origin.name).filter(|_| self.args.documents.len() > 1);
                let text = Diagnostic { name: &origin.name, source: origin.source, record };
                self.print(&InDocument { document, record }, text)?;
            }
        }
        Ok(())
    }

    pub(super) fn end_text(&mut self, origin: &Origin<'_>) -> Result<(), Failure> {
        let (gate, summary) = (self.args.gate, std::mem::take(&mut self.own));
        self.failing += usize::from(!gate.passes(&summary));
        self.end(origin, gate.fault_of_whole(&summary).map(Problem::of_whole))
    }

    /// A document that could not be checked.
    pub(super) fn unread(&mut self, origin: &Origin<'_>, error: &str) -> Result<(), Failure> {
        self.unread.count_error(Some(error));
        self.end(origin, Some(Problem::failure(error.to_owned())))
    }

    fn end(&mut self, origin: &Origin<'_>, whole: Option<Problem>) -> Result<(), Failure> {
        self.texts += 1;
        match (self.form, whole) {
            (Form::Junit, whole) => {
                let suite = std::mem::take(&mut self.suite).finish(origin, whole.as_ref());
                return self
                    .print(&(), format_args!("{}{suite}", if self.texts == 1 { junit::START } else { "" }));
            }
            (Form::Sarif, whole) => self.results.extend(whole.map(|own| sarif::result(origin, &own))),
            (Form::Text, Some(whole)) if !self.args.corrected => {
                return self.print(&(), format_args!("{}: {}\n", Plain(&origin.name), Plain(&whole.message)));
            }
            _ => {}
        }
        Ok(())
    }

    /// The report on a row.
    pub(super) fn answer(&mut self, origin: &Origin<'_>, report: &Report) -> Result<(), Failure> {
        let failure = report.error.as_deref().filter(|_| report.records.is_empty());
        if self.form == Form::Text && failure.is_none() {
            self.print(&(), Headline { name: &origin.name, report })?;
        }
        for record in &report.records {
            record.usage.into_iter().for_each(|spent| *self.usage.get_or_insert_default() += spent);
            self.record(origin, record)?;
        }
        match self.form {
            Form::Json => self.print(report, "")?,
            Form::Csv => {
                let Report { id, score, summary: own, corrected, error, .. } = report;
                let row = json!({
                    "id": id, "score": score, "supported": own.supported, "refuted": own.refuted,
                    "unknown": own.unknown, "corrected": corrected, "error": error,
                });
                self.print(&row, "")?;
            }
            _ => {}
        }
        match failure {
            Some(error) => self.unread(origin, error),
            None => self.end_text(origin),
        }
    }

    /// The corrected document, in its page or alone.
    pub(super) fn corrected(&mut self, origin: &Origin<'_>, report: &Report) -> Result<(), Failure> {
        if self.form == Form::Html {
            let (corrected, records) =
                (report.corrected.as_deref(), report.records.iter().map(pgr_page::drawn));
            let page =
                pgr_page::standalone_answer(&origin.name, origin.source, corrected, &Vec::from_iter(records));
            return self.print(&(), page);
        }
        unless_closed(self.output.verbatim(report.corrected.as_deref().unwrap_or_default()))
    }

    pub(super) fn finish(mut self) -> Result<Status, Failure> {
        self.bar.finish_and_clear();
        let (total, texts) = (self.total, if self.args.input.is_some() { "rows" } else { "documents" });
        match self.form {
            Form::Junit => self.print(&(), junit::END)?,
            Form::Sarif => {
                let log = sarif::log(std::mem::take(&mut self.results));
                self.print(&log, "")?;
            }
            Form::Text if self.args.corrected => {}
            Form::Text if self.args.documents.len() == 1 => self.print(&(), format_args!("{total}\n"))?,
            Form::Text => {
                let (all, passed) = (self.texts, self.texts - self.failing - self.unread.count as usize);
                self.print(&(), format_args!("{total}\n{passed} of {all} {texts} passed\n"))?;
            }
            _ => {}
        }
        self.output.finish()?;
        if let Some(usage) = self.usage {
            _ = writeln!(anstream::stderr(), "model: {}", Spent(usage));
        }

        let Errors { count, first, .. } = self.unread;
        let unread =
            first.map(|first| format!("{count} of {} {texts} failed, the first with: {first}", self.texts));
        let Errors { count, first, rows } = self.errors;
        let failed =
            first.map(|first| format!("{count} of {rows} sentences failed, the first because {first}"));
        let errors = Vec::from_iter(unread.into_iter().chain(failed));
        errors.iter().for_each(|error| report_error(error));
        Ok(match (errors.is_empty(), self.failing) {
            (false, _) => Status::Error,
            (_, 0) => Status::Success,
            _ => Status::NotSupported,
        })
    }
}
