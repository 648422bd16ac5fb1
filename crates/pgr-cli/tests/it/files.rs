//! Indexing, and what is read and written.

use crate::{Folder, records};

const GRAPH: &str = "Io\torbits\tJupiter\nEuropa\torbits\tJupiter\n";
const PROGRAM: &str = "r = MATCH(('Io', 'orbits', 'Jupiter'))\r\nVERIFY(r)\r\n";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("moons.tsv", GRAPH);
    folder.write("program.py", PROGRAM);
    folder
}

#[test]
fn several_files_become_one_index() {
    let folder = folder();
    folder.write("planets.csv", "head,relation,tail\nJupiter,orbits,Sun\n");
    let indexed =
        folder.pgr(&["index", "moons.tsv", "planets.csv", "--output", "all.pgr", "--format", "json"], "");
    assert_eq!(records(&indexed.stdout)[0]["triples"], 3);
    let program = "r = MATCH(('Io', [('orbits', 'orbits')], 'Sun'))\nVERIFY(r)";
    assert_eq!(folder.pgr(&["run", "--graph", "all.pgr", "-"], program).status, 0);
}

#[test]
fn an_output_file_gets_json() {
    let folder = folder();
    let ran = folder.pgr(&["run", "--graph", "moons.tsv", "program.py", "--output", "out"], "");
    assert_eq!((ran.status, ran.stdout.as_str()), (0, ""));
    assert_eq!(records(&folder.read("out"))[0]["verdict"], "supported");
}

#[test]
fn an_output_never_replaces_an_input() {
    let folder = folder();
    std::fs::hard_link(folder.path("moons.tsv"), folder.path("link")).unwrap();
    for args in [
        &["run", "--graph", "moons.tsv", "program.py", "--output", "./program.py"][..],
        &["run", "--graph", "moons.tsv", "program.py", "--output", "link"],
        &["index", "moons.tsv", "--output", "moons.tsv"],
    ] {
        let ran = folder.pgr(args, "");
        assert!(ran.status == 2 && ran.stderr.contains("overwrite"), "{args:?}: {}", ran.stderr);
    }
    assert_eq!((folder.read("moons.tsv").as_str(), folder.read("program.py").as_str()), (GRAPH, PROGRAM));
}

#[test]
fn a_program_may_be_saved_as_utf16() {
    let folder = folder();
    folder.write(
        "wide.py",
        Vec::from_iter(format!("\u{feff}{PROGRAM}").encode_utf16().flat_map(u16::to_le_bytes)),
    );
    assert_eq!(folder.pgr(&["run", "--graph", "moons.tsv", "wide.py"], "").status, 0);
}

#[test]
fn a_missing_file_is_named() {
    let folder = folder();
    for args in [
        &["run", "--graph", "absent", "program.py"][..],
        &["run", "--graph", "moons.tsv", "absent"],
        &["verify", "--graph", "moons.tsv", "--input", "absent"],
        &["verify", "--graph", "moons.tsv", "--vocabulary", "absent", "Io orbits Jupiter."],
    ] {
        let ran = folder.pgr(args, "");
        assert!(ran.status == 2 && ran.stderr.contains("absent"), "{args:?}: {}", ran.stderr);
    }
}

#[test]
fn a_missing_encoder_is_one_message_and_spares_the_output() {
    let folder = folder();
    folder.write("out", "earlier results");
    let args = ["verify", "--graph", "moons.tsv", "--input", "-", "--output", "out", "--encoder", "nowhere"];
    let ran = folder.pgr(&args, &"{\"claim\": \"Io orbits Jupiter.\"}\n".repeat(3));
    assert_eq!((ran.status, ran.stderr.lines().count()), (2, 1), "{}", ran.stderr);
    assert_eq!(folder.read("out"), "earlier results");
}
