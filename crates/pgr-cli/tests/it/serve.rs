//! `pgr serve`, over real sockets on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::thread::{sleep, spawn};
use std::time::Duration;

use serde_json::{Value, json};

use crate::mock::{self, Answer};
use crate::{Folder, SPACE};

const CLAIM: &str =
    r#"{"id": "a", "claim": "Neil Armstrong was born in Klushino.", "entities": ["Klushino"]}"#;
pub(crate) const HOST: &str = "Host: localhost\r\n";

pub(crate) struct Served {
    child: Child,
    pub(crate) address: String,
    log: Receiver<String>,
}

impl Served {
    fn start(folder: &Folder, args: &[&str]) -> Self {
        Self::on(SPACE, folder, args)
    }

    pub(crate) fn on(graph: &str, folder: &Folder, args: &[&str]) -> Self {
        Self::with(folder, &[&["--graph", graph], args].concat())
    }

    pub(crate) fn with(folder: &Folder, args: &[&str]) -> Self {
        let mut command = folder.command(&[&["serve", "--listen", "127.0.0.1:0"], args].concat());
        let mut child = command.env_remove("PGR_TOKEN").stderr(Stdio::piped()).spawn().unwrap();
        let (lines, (sender, log)) = (BufReader::new(child.stderr.take().unwrap()).lines(), channel());
        spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
        let mut served = Self { child, address: String::new(), log };
        served.address = served.await_log("Listening on http://").trim_end_matches('/').to_owned();
        served
    }

    /// The rest of the next line of the log that starts so.
    pub(crate) fn await_log(&mut self, start: &str) -> String {
        let mut passed = Vec::new();
        while let Ok(line) = self.log.recv_timeout(Duration::from_secs(300)) {
            match line.strip_prefix(start) {
                Some(rest) => return rest.to_owned(),
                None => passed.push(line),
            }
        }
        panic!("the log has no {start:?}: {passed:?}")
    }

    /// Sends all of a request but its body.
    fn open(&self, route: &str, headers: &str, length: usize) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        write!(stream, "{route} HTTP/1.1\r\n{headers}Connection: close\r\nContent-Length: {length}\r\n\r\n")
            .unwrap();
        stream
    }

    pub(crate) fn send(&self, route: &str, headers: &str, body: &str) -> (u16, Value) {
        finish(self.open(route, headers, body.len()), body)
    }

    pub(crate) fn post(&self, path: &str, body: Value) -> (u16, Value) {
        self.send(&format!("POST {path}"), HOST, &body.to_string())
    }

    pub(crate) fn get(&self, path: &str) -> Value {
        self.send(&format!("GET {path}"), HOST, "").1
    }

    fn await_requests(&self, count: usize) {
        while self.get("/v1/health")["requests"] != count {
            sleep(Duration::from_millis(10));
        }
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn finish(mut stream: TcpStream, body: &str) -> (u16, Value) {
    stream.write_all(body.as_bytes()).unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    let (head, body) = response.split_once("\r\n\r\n").unwrap();
    let body: Value = serde_json::from_str(body).unwrap();
    let version = head.lines().find_map(|line| line.strip_prefix("pgr-data-version: "));
    assert_eq!(version, body["data_version"].as_str());
    (head[9..12].parse().unwrap(), body)
}

/// A reply without the one field that only a server gives.
pub(crate) fn unversioned((status, mut reply): (u16, Value)) -> Value {
    assert_eq!(status, 200, "{reply}");
    reply.as_object_mut().unwrap().shift_remove("data_version").unwrap();
    reply
}

#[test]
fn the_routes_give_the_commands_records() {
    let folder = Folder::new();
    let served = Served::start(&folder, &[]);
    let printed = |args: &[&str], input| {
        folder.pgr(&[args, &["--graph", SPACE, "--format", "json"]].concat(), input).json()
    };

    let verified = printed(&["verify", "--input", "-"], CLAIM);
    assert_eq!(unversioned(served.send("POST /v1/verify", HOST, CLAIM)), verified);
    let program = verified["program"].as_str().unwrap();
    assert_eq!(
        unversioned(served.post("/v1/run", json!({ "program": program }))),
        printed(&["run", "-"], program)
    );
    let checked = served.post("/v1/check", json!({ "document": "\nIo orbits Mars." })).1;
    assert_eq!(checked["records"][0], printed(&["check", "-"], "\nIo orbits Mars."));
    assert_eq!(checked["summary"]["refuted"], 1);
    let answer = json!({ "question": "What is Io?", "document": "It orbits Mars. Anything else?" });
    let checked = served.post("/v1/check", answer).1;
    assert_eq!(checked["records"][0]["findings"][0]["actual"], "Jupiter");
    assert_eq!((&checked["summary"]["no_fact"], &checked["summary"]["unknown"]), (&json!(1), &json!(0)));
    assert_eq!(served.post("/v1/check", json!({ "question": 1, "document": "" })).0, 400);

    let question = json!({ "question": "Who discovered Titan?" });
    let asked = unversioned(served.post("/v1/ask", question.clone()));
    assert_eq!(asked["answers"], json!(["Christiaan Huygens"]));
    let (status, batch) =
        served.post("/v1/batch", json!({ "rows": [question, 7, CLAIM.parse::<Value>().unwrap()] }));
    assert_eq!((status, &batch["records"][0], &batch["records"][2]), (200, &asked, &verified));
    assert_eq!(batch["records"][1]["verdict"], "error");

    let found = served.send("GET /v1/entities?name=neil+armstrong&facts=2", HOST, "").1;
    assert_eq!(found["entities"][0]["facts"].as_array().unwrap().len(), 2);
}

#[test]
fn a_bad_request_gets_its_status_and_a_message() {
    let served = Served::start(&Folder::new(), &["--max-body", "200"]);
    for (route, body, status) in [
        ("POST /v1/verify", "{", 400),
        ("POST /v1/batch", "[]", 400),
        ("POST /v1/ask", CLAIM, 400),
        ("GET /v1/entities?name=Io&limit=x", "", 400),
        ("GET /v1/nothing", "", 404),
        ("GET /v1/verify", "", 405),
        ("POST /v1/verify", &" ".repeat(201), 413),
        ("POST /v1/verify", r#"{"claim": " "}"#, 422),
        ("POST /v1/run", r#"{"program": "import os"}"#, 422),
        ("POST /v1/verify", r#"{"claim": "Io orbits Mars.", "data": []}"#, 422),
        ("POST /v1/check/stream", "", 400),
        ("POST /v1/check/stream", r#"{"text": 1}"#, 400),
        ("GET /v1/entities?name=Io&limit=101", "", 422),
    ] {
        let reply = served.send(route, HOST, body);
        assert_eq!((reply.0, reply.1["error"].is_string()), (status, true), "{route} {body}: {}", reply.1);
    }
}

#[test]
fn only_this_host_this_site_and_this_token_are_served() {
    let folder = Folder::new();
    folder.write("token", "sesame\r\n");
    let served = Served::start(&folder, &["--token-file", "token", "--allow-host", "proxy.example"]);
    for (headers, token, status) in [
        ("Host: 127.0.0.1:80", "sesame", 200),
        ("Host: [::1]:80\r\nOrigin: http://[::1]:80", "sesame", 200),
        ("Host: Proxy.example:443", "sesame", 200),
        ("Host: localhost", "sesam", 401),
        ("Host: localhost", "", 401),
        ("Host: localhost.example", "sesame", 403),
        ("Host: localhost\r\nOrigin: http://other.example", "sesame", 403),
        ("Host: localhost\r\nSec-Fetch-Site: same-site", "sesame", 403),
    ] {
        let headers = format!("{headers}\r\nAuthorization: Bearer {token}\r\n");
        assert_eq!(served.send("GET /v1/entities?name=Io", &headers, "").0, status, "{headers}");
    }
    assert_eq!(served.send("GET /v1/health", HOST, "").0, 200);
    assert_eq!(served.send("GET /", "Host: other.example\r\n", "").0, 403);
}

#[test]
fn an_address_beyond_loopback_needs_a_token_or_a_flag() {
    let folder = Folder::new();
    // The graph is absent, so that nothing ever listens there.
    let refusal = |args: &[&str]| {
        let mut command =
            folder.command(&[&["serve", "--graph", "absent.tsv", "--listen", "0.0.0.0:0"], args].concat());
        command.env_remove("PGR_TOKEN");
        crate::Ran::of(command, "").stderr
    };
    assert!(refusal(&[]).contains("--no-token"));
    assert!(refusal(&["--no-token"]).contains("absent.tsv"));
}

#[test]
fn a_request_names_no_file_and_no_server() {
    let (folder, model) = (Folder::new(), mock::Server::scripted([Answer::says("")]));
    folder.write("other.tsv", "Io\torbits\tMars\n");
    let served = Served::start(&folder, &[]);
    let row = json!({ "claim": "Io orbits Mars.", "graph": "other.tsv", "method": "llm", "llm_url": model.url(), "llm_model": "m" });
    assert_eq!(served.post("/v1/verify", row).1["verdict"], "refuted");
    assert_eq!(
        served.post("/v1/check", json!({ "document": "other.tsv" })).1["records"][0]["claim"],
        "other.tsv"
    );
    assert!(model.seen().is_empty());
}

#[test]
fn a_slow_body_and_slow_work_run_out_of_time() {
    let model = mock::Server::scripted([Answer::Stall]);
    let chat = ["--method", "llm", "--llm-url", &model.url(), "--llm-model", "m"];
    let served = Served::start(&Folder::new(), &[&chat[..], &["--timeout", "1"]].concat());
    let unfinished = served.open("POST /v1/verify", HOST, 99);
    assert_eq!(served.send("POST /v1/verify", HOST, CLAIM).0, 504);
    assert_eq!(finish(unfinished, "").0, 408);
}

#[test]
fn a_full_queue_refuses() {
    let model = mock::Server::scripted([Answer::Stall]);
    let chat = ["--method", "llm", "--llm-url", &model.url(), "--llm-model", "m"];
    let served = Served::start(&Folder::new(), &[&chat[..], &["--threads", "1", "--queue", "0"]].concat());
    let mut running = served.open("POST /v1/verify", HOST, CLAIM.len());
    running.write_all(CLAIM.as_bytes()).unwrap();
    served.await_requests(1);
    assert_eq!(served.send("GET /v1/entities?name=Io", HOST, "").0, 503);
}

#[test]
fn stalled_uploads_keep_nobody_waiting_and_a_crowd_of_them_gives_way() {
    let served = Served::start(&Folder::new(), &["--threads", "1", "--queue", "0"]);
    let stall = |_| served.open("POST /v1/verify", HOST, CLAIM.len());
    let mut stalled = Vec::from_iter((0..300).map(stall));
    assert_eq!(served.send("POST /v1/verify", HOST, CLAIM).0, 200);
    assert_eq!(finish(stalled.pop().unwrap(), CLAIM).0, 200);

    stalled.extend((0..100).map(stall));
    stalled.iter().for_each(|stream| stream.set_nonblocking(true).unwrap());
    let answered = stalled.iter().cycle().find(|stream| stream.peek(&mut [0]).is_ok()).unwrap();
    answered.set_nonblocking(false).unwrap();
    let (status, reply) = finish(answered.try_clone().unwrap(), "");
    assert!(status == 408 && reply["error"].as_str().unwrap().contains("stalled"), "{reply}");
}

#[test]
fn sigterm_lets_a_request_finish() {
    let mut served = Served::start(&Folder::new(), &[]);
    let mut running = served.open("POST /v1/verify", &format!("{HOST}Expect: 100-continue\r\n"), CLAIM.len());
    running.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).unwrap();

    Command::new("sh").args(["-c", &format!("kill -TERM {}", served.child.id())]).status().unwrap();
    while TcpStream::connect(&served.address).is_ok() {
        sleep(Duration::from_millis(10));
    }
    assert_eq!(finish(running, CLAIM).1["verdict"], "refuted");
    assert!(served.child.wait().unwrap().success());
}
