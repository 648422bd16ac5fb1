//! Other names for places, and the words for their people.

use std::collections::HashMap;
use std::sync::LazyLock;

use pgr_graph::name_key;

use super::{entries, lines};

/// From a name's or a demonym's key to that word as written and its place's line.
static PLACES: LazyLock<HashMap<String, Vec<(&str, &str)>>> = LazyLock::new(|| {
    let mut places: HashMap<_, Vec<_>> = HashMap::new();
    for line in lines(include_str!("../../data/places.txt")) {
        for word in entries(line, ';').flat_map(|part| entries(part, '|')) {
            places.entry(name_key(word)).or_default().push((word, line));
        }
    }
    places
});

/// The names of the place that `text` names or is the demonym of. "US" counts, and "us" does not.
pub(crate) fn names(text: &str, key: &str) -> Vec<&'static str> {
    let is_capitals = |word: &str| !word.contains(char::is_lowercase);
    let places = PLACES.get(key).or_else(|| PLACES.get(key.strip_suffix('s')?)).into_iter().flatten();
    let places = places.filter(|(word, _)| !is_capitals(word) || is_capitals(text) || key.len() > 2);
    places.flat_map(|(_, line)| entries(line, ';').take(1)).flat_map(|names| entries(names, '|')).collect()
}
