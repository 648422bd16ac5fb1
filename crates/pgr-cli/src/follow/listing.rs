//! Which files the data is read from now, and what the file system says of each.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use pgr::graph::files_of;

/// A file that does not exist is left out.
pub(super) type Stamps = BTreeMap<PathBuf, Stamp>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Stamp {
    pub(super) len: u64,
    /// Another one means that a new file was renamed over the old.
    pub(super) identity: Option<u64>,
    modified: Option<SystemTime>,
    /// Copying tools keep a file's modification time, but cannot keep its change time.
    changed: Option<(i64, i64)>,
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        let own = fs::metadata(path).ok()?;
        #[cfg(unix)]
        let (identity, changed) = {
            use std::os::unix::fs::MetadataExt;
            // A reader that runs as root sets the owner of a database's log, and so its change time.
            (Some(own.ino()), (!is_database_log(path)).then(|| (own.ctime(), own.ctime_nsec())))
        };
        #[cfg(not(unix))]
        let (identity, changed) = (None, None);
        Some(Self { len: own.len(), identity, modified: own.modified().ok(), changed })
    }
}

pub(super) fn is_database_log(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().ends_with(b"-wal")
}

fn stamps_of(paths: impl Iterator<Item = PathBuf>) -> Stamps {
    paths.filter_map(|path| Stamp::of(&path).map(|stamp| (path, stamp))).collect()
}

pub(super) struct Listing(Vec<Source>);

struct Source {
    path: PathBuf,
    /// A folder's files are opened to tell which are data, so that is done only when an entry changes.
    entries: Option<Stamps>,
    files: Vec<PathBuf>,
}

impl Listing {
    pub(super) fn new(paths: Vec<PathBuf>) -> Self {
        Self(paths.into_iter().map(|path| Source { path, entries: None, files: Vec::new() }).collect())
    }

    pub(super) fn stamps(&mut self) -> Stamps {
        for source in &mut self.0 {
            let entries = fs::read_dir(&source.path).ok();
            let entries = entries.map(|entries| stamps_of(entries.flatten().map(|entry| entry.path())));
            if entries.is_none() || entries != source.entries {
                (source.entries, source.files) = (entries, files_of(&source.path));
            }
        }
        stamps_of(self.0.iter().flat_map(|source| source.files.iter().cloned()))
    }
}
