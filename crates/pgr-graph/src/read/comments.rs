//! Lines of a table that start with `#`, which may hold the separator as any prose may.

use super::header;
use super::titles::{extent, is_titles, is_usual};
use crate::syntax::fields::Row;

/// A comment, or a spreadsheet's `sep=;`.
pub(super) fn is_comment(row: &Row) -> bool {
    let is_marked = row.field(0).starts_with('#') || (row.line == 1 && row.field(0).starts_with("sep="));
    is_marked && (row.filled() == 1 || opens_comment(row.field(0)))
}

/// `# Source` and `#Source: us` do. `#`, `#1 Hits`, `# of units` and `#rust` may be titles or names.
pub(super) fn opens_comment(field: &str) -> bool {
    let text = field.trim_start_matches('#');
    let is_words = text
        .strip_prefix(' ')
        .is_some_and(|words| !words.starts_with("of ") && words.parse::<u32>().is_err());
    field.starts_with('#') && (is_words || text.contains(": ") || text.contains('='))
}

/// The header without its mark, if it is the last of the comments above the `rows`, as NumPy writes it.
pub(super) fn header(all: &[Row], rows: &[&Row], keys: &[String]) -> Option<Row<'static>> {
    let (next, below) = rows.split_first()?;
    let comment = all.iter().take_while(|row| row.line < next.line).last()?;
    let titles = comment.fields.iter().map(|title| title.trim_start_matches('#').trim().to_owned());
    let titles = Vec::from_iter(titles);
    let own = Row { line: comment.line, fields: titles.iter().cloned().map(Into::into).collect() };
    let usual = |row: &Row| row.fields.iter().filter(|title| is_usual(title)).count();
    let is_known = header::columns(&titles).is_some() || header::position_of_any(&titles, keys).is_some();
    let is_better =
        usual(&own) > usual(next) || (below.len() > 1 && extent(next) != 3 && !is_titles(next, below));
    let is_plain = !titles.iter().any(|title| title.contains(": ") || title.split(' ').count() > 4);
    (is_plain && extent(&own) >= extent(next) && is_titles(&own, rows) && (is_known || is_better))
        .then_some(own)
}
