//! An answer, read fact by fact.
//!
//! The reader gives odds for each fact's row, column, operation and scope. Those that fit the table's types
//! become readings, and running them tells which the words and the data agree on.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;

use pgr_english::reader::{self, History, Identity, UnitKind};
use pgr_program::Program;

use crate::choose::leftover;
use crate::choose::memory::Memory;
use crate::choose::{self, Choice, Chosen, Reading, Setting, choose};
use crate::claim::Claim;
pub use crate::claim::Sought;
use crate::emit::query;
use crate::link::known::Known;
use crate::link::rows::Rows;
use crate::propose::{Given, Met, Proposer, Words};
use crate::sheet::Sheet;
use crate::{PlanError, World, emit, link};

/// Conditions whose rows are remembered from one passage to the next.
const MOST_CONDITIONS: usize = 64;
/// Counts beyond these are alike to the chooser, whose training has few of them.
const LONG: usize = 30;
const MANY: usize = 8;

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
    /// Whether it was given as a claim, and so says something.
    pub is_claim: bool,
}

impl Passage<'_> {
    /// Whether it opens what follows, so that its conditions may limit nothing of its own.
    pub(crate) fn leads_in(&self) -> bool {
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
    /// The probability that its verdict is right, if the reader took the words for a fact.
    pub confidence: Option<f32>,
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

/// Some words, and all that they may say.
struct Proposed {
    span: Range<usize>,
    readings: Vec<Reading>,
    setting: Setting,
}

fn sureness(fact: &reader::Fact) -> [f32; 3] {
    let most = |odds: &mut dyn Iterator<Item = f32>| odds.fold(0.0, f32::max);
    let operations = fact.column().into_iter().flat_map(|column| fact.operations(column));
    [
        most(&mut fact.columns.iter().copied()),
        most(&mut operations.map(|(_, odds)| odds)),
        most(&mut fact.rows.iter().map(|odds| odds.subject)),
    ]
}

/// An answer that is being read, passage by passage.
pub struct Answer<'a> {
    sheet: &'a Sheet,
    history: History,
    rows: Rows,
    memory: Memory,
    /// The conditions that later facts may be limited by.
    given: BTreeMap<usize, Given>,
    met: Met,
    /// The question, and the last passage.
    before: [String; 2],
    world: World,
}

impl<'a> Answer<'a> {
    pub(crate) fn new(sheet: &'a Sheet, world: World) -> Self {
        Self {
            sheet,
            history: History::default(),
            rows: Rows::default(),
            memory: Memory::default(),
            given: BTreeMap::new(),
            met: Met::default(),
            before: Default::default(),
            world,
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
        let before = self.before.join(" ");
        self.before[usize::from(passage.kind != UnitKind::Question)] = passage.text.to_owned();
        self.met.borrow_mut().truncate(MOST_CONDITIONS);
        let words = Words::new(self.sheet, passage, &before);
        let proposer = Proposer::new(&words, &reading, &self.rows, &self.given, run, &self.met);
        let given = reading.facts.iter().map(|fact| Ok((fact.id, proposer.condition(fact)?)));
        let given = given.collect::<Result<Vec<_>, PlanError>>()?;
        proposer.finish()?;
        self.given.extend(given);
        let names = reading.names.iter().map(|name| (name.span.clone(), self.rows.spellings(name.row)));
        let mut statements = Statements { names: names.collect(), ..Statements::default() };
        if passage.kind == UnitKind::Question {
            return Ok(statements);
        }

        let proposer = Proposer::new(&words, &reading, &self.rows, &self.given, run, &self.met);
        if passage.kind == UnitKind::Ask {
            statements.query = proposer.query()?.map(|query| Ok(query::program(self.sheet, &query?)));
        }
        let mut proposed = Vec::new();
        if statements.query.is_none() {
            let has_loose_name = leftover::has_loose_name(passage, &reading);
            let setting = |span: &Range<usize>| Setting {
                is_closed: self.world == World::Closed,
                is_claim: passage.is_claim && passage.kind != UnitKind::Ask,
                is_asked: passage.kind == UnitKind::Ask,
                has_loose_name,
                certainty: 1.0,
                has_figure: words
                    .amounts
                    .iter()
                    .any(|own| !own.is_incidental && link::overlap(&own.span, span)),
                has_capital: passage.text[span.start..span.end]
                    .char_indices()
                    .any(|(at, c)| c.is_uppercase() && span.start + at > 0),
                words: passage.text[span.clone()].split(' ').count(),
                is_listed: matches!(passage.kind, UnitKind::Item | UnitKind::Row),
                leads_in: passage.leads_in(),
                is_offer: leftover::is_offer(passage.text),
                ..Setting::default()
            };
            for name in &reading.names {
                let setting = Setting { is_name: true, ..setting(&name.span) };
                proposed.push(Proposed {
                    span: name.span.clone(),
                    readings: proposer.implied(name),
                    setting,
                });
            }
            for fact in &reading.facts {
                let strangers = fact.rows.iter().filter(|odds| self.rows.candidates(odds.row).is_empty());
                let stranger = strangers.map(|odds| odds.subject).sum::<f32>()
                    * (1.0 - fact.subject(reader::Subject::Set));
                let names = [reading.names.len(), fact.rows.len()].map(|count| count.min(MANY));
                let (certainty, sureness) = (fact.certainty, sureness(fact));
                let subject = fact.rows.iter().max_by(|a, b| a.subject.total_cmp(&b.subject));
                let is_named =
                    subject.is_some_and(|own| reading.names.iter().any(|name| name.row == own.row));
                let lengths = [passage.text.split(' ').count().min(LONG), fact.id.min(LONG)];
                let setting = Setting {
                    certainty,
                    stranger,
                    names,
                    sureness,
                    is_named,
                    lengths,
                    ..setting(&fact.span)
                };
                proposed.push(Proposed {
                    span: proposer.span(fact),
                    readings: proposer.readings(fact)?,
                    setting,
                });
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
    fn chosen(&mut self, text: &str, proposed: &[Proposed], run: &dyn Fn(&Program) -> Run) -> Vec<Statement> {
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
        let weighed = |memory: &Memory, fact: &Proposed| {
            let mut readings = fact.readings.clone();
            memory.weigh(sheet, fact.span.start, &mut readings);
            readings
        };
        let mut plain = Vec::new();
        for fact in proposed {
            let claim = choose::plain(sheet, weighed(&self.memory, fact))
                .find(|claim| run_once(claim, false) == Run::True);
            claim.iter().for_each(|claim| self.memory.note(sheet, fact.span.start, claim));
            plain.push(claim.is_some());
        }
        let facts = proposed.iter().filter(|fact| !fact.setting.is_name).count();
        for (fact @ Proposed { span, setting, .. }, is_plain) in proposed.iter().zip(&plain) {
            let holding = plain.iter().filter(|own| **own).count() - usize::from(*is_plain);
            let setting = Setting { others: [holding, facts.saturating_sub(holding + 1)], ..*setting };
            let Chosen { choice, confidence, signs } = choose(
                sheet,
                weighed(&self.memory, fact),
                &setting,
                &self.memory.anchors(span.start),
                run_once,
            );
            if !signs.is_empty() {
                log::trace!(target: "signs", "{:?}\t{signs:?}\t{text}", [span.start, span.end]);
            }
            if let Choice::Claim(claim) = &choice
                && run_once(claim, false) == Run::True
            {
                self.memory.note(sheet, span.start, claim);
            }
            let said = &text[span.clone()];
            let plan = match choice {
                Choice::Nothing => continue,
                Choice::Unknown(_) if leftover::is_empty(said) => continue,
                Choice::Claim(claim) => Ok(Check {
                    program: emit::program(sheet, &claim, false, said),
                    sought: claim.sought(),
                    title: claim.column().map(|column| sheet.columns[column].about.title.clone()),
                }),
                Choice::Unknown(reason) => Err(reason),
            };
            statements.push(Statement { span: span.clone(), plan, confidence: Some(confidence) });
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
