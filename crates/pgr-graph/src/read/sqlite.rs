//! SQLite databases. Each table is a table of rows, with the keys that it declares.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::header;
use super::input::Stream;
use super::reading::Reading;
use super::rows::{ForeignKey, Grid, Source};
use crate::{GraphError, Value, limits};

pub(crate) const MAGIC: &[u8; 16] = b"SQLite format 3\0";

/// How long another program may keep the database locked.
const PATIENCE: Duration = Duration::from_secs(2);

enum Fault {
    Sqlite(rusqlite::Error),
    Other(String),
}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        Self::Sqlite(error)
    }
}

/// Where a database in WAL mode keeps its latest changes.
pub(crate) fn log_of(database: &Path) -> PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push("-wal");
    name.into()
}

/// `bytes` are given where the path does not lead to them as they are: through a pipe, or packed.
pub(super) fn read(file: &Reading, is_in_wal_mode: bool, bytes: Option<Stream>) -> Result<(), GraphError> {
    let unreadable = |cause| GraphError::read(file.path, cause);
    let copy = bytes.map(|mut bytes| {
        let mut copy = tempfile::NamedTempFile::new()?;
        io::copy(&mut bytes, &mut copy).map(|_| copy)
    });
    let copy = copy.transpose().map_err(unreadable)?;
    let path = fs::canonicalize(copy.as_ref().map_or(file.path, |copy| copy.path())).map_err(unreadable)?;
    // Even a reader would make a log and leave it behind, or fail in a folder that it cannot write. With no log,
    // no program has the database open, and it can be read without locks.
    let is_at_rest = is_in_wal_mode && !log_of(&path).exists();
    let modified = || fs::metadata(&path).and_then(|metadata| metadata.modified()).ok();
    let before = modified();
    let outcome =
        open(&path, is_at_rest).map_err(Fault::Sqlite).and_then(|database| read_tables(&database, file));
    let problem = match outcome {
        _ if is_at_rest && modified() != before => {
            "the database changed while it was read; try again".to_owned()
        }
        Ok(()) => return Ok(()),
        Err(Fault::Other(problem)) => problem,
        Err(Fault::Sqlite(error)) => match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
                "another program has locked this database; try again when it has finished writing".to_owned()
            }
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
                format!(
                    "this database is damaged or cut short ({error}); `.recover` in sqlite3 may save its rows"
                )
            }
            _ => format!("SQLite cannot read this database: {error}"),
        },
    };
    Err(GraphError::bad_file(file.path, problem))
}

fn open(path: &Path, is_at_rest: bool) -> rusqlite::Result<Connection> {
    let path = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
    let uri = format!("file:{path}?immutable={}", u8::from(is_at_rest));
    let database =
        Connection::open_with_flags(uri, OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI)?;
    database.busy_timeout(PATIENCE)?;
    // One transaction sees every table at the same moment.
    database.execute_batch("PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON; BEGIN")?;
    Ok(database)
}

fn read_tables(database: &Connection, file: &Reading) -> Result<(), Fault> {
    let count = "SELECT count(*) FROM pragma_table_list WHERE type = 'table' AND name NOT GLOB 'sqlite_*'";
    if database.query_row(count, [], |row| row.get::<_, i64>(0))? > limits::DATABASE_TABLES as i64 {
        let what = "tables; copy those that you need into a database of their own";
        return Err(Fault::Other(limits::past(limits::DATABASE_TABLES, what)));
    }
    let mut listing = database.prepare(
        "SELECT name, list.type FROM sqlite_schema AS own JOIN pragma_table_list AS list USING (name)
         WHERE list.schema = 'main' AND own.type IN ('table', 'view') AND name NOT GLOB 'sqlite_*' ORDER BY own.rowid",
    )?;
    let listed = listing.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?;
    let mut passed_over = Vec::new();
    for (name, kind) in listed.collect::<Result<Vec<(String, String)>, _>>()? {
        match kind.as_str() {
            "table" => read_table(database, &name, file)?,
            // The storage of a virtual table.
            "shadow" => {}
            _ => passed_over.push(name),
        }
    }
    if !passed_over.is_empty() {
        file.note(format!("views and virtual tables are not read: {passed_over:?}"));
    }
    Ok(())
}

fn read_table(database: &Connection, name: &str, file: &Reading) -> Result<(), Fault> {
    let names = |query: &str| -> rusqlite::Result<Vec<String>> {
        database.prepare(query)?.query_map([name], |row| row.get(0))?.collect()
    };
    let (titles, place) = (names("SELECT name FROM pragma_table_xinfo(?1)")?, format!("table {name:?}: "));
    let source = Source {
        name: name.to_owned(),
        place: place.clone(),
        key: header::position_of_any(&titles, &file.options.keys).map(|key| titles[key].clone()),
        stores_numbers: true,
        holds_records: true,
        primary_key: names("SELECT name FROM pragma_table_xinfo(?1) WHERE pk > 0 ORDER BY pk")?,
        foreign_keys: foreign_keys(database, name)?,
        ..Source::default()
    };
    let keys =
        Vec::from_iter(source.foreign_keys.iter().flat_map(|key| &key.columns).chain(&source.primary_key));
    let selected = titles.iter().map(|title| {
        // A key may be a UUID's bytes. Any other blob is not even fetched.
        let column = quoted(title);
        let blob = if keys.contains(&title) { format!("lower(hex({column}))") } else { "x''".to_owned() };
        format!("CASE typeof({column}) WHEN 'blob' THEN {blob} ELSE {column} END")
    });
    let query = format!("SELECT {} FROM {}", Vec::from_iter(selected).join(", "), quoted(name));
    let mut query = database.prepare(&query)?;
    let (mut rows, mut grid) = (query.query([])?, Grid::new(source, &titles));
    let (mut cells, mut remarks) = (vec![String::new(); titles.len()], vec![None; titles.len()]);
    while let Some(row) = rows.next()? {
        for (at, cell) in cells.iter_mut().enumerate() {
            remarks[at] = write_cell(row.get_ref(at)?, file.options.decimal_comma, cell).or(remarks[at]);
            if cell.len() > limits::LINE_BYTES {
                return Err(Fault::Other(format!(
                    "{place}{:?} is {}",
                    titles[at],
                    limits::too_long("a cell")
                )));
            }
        }
        let cells = Vec::from_iter(cells.iter().map(String::as_str));
        grid.push(&cells, file).map_err(|problem| Fault::Other(format!("{place}{problem}")))?;
    }
    for (title, remark) in titles.iter().zip(remarks) {
        remark.into_iter().for_each(|remark| file.note(format!("{place}{title:?}: {remark}")));
    }
    file.add_grid(grid);
    Ok(())
}

/// Returns what the user should know of it.
fn write_cell(value: ValueRef, decimal_comma: bool, cell: &mut String) -> Option<&'static str> {
    cell.clear();
    match value {
        ValueRef::Null => {}
        ValueRef::Integer(number) => _ = write!(cell, "{number}"),
        ValueRef::Real(number) if decimal_comma => {
            *cell = Value::Number(number).to_string().replace('.', ",")
        }
        ValueRef::Real(number) => _ = write!(cell, "{}", Value::Number(number)),
        ValueRef::Text(bytes) => {
            cell.push_str(String::from_utf8_lossy(bytes).trim());
            return str::from_utf8(bytes)
                .is_err()
                .then_some("some of its text is not UTF-8, and has \u{fffd} for a letter");
        }
        ValueRef::Blob(_) => return Some("its blobs were left out"),
    }
    None
}

fn foreign_keys(database: &Connection, table: &str) -> rusqlite::Result<Vec<ForeignKey>> {
    let mut query = database
        .prepare(r#"SELECT seq, "table", "from", "to" FROM pragma_foreign_key_list(?1) ORDER BY id, seq"#)?;
    let (mut parts, mut keys) = (query.query([table])?, Vec::new());
    while let Some(part) = parts.next()? {
        if part.get::<_, i64>(0)? == 0 {
            keys.push(ForeignKey { columns: Vec::new(), table: part.get(1)?, keys: Vec::new() });
        }
        if let Some(key) = keys.last_mut() {
            key.columns.push(part.get(2)?);
            key.keys.extend(part.get::<_, Option<String>>(3)?);
        }
    }
    Ok(keys)
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}
