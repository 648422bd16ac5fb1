//! A large table is scanned a column at a time. That gives what reading it row by row does.

use std::sync::{Arc, Mutex};

use pgr::Record;
use pgr::graph::live::{Asked, Scanned, Selection, Unanswered};
use pgr::graph::{
    Catalogue, Degree, Direction, Graph, GraphError, Index, Node, NodeId, ReadOptions, Relation, RelationId,
    Triple, Value, build_index,
};

use crate::{run, verifier};

const ROWS: usize = 2_400;

/// An index that notes whether each scan was answered, or else does not scan.
struct Watched(Arc<Index>, Option<Mutex<Vec<bool>>>);

macro_rules! passed_on {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {
        $(fn $name(&self, $($argument: $type),*) -> $result { self.0.$name($($argument),*) })*
    };
}

type Found<T> = Result<Vec<T>, GraphError>;

impl Graph for Watched {
    fn scan(&self, selection: &Selection) -> Asked<Vec<Scanned>> {
        let scans = self.1.as_ref().ok_or(Unanswered::Declined)?;
        let reply = self.0.scan(selection);
        scans.lock().unwrap().push(reply.is_ok());
        reply
    }

    passed_on! {
        relations() -> &[Relation];
        catalogue() -> Option<&Catalogue>;
        nodes(nodes: &[NodeId]) -> Found<Node>;
        find_spellings(texts: &[&str]) -> Found<Vec<NodeId>>;
        find_names(keys: &[&str]) -> Found<Vec<NodeId>>;
        find_misspelt(key: &str, limit: usize) -> Found<NodeId>;
        find_words(words: &str, limit: usize) -> Found<NodeId>;
        find_values(claimed: &Value, limit: usize) -> Found<NodeId>;
        degrees(nodes: &[NodeId]) -> Found<Vec<Degree>>;
        edges(nodes: &[NodeId], relation: RelationId, direction: Direction, limit: usize) -> Found<Triple>;
        between(heads: &[NodeId], tails: &[NodeId]) -> Found<Triple>;
        sample(relation: RelationId, limit: usize) -> Found<Triple>;
    }
}

fn parts() -> Arc<Index> {
    let mut text = "name,maker_id,kind,price,mass (g),made,tags\n".to_owned();
    for row in 0..ROWS {
        let kind =
            ["rod", "rod", "rod", "rod", "rod", "rod", "peg", "rod", "rod", "rod", "rod", ""][row % 12];
        let price = if row % 17 == 3 { String::new() } else { format!("{}.5", row * 37 % 500) };
        let mass = if row == 6 { "heavy".to_owned() } else { (row * 11 % 400).to_string() };
        let (made, tags) =
            (format!("20{:02}-03-{:02}", row % 20, 1 + row % 28), ["a|b", "b", "c|a"][row % 3]);
        text += &format!("Part {row},{},{kind},{price},{mass},{made},{tags}\n", 1 + row % 3);
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("parts.csv"), text).unwrap();
    std::fs::write(folder.path().join("makers.csv"), "id,name,city\n1,Oak,Ulm\n2,Elm,Rye\n3,Ash,Ulm\n")
        .unwrap();
    let index = folder.path().join("parts.pgr");
    build_index(&[folder.path().into()], &index, &ReadOptions::default()).unwrap();
    Arc::new(Index::open(index).unwrap())
}

#[test]
fn a_scan_gives_the_same_as_reading_each_row() {
    let parts = parts();
    let watched = Arc::new(Watched(parts.clone(), Some(Mutex::default())));
    let scanning = verifier(watched.clone(), |_| {});
    let row_by_row = verifier(Arc::new(Watched(parts, None)), |_| {});
    let steps = "row = SEARCH(None, 'parts.name', ANY); price = SEARCH(row, 'price', None); \
        mass = SEARCH(row, 'mass (g)', None); made = SEARCH(row, 'made', None); own = SEARCH('Part 9', 'price', None); \
        rod = MATCH(row, 'kind', 'rod'); peg = MATCH(row, 'kind', 'peg'); tagged = MATCH(row, 'tags', 'a'); \
        local = MATCH(row, [('maker_id', 'city')], 'Ulm'); dear = COMPARE(price, '>', 250); \
        heavy = COMPARE(mass, '>=', VALUE(0.2, 'kg')); late = COMPARE(made, '>', 2010)";
    let cases = [
        ("SUM(price)", true),
        ("MEAN(price, not peg and tagged)", true),
        ("SUM(price, dear and (peg or local))", true),
        ("GREATEST(made, rod)", true),
        ("LEAST(price, late)", true),
        ("RANK(own, price, 'highest')", true),
        ("RANK(own, price, 'lowest', rod)", true),
        ("COUNT(row)", true),
        ("COUNT(row, not dear)", true),
        ("COUNT(price, tagged)", true),
        ("SUM(mass, rod)", true),
        ("SUM(mass)", false),
        ("SUM(price, heavy)", false),
        ("COUNT(row, heavy)", false),
    ];
    for (number, is_known) in cases {
        let source = format!("{steps}; n = {number}; ANSWER(n)");
        let [scanned, read] = [&scanning, &row_by_row].map(|verifier| run(verifier, &source));
        let scans = std::mem::take(&mut *watched.1.as_ref().unwrap().lock().unwrap());
        assert!(!scans.is_empty() && !scans.contains(&false), "{number}");
        let gist = |record: &Record| (record.error.clone(), record.answers.clone(), record.assumed.clone());
        assert_eq!(gist(&scanned), gist(&read), "{number}");
        assert_eq!(scanned.evidence.len(), read.evidence.len(), "{number}");
        assert_eq!(read.answers.is_some_and(|answers| answers.len() == 1), is_known, "{number}");
    }
}
