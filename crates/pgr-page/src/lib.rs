//! The web page of pgr, and records as self-contained HTML.
//!
//! The page, a report and a notebook's view all draw a record with the same scripts in `assets`.

mod markdown;

use pgr::Record;
use pgr::drawing::Drawing;
use pgr::program::is_unprintable;
use serde::Serialize;
use serde_json::{Value, json};

use self::markdown::Part;

macro_rules! assets {
    ($($name:literal),+) => {
        concat!($(include_str!(concat!("../assets/", $name))),+)
    };
}

const STYLE: &str = assets!("style.css");
const LAYOUT: &str =
    concat!("/*! dagre and graphlib\n", assets!("vendor/LICENSE"), "*/\n", assets!("vendor/dagre.min.js"));
const VIEWS: &str = assets!(
    "dom.js",
    "facts.js",
    "graph.js",
    "program.js",
    "record.js",
    "markdown.js",
    "score.js",
    "document.js"
);
const SCRIPT: &str = "text/javascript; charset=utf-8";

/// A file of the page.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct File {
    /// Where the page expects it.
    pub path: &'static str,
    /// Its `Content-Type`.
    pub media_type: &'static str,
    /// Its text.
    pub content: &'static str,
}

/// The page. It asks for nothing but these files and the routes under `/v1`.
pub const FILES: &[File] = &[
    File { path: "/", media_type: "text/html; charset=utf-8", content: assets!("index.html") },
    File { path: "/icon.svg", media_type: "image/svg+xml", content: assets!("icon.svg") },
    File { path: "/style.css", media_type: "text/css; charset=utf-8", content: STYLE },
    File { path: "/layout.js", media_type: SCRIPT, content: LAYOUT },
    File { path: "/views.js", media_type: SCRIPT, content: VIEWS },
    File {
        path: "/app.js",
        media_type: SCRIPT,
        content: assets!("address.js", "api.js", "data.js", "entity.js", "form.js", "result.js", "app.js"),
    },
];

/// A record as JSON, with its [`Drawing`] under `drawing`. In a document, each fault has its `source` there.
pub fn drawn(record: &Record) -> Value {
    let mut value = json!(record);
    let drawing = Drawing::of(record);
    value["drawing"] = json!(drawing);
    if let Some(place) = &record.place {
        for (index, fault) in drawing.faults.iter().enumerate() {
            value["drawing"]["faults"][index]["source"] = json!(place.locate(fault.span));
        }
    }
    value
}

/// A document and its corrected text as trees of Markdown's blocks, whose text has its span in the source.
#[derive(Serialize)]
pub struct DrawnDocument {
    document: Vec<Part>,
    corrected: Option<Vec<Part>>,
}

impl DrawnDocument {
    /// A `corrected` text that is the same as the `document` gets no tree.
    pub fn new(document: &str, corrected: Option<&str>) -> Self {
        let corrected = corrected.filter(|&corrected| corrected != document);
        Self { document: markdown::parts(document), corrected: corrected.map(markdown::parts) }
    }
}

/// One HTML file that shows [`drawn`] records: those of a `document`'s sentences, or else a single one.
pub fn standalone(title: &str, document: Option<&str>, records: &[Value]) -> String {
    match document {
        Some(document) => standalone_answer(title, document, None, records),
        None => file(title, json!({}), records),
    }
}

/// One HTML file that shows a `document` with the [`drawn`] records of its sentences, and its `corrected` text.
pub fn standalone_answer(title: &str, document: &str, corrected: Option<&str>, records: &[Value]) -> String {
    file(
        title,
        json!({ "corrected": corrected, "drawing": DrawnDocument::new(document, corrected) }),
        records,
    )
}

fn file(title: &str, mut data: Value, records: &[Value]) -> String {
    (data["title"], data["records"]) = (json!(title), json!(records));
    let items: String = records.iter().map(item).collect();
    // In JSON these can stand only inside strings, where an escape means the same and ends no element.
    let data = replace(&data.to_string(), |character| {
        (character == '<' || is_unprintable(character)).then(|| format!("\\u{:04x}", u32::from(character)))
    });
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>{STYLE}</style>
<main id="report"><ol class="plain">
{items}</ol></main>
<script id="data" type="application/json">{data}</script>
<script>{LAYOUT}</script>
<script>{VIEWS}{start}</script>
</html>
"#,
        title = escaped(title),
        start = assets!("report.js"),
    )
}

/// What a reader that runs no scripts shows of a record.
fn item(record: &Value) -> String {
    let list = |name| record[name].as_array().into_iter().flatten();
    let text =
        |names: [&str; 2]| escaped(names.iter().find_map(|name| record[name].as_str()).unwrap_or_default());
    let joined = |items: &Value, between| {
        escaped(
            &Vec::from_iter(items.as_array().into_iter().flatten().filter_map(Value::as_str)).join(between),
        )
    };
    let place = record.get("line").map(|line| format!("{line}:{} ", record["column"])).unwrap_or_default();
    let result = record.get("answers").map_or_else(|| text(["verdict"; 2]), |answers| joined(answers, "; "));
    let result = if record["factual"] == false { "no fact".to_owned() } else { result };
    let corrections = list("findings").filter_map(|finding| {
        let (words, actual) = (escaped(finding["text"].as_str()?), escaped(finding["actual"].as_str()?));
        Some(format!("<li>“{words}”: the data has {actual}</li>"))
    });
    let facts = list("evidence").map(|fact| format!("<li>{}</li>", joined(fact, " → ")));
    let facts: String = corrections.chain(facts).collect();
    let (claim, cause) = (text(["claim", "question"]), text(["error", "reason"]));
    format!("<li>{place}<strong>{result}</strong> {claim} <em>{cause}</em><ul>{facts}</ul></li>\n")
}

fn escaped(text: &str) -> String {
    replace(text, |character| match character {
        '<' | '>' | '&' => Some(format!("&#{};", u32::from(character))),
        _ => is_unprintable(character).then(|| character.escape_default().to_string()),
    })
}

fn replace(text: &str, replacement: impl Fn(char) -> Option<String>) -> String {
    let mut replaced = String::with_capacity(text.len());
    for character in text.chars() {
        match replacement(character) {
            Some(other) => replaced.push_str(&other),
            None => replaced.push(character),
        }
    }
    replaced
}
