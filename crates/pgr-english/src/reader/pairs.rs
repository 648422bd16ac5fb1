//! The features of two spans together. `training/reader_examples.py` makes the same ones.

use super::history::{History, Said};
use super::text::{UnitKind, Word};
use crate::network::reader::{KINDS, OPERATIONS};

const PLACE_FEATURES: usize = 15 + 9 + KINDS + 2 + 3 + 2 + 3 + 2 + 2;
pub(super) const SUBJECT_FEATURES: usize = PLACE_FEATURES + 4 * 2 + 3 + 4 + 4 + 3 + 2;
pub(super) const SCOPE_FEATURES: usize = PLACE_FEATURES + 3 + 3 + 3 * 2 + OPERATIONS + 1;
/// Where each band of distances in pieces starts, after the first.
const GAPS: [usize; 7] = [1, 2, 3, 5, 8, 12, 20];
/// What may stand between two spans.
const STOPS: &str = ", ; : ( ) – —";
const CONTRASTS: &str = "while whereas but versus vs compared against than unlike though although";
const PRONOUNS: &str = "it its he his she her they their";

/// A value, and how many it is one of. The last stands for any greater one too.
type Choice = (usize, usize);

fn flag(is_set: bool) -> Choice {
    (is_set.into(), 2)
}

fn one_hot(choices: impl IntoIterator<Item = Choice>) -> impl Iterator<Item = f32> {
    let row = |(value, size): Choice| (0..size).map(move |at| f32::from(u8::from(at == value.min(size - 1))));
    choices.into_iter().flat_map(row)
}

impl History {
    /// Where `target` stands from `source`, and among the `peers` of its own unit.
    fn place(&self, words: &[Word], source: &Said, target: &Said, peers: &[&Said]) -> [Choice; 9] {
        let beside: Vec<usize> =
            peers.iter().filter(|peer| peer.unit == target.unit).map(|peer| peer.id).collect();
        let (order, gap) = if source.unit == target.unit {
            let inner = source.id.min(target.id) + 1..source.id.max(target.id);
            let between = beside.iter().filter(|id| inner.contains(id)).count().min(3);
            let (first, second) = if target.id < source.id { (target, source) } else { (source, target) };
            let gap = second.pieces.start - first.pieces.end;
            (between + 4 * usize::from(target.id > source.id), GAPS.partition_point(|&band| band <= gap))
        } else {
            (7 + source.unit - target.unit, 8)
        };
        let stretch = match source.unit == target.unit {
            true => source.pieces.end.min(target.pieces.end)..source.pieces.start.max(target.pieces.start),
            false => 0..source.pieces.start,
        };
        let between = |kind: &str| {
            let words = words.iter().filter(|word| stretch.contains(&word.pieces.start));
            words.filter(|word| kind.split(' ').any(|listed| listed == word.lower)).count()
        };
        [
            (order, 15),
            (gap, 9),
            (self.units[target.unit].kind as usize, KINDS),
            flag(self.units[source.unit].context == Some(target.unit)),
            (beside.partition_point(|&id| id < target.id), 3),
            flag(beside.last() == Some(&target.id)),
            (between(STOPS), 3),
            (between(CONTRASTS), 2),
            (between(PRONOUNS), 2),
        ]
    }

    /// A row of features for each name. `rows` are theirs, in the order of their first naming.
    pub(super) fn subject_features(
        &self,
        words: &[Word],
        fact: &Said,
        names: &[&Said],
        rows: &[usize],
    ) -> Vec<f32> {
        let facts = || self.said.iter().filter(|said| said.operation.is_some());
        let earlier = || facts().filter(|said| said.unit < fact.unit && !said.rows.is_empty());
        let latest = earlier().next_back();
        let opening = earlier().find(|said| latest.is_some_and(|latest| latest.unit == said.unit));
        let twins = facts().filter(|said| said.unit == fact.unit && said.column == fact.column);
        let twins: Vec<usize> = twins.filter(|said| said.column.is_some()).map(|said| said.id).collect();
        let turn = if twins.len() > 1 { twins.partition_point(|&id| id <= fact.id) } else { 0 };
        let before =
            facts().rfind(|said| said.unit == fact.unit && said.id < fact.id && !said.rows.is_empty());
        let is_new_named =
            before.is_some_and(|before| names.iter().any(|name| (before.id..fact.id).contains(&name.id)));
        let features = |name: &&Said| {
            let row = name.rows[0];
            let units = || names.iter().filter(|other| other.rows[0] == row).map(|other| other.unit);
            let of_row = [
                flag(latest.is_some_and(|said| said.rows.contains(&row))),
                flag(opening.is_some_and(|said| said.rows.contains(&row))),
                flag(units().any(|unit| unit == fact.unit)),
                flag(units().any(|unit| self.units[unit].kind == UnitKind::Question)),
                (rows.iter().take_while(|&&other| other != row).count(), 3),
                (rows.len() - 1, 4),
                (turn, 4),
                (before.map_or(0, |before| 1 + usize::from(before.rows.contains(&row))), 3),
                flag(is_new_named),
            ];
            one_hot(self.place(words, fact, name, names).into_iter().chain(of_row))
        };
        names.iter().flat_map(features).collect()
    }

    pub(super) fn scope_features(
        &self,
        words: &[Word],
        source: &Said,
        condition: &Said,
        conditions: &[&Said],
    ) -> Vec<f32> {
        let of_pair = [
            (source.subject as usize, 3),
            (condition.subject as usize, 3),
            flag(source.rows.iter().any(|row| condition.rows.contains(row))),
            flag(source.column == condition.column),
            flag(condition.is_used),
            (source.operation.map_or(OPERATIONS, |operation| operation as usize), OPERATIONS + 1),
        ];
        one_hot(self.place(words, source, condition, conditions).into_iter().chain(of_pair)).collect()
    }
}
