//! Answers about a table, fact by fact.
//!
//! ```text
//! unit ─ reader ─> facts ─ link, propose ─> readings ─ choose ─> claim ─ emit ─> program
//! ```
//!
//! The reader gives odds for each fact's row, column, operation and scope. Those that fit the table's types
//! become readings, and running them tells which the words and the data agree on.

mod choose;
mod claim;
mod emit;
mod leftover;
mod link;
mod propose;
mod sheet;

use std::collections::BTreeMap;
use std::ops::Range;

use pgr_english::reader::{self, History, Identity, UnitKind};
use pgr_program::Program;

use self::choose::{Choice, choose};
pub use self::claim::Sought;
use self::link::known::Known;
use self::link::rows::Rows;
use self::propose::{Given, Proposer, Words};
pub(crate) use self::sheet::Sheet;
use crate::PlanError;

/// How a program came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Run {
    /// It holds.
    True,
    /// It does not.
    False,
    /// The data does not say.
    Unknown,
    /// It could not be run.
    Failed,
}

/// A sentence, item, row or heading of an answer, or the question that it answers.
#[derive(Clone, Debug)]
pub struct Passage<'a> {
    /// Its text, without markup.
    pub text: &'a str,
    /// What it is.
    pub kind: UnitKind,
    /// The passage that it stands under, counted from the first that was read.
    pub context: Option<usize>,
    /// The bytes of each label and its value, in a table's row or in "Label: value".
    pub fields: Vec<[Range<usize>; 2]>,
}

/// One fact of a passage.
#[derive(Clone, Debug)]
pub struct Statement {
    /// The bytes that state it.
    pub span: Range<usize>,
    /// Its program and what that looks up, or why it has none.
    pub plan: Result<(Program, Sought), String>,
}

/// What a passage says, and of which rows.
#[derive(Clone, Debug, Default)]
pub struct Statements {
    /// In the order of the text. There are none in filler.
    pub facts: Vec<Statement>,
    /// The bytes of each name, with the rows that it may be.
    pub names: Vec<(Range<usize>, Vec<String>)>,
}

/// An answer that is being read, passage by passage.
pub struct Answer<'a> {
    sheet: &'a Sheet,
    history: History,
    rows: Rows,
    /// The conditions that later facts may be limited by.
    given: BTreeMap<usize, Given>,
}

impl<'a> Answer<'a> {
    pub(crate) fn new(sheet: &'a Sheet) -> Self {
        Self { sheet, history: History::default(), rows: Rows::default(), given: BTreeMap::new() }
    }

    /// Reads the next passage. `run` runs a program on the table.
    pub fn read(
        &mut self,
        passage: &Passage<'_>,
        run: &dyn Fn(&Program) -> Run,
    ) -> Result<Statements, PlanError> {
        let reading = self.facts_and_names(passage)?;
        let kept = self.history.oldest_fact();
        self.given.retain(|&id, _| id >= kept);
        let words = Words::new(self.sheet, passage);
        for fact in &reading.facts {
            self.given.insert(fact.id, words.condition(fact)?);
        }
        let names = reading.names.iter().map(|name| (name.span.clone(), self.rows.spellings(name.row)));
        let mut statements = Statements { facts: Vec::new(), names: names.collect() };
        if passage.kind == UnitKind::Question {
            return Ok(statements);
        }

        let proposer =
            Proposer { words: &words, reading: &reading, rows: &self.rows, given: &self.given, run };
        let mut proposed =
            Vec::from_iter(reading.names.iter().map(|name| (&name.span, proposer.listed(name))));
        for fact in &reading.facts {
            proposed.push((&fact.span, proposer.readings(fact)?));
        }
        for (span, readings) in proposed {
            let said = &passage.text[span.clone()];
            let plan = match choose(readings, |claim, is_loose| {
                run(&emit::program(self.sheet, claim, is_loose, said))
            }) {
                Choice::Nothing => continue,
                Choice::Claim(claim) => Ok((emit::program(self.sheet, &claim, false, said), claim.sought())),
                Choice::Unknown(reason) => Err(reason),
            };
            statements.facts.push(Statement { span: span.clone(), plan });
        }
        leftover::account(passage, &reading, &words.amounts, &mut statements.facts);
        statements.facts.sort_by_key(|statement| statement.span.start);
        Ok(statements)
    }

    fn facts_and_names(&mut self, passage: &Passage<'_>) -> Result<reader::Reading, PlanError> {
        let (sheet, text) = (self.sheet, passage.text);
        let mut unit =
            reader::Unit { text, kind: passage.kind, context: passage.context, names: &[], cells: &[] };
        let known = crate::planner::read(text).and_then(|_| Ok(Known::find(sheet, passage)?));
        let known = known.inspect_err(|_| self.history.skip(&unit))?;
        (unit.names, unit.cells) = (&known.names, &known.cells);
        self.rows.begin(passage.kind);
        let mut failure = None;
        let identify = |span: Range<usize>| {
            let is_label = passage.kind == UnitKind::Row
                && passage.fields.iter().any(|[label, _]| label.contains(&span.start));
            // A header is a name only where the table has a column for each thing.
            let may_be_stranger = !is_label && !link::is_ordinary_opener(text, &span);
            self.rows.identify(sheet, &text[span], may_be_stranger).unwrap_or_else(|error| {
                failure = Some(error);
                Identity::Nothing
            })
        };
        let reading = sheet.reader.read(&sheet.models.0, &sheet.encoded, &mut self.history, &unit, identify);
        let reading = reading.inspect_err(|_| self.history.skip(&unit))?;
        failure.map_or(Ok(reading), |error| Err(error.into()))
    }
}
