//! One small input for each kind of fault that real files have shown, with the verdicts that are right for it.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::Value;

use crate::mock::{Answer, Server};
use crate::{Folder, records};

#[derive(Deserialize)]
struct Case {
    id: String,
    files: BTreeMap<String, String>,
    args: Vec<String>,
    /// The verdicts that are allowed, or for `check` a list of them for each record.
    expect: Vec<Value>,
}

fn holds(case: &Case) -> bool {
    let folder = Folder::new();
    for (name, text) in &case.files {
        let binary = text.strip_prefix("base64:").map(|encoded| BASE64_STANDARD.decode(encoded).unwrap());
        folder.write(name, binary.unwrap_or_else(|| text.clone().into_bytes()));
    }
    let reply = case.files.get("reply.txt").cloned().unwrap_or_default();
    let server = Server::start(move |_| Answer::says(&reply));
    let args = Vec::from_iter(case.args.iter().map(|arg| arg.replace("{MOCK}", &server.url())));
    let found = records(&folder.pgr(&Vec::from_iter(args.iter().map(String::as_str)), "").stdout);
    let expected = if args[0] == "check" { case.expect.clone() } else { vec![case.expect.clone().into()] };
    let is_allowed =
        |(record, allowed): (&Value, &Value)| allowed.as_array().unwrap().contains(&record["verdict"]);
    found.len() == expected.len() && found.iter().zip(&expected).all(is_allowed)
}

#[test]
fn each_known_kind_of_fault_gets_a_right_verdict() {
    let cases = include_str!("cases.jsonl").lines().map(|line| serde_json::from_str::<Case>(line).unwrap());
    let failing = Vec::from_iter(cases.filter(|case| !holds(case)).map(|case| case.id));
    assert_eq!(failing, [""; 0]);
}
