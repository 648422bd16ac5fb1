//! A database that changes, fails or is partly closed to its reader.

use std::thread;

use pgr::Verdict;
use pgr::graph::{Database, Graph, ReadOptions};

use super::server::Base;
use super::{open, outcome};
use crate::{run, verifier};

const PARTS: &str = "CREATE TABLE parts (name text PRIMARY KEY, price integer); INSERT INTO parts VALUES ('Bolt', 3), ('Nut', 2)";
const TOTAL: &str =
    "p = SEARCH(None, 'name', ANY); price = SEARCH(p, 'price', None); n = SUM(price); ANSWER(n)";
const DENIAL: &str = "r = MATCH('Bolt', 'price', 9); VERIFY(not r)";

/// The view `slow` does what the table `switch` says, for each row.
fn with_switch(name: &'static str) -> Base {
    let script = format!(
        "{PARTS}; CREATE TABLE switch (action text); INSERT INTO switch VALUES ('SELECT 1');
        CREATE FUNCTION act() RETURNS boolean LANGUAGE plpgsql SECURITY DEFINER
            AS 'BEGIN EXECUTE (SELECT action FROM switch); RETURN true; END';
        CREATE VIEW slow AS SELECT * FROM parts WHERE act()"
    );
    Base::new(name, &script)
}

#[test]
#[ignore = "needs .ci/postgres"]
fn each_run_sees_the_rows_as_they_are_now() {
    let base = Base::new("changing", PARTS);
    let verifier = verifier(open(&base, ""), |_| {});
    assert_eq!([TOTAL, DENIAL].map(|source| outcome(&verifier, source)), ["5", "Supported"]);
    base.sql("UPDATE parts SET price = 9 WHERE name = 'Bolt'; INSERT INTO parts VALUES ('Washer', 1)");
    assert_eq!([TOTAL, DENIAL].map(|source| outcome(&verifier, source)), ["12", "Refuted"]);
    assert_eq!(outcome(&verifier, "p = SEARCH('washer', 'price', None); ANSWER(p)"), "1");
    base.sql("ALTER TABLE parts DROP price");
    assert_eq!(run(&verifier, DENIAL).verdict, Some(Verdict::Error));
}

#[test]
#[ignore = "needs .ci/postgres"]
fn a_time_out_or_a_write_is_an_error_and_the_next_run_works() {
    let base = with_switch("timing");
    let verifier = verifier(open(&base, "tables=slow&query_timeout=2"), |_| {});
    for (action, cause) in
        [("SELECT pg_sleep(600)", "query_timeout"), ("DELETE FROM parts", "read-only transaction")]
    {
        base.sql(&format!("UPDATE switch SET action = '{action}'"));
        let record = run(&verifier, DENIAL);
        assert_eq!(record.verdict, Some(Verdict::Error));
        assert!(record.error.as_ref().unwrap().contains(cause), "{:?}", record.error);
        base.sql("UPDATE switch SET action = 'SELECT 1'");
        assert_eq!(outcome(&verifier, TOTAL), "5");
    }
}

#[test]
#[ignore = "needs .ci/postgres"]
fn a_lost_connection_is_an_error_and_the_next_run_connects_again() {
    let base = with_switch("losing");
    let verifier = verifier(open(&base, "tables=slow"), |_| {});
    let end = |state: &str| {
        let own = format!("datname = 'losing' AND application_name = 'pgr' AND {state}");
        while base
            .sql(&format!("SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE {own}"))
            .is_empty()
        {}
    };
    base.sql("UPDATE switch SET action = 'SELECT pg_sleep(600)'");
    let record = thread::scope(|scope| {
        scope.spawn(|| end("wait_event = 'PgSleep'"));
        run(&verifier, DENIAL)
    });
    assert_eq!(record.verdict, Some(Verdict::Error));
    base.sql("UPDATE switch SET action = 'SELECT 1'");
    assert_eq!(outcome(&verifier, TOTAL), "5");
    // One that ended between two runs costs neither.
    end("state = 'idle'");
    assert_eq!(outcome(&verifier, TOTAL), "5");
}

#[test]
#[ignore = "needs .ci/postgres"]
fn no_row_is_read_twice_and_what_is_left_out_is_told() {
    let base = Base::new(
        "choosing",
        r#"CREATE TABLE parts (name text, price integer, photo bytea) PARTITION BY RANGE (price);
        CREATE TABLE cheap PARTITION OF parts DEFAULT; INSERT INTO parts VALUES ('Bolt', 3), ('Nut', 2);
        CREATE VIEW again AS SELECT name, price FROM parts; CREATE MATERIALIZED VIEW kept AS SELECT * FROM again;
        CREATE TABLE empty (name text);
        CREATE SCHEMA "o'dd"; CREATE TABLE "o'dd"."a""; b" ("$1 --" text, "select" integer);
        INSERT INTO "o'dd"."a""; b" VALUES ('Cog', 7); GRANT USAGE ON SCHEMA "o'dd" TO reader; GRANT SELECT ON "o'dd"."a""; b" TO reader"#,
    );
    base.sql(
        "CREATE TABLE inbox (name text); INSERT INTO inbox VALUES ('x'); GRANT INSERT ON inbox TO reader",
    );
    let names = |database: &Database| {
        Vec::from_iter(database.catalogue().unwrap().tables.iter().map(|table| table.name.clone()))
    };
    let database = open(&base, "");
    assert_eq!(names(&database), ["parts"]);
    let notes = database.report().notes.join("\n");
    for part in ["3 views, or tables", "\"empty\" has no rows", "\"inbox\" was left out", "[\"photo\"]"] {
        assert!(notes.contains(part), "{part} in {notes}");
    }
    assert_eq!(outcome(&verifier(database, |_| {}), TOTAL), "5");
    let database = open(&base, "tables=kept,o'dd.*");
    assert_eq!(names(&database), ["a\"; b", "kept"]);
    assert_eq!(
        outcome(
            &verifier(database, |_| {}),
            "c = SEARCH(None, '$1 --', ANY); v = SEARCH(c, 'select', None); n = SUM(v); ANSWER(n)"
        ),
        "7"
    );
    let stray = Database::open(&base.url_with_password("tables=prats"), &ReadOptions::default()).unwrap_err();
    assert!(stray.to_string().contains("no table \"prats\""), "{stray}");
}

#[test]
#[ignore = "needs .ci/postgres"]
fn a_database_has_a_greatest_number_of_tables() {
    let others = String::from_iter((0..1_000).map(|at| format!("; CREATE TABLE t{at} (n integer)")));
    let base = Base::new("crowded", &format!("{PARTS}{others}"));
    let refusal = Database::open(&base.url_with_password(""), &ReadOptions::default()).err().unwrap();
    assert!(refusal.to_string().contains("past the limit of 1000 tables"), "{refusal}");
    assert_eq!(outcome(&verifier(open(&base, "tables=parts"), |_| {}), TOTAL), "5");
}
