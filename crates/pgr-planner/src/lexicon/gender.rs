//! Words that say whether someone is male or female.

use pgr_graph::{Node, name_key};

use super::stems::singulars;
use super::words::{FEMALE, List, MALE};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gender {
    Female,
    Male,
}

impl Gender {
    pub(crate) fn of(word: &str) -> Option<Self> {
        let lists = [(&FEMALE, Self::Female), (&MALE, Self::Male)];
        let is_listed =
            |list: &List| list.has(word) || singulars(word).iter().any(|singular| list.has(singular));
        lists.into_iter().find(|(list, _)| is_listed(list)).map(|(_, gender)| gender)
    }

    /// Of a value such as "Female" or "M".
    pub(crate) fn of_node(node: &Node) -> Option<Self> {
        node.names.iter().find_map(|name| Self::of(&name_key(name)))
    }
}
