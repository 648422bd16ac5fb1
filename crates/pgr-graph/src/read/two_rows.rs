//! A header of two rows, in which the upper has a title over several columns.

use super::header;
use super::rows::is_date;
use super::titles::{extent, is_figure, is_mostly, is_titles};
use crate::name::lower_words;
use crate::syntax::fields::Row;

/// The header starts no later than this among the first rows.
const LAST_START: usize = 10;

/// The position of such a header, how many rows it takes, and its titles as one row. The user's `keys` keep theirs.
pub(super) fn find(rows: &[&Row], keys: &[String]) -> Option<(usize, usize, Row<'static>)> {
    let at = (0..rows.len().saturating_sub(2)).take(LAST_START).find(|at| {
        // A row as wide as the table would be the header itself.
        let is_first = rows[..*at].iter().all(|row| row.filled() < extent(rows[at + 1]).max(3) - 1);
        is_first && are_one_header(rows[*at], rows[at + 1], &rows[at + 2..])
    })?;
    let (upper, lower) = (rows[at], rows[at + 1]);
    let mut group = "";
    let titles = (0..extent(upper).max(extent(lower))).map(|column| {
        let (own, title) = (upper.field(column), lower.field(column));
        group = if own.is_empty() && !title.is_empty() { group } else { own };
        let is_key = header::position_of_any(&[title.to_owned()], keys).is_some();
        let stands_alone = is_key || (column == 0 && matches!(&*lower_words(title), "name" | "id"));
        if stands_alone || title == group {
            title.to_owned()
        } else {
            format!("{group} {title}").trim().to_owned()
        }
    });
    let mut joined = Row { line: lower.line, fields: titles.map(Into::into).collect() };
    // pandas puts the title of the first column in a row of its own.
    let has_third = joined.field(0).is_empty() && extent(rows[at + 2]) == 1;
    if has_third {
        (joined.line, joined.fields[0]) = (rows[at + 2].line, rows[at + 2].field(0).to_owned().into());
    }
    Some((at, 2 + usize::from(has_third), joined))
}

fn are_one_header(upper: &Row, lower: &Row, below: &[&Row]) -> bool {
    let width = extent(lower);
    let continues = |at: usize| {
        let is_same = upper.field(at).is_empty() || upper.field(at) == upper.field(at - 1);
        is_same && !lower.field(at).is_empty() && lower.field(at) != lower.field(at - 1)
    };
    let starts = (0..width).filter(|at| !upper.field(*at).is_empty() && (*at == 0 || !continues(*at)));
    let (groups, single): (Vec<usize>, Vec<usize>) = starts.partition(|at| continues(at + 1));
    let is_prose = |text: &str| text.contains(": ") || text.ends_with(':') || text.split(' ').count() > 6;
    if lower.line != upper.line + 1
        || width < 3
        || groups.is_empty()
        || upper.fields.iter().any(|text| is_prose(text))
        || !is_titles(lower, below)
    {
        return false;
    }
    // A title that is alone over its column has nothing else under it, where a note's label has.
    let is_whole = |at: &usize| lower.field(*at).is_empty() || lower.field(*at) == upper.field(*at);
    let repeats = (1..width).take(100).any(|at| (0..at).any(|other| lower.field(at) == lower.field(other)));
    let heads_figures = |at: &usize| is_mostly(below, *at, is_figure) && is_mostly(below, at + 1, is_figure);
    let are_figures = groups.iter().any(heads_figures);
    let is_open = |at: &usize| upper.field(at + 1).is_empty();
    let is_dated = groups.iter().any(|at| is_date(upper.field(*at)));
    let is_no_caption = groups.len() > 1 || !single.is_empty() || (groups[0] > 1 && are_figures);
    (are_figures || (width > 3 && groups.iter().all(is_open)))
        && ((repeats && groups.len() > 1) || (single.iter().all(is_whole) && is_no_caption && !is_dated))
}
