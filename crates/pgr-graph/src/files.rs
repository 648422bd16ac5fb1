//! From paths to graphs: opening whatever the user names, and writing indexes.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::index::{self, Facts};
use crate::{Graph, GraphError, Index, ReadOptions, Summary, cache, read};

/// Opens an index, or a graph file by way of an index in the user's cache folder.
///
/// The folder is `PGR_CACHE_DIR`, or else `pgr` in the platform's cache folder. A file is indexed
/// on first use and again when it changes. If the folder cannot be written, or the path is a pipe,
/// the index is kept in memory.
pub fn open(path: &Path, options: &ReadOptions) -> Result<Arc<dyn Graph>, GraphError> {
    let metadata = fs::metadata(path).map_err(|cause| GraphError::read(path, cause))?;
    let index = if !metadata.is_file() {
        Index::from_bytes(index::encode(read_facts(&[path], options)?, None).0, path)?
    } else if index::is_index(path)? {
        Index::open(path)?
    } else {
        cache::open(path, options, cache::folder().as_deref())?
    };
    Ok(Arc::new(index))
}

/// Indexes `files` as one graph. `output` is replaced in one step, or not at all.
pub fn build_index(files: &[PathBuf], output: &Path, options: &ReadOptions) -> Result<Summary, GraphError> {
    if let Ok(target) = fs::canonicalize(output) {
        if !target.is_file() {
            return Err(GraphError::bad_file(
                output,
                "this is not a regular file; name a file for the index",
            ));
        }
        if files.iter().any(|file| fs::canonicalize(file).is_ok_and(|file| file == target)) {
            return Err(GraphError::bad_file(
                output,
                "the index would replace its input; name another output",
            ));
        }
    }
    if files.is_empty() {
        return Err(GraphError::bad_file(output, "there is nothing to index; name a graph file"));
    }
    let (bytes, summary) = index::encode(read_facts(files, options)?, None);
    write_atomically(output, &bytes).map_err(|cause| GraphError::Write { path: output.into(), cause })?;
    Ok(summary)
}

pub(crate) fn read_facts(files: &[impl AsRef<Path>], options: &ReadOptions) -> Result<Facts, GraphError> {
    let mut facts = Facts::default();
    for file in files {
        read::read_file(file.as_ref(), options, &mut facts)?;
    }
    match files.first() {
        Some(file) if facts.is_empty() => Err(GraphError::bad_file(
            file.as_ref(),
            "it holds no facts; a graph file has a head, a relation and a tail on each line, or is RDF",
        )),
        _ => Ok(facts),
    }
}

/// Writes beside `path` under a name of its own and renames, so that readers and other writers
/// only ever meet a whole file.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // `create_new` leaves permissions to the umask, as for any file that the user writes.
    let mut file = tempfile::Builder::new()
        .prefix(".pgr-")
        .suffix(".tmp")
        .make_in(folder, |path| fs::File::create_new(path))?;
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}
