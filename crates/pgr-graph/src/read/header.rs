//! Recognises the header row of a table.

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
    /// Other columns that the header accounts for, or `None` if the user chose the three.
    ignored: Option<Vec<usize>>,
}

impl Columns {
    pub(super) fn is_ignored(&self, at: usize) -> bool {
        self.ignored.as_ref().map_or(!self.positions.contains(&at), |ignored| ignored.contains(&at))
    }
}

impl Default for Columns {
    fn default() -> Self {
        Self { positions: [0, 1, 2], ignored: Some(Vec::new()) }
    }
}

/// The first column that has one of the `wanted` titles, in any case.
pub(super) fn position_of_any(titles: &[String], wanted: &[String]) -> Option<usize> {
    wanted.iter().find_map(|wanted| {
        let exact = titles.iter().position(|title| title == wanted);
        exact.or_else(|| titles.iter().position(|title| lower_words(title) == lower_words(wanted)))
    })
}

/// The columns that the user chose by title, if this is their header.
pub(super) fn titled(titles: &[String], wanted: &[String; 3]) -> Option<Columns> {
    let [head, relation, tail] =
        wanted.each_ref().map(|title| position_of_any(titles, std::slice::from_ref(title)));
    numbered(wanted).is_none().then_some(Columns { positions: [head?, relation?, tail?], ignored: None })
}

/// The columns that the user chose by number.
pub(super) fn numbered(wanted: &[String; 3]) -> Option<Columns> {
    let [head, relation, tail] =
        wanted.each_ref().map(|number| number.trim().parse::<usize>().ok()?.checked_sub(1));
    Some(Columns { positions: [head?, relation?, tail?], ignored: None })
}

/// The columns of fields that are titles for certain and have no order, as an object's keys are.
pub(super) fn in_any_order(fields: &[String]) -> Option<Columns> {
    let titles: Vec<String> = fields.iter().map(|field| lower_words(field)).collect();
    match candidates(&titles).each_ref().map(Vec::as_slice) {
        [[head], [relation], [tail]] => Some(Columns { positions: [*head, *relation, *tail], ignored: None }),
        _ => None,
    }
}

/// The columns that could be the head, the relation and the tail.
fn candidates(titles: &[String]) -> [Vec<usize>; 3] {
    let is_plain = |at: &usize| PLAIN_TITLES.contains(&titles[*at].as_str());
    [0, 1, 2].map(|wanted| {
        let mut found: Vec<usize> =
            (0..titles.len()).filter(|at| role(&titles[*at]) == Some(wanted)).collect();
        if found.iter().any(is_plain) {
            found.retain(is_plain);
        }
        found
    })
}

/// The columns that a row names, if it is a header, or why that header cannot be followed.
pub(super) fn columns(fields: &[String]) -> Option<Result<Columns, &'static str>> {
    let titles: Vec<String> = fields.iter().map(|field| lower_words(field)).collect();
    let is_plain = |at: &usize| PLAIN_TITLES.contains(&titles[*at].as_str());
    let unclear = Some(Err(
        "the header is unclear; give --columns HEAD,RELATION,TAIL, or --key COLUMN if a row describes one thing",
    ));
    let positions = match candidates(&titles).each_ref().map(Vec::as_slice) {
        // "country, property, value": no fact has such a relation and such a tail.
        [[], [1], [2]]
            if titles.len() == 3
                && ["relation", "predicate", "property", "attribute"].contains(&&*titles[1]) =>
        {
            [0, 1, 2]
        }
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
    Some(Ok(Columns { positions, ignored: Some(ignored) }))
}

/// Whether two titles are usual ones for a relation and its tail.
pub(super) fn is_relation_and_tail(relation: &str, tail: &str) -> bool {
    [relation, tail].map(|title| role(&lower_words(title))) == [Some(1), Some(2)]
}

fn role(words: &str) -> Option<usize> {
    let find = |title: &str| {
        let title = title.replace(' ', "");
        TITLES.iter().position(|titles| titles.split(' ').any(|known| known == title))
    };
    find(words).or_else(|| find(words.rsplit_once(' ').filter(|(_, last)| ENDINGS.contains(last))?.0))
}
