//! The columns and operations that a fact may have. The reader's odds come first, and the types and the table's own
//! nouns add what it may have missed.

use pgr_english::reader::{Fact, Operation};
use pgr_graph::{ColumnKind, Direction, Value, name_key};

use super::{FAINT, Proposer};
use crate::lexicon::stems::stem;
use crate::link::amounts::{Amount, Bound};

/// The odds of counting a table whose noun is beside the number, and of counting at all for any other whole number.
const BESIDE_NOUN: f32 = 0.5;
const ANY_COUNT: f32 = 0.03;
/// The odds of a column that has the number, and those shared by the columns in its unit.
const HAS_NUMBER: f32 = 0.05;
const HAS_UNIT: f32 = 0.15;
/// What a figure may be besides its likeliest operation, as a part of its column's odds.
const SECOND_THOUGHTS: [(Operation, f32); 9] = [
    (Operation::Share, 0.1),
    (Operation::Is, 0.2),
    (Operation::Sum, 0.06),
    (Operation::Worth, 0.1),
    (Operation::Mean, 0.02),
    (Operation::More, 0.04),
    (Operation::Less, 0.04),
    (Operation::Max, 0.02),
    (Operation::Min, 0.02),
];
/// How much likelier a table is counted for its noun beside the fact, in its passage, and before that.
const NOUN_WEIGHTS: [f32; 3] = [40.0, 5.0, 2.5];

#[derive(Clone, Copy)]
pub(super) struct Aim {
    pub(super) column: usize,
    pub(super) operation: Operation,
    pub(super) odds: f32,
    /// Whether the reader did not see it, so that it cannot refute.
    pub(super) is_guess: bool,
}

impl Proposer<'_> {
    pub(super) fn aims(&self, fact: &Fact) -> Vec<Aim> {
        let mut aims = Vec::new();
        for (column, odds) in self.words.columns(fact) {
            let aim = |(operation, own)| Aim { column, operation, odds: odds * own, is_guess: false };
            aims.extend(self.words.operations(fact, column).map(aim));
        }
        keep_direction(&mut aims);
        let amount = self.words.amount(fact).filter(|amount| !amount.is_incidental);
        let guesses = amount.as_ref().map(|amount| self.guesses(amount, &aims)).unwrap_or_default();
        for operation in [Operation::Count, Operation::Share, Operation::Most, Operation::Fewest] {
            self.count_tables(fact, amount.as_ref(), operation, &mut aims);
        }
        aims.extend(guesses);
        aims.retain(|aim| aim.odds > FAINT);
        aims
    }

    /// Each is a run, so a large table gets none.
    fn guesses(&self, amount: &Amount, aims: &[Aim]) -> Vec<Aim> {
        let sheet = self.sheet();
        if !sheet.is_small() {
            return Vec::new();
        }
        let found = self.noted(sheet.graph.find_values(&Value::Number(amount.number), 4)).unwrap_or_default();
        let degrees = self.noted(sheet.graph.degrees(&found)).unwrap_or_default().concat();
        let has_unit = |at: &usize| {
            let units = amount.unit.as_ref().zip(sheet.columns[*at].about.unit.as_ref());
            units.is_some_and(|(said, own)| said.dimension().is_some() && said.dimension() == own.dimension())
        };
        let figures = Vec::from_iter(
            (0..sheet.columns.len()).filter(|&at| sheet.columns[at].about.kind == ColumnKind::Quantity),
        );
        let in_unit = figures.iter().copied().filter(has_unit).count().max(1) as f32;
        let mut guesses = Vec::new();
        for column in figures {
            let relation = sheet.columns[column].about.relation;
            let has_it =
                degrees.iter().any(|own| own.relation == relation && own.direction == Direction::Backward);
            let read: f32 = aims.iter().filter(|aim| aim.column == column).map(|aim| aim.odds).sum();
            let is_priced = amount.is_money() && !self.worths(column).is_empty();
            let odds = read.min(1.0) + if has_unit(&column) || is_priced { HAS_UNIT / in_unit } else { 0.0 };
            // To read "rose to 23" as 23 would lose the rise.
            let moves = |aim: &&Aim| {
                aim.column == column && matches!(aim.operation, Operation::More | Operation::Less)
            };
            let moving = aims.iter().filter(moves).map(|aim| aim.odds).sum::<f32>() > 0.7 * read.max(0.5);
            let guess = |(operation, share): (Operation, f32)| {
                let own = if has_it && operation == Operation::Is { HAS_NUMBER } else { 0.0 };
                Aim { column, operation, odds: odds * share + own, is_guess: true }
            };
            let is_against = |operation: Operation| {
                aims.iter().any(|aim| {
                    aim.column == column && aim.odds > 0.2 * read && is_opposite(aim.operation, operation)
                })
            };
            guesses.extend(
                SECOND_THOUGHTS
                    .into_iter()
                    .filter(|(operation, _)| {
                        let is_part = amount.is_factor
                            || amount.unit.as_ref().is_some_and(|own| own.dimension() == Some("percent"));
                        match operation {
                            Operation::Share => is_part && !sheet.columns[column].is_in("percent"),
                            _ => !is_against(*operation) && (!moving || direction(*operation).is_some()),
                        }
                    })
                    .map(guess),
            );
        }
        guesses
    }

    /// The reader points at almost any column for a count of rows. Its odds go to the tables that may be counted.
    fn count_tables(&self, fact: &Fact, amount: Option<&Amount>, operation: Operation, aims: &mut Vec<Aim>) {
        let sheet = self.sheet();
        let mut tables = Vec::from_iter(sheet.naming_columns().map(|naming| (naming, 0.0)));
        for aim in aims.iter_mut().filter(|aim| aim.operation == operation) {
            let own = &sheet.columns[aim.column];
            let is_quantity = own.about.kind == ColumnKind::Quantity;
            let kept = match operation {
                _ if aim.column == own.naming => 0.0,
                Operation::Count if own.about.kind == ColumnKind::Code && !own.has_repeats() => 0.0,
                Operation::Count if own.is_multiple || self.words.names(fact, aim.column) => 0.8,
                Operation::Count if is_quantity || own.has_repeats() => 0.25,
                Operation::Share if is_quantity => 0.4,
                Operation::Most | Operation::Fewest if is_quantity => 0.8,
                _ => 0.0,
            };
            tables
                .iter_mut()
                .filter(|(naming, _)| *naming == own.naming)
                .for_each(|(_, odds)| *odds += aim.odds * (1.0 - kept));
            aim.odds *= kept;
        }
        let read: f32 = tables.iter().map(|(_, odds)| odds).sum();
        let nouns = self.nouns_around(fact);
        let is_named = |naming: usize, place: usize| nouns[place].contains(&sheet.columns[naming].noun);
        let is_whole = |amount: &Amount| {
            amount.number.fract() == 0.0
                && amount.unit.is_none()
                && (amount.is_pointed() || amount.bound == Bound::Exactly)
        };
        let unread = match amount.filter(|amount| operation == Operation::Count && is_whole(amount)) {
            Some(_) if tables.iter().any(|(naming, _)| is_named(*naming, 0)) => BESIDE_NOUN,
            Some(_) if sheet.is_small() => ANY_COUNT,
            _ => 0.0,
        };
        for (naming, odds) in &mut tables {
            let is_limited = fact.links.iter().any(|link| {
                let given = self.given.get(&link.condition).and_then(|given| given.condition.as_ref());
                link.within + link.having > 0.5
                    && given.is_some_and(|(_, own)| sheet.columns[own.column].naming == *naming)
            });
            let noun = (0..nouns.len())
                .find(|&place| is_named(*naming, place))
                .map_or(1.0, |place| NOUN_WEIGHTS[place]);
            *odds = (*odds / read.max(FAINT) + 0.15) * noun * if is_limited { 4.0 } else { 1.0 };
        }
        // "Her six treatments" are more often the events than the kinds on the price list.
        for (kinds, odds) in tables.clone() {
            let is_of = |table: usize| {
                sheet.columns[table].noun == sheet.columns[kinds].noun
                    && sheet
                        .columns_of(table)
                        .any(|at| table != kinds && sheet.columns[at].refers_to == Some(kinds))
            };
            tables
                .iter_mut()
                .filter(|(table, _)| is_of(*table))
                .for_each(|(_, own)| *own = own.max(2.0 * odds));
        }
        let total: f32 = tables.iter().map(|(_, odds)| odds).sum();
        for (column, odds) in tables {
            let aim = |share: f32, is_guess| Aim { column, operation, odds: share * odds / total, is_guess };
            aims.extend([aim(read, false), aim((unread - read).max(0.0), unread < BESIDE_NOUN)]);
        }
    }

    /// The stems of the words in and just after a fact, with its label; of its passage; and of what came before.
    pub(super) fn nouns_around(&self, fact: &Fact) -> [Vec<String>; 3] {
        let (text, stems) =
            (self.words.passage.text, |text: &str| Vec::from_iter(name_key(text).split(' ').map(stem)));
        let mut beside = stems(self.words.text(fact));
        let clause = text[fact.span.end..].split([',', ';', ':', '.']).next().unwrap_or_default();
        beside.extend(stems(clause).into_iter().take(2));
        beside.extend(stems(self.words.label(fact).unwrap_or_default()));
        [beside, stems(text), stems(self.words.before)]
    }
}

/// Whether the operation says yes, or up; or else the opposite.
fn direction(operation: Operation) -> Option<bool> {
    use Operation::{
        Above, Below, Falling, Fewest, Less, Max, Min, More, Most, No, Not, Peak, Rising, Trough, Yes,
    };
    match operation {
        Yes | More | Above | Max | Most | Peak | Rising => Some(true),
        No | Not | Less | Below | Min | Fewest | Trough | Falling => Some(false),
        _ => None,
    }
}

fn is_opposite(a: Operation, b: Operation) -> bool {
    direction(a).zip(direction(b)).is_some_and(|(a, b)| a != b)
}

/// One of two opposites is always true, so the words alone choose between them.
fn keep_direction(aims: &mut [Aim]) {
    for own in aims.chunk_by_mut(|a, b| a.column == b.column) {
        let odds = |is_up| {
            own.iter().filter(|aim| direction(aim.operation) == Some(is_up)).map(|aim| aim.odds).sum::<f32>()
        };
        let is_up = odds(true) > odds(false);
        own.iter_mut()
            .filter(|aim| direction(aim.operation) == Some(!is_up))
            .for_each(|aim| aim.operation = Operation::Other);
    }
}
