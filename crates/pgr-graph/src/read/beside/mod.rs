//! The files that say something of the tables in their folder: a schema, and the user's corrections.

mod corrections;
mod schema;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use self::corrections::Corrections;
use self::schema::Schema;
use super::reading::Reading;
use super::rows::Source;
use crate::GraphError;
use crate::name::lower_words;
use crate::syntax::encoding;

const SCHEMA: &str = "schema.sql";
const CORRECTIONS: &str = "pgr.toml";
pub(crate) const NAMES: [&str; 2] = [SCHEMA, CORRECTIONS];

/// A dump with its rows may be larger, and is then passed over.
const MOST_BYTES: u64 = 64 << 20;

/// What lies beside the files of one graph, by folder.
#[derive(Default)]
pub(super) struct Beside(BTreeMap<PathBuf, Folder>);

struct Folder {
    schema: Schema,
    corrections: Corrections,
    /// The number of its first file, which takes the notes.
    file: u64,
}

/// Whether two names differ only in case and punctuation.
pub(super) fn is_same_name(one: &str, other: &str) -> bool {
    let letters = |name: &str| lower_words(name).replace(' ', "");
    one == other || letters(one) == letters(other)
}

/// Whether `name` means the table called `own`, which may have its schema's name too: `dbo.Orders`.
pub(super) fn names_table(name: &str, own: &str) -> bool {
    is_same_name(name, own) || own.rsplit_once('.').is_some_and(|(_, last)| is_same_name(name, last))
}

impl Beside {
    /// Tells `source` what is said of it.
    pub(super) fn apply(
        &mut self,
        file: &Reading,
        source: &mut Source,
        titles: &[&str],
    ) -> Result<(), GraphError> {
        let is_on_disk = file.held.is_none() && super::is_regular_file(file.path);
        let Some(path) = file.path.parent().filter(|_| is_on_disk) else { return Ok(()) };
        if !self.0.contains_key(path) {
            let schema = Schema::parse(&text(&path.join(SCHEMA), file)?);
            let corrections = path.join(CORRECTIONS);
            let corrections = Corrections::parse(&text(&corrections, file)?, corrections)?;
            self.0.insert(path.into(), Folder { schema, corrections, file: file.number });
        }
        let Some(folder) = self.0.get_mut(path) else { return Ok(()) };
        if source.primary_key.is_empty() && source.foreign_keys.is_empty() {
            folder.schema.declare(source, titles);
        }
        folder.corrections.correct(source, titles)
    }

    /// A misspelt table would otherwise go uncorrected in silence. Those of other files in the folder are not.
    pub(super) fn note_unused(&self, files: &[Reading]) {
        for (path, folder) in &self.0 {
            for name in folder.corrections.unused() {
                let entries = fs::read_dir(Path::new(".").join(path)).into_iter().flatten().flatten();
                let mut names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
                if !names.any(|own| own.split('.').any(|part| is_same_name(part, name)))
                    && let Some(file) = files.iter().find(|file| file.number == folder.file)
                {
                    file.note(format!("{CORRECTIONS} corrects the table {name:?}, which was not read"));
                }
            }
        }
    }
}

/// Empty if there is no such file.
fn text(path: &Path, beside: &Reading) -> Result<String, GraphError> {
    let mut bytes = Vec::new();
    if path.is_file() {
        let read = File::open(path).and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes));
        if read.map_err(|cause| GraphError::read(path, cause))? as u64 > MOST_BYTES {
            beside.note(format!("{} is over {} MiB, and was not read", path.display(), MOST_BYTES >> 20));
            return Ok(String::new());
        }
    }
    let encoding = encoding::of(&bytes, None).map_err(|problem| GraphError::bad_file(path, problem))?;
    let mut decoded = Vec::new();
    io::copy(&mut encoding::decode(&bytes[..], encoding), &mut decoded)
        .map_err(|cause| GraphError::read(path, cause))?;
    Ok(String::from_utf8_lossy(&decoded).into_owned())
}
