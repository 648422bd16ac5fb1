//! The library, through its public interface.

mod answers;
mod batches;
mod drawings;
mod english;
mod hubs;
mod inference;
mod mutations;
mod numbers;
mod postgres;
mod programs;
mod related;
mod scans;
mod silence;

use std::sync::Arc;

use pgr::graph::Index;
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
