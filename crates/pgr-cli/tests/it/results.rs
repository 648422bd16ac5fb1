//! A batch that is killed, or has no room to write: earlier results stay, and new ones are whole records.

use std::io::Write;
use std::process::Stdio;
use std::time::Duration;

use crate::mishaps::on_a_full_disk;
use crate::{Folder, SPACE, records};

const ROW: &str = "{\"claim\": \"Io orbits Jupiter.\"}\n";
const EARLIER: &str = "earlier results";

fn batch(input: &str) -> [&str; 7] {
    ["verify", "--graph", SPACE, "--input", input, "--output", "out"]
}

#[test]
fn a_killed_batch_keeps_the_earlier_results_and_its_own() {
    let folder = Folder::new();
    folder.write("out", EARLIER);
    let mut running = folder.command(&batch("-")).stdin(Stdio::piped()).spawn().unwrap();
    running.stdin.as_mut().unwrap().write_all(ROW.repeat(3).as_bytes()).unwrap();
    let written = || std::fs::read_to_string(folder.path("out.partial")).unwrap_or_default();
    while written().lines().count() < 3 {
        assert!(running.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(20));
    }
    running.kill().and_then(|()| running.wait()).unwrap();
    assert_eq!((folder.read("out").as_str(), records(&written()).len()), (EARLIER, 3));

    assert_eq!(folder.pgr(&batch("-"), ROW).status, 0);
    assert_eq!((records(&folder.read("out")).len(), folder.path("out.partial").exists()), (1, false));
}

#[test]
fn a_full_disk_cuts_no_record_short() {
    let folder = Folder::new();
    folder.write("rows", ROW.repeat(400));
    let ran = on_a_full_disk(&folder, &batch("rows"));
    assert!(ran.status == 2 && ran.stderr.contains("cannot write out"), "{}", ran.stderr);
    let first = folder.read("out");
    assert!((1..400).contains(&records(&first).len()));
    assert_eq!((on_a_full_disk(&folder, &batch("rows")).status, folder.read("out")), (2, first));
}

#[test]
fn results_behind_a_link_are_replaced_there() {
    let folder = Folder::new();
    folder.write("real", EARLIER);
    std::os::unix::fs::symlink("real", folder.path("out")).unwrap();
    assert_eq!(folder.pgr(&batch("-"), ROW).status, 0);
    assert!(folder.path("out").is_symlink() && records(&folder.read("real")).len() == 1);
}
