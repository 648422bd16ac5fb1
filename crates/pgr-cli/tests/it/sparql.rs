//! Real SPARQL servers must give the verdicts of the file that they serve. `.ci/sparql-servers` starts them.

use serde_json::Value;

use crate::{Folder, records};

const SERVED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../pgr-graph/tests/fixtures/served.ttl");

const CLAIMS: &str = "Io orbits Jupiter.
Titan orbits Jupiter.
Thelxinoe does not orbit Jupiter.
Pluto orbits Jupiter.
Europa was discovered by Galileo Galilei.
Titan was discovered by Galileo Galilei.
Galileo Galilei was born in 1564.
Galileo Galilei was born in 1565.
Galileo Galilei was born in Italy.
Galileo Galilei has a spouse.
Christiaan Huygens was born in Den Haag.
Io was discovered by an astronomer who was born in Pisa.
Christiaan Huygens was born in 1629.
Anders Ångström was born in 1814.
Titan has a radius of 2575.
Exactly 45 moons orbit Jupiter.
Exactly 20 moons orbit Jupiter.
";

/// Only an index of the names can settle these.
const LOOSE_CLAIMS: &str = "Ganymeed orbits Jupiter.
Titan was discovered by Huygens.
Anders Angstrom was born in 1814.
Exactly two people were born in 1814.
";

fn verdicts(folder: &Folder, graph: &[&str], claims: &str) -> Vec<(Value, Value)> {
    let ran =
        folder.pgr(&[&["verify", "--input", "-", "--format", "json", "--graph"], graph].concat(), claims);
    assert_eq!(ran.status, 0, "{graph:?}: {}", ran.stderr);
    records(&ran.stdout).iter().map(|record| (record["claim"].clone(), record["verdict"].clone())).collect()
}

#[test]
#[ignore = "needs .ci/sparql-servers"]
fn an_endpoint_gives_the_verdicts_of_its_file() {
    let (folder, all) = (Folder::new(), format!("{CLAIMS}{LOOSE_CLAIMS}"));
    let expected = verdicts(&folder, &[SERVED], &all);
    for verdict in ["supported", "refuted", "unknown"] {
        assert!(expected.iter().any(|(_, own)| own == verdict), "{expected:?}");
    }
    let named = ["--named-graph", "http://example.org/served"];
    for (variable, flags) in [("PGR_TEST_OXIGRAPH", &[][..]), ("PGR_TEST_VIRTUOSO", &named)] {
        let url = std::env::var(variable).expect("run .ci/sparql-servers");
        let graph = [&[url.as_str()], flags].concat();
        assert_eq!(verdicts(&folder, &graph, CLAIMS), expected[..CLAIMS.lines().count()], "{variable}");
        // One birth date is spelt in words, so a search from a year may miss someone.
        assert_eq!(
            verdicts(&folder, &graph, "Exactly two people were born in 1814.")[0].1,
            "unknown",
            "{variable}"
        );
        assert_eq!(
            folder
                .pgr(&[&["index", "--output", "names.pgr", "--names-from"], &graph[..]].concat(), "")
                .status,
            0
        );
        assert_eq!(
            verdicts(&folder, &[&graph[..], &["--names", "names.pgr"]].concat(), &all),
            expected,
            "{variable}"
        );
    }
}

#[test]
#[ignore = "needs .ci/sparql-servers"]
fn an_entity_is_found_on_an_endpoint_with_its_accents() {
    let url = std::env::var("PGR_TEST_OXIGRAPH").expect("run .ci/sparql-servers");
    let graph = pgr::graph::open(url.as_ref(), &Default::default()).unwrap();
    let verifier = pgr::Verifier::new(graph, Default::default()).unwrap();
    assert_eq!(verifier.find_entities("anders ångström", 1, 0).unwrap()[0].spelling, "Anders Ångström");
}
