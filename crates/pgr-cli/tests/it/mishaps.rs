//! Indexing that is killed, or has no room to write: nothing stored is lost, and the next run works.

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::{Folder, Ran};

const INDEX: [&str; 4] = ["index", "g.csv", "--output", "g.pgr"];

fn folder(facts: u32) -> Folder {
    let folder = Folder::new();
    folder.write("g.csv", String::from_iter((0..facts).map(|number| format!("node {number},r,{number}\n"))));
    assert_eq!(folder.pgr(&["index", "-", "-o", "g.pgr"], "a,r,b\n").status, 0);
    folder
}

fn stored(folder: &Folder) -> Vec<u8> {
    fs::read(folder.path("g.pgr")).unwrap()
}

fn entries(folder: &Folder, name: &str) -> usize {
    fs::read_dir(folder.path(name)).unwrap().count()
}

/// A limit on the size of files makes writes fail as a full disk does.
pub(crate) fn on_a_full_disk(folder: &Folder, args: &[&str]) -> Ran {
    let mut limited = Command::new("sh");
    limited
        .args(["-c", "trap '' XFSZ; ulimit -f 64; exec \"$0\" \"$@\"", env!("CARGO_BIN_EXE_pgr")])
        .args(args)
        .current_dir(folder.path(""))
        .env("PGR_CACHE_DIR", folder.path("cache"));
    Ran::of(limited, "")
}

#[test]
fn a_kill_while_reading_leaves_the_old_index_and_no_litter() {
    let folder = folder(40_000);
    let old = stored(&folder);
    // The write returns only once the process has read most of it, and the input stays open.
    let mut indexing = folder.command(&["index", "-", "-o", "g.pgr"]).stdin(Stdio::piped()).spawn().unwrap();
    indexing.stdin.as_mut().unwrap().write_all(folder.read("g.csv").as_bytes()).unwrap();
    indexing.kill().and_then(|()| indexing.wait()).unwrap();
    assert!(stored(&folder) == old);
    assert_eq!(entries(&folder, ""), 2);
}

#[test]
fn a_kill_at_any_moment_leaves_the_old_index_or_the_new() {
    let folder = folder(10_000);
    let (old, start) = (stored(&folder), Instant::now());
    assert_eq!(folder.pgr(&INDEX, "").status, 0);
    // The time only spreads the kills. Either result is right at any moment.
    let (whole, new) = (start.elapsed(), stored(&folder));
    for step in 0..12 {
        folder.write("g.pgr", &old);
        let mut indexing = folder.command(&INDEX).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(whole * step / 10);
        indexing.kill().and_then(|()| indexing.wait()).unwrap();
        assert!([&old, &new].contains(&&stored(&folder)), "step {step}");
    }
    assert!(folder.pgr(&INDEX, "").status == 0 && stored(&folder) == new);
}

#[test]
fn a_full_disk_leaves_the_old_index_and_no_litter() {
    let folder = folder(10_000);
    let (old, ran) = (stored(&folder), on_a_full_disk(&folder, &INDEX));
    assert!(ran.status == 2 && ran.stderr.contains("cannot write g.pgr"), "{}", ran.stderr);
    assert!(stored(&folder) == old);
    assert_eq!(entries(&folder, ""), 2);
    assert_eq!(folder.pgr(&INDEX, "").status, 0);
}

#[test]
fn a_cache_that_is_full_or_cannot_be_written_is_done_without() {
    let (folder, show) = (folder(10_000), ["show", "node 7", "--graph", "g.csv"]);
    let full = on_a_full_disk(&folder, &show);
    assert_eq!((full.status, entries(&folder, "cache/graphs")), (0, 0), "{}", full.stderr);
    // Permissions do not stop the superuser, but a file in the folder's place does.
    fs::remove_dir_all(folder.path("cache")).unwrap();
    folder.write("cache", "");
    assert_eq!(folder.pgr(&show, "").stdout, full.stdout);
}
