//! The rows that a fact may be about.

use std::collections::HashMap;
use std::ops::Range;

use pgr_english::reader::{Fact, Operation, RowOdds, Subject};
use pgr_english::tokenize;
use pgr_graph::{ColumnKind, name_key};

use super::values::UNREAD;
use super::{Proposer, Ways, then, unread};
use crate::claim::{Claim, Condition, Row};
use crate::emit;
use crate::lexicon::stems::stem;
use crate::table::Run;

/// The least odds of a subject that are worth following.
const FAINT: f32 = 0.01;
/// Rows that a program lists one by one.
pub(super) const MOST_LISTED: usize = 40;
/// What is left of the odds of a named subject while nothing has been named.
const UNNAMED: f32 = 0.15;
/// The part of a set's odds that goes to a named thing whose rows they may be.
const OWNED: f32 = 0.5;
/// How much more a subject that the table lacks weighs, since no run can speak for it.
const STRANGER: f32 = 3.0;
/// What is left of a column's odds for each reference between it and the subject.
const HOP: f32 = 0.6;
/// The odds of a subject that "the latter" or "respectively" points to.
const POINTED: f32 = 4.0;
/// Choices that are kept while several are combined.
pub(super) const BEAM: usize = 12;

impl Proposer<'_> {
    pub(super) fn stranger(&self, thing: usize) -> String {
        format!("the table has no row called {:?}", self.rows.name(thing))
    }

    /// Why a thing is not one row.
    pub(super) fn not_one(&self, thing: usize) -> String {
        match self.rows.candidates(thing).len() {
            0 => self.stranger(thing),
            rows => format!("{rows} rows are called {:?}", self.rows.name(thing)),
        }
    }

    /// The named things that may be the subject. A set is not among them.
    pub(super) fn named_subjects(&self, fact: &Fact) -> Ways<Vec<usize>> {
        self.things(fact, fact.subject(Subject::One))
    }

    /// The same for a column whose rows belong to things. What is said of a set of those is often of one thing's.
    pub(super) fn owners(&self, fact: &Fact, column: usize) -> Ways<Vec<usize>> {
        let lent = if self.sheet().is_owned(column) { OWNED } else { FAINT * 3.0 };
        self.things(fact, fact.subject(Subject::One) + lent * fact.subject(Subject::Set))
    }

    fn things(&self, fact: &Fact, one: f32) -> Ways<Vec<usize>> {
        let several = fact.subject(Subject::Several);
        if fact.rows.is_empty() {
            return vec![(
                (one + several) * UNNAMED,
                Err("it is unclear which row this is about".to_owned()),
            )];
        }
        let mut ways: Ways<Vec<usize>> = fact
            .rows
            .iter()
            .map(|odds| (one * odds.subject * self.fitness(fact, odds.row), Ok(vec![odds.row])))
            .collect();
        ways.extend(self.pointed_to(fact).map(|thing| (POINTED, Ok(vec![thing]))));
        let excepted = self.excepted();
        let groups =
            groups(&Vec::from_iter(fact.rows.iter().filter(|odds| !excepted.contains(&odds.row)).copied()));
        if groups.is_empty() {
            ways.push((several, Err("it is unclear which rows this is about".to_owned())));
        }
        ways.extend(groups.into_iter().map(|(odds, things)| (several * odds, Ok(things))));
        ways.retain(|(odds, _)| *odds > FAINT);
        ways
    }

    /// What the words and the table say of a subject, beside the reader.
    fn fitness(&self, fact: &Fact, thing: usize) -> f32 {
        let text = self.words.passage.text;
        let follows_than =
            |start: usize| text[..start].trim_end().trim_end_matches(" the").ends_with(" than");
        let mut names = self.reading.names.iter().filter(|name| name.row == thing).peekable();
        let is_compared = matches!(fact.operation(), Operation::More | Operation::Less);
        if is_compared && names.peek().is_some() && names.all(|name| follows_than(name.span.start)) {
            UNREAD / 4.0
        } else if self.rows.candidates(thing).is_empty() {
            STRANGER
        } else {
            1.0
        }
    }

    /// The same, each as the rows that it may be in the table of `column`.
    pub(super) fn subjects(&self, fact: &Fact, column: usize) -> Ways<Vec<Vec<Row>>> {
        if let Some(row) = self.only_row(column) {
            let is_stranger = |odds: &&RowOdds| self.rows.candidates(odds.row).is_empty();
            let strange: f32 = fact.rows.iter().filter(is_stranger).map(|odds| odds.subject).sum();
            if strange < 0.5 {
                return vec![(1.0 - fact.subject(Subject::Set) / 2.0, Ok(vec![vec![row]]))];
            }
        }
        then(self.owners(fact, column), |things| {
            let rows: Result<_, _> = things.iter().map(|&thing| self.narrowed(fact, thing, column)).collect();
            // A table in which the thing has no row is seldom the one meant.
            let is_astray = rows.is_err()
                && !self.rows.candidates(things[0]).is_empty()
                && self.rows.naming(things[0]) != self.sheet().columns[column].naming;
            vec![(self.nearness(things[0], column) * if is_astray { UNNAMED } else { 1.0 }, rows)]
        })
    }

    /// A thing's own columns are likelier than those of the rows that it leads to.
    pub(super) fn nearness(&self, thing: usize, column: usize) -> f32 {
        let route = self.sheet().route(self.rows.naming(thing), self.sheet().columns[column].naming);
        match route {
            _ if self.rows.candidates(thing).is_empty() => 1.0,
            Some(route) => HOP.powi(route.hops() as i32),
            None => UNREAD,
        }
    }

    /// The same, where each thing must be one row.
    pub(super) fn single_subjects(&self, fact: &Fact, column: usize) -> Ways<Vec<Row>> {
        then(self.subjects(fact, column), |things| vec![(1.0, things.into_iter().map(single).collect())])
    }

    /// The things that the `subjects` may be compared with or lead to.
    pub(super) fn other_things(&self, fact: &Fact, subjects: &[usize]) -> Ways<usize> {
        let others = || fact.rows.iter().filter(|odds| !subjects.contains(&odds.row));
        let total: f32 = others().map(|odds| odds.other).sum();
        let likely = others().filter(|odds| odds.other > FAINT * total);
        let ways = Vec::from_iter(likely.map(|odds| (odds.other / total, Ok(odds.row))));
        if ways.is_empty() { unread("it is unclear what this is set beside") } else { ways }
    }

    /// The rows that the subject may be compared with.
    pub(super) fn others(&self, fact: &Fact, column: usize, subjects: &[Row]) -> Ways<Row> {
        let is_subject = |thing: &usize| {
            self.rows_in(fact, *thing, column).is_ok_and(|rows| rows.iter().any(|row| subjects.contains(row)))
        };
        let subjects = Vec::from_iter(fact.rows.iter().map(|odds| odds.row).filter(is_subject));
        then(self.other_things(fact, &subjects), |thing| {
            vec![(1.0, self.narrowed(fact, thing, column).and_then(single))]
        })
    }

    /// In a table of one row, nothing else can be meant.
    fn only_row(&self, column: usize) -> Option<Row> {
        self.noted(self.sheet().all_rows(self.sheet().columns[column].naming, 1))?.pop()
    }

    /// A thing's rows, less those that the fact's period, or what else the passage says, rules out.
    pub(super) fn narrowed(&self, fact: &Fact, thing: usize, column: usize) -> Result<Vec<Row>, String> {
        let (mut rows, name) = (self.rows_in(fact, thing, column)?, self.rows.name(thing));
        let own = &self.sheet().columns[column];
        let mut used = own.periods.clone();
        for when in self.when(fact).iter().filter(|when| own.periods.contains(&when.condition.column)) {
            rows = self.meeting(&rows, when.condition);
            if rows.is_empty() {
                return Err(format!("{name:?} has no row for that period"));
            }
        }
        // Which sub-records a thing has is asked of them all.
        for condition in
            self.telling(fact, own.naming).iter().filter(|_| !own.is_nameless || column != own.naming)
        {
            let of = &self.sheet().columns[condition.column];
            // A sub-record that is not there is not to be replaced by another.
            let picks = own.is_nameless && condition.column == own.naming;
            if (rows.len() > 1 || picks)
                && of.naming == own.naming
                && condition.column != column
                && !used.contains(&condition.column)
            {
                used.push(condition.column);
                let kept = self.meeting(&rows, condition);
                if !kept.is_empty() {
                    rows = kept;
                } else if picks || of.about.kind == ColumnKind::Date {
                    return Err(format!("{name:?} has no row with that {:?}", of.about.title));
                }
            }
        }
        if rows.len() > 1 && own.is_nameless && column != own.naming && !used.contains(&own.naming) {
            rows = self.called(fact, rows, own.naming);
        }
        if rows.len() > MOST_LISTED {
            Err(format!("it may be about any of {} rows", rows.len()))
        } else {
            Ok(rows)
        }
    }

    /// The sub-records whose kind has a word nearest to the fact: "£17 for a tent".
    fn called(&self, fact: &Fact, rows: Vec<Row>, naming: usize) -> Vec<Row> {
        let own = &self.sheet().columns[naming];
        if own.refers_to.is_some() || self.sheet().is_label(naming) {
            return rows;
        }
        let kind = |row: &Row| {
            Vec::from_iter(name_key(&self.cell_of(row, naming).unwrap_or_default()).split(' ').map(stem))
        };
        let kinds = Vec::from_iter(rows.iter().map(kind));
        let (text, before) = (self.words.passage.text, self.words.before);
        let gap = |span: &Range<usize>| {
            span.start.saturating_sub(fact.span.end).max(fact.span.start.saturating_sub(span.end))
        };
        let mut words =
            Vec::from_iter(tokenize(text).into_iter().map(|token| (gap(&token.span), stem(&token.lower))));
        words.sort_by_key(|(gap, _)| *gap);
        words.extend(tokenize(before).into_iter().rev().map(|token| (0, stem(&token.lower))));
        let tells =
            |word: &&String| word.len() > 2 && kinds.iter().filter(|kind| kind.contains(word)).count() == 1;
        let Some(word) = words.iter().map(|(_, word)| word).find(tells) else { return rows };
        rows.into_iter().zip(&kinds).filter(|(_, kind)| kind.contains(word)).map(|(row, _)| row).collect()
    }

    pub(super) fn meeting(&self, rows: &[Row], condition: &Condition) -> Vec<Row> {
        rows.iter().filter(|row| self.meets(row, condition)).cloned().collect()
    }

    /// The conditions that may tell rows of one name apart: the fact's own, then those that the passage gives
    /// only one value for. Every fact of a passage takes the latter in one order, so they agree on the row.
    fn telling(&self, fact: &Fact, table: usize) -> Vec<Condition> {
        let condition = |id: usize| self.given_for(id, table).map(|(_, condition)| condition);
        let kind = |condition: &Condition| self.sheet().columns[condition.column].about.kind;
        let mut links = Vec::from_iter(fact.links.iter().filter(|link| link.within > 0.3));
        links.sort_by(|a, b| b.within.total_cmp(&a.within));
        let own = Vec::from_iter(self.reading.facts.iter().filter_map(|other| condition(other.id)));
        let is_alone = |one: &&Condition| own.iter().all(|other| other.column != one.column || other == *one);
        let mut alone = Vec::from_iter(
            own.iter().filter(is_alone).filter(|one| kind(one) != ColumnKind::Quantity).cloned(),
        );
        alone.sort_by_key(|one| kind(one) != ColumnKind::Date);
        links.into_iter().filter_map(|link| condition(link.condition)).chain(alone).collect()
    }

    pub(super) fn meets(&self, row: &Row, condition: &Condition) -> bool {
        let known = self.met.borrow().iter().position(|(known, _)| known == condition);
        let at = known.unwrap_or_else(|| {
            self.met.borrow_mut().push((condition.clone(), HashMap::new()));
            self.met.borrow().len() - 1
        });
        *self.met.borrow_mut()[at].1.entry(row.node).or_insert_with(|| {
            let claim =
                Claim::Cell { row: Row { ties: Vec::new(), ..row.clone() }, condition: condition.clone() };
            self.holds(&claim)
        })
    }

    pub(super) fn holds(&self, claim: &Claim) -> bool {
        (self.run)(&emit::program(self.sheet(), claim, false, "")) == Run::True
    }
}

fn single(mut rows: Vec<Row>) -> Result<Row, String> {
    let count = rows.len();
    rows.pop().filter(|_| count == 1).ok_or_else(|| format!("it may be about any of {count} rows"))
}

/// The likeliest sets of two or more things, with odds that sum to 1.
fn groups(rows: &[RowOdds]) -> Vec<(f32, Vec<usize>)> {
    let mut groups = vec![(1.0, Vec::new())];
    for odds in rows {
        let among = odds.among.clamp(0.001, 0.999);
        let with = groups
            .iter()
            .map(|(own, things): &(f32, Vec<usize>)| (own * among, [things, &[odds.row][..]].concat()));
        let without = groups.iter().map(|(own, things)| (own * (1.0 - among), things.clone()));
        groups = with.chain(without).collect();
        groups.sort_by(|a, b| b.0.total_cmp(&a.0));
        groups.truncate(BEAM);
    }
    groups.retain(|(_, things)| things.len() > 1);
    let total: f32 = groups.iter().map(|(odds, _)| odds).sum();
    groups.into_iter().map(|(odds, things)| (odds / total, things)).collect()
}
