//! Triples as tab-, pipe-, comma- or semicolon-separated text.

use super::date_order::DateOrder;
use super::header::{self, Columns};
use super::rows::{Dialect, Row, Rows};
use super::{Input, LabelRole, Sink};
use crate::GraphError;
use crate::name::unquoted;

/// Least likely inside a name first, since the first wins a tie.
const SEPARATORS: [char; 4] = ['\t', '|', ';', ','];

/// The header, if there is one, is among this many rows.
const HEADER_ROWS: usize = 20;

pub(super) fn read(input: Input, sink: &mut dyn Sink) -> Result<(), GraphError> {
    let path = input.path;
    if is_json(&input) {
        return Err(GraphError::bad_file(path, "this is JSON; give the graph as CSV, TSV or Turtle"));
    }
    let dialect = dialect(&input);
    let header = find_header(&input, dialect)?;
    let (header, columns) = header.map_or((None, Columns::default()), |(row, columns)| (Some(row), columns));
    let mut dates = DateOrder::default();
    for row in Rows::new(path, input.text, dialect) {
        let row = row?;
        // Files that were joined repeat their header.
        let is_heading =
            header.as_ref().is_some_and(|header| row.line < header.line || row.fields == header.fields);
        if is_heading || is_comment(&row) {
            continue;
        }
        let [head, relation, tail] = triple(&row, &columns, dialect)
            .map_err(|problem| GraphError::bad_line(path, row.line, problem))?;
        if LabelRole::of(relation).is_none() {
            dates.note(tail);
        }
        sink.text_triple([head, relation, tail]);
    }
    dates.settle(sink);
    Ok(())
}

/// JSON has commas enough to pass for CSV.
fn is_json(input: &Input) -> bool {
    let start: String = input.sample.chars().filter(|c| !c.is_whitespace()).take(3).collect();
    ["{\"", "[{\"", "[[\"", "[\""].iter().any(|opening| start.starts_with(opening))
}

fn sample_rows<'a>(input: &'a Input, dialect: Dialect) -> impl Iterator<Item = Row> + 'a {
    Rows::new(input.path, input.sample.as_bytes(), dialect).flatten()
}

/// The dialect that finds a header, or else three fields in the most rows.
fn dialect(input: &Input) -> Dialect {
    let candidate = |separator| {
        let plain = Dialect { separator, quoting: false };
        // No relation has quotes in its name, so there they show a writer that quotes its fields.
        let quotes_relation = |row: Row| row.fields.get(1).is_some_and(|field| unquoted(field) != field);
        let quoting = matches!(separator, ',' | ';')
            || input.extension == "csv"
            || sample_rows(input, plain).find(|row| row.filled() >= 3).is_some_and(quotes_relation);
        Dialect { separator, quoting }
    };
    let score = |dialect: &Dialect| {
        let filled: Vec<usize> = sample_rows(input, *dialect).map(|row| row.filled()).collect();
        let has_header = matches!(find_header(input, *dialect), Ok(Some(_)));
        (has_header, filled.iter().filter(|n| **n == 3).count(), filled.iter().filter(|n| **n > 1).count())
    };
    let best = SEPARATORS.into_iter().rev().map(candidate).max_by_key(score);
    best.unwrap_or(Dialect { separator: SEPARATORS[0], quoting: false })
}

/// The header: the first row that is wide enough for a fact, if it names the columns. Narrower
/// rows above it are titles.
fn find_header(input: &Input, dialect: Dialect) -> Result<Option<(Row, Columns)>, GraphError> {
    let first = sample_rows(input, dialect).take(HEADER_ROWS).find(|row| row.filled() >= 3);
    let Some(row) = first else { return Ok(None) };
    let columns = header::columns(&row.fields).transpose();
    Ok(columns
        .map_err(|problem| GraphError::bad_line(input.path, row.line, problem))?
        .map(|columns| (row, columns)))
}

/// A line of one field that starts with `#`, or a spreadsheet's `sep=;`.
fn is_comment(row: &Row) -> bool {
    row.filled() == 1
        && (row.fields[0].starts_with('#') || (row.line == 1 && row.fields[0].starts_with("sep=")))
}

fn triple<'a>(row: &'a Row, columns: &Columns, dialect: Dialect) -> Result<[&'a str; 3], String> {
    let is_known = |at| columns.positions.contains(&at) || columns.ignored.contains(&at);
    let has_extra = row.fields.iter().enumerate().any(|(at, field)| !field.is_empty() && !is_known(at));
    match columns.positions.map(|at| row.fields.get(at).map(String::as_str)) {
        [Some(_), Some(""), Some("")] if !has_extra => {
            Err("only the head is filled in; if this is a title, remove it or put a header below it"
                .to_owned())
        }
        [Some(""), Some(_), Some(_)] if !has_extra => Err("the head is empty".to_owned()),
        [Some(_), Some(""), Some(_)] if !has_extra => Err("the relation is empty".to_owned()),
        [Some(head), Some(relation), Some(tail)] if !has_extra => Ok([head, relation, tail]),
        _ => {
            let separator = dialect.separator;
            let start: String = row.fields.join(&separator.to_string()).chars().take(80).collect();
            let advice =
                if has_extra && dialect.quoting { "; quote a field that holds the separator" } else { "" };
            Err(format!(
                "expected 3 fields (head, relation, tail) separated by {separator:?}, found {} in {start:?}{advice}",
                row.fields.len()
            ))
        }
    }
}
