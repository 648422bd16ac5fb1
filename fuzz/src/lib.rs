//! What the targets share.

use std::sync::LazyLock;

use pgr::graph::{Graph, GraphError, Index, NodeId, ReadOptions, RelationId, build_index, name_key};
use pgr::{EncoderSource, ErrorKind, Options, Record, Verifier};
use tempfile::TempDir;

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

/// The record shows no fault of pgr's own, and its program replays to the same result.
pub fn assert_sound(verifier: &Verifier, record: &Record) {
    assert_ne!(record.error_kind(), Some(ErrorKind::Internal), "{record:?}");
    if record.error.is_none() && !record.program.is_empty() {
        let again = verifier.run(&pgr::program::parse(&record.program).expect("a record's program parses"));
        assert_eq!(again.verdict, record.verdict, "{record:?}");
    }
}

/// A folder that holds one file.
pub fn saved(name: &str, bytes: &[u8]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    folder
}

/// If the file can be indexed, each of its nodes can be found again.
pub fn index(bytes: &[u8], options: &ReadOptions) {
    let folder = saved("graph", bytes);
    let output = folder.path().join("graph.pgr");
    match build_index(&[folder.path().join("graph")], &output, options) {
        Ok(_) => assert!(look_around(&Index::open(output).unwrap()).unwrap()),
        Err(error) => assert!(!matches!(error, GraphError::Damaged { .. } | GraphError::Write { .. })),
    }
}

/// Makes every kind of look-up, and says whether the answers agree.
pub fn look_around(index: &Index) -> Result<bool, GraphError> {
    let ids: Vec<NodeId> = (0..index.summary().nodes.min(20)).map(NodeId).collect();
    let (edges, mut agree) = (index.between(&ids, &ids)?, true);
    for (id, node) in ids.iter().zip(index.nodes(&ids)?) {
        let key = name_key(&node.names[0]);
        agree &= index.find_spellings(&[node.iri.as_ref().unwrap_or(&node.spelling)])?[0].contains(id);
        index.find_names(&[&key])?;
        index.find_words(&key, 5)?;
        index.find_misspelt(&key[..key.len().min(12)], 5)?;
        if let Some(value) = node.value {
            agree &= index.find_values(&value, usize::MAX)?.contains(id);
        }
        for degree in index.degrees(&[*id])?.concat() {
            let own = index.edges(&[*id], degree.relation, degree.direction, 1_000)?;
            agree &= own.len() as u64 == degree.edges.min(1_000);
            agree &= own.iter().all(|edge| edges.contains(edge) == (edge.head.max(edge.tail).0 < 20));
        }
    }
    for relation in 0..index.relations().len().min(20) {
        agree &= !index.sample(RelationId(relation as u32), 5)?.is_empty();
    }
    index.relation_sizes()?;
    index.files()?;
    Ok(agree)
}
