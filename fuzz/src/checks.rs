//! What must hold for any input. The `pgr` crate's tests run these too, on seeded mutations.
//!
//! A check that returns a `bool` says whether the input was accepted.

use pgr::graph::{
    FileFormat, Graph, GraphError, Index, NodeId, Quantity, ReadOptions, RelationId, Unit, Value,
    build_index, name_key,
};
use pgr::{ErrorKind, Record, Verifier};
use tempfile::TempDir;

/// Nested JSON gives a whole index or an error.
pub fn records(bytes: &[u8]) -> bool {
    // The length chooses the flags, so that any file will do for a seed.
    let has = |flag: u32| bytes.len() >> flag & 1 == 1;
    let mut options = ReadOptions::default();
    options.format = Some(FileFormat::Json);
    options.skip_bad_lines = has(0);
    options.keys.extend((has(1) && has(2)).then(|| "name".to_owned()));
    index(bytes, &options)
}

/// A Parquet file gives a whole index or an error.
pub fn parquet(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PAR1") && index(bytes, &ReadOptions::default())
}

/// A value prints as it parses, and a name's key is its own key.
pub fn value(text: &str) -> bool {
    assert_eq!(name_key(&name_key(text)), name_key(text));
    if let Some(value) = Value::parse(text) {
        let again = Value::parse(&value.to_string()).expect("a printed value parses");
        assert_eq!([value.matches(&again), again.matches(&value)], [Some(true); 2]);
    }
    Value::parse(text).is_some() | Quantity::parse(text).is_some() | Unit::parse(text).is_some()
}

/// Each unit of a document has a place in it.
pub fn document(verifier: &Verifier, document: &str) -> bool {
    let mut has_units = false;
    for record in verifier.check(document).into_iter().flatten() {
        assert_sound(verifier, &record);
        let place = record.place.expect("a sentence has a place");
        let whole = place.locate([0, record.input.text().map_or(0, str::len)]);
        let findings = record.findings.iter().map(|finding| finding.span);
        for [start, end] in findings.chain([place.span, whole]) {
            assert!(document.get(start..end).is_some());
        }
        has_units = true;
    }
    has_units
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
pub fn index(bytes: &[u8], options: &ReadOptions) -> bool {
    let folder = saved("graph", bytes);
    let output = folder.path().join("graph.pgr");
    let built = build_index(&[folder.path().join("graph")], &output, options);
    match &built {
        Ok(_) => assert!(look_around(&Index::open(output).unwrap()).unwrap()),
        Err(error) => assert!(!matches!(error, GraphError::Damaged { .. } | GraphError::Write { .. })),
    }
    built.is_ok()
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
