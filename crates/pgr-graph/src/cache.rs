//! Indexes of plain graph files, kept in the user's cache folder: one for each set of files.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use crate::draft::Draft;
use crate::indexing::{index_for_now, sort_files};
use crate::read::Listing;
use crate::{GraphError, Index, ReadOptions, index};

/// Raise this when the same file would now be indexed differently, to renew cached indexes.
const READER_REVISION: u32 = 8;

/// Files up to this size are also recognised by content, since an edit within one tick of the
/// file system's clock leaves their time unchanged.
const LARGEST_HASHED_FILE: u64 = 16 << 20;

pub(crate) fn folder() -> Option<PathBuf> {
    let chosen = env::var_os("PGR_CACHE_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    Some(chosen.or_else(|| Some(dirs::cache_dir()?.join("pgr")))?.join("graphs"))
}

pub(crate) fn open(
    paths: &[PathBuf],
    options: &ReadOptions,
    folder: Option<&Path>,
) -> Result<Index, GraphError> {
    let Some(folder) = folder else { return index_for_now(paths, options) };
    // A line with all that the index depends on, then a line for each path. It is taken before reading, so
    // that a change during the reading is noticed next time.
    let mut state = format!("{} {READER_REVISION} {}", env!("CARGO_PKG_VERSION"), options.fingerprint());
    let (listing, real) =
        (Listing::of(paths)?, |path| fs::canonicalize(path).unwrap_or_else(|_| PathBuf::from(path)));
    for path in &listing.files {
        state += &state_of(path).map_err(|cause| GraphError::read(path, cause))?;
    }
    // A database's log may vanish at any moment.
    state.extend(listing.companions().iter().filter_map(|path| state_of(path).ok()));
    state += &format!(" {:?}", listing.folders);
    let files = String::from_iter(paths.iter().map(|path| format!("\n{}", real(path).display())));
    let cached = folder.join(format!("{:08x}.pgr", crc32fast::hash(files.as_bytes())));
    let stamp = state + &files;
    let is_current =
        |index: &Index| index.text(index::SOURCE).is_ok_and(|source| source.as_ref() == Some(&stamp));
    if let Some(index) = Index::open(&cached).ok().filter(is_current) {
        return Ok(index);
    }
    let Ok(draft) = create_private_folder(folder).and_then(|()| Draft::beside(&cached)) else {
        return index_for_now(paths, options);
    };
    let written = sort_files(paths, draft.folder(), options).and_then(move |sections| {
        sections.add_text(index::SOURCE, &stamp);
        draft.publish(sections, options)
    });
    remove_orphans(folder);
    match written {
        // The cache's disk is full, and memory or the temporary folder may not be.
        Err(GraphError::Write { .. }) => index_for_now(paths, options),
        other => other,
    }
}

fn state_of(file: &Path) -> io::Result<String> {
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
    Ok(format!(" {:?} {size} {content} {:?} {changed:?}", file.file_name(), metadata.modified().ok()))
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
        if stamp.lines().skip(1).any(is_gone) {
            let _ = fs::remove_file(path);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Graph;

    fn has(file: &Path, folder: &Path, spelling: &str) -> bool {
        let index = open(&[file.into()], &ReadOptions::default(), Some(folder)).unwrap();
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
    fn a_folder_has_one_index_that_follows_its_files_and_corrections() {
        let (root, _, folder) = setup();
        let data = root.path().join("data");
        fs::create_dir(&data).unwrap();
        fs::write(data.join("moons.csv"), "name,label\nIo,First\n").unwrap();
        assert!(has(&data, &folder, "Io") && !has(&data, &folder, "Mars"));
        fs::write(data.join("planets.csv"), "name,colour\nMars,red\n").unwrap();
        assert!(has(&data, &folder, "Mars"));
        fs::remove_file(data.join("planets.csv")).unwrap();
        assert!(!has(&data, &folder, "Mars"));
        assert_eq!(cached(&folder).len(), 1);
        for path in [data.clone(), data.join("moons.csv")] {
            let naming = || {
                let index =
                    open(std::slice::from_ref(&path), &ReadOptions::default(), Some(&folder)).unwrap();
                index.catalogue().unwrap().tables[0].naming
            };
            assert_eq!(naming(), 0);
            fs::write(data.join("pgr.toml"), "[moons]\nname = 'label'\n").unwrap();
            assert_eq!(naming(), 1);
            fs::remove_file(data.join("pgr.toml")).unwrap();
        }
    }

    #[test]
    fn a_change_that_is_only_in_a_databases_log_replaces_the_index() {
        let (root, _, folder) = setup();
        let file = root.path().join("moons.db");
        let database = rusqlite::Connection::open(&file).unwrap();
        let sql = "PRAGMA journal_mode = WAL; CREATE TABLE moons (name); INSERT INTO moons VALUES ('Io')";
        database.execute_batch(sql).unwrap();
        assert!(has(&file, &folder, "Io") && !has(&file, &folder, "Rhea"));
        database.execute_batch("INSERT INTO moons VALUES ('Rhea')").unwrap();
        assert!(has(&file, &folder, "Rhea"));
    }

    #[test]
    fn a_broken_index_is_rebuilt() {
        let (_root, file, folder) = setup();
        assert!(has(&file, &folder, "Io"));
        fs::write(&cached(&folder)[0], crate::magic::MAGIC).unwrap();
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
