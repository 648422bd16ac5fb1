//! The period that a fact is about, where a table has a row for each thing and period.

use pgr_english::reader::{Fact, Operation};

use super::Proposer;
use crate::claim::Condition;

/// What ties a period to the figure before it.
const TIES: [&str; 5] = ["in", "for", "during", "by", "("];
/// Words that may stand between the two: "90 staff in".
const MOST_BETWEEN: usize = 3;

/// A period that the text gives.
pub(super) struct When<'a> {
    pub(super) id: usize,
    pub(super) condition: &'a Condition,
    /// That it is the fact's own.
    pub(super) odds: f32,
    /// Whether the words around it say so.
    pub(super) is_tied: bool,
}

impl Proposer<'_> {
    /// The periods that have been given, the likeliest to be the fact's first.
    pub(super) fn when(&self, fact: &Fact) -> Vec<When<'_>> {
        let text = self.words.passage.text;
        let periods = self.given.iter().filter(|(id, _)| **id != fact.id).filter_map(|(&id, given)| {
            let (_, condition) = given.condition.as_ref()?;
            self.sheet().columns[condition.column]
                .periods
                .contains(&condition.column)
                .then_some((id, condition))
        });
        let periods = Vec::from_iter(periods);
        let is_change = matches!(fact.operation(), Operation::More | Operation::Less)
            && self.words.precedes(fact, &["to"]);
        let here = |id: usize| self.reading.facts.iter().find(|other| other.id == id);
        let weighed = periods.iter().map(|&(id, condition)| {
            let link = fact.links.iter().find(|link| link.condition == id);
            let (within, base) = link.map_or((0.0, 0.0), |link| (link.within, link.having));
            let rivals = periods
                .iter()
                .filter(|(other, own)| own.column == condition.column && here(*other).is_some());
            let by_place = match here(id) {
                Some(period)
                    if id == fact.id + 1 && base < 0.5 && is_tie(&text[fact.span.end..period.span.start]) =>
                {
                    1.0
                }
                // "It rose to 23 in Q2".
                Some(period)
                    if id == fact.id + 2
                        && base < 0.5
                        && is_change
                        && here(id - 1)
                            .is_some_and(|figure| is_tie(&text[figure.span.end..period.span.start])) =>
                {
                    0.95
                }
                Some(_) if rivals.count() == 1 && id < fact.id => 0.8,
                Some(_) => 0.3,
                None => 0.1,
            };
            // Of two that are as likely, the later stands.
            When {
                id,
                condition,
                is_tied: by_place > 0.9,
                odds: 1.0 - (1.0 - within) * (1.0 - by_place) + id as f32 * f32::EPSILON,
            }
        });
        let mut weighed = Vec::from_iter(weighed);
        weighed.sort_by(|a, b| {
            let is_here = |when: &When<'_>| here(when.id).is_some() && when.odds >= 0.5;
            (b.is_tied, is_here(b)).cmp(&(a.is_tied, is_here(a))).then(b.odds.total_cmp(&a.odds))
        });
        // "Q2" takes its year from the next likeliest, and a year in its own column goes with a quarter in another.
        let mut kept: Vec<When<'_>> = Vec::new();
        for when in weighed {
            let mut same = kept.iter().filter(|known| known.condition.column == when.condition.column);
            let is_new = same.all(|known| !self.given[&known.id].has_year && self.given[&when.id].is_year);
            let is_finer =
                kept.first().is_some_and(|first| self.given[&first.id].has_year) && when.odds < 0.5;
            if is_new && !is_finer {
                kept.push(when);
            }
        }
        kept
    }
}

fn is_tie(between: &str) -> bool {
    let words = Vec::from_iter(between.split_whitespace().filter(|word| *word != "the"));
    words.len() <= MOST_BETWEEN
        && words.last().is_some_and(|word| TIES.contains(word))
        && !between.contains(',')
}
