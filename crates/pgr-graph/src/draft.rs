//! A new index file, which replaces the old one in one step or leaves no trace.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempPath;

use crate::index::{self, Sections};
use crate::progress::Meter;
use crate::stage::Stage;
use crate::{GraphError, Index, ReadOptions};

const PREFIX: &str = ".pgr-";
const SUFFIX: &str = ".tmp";

/// A younger draft may be one that its writer is about to lock.
const SETTLED: Duration = Duration::from_secs(60);

pub(crate) struct Draft {
    target: PathBuf,
    file: File,
    /// Where the system allows it, the file has no name until it is whole, so a kill leaves nothing.
    name: Option<TempPath>,
}

impl Draft {
    pub(crate) fn beside(target: &Path) -> io::Result<Self> {
        let folder = folder_of(target);
        remove_abandoned(folder);
        let (file, name) = match unnamed::create(folder) {
            Some(file) => (file, None),
            None => {
                // `create_new` leaves permissions to the umask, as for any file that the user writes.
                let (file, name) = names().make_in(folder, |path| File::create_new(path))?.into_parts();
                (file, Some(name))
            }
        };
        // An index shows its graph to whoever can read it, so it is no more open than the one it replaces.
        if let Ok(old) = fs::metadata(target) {
            _ = file.set_permissions(old.permissions());
        }
        // Without locks, nobody can take the file for abandoned either.
        _ = file.try_lock();
        Ok(Self { target: target.into(), file, name })
    }

    pub(crate) fn folder(&self) -> &Path {
        folder_of(&self.target)
    }

    /// Writes the index and puts it in place. The result is this index, even if another writer comes after.
    pub(crate) fn publish(self, sections: Sections, options: &ReadOptions) -> Result<Index, GraphError> {
        let Self { target, file, name } = self;
        let write = || {
            let meter = Meter::start(options, Stage::Writing, Some(sections.len()));
            sections.write(&file, &meter)?;
            file.sync_all()?;
            let link = || names().make_in(folder_of(&target), |path| unnamed::link(&file, path));
            let name = name.map_or_else(|| link().map(|linked| linked.into_temp_path()), Ok)?;
            name.persist(&target)?;
            _ = file.unlock();
            Ok(())
        };
        write().map_err(|cause| GraphError::write(&target, cause))?;
        Index::from_file(&file, &target)
    }
}

/// Made before any reading, so that an output that cannot be written is refused at once.
pub(crate) fn draft_for(output: &Path) -> Result<Draft, GraphError> {
    if let Ok(old) = fs::metadata(output) {
        if !old.is_file() {
            return Err(GraphError::bad_file(
                output,
                "this is not a regular file; name a file for the index",
            ));
        }
        // `pgr index --output *.csv` would lose the first of them.
        if old.len() > 0
            && output.extension().is_none_or(|extension| extension != "pgr")
            && !index::is_index(output)?
        {
            return Err(GraphError::bad_file(
                output,
                "this file is not an index; delete it, or name another output",
            ));
        }
    }
    Draft::beside(output).map_err(|cause| GraphError::write(output, cause))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn names() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(PREFIX).suffix(SUFFIX);
    builder
}

/// Removes the named drafts of writers that were killed. A living writer holds a lock on its draft.
fn remove_abandoned(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_draft =
            entry.file_name().to_str().is_some_and(|name| name.starts_with(PREFIX) && name.ends_with(SUFFIX));
        let is_settled = |file: fs::Metadata| {
            file.is_file() && file.modified().is_ok_and(|time| time.elapsed().is_ok_and(|age| age > SETTLED))
        };
        if is_draft
            && entry.metadata().is_ok_and(is_settled)
            && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
        {
            _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::fs::File;
    use std::io;
    use std::os::fd::AsRawFd;
    use std::path::{Path, PathBuf};

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    pub(super) fn create(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666)).ok()?);
        handle(&file).exists().then_some(file)
    }

    pub(super) fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, handle(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn handle(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use std::fs::File;
    use std::io;
    use std::path::Path;

    pub(super) fn create(_folder: &Path) -> Option<File> {
        None
    }

    pub(super) fn link(_file: &File, _name: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
