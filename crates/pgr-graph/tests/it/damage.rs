//! A damaged index is an error, never a wrong answer or a panic.

use std::fs;
use std::path::Path;

use pgr_graph::{Direction, Graph, GraphError, Index, NodeId, ReadOptions, RelationId, Value, build_index};

const BLOCK: usize = 4096;

/// An index of several blocks.
fn whole_index(folder: &Path) -> Vec<u8> {
    let text: String =
        (0..900).map(|n| format!("probe {},r{},{}\n", n * 7919 % 1000, n % 3, n % 400)).collect();
    fs::write(folder.join("g.csv"), text).unwrap();
    build_index(&[folder.join("g.csv")], &folder.join("g.pgr"), &ReadOptions::default()).unwrap();
    fs::read(folder.join("g.pgr")).unwrap()
}

/// The answer to each kind of look-up, or `None` where it fails.
fn answers(folder: &Path, bytes: &[u8]) -> Option<Vec<Option<String>>> {
    fn shown(result: Result<impl std::fmt::Debug, GraphError>) -> Option<String> {
        result.ok().map(|answer| format!("{answer:?}"))
    }
    fs::write(folder.join("copy.pgr"), bytes).unwrap();
    let graph = Index::open(folder.join("copy.pgr")).ok()?;
    let nodes: Vec<NodeId> = (0..1300).step_by(13).map(NodeId).collect();
    Some(vec![
        shown(Ok((graph.relations(), graph.summary()))),
        shown(graph.nodes(&nodes)),
        shown(graph.find_spellings(&["probe 919", "17"])),
        shown(graph.find_names(&["probe 919", "17", "none"])),
        shown(graph.find_misspelt("probe 91", 50)),
        shown(graph.find_words("919 probe", 50)),
        shown(graph.find_values(&Value::Number(17.0), 50)),
        shown(graph.degrees(&nodes)),
        shown(graph.edges(&nodes, RelationId(1), Direction::Backward, 500)),
        shown(graph.between(&nodes, &nodes)),
        shown(graph.sample(RelationId(2), 100)),
    ])
}

/// Every byte of the header and of the checksums, and a spread of the rest.
fn positions(len: usize) -> impl Iterator<Item = usize> {
    (0..32).chain((32..len - 32).step_by(61)).chain(len - 32..len)
}

#[test]
fn a_flipped_bit_changes_no_answer() {
    let folder = tempfile::tempdir().unwrap();
    let whole = whole_index(folder.path());
    let right = answers(folder.path(), &whole).unwrap();
    assert!(right.iter().all(Option::is_some));
    let mut found_late = 0;
    for at in positions(whole.len()) {
        let mut bytes = whole.clone();
        bytes[at] ^= 1 << (at % 8);
        let Some(answers) = answers(folder.path(), &bytes) else { continue };
        for (answer, right) in answers.iter().zip(&right) {
            assert!(answer.is_none() || answer == right, "byte {at}");
        }
        found_late += usize::from(answers.contains(&None));
    }
    assert!(found_late > 0, "opening should not read every block");
}

#[test]
fn an_index_of_the_wrong_length_does_not_open() {
    let folder = tempfile::tempdir().unwrap();
    let whole = whole_index(folder.path());
    for len in [8, 11, 31, 32, BLOCK, whole.len() - 1, whole.len() + 1] {
        let mut bytes = whole.clone();
        bytes.resize(len, 0);
        fs::write(folder.path().join("cut.pgr"), bytes).unwrap();
        assert!(
            matches!(Index::open(folder.path().join("cut.pgr")), Err(GraphError::Damaged { .. })),
            "{len}"
        );
    }
}

/// A faulty writer would seal its mistakes with good checksums.
#[test]
fn nonsense_under_good_checksums_causes_no_panic() {
    let folder = tempfile::tempdir().unwrap();
    let whole = whole_index(folder.path());
    let body = u64::from_le_bytes(whole[24..32].try_into().unwrap()) as usize;
    let mut refused = 0;
    for at in positions(body) {
        let mut bytes = whole[..body].to_vec();
        bytes[at..body.min(at + 9)].fill(if at % 2 == 0 { 0xff } else { 0 });
        let checksums: Vec<u8> =
            bytes.chunks(BLOCK).flat_map(|block| crc32fast::hash(block).to_le_bytes()).collect();
        bytes.extend(checksums);
        refused += usize::from(answers(folder.path(), &bytes).is_some_and(|answers| answers.contains(&None)));
    }
    assert!(refused > 0);
}
