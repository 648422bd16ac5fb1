//! What a graph may not exceed. `docs/graphs.md`, `docs/sparql.md` and `docs/postgres.md` state each limit.

use std::fmt::Display;

/// Bytes in a line, a row, a statement, a cell or a pickled string.
pub(crate) const LINE_BYTES: usize = 16 << 20;
/// Relations, which are held in memory by the builder and by whoever opens the index.
pub(crate) const RELATIONS: usize = 1 << 20;
/// Rows of one table, which is held in memory while its columns are typed.
pub(crate) const TABLE_ROWS: usize = 100_000_000;
/// Columns of one table, as in Excel.
pub(crate) const TABLE_COLUMNS: usize = 16_384;
/// Files of data in a folder. Each column of each is tried against the keys of all the others.
pub(crate) const FOLDER_FILES: usize = 1_000;
/// Bytes of the values in a JSON or Parquet file of records, which are held until their tables can be told.
pub(crate) const RECORD_BYTES: usize = 3 << 30;
/// Tables that one such file makes.
pub(crate) const RECORD_TABLES: usize = 500;
/// Columns in all of them.
pub(crate) const RECORD_COLUMNS: usize = 16_384;
/// Bytes in a page of a Parquet file, unpacked.
pub(crate) const PAGE_BYTES: usize = 1 << 30;
/// Levels of JSON, JSON-LD and Parquet, whose parsers recurse.
pub(crate) const JSON_NESTING: usize = 100;
/// Levels of Turtle and RDF/XML, where each item of a list may be a level.
pub(crate) const RDF_NESTING: usize = 10_000;
/// Levels of triples within triples, which the parser copies by recursion.
pub(crate) const TRIPLE_NESTING: usize = 100;
/// Objects on a pickle's stack. Python leaves at most a thousand for each level, unless they are a tuple's.
pub(crate) const PICKLE_STACK: usize = 1 << 24;
/// Bytes in one reply of an endpoint.
pub(crate) const REPLY_BYTES: u64 = 256 << 20;
/// Rows in all the pages of one query.
pub(crate) const QUERY_ROWS: usize = 2_000_000;
/// Tables of a database, in a file or on a server.
pub(crate) const DATABASE_TABLES: usize = 1_000;
/// Rows that one look-up reads from a database. What the server counts or sums has no limit.
pub(crate) const DATABASE_ROWS: usize = 100_000;
/// Distinct cells in a database's column that holds values or lists as text, and so is read here.
pub(crate) const WORDED_VALUES: usize = 100_000;

/// What a compressed file or a workbook may unpack to.
pub(crate) const ARCHIVE: Expansion = Expansion { free_bytes: 64 << 20, times: 500 };
/// The cells, empty ones included, that the bytes of a table or of a file's records may make.
pub(crate) const CELLS: Expansion = Expansion { free_bytes: 50_000_000, times: 8 };
/// What the entities of an XML file may stand for.
pub(crate) const XML_ENTITIES: Expansion = Expansion { free_bytes: 16 << 20, times: 10 };

/// A bound on bytes that are made from fewer.
pub(crate) struct Expansion {
    free_bytes: u64,
    pub(crate) times: u64,
}

impl Expansion {
    /// The most bytes that `stored` bytes may give.
    pub(crate) fn of(&self, stored: u64) -> u64 {
        stored.saturating_mul(self.times).saturating_add(self.free_bytes)
    }
}

/// The words for every limit.
pub(crate) fn past(limit: impl Display, what: &str) -> String {
    format!("past the limit of {limit} {what}")
}

/// The words for [`LINE_BYTES`].
pub(crate) fn too_long(what: &str) -> String {
    past(LINE_BYTES >> 20, &format!("MiB in {what}"))
}

pub(crate) fn too_deep(limit: usize) -> String {
    past(limit, "levels of nesting")
}

pub(crate) fn too_many_rows() -> String {
    past(TABLE_ROWS, "rows, or 1 GiB in a column, in a table of rows")
}

pub(crate) fn too_many_columns() -> String {
    past(RECORD_COLUMNS, "columns in a file of records")
}

pub(crate) fn too_many_records() -> String {
    past(RECORD_BYTES >> 30, "GiB of values in a file of records")
}
