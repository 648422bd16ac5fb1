//! Tells a half-written file from a whole one. Half a table reads well, and would refute what its other half holds.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::listing::{Stamps, is_database_log};
use super::writers::Writers;

const END_BYTES: u64 = 4096;
const DELIMITED: [&str; 5] = ["csv", "tsv", "tab", "psv", "txt"];

/// The files at one moment.
pub(super) struct Snapshot {
    stamps: Stamps,
    ends: HashMap<PathBuf, Ends>,
}

/// A file's first and last bytes.
struct Ends {
    len: u64,
    head: Vec<u8>,
    tail: Vec<u8>,
    /// SQLite's transactions keep it whole, though its writer never closes it.
    is_database: bool,
}

impl Snapshot {
    pub(super) fn of(stamps: Stamps) -> Self {
        let ends = stamps.iter().map(|(path, stamp)| (path.clone(), Ends::of(path, stamp.len))).collect();
        Self { stamps, ends }
    }

    pub(super) fn stamps(&self) -> &Stamps {
        &self.stamps
    }

    pub(super) fn has(&self, stamps: &Stamps) -> bool {
        self.stamps == *stamps
    }

    /// Fails if a file that has changed since `before` seems to lack its end.
    pub(super) fn check_finished(&self, before: &Self, writers: &Writers) -> Result<(), String> {
        let refusal = |path: &Path, why| Err(format!("{} {why}", path.display()));
        // A folder's listing passes over a table that has no rows yet.
        for (path, old) in before.ends.iter().filter(|(path, _)| !self.ends.contains_key(*path)) {
            let is_empty = fs::metadata(path).is_ok_and(|own| own.is_file() && own.len() == 0);
            if !old.is_database && writers.has_open(path) {
                return refusal(path, "is still being written");
            } else if is_empty && is_delimited(path) {
                return refusal(path, "is empty; remove it if its table is gone");
            }
        }
        for (path, new) in &self.ends {
            if new.is_database || self.stamps.get(path) == before.stamps.get(path) {
                continue;
            }
            let old = before.ends.get(path);
            if writers.has_open(path) && (!new.ends_its_line() || old.is_some_and(|old| new.len < old.len)) {
                return refusal(path, "is still being written");
            } else if is_delimited(path) && new.is_cut(old) {
                return refusal(path, "seems cut short; if it is whole, end its last row with a line break");
            }
        }
        Ok(())
    }

    /// Fails if a file has since been changed in place, other than by a transaction or by adding to its end.
    pub(super) fn check_not_rewritten(&self, later: &Stamps) -> Result<(), String> {
        for (path, old) in &self.ends {
            let (Some(was), Some(is)) = (self.stamps.get(path), later.get(path)) else { continue };
            let is_in_place = was != is && was.identity == is.identity && !old.is_database;
            if is_in_place && (is.len <= old.len || bytes_before(path, old.len) != old.tail) {
                return Err(format!("{} keeps changing", path.display()));
            }
        }
        Ok(())
    }
}

impl Ends {
    fn of(path: &Path, len: u64) -> Self {
        let head = bytes_before(path, len.min(END_BYTES));
        let is_database = head.starts_with(b"SQLite format 3\0") || is_database_log(path);
        Self { len, head, tail: bytes_before(path, len), is_database }
    }

    /// What follows the last line break, which in UTF-16 has a zero byte beside it.
    fn last_line(&self) -> &[u8] {
        let line = self.tail.rsplit(is_line_break).next().unwrap_or_default();
        line.strip_prefix(b"\0").unwrap_or(line)
    }

    fn ends_its_line(&self) -> bool {
        self.len > 0 && self.last_line().is_empty()
    }

    /// Many programs write no last line break, so that alone is no sign.
    fn is_cut(&self, old: Option<&Self>) -> bool {
        let (first, last) = (self.head.split(is_line_break).next().unwrap_or_default(), self.last_line());
        if last.is_empty() || old.is_some_and(|old| old.last_line() == last) {
            return false;
        }
        let is_one_row = last.len() < self.tail.len() && last.split(|byte| *byte == b'"').count() % 2 == 1;
        let lacks_cells = is_one_row && separators(last) < separators(first);
        lacks_cells || old.is_some_and(|old| old.ends_its_line() && self.len < old.len / 4 * 3)
    }
}

fn is_line_break(byte: &u8) -> bool {
    b"\r\n".contains(byte)
}

/// How often a row has its commonest separator, outside quotes.
fn separators(row: &[u8]) -> usize {
    let unquoted = || row.split(|byte| *byte == b'"').step_by(2).flatten();
    b",;\t|".iter().map(|mark| unquoted().filter(|byte| *byte == mark).count()).max().unwrap_or(0)
}

/// Any other format shows by its syntax that it is cut.
fn is_delimited(path: &Path) -> bool {
    path.extension().is_some_and(|own| DELIMITED.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

/// Empty if they cannot be read, which the reading of the data will explain.
fn bytes_before(path: &Path, end: u64) -> Vec<u8> {
    let (start, mut bytes) = (end.saturating_sub(END_BYTES), Vec::new());
    if end > 0 {
        _ = File::open(path).and_then(|mut file| {
            file.seek(SeekFrom::Start(start))?;
            file.take(end - start).read_to_end(&mut bytes)
        });
    }
    bytes
}
