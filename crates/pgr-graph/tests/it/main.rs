//! Tests of pgr-graph's public interface.

mod columns;
mod damage;
mod delimited;
mod faults;
mod files;
mod formats;
mod headers;
mod inference;
mod limits;
mod lookups;
mod mutations;
mod names;
mod neo4j;
mod parquet;
mod quantities;
mod rdf;
mod records;
mod related;
mod sparql;
mod spilling;
mod sqlite;
mod tables;
mod values;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use pgr_graph::{Graph, GraphError, Index, Node, NodeId, ReadOptions, RelationId, build_index};
use proptest::test_runner::{Config, RngSeed};

type Pack = fn(&[u8]) -> Vec<u8>;

const PACKERS: [(&str, Pack); 3] = [
    ("gzip", |bytes| {
        let mut packer = flate2::write::GzEncoder::new(Vec::new(), Default::default());
        packer.write_all(bytes).and_then(|()| packer.finish()).unwrap()
    }),
    ("bzip2", |bytes| {
        let mut packer = bzip2::write::BzEncoder::new(Vec::new(), Default::default());
        packer.write_all(bytes).and_then(|()| packer.finish()).unwrap()
    }),
    ("zstd", |bytes| ruzstd::encoding::compress_to_vec(bytes, ruzstd::encoding::CompressionLevel::Fastest)),
];

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

fn options(set: impl FnOnce(&mut ReadOptions)) -> ReadOptions {
    let mut options = ReadOptions::default();
    set(&mut options);
    options
}

fn load_all(files: &[(&str, &[u8])]) -> Result<Index, GraphError> {
    load_with(files, &ReadOptions::default())
}

/// Indexes files, given by name and content, as one graph.
fn load_with(files: &[(&str, &[u8])], options: &ReadOptions) -> Result<Index, GraphError> {
    let folder = tempfile::tempdir().unwrap();
    let paths: Vec<_> = files.iter().map(|(name, _)| folder.path().join(name)).collect();
    paths.iter().zip(files).for_each(|(path, (_, content))| fs::write(path, content).unwrap());
    let output = folder.path().join("graph.pgr");
    build_index(&paths, &output, options)?;
    Index::open(output)
}

fn load(name: &str, content: impl AsRef<[u8]>) -> Result<Index, GraphError> {
    load_all(&[(name, content.as_ref())])
}

fn refusal(name: &str, content: impl AsRef<[u8]>) -> String {
    load(name, content).unwrap_err().to_string()
}

fn rdf_xml(body: &str) -> String {
    let rdf = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";
    format!(r#"<rdf:RDF xmlns:rdf="{rdf}" xmlns:e="http://example.org/">{body}</rdf:RDF>"#)
}

/// Every fact as `head|relation|tail`, sorted.
fn facts(graph: &dyn Graph) -> Vec<String> {
    let mut facts = Vec::new();
    for (id, relation) in (0..).zip(graph.relations()) {
        for triple in graph.sample(RelationId(id), usize::MAX).unwrap() {
            let ends = spellings(graph, &[triple.head, triple.tail]);
            facts.push(format!("{}|{}|{}", ends[0], relation.spelling, ends[1]));
        }
    }
    facts.sort();
    facts
}

fn spellings(graph: &dyn Graph, nodes: &[NodeId]) -> Vec<String> {
    graph.nodes(nodes).unwrap().into_iter().map(|node| node.spelling).collect()
}

/// The one node with this spelling.
fn node(graph: &dyn Graph, spelling: &str) -> Node {
    let found = &graph.find_spellings(&[spelling]).unwrap()[0];
    assert_eq!(found.len(), 1, "{spelling}");
    graph.nodes(found).unwrap().remove(0)
}
