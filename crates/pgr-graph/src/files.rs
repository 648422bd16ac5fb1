//! From paths to graphs: opening whatever the user names, and writing indexes.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::draft::draft_for;
use crate::indexing::{index_for_now, sort_files};
use crate::{
    Database, Endpoint, Graph, GraphError, Index, ReadOptions, Summary, cache, index, postgres, read,
};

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
            [path] if !read::is_folder(path) && index::is_index(path)? => Index::open_with(path, options)?,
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
