//! A file of results that a kill or a full disk cannot spoil.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// It holds only whole records. Earlier results under its name stay until the new ones are complete.
pub(crate) struct ResultFile {
    file: File,
    length: u64,
    replacement: Option<Replacement>,
}

struct Replacement {
    partial: PathBuf,
    target: PathBuf,
}

impl ResultFile {
    /// Where the records for `path` go until they are complete, if it holds earlier ones.
    pub(crate) fn partial(path: &Path) -> Option<PathBuf> {
        // "/dev/stdout" may lead to a file, but is not that file's name.
        let is_device = ["/dev", "/proc"].iter().any(|folder| path.starts_with(folder));
        let has_results = fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() > 0);
        let target = fs::canonicalize(path).ok().filter(|_| has_results && !is_device)?;
        Some(target.with_added_extension("partial"))
    }

    pub(crate) fn create(path: &Path) -> io::Result<Self> {
        let Some(partial) = Self::partial(path) else {
            return Ok(Self { file: File::create(path)?, length: 0, replacement: None });
        };
        // Opening it shows that the user may replace it.
        let permissions = File::options().write(true).open(path)?.metadata()?.permissions();
        // A link of that name must not be followed.
        _ = fs::remove_file(&partial);
        let file = File::create_new(&partial)?;
        file.set_permissions(permissions)?;
        let replacement = Replacement { target: partial.with_extension(""), partial };
        Ok(Self { file, length: 0, replacement: Some(replacement) })
    }

    pub(crate) fn would_replace(&self) -> bool {
        self.replacement.is_some()
    }

    pub(crate) fn append(&mut self, record: &[u8]) -> io::Result<()> {
        self.file.write_all(record).inspect_err(|_| _ = self.file.set_len(self.length))?;
        self.length += record.len() as u64;
        Ok(())
    }

    pub(crate) fn finish(mut self) -> io::Result<()> {
        let Some(Replacement { partial, target }) = self.replacement.take() else { return Ok(()) };
        self.file.sync_all()?;
        fs::rename(partial, target)
    }
}

impl Drop for ResultFile {
    fn drop(&mut self) {
        if let Some(replacement) = self.replacement.as_ref().filter(|_| self.length == 0) {
            _ = fs::remove_file(&replacement.partial);
        }
    }
}
