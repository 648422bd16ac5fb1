//! The columns that tell a table's rows apart, and the row that each of their cells stands for.

use foldhash::HashMap;

use super::Table;
use super::evidence;
use super::noun::{self, Mention};
use super::typing::Typed;
use crate::ColumnKind;

/// The id that belongs to the table at `at`: `order_id` in `orders`, but not in `order_lines`.
pub(super) fn own(tables: &[Table], at: usize) -> Option<usize> {
    let table = &tables[at];
    match &table.source.primary_key[..] {
        [] => {}
        [title] => return table.position(title),
        _ => return None,
    }
    let fit = |position: &usize| {
        let column = &table.columns[*position];
        let title = &column.title;
        let is_id = title.is_id() || table.noun.is_glued_id(title);
        if !is_id || !column.tells_rows_apart() || evidence::is_role(title) {
            return None;
        }
        match table.noun.mention_in(title) {
            Mention::Whole => Some(3),
            _ if tables.iter().any(|other| other.noun.mention_in(title) == Mention::Whole) => None,
            _ if noun::subject(title).is_empty() => Some(2),
            Mention::Partial => Some(1),
            Mention::None => {
                tables.iter().all(|other| other.noun.mention_in(title) == Mention::None).then_some(0)
            }
        }
    };
    let fitting = (0..table.columns.len()).rev().filter_map(|position| Some((fit(&position)?, position)));
    fitting.max_by_key(|(fit, _)| *fit).map(|(_, position)| position)
}

/// The columns by which another table may refer to this one's rows, the likeliest first.
pub(super) fn all(tables: &[Table], at: usize) -> Vec<usize> {
    let table = &tables[at];
    let is_own = |position: &usize| {
        let column = &table.columns[*position];
        let mention = |table: &Table| table.noun.mention_in(&column.title) == Mention::Whole;
        let sole_rows = column.filled().filter(|(.., rows)| *rows == 1).count();
        (table.naming.is_key && *position == table.naming.column)
            || (sole_rows * 2 > table.rows && (mention(table) || !tables.iter().any(mention)))
    };
    let others = [table.naming.column].into_iter().chain(table.naming.ids.iter().copied());
    table.key.into_iter().chain(others.filter(|other| Some(*other) != table.key).filter(is_own)).collect()
}

/// The row of each cell that only one row has.
pub(super) struct Rows<'a>(HashMap<&'a str, u32>);

impl<'a> Rows<'a> {
    pub(super) fn by(key: &'a Typed) -> Self {
        let sole = (0..key.cells.of_row.len()).filter_map(|row| {
            let cell = key.cell(row).filter(|cell| key.cells.counts[*cell] == 1)?;
            Some((as_key(key.cells.text(cell)), row as u32))
        });
        Self(sole.collect())
    }

    pub(super) fn get(&self, text: &str) -> Option<u32> {
        self.0.get(as_key(text)).copied()
    }
}

/// pandas writes the ids of a column with gaps as `2.0`.
pub(super) fn as_key(text: &str) -> &str {
    text.strip_suffix(".0").filter(|whole| is_whole_number(whole)).unwrap_or(text)
}

pub(super) fn is_whole_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

impl Typed {
    pub(super) fn tells_rows_apart(&self) -> bool {
        self.kind != ColumnKind::List
            && self.cells.counts.len() == self.cells.of_row.len()
            && self.filled_rows() == self.cells.of_row.len()
    }
}
