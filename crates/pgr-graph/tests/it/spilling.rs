//! Indexing more than the memory budget holds.

use std::fmt::Write;
use std::fs;
use std::sync::{Arc, Mutex};

use pgr_graph::{Index, Stage, build_index};

use crate::{load, node, options};

/// Several blocks of text, with repeats, labels, values, long shared prefixes and rows of two lines.
fn table(rows: u32) -> String {
    let (mut random, mut text) = (fastrand::Rng::with_seed(1), String::new());
    for row in 0..rows {
        let head = format!("a long shared prefix {}", random.u32(..rows / 4));
        match row % 4 {
            0 => write!(text, "{head},rdfs:label,Name {row}\r\n"),
            1 => write!(text, "{head},size,{}\r\n", random.u32(..1000)),
            2 => write!(text, "{head},says,\"one,\r\n\"\"two\"\" {row}\"\r\n"),
            _ => write!(text, "{head},r{},a long shared prefix {}\r\n", row % 7, random.u32(..50)),
        }
        .unwrap();
    }
    text
}

#[test]
fn the_budget_changes_no_byte_of_the_index() {
    let folder = tempfile::tempdir().unwrap();
    let (input, output) = (folder.path().join("g.csv"), folder.path().join("g.pgr"));
    fs::write(&input, format!("first,rdfs:label,Z\n{}first,rdfs:label,A\n", table(30_000))).unwrap();
    let [roomy, tight] = [None, Some(200_000)].map(|memory| {
        build_index(std::slice::from_ref(&input), &output, &options(|options| options.memory = memory))
            .unwrap();
        fs::read(&output).unwrap()
    });
    assert!(roomy == tight);
    let index = Index::open(&output).unwrap();
    assert_eq!(index.files().unwrap()[0].facts, 30_002);
    assert_eq!(index.relation_sizes().unwrap().unwrap().iter().sum::<u64>(), index.summary().triples);
    assert_eq!(node(&index, "first").names, ["Z", "A"]);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn the_first_bad_line_is_named_whichever_thread_meets_it() {
    let text = table(16_000);
    let message = load("g.csv", format!("{text}bad\n{text}worse\n")).unwrap_err().to_string();
    assert!(message.contains("line 20001: "), "{message}");
}

#[test]
fn each_stage_reports_its_progress() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("g.csv"), "a,r,b\n").unwrap();
    let finished = Arc::new(Mutex::new(Vec::new()));
    let seen = finished.clone();
    let options = options(|options| {
        options.on_progress = Some(Arc::new(move |stage, done, total| {
            seen.lock().unwrap().extend((Some(done) == total).then_some(stage))
        }));
    });
    build_index(&[folder.path().join("g.csv")], &folder.path().join("g.pgr"), &options).unwrap();
    finished.lock().unwrap().dedup();
    assert_eq!(
        *finished.lock().unwrap(),
        [Stage::Reading, Stage::SortingNames, Stage::SortingEdges, Stage::Writing]
    );
}

#[test]
fn a_draft_that_a_killed_writer_left_is_removed() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("g.csv"), "a,r,b\n").unwrap();
    let [_dead, living] = [".pgr-dead.tmp", ".pgr-living.tmp"].map(|name| {
        let file = fs::File::create(folder.path().join(name)).unwrap();
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
        file
    });
    living.lock().unwrap();
    build_index(&[folder.path().join("g.csv")], &folder.path().join("g.pgr"), &options(|_| {})).unwrap();
    assert!(!folder.path().join(".pgr-dead.tmp").exists() && folder.path().join(".pgr-living.tmp").exists());
}
