//! The index: an immutable graph in one memory-mapped file. `docs/index-format.md` has the layout.

mod batch;
mod build;
mod column;
mod container;
mod edges;
mod hashes;
mod lexicon;
mod lookup;
mod scan;
mod served;
mod strings;
mod values;

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use column::Column;
pub(crate) use container::Sections;
use container::{Bytes, Checked, Container, Damaged};
use edges::Edges;
use lexicon::Lexicon;
use strings::{Dictionary, Records};
use values::Values;

use crate::magic::MAGIC;
use crate::progress::Meter;
use crate::stage::Stage;
use crate::term::{Labels, Term};
use crate::{Catalogue, FileReport, GraphError, ReadOptions, Relation};

/// Optional sections of text: what a cached index was made from, how each file was read, and the endpoint
/// whose names an index holds.
pub(crate) const SOURCE: &str = "source";
pub(crate) const FILES: &str = "files";
pub(crate) const ENDPOINT: &str = "endpoint";
/// An optional section: the tables that were read as rows, in JSON.
pub(crate) const CATALOGUE: &str = "catalogue";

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
    catalogue: Option<Catalogue>,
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

    /// The counts of triples, nodes and relations.
    pub fn summary(&self) -> Summary {
        Summary {
            triples: self.edges.len(),
            nodes: self.labels.len(),
            relations: self.relations.len() as u64,
            bytes: self.container.len(),
        }
    }

    /// How each of the graph's files was read.
    pub fn files(&self) -> Result<Vec<FileReport>, GraphError> {
        let Some(text) = self.text(FILES)? else { return Ok(Vec::new()) };
        self.checked(serde_json::from_str(&text).map_err(|_| Damaged))
    }

    /// The number of edges of each relation, if the index records it.
    pub fn relation_sizes(&self) -> Result<Option<Vec<u64>>, GraphError> {
        let sizes = || {
            let column = Column::open(&self.container, edges::SIZES)?;
            (0..self.relations.len() as u64).map(|relation| column.get(relation)).collect::<Checked<_>>()
        };
        self.checked(self.container.has(edges::SIZES).and_then(|has| has.then(sizes).transpose()))
    }

    /// An optional section of text.
    pub(crate) fn text(&self, name: &str) -> Result<Option<String>, GraphError> {
        self.checked(text(&self.container, name))
    }

    /// Opens an index that has just been written. `path` is for messages.
    pub(crate) fn from_file(file: &File, path: &Path) -> Result<Self, GraphError> {
        Self::new(map_file(file).map_err(|cause| GraphError::read(path, cause))?, path)
    }

    pub(crate) fn from_sections(
        sections: Sections,
        path: &Path,
        options: &ReadOptions,
    ) -> Result<Self, GraphError> {
        Self::new(in_memory(sections, options).map_err(|cause| GraphError::write(path, cause))?, path)
    }

    fn checked<T>(&self, result: Checked<T>) -> Result<T, GraphError> {
        result.map_err(|Damaged| GraphError::Damaged { path: self.path.clone() })
    }

    fn new(bytes: Bytes, path: &Path) -> Result<Self, GraphError> {
        let damaged = |Damaged| GraphError::Damaged { path: path.into() };
        match container::version(&bytes).map_err(damaged)? {
            container::VERSION => {
                let mut index =
                    Container::open(bytes).and_then(|file| Self::sections(file, path)).map_err(damaged)?;
                if let Some(relations) = crate::wikibase::labelled_relations(&index)? {
                    index.relations = relations;
                }
                Ok(index)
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
        let catalogue = text(&container, CATALOGUE)?.map(|json| serde_json::from_str::<Catalogue>(&json));
        let catalogue = catalogue.transpose().map_err(|_| Damaged)?;
        if catalogue.as_ref().is_some_and(|catalogue| !catalogue.is_whole(records.len())) {
            return Err(Damaged);
        }
        Ok(Self {
            path: path.into(),
            catalogue,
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
    text(&Container::open(map(path).ok()?).ok()?, SOURCE).ok()?
}

fn text(container: &Arc<Container>, name: &str) -> Checked<Option<String>> {
    if !container.has(name)? {
        return Ok(None);
    }
    let section = container.section(name)?;
    String::from_utf8(section.read(0..section.len())?.to_vec()).map(Some).map_err(|_| Damaged)
}

fn in_memory(sections: Sections, options: &ReadOptions) -> io::Result<Bytes> {
    let (mut bytes, meter) = (Vec::new(), Meter::start(options, Stage::Writing, Some(sections.len())));
    sections.write(&mut bytes, &meter)?;
    Ok(Bytes::Owned(bytes))
}

fn map(path: &Path) -> Result<Bytes, GraphError> {
    File::open(path).and_then(|file| map_file(&file)).map_err(|cause| GraphError::read(path, cause))
}

fn map_file(file: &File) -> io::Result<Bytes> {
    // SAFETY: a mapping is sound while its file is unchanged. pgr never changes an index: it
    // renames a new file over it, which leaves this mapping on the old one.
    let map = unsafe { memmap2::Mmap::map(file) }?;
    // Look-ups in a large index are far apart, so what the system would read ahead is seldom used.
    #[cfg(unix)]
    if map.len() > 64 << 20 {
        _ = map.advise(memmap2::Advice::Random);
    }
    Ok(Bytes::Mapped(map))
}

/// A record of labels is empty, or the name (empty if there is none) and then the aliases.
fn stored_labels(strings: &[&str]) -> Labels {
    Labels {
        name: strings.first().filter(|name| !name.is_empty()).map(|name| name.to_string()),
        aliases: strings.iter().skip(1).map(|alias| alias.to_string()).collect(),
    }
}
