//! Joins the readers to the index: files, texts, triples or a database's samples go in, and an index comes out.

use std::env;
use std::path::{Path, PathBuf};

use crate::gather::Builder;
use crate::index::{self, Sections};
use crate::progress::Meter;
use crate::read::{self, Sample, Shape};
use crate::{Catalogue, FileReport, GraphError, Index, ReadOptions, Stage, limits};

/// An index that is not kept is held in memory up to this size, and in a temporary file beyond it.
const LARGEST_IN_MEMORY: u64 = 32 << 20;

impl Index {
    /// Indexes heads, relations and tails in memory. Each is a text node or relation, as spelt.
    /// An empty tail is no fact.
    ///
    /// # Panics
    ///
    /// If there are more than 1,048,576 relations.
    pub fn from_triples<H, R, T>(triples: impl IntoIterator<Item = (H, R, T)>) -> Self
    where
        H: AsRef<str>,
        R: AsRef<str>,
        T: AsRef<str>,
    {
        let options = ReadOptions { memory: Some(usize::MAX), ..ReadOptions::default() };
        let builder = Builder::new(PathBuf::new(), &options);
        read::read_triples(triples, &builder, &options);
        assert!(!builder.has_too_many_relations(), "a graph has at most {} relations", limits::RELATIONS);
        let sections = builder.finish(&options).expect("memory does not fail");
        Self::from_sections(sections, Path::new("in memory"), &options).expect("a new index is whole")
    }
}

/// Reads the files and sorts their facts, with the help of a file in `folder`.
pub(crate) fn sort_files(
    files: &[PathBuf],
    folder: &Path,
    options: &ReadOptions,
) -> Result<Sections, GraphError> {
    let builder = Builder::new(folder.into(), options);
    let listing = read::Listing::of(files)?;
    let (mut reports, catalogue) = read::read_files(&listing.files, &builder, folder, options)?;
    reports.extend(listing.folders.into_iter().filter(|folder| !folder.notes.is_empty()));
    sort(builder, (reports, catalogue), &files[0], folder, options)
}

/// Reads texts as the files that they are named for, wholly in memory. Nothing on disk is read or written.
///
/// ```
/// use pgr_graph::{Graph, ReadOptions, index_texts};
///
/// let graph = index_texts(&[("bikes.csv", "name,price,gears\nSwift,1299,22\n")], &ReadOptions::default())?;
/// assert_eq!(graph.catalogue().unwrap().tables[0].name, "bikes");
/// # Ok::<(), pgr_graph::GraphError>(())
/// ```
pub fn index_texts(texts: &[(&str, &str)], options: &ReadOptions) -> Result<Index, GraphError> {
    let options = &ReadOptions { memory: Some(usize::MAX), on_progress: None, ..options.clone() };
    let texts = Vec::from_iter(texts.iter().map(|&(name, text)| (Path::new(name), text)));
    let name = texts.first().map_or(Path::new("the data"), |(name, _)| name);
    let builder = Builder::new(PathBuf::new(), options);
    let read = read::read_texts(&texts, &builder, options)?;
    Index::from_sections(sort(builder, read, name, Path::new(""), options)?, name, options)
}

/// Sorts what has been read. `name` stands for the whole in messages.
fn sort(
    builder: Builder,
    (reports, mut catalogue): (Vec<FileReport>, Catalogue),
    name: &Path,
    folder: &Path,
    options: &ReadOptions,
) -> Result<Sections, GraphError> {
    if !builder.has_edges() {
        let dropped_keys =
            reports.iter().flat_map(|report| &report.notes).filter(|note| note.contains("@context"));
        let cause = reports.iter().flat_map(|report| &report.first_bad_lines).chain(dropped_keys).next().map_or(
            "a file has a header and rows under it, or a head, a relation and a tail on each line, or is JSON or RDF",
            String::as_str,
        );
        return Err(GraphError::bad_file(name, format!("it holds no facts; {cause}")));
    }
    if !catalogue.tables.is_empty() {
        builder.number_columns(&mut catalogue);
    }
    let sections = builder.finish(options).map_err(|cause| GraphError::write(folder, cause))?;
    if !catalogue.tables.is_empty() {
        sections.add_text(index::CATALOGUE, &serde_json::json!(catalogue).to_string());
    }
    sections.add_text(index::FILES, &serde_json::json!(reports).to_string());
    Ok(sections)
}

/// An index that is not kept.
pub(crate) fn index_for_now(files: &[PathBuf], options: &ReadOptions) -> Result<Index, GraphError> {
    let folder = env::temp_dir();
    let sections = sort_files(files, &folder, options)?;
    if sections.len() <= LARGEST_IN_MEMORY {
        return Index::from_sections(sections, &files[0], options);
    }
    let meter = Meter::start(options, Stage::Writing, Some(sections.len()));
    let file = tempfile::tempfile().and_then(|file| sections.write(&file, &meter).map(|()| file));
    Index::from_file(&file.map_err(|cause| GraphError::write(&folder, cause))?, &files[0])
}

/// The samples as a graph in memory. `name` stands for a file's path in messages.
pub(crate) fn index_samples(
    name: &Path,
    samples: Vec<Sample>,
    options: &ReadOptions,
) -> Result<(Index, Vec<Shape>, FileReport), GraphError> {
    // No row is ever written to disk.
    let options = &ReadOptions { memory: Some(usize::MAX), on_progress: None, ..options.clone() };
    let builder = Builder::new(PathBuf::new(), options);
    let (mut catalogue, shapes, report) = read::read_samples(name, samples, &builder, options)?;
    builder.number_columns(&mut catalogue);
    let sections = builder.finish(options).map_err(|cause| GraphError::write(name, cause))?;
    sections.add_text(index::CATALOGUE, &serde_json::json!(catalogue).to_string());
    Ok((Index::from_sections(sections, name, options)?, shapes, report))
}
