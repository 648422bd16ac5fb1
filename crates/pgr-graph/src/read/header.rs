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

/// Titles of a column that only numbers the rows.
const ROW_NUMBERS: [&str; 6] = ["", "#", "id", "index", "row", "unnamed 0"];

/// Where a file has its head, relation and tail.
pub(super) struct Columns {
    pub(super) positions: [usize; 3],
    /// A column that numbers the rows.
    pub(super) ignored: Option<usize>,
}

impl Default for Columns {
    fn default() -> Self {
        Self { positions: [0, 1, 2], ignored: None }
    }
}

/// The columns that a row names, if it is a header, or why that header cannot be followed.
pub(super) fn columns(fields: &[String]) -> Option<Result<Columns, String>> {
    let roles: Vec<Option<usize>> = fields.iter().map(|field| role(field)).collect();
    let position = |role| roles.iter().position(|found| *found == Some(role));
    let (head, tail) = (position(0)?, position(2)?);
    let Some(relation) = position(1) else {
        // "start, precedes, end" may be a fact; "source, target, weight" is not.
        let problem = "the header names no relation column; call one \"relation\"";
        return (head.abs_diff(tail) == 1).then(|| Err(problem.to_owned()));
    };
    let positions = [head, relation, tail];
    let ignored =
        (!positions.contains(&0) && ROW_NUMBERS.contains(&lower_words(&fields[0]).as_str())).then_some(0);
    let mut extra = (0..fields.len()).filter(|at| !positions.contains(at) && Some(*at) != ignored);
    Some(match extra.find(|at| !fields[*at].is_empty()) {
        Some(at) => Err(format!("the column {:?} is not the head, relation or tail; remove it", fields[at])),
        None => Ok(Columns { positions, ignored }),
    })
}

fn role(field: &str) -> Option<usize> {
    let words = lower_words(field);
    let find = |title: &str| {
        let title = title.replace(' ', "");
        TITLES.iter().position(|titles| titles.split(' ').any(|known| known == title))
    };
    find(&words).or_else(|| find(words.rsplit_once(' ').filter(|(_, last)| ENDINGS.contains(last))?.0))
}
