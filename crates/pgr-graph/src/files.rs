//! From paths to graphs: opening whatever the user names, and writing indexes.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

use crate::draft::Draft;
use crate::index::{self, Builder, Sections};
use crate::progress::{Meter, Stage};
use crate::{
    Catalogue, Database, Endpoint, FileReport, Graph, GraphError, Index, ReadOptions, Summary, cache,
    postgres, read,
};

/// An index that is not kept is held in memory up to this size, and in a temporary file beyond it.
const LARGEST_IN_MEMORY: u64 = 32 << 20;

/// A graph, with the kind of store that it is in.
#[derive(Debug)]
#[non_exhaustive]
pub enum Store {
    /// An index, or graph files by way of one.
    Index(Box<Index>),
    /// A SPARQL endpoint.
    Endpoint(Box<Endpoint>),
    /// A PostgreSQL database.
    Database(Box<Database>),
}

impl Store {
    /// Opens one index, one URL of a SPARQL endpoint or a PostgreSQL database, or any number of graph files and
    /// folders as one graph. `-` is standard input.
    ///
    /// Graph files are indexed into the user's cache folder on first use, and again when they change. The
    /// folder is `PGR_CACHE_DIR`, or else `pgr` in the platform's cache folder. If it cannot be written, or a
    /// path is a pipe, the index lasts only as long as the graph.
    pub fn open(paths: &[PathBuf], options: &ReadOptions) -> Result<Self, GraphError> {
        if let [path] = paths
            && let Some(url) = as_url(path)
        {
            if postgres::after_scheme(url).is_some() {
                return Database::open(url, options).map(Box::new).map(Self::Database);
            }
            return Endpoint::open(url, options).map(Box::new).map(Self::Endpoint);
        }
        check_paths(paths)?;
        let index = match paths {
            _ if !paths.iter().all(|path| read::is_regular_file(path) || read::is_folder(path)) => {
                index_for_now(paths, options)?
            }
            [path] if !read::is_folder(path) && index::is_index(path)? => Index::open(path)?,
            _ => cache::open(paths, options, cache::folder().as_deref())?,
        };
        if let Some(url) = index.text(index::ENDPOINT)? {
            let problem = format!(
                "this index holds only the names of {url}; give that as --graph, and this as --names"
            );
            return Err(GraphError::bad_file(&paths[0], problem));
        }
        Ok(Self::Index(Box::new(index)))
    }

    /// The graph, to ask.
    pub fn graph(&self) -> &dyn Graph {
        match self {
            Self::Index(index) => &**index,
            Self::Endpoint(endpoint) => &**endpoint,
            Self::Database(database) => &**database,
        }
    }

    /// The graph, to share.
    pub fn into_graph(self) -> Arc<dyn Graph> {
        match self {
            Self::Index(index) => Arc::new(*index),
            Self::Endpoint(endpoint) => Arc::new(*endpoint),
            Self::Database(database) => Arc::new(*database),
        }
    }
}

/// Opens an index, a graph file, a folder of them or a URL, as [`Store::open`] does.
pub fn open(path: &Path, options: &ReadOptions) -> Result<Arc<dyn Graph>, GraphError> {
    Store::open(&[path.into()], options).map(Store::into_graph)
}

/// Indexes `files`, and the files in any folder among them, as one graph. `output` is replaced in one step, or not at all.
pub fn build_index(files: &[PathBuf], output: &Path, options: &ReadOptions) -> Result<Summary, GraphError> {
    if let Ok(target) = fs::canonicalize(output)
        && files.iter().any(|file| fs::canonicalize(file).is_ok_and(|file| file == target))
    {
        return Err(GraphError::bad_file(output, "the index would replace its input; name another output"));
    }
    check_paths(files)?;
    let draft = draft_for(output)?;
    let sections = sort_files(files, draft.folder(), options)?;
    Ok(draft.publish(sections, options)?.summary())
}

/// The files that opening `path` reads: itself, or those of a folder.
#[doc(hidden)]
pub fn files_of(path: &Path) -> Vec<PathBuf> {
    read::Listing::of(&[path.into()])
        .map_or_else(|_| vec![path.into()], |own| [own.companions(), own.files].concat())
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

fn as_url(path: &Path) -> Option<&str> {
    let (scheme, _) = path.to_str()?.trim().split_once("://")?;
    let is_web = matches!(scheme.to_ascii_lowercase().as_str(), "http" | "https");
    path.to_str().filter(|url| is_web || postgres::after_scheme(url).is_some())
}

/// So that a slip in the last name does not show only after the first file has been read.
fn check_paths(paths: &[PathBuf]) -> Result<(), GraphError> {
    if paths.is_empty() {
        return Err(GraphError::bad_file(
            Path::new("the graph"),
            "there is nothing to index; name a graph file",
        ));
    }
    for path in paths.iter().filter(|path| !read::is_standard_input(path)) {
        if as_url(path).is_some() {
            let problem = "an endpoint or a database is read in place and alone; `pgr index --names-from URL` indexes an endpoint's names";
            return Err(GraphError::Endpoint {
                endpoint: "a URL among the files".into(),
                problem: problem.into(),
            });
        }
        fs::metadata(path).map_err(|cause| GraphError::read(path, cause))?;
    }
    Ok(())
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
