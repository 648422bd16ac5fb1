//! What a server needs of an index: a copy that no other program can change, and a number that names its content.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::container::Bytes;
use super::{FILES, Index, SOURCE, is_index, map_file};
use crate::{GraphError, ReadOptions};

/// A larger index is copied to a file, and only its stored checksums are read to name it.
const LARGEST_IN_MEMORY: u64 = 32 << 20;

impl Index {
    /// Opens the index that the user names, or a copy of it under [`ReadOptions::copy_index`].
    pub(crate) fn open_with(path: &Path, options: &ReadOptions) -> Result<Self, GraphError> {
        if !options.copy_index || !is_index(path)? {
            return Self::open(path);
        }
        let index = Self::new(copy(path)?, path)?;
        // A file that is overwritten in place may be whole at both ends.
        index.checked(index.container.verify_whole())?;
        Ok(index)
    }

    /// A number that changes with what the graph holds.
    #[doc(hidden)]
    pub fn checksum(&self) -> Result<u32, GraphError> {
        if self.container.len() > LARGEST_IN_MEMORY {
            return Ok(crc32fast::hash(self.container.checksums()));
        }
        self.checked(self.container.checksum_without(&[SOURCE, FILES]))
    }
}

fn copy(path: &Path) -> Result<Bytes, GraphError> {
    let unreadable = |cause| GraphError::read(path, cause);
    let mut file = File::open(path).map_err(unreadable)?;
    if file.metadata().map_err(unreadable)?.len() <= LARGEST_IN_MEMORY {
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(unreadable)?;
        return Ok(Bytes::Owned(bytes));
    }
    // Beside the original, some file systems copy by sharing its blocks, and the temporary folder may be memory.
    let (beside, temporary) = (path.with_file_name("."), std::env::temp_dir());
    let copied = copy_into(&beside, path).or_else(|_| copy_into(&temporary, path));
    copied.map_err(|cause| GraphError::write(&temporary, cause))
}

/// The copy has no name, so it goes when the process does.
fn copy_into(folder: &Path, path: &Path) -> io::Result<Bytes> {
    let mut copy = tempfile::tempfile_in(folder)?;
    io::copy(&mut File::open(path)?, &mut copy)?;
    map_file(&copy)
}
