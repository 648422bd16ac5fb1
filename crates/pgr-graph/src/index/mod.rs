//! The index: an immutable graph in one memory-mapped file. `docs/index-format.md` has the layout.

mod build;
mod column;
mod container;
mod edges;
mod facts;
mod lexicon;
mod lookup;
mod strings;
mod values;

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use build::encode;
pub(crate) use container::MAGIC;
use container::{Bytes, Checked, Container, Damaged};
use edges::Edges;
pub(crate) use facts::Facts;
use lexicon::Lexicon;
use strings::{Dictionary, Records};
use values::Values;

use crate::read::Sink;
use crate::term::{Labels, Term};
use crate::{GraphError, Relation};

/// The size of an index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// Distinct edges. Labels are not edges.
    pub triples: u64,
    /// Nodes.
    pub nodes: u64,
    /// Relations.
    pub relations: u64,
    /// The length of the file.
    pub bytes: u64,
}

/// A [`Graph`](crate::Graph) that is read in place from an index file, or from memory.
///
/// Opening reads only the table of relations. Every other part is checked against its checksum
/// when it is first used, so any look-up may fail with [`GraphError::Damaged`].
pub struct Index {
    path: PathBuf,
    container: Arc<Container>,
    relations: Vec<Relation>,
    terms: Dictionary,
    labels: Records,
    names: Lexicon,
    words: Lexicon,
    values: Values,
    edges: Edges,
}

impl Index {
    /// Opens a file that [`build_index`](crate::build_index) wrote.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, GraphError> {
        let path = path.as_ref();
        if !is_index(path)? {
            return Err(GraphError::bad_file(path, "this is not an index; make one with `pgr index`"));
        }
        Self::new(map(path)?, path)
    }

    /// Indexes heads, relations and tails in memory. Each is a text node or relation, as spelt.
    pub fn from_triples<H, R, T>(triples: impl IntoIterator<Item = (H, R, T)>) -> Self
    where
        H: AsRef<str>,
        R: AsRef<str>,
        T: AsRef<str>,
    {
        let mut facts = Facts::default();
        for (head, relation, tail) in triples {
            facts.text_triple([head.as_ref(), relation.as_ref(), tail.as_ref()]);
        }
        Self::from_bytes(encode(facts, None).0, Path::new("in memory")).expect("a new index is whole")
    }

    /// The counts of triples, nodes and relations.
    pub fn summary(&self) -> Summary {
        Summary {
            triples: self.edges.len(),
            nodes: self.labels.len(),
            relations: self.relations.len() as u64,
            bytes: self.container.len(),
        }
    }

    pub(crate) fn from_bytes(bytes: Vec<u8>, path: &Path) -> Result<Self, GraphError> {
        Self::new(Bytes::Owned(bytes), path)
    }

    /// What a cached index was made from.
    pub(crate) fn source(&self) -> Option<String> {
        source(&self.container)
    }

    fn new(bytes: Bytes, path: &Path) -> Result<Self, GraphError> {
        let damaged = |Damaged| GraphError::Damaged { path: path.into() };
        match container::version(&bytes).map_err(damaged)? {
            container::VERSION => {
                Container::open(bytes).and_then(|file| Self::sections(file, path)).map_err(damaged)
            }
            version => Err(GraphError::UnknownVersion { path: path.into(), version }),
        }
    }

    fn sections(container: Arc<Container>, path: &Path) -> Checked<Self> {
        let records = Records::open(&container, "relations")?;
        let relation = |id| {
            let strings = records.strings(id)?;
            let (key, labels) = strings.split_first().ok_or(Damaged)?;
            Ok(Term::from_key(key).ok_or(Damaged)?.relation(&stored_labels(labels)))
        };
        Ok(Self {
            path: path.into(),
            relations: (0..records.len()).map(relation).collect::<Checked<_>>()?,
            terms: Dictionary::open(&container, "terms")?,
            labels: Records::open(&container, "labels")?,
            names: Lexicon::open(&container, "names")?,
            words: Lexicon::open(&container, "words")?,
            values: Values::open(&container)?,
            edges: Edges::open(&container, records.len())?,
            container,
        })
    }
}

impl fmt::Debug for Index {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Index").field("path", &self.path).field("summary", &self.summary()).finish()
    }
}

/// Whether the file starts with the magic number.
pub(crate) fn is_index(path: &Path) -> Result<bool, GraphError> {
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MAGIC.len() as u64).read_to_end(&mut start));
    read.map(|_| start == MAGIC).map_err(|cause| GraphError::read(path, cause))
}

/// What the cached index at `path` was made from, without opening its graph.
pub(crate) fn source_of(path: &Path) -> Option<String> {
    source(&Container::open(map(path).ok()?).ok()?)
}

fn source(container: &Arc<Container>) -> Option<String> {
    let section = container.section("source").ok()?;
    String::from_utf8(section.read(0..section.len()).ok()?.to_vec()).ok()
}

fn map(path: &Path) -> Result<Bytes, GraphError> {
    // SAFETY: a mapping is sound while its file is unchanged. pgr never changes an index: it
    // renames a new file over it, which leaves this mapping on the old one.
    let map = File::open(path).and_then(|file| unsafe { memmap2::Mmap::map(&file) });
    map.map(Bytes::Mapped).map_err(|cause| GraphError::read(path, cause))
}

/// A record of labels is empty, or the name (empty if there is none) and then the aliases.
fn stored_labels(strings: &[&str]) -> Labels {
    Labels {
        name: strings.first().filter(|name| !name.is_empty()).map(|name| name.to_string()),
        aliases: strings.iter().skip(1).map(|alias| alias.to_string()).collect(),
    }
}
