//! `pgr serve` while its files change.

use std::fs::{self, File};
use std::io::Write;

use serde_json::{Value, json};

use crate::Folder;
use crate::serve::{HOST, Served};

const USING: &str = "Using version ";
const KEEPING: &str = "warning: still using version ";

fn bikes(price: u32) -> String {
    format!("name,price,gears\nHeron,850,18\nKite,410,7\nSwift,{price},22\n")
}

/// What the server says that the Swift costs, from the version that health names.
#[track_caller]
fn price(served: &Served) -> Value {
    let program = "x = SEARCH(('Swift', 'price', None))\nANSWER(x)";
    let reply = served.post("/v1/run", json!({ "program": program })).1;
    assert_eq!(reply["data_version"], served.get("/v1/health")["data"]["version"], "{reply}");
    reply["answers"][0].clone()
}

fn problem(served: &Served) -> Value {
    served.get("/v1/health")["data"]["problem"].clone()
}

#[test]
fn a_changed_file_is_used_and_its_version_follows_its_content() {
    let folder = Folder::new();
    folder.write("bikes.csv", bikes(1299));
    let mut served = Served::on(folder.path("bikes.csv").to_str().unwrap(), &folder, &[]);
    let first = served.get("/v1/health")["data"].clone();
    assert_eq!((&first["name"], price(&served)), (&json!("bikes.csv"), json!("1299")));

    // Some programs write no last line break.
    folder.write("bikes.csv", bikes(999).trim_end());
    served.await_log(USING);
    assert_eq!(price(&served), "999");
    assert_ne!(served.get("/v1/health")["data"], first);

    folder.write("new.csv", bikes(1299));
    fs::rename(folder.path("new.csv"), folder.path("bikes.csv")).unwrap();
    served.await_log(USING);
    assert_eq!(served.get("/v1/health")["data"], first);
}

#[test]
fn a_broken_cut_or_missing_file_keeps_the_old_data() {
    let folder = Folder::new();
    folder.write("bikes.csv", bikes(1299));
    folder.write("token", "sesame");
    let mut served = Served::on("bikes.csv", &folder, &[]);
    let mut guarded = Served::on("bikes.csv", &folder, &["--token-file", "token"]);
    for (content, cause) in [
        ("name,price,gears\nHeron,850,18\nKite,410,7\nSwift,9", "cut short"),
        ("", "no facts"),
        ("name,price,gears\nHeron,850,1", "cut short"),
        ("name,price,gears\n\"Heron,850,18\n", "quote"),
    ] {
        folder.write("bikes.csv", content);
        assert!(served.await_log(KEEPING).contains(cause), "{content}");
        assert!(problem(&served).as_str().unwrap().contains(cause));
        assert_eq!(price(&served), "1299");
    }
    fs::remove_file(folder.path("bikes.csv")).unwrap();
    assert!(served.await_log(KEEPING).contains("cannot read bikes.csv"));

    guarded.await_log(KEEPING);
    assert!(!problem(&guarded).as_str().unwrap().contains("bikes.csv"));
    let told = guarded.send("GET /v1/health", &format!("{HOST}Authorization: Bearer sesame\r\n"), "").1;
    assert!(told["data"]["problem"].as_str().unwrap().contains("bikes.csv"));

    folder.write("bikes.csv", bikes(999));
    served.await_log(USING);
    assert_eq!((price(&served), problem(&served)), (json!("999"), Value::Null));
}

#[test]
fn a_writer_that_pauses_between_rows_is_waited_for_unless_it_only_adds() {
    let folder = Folder::new();
    folder.write("bikes.csv", bikes(1299));
    let mut served = Served::on("bikes.csv", &folder, &[]);
    let mut file = File::create(folder.path("bikes.csv")).unwrap();
    file.write_all(b"name,price,gears\nHeron,850,18\n").unwrap();
    assert!(served.await_log(KEEPING).contains("still being written"));
    assert_eq!(price(&served), "1299");
    file.write_all(b"Swift,999,22\n").unwrap();
    drop(file);
    served.await_log(USING);
    assert_eq!(price(&served), "999");

    let mut log = File::options().append(true).open(folder.path("bikes.csv")).unwrap();
    log.write_all(b"Wren,300,3\n").unwrap();
    served.await_log(USING);
    assert_eq!(served.get("/v1/schema")["tables"][0]["rows"], 3);
}

#[test]
fn a_folder_is_followed_with_its_corrections_and_the_vocabulary() {
    let folder = Folder::new();
    fs::create_dir(folder.path("shop")).unwrap();
    folder.write("shop/bikes.csv", bikes(1299));
    folder.write("words.txt", "");
    let mut served = Served::on("shop", &folder, &["--vocabulary", "words.txt"]);
    let tables = |served: &Served| served.get("/v1/schema")["tables"].as_array().unwrap().clone();

    folder.write("shop/stores.csv", "name,town\nNorth,Ulm\nSouth,Bern\n");
    served.await_log(USING);
    assert_eq!(tables(&served)[1]["named_by"], "name");
    folder.write("shop/pgr.toml", "[stores]\nname = 'town'\n");
    served.await_log(USING);
    assert_eq!(tables(&served)[1]["named_by"], "town");
    folder.write("shop/stores.csv", "");
    assert!(served.await_log(KEEPING).contains("is empty"));
    fs::remove_file(folder.path("shop/stores.csv")).unwrap();
    served.await_log(USING);
    assert_eq!(tables(&served).len(), 1);

    let verdict = |served: &Served| {
        served.post("/v1/verify", json!({ "claim": "Zorblat has 22 gears." })).1["verdict"].clone()
    };
    assert_eq!(verdict(&served), "unknown");
    folder.write("words.txt", "Zorblat = Swift\n");
    served.await_log(USING);
    assert_eq!(verdict(&served), "supported");
}

#[test]
fn a_database_is_followed_while_its_writer_has_it_open() {
    for mode in ["WAL", "DELETE"] {
        let folder = Folder::new();
        let database = rusqlite::Connection::open(folder.path("shop.db")).unwrap();
        let table =
            "CREATE TABLE bikes (name, price); INSERT INTO bikes VALUES ('Swift', 1299), ('Heron', 850)";
        database.execute_batch(&format!("PRAGMA journal_mode = {mode}; {table}")).unwrap();
        let mut served = Served::on("shop.db", &folder, &[]);
        database.execute_batch("UPDATE bikes SET price = 999 WHERE name = 'Swift'").unwrap();
        served.await_log(USING);
        assert_eq!(price(&served), "999", "{mode}");
    }
}

#[test]
fn an_index_may_be_cut_or_overwritten_in_place() {
    let folder = Folder::new();
    for (price, index) in [(1299, "served.pgr"), (999, "new.pgr")] {
        folder.write("bikes.csv", bikes(price));
        assert_eq!(folder.pgr(&["index", "bikes.csv", "--output", index], "").status, 0);
    }
    let (mut served, new) =
        (Served::on("served.pgr", &folder, &[]), fs::read(folder.path("new.pgr")).unwrap());
    for (len, cause) in [(0, "no facts"), (new.len() / 2, "damaged")] {
        folder.write("served.pgr", &new[..len]);
        assert_eq!(price(&served), "1299");
        assert!(served.await_log(KEEPING).contains(cause), "{len}");
        assert_eq!(price(&served), "1299");
    }
    fs::copy(folder.path("new.pgr"), folder.path("served.pgr")).unwrap();
    served.await_log(USING);
    assert_eq!(price(&served), "999");
}
