//! What a table's rows mean, whether they come from text or from a workbook.

use std::collections::HashSet;

use super::header::{self, Columns};
use super::neo4j::Export;
use super::reading::Reading;
use super::sink::Sink;
use crate::syntax::fields::Row;
use crate::term::Term;

/// The header, if there is one, is among this many rows.
pub(super) const HEADER_ROWS: usize = 20;

const TOTALS: [&str; 4] = ["total", "totals", "grand total", "sum"];

enum Layout {
    /// A row is a fact.
    Triples(Columns),
    /// A row is a thing, which this column names.
    Keyed(usize),
    Neo4j(Export),
}

pub(super) struct Table {
    layout: Layout,
    /// The header's fields, if there is one.
    titles: Vec<String>,
    /// Whether the titles themselves showed that they are a header.
    is_known: bool,
    /// The line of the first row that may hold facts.
    start: u64,
    /// The rows above the header or the first fact.
    title_rows: usize,
}

impl Table {
    /// Tells the layout from the first rows, or says what is wrong on which line.
    pub(super) fn find(rows: &[Row], file: &Reading) -> Result<Self, (u64, String)> {
        let options = file.options;
        let rows: Vec<&Row> = rows.iter().filter(|row| !is_comment(row)).take(HEADER_ROWS).collect();
        let titles = |row: &Row| row.fields.iter().map(|field| field.to_string()).collect::<Vec<_>>();
        let under = |at: usize, layout, is_known| Self {
            layout,
            titles: titles(rows[at]),
            is_known,
            start: rows[at].line + 1,
            title_rows: at,
        };
        let widest = rows.iter().map(|row| row.filled()).max().unwrap_or(0);
        let first_wide = rows.iter().position(|row| row.filled() >= widest.min(3));
        if options.header != Some(false) {
            for (at, row) in rows.iter().enumerate().filter(|(_, row)| row.filled() >= 2) {
                let titles = titles(row);
                let is_first = first_wide.is_some_and(|first| at <= first);
                let layout = match &options.columns {
                    Some(wanted) => header::titled(&titles, wanted).map(Layout::Triples),
                    None => is_first
                        .then(|| Export::find(&titles, file.graph.has_neo4j_nodes))
                        .flatten()
                        .map(Layout::Neo4j),
                };
                let keyed = || {
                    header::position_of_any(&titles, &options.keys).filter(|_| is_first).map(Layout::Keyed)
                };
                if let Some(layout) = layout.or_else(keyed) {
                    return Ok(under(at, layout, true));
                }
            }
        }
        let Some(at) = first_wide else {
            return Ok(Self {
                layout: Layout::Triples(Columns::default()),
                titles: Vec::new(),
                is_known: false,
                start: 0,
                title_rows: 0,
            });
        };
        let first = titles(rows[at]);
        let unusable = |problem: &str| (rows[at].line, problem.to_owned());
        let lacking =
            |wanted: &[String]| unusable(&format!("the columns are {first:?}, which lack {wanted:?}"));
        let found = header::columns(&first).filter(|_| options.header != Some(false));
        let (columns, is_known) = match (&options.columns, found) {
            (Some(wanted), found) => {
                (header::numbered(wanted).ok_or_else(|| lacking(wanted))?, found.is_some())
            }
            (None, Some(Ok(columns))) => (columns, true),
            _ if !options.keys.is_empty() => return Err(lacking(&options.keys)),
            (None, Some(Err(problem))) if options.header.is_none() || first.len() > 3 => {
                return Err(unusable(problem));
            }
            (None, _) => (Columns::default(), false),
        };
        if is_known || options.header == Some(true) {
            return Ok(under(at, Layout::Triples(columns), is_known));
        }
        if file.graph.has_neo4j_nodes {
            return Err(unusable(
                "beside Neo4j's nodes, a table needs its header; join a header file to its rows",
            ));
        }
        let title_rows = rows[..at].iter().take_while(|row| row.filled() == 1).count();
        Ok(Self {
            layout: Layout::Triples(columns),
            titles: Vec::new(),
            is_known,
            start: rows[title_rows].line,
            title_rows,
        })
    }

    pub(super) fn has_known_header(&self) -> bool {
        self.is_known
    }

    /// Says how the table that starts with `rows` is read. `place` starts each line.
    pub(super) fn report(&self, rows: &[Row], file: &Reading, place: &str) {
        let column = |at: &usize| match self.titles.get(*at).filter(|title| !title.is_empty()) {
            Some(title) => format!("{title:?}"),
            None => format!("column {}", at + 1),
        };
        let (layout, unused) = match &self.layout {
            Layout::Triples(columns) => {
                let [head, relation, tail] = columns.positions.each_ref().map(column);
                let header = if self.titles.is_empty() { "no header; " } else { "" };
                let unused = (0..self.titles.len()).filter(|at| columns.is_ignored(*at)).collect();
                (format!("{header}head {head}, relation {relation}, tail {tail}"), unused)
            }
            Layout::Keyed(key) => {
                let untitled = (self.titles[0].is_empty() && *key > 0).then_some(0);
                (format!("a row for each {}", column(key)), Vec::from_iter(untitled))
            }
            Layout::Neo4j(export) => (export.description().to_owned(), export.unused()),
        };
        file.describe(format!("{place}{layout}"));
        let is_filled =
            |at: &&usize| rows.iter().any(|row| row.line >= self.start && !row.field(**at).is_empty());
        let unused: Vec<String> =
            unused.iter().filter(|at| !self.titles[**at].is_empty() || is_filled(at)).map(column).collect();
        if !unused.is_empty() {
            file.note(format!("{place}columns that give no facts: {}", unused.join(", ")));
        }
        if !self.is_known && file.options.columns.is_none() && has_no_column_of_relations(rows) {
            let advice = "if that column holds no relations, give --columns or --key";
            file.note(format!("{place}most rows have a second field of their own; {advice}"));
        }
        if self.title_rows > 0 {
            file.note(format!("{place}rows at the top that were taken for titles: {}", self.title_rows));
        }
    }

    pub(super) fn read(&self, row: &Row, sink: &mut Sink) -> Result<(), String> {
        // Files that were joined repeat their header.
        if row.line < self.start || row.fields == self.titles || is_comment(row) {
            return Ok(());
        }
        match &self.layout {
            Layout::Triples(columns) => {
                let [head, relation, tail] = triple(row, columns)?;
                sink.cell(Term::Text(head), relation, tail);
            }
            Layout::Keyed(key) => {
                self.check_width(row)?;
                let head = Some(row.field(*key)).filter(|head| !head.is_empty()).ok_or("the key is empty")?;
                if TOTALS.iter().any(|total| head.eq_ignore_ascii_case(total)) {
                    sink.file
                        .note(format!("{head:?} was read as a thing; if its row sums the others, remove it"));
                }
                sink.node(Term::Text(head));
                for (at, title) in
                    self.titles.iter().enumerate().filter(|(at, title)| at != key && !title.is_empty())
                {
                    sink.cell(Term::Text(head), title, row.field(at));
                }
            }
            Layout::Neo4j(export) => {
                self.check_width(row)?;
                export.read(row, sink)?;
            }
        }
        Ok(())
    }

    /// A first column without a title only numbers the rows.
    fn check_width(&self, row: &Row) -> Result<(), String> {
        if row.fields.len() == 1 {
            return Err(format!("one field under a header of {}", self.titles.len()));
        }
        let is_stray =
            |at: &usize| !row.field(*at).is_empty() && self.titles.get(*at).is_none_or(String::is_empty);
        (1..row.fields.len()).find(is_stray).map_or(Ok(()), |at| {
            Err(format!(
                "field {} has no title in the header; quote a field that holds the separator",
                at + 1
            ))
        })
    }
}

/// Relations repeat, so a second column that seldom does is likely to hold something else.
fn has_no_column_of_relations(rows: &[Row]) -> bool {
    let distinct: HashSet<&str> = rows.iter().map(|row| row.field(1)).collect();
    rows.len() >= 2 * HEADER_ROWS && distinct.len() * 4 > rows.len() * 3
}

/// A line of one field that starts with `#`, or a spreadsheet's `sep=;`.
fn is_comment(row: &Row) -> bool {
    (row.field(0).starts_with('#') || (row.line == 1 && row.field(0).starts_with("sep=")))
        && row.filled() == 1
}

fn triple<'a>(row: &'a Row, columns: &Columns) -> Result<[&'a str; 3], String> {
    let is_extra =
        |at: usize| !row.field(at).is_empty() && !columns.positions.contains(&at) && !columns.is_ignored(at);
    let expected =
        |advice| format!("expected 3 fields (head, relation, tail), found {}{advice}", row.fields.len());
    if (0..row.fields.len()).any(is_extra) {
        return Err(expected(
            "; quote a field that holds the separator, or give --key COLUMN if a row describes one thing",
        ));
    }
    match columns.positions.map(|at| row.fields.get(at).map(|field| &**field)) {
        [Some(_), Some(""), Some("")] => Err("only the head is filled in".to_owned()),
        [Some(""), Some(_), Some(_)] => Err("the head is empty".to_owned()),
        [Some(_), Some(""), Some(_)] => Err("the relation is empty".to_owned()),
        [Some(head), Some(relation), Some(tail)] => Ok([head, relation, tail]),
        _ => Err(expected("")),
    }
}
