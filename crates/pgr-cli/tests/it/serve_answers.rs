//! Answers through `pgr serve`: against their own data, and while they arrive.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::serve::{HOST, Served, unversioned};
use crate::{Folder, SPACE};

const ANSWER: &str = "The Swift costs $1299.\n\nThe Heron costs $900.\n\nEnjoy your ride!";

fn bikes() -> Value {
    json!({ "name": "bikes.csv", "content": "name,price\nSwift,$1299\nHeron,$850\nKite,$410\n" })
}

/// A request to the streaming route, in chunks.
struct Streamed(BufReader<TcpStream>);

impl Streamed {
    fn open(served: &Served, first: &Value) -> Self {
        let mut stream = TcpStream::connect(&served.address).unwrap();
        write!(stream, "POST /v1/check/stream HTTP/1.1\r\n{HOST}Transfer-Encoding: chunked\r\n\r\n").unwrap();
        let mut streamed = Self(BufReader::new(stream));
        streamed.send(format!("{first}\n").as_bytes());
        let head = streamed.0.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
        let head = Vec::from_iter(head);
        assert!(head[0].contains("200") && head.iter().any(|line| line.starts_with("pgr-data-version: ")));
        streamed
    }

    /// No bytes end the body.
    fn send(&mut self, bytes: &[u8]) {
        let chunk = [format!("{:x}\r\n", bytes.len()).as_bytes(), bytes, b"\r\n"].concat();
        self.0.get_mut().write_all(&chunk).unwrap();
    }
}

impl Iterator for Streamed {
    type Item = Value;

    fn next(&mut self) -> Option<Value> {
        let mut lines = self.0.by_ref().lines().map(Result::unwrap).take_while(|line| line != "0");
        lines.find(|line| line.starts_with('{')).map(|line| line.parse().unwrap())
    }
}

#[test]
fn each_post_route_takes_the_requests_own_data() {
    let served = Served::with(&Folder::new(), &[]);
    let health = served.get("/v1/health");
    assert_eq!((&health["data"], &health["limits"]["data_bytes"]), (&Value::Null, &json!(4 << 20)));
    assert_eq!(served.get("/v1/examples")["examples"], json!([]));
    let (status, refusal) = served.post("/v1/check", json!({ "document": ANSWER }));
    assert!(status == 422 && refusal["error"].as_str().unwrap().contains("--graph"));

    let report = served.post("/v1/check", json!({ "id": "a", "text": ANSWER, "data": bikes() })).1;
    assert_eq!(
        [&report["id"], &report["score"], &report["data_version"]],
        [&json!("a"), &json!(0.5), &json!("request")]
    );
    let program = &report["records"][1]["program"];
    assert_eq!(
        served.post("/v1/run", json!({ "program": program, "data": bikes() })).1["verdict"],
        "refuted"
    );
    let found = served.post("/v1/entities", json!({ "name": "kite", "data": bikes() })).1;
    assert_eq!(found["entities"][0]["spelling"], "Kite");
    let price = &served.post("/v1/schema", json!({ "data": bikes() })).1["tables"][0]["columns"][1];
    assert_eq!([&price["title"], &price["type"]], ["price", "quantity"]);
    assert_eq!(price["samples"].as_array().unwrap().len(), 3);

    let dearer = json!([{ "name": "Heron", "price": "$900" }, { "name": "Kite", "price": "$410" }]);
    let row = |data| json!({ "claim": "The Heron costs $900.", "data": data });
    let batch = json!({ "data": bikes(), "rows": [row(Value::Null), row(dearer), row(json!([]))] });
    let records = served.post("/v1/batch", batch).1["records"].take();
    assert_eq!([0, 1, 2].map(|at| &records[at]["verdict"]), ["refuted", "supported", "error"]);
}

#[test]
fn a_requests_data_is_never_a_path_and_leaves_the_servers_as_it_is() {
    let folder = Folder::new();
    folder.write("other.tsv", "Io\torbits\tMars\n");
    folder.write("pgr.toml", "not TOML");
    let served = Served::on(SPACE, &folder, &[]);
    let path = folder.path("other.tsv");
    let verdict = |data| {
        served.post("/v1/verify", json!({ "claim": "Io orbits Mars.", "data": data })).1["verdict"].take()
    };
    for data in [json!(path), json!({ "name": path }), json!({ "name": path, "content": "" })] {
        assert_ne!(verdict(data), "supported");
    }
    assert_eq!(served.post("/v1/schema", json!({ "data": bikes() })).0, 200);
    assert_eq!(verdict(json!({ "name": "other.tsv", "content": "Io\torbits\tMars\n" })), "supported");
    assert_eq!(verdict(Value::Null), "refuted");
}

#[test]
fn a_stream_gives_the_records_and_the_report_of_the_whole_text() {
    let served = Served::with(&Folder::new(), &["--threads", "1", "--queue", "0"]);
    let mut streamed = Streamed::open(&served, &json!({ "id": 7, "data": bikes() }));
    let line = |text| format!("{}\r\n", json!({ "text": text }));
    let (start, end) = ANSWER.split_at(ANSWER.find("900").unwrap());
    start.split_inclusive(' ').for_each(|word| streamed.send(line(word).as_bytes()));
    let first = streamed.next().unwrap();
    assert_eq!(first["verdict"], "supported");

    line(end).as_bytes().chunks(7).for_each(|bytes| streamed.send(bytes));
    streamed.send(b"");
    let mut lines = Vec::from_iter([first].into_iter().chain(streamed));
    let report = unversioned((200, lines.pop().unwrap()));
    assert_eq!(
        report,
        unversioned(served.post("/v1/check", json!({ "id": 7, "document": ANSWER, "data": bikes() })))
    );
    assert_eq!(report["records"], json!(lines));
    assert_eq!(report["corrected"], ANSWER.replace("900", "850"));
}

#[test]
fn a_stream_that_is_bad_long_or_slow_ends_with_the_cause() {
    let served = Served::on(SPACE, &Folder::new(), &["--max-body", "100", "--timeout", "5"]);
    let long = json!({ "text": "a".repeat(100) }).to_string();
    for (more, cause) in [
        ("oops\n", "not JSON"),
        ("{\"data\": 1}\n", "no question or data"),
        (&long, "100 bytes"),
        (" ", "in 5 s"),
    ] {
        let mut streamed = Streamed::open(&served, &json!({}));
        streamed.send(more.as_bytes());
        let last = streamed.last().unwrap();
        assert!(last["error"].as_str().unwrap().contains(cause), "{last}");
    }
}

#[test]
fn a_document_of_too_many_sentences_is_refused() {
    let served = Served::on(SPACE, &Folder::new(), &[]);
    let most = served.get("/v1/health")["limits"]["document_units"].as_u64().unwrap();
    let (status, reply) = served.post("/v1/check", json!({ "document": "- a\n".repeat(most as usize + 1) }));
    assert!(status == 422 && reply["error"].as_str().unwrap().contains(&most.to_string()), "{reply}");
}
