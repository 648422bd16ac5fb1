//! Shortens long labels, and keeps the part in which they differ.

use std::collections::{BTreeSet, HashMap};

/// How many characters fit in a label, and how many of them open one whose middle is left out.
const WIDTH: usize = 32;
const OPENING: usize = 12;

/// The short form of each label that is too long. Labels that differ never get the same one.
pub(super) fn shortened<'a>(labels: impl Iterator<Item = &'a String>) -> HashMap<String, String> {
    // In order, the label that has most in common with another is its neighbour.
    let sorted = Vec::from_iter(BTreeSet::from_iter(labels));
    let mut owners: HashMap<String, Vec<&String>> = HashMap::new();
    for (at, &label) in sorted.iter().enumerate() {
        let neighbours = [at.checked_sub(1), Some(at + 1)].into_iter().filter_map(|at| sorted.get(at?));
        let shared = |other: &&String| label.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
        if let Some(short) = cut(label, neighbours.map(shared).max().unwrap_or(0)) {
            owners.entry(short).or_default().push(label);
        }
    }
    let distinct = owners.into_iter().filter(|(_, labels)| labels.len() == 1);
    distinct.map(|(short, labels)| (labels[0].clone(), short)).collect()
}

/// Cuts a label whose first `shared` characters are another's too.
fn cut(label: &str, shared: usize) -> Option<String> {
    let letters = Vec::from_iter(label.chars());
    let start_of = |letters: &[char], room: usize| match letters.get(room) {
        Some(_) => String::from_iter(letters[..room - 1].iter().chain(&['…'])),
        None => String::from_iter(letters),
    };
    if letters.len() <= WIDTH {
        return None;
    }
    if shared < WIDTH - OPENING {
        return Some(start_of(&letters, WIDTH));
    }
    let room = WIDTH - OPENING;
    let word = (shared - room / 2..shared).rfind(|&at| !letters[at].is_alphanumeric()).map(|at| at + 1);
    let from = word.unwrap_or(shared - room / 2).min(letters.len() - room);
    Some(start_of(&letters, OPENING) + &start_of(&letters[from..], room))
}
