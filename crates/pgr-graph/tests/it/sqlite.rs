//! SQLite databases.

use std::fs;
use std::path::{Path, PathBuf};

use pgr_graph::{GraphError, Index, ReadOptions, Value, build_index};
use rusqlite::Connection;

use crate::related::{assert_facts, notes, references};
use crate::{PACKERS, facts, load, node};

const SHOP: &str = r#"
    CREATE TABLE "odd ""makers""" (k BLOB PRIMARY KEY, name TEXT, logo BLOB) WITHOUT ROWID;
    CREATE TABLE parts (n INTEGER PRIMARY KEY AUTOINCREMENT, name, price REAL, src REFERENCES "odd ""makers""",
        gross AS (price * 2));
    CREATE TABLE lines (sale INT, part INT REFERENCES Parts(N), qty INT, PRIMARY KEY (sale, part));
    CREATE TABLE returns (reason TEXT, sale INT, part INT, FOREIGN KEY (sale, part) REFERENCES lines);
    CREATE TABLE unused (a, b);
    CREATE VIEW cheap AS SELECT * FROM parts;
    CREATE VIRTUAL TABLE search USING fts5(body);
    INSERT INTO "odd ""makers""" VALUES (x'00ff', 'Nordvik', x'89504e47');
    INSERT INTO parts (name, price, src) VALUES ('Plank', 1.125, x'00ff'), ('Total', NULL, NULL);
    INSERT INTO lines VALUES (7, 1, 3), (7, 2, 4), (8, 2, 5);
    INSERT INTO returns VALUES ('bent', 7, 1);
"#;

fn create(sql: &str) -> (tempfile::TempDir, PathBuf, Connection) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("shop #1?.db");
    let database = Connection::open(&path).unwrap();
    database.execute_batch(sql).unwrap();
    (folder, path, database)
}

fn index(path: &Path) -> Result<Index, GraphError> {
    let output = tempfile::tempdir().unwrap();
    build_index(&[path.into()], &output.path().join("g.pgr"), &ReadOptions::default())?;
    Index::open(output.path().join("g.pgr"))
}

#[test]
fn tables_are_read_with_their_keys() {
    let (folder, path, _) = create(SHOP);
    let graph = index(&path).unwrap();
    assert_eq!(
        references(&graph),
        ["parts.src>odd \"makers\".k", "lines.part>parts.n", "returns.part>parts.n", "returns.line>lines."]
    );
    assert_facts(&graph, &["Plank|src|Nordvik", "Plank|gross|2.25", "Total|n|2", "bent|sale|7"]);
    assert_facts(&graph, &["bent|line|line (7, Plank)", "line (7, Plank)|qty|3"]);
    assert_eq!(node(&graph, "1.125").value, Some(Value::Number(1.125)));
    let notes = notes(&graph);
    assert!(notes.contains("[\"cheap\", \"search\"]") && notes.contains("\"logo\": its blobs"), "{notes}");
    assert_eq!(facts(&index(folder.path()).unwrap()), facts(&graph));
    assert_eq!(facts(&load("shop.db.gz", PACKERS[0].1(&fs::read(path).unwrap())).unwrap()), facts(&graph));
}

#[test]
fn a_database_with_a_log_is_read_and_left_as_it_was() {
    let (folder, path, database) = create(&format!("PRAGMA journal_mode = WAL; {SHOP}"));
    database.execute_batch("BEGIN; INSERT INTO parts (name) VALUES ('Draft')").unwrap();
    let live = facts(&index(&path).unwrap());
    assert!(live.contains(&"Plank|price|1.125".to_owned()) && !live.concat().contains("Draft"));
    drop(database);
    let before = fs::read(&path).unwrap();
    assert_eq!(facts(&index(&path).unwrap()), live);
    assert_eq!((fs::read(&path).unwrap(), fs::read_dir(folder.path()).unwrap().count()), (before, 1));
}

#[test]
fn a_locked_or_damaged_database_is_refused() {
    let (_folder, path, database) = create(SHOP);
    let whole = fs::read(&path).unwrap();
    database.execute_batch("BEGIN EXCLUSIVE").unwrap();
    assert!(index(&path).unwrap_err().to_string().contains("another program has locked"));
    let mut overwritten = whole.clone();
    overwritten[4096..].fill(0xa5);
    for damaged in [&whole[..20], &whole[..whole.len() / 2], &overwritten] {
        let error = load("shop.db", damaged).unwrap_err().to_string();
        assert!(error.contains("damaged or cut short"), "{error}");
    }
}

#[test]
fn a_cell_has_a_longest_length() {
    let (_folder, path, _) =
        create("CREATE TABLE t (name, note); INSERT INTO t VALUES ('a', hex(zeroblob(9 << 20)))");
    let message = index(&path).unwrap_err().to_string();
    assert!(message.contains(r#""note" is past the limit of 16 MiB in a cell"#), "{message}");
}
