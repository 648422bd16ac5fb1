//! Recognises the header row of delimited text.

use crate::name::lower_words;

/// What people call the head, relation and tail columns, without spaces.
const TITLES: [&str; 3] = [
    "head h subject subj sub s source src from start entity entity1 e1 node1 nodea",
    "relation rel r predicate pred p type relationship property prop attribute label edge link verb interaction",
    "tail t object obj o target tgt dst dest destination to end value entity2 e2 node2 nodeb",
];

/// Words that a title may end in: "source_id", "relationType".
const ENDINGS: [&str; 6] = ["id", "name", "entity", "node", "label", "type"];

/// Titles that are used for nothing but triples.
const PLAIN_TITLES: [&str; 6] = ["head", "relation", "tail", "subject", "predicate", "object"];

/// Titles of a column that only numbers the rows.
const ROW_NUMBERS: [&str; 6] = ["", "#", "id", "index", "row", "unnamed 0"];

/// Where a file has its head, relation and tail.
pub(super) struct Columns {
    pub(super) positions: [usize; 3],
    /// Other columns that the header accounts for.
    pub(super) ignored: Vec<usize>,
}

impl Default for Columns {
    fn default() -> Self {
        Self { positions: [0, 1, 2], ignored: Vec::new() }
    }
}

/// The columns that a row names, if it is a header, or why that header cannot be followed.
pub(super) fn columns(fields: &[String]) -> Option<Result<Columns, &'static str>> {
    let titles: Vec<String> = fields.iter().map(|field| lower_words(field)).collect();
    let is_plain = |at: &usize| PLAIN_TITLES.contains(&titles[*at].as_str());
    let candidates = [0, 1, 2].map(|wanted| {
        let mut found: Vec<usize> =
            (0..titles.len()).filter(|at| role(&titles[*at]) == Some(wanted)).collect();
        if found.iter().any(is_plain) {
            found.retain(is_plain);
        }
        found
    });
    let unclear = Some(Err("the header is unclear; call three columns head, relation and tail"));
    let positions = match candidates.each_ref().map(Vec::as_slice) {
        [[], _, _] | [_, _, []] => return None,
        // "start, precedes, end" may be a fact.
        [[0], [], [2]] => return None,
        [[head], [relation], [tail]] => [*head, *relation, *tail],
        _ => return unclear,
    };
    let is_other = |at: &usize| !positions.contains(at) && (*at == 0 || !titles[*at].is_empty());
    let ignored: Vec<usize> = (0..titles.len()).filter(is_other).collect();
    // "project, type, start, end" heads an ordinary table, so loose titles must come first.
    let comes_early = |at: &usize| {
        positions.iter().any(|position| at < position) && !ROW_NUMBERS.contains(&titles[*at].as_str())
    };
    if ignored.iter().any(comes_early) && !positions.iter().all(is_plain) {
        return unclear;
    }
    Some(Ok(Columns { positions, ignored }))
}

fn role(words: &str) -> Option<usize> {
    let find = |title: &str| {
        let title = title.replace(' ', "");
        TITLES.iter().position(|titles| titles.split(' ').any(|known| known == title))
    };
    find(words).or_else(|| find(words.rsplit_once(' ').filter(|(_, last)| ENDINGS.contains(last))?.0))
}
