//! The Rust half of `benches/scale/run.py`: it generates a graph, indexes it and times look-ups.
//!
//! ```text
//! scale graph TRIPLES | claims TRIPLES COUNT | pairs TRIPLES COUNT | index FILE INDEX | look-up INDEX PAIRS
//! ```

mod world;

use std::error::Error;
use std::hint::black_box;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::Instant;
use std::{env, fs};

use pgr_graph::{Direction, Graph, GraphError, Index, NodeId, ReadOptions, build_index};
use serde_json::{Value, json};
use world::{THING, World, mixed};

/// Look-ups are timed in slices this short, and the median slice counts, so that other programs do not.
const SLICE: usize = 20;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["graph", triples] => World::of(triples.parse()?).write(&mut out)?,
        ["claims", triples, count] => {
            let world = World::of(triples.parse()?);
            for (claim, verdict) in (0..count.parse()?).map(|number| world.claim(number)) {
                writeln!(out, "{}", json!({ "claim": claim, "verdict": verdict }))?;
            }
        }
        ["pairs", triples, count] => {
            let world = World::of(triples.parse()?);
            for person in (0..count.parse()?).map(|number| mixed(number, 0) % world.people) {
                writeln!(out, "{THING}{} {THING}{}", World::person(person), world.birthplace(person))?;
            }
        }
        ["index", file, index] => {
            let summary = build_index(&[file.into()], Path::new(index), &ReadOptions::default())?;
            writeln!(
                out,
                "{}",
                json!({ "edges": summary.triples, "nodes": summary.nodes, "bytes": summary.bytes })
            )?;
        }
        ["look-up", index, pairs] => {
            writeln!(out, "{}", look_up(&Index::open(index)?, &fs::read_to_string(pairs)?)?)?
        }
        _ => return Err("benches/scale/run.py runs this program".into()),
    }
    Ok(out.flush()?)
}

/// Microseconds for each look-up, from node ids as pgr makes them, and from IRI to IRI as Oxigraph does.
fn look_up(graph: &Index, pairs: &str) -> Result<Value, GraphError> {
    let iris: Vec<&str> = pairs.split_whitespace().collect();
    let ids = graph.find_spellings(&iris)?.concat();
    let neighbours = |node: NodeId| -> Result<Vec<NodeId>, GraphError> {
        let mut ends = Vec::new();
        for degree in
            graph.degrees(&[node])?[0].iter().filter(|degree| degree.direction == Direction::Forward)
        {
            ends.extend(
                graph
                    .edges(&[node], degree.relation, degree.direction, usize::MAX)?
                    .iter()
                    .map(|edge| edge.tail),
            );
        }
        Ok(ends)
    };
    let time = |work: &dyn Fn(usize) -> Result<usize, GraphError>| {
        let positions: Vec<usize> = (0..ids.len()).step_by(2).collect();
        let mut slices = Vec::new();
        // The first round reads the pages.
        for slice in positions.chunks_exact(SLICE).chain(positions.chunks_exact(SLICE)) {
            let start = Instant::now();
            slice.iter().try_for_each(|at| work(black_box(*at)).map(|found| assert!(found > 0)))?;
            slices.push(start.elapsed().as_secs_f64() * 1e6 / SLICE as f64);
        }
        let mut warm = slices.split_off(slices.len() / 2);
        warm.sort_by(f64::total_cmp);
        Ok::<f64, GraphError>(warm[warm.len() / 2])
    };
    Ok(json!({
        "neighbours": time(&|at| Ok(neighbours(ids[at])?.len()))?,
        "between": time(&|at| Ok(graph.between(&[ids[at]], &[ids[at + 1]])?.len()))?,
        "neighbours_with_text": time(&|at| Ok(graph.nodes(&neighbours(graph.find_spellings(&iris[at..=at])?[0][0])?)?.len()))?,
        "between_with_text": time(&|at| {
            let ends = graph.find_spellings(&iris[at..at + 2])?;
            Ok(graph.between(&ends[0], &ends[1])?.len())
        })?,
    }))
}
