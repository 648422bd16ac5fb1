//! A folder as a graph: which of its files are data.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use super::{beside, sqlite};
use crate::syntax::fields::SEPARATORS;
use crate::{FileReport, GraphError, limits};

const DATA: &str = "csv tsv tab psv xlsx xlsm parquet json jsonl ndjson jsonld ttl trig nt nq rdf owl";
const PACKED: [&str; 3] = [".gz", ".bz2", ".zst"];
/// What SQLite keeps beside a database, and pgr's own indexes.
const COMPANIONS: [&str; 4] = ["-wal", "-shm", "-journal", ".pgr"];
/// What is looked at to tell a file whose extension leaves a doubt.
const START_BYTES: u64 = 64 << 10;
const NAMES_SHOWN: usize = 8;

/// The files that some paths stand for.
pub(crate) struct Listing {
    pub(crate) files: Vec<PathBuf>,
    /// One for each folder, with what was passed over in it.
    pub(crate) folders: Vec<FileReport>,
}

impl Listing {
    pub(crate) fn of(paths: &[PathBuf]) -> Result<Self, GraphError> {
        let mut listing = Self { files: Vec::new(), folders: Vec::new() };
        for path in paths {
            if is_folder(path) {
                listing.add_folder(path)?;
            } else {
                listing.files.push(path.clone());
            }
        }
        // A table that is named twice would count twice in every sum.
        let mut seen = HashSet::new();
        listing.files.retain(|file| !super::is_regular_file(file) || seen.insert(real(file)));
        Ok(listing)
    }

    /// The other files that decide what the graph holds, where they exist.
    pub(crate) fn companions(&self) -> Vec<PathBuf> {
        let beside = self.files.iter().flat_map(|file| beside::NAMES.map(|name| file.with_file_name(name)));
        let mut all = Vec::from_iter(beside.chain(self.files.iter().map(|file| sqlite::log_of(&real(file)))));
        all.sort();
        all.dedup();
        all.retain(|path| fs::metadata(path).is_ok_and(|own| own.is_file() && own.len() > 0));
        all
    }

    fn add_folder(&mut self, folder: &Path) -> Result<(), GraphError> {
        let entries =
            fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut entries: Vec<PathBuf> = entries.map_err(|cause| GraphError::read(folder, cause))?;
        entries.sort();
        let (before, mut passed_over) = (self.files.len(), BTreeMap::<_, Vec<_>>::new());
        for path in entries {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            // Excel marks an open workbook with a `~$` file.
            let is_hidden = name.starts_with('.') || name.starts_with("~$");
            if is_hidden
                || beside::NAMES.contains(&&*name)
                || COMPANIONS.iter().any(|end| name.ends_with(end))
            {
                continue;
            }
            match why_not_data(&path, &name.to_lowercase()) {
                Some(reason) => passed_over.entry(reason).or_default().push(name),
                None => self.files.push(path),
            }
            if self.files.len() - before > limits::FOLDER_FILES {
                let what = "files of data in a folder; join those that are parts of one table";
                return Err(GraphError::bad_file(folder, limits::past(limits::FOLDER_FILES, what)));
            }
        }
        let notes = Vec::from_iter(passed_over.into_iter().map(|(reason, names)| {
            let more = names.len().checked_sub(NAMES_SHOWN + 1).map(|more| format!(" and {} more", more + 1));
            let shown = names[..names.len().min(NAMES_SHOWN)].join(", ");
            format!("passed over as {reason}: {shown}{}", more.unwrap_or_default())
        }));
        if self.files.len() == before {
            let problem = "this folder holds no table, database or graph file".to_owned();
            return Err(GraphError::bad_file(folder, [&[problem][..], &notes].concat().join("; ")));
        }
        let name = real(folder).file_name().unwrap_or_default().to_string_lossy().into_owned();
        self.folders.push(FileReport {
            name: name + "/",
            format: "folder".to_owned(),
            notes,
            ..FileReport::default()
        });
        Ok(())
    }
}

pub(crate) fn is_folder(path: &Path) -> bool {
    !super::is_standard_input(path) && path.is_dir()
}

fn real(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.into())
}

/// A file that should be data and cannot be read is not passed over: a graph without it would refute in error.
fn why_not_data(path: &Path, name: &str) -> Option<&'static str> {
    const NO_DATA: &str = "no data that pgr reads";
    match fs::metadata(path) {
        Ok(own) if own.is_dir() => return Some("folders, which need a --graph of their own"),
        Ok(own) if !own.is_file() => return Some(NO_DATA),
        Ok(own) if own.len() == 0 => return Some("empty"),
        _ => {}
    }
    let unpacked = PACKED.iter().find_map(|extension| name.strip_suffix(extension));
    let extension = unpacked.unwrap_or(name).rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_among = |extensions: &str| extensions.split(' ').any(|own| own == extension);
    let mut start = Vec::new();
    let is_read = File::open(path).and_then(|file| file.take(START_BYTES).read_to_end(&mut start)).is_ok();
    match extension {
        "jsonl" | "ndjson" if holds_claims(&start) => Some("claims or questions to check"),
        "csv" | "tsv" if unpacked.is_none() && is_read && is_one_line(&start) => {
            Some("a header with no rows")
        }
        "txt" if unpacked.is_none() && is_delimited(&String::from_utf8_lossy(&start)) => None,
        _ if is_among(DATA) || start.starts_with(sqlite::MAGIC) => None,
        _ if is_among("db sqlite sqlite3 db3") && (unpacked.is_some() || !is_read) => None,
        _ => Some(NO_DATA),
    }
}

fn is_one_line(start: &[u8]) -> bool {
    (start.len() as u64) < START_BYTES && !start.trim_ascii().iter().any(|byte| b"\r\n".contains(byte))
}

/// Whether the first line is a row for `--input`, or a record that pgr wrote.
fn holds_claims(start: &[u8]) -> bool {
    let first = serde_json::Deserializer::from_slice(start).into_iter::<Map<String, Value>>().next();
    let Some(Ok(row)) = first else { return false };
    let is_bare_text = row.contains_key("text") && row.keys().all(|key| key == "text" || key == "id");
    is_bare_text || ["claim", "question"].iter().any(|key| row.get(*key).is_some_and(Value::is_string))
}

/// Whether the first lines have a separator equally often, as a README's do not.
fn is_delimited(start: &str) -> bool {
    let lines = Vec::from_iter(start.lines().filter(|line| !line.trim().is_empty()).take(10));
    let fields = |line: &str, separator: char| {
        let unquoted = line.split('"').step_by(2);
        let is_prose = |part: &&str| separator == ',' && part.contains(", ");
        unquoted.filter(|part| !is_prose(part)).map(|part| part.matches(separator).count()).sum::<usize>()
    };
    let is_even = |separator: char| {
        let first = fields(lines[0], separator);
        first > 0 && lines.iter().all(|line| fields(line, separator) == first)
    };
    lines.len() > 1 && SEPARATORS.into_iter().any(is_even)
}
