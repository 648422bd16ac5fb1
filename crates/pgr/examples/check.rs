//! Opens a graph file, verifies a claim and checks a document: `cargo run -p pgr --example check`.

use std::path::Path;

use pgr::graph::ReadOptions;
use pgr::{Options, Verdict, Verifier};

fn main() -> Result<(), pgr::Error> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/space.tsv");
    let verifier = Verifier::new(pgr::graph::open(&path, &ReadOptions::default())?, Options::default())?;
    // Without this, a missing encoder would be an `error` record for each claim.
    verifier.load()?;

    let record = verifier.verify("Neil Armstrong was born in Klushino.", &[]);
    assert_eq!(record.verdict, Some(Verdict::Refuted));
    println!("{}\nThe graph says: {:?}", record.program, record.evidence);

    for record in verifier.check("Titan orbits Saturn. It was discovered in 1755.")? {
        if let (Some(place), Some(verdict)) = (&record.place, record.verdict) {
            println!("{}:{}: {verdict}", place.line, place.column);
        }
    }
    Ok(())
}
