//! The command on a real PostgreSQL server, which `.ci/postgres` starts.

#[path = "../../../pgr/tests/it/postgres/server.rs"]
mod server;

use std::io::{Read, Write};
use std::net::TcpListener;
use std::thread;

use serde_json::json;

use self::server::{Base, SHOP, setting};
use crate::serve::Served;
use crate::{Folder, Ran, records};

const PARTS: &str = "CREATE TABLE parts (name text PRIMARY KEY, price integer); INSERT INTO parts VALUES ('Bolt', 3), ('Nut', 2)";
const PROGRAM: &str = "r = MATCH('Bolt', 'price', 3)\nVERIFY(r)";

const CLAIMS: &str = "Birch Works was founded in 2003.
Birch Works was founded in 1990.
The country of Café Brûlé is France.
The country of Birch Works is Ireland.
Alder & Sons is older than Birch Works.
Pine Plank costs $500.
Oak Mirror is in stock.
There are 120 products.
Oak Mirror is the most expensive product.
Order 1030 was cancelled.
Eastby had 600 mm of rain in 2010.
Zinc Trumpet costs $5.
";

fn run(folder: &Folder, url: &str, password: Option<&str>) -> Ran {
    let mut command = folder.command(&["run", "--graph", url, "-"]);
    command
        .env("HOME", folder.path(""))
        .env_remove("PGPASSWORD")
        .envs(password.map(|password| ("PGPASSWORD", password)));
    Ran::of(command, PROGRAM)
}

#[test]
#[ignore = "needs .ci/postgres"]
fn english_gets_the_verdicts_of_the_files() {
    let (base, folder) = (Base::new("english", SHOP), Folder::new());
    // The reader weighs every column's commonest cells, which in this table are not all in the sample.
    base.sql("DROP TABLE meters");
    std::fs::create_dir(folder.path("shop")).unwrap();
    base.export(&folder.path("shop"));
    let [files, database] = ["shop", &base.url_with_password("")].map(|graph| {
        let ran = folder.pgr(&["verify", "--input", "-", "--format", "json", "--graph", graph], CLAIMS);
        assert_eq!(ran.status, 0, "{}{}", ran.stdout, ran.stderr);
        Vec::from_iter(
            records(&ran.stdout).iter().map(|record| (record["claim"].clone(), record["verdict"].clone())),
        )
    });
    assert_eq!(database, files);
    for verdict in ["supported", "refuted", "unknown"] {
        assert!(files.iter().any(|(_, own)| own == verdict), "{files:?}");
    }
}

#[test]
#[ignore = "needs .ci/postgres"]
fn each_sslmode_and_way_of_signing_in_does_what_it_says() {
    let (base, folder, password) = (Base::new("signing", PARTS), Folder::new(), setting("PASSWORD"));
    for (user, parameters, problem) in [
        ("reader", "sslmode=disable", ""),
        ("over_tls", "sslmode=disable", "no encryption"),
        ("over_tls", "", ""),
        ("over_tls", "sslmode=require&channel_binding=require", ""),
        ("over_tls", "sslmode=require&sslrootcert=DIR/stranger.crt", "TLS failed"),
        ("over_tls", "sslmode=verify-ca&sslrootcert=DIR/authority.crt", ""),
        ("over_tls", "sslmode=verify-ca", "sslrootcert"),
        ("over_tls", "sslmode=verify-full&sslrootcert=DIR/authority.crt", ""),
        ("over_tls", "sslmode=verify-full&sslrootcert=DIR/server.crt", ""),
        ("over_tls", "sslmode=verify-full", "TLS failed"),
        // The certificate is for the address alone.
        ("over_tls", "host=localhost&sslmode=verify-ca&sslrootcert=DIR/authority.crt", ""),
        (
            "over_tls",
            "host=localhost&sslmode=verify-full&sslrootcert=DIR/authority.crt",
            "not valid for name",
        ),
        ("by_md5", "", ""),
        ("by_md5", "channel_binding=require", "SCRAM"),
        ("in_the_clear", "", ""),
        ("by_certificate", "sslcert=DIR/by_certificate.crt&sslkey=DIR/by_certificate.key", ""),
        ("by_certificate", "", "certificate"),
        ("reader", "host=DIR", ""),
    ] {
        let ran =
            run(&folder, &base.url(user, &parameters.replace("DIR", &setting("FOLDER"))), Some(&password));
        let status = if problem.is_empty() { 0 } else { 2 };
        assert!(ran.status == status && ran.stderr.contains(problem), "{user} {parameters}: {}", ran.stderr);
    }
    assert!(run(&folder, &base.url("reader", ""), None).stderr.contains("PGPASSWORD"));
}

#[test]
#[ignore = "needs .ci/postgres"]
fn the_password_is_never_shown_and_nothing_is_stored() {
    let (base, folder, password) = (Base::new("secret", PARTS), Folder::new(), setting("PASSWORD"));
    let (url, secret) = (base.url_with_password(""), password.rsplit('/').next().unwrap());
    let [wrong, unescaped] = [secret, &password].map(|password| base.url(&format!("reader:{password}"), ""));
    for (args, status) in [
        (&["info", "--graph", &url][..], 0),
        (&["info", "--format", "json", "--graph", &url], 0),
        (&["run", "--graph", &url, "-"], 0),
        (&["info", "--graph", &url, "--column-type", "absent=code"], 2),
        (&["info", "--graph", &url, "--graph", &url], 2),
        (&["index", &url, "--output", "copy.pgr"], 2),
        (&["index", "--names-from", &url, "--output", "copy.pgr"], 2),
        (&["info", &url], 2),
        (&["check", "--graph", &url, &url], 2),
        (&["info", "--graph", &wrong], 2),
        (&["info", "--graph", &unescaped], 2),
    ] {
        let ran = folder.pgr(args, PROGRAM);
        assert_eq!(ran.status, status, "{args:?}: {}", ran.stderr);
        assert!(
            !ran.stdout.contains(secret) && !ran.stderr.contains(secret),
            "{args:?}: {}{}",
            ran.stdout,
            ran.stderr
        );
    }
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 0);
}

#[test]
#[ignore = "needs .ci/postgres"]
fn serve_reports_an_outage_and_then_connects_again() {
    let (base, folder) = (Base::new("serving", PARTS), Folder::new());
    let served = Served::on(&base.url_with_password(""), &folder, &[]);
    let verdict = || served.post("/v1/run", json!({ "program": PROGRAM })).1["verdict"].clone();
    assert_eq!(verdict(), "supported");
    assert_eq!(served.get("/v1/health")["data"], json!({ "name": "serving", "version": "live" }));
    base.sql(
        "ALTER DATABASE serving CONNECTION LIMIT 0;
        SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = 'serving' AND usename = 'reader'",
    );
    assert_eq!(verdict(), "error");
    base.sql("ALTER DATABASE serving CONNECTION LIMIT -1");
    assert_eq!(verdict(), "supported");
}

#[test]
fn a_server_that_is_silent_or_lacks_tls_or_is_no_database_is_an_error() {
    for (reply, problem) in [
        (&b""[..], "in time"),
        (b"N", "does not offer TLS"),
        (b"HTTP/1.1 400 Bad Request\r\n", "not a PostgreSQL"),
    ] {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let wait = if reply.is_empty() { 1 } else { 60 };
        let url = format!(
            "postgres://ada@{}/shop?sslmode=require&connect_timeout={wait}",
            listener.local_addr().unwrap()
        );
        let server = thread::spawn(move || {
            let (mut stream, _) = listener.accept().unwrap();
            stream.write_all(reply).unwrap();
            _ = stream.read_to_end(&mut Vec::new());
        });
        let ran = run(&Folder::new(), &url, None);
        assert!(ran.status == 2 && ran.stderr.contains(problem), "{}", ran.stderr);
        server.join().unwrap();
    }
}
