//! Indexes of plain graph files, kept in the user's cache folder: one for each file.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use crate::files::{read_facts, write_atomically};
use crate::{GraphError, Index, ReadOptions, index};

/// Raise this when the same file would now be indexed differently, to renew cached indexes.
const READER_REVISION: u32 = 1;

/// Files up to this size are also recognised by content, since an edit within one tick of the
/// file system's clock leaves their time unchanged.
const LARGEST_HASHED_FILE: u64 = 16 << 20;

pub(crate) fn folder() -> Option<PathBuf> {
    let chosen = env::var_os("PGR_CACHE_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    Some(chosen.or_else(|| Some(dirs::cache_dir()?.join("pgr")))?.join("graphs"))
}

pub(crate) fn open(path: &Path, options: &ReadOptions, folder: Option<&Path>) -> Result<Index, GraphError> {
    let file = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    // Taken before reading, so that a change during the reading is noticed next time.
    let stamp = stamp(&file, path, options).map_err(|cause| GraphError::read(path, cause))?;
    let name = format!("{:08x}.pgr", crc32fast::hash(file.as_os_str().as_encoded_bytes()));
    let cached = folder.map(|folder| folder.join(name));
    let current =
        || Index::open(cached.as_ref()?).ok().filter(|index| index.source().as_ref() == Some(&stamp));
    if let Some(index) = current() {
        return Ok(index);
    }
    let (bytes, _) = index::encode(read_facts(&[path], options)?, Some(&stamp));
    if let (Some(folder), Some(cached)) = (folder, &cached)
        && create_private_folder(folder).and_then(|()| write_atomically(cached, &bytes)).is_ok()
    {
        remove_orphans(folder);
    }
    current().map_or_else(|| Index::from_bytes(bytes, path), Ok)
}

/// A line with all that the index depends on, then the file's path.
fn stamp(file: &Path, named: &Path, options: &ReadOptions) -> io::Result<String> {
    let metadata = fs::metadata(file)?;
    let size = metadata.len();
    let content = if size <= LARGEST_HASHED_FILE { crc32fast::hash(&fs::read(file)?) } else { 0 };
    // Copying tools keep a file's modification time, but cannot keep its change time.
    #[cfg(unix)]
    let changed = {
        use std::os::unix::fs::MetadataExt;
        (metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
    };
    #[cfg(not(unix))]
    let changed = metadata.created().ok();
    let reader = (env!("CARGO_PKG_VERSION"), READER_REVISION, options, named.extension());
    Ok(format!("{reader:?} {size} {content} {:?} {changed:?}\n{}", metadata.modified().ok(), file.display()))
}

/// An index shows its graph to whoever can read it, so others may not enter the folder.
fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// Removes the indexes of files that are gone. A failure only leaves them for the next time.
fn remove_orphans(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let path = entry.path();
        let Some(stamp) = index::source_of(&path) else { continue };
        // A path that is not Unicode was stored inexactly, and so cannot be looked for.
        let is_gone = |file: &str| !file.contains('\u{fffd}') && matches!(fs::exists(file), Ok(false));
        if stamp.split_once('\n').is_some_and(|(_, file)| is_gone(file)) {
            let _ = fs::remove_file(path);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Graph;

    fn has(file: &Path, folder: &Path, spelling: &str) -> bool {
        let index = open(file, &ReadOptions::default(), Some(folder)).unwrap();
        !index.find_spellings(&[spelling]).unwrap()[0].is_empty()
    }

    fn cached(folder: &Path) -> Vec<PathBuf> {
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
    }

    fn setup() -> (tempfile::TempDir, PathBuf, PathBuf) {
        let root = tempfile::tempdir().unwrap();
        let (file, folder) = (root.path().join("moons.tsv"), root.path().join("cache"));
        fs::write(&file, "Io\torbits\tJupiter\n").unwrap();
        (root, file, folder)
    }

    #[test]
    fn an_unchanged_file_is_indexed_once() {
        let (_root, file, folder) = setup();
        assert!(has(&file, &folder, "Io"));
        let index = &cached(&folder)[0];
        fs::File::options().write(true).open(index).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
        assert!(has(&file, &folder, "Io"));
        assert_eq!(fs::metadata(index).unwrap().modified().unwrap(), std::time::UNIX_EPOCH);
    }

    #[test]
    fn an_edit_that_keeps_size_and_time_replaces_the_index() {
        let (_root, file, folder) = setup();
        assert!(has(&file, &folder, "Io"));
        let time = fs::metadata(&file).unwrap().modified().unwrap();
        fs::write(&file, "Ix\torbits\tJupiter\n").unwrap();
        fs::File::options().write(true).open(&file).unwrap().set_modified(time).unwrap();
        assert!(has(&file, &folder, "Ix"));
        assert_eq!(cached(&folder).len(), 1);
    }

    #[test]
    fn a_broken_index_is_rebuilt() {
        let (_root, file, folder) = setup();
        assert!(has(&file, &folder, "Io"));
        fs::write(&cached(&folder)[0], index::MAGIC).unwrap();
        assert!(has(&file, &folder, "Io"));
        assert!(Index::open(&cached(&folder)[0]).is_ok());
    }

    #[test]
    fn the_index_of_a_deleted_file_is_removed() {
        let (root, file, folder) = setup();
        let other = root.path().join("other.tsv");
        fs::copy(&file, &other).unwrap();
        assert!(has(&file, &folder, "Io") && has(&other, &folder, "Io"));
        assert_eq!(cached(&folder).len(), 2);
        fs::rename(&other, root.path().join("renamed.tsv")).unwrap();
        assert!(has(&root.path().join("renamed.tsv"), &folder, "Io"));
        assert_eq!(cached(&folder).len(), 2);
    }

    #[test]
    fn a_folder_that_cannot_be_made_is_done_without() {
        let (_root, file, _) = setup();
        assert!(has(&file, &file.join("cache"), "Io"));
    }
}
