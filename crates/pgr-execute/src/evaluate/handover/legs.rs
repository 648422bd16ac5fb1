//! Alternative paths as one, where they differ only in their relations, as when tables share a title.

use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;

use pgr_graph::{Direction, RelationId};

use crate::relations::Hop;

/// A hop by any one of some relations.
pub(super) struct Leg {
    pub(super) relations: Rc<[RelationId]>,
    pub(super) direction: Direction,
}

impl Leg {
    /// As [`Hop::oriented`].
    pub(super) fn oriented<T>(&self, first: T, second: T) -> (T, T) {
        Hop { relation: self.relations[0], direction: self.direction }.oriented(first, second)
    }
}

/// The one way that `paths` are, if they hold every combination of their relations.
pub(super) fn as_one(paths: &[Vec<Hop>]) -> Option<Vec<Leg>> {
    let first = paths.first()?;
    let is_parallel =
        |path: &Vec<Hop>| path.iter().map(|hop| hop.direction).eq(first.iter().map(|hop| hop.direction));
    if !paths.iter().all(is_parallel) {
        return None;
    }
    let leg = |(at, hop): (usize, &Hop)| Leg {
        relations: BTreeSet::from_iter(paths.iter().map(|path| path[at].relation)).into_iter().collect(),
        direction: hop.direction,
    };
    let legs = Vec::from_iter(first.iter().enumerate().map(leg));
    let combinations = legs.iter().try_fold(1_usize, |all, leg| all.checked_mul(leg.relations.len()));
    (combinations == Some(HashSet::<&Vec<Hop>>::from_iter(paths).len())).then_some(legs)
}

pub(super) fn ways(paths: &[Vec<Hop>]) -> Vec<Vec<Leg>> {
    as_one(paths).map_or_else(|| paths.chunks(1).filter_map(as_one).collect(), |one| vec![one])
}
