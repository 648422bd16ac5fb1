//! Tables as tab-, pipe-, comma- or semicolon-separated text.

use std::sync::Mutex;

use super::conventions::DecimalMark;
use super::input::Text;
use super::reading::Reading;
use super::rows::Source;
use super::table::{HEADER_ROWS, Table};
use super::{blocks, comments};
use crate::name::unquoted;
use crate::syntax::fields::{Dialect, Row, Rows, SEPARATORS};
use crate::syntax::lines;
use crate::{FileFormat, GraphError, limits, locked};

/// Of rows that fill this much, a header and two more will do.
const LONG_SAMPLE_BYTES: usize = 512 << 10;

/// Returns the dialect in words.
pub(super) fn read(file: &Reading, text: Text) -> Result<String, GraphError> {
    let mut text = text.sampled_until(shows_layout).map_err(|cause| GraphError::read(file.path, cause))?;
    let sample = std::mem::take(&mut text.sample);
    if lines::first_line(sample.as_bytes()).0 > limits::LINE_BYTES {
        return Err(GraphError::bad_line(file.path, 1, limits::too_long("a line")));
    }
    let dialect = dialect(file, &sample, &text.extension);
    let rows = Rows::new(&sample, 1, dialect).good();
    let table =
        Table::find(&rows, file).map_err(|(line, problem)| GraphError::bad_line(file.path, line, problem))?;
    table.report(&rows, file, "");
    // Where the decimal mark is a comma, spreadsheets separate fields with semicolons.
    let favours_decimal_comma = dialect.separator == ';';
    let last_end = |bytes: &[u8]| dialect.last_row_end(bytes);
    if let Some(grid) = table.grid(Source { name: file.stem(), favours_decimal_comma, ..Source::default() }) {
        let grid = Mutex::new(grid);
        blocks::read_with(1, file, text, &last_end, |block, line, _| {
            let mut grid = locked(&grid);
            each_row(file, Rows::new(block, line, dialect), dialect, |row| table.fill(row, &mut grid, file))?;
            grid.check().map_err(|problem| GraphError::bad_file(file.path, problem))
        })?;
        file.add_grid(grid.into_inner().unwrap_or_else(std::sync::PoisonError::into_inner));
    } else {
        let mark = DecimalMark::of(file, &rows, favours_decimal_comma);
        blocks::read(file, text, &last_end, |block, line, sink| {
            sink.decimal_mark = mark;
            each_row(file, Rows::new(block, line, dialect), dialect, |row| table.read(row, sink))
        })?;
    }
    Ok(format!("text separated by {:?}", dialect.separator))
}

/// Whether the sample holds the header and enough rows under it. A line may end inside quotes.
fn shows_layout(sample: &str) -> bool {
    let (mut lines, mut rows, mut is_quoted) = (0, 0, false);
    for (_, line) in lines::numbered(sample, 1).filter(|(_, line)| !comments::opens_comment(line)) {
        is_quoted ^= line.matches('"').count() % 2 == 1;
        (lines, rows) = (lines + 1, rows + usize::from(!is_quoted));
    }
    rows > HEADER_ROWS || (lines > 2 && sample.len() > LONG_SAMPLE_BYTES)
}

fn each_row(
    file: &Reading,
    mut rows: Rows,
    dialect: Dialect,
    mut read: impl FnMut(&Row) -> Result<(), String>,
) -> Result<(), GraphError> {
    let mut row = Row::default();
    while let Some(split) = rows.next_into(&mut row) {
        let read = |()| read(&row).map_err(|problem| in_context(&problem, &row, dialect));
        if split.is_err() && comments::opens_comment(row.field(0)) {
            continue;
        }
        if let Err(problem) = split.map_err(|bad| bad.to_string()).and_then(read) {
            file.bad_line(row.line, problem)?;
        }
    }
    Ok(())
}

fn in_context(problem: &str, row: &Row, dialect: Dialect) -> String {
    let start: String = row.fields.join(&dialect.separator.to_string()).chars().take(80).collect();
    format!("{problem} (separated by {:?}: {start:?})", dialect.separator)
}

/// The dialect that finds a header, or else the most rows of things or of three fields. The first separator wins a tie.
fn dialect(file: &Reading, sample: &str, extension: &str) -> Dialect {
    let rows = |dialect| Rows::new(sample, 1, dialect).good();
    let candidate = |separator| {
        // No relation has quotes in its name, so there they show a writer that quotes its fields.
        let quotes_relation = |row: &Row| unquoted(row.field(1)) != row.field(1);
        let plain = || rows(Dialect { separator, quoting: false });
        let quotes_things = || {
            let quoted = rows(Dialect { separator, quoting: true });
            let things = |rows: &[Row]| Table::find(rows, file).map_or(0, |table| table.rows_of_things(rows));
            let is_well_quoted = Rows::new(sample, 1, Dialect { separator, quoting: true }).all_are_good();
            is_well_quoted && things(&quoted) > 0
        };
        let quoting = match file.options.format {
            Some(format) => format == FileFormat::Csv,
            None => {
                matches!(separator, ',' | ';')
                    || extension == "csv"
                    || !file.options.keys.is_empty()
                    || quotes_things()
                    || plain().iter().find(|row| row.filled() >= 3).is_some_and(quotes_relation)
            }
        };
        Dialect { separator, quoting }
    };
    let score = |dialect: &Dialect| {
        let rows = rows(*dialect);
        let count = |is_counted: fn(usize) -> bool| {
            rows.iter().filter(|row| is_counted(row.filled()) && !comments::is_comment(row)).count()
        };
        let table = Table::find(&rows, file).ok();
        let things = table.as_ref().map_or(0, |table| table.rows_of_things(&rows));
        let triples = count(|filled| filled == 3);
        (
            table.is_some_and(|table| table.has_known_header()),
            things.max(triples),
            triples,
            count(|filled| filled > 1),
        )
    };
    match file.options.separator {
        Some(separator) => candidate(separator),
        None => {
            SEPARATORS.into_iter().rev().map(candidate).max_by_key(score).unwrap_or_else(|| candidate('\t'))
        }
    }
}
