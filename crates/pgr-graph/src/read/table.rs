//! What a table's rows mean, whether they come from text or from a workbook.

use std::collections::HashSet;

use super::comments::{self, is_comment};
use super::header::{self, Columns};
use super::neo4j::Export;
use super::reading::Reading;
use super::rows::{Grid, Source};
use super::sink::Sink;
use super::{titles, two_rows};
use crate::limits;
use crate::syntax::fields::Row;
use crate::term::Term;

/// The header, if there is one, is among this many rows.
pub(super) const HEADER_ROWS: usize = 20;

enum Layout {
    /// A row is a fact.
    Triples(Columns),
    /// A row is a thing, which this column names if the user chose one.
    Rows(Option<usize>),
    Neo4j(Box<Export>),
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
        if let Some(wide) = rows.iter().find(|row| row.filled() > limits::TABLE_COLUMNS && !is_comment(row)) {
            return Err((wide.line, limits::past(limits::TABLE_COLUMNS, "columns")));
        }
        let options = file.options;
        let (all, may_have_header) = (rows, options.header != Some(false));
        let uncommented = all.iter().filter(|row| !is_comment(row));
        // Any number of captions may stand above a table.
        let captions = uncommented.clone().position(|row| row.filled() > 1).unwrap_or(0);
        let skipped = captions.saturating_sub(HEADER_ROWS / 4);
        let mut rows: Vec<&Row> = uncommented.skip(skipped).take(HEADER_ROWS).collect();
        let commented = comments::header(all, &rows, &options.keys).filter(|_| may_have_header);
        rows.splice(..0, &commented);
        let joined =
            two_rows::find(&rows, &options.keys).filter(|_| may_have_header && options.columns.is_none());
        if let Some((at, count, header)) = &joined {
            rows.splice(*at..at + count, [header]);
        }
        let titles = |row: &Row| row.fields.iter().map(|field| field.to_string()).collect::<Vec<_>>();
        let under = |at: usize, layout, is_known| Self {
            layout,
            titles: titles(rows[at]),
            is_known,
            start: rows[at].line + 1,
            title_rows: skipped + at,
        };
        let widest = rows.iter().map(|row| row.filled()).max().unwrap_or(0);
        let first_wide = rows.iter().position(|row| row.filled() >= widest.min(3));
        let header = titles::find(&rows);
        let has_key = |row: &Row| header::position_of_any(&titles(row), &options.keys).is_some();
        if options.header != Some(false) {
            for (at, row) in rows.iter().enumerate().filter(|(_, row)| row.filled() >= 2) {
                let titles = titles(row);
                let is_first = first_wide.is_some_and(|first| at <= first);
                let layout = match &options.columns {
                    Some(wanted) => header::titled(&titles, wanted).map(Layout::Triples),
                    None => is_first
                        .then(|| Export::find(&titles, file))
                        .flatten()
                        .map(|export| Layout::Neo4j(Box::new(export))),
                };
                let keyed = || {
                    let key = header::position_of_any(&titles, &options.keys);
                    key.filter(|_| is_first || header == Some(at)).map(|key| Layout::Rows(Some(key)))
                };
                let is_above = header.is_some_and(|header| at < header && has_key(rows[header]));
                if let Some(layout) = layout.or_else(|| keyed().filter(|_| !is_above)) {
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
        let is_open = options.columns.is_none() && options.keys.is_empty() && options.header != Some(false);
        if is_open && !file.graph.has_neo4j_nodes && !matches!(found, Some(Ok(_))) {
            let header = header.or(options.header.map(|_| at));
            if let Some(at) =
                header.filter(|at| holds_things(rows[*at], &rows[at + 1..], found.is_some(), options.header))
            {
                let mut table = under(at, Layout::Rows(None), false);
                table.title_first_column(&rows[at + 1..]);
                return Ok(table);
            }
            if rows.len() > 1
                && widest > 1
                && rows.iter().all(|row| row.fields.len() != 3 && row.filled() != 3)
            {
                return Err(unusable(
                    "expected a header, or 3 fields (head, relation, tail); if this row holds the titles, give --header yes",
                ));
            }
        }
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
            title_rows: skipped + title_rows,
        })
    }

    /// R and pandas leave the column of a table's row names without a title.
    fn title_first_column(&mut self, rows: &[&Row]) {
        if self.titles[0].is_empty() && rows.iter().any(|row| row.field(0).contains(char::is_alphabetic)) {
            let is_taken = header::position_of_any(&self.titles, &["name".to_owned()]).is_some();
            self.titles[0] = if is_taken { "column 1" } else { "name" }.to_owned();
        }
    }

    /// An empty grid, if the rows are things. `source` lacks only the key.
    pub(super) fn grid(&self, source: Source) -> Option<Grid> {
        let Layout::Rows(key) = self.layout else { return None };
        Some(Grid::new(
            Source { key: key.map(|key| self.titles[key].replace('\n', " ")), ..source },
            &self.titles,
        ))
    }

    /// How many of `rows` are the header and the things under it.
    pub(super) fn rows_of_things(&self, rows: &[Row]) -> usize {
        let fits = |row: &&Row| row.line >= self.start && self.check_width(row).is_ok();
        if matches!(self.layout, Layout::Rows(_)) { 1 + rows.iter().filter(fits).count() } else { 0 }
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
            Layout::Rows(_) => (String::new(), Vec::from_iter(self.titles[0].is_empty().then_some(0))),
            Layout::Neo4j(export) => {
                export.note().into_iter().for_each(|note| file.note(format!("{place}{note}")));
                (export.description().to_owned(), export.unused())
            }
        };
        let is_triples = matches!(self.layout, Layout::Triples(_));
        if !layout.is_empty() {
            file.describe(format!("{place}{layout}"));
        }
        let is_filled =
            |at: &&usize| rows.iter().any(|row| row.line >= self.start && !row.field(**at).is_empty());
        let unused: Vec<String> =
            unused.iter().filter(|at| !self.titles[**at].is_empty() || is_filled(at)).map(column).collect();
        if !unused.is_empty() {
            file.note(format!("{place}columns that give no facts: {}", unused.join(", ")));
        }
        let is_guessed = is_triples && !self.is_known && file.options.columns.is_none();
        let first = rows.iter().find(|row| row.line == self.start).filter(|_| self.titles.is_empty());
        if is_guessed && file.options.header.is_none() && first.is_some_and(titles::resembles_titles) {
            file.note(format!(
                "{place}the first row was read as a fact; if it holds the titles of a table, give --key"
            ));
        }
        if is_guessed && has_no_column_of_relations(rows) {
            let advice = "if that column holds no relations, give --columns or --key";
            file.note(format!("{place}most rows have a second field of their own; {advice}"));
        }
        if self.title_rows > 0 {
            file.note(format!("{place}rows at the top that were taken for titles: {}", self.title_rows));
        }
    }

    /// Files that were joined repeat their header.
    fn is_passed_over(&self, row: &Row, file: &Reading) -> bool {
        if row.line >= self.start && is_comment(row) && row.filled() > 1 {
            file.note("lines that start with # were taken for comments");
        }
        row.line < self.start || row.fields == self.titles || is_comment(row)
    }

    /// Reads a row of the table that gave `grid`.
    pub(super) fn fill(&self, row: &Row, grid: &mut Grid, file: &Reading) -> Result<(), String> {
        if self.is_passed_over(row, file) {
            return Ok(());
        }
        if is_footnote(row) {
            file.note(format!("line {} was taken for a note, and is no row", row.line));
            return Ok(());
        }
        self.check_width(row)?;
        if row.fields.len()
            < self.titles.iter().rposition(|title| !title.is_empty()).map_or(0, |last| last + 1)
        {
            file.note(
                "some rows have fewer fields than the header, and their last cells were taken to be empty",
            );
        }
        let cells: Vec<&str> = row.fields.iter().map(|field| &**field).collect();
        match self.layout {
            Layout::Rows(Some(key)) if row.field(key).is_empty() && !grid.is_no_row(&cells) => {
                Err("the key is empty".to_owned())
            }
            _ => grid.push(&cells, file),
        }
    }

    /// Reads a row of a table that gave no grid.
    pub(super) fn read(&self, row: &Row, sink: &mut Sink) -> Result<(), String> {
        if self.is_passed_over(row, sink.file) {
            return Ok(());
        }
        match &self.layout {
            Layout::Triples(columns) => {
                let [head, relation, tail] = triple(row, columns)?;
                sink.cell(Term::Text(head), relation, tail);
            }
            Layout::Rows(_) => {}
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

/// Whether the rows under these titles are things. `is_unclear` says that they cannot be read as triples.
fn holds_things(titles: &Row, below: &[&Row], is_unclear: bool, header: Option<bool>) -> bool {
    let fit_triples = below.iter().filter(|row| row.fields.len() == 3).count() * 2 > below.len();
    match titles::extent(titles) {
        0 | 1 => false,
        3 => (is_unclear && header.is_none()) || titles::is_plainly_table(titles, below),
        _ => !fit_triples || (titles.fields.len() == 3 && titles::usual_extent(below) == 2),
    }
}

/// "Source: annual report", alone in its row.
fn is_footnote(row: &Row) -> bool {
    let text = row.field(0);
    row.filled() == 1 && (text.contains(": ") || text.starts_with('*') || text.split(' ').count() > 6)
}

/// Relations repeat, so a second column that seldom does is likely to hold something else.
fn has_no_column_of_relations(rows: &[Row]) -> bool {
    let distinct: HashSet<&str> = rows.iter().map(|row| row.field(1)).collect();
    rows.len() >= 2 * HEADER_ROWS && distinct.len() * 4 > rows.len() * 3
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
