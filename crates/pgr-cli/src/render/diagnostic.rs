//! A sentence of a document, as a compiler would report it.

use std::fmt::{self, Display, Formatter};
use std::ops::Range;

use anstyle::Style;
use pgr::drawing::Drawing;
use pgr::{Place, Record, Replacement, Verdict};
use unicode_width::UnicodeWidthStr;

use super::Plain;
use super::record::{Edge, colour, correction};
use super::style::{BAD, FAINT, HEADING, UNSURE};

/// A paragraph is often one long line, and an underline must stay under its words.
const COLUMNS: usize = 72;
/// How many facts are shown for one fault. JSON has the rest.
const FACTS: usize = 6;

pub(crate) struct Diagnostic<'a> {
    pub(crate) name: &'a str,
    pub(crate) source: &'a str,
    pub(crate) record: &'a Record,
}

struct Underline {
    span: [usize; 2],
    style: Style,
    sign: &'static str,
}

impl Display for Diagnostic<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let record = self.record;
        let (Some(place), Some(verdict)) = (&record.place, record.verdict) else { return Ok(()) };
        let (name, style) = (Plain(self.name), colour(verdict));
        let claim = record.input.text().unwrap_or_default();
        write!(f, "{HEADING}{name}:{}:{}:{HEADING:#} ", place.line, place.column)?;
        if !record.factual {
            return writeln!(f, "{FAINT}no fact: {}{FAINT:#}", Plain(claim));
        }
        write!(f, "{style}{verdict}{style:#}")?;
        if verdict == Verdict::Supported {
            write!(f, ": {}", Plain(claim))?;
            // What a pronoun was taken for is the one thing that the sentence itself does not show.
            let unnamed = record.mentions.iter().filter(|mention| mention.span[0] == mention.span[1]);
            for node in unnamed.filter_map(|mention| mention.nodes.first()) {
                write!(f, " {FAINT}[{}]{FAINT:#}", Plain(node))?;
            }
            return writeln!(f);
        }
        // Several findings each give their own reason, below.
        let has_several = record.findings.len() > 1;
        record
            .error
            .iter()
            .chain(record.reason.iter().filter(|_| !has_several))
            .try_for_each(|cause| write!(f, ": {}", Plain(cause)))?;
        writeln!(f)?;

        let drawing = Drawing::of(record);
        let faults = drawing.faults.iter().map(|fault| (fault.span, BAD, "^"));
        let unchecked = drawing.unchecked.iter().map(|&span| (span, UNSURE, "~"));
        let underline = |(span, style, sign)| Underline { span: place.locate(span), style, sign };
        self.excerpt(f, place, &Vec::from_iter(unchecked.chain(faults).map(underline)))?;

        let mut note = |label: &str, text: &dyn Display| {
            writeln!(f, "{FAINT}      ={FAINT:#} {HEADING}{label}:{HEADING:#} {text}")
        };
        for fault in &drawing.faults {
            note("wrong", &Plain(&correction(claim, fault)))?;
            fault.instead.iter().take(FACTS).try_for_each(|fact| note("the graph says", &Edge(fact)))?;
            if fault.instead.len() > FACTS {
                note("the graph says", &format!("{} more such facts", fault.instead.len() - FACTS))?;
            }
        }
        for finding in &record.findings {
            if let Some(Replacement { span, text, .. }) = &finding.replacement {
                let old = self.source.get(span[0]..span[1]).unwrap_or_default();
                note("replace", &Plain(&format!("\"{old}\" with \"{text}\"")))?;
            } else if let Some(why) = &finding.not_replaced {
                let words = if has_several { format!("\"{}\": ", finding.text) } else { String::new() };
                note("not replaced", &Plain(&(words + why)))?;
            }
        }
        for finding in record.findings.iter().filter(|_| has_several) {
            let reason = |reason| format!("\"{}\": {}", Plain(&finding.text), Plain(reason));
            finding.reason.as_deref().map(reason).iter().try_for_each(|text| note("unchecked", text))?;
        }
        record.assumed.iter().try_for_each(|assumed| note("assumed", &Plain(assumed)))?;
        record.hints.iter().try_for_each(|hint| note("hint", &Plain(hint)))?;
        writeln!(f)
    }
}

impl Diagnostic<'_> {
    fn excerpt(&self, f: &mut Formatter<'_>, place: &Place, underlines: &[Underline]) -> fmt::Result {
        for (line, row) in rows(self.source, place) {
            let (mut text, mut under) = (String::new(), String::new());
            let mut blanks = 0;
            for (at, character) in self.source[row.clone()].char_indices() {
                let shown = shown(character.encode_utf8(&mut [0; 4]));
                match underlines.iter().find(|it| (it.span[0]..it.span[1]).contains(&(row.start + at))) {
                    Some(Underline { style, sign, .. }) => {
                        let gap = " ".repeat(std::mem::take(&mut blanks));
                        under += &format!("{gap}{style}{}{style:#}", sign.repeat(shown.width()));
                    }
                    None => blanks += shown.width(),
                }
                text += &shown;
            }
            let number = line.map(|line| line.to_string()).unwrap_or_default();
            writeln!(f, "{FAINT}{number:>5} |{FAINT:#} {}", text.trim_end())?;
            if !under.is_empty() {
                writeln!(f, "{FAINT}      |{FAINT:#} {under}")?;
            }
        }
        Ok(())
    }
}

fn shown(text: &str) -> String {
    Plain(&text.replace('\t', " ")).to_string()
}

/// The sentence's source in rows that fit the screen, each with its number if it starts a line.
fn rows(source: &str, place: &Place) -> Vec<(Option<usize>, Range<usize>)> {
    let (mut rows, mut at, mut line) = (Vec::new(), place.span[0], place.line);
    for whole in source[at..place.span[1]].split_inclusive(['\n', '\r']) {
        let (end, text) = (at + whole.len(), whole.trim_end());
        let (mut number, mut start, mut width) = (Some(line), at, 0);
        for word in text.split_inclusive(' ') {
            let more = shown(word).width();
            if width > 0 && width + more > COLUMNS {
                rows.push((number.take(), start..at));
                (start, width) = (at, 0);
            }
            (at, width) = (at + word.len(), width + more);
        }
        if !text.is_empty() {
            rows.push((number, start..at));
            line += 1;
        }
        at = end;
    }
    rows
}
