//! Tables as tab-, pipe-, comma- or semicolon-separated text.

use super::blocks;
use super::conventions;
use super::input::Text;
use super::reading::Reading;
use super::table::Table;
use crate::name::unquoted;
use crate::syntax::fields::{Dialect, Row, Rows, SEPARATORS};
use crate::{FileFormat, GraphError};

/// Returns the dialect in words.
pub(super) fn read(file: &Reading, mut text: Text) -> Result<String, GraphError> {
    let sample = std::mem::take(&mut text.sample);
    let dialect = dialect(file, &sample, &text.extension);
    let rows = Rows::new(&sample, 1, dialect).good();
    let table =
        Table::find(&rows, file).map_err(|(line, problem)| GraphError::bad_line(file.path, line, problem))?;
    table.report(&rows, file, "");
    // Where the decimal mark is a comma, spreadsheets separate fields with semicolons.
    let decimal_comma = conventions::has_decimal_comma(file, &rows, dialect.separator == ';');
    blocks::read(file, text, &|bytes| dialect.last_row_end(bytes), |block, line, sink| {
        sink.decimal_comma |= decimal_comma;
        let (mut rows, mut row) = (Rows::new(block, line, dialect), Row::default());
        while let Some(split) = rows.next_into(&mut row) {
            let read = |()| table.read(&row, sink).map_err(|problem| in_context(&problem, &row, dialect));
            if let Err(problem) = split.map_err(|bad| bad.to_string()).and_then(read) {
                file.bad_line(row.line, problem)?;
            }
        }
        Ok(())
    })?;
    Ok(format!("text separated by {:?}", dialect.separator))
}

fn in_context(problem: &str, row: &Row, dialect: Dialect) -> String {
    let start: String = row.fields.join(&dialect.separator.to_string()).chars().take(80).collect();
    format!("{problem} (separated by {:?}: {start:?})", dialect.separator)
}

/// The dialect that finds a header, or else three fields in the most rows. The first separator wins a tie.
fn dialect(file: &Reading, sample: &str, extension: &str) -> Dialect {
    let rows = |dialect| Rows::new(sample, 1, dialect).good();
    let candidate = |separator| {
        // No relation has quotes in its name, so there they show a writer that quotes its fields.
        let quotes_relation = |row: &Row| unquoted(row.field(1)) != row.field(1);
        let plain = || rows(Dialect { separator, quoting: false });
        let quoting = match file.options.format {
            Some(format) => format == FileFormat::Csv,
            None => {
                matches!(separator, ',' | ';')
                    || extension == "csv"
                    || !file.options.keys.is_empty()
                    || plain().iter().find(|row| row.filled() >= 3).is_some_and(quotes_relation)
            }
        };
        Dialect { separator, quoting }
    };
    let score = |dialect: &Dialect| {
        let rows = rows(*dialect);
        let count =
            |is_counted: fn(usize) -> bool| rows.iter().filter(|row| is_counted(row.filled())).count();
        let has_header = Table::find(&rows, file).is_ok_and(|table| table.has_known_header());
        (has_header, count(|filled| filled == 3), count(|filled| filled > 1))
    };
    match file.options.separator {
        Some(separator) => candidate(separator),
        None => {
            SEPARATORS.into_iter().rev().map(candidate).max_by_key(score).unwrap_or_else(|| candidate('\t'))
        }
    }
}
