//! The library, through its public interface.

mod answers;
mod batches;
mod corrections;
mod drawings;
mod english;
mod hubs;
mod inference;
mod mutations;
mod numbers;
mod postgres;
mod programs;
mod related;
mod released;
mod scans;
mod shapes;
mod silence;
mod streams;
mod teaching;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pgr::graph::{Index, ReadOptions, index_texts};
use pgr::{EncoderSource, Options, Record, Verifier};

/// A verifier that has no encoder, to show that none is needed.
fn verifier(graph: Arc<dyn pgr::graph::Graph>, configure: impl FnOnce(&mut Options)) -> Verifier {
    let mut options = Options::default();
    options.encoder = EncoderSource::folder("no such folder");
    configure(&mut options);
    Verifier::new(graph, options).unwrap()
}

/// Runs statements that are separated by semicolons.
fn run(verifier: &Verifier, source: &str) -> Record {
    verifier.run(&pgr::program::parse(&source.replace(';', "\n")).unwrap())
}

/// Each set of benches/answers that has answers: a verifier over its data, and its rows.
fn answer_sets(models: &Verifier) -> impl Iterator<Item = (Verifier, Vec<serde_json::Value>)> {
    let listed = |folder: &Path| {
        let mut paths = Vec::from_iter(fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()));
        paths.sort();
        paths
    };
    let root = PathBuf::from(concat!(env!("CARGO_MANIFEST_DIR"), "/../../benches/answers"));
    ["one-table", "shapes"].into_iter().flat_map(move |kind| listed(&root.join(kind))).map(move |set| {
        let files = listed(&set).into_iter().filter(|path| path.extension().unwrap() != "jsonl");
        let files = Vec::from_iter(files.map(|path| (fs::read_to_string(&path).unwrap(), path)));
        let texts = Vec::from_iter(files.iter().map(|(text, path)| (path.to_str().unwrap(), &**text)));
        let graph = index_texts(&texts, &ReadOptions::default()).unwrap();
        let rows = fs::read_to_string(set.join("answers.jsonl")).unwrap();
        let rows = rows.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        (models.with_graph(Arc::new(graph)).unwrap(), rows)
    })
}

/// Invented people and books.
fn library() -> Arc<Index> {
    Arc::new(Index::from_triples([
        ("Ada Quill", "born_in", "Norwick"),
        ("Ada Quill", "born_on", "1901-03-04"),
        ("Ada Quill", "died_in", "Southport"),
        ("Ada Quill", "married", "Ben Ink"),
        ("Ben Ink", "born_in", "Norwick"),
        ("Ben Ink", "born_on", "1901"),
        ("Ben Ink", "died_in", "Eastby"),
        ("Cy Nib", "born_in", "Eastby"),
        ("Cy Nib", "born_on", "1950-06-07"),
        ("Norwick", "country", "Northland"),
        ("Eastby", "country", "Eastland"),
        ("Eastby", "low", "1.5"),
        ("Fog", "author", "Ada Quill"),
        ("Rain", "author", "Ada Quill"),
        ("Rain", "author", "Ben Ink"),
        ("Fog", "genre", "verse"),
        ("Rain", "genre", "verse"),
        ("Fog", "genre", "satire"),
        ("Fog", "~odd", "yes"),
    ]))
}
