//! What a real endpoint will not do on demand.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use pgr_graph::{Credentials, Direction, Endpoint, Graph, GraphError, ReadOptions, RelationId};
use serde_json::{Value, json};

use crate::options;

fn iri(name: impl std::fmt::Display) -> Value {
    json!({ "type": "uri", "value": format!("http://example.org/{name}") })
}

fn results(rows: impl IntoIterator<Item = Value>) -> String {
    json!({ "head": {}, "results": { "bindings": rows.into_iter().collect::<Vec<_>>() } }).to_string()
}

fn http(status: &str, body: &str) -> String {
    format!("HTTP/1.1 {status}\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{body}", body.len())
}

/// Answers each request, given as its head and its query, until the tests end.
fn serve(answer: impl Fn(&str, &str) -> String + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/sparql", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten().map(BufReader::new) {
            let mut head = String::new();
            while stream.read_line(&mut head).unwrap() > 2 {}
            let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
            let mut form = String::new();
            stream.by_ref().take(length.parse().unwrap()).read_to_string(&mut form).unwrap();
            let form = form.strip_prefix("query=").unwrap().replace('+', " ");
            let query = percent_encoding::percent_decode_str(&form).decode_utf8().unwrap();
            _ = stream.get_mut().write_all(answer(&head, &query).as_bytes());
        }
    });
    url
}

/// The rows of `hub`'s edges from `first` on, under a cap of three that nothing announces.
fn capped(first: usize, total: usize) -> String {
    results((first..total).take(3).map(|end| json!({ "n": iri("hub"), "x": iri(end) })))
}

fn offset(query: &str) -> usize {
    query.rsplit_once("OFFSET ").map_or(0, |(_, offset)| offset.parse().unwrap())
}

/// A store in which `hub` has seven edges. `edges` answers the queries for them.
fn store(query: &str, edges: impl Fn(&str) -> String) -> String {
    let rows = match query {
        _ if query.contains("DISTINCT ?n ?x") => return edges(query),
        _ if query.contains("DISTINCT ?s ?p ?o") => vec![json!({}); 3],
        _ if query.contains("DISTINCT ?p WHERE") => vec![json!({ "p": iri("has") })],
        _ if query.contains("COUNT") => {
            vec![json!({ "n": iri("hub"), "p": iri("has"), "out": { "type": "literal", "value": "7" } })]
        }
        _ if query.contains("<http://example.org/hub>") => vec![json!({ "o": iri("hub") })],
        _ => Vec::new(),
    };
    http("200 OK", &results(rows))
}

fn count_edges(url: &str, options: &ReadOptions) -> Result<usize, GraphError> {
    let endpoint = Endpoint::open(url, options)?;
    let hub = endpoint.find_spellings(&["http://example.org/hub"])?.concat();
    Ok(endpoint.edges(&hub, RelationId(0), Direction::Forward, 100)?.len())
}

fn whole(query: &str) -> String {
    http("200 OK", &capped(offset(query), 7))
}

#[test]
fn a_silent_cap_is_paged() {
    assert_eq!(count_edges(&serve(|_, query| store(query, whole)), &ReadOptions::default()).unwrap(), 7);
}

#[test]
fn a_reply_that_is_not_whole_is_an_error() {
    type Fault = fn(&str) -> String;
    let faults: [(Fault, &str); 9] = [
        (|_| http("200 OK", &capped(0, 7)), "pages overlap"),
        (|_| http("200 OK", &capped(0, 2)), "counted 7 edges and sent 2"),
        (|_| http("200 OK", &capped(0, 2)[..90]), "cut off"),
        (|_| http("200 OK", &(capped(0, 2) + "\n!!! timed out")), "cut off"),
        (|_| http("200 OK\r\nX-SQL-State: S1TAT", &capped(0, 2)), "S1TAT"),
        (|_| http("429 Slow\r\nRetry-After: 9999", "\x1b[2J"), "HTTP 429: \\u{1b}"),
        (|_| http("200 OK", &results(vec![json!({}); 100_002])), "ignores LIMIT"),
        (|_| http("500 Oops", "timed out"), "HTTP 500: timed out"),
        (|_| http("301 Moved\r\nLocation: /elsewhere", ""), "redirects to /elsewhere"),
    ];
    for (fault, expected) in faults {
        let message = count_edges(&serve(move |_, query| store(query, fault)), &ReadOptions::default())
            .unwrap_err()
            .to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_reply_has_a_greatest_size() {
    let url = serve(|_, _| http("200 OK", &" ".repeat(257 << 20)));
    let message = Endpoint::open(&url, &ReadOptions::default()).unwrap_err().to_string();
    assert!(message.ends_with("past the limit of 256 MiB in a reply"), "{message}");
}

#[test]
fn a_busy_server_is_asked_again() {
    let is_busy = AtomicBool::new(true);
    let url = serve(move |_, query| {
        if is_busy.swap(false, Ordering::Relaxed) {
            http("503 Busy\r\nRetry-After: 0", "")
        } else {
            store(query, whole)
        }
    });
    assert_eq!(count_edges(&url, &ReadOptions::default()).unwrap(), 7);
}

#[test]
fn credentials_are_sent_and_never_shown() {
    let url = serve(|head, query| match head.lines().find_map(|line| line.strip_prefix("authorization: ")) {
        Some("Basic bWU6b3Blbg==" | "Bearer open") => store(query, whole),
        other => http("401 No", &format!("{other:?} is wrong")),
    });
    let with = |credentials| options(|options| options.endpoint.credentials = Some(credentials));
    assert!(count_edges(&url, &with(Credentials::Basic("me".into(), "open".into()))).is_ok());
    assert!(count_edges(&url, &with(Credentials::Bearer("open".into()))).is_ok());
    let wrong = with(Credentials::Bearer("hunter2".into()));
    for url in [url.clone(), format!("{url}?key=hunter2"), url.replace("//", "//me:hunter2@")] {
        let message = format!("{} {wrong:?}", count_edges(&url, &wrong).unwrap_err());
        assert!(message.contains("PGR_SPARQL_USER") && !message.contains("hunter2"), "{message}");
    }
}

#[test]
fn a_server_that_asks_for_a_digest_gets_one() {
    let url = serve(|head, query| match head.contains("authorization: Digest username=\"me\"") {
        true if head.contains("uri=\"/sparql\"") && !head.contains("open") => store(query, whole),
        _ if head.contains("authorization: Basic") => http("401 No", ""),
        _ => http("401 No\r\nWWW-Authenticate: Digest realm=\"SPARQL\", nonce=\"n\", qop=\"auth\"", ""),
    });
    let login = |user: &str| {
        options(|options| options.endpoint.credentials = Some(Credentials::Basic(user.into(), "open".into())))
    };
    assert_eq!(count_edges(&url, &login("me")).unwrap(), 7);
    assert!(count_edges(&url, &login("you")).unwrap_err().to_string().contains("HTTP 401"));
}

#[test]
fn the_user_agent_can_be_set() {
    let url = serve(|head, query| match head.contains("user-agent: mine (me@example.org)") {
        true => store(query, whole),
        false => http("403 No", "Please set a User-Agent"),
    });
    let agent = |text: &str| options(|options| options.endpoint.user_agent = Some(text.into()));
    assert_eq!(count_edges(&url, &agent("mine (me@example.org)")).unwrap(), 7);
    for options in [ReadOptions::default(), agent("two\r\nlines")] {
        assert!(count_edges(&url, &options).unwrap_err().to_string().contains("PGR_SPARQL_USER_AGENT"));
    }
}

#[test]
fn a_store_too_large_to_list_its_relations_is_asked_for_those_it_declares() {
    let failing = |failure: &'static str| {
        serve(move |_, query| match query {
            _ if query.contains("?p a ?c") => http("200 OK", &results([json!({ "p": iri("has") })])),
            _ if query.contains("DISTINCT ?p WHERE") => http(failure, &results([])),
            _ if query.contains("?l") => http("200 OK", &results([])),
            _ => store(query, whole),
        })
    };
    assert_eq!(count_edges(&failing("200 OK\r\nX-SQL-State: S1TAT"), &ReadOptions::default()).unwrap(), 7);
    assert!(count_edges(&failing("500 Oops"), &ReadOptions::default()).is_err());
}

#[test]
fn a_wikibase_s_first_of_january_is_a_year_and_a_triple_is_a_node() {
    let url = serve(|_, query| {
        let time = json!({ "type": "literal", "value": "1929-01-01T00:00:00Z", "datatype": "http://www.w3.org/2001/XMLSchema#dateTime" });
        let triple = json!({ "type": "triple", "value": { "subject": iri("a"), "predicate": iri("b"), "object": iri("c") } });
        let rows = match query {
            _ if query.contains("directClaim") => vec![json!({ "p": iri("has"), "n": iri("P1") })],
            _ if query.contains("DISTINCT ?s ?p ?o") => vec![json!({ "o": triple }); 3],
            _ if query.contains("DISTINCT ?n ?x") => {
                [time, triple].map(|end| json!({ "n": iri("hub"), "x": end })).into()
            }
            _ => Vec::new(),
        };
        http("200 OK", &results(rows))
    });
    let endpoint = Endpoint::open(&url, &ReadOptions::default()).unwrap();
    let tails =
        Vec::from_iter(endpoint.sample(RelationId(0), usize::MAX).unwrap().iter().map(|edge| edge.tail));
    let values =
        endpoint.nodes(&tails).unwrap().into_iter().map(|node| node.value.map(|value| value.to_string()));
    assert_eq!(Vec::from_iter(values), [None, Some("1929".to_owned())]);
}
