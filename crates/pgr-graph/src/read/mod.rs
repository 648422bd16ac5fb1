//! Readers for graph files. A format is one module, and one arm in [`read_file`] or [`read_text`].

mod beside;
mod blocks;
mod comments;
mod conventions;
mod delimited;
mod fence;
mod folder;
mod guard;
mod header;
mod input;
mod json;
mod json_ld_keys;
mod neo4j;
mod ntriples;
mod parquet;
mod pickled;
mod rdf;
mod reading;
mod records;
mod rows;
mod sample;
mod sink;
mod sqlite;
mod statement;
mod table;
mod titles;
mod two_rows;
mod unpack;
mod workbook;

use std::fs;
use std::path::{Path, PathBuf};

pub(crate) use folder::{Listing, is_folder};
use input::{Content, Text};
use reading::{Graphwide, Reading};
pub use rows::{Class, Classes};
pub(crate) use rows::{ForeignKey, Handles, Joining, Rule, Shape, Source, is_alias};
pub(crate) use sample::{Sample, read_samples};

use crate::gather::Builder;
use crate::progress::Meter;
use crate::stage::Stage;
use crate::{Catalogue, FileFormat, FileReport, GraphError, ReadOptions};

pub(crate) fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

/// Whether it can be read twice.
pub(crate) fn is_regular_file(path: &Path) -> bool {
    !is_standard_input(path) && path.is_file()
}

/// Adds the files' facts to `builder`, whose scratch is in `folder`.
pub(crate) fn read_files(
    paths: &[PathBuf],
    builder: &Builder,
    folder: &Path,
    options: &ReadOptions,
) -> Result<(Vec<FileReport>, Catalogue), GraphError> {
    let size = |path: &PathBuf| Some(fs::metadata(path).ok().filter(|_| is_regular_file(path))?.len());
    let meter = Meter::start(options, Stage::Reading, paths.iter().map(size).sum());
    let mut graph = Graphwide::new(builder, folder, options);
    graph.neo4j = neo4j::Files::of(paths, options);
    graph.has_neo4j_nodes = graph.neo4j.has_nodes;
    let files: Vec<Reading> =
        (1..).zip(paths).map(|(number, path)| Reading::new(path, number, &graph)).collect();
    read_all(&files, &graph, &meter)
}

/// The same for texts in memory, each under a file's name.
pub(crate) fn read_texts(
    texts: &[(&Path, &str)],
    builder: &Builder,
    options: &ReadOptions,
) -> Result<(Vec<FileReport>, Catalogue), GraphError> {
    let graph = Graphwide::new(builder, Path::new(""), options);
    let files =
        (1..).zip(texts).map(|(number, (name, text))| Reading::new(name, number, &graph).holding(text));
    read_all(&Vec::from_iter(files), &graph, &Meter::start(options, Stage::Reading, None))
}

fn read_all(
    files: &[Reading],
    graph: &Graphwide,
    meter: &Meter,
) -> Result<(Vec<FileReport>, Catalogue), GraphError> {
    let formats: Vec<String> = files.iter().map(|file| read_file(file, meter)).collect::<Result<_, _>>()?;
    let catalogue = rows::add_tables(files, None)?;
    let finished = files.iter().zip(formats).map(|(file, format)| file.finish(format));
    let mut reports: Vec<FileReport> = finished.collect::<Result<_, _>>()?;
    if let Some(first) = reports.first_mut() {
        let note =
            |property| format!("the label property {property:?} gives no names; in RDF, give its full IRI");
        first.notes.extend(graph.unused_label_properties().map(note));
    }
    Ok((reports, catalogue))
}

pub(crate) fn read_triples<H: AsRef<str>, R: AsRef<str>, T: AsRef<str>>(
    triples: impl IntoIterator<Item = (H, R, T)>,
    builder: &Builder,
    options: &ReadOptions,
) {
    let graph = Graphwide::new(builder, Path::new(""), options);
    Reading::new(Path::new(""), 1, &graph).with_sink(|sink| {
        for (head, relation, tail) in triples {
            sink.text_triple([head.as_ref(), relation.as_ref(), tail.as_ref()]);
        }
    });
}

/// Returns the name of the format.
fn read_file(file: &Reading, meter: &Meter) -> Result<String, GraphError> {
    let content = match file.held {
        Some(text) => Content::Text(Text::held(file.path, text)),
        None => input::open(file.path, file.options, Some(meter))?,
    };
    let name = match content {
        Content::Workbook(bytes) => workbook::read(file, bytes).map(|()| "xlsx")?,
        Content::Sqlite { is_in_wal_mode, bytes } => {
            sqlite::read(file, is_in_wal_mode, bytes).map(|()| "SQLite")?
        }
        Content::Parquet(bytes) => parquet::read(file, bytes).map(|()| "Parquet")?,
        Content::Pickle(bytes) => pickled::read(file, bytes).map(|()| "pickle")?,
        Content::Text(text) => return read_text(file, fence::inside(text, file)?),
    };
    Ok(name.to_owned())
}

fn read_text(file: &Reading, text: Text) -> Result<String, GraphError> {
    let name = match format(&text, file.options) {
        Some(FileFormat::NTriples) => ntriples::read(file, text).map(|()| "N-Triples or N-Quads")?,
        Some(FileFormat::Turtle) => rdf::read_turtle(file, text).map(|()| "Turtle or TriG")?,
        Some(FileFormat::RdfXml) => rdf::read_xml(file, text).map(|()| "RDF/XML")?,
        Some(FileFormat::JsonLd) => rdf::read_json_ld(file, text).map(|()| "JSON-LD")?,
        Some(FileFormat::Json) => json::read(file, text).map(|()| "JSON")?,
        Some(FileFormat::Csv | FileFormat::Tsv) | None => return delimited::read(file, text),
    };
    Ok(name.to_owned())
}

/// `None` is delimited text of a dialect that is still to be told.
fn format(text: &Text, options: &ReadOptions) -> Option<FileFormat> {
    options.format.or_else(|| json::format(text)).or_else(|| rdf::format(text, options))
}
