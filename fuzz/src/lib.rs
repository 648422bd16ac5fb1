//! What the targets share.

mod checks;

use std::sync::LazyLock;

pub use checks::*;
use pgr::graph::ReadOptions;
use pgr::{EncoderSource, Options, Verifier};

/// The repository.
pub const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// A verifier for a graph file.
pub fn verifier(path: &str, options: Options) -> Verifier {
    Verifier::new(pgr::graph::open(path.as_ref(), &ReadOptions::default()).unwrap(), options).unwrap()
}

/// The example graph, without an encoder.
pub fn space() -> &'static Verifier {
    static SPACE: LazyLock<Verifier> = LazyLock::new(|| {
        let mut options = Options::default();
        options.encoder = EncoderSource::folder("no such folder");
        options.max_work = 100_000;
        verifier(&format!("{ROOT}/examples/space.tsv"), options)
    });
    &SPACE
}
