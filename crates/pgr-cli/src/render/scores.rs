//! An evaluation's report, as tables.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display, Formatter};
use std::time::Duration;

use pgr::eval::{Claims, Fault, Questions, Report, Share};
use pgr::{Usage, Verdict};
use serde::Serialize;

use super::Plain;
use super::style::HEADING;

#[derive(Serialize)]
pub(crate) struct Scores {
    #[serde(flatten)]
    report: Report,
    /// The time spent waiting for the chat model, when its replies were first made.
    #[serde(skip_serializing_if = "Option::is_none")]
    model_seconds: Option<f64>,
    seconds: f64,
    rows_per_second: f64,
}

impl Scores {
    pub(crate) fn new(report: Report, time: Duration) -> Self {
        let seconds = time.as_secs_f64();
        let model_seconds = report.usage.map(|usage| usage.seconds);
        Self { rows_per_second: report.rows as f64 / seconds, report, model_seconds, seconds }
    }
}

impl Display for Scores {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(scores) = &self.report.claims {
            claims(f, scores)?;
            confusion(f, scores)?;
            by_triples(f, scores)?;
            faults(f, scores)?;
        }
        if let Some(scores) = &self.report.questions {
            questions(f, scores)?;
        }
        let Report { rows, errors, .. } = self.report;
        if let Some(spent) = self.report.usage {
            usage(f, spent, rows)?;
        }
        writeln!(
            f,
            "{rows} rows in {:.1} s, {:.0} a second; errors: {errors}",
            self.seconds, self.rows_per_second
        )
    }
}

fn claims(f: &mut Formatter<'_>, claims: &Claims) -> fmt::Result {
    let rows = groups(&claims.all, &claims.kinds).map(|(kind, scores)| {
        let (accuracy, wrongly) = (scores.accuracy, scores.falsely_supported);
        let wrongly = format!("{} ({}/{})", percent(wrongly), wrongly.count, wrongly.total);
        vec![
            kind,
            accuracy.total.to_string(),
            percent(accuracy),
            interval(accuracy),
            wrongly,
            percent(scores.baseline),
        ]
    });
    let headings = ["claims", "rows", "accuracy", "95% interval", "falsely supported", "connectivity"];
    table(f, &headings[..headings.len() - usize::from(claims.all.baseline.total == 0)], rows.collect())
}

fn confusion(f: &mut Formatter<'_>, claims: &Claims) -> fmt::Result {
    let verdicts = [Verdict::Supported, Verdict::Refuted, Verdict::Unknown, Verdict::Error];
    let rows = claims.confusion.iter().map(|(gold, given)| {
        let counts = verdicts.iter().map(|verdict| given.get(verdict).unwrap_or(&0).to_string());
        std::iter::once(gold.to_string()).chain(counts).collect()
    });
    table(f, &["gold \\ given", "supported", "refuted", "unknown", "error"], rows.collect())
}

fn by_triples(f: &mut Formatter<'_>, claims: &Claims) -> fmt::Result {
    let sizes: BTreeSet<u64> = claims.by_triples.values().flat_map(|shares| shares.keys().copied()).collect();
    // Where each kind has one size, the table of kinds has said it all.
    if claims.by_triples.values().all(|shares| shares.len() < 2) {
        return Ok(());
    }
    let rows = claims.by_triples.iter().map(|(kind, shares)| {
        let cell = |size| {
            shares.get(size).map_or("-".to_owned(), |&share| format!("{} of {}", percent(share), share.total))
        };
        std::iter::once(Plain(kind).to_string()).chain(sizes.iter().map(cell)).collect()
    });
    let sizes: Vec<String> = sizes.iter().map(u64::to_string).collect();
    let headings: Vec<&str> =
        std::iter::once("accuracy \\ triples").chain(sizes.iter().map(String::as_str)).collect();
    table(f, &headings, rows.collect())
}

fn faults(f: &mut Formatter<'_>, claims: &Claims) -> fmt::Result {
    if claims.faults.is_empty() {
        return Ok(());
    }
    let classes =
        [Fault::Syntax, Fault::Variable, Fault::Graph, Fault::Verify, Fault::Execution, Fault::Other];
    let rows = claims.faults.iter().map(|(kind, faults)| {
        let total = faults.values().sum();
        let shares =
            classes.map(|class| percent(Share { count: faults.get(&class).copied().unwrap_or(0), total }));
        [Plain(kind).to_string(), total.to_string()].into_iter().chain(shares).collect()
    });
    let headings =
        ["misses", "rows", "syntax", "variable", "logic: graph", "logic: verify", "execution", "other"];
    table(f, &headings, rows.collect())
}

fn usage(f: &mut Formatter<'_>, usage: Usage, rows: u64) -> fmt::Result {
    let measures = [
        ("calls", usage.calls as f64, 2),
        ("  from the cache", usage.cached_calls as f64, 2),
        ("tokens in", usage.prompt_tokens as f64, 0),
        ("tokens out", usage.completion_tokens as f64, 0),
        ("seconds", usage.seconds, 1),
    ];
    let row = |(name, total, decimals): (&str, f64, usize)| {
        vec![name.to_owned(), format!("{total:.0}"), format!("{:.decimals$}", total / rows as f64)]
    };
    table(f, &["model", "in all", "a row"], measures.map(row).into())
}

fn questions(f: &mut Formatter<'_>, questions: &Questions) -> fmt::Result {
    let rows = groups(&questions.all, &questions.kinds).map(|(kind, scores)| {
        let (hits, exact) = (scores.hits_at_1, scores.exact);
        vec![kind, hits.total.to_string(), percent(hits), interval(hits), percent(exact), interval(exact)]
    });
    table(f, &["questions", "rows", "Hits@1", "95% interval", "exact set", "95% interval"], rows.collect())
}

fn groups<'a, T>(all: &'a T, kinds: &'a BTreeMap<String, T>) -> impl Iterator<Item = (String, &'a T)> {
    let kinds = kinds.iter().map(|(kind, scores)| (format!("  {}", Plain(kind)), scores));
    std::iter::once(("all".to_owned(), all)).chain(kinds)
}

fn percent(share: Share) -> String {
    share.rate().map_or_else(|| "-".to_owned(), |rate| format!("{:.1}%", 100.0 * rate))
}

fn interval(share: Share) -> String {
    share
        .interval()
        .map_or_else(|| "-".to_owned(), |[low, high]| format!("{:.1} to {:.1}", 100.0 * low, 100.0 * high))
}

/// Draws the columns that have a heading: the first flush left, the others flush right.
fn table(f: &mut Formatter<'_>, headings: &[&str], rows: Vec<Vec<String>>) -> fmt::Result {
    let width = |column: usize| {
        rows.iter().map(|row| row[column].chars().count()).fold(headings[column].len(), usize::max)
    };
    let widths: Vec<usize> = (0..headings.len()).map(width).collect();
    let line = |cells: Vec<&str>| {
        let cells = cells.iter().zip(&widths).enumerate();
        let padded = cells.map(
            |(at, (cell, &width))| if at == 0 { format!("{cell:width$}") } else { format!("{cell:>width$}") },
        );
        padded.collect::<Vec<_>>().join("  ")
    };
    writeln!(f, "{HEADING}{}{HEADING:#}", line(headings.to_vec()))?;
    for row in &rows {
        writeln!(f, "{}", line(row.iter().map(String::as_str).collect()))?;
    }
    writeln!(f)
}
