//! Parses and runs the programs of a file of records, with no encoder, and prints how many ran in a second.

use std::error::Error;
use std::path::Path;
use std::time::Instant;

use pgr::graph::ReadOptions;
use pgr::program::parse;
use pgr::{EncoderSource, Options, Verifier};
use serde_json::{Value, json};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, graph, records] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: replay GRAPH RECORDS".into());
    };
    let mut options = Options::default();
    // A program that needed the encoder would fail.
    options.encoder = EncoderSource::folder("no encoder");
    let verifier = Verifier::new(pgr::graph::open(Path::new(graph), &ReadOptions::default())?, options)?;
    let records = std::fs::read_to_string(records)?;
    let records = records.lines().map(serde_json::from_str).collect::<Result<Vec<Value>, _>>()?;

    let start = Instant::now();
    for record in &records {
        let replayed = verifier.run(&parse(record["program"].as_str().unwrap_or_default())?);
        if json!(replayed.verdict) != record["verdict"] {
            return Err(format!("row {} replays to another verdict", record["id"]).into());
        }
    }
    println!("{:.0} a second", records.len() as f64 / start.elapsed().as_secs_f64());
    Ok(())
}
