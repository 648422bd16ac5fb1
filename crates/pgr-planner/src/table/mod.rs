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
mod memory;
mod propose;
mod query;
mod routes;
mod sheet;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;

use pgr_english::reader::{self, History, Identity, UnitKind};
use pgr_program::Program;

use self::choose::{Choice, Reading, choose};
use self::claim::Claim;
pub use self::claim::Sought;
use self::link::known::Known;
use self::link::rows::Rows;
use self::memory::Memory;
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

impl Passage<'_> {
    /// Whether it opens what follows, so that its conditions may limit nothing of its own.
    fn leads_in(&self) -> bool {
        self.text.ends_with(':') || self.kind == UnitKind::Heading
    }
}

/// One fact of a passage.
#[derive(Clone, Debug)]
pub struct Statement {
    /// The bytes that state it.
    pub span: Range<usize>,
    /// Its program, or why it has none.
    pub plan: Result<Check, String>,
}

/// The program of a fact.
#[derive(Clone, Debug)]
pub struct Check {
    /// It ends in VERIFY.
    pub program: Program,
    /// Where its run shows what the data has.
    pub sought: Sought,
    /// The title of the column whose cells it is about.
    pub title: Option<String>,
}

/// What a passage says, and of which rows.
#[derive(Clone, Debug, Default)]
pub struct Statements {
    /// In the order of the text. There are none in filler.
    pub facts: Vec<Statement>,
    /// The bytes of each name, with the rows that it may be.
    pub names: Vec<(Range<usize>, Vec<String>)>,
    /// For a question to pgr that is not one of yes or no, the program that answers it, or why there is none.
    pub query: Option<Result<Program, String>>,
}

/// An answer that is being read, passage by passage.
pub struct Answer<'a> {
    sheet: &'a Sheet,
    history: History,
    rows: Rows,
    memory: Memory,
    /// The conditions that later facts may be limited by.
    given: BTreeMap<usize, Given>,
}

impl<'a> Answer<'a> {
    pub(crate) fn new(sheet: &'a Sheet) -> Self {
        Self {
            sheet,
            history: History::default(),
            rows: Rows::default(),
            memory: Memory::default(),
            given: BTreeMap::new(),
        }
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
        let proposer = Proposer::new(&words, &reading, &self.rows, &self.given, run);
        let given = reading.facts.iter().map(|fact| Ok((fact.id, proposer.condition(fact)?)));
        let given = given.collect::<Result<Vec<_>, PlanError>>()?;
        proposer.finish()?;
        self.given.extend(given);
        let names = reading.names.iter().map(|name| (name.span.clone(), self.rows.spellings(name.row)));
        let mut statements = Statements { names: names.collect(), ..Statements::default() };
        if passage.kind == UnitKind::Question {
            return Ok(statements);
        }

        let proposer = Proposer::new(&words, &reading, &self.rows, &self.given, run);
        if passage.kind == UnitKind::Ask {
            statements.query = proposer.query()?.map(|query| Ok(query::program(self.sheet, &query?)));
        }
        let mut proposed = Vec::new();
        if statements.query.is_none() {
            proposed.extend(reading.names.iter().map(|name| (name.span.clone(), proposer.listed(name))));
            for fact in &reading.facts {
                proposed.push((proposer.span(fact), proposer.readings(fact)?));
            }
        }
        proposer.finish()?;
        statements.facts = self.chosen(passage.text, &proposed, run);
        leftover::account(passage, &reading, &words.amounts, &mut statements.facts);
        if let (Some(Ok(_)), Some(left)) = (&statements.query, statements.facts.first()) {
            statements.query =
                Some(Err(format!("{:?} was not understood", &passage.text[left.span.clone()])));
        }
        statements.facts.sort_by_key(|statement| statement.span.start);
        Ok(statements)
    }

    /// Facts that plainly hold are settled first, since they bear on the rest.
    fn chosen(
        &mut self,
        text: &str,
        proposed: &[(Range<usize>, Vec<Reading>)],
        run: &dyn Fn(&Program) -> Run,
    ) -> Vec<Statement> {
        let (sheet, mut statements) = (self.sheet, Vec::new());
        self.memory.begin();
        let runs = RefCell::new(Vec::<(Claim, bool, Run)>::new());
        let run_once = |claim: &Claim, is_loose| {
            let known =
                runs.borrow().iter().find(|own| own.1 == is_loose && own.0 == *claim).map(|own| own.2);
            known.unwrap_or_else(|| {
                let outcome = run(&emit::program(sheet, claim, is_loose, ""));
                runs.borrow_mut().push((claim.clone(), is_loose, outcome));
                outcome
            })
        };
        let weighed = |memory: &Memory, (span, readings): &(Range<usize>, Vec<Reading>)| {
            let mut readings = readings.clone();
            memory.weigh(sheet, span.start, &mut readings);
            readings
        };
        for is_first in [true, false] {
            for fact in proposed {
                let readings = weighed(&self.memory, fact);
                let choice =
                    if is_first { choose::plain(readings) } else { choose(sheet, readings, run_once) };
                if let Choice::Claim(claim) = choice
                    && run_once(&claim, false) == Run::True
                {
                    self.memory.note(sheet, fact.0.start, &claim);
                }
            }
        }
        for fact @ (span, _) in proposed {
            let readings = weighed(&self.memory, fact);
            let said = &text[span.clone()];
            let plan = match choose(sheet, readings, run_once) {
                Choice::Nothing => continue,
                Choice::Unknown(_) if leftover::is_empty(said) => continue,
                Choice::Claim(claim) => Ok(Check {
                    program: emit::program(sheet, &claim, false, said),
                    sought: claim.sought(),
                    title: claim.column().map(|column| sheet.columns[column].about.title.clone()),
                }),
                Choice::Unknown(reason) => Err(reason),
            };
            statements.push(Statement { span: span.clone(), plan });
        }
        statements
    }

    fn facts_and_names(&mut self, passage: &Passage<'_>) -> Result<reader::Reading, PlanError> {
        let (sheet, text) = (self.sheet, passage.text);
        let mut unit =
            reader::Unit { text, kind: passage.kind, context: passage.context, names: &[], cells: &[] };
        let known = crate::planner::read(text).and_then(|_| Ok(Known::find(sheet, passage)?));
        let known = known.inspect_err(|_| self.history.skip(&unit))?;
        (unit.names, unit.cells) = (&known.names, &known.cells);
        self.rows.begin(passage.kind);
        // The capitals of an answer's title make no name, where the question has said what it is about.
        let is_title = passage.kind == UnitKind::Heading && self.rows.follows_a_named_row();
        let mut failure = None;
        let identify = |span: Range<usize>| {
            let is_label = passage.kind == UnitKind::Row
                && passage.fields.iter().any(|[label, _]| label.contains(&span.start));
            // A header is a name only where the table has a column for each thing.
            let may_be_stranger = !is_label && !is_title && !link::is_ordinary_opener(text, &span);
            let is_definite = link::is_definite(text, &span);
            self.rows.identify(sheet, &text[span], may_be_stranger, is_definite).unwrap_or_else(|error| {
                failure = Some(error);
                Identity::Nothing
            })
        };
        let reading = sheet.reader.read(&sheet.models.0, &sheet.encoded, &mut self.history, &unit, identify);
        let reading = reading.inspect_err(|_| self.history.skip(&unit))?;
        failure.map_or(Ok(reading), |error| Err(error.into()))
    }
}
