//! SARIF 2.1.0, which code scanning shows beside the words themselves.

use std::path::{MAIN_SEPARATOR, Path};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::problem::{Origin, Problem};

const RULES: [(&str, &str); 4] = [
    ("refuted", "The data contradicts this fact."),
    ("unknown", "The data does not settle this fact."),
    ("text", "The text fails as a whole."),
    ("error", "The text could not be checked."),
];
const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub(crate) fn log(results: Vec<Value>) -> Value {
    let rules = RULES.map(|(id, text)| json!({ "id": id, "shortDescription": { "text": text } }));
    let driver = json!({ "name": "pgr", "version": env!("CARGO_PKG_VERSION"), "rules": rules });
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{ "tool": { "driver": driver }, "columnKind": "unicodeCodePoints", "results": results }],
    })
}

pub(crate) fn result(origin: &Origin<'_>, problem: &Problem) -> Value {
    let (file, mut message, mut fix) = (json!({ "uri": uri(origin.file) }), problem.message.clone(), None);
    let region = match (origin.row_line, &problem.words) {
        // A row's text is a string within its line, and has lines and columns of its own.
        (Some(line), words) => {
            let at = words.as_ref().map(|words| format!(":{}:{}", words.start[0], words.start[1]));
            message = format!("{}{}: {message}", origin.name, at.unwrap_or_default());
            json!({ "startLine": line })
        }
        (None, Some(words)) => {
            let region = json!({
                "startLine": words.start[0], "startColumn": words.start[1],
                "endLine": words.end[0], "endColumn": words.end[1], "snippet": { "text": words.text },
            });
            fix = (words.replacement.as_ref())
                .map(|text| json!({ "deletedRegion": region, "insertedContent": { "text": text } }));
            region
        }
        (None, None) => json!({ "startLine": 1 }),
    };
    let mut result = json!({
        "ruleId": problem.rule,
        "level": if problem.is_failure { "error" } else { "note" },
        // Bare brackets would make a link.
        "message": { "text": message.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]") },
        "locations": [{ "physicalLocation": { "artifactLocation": file, "region": region } }],
    });
    if let Some(fix) = fix {
        result["fixes"] =
            json!([{ "artifactChanges": [{ "artifactLocation": file, "replacements": [fix] }] }]);
    }
    result
}

fn uri(path: &Path) -> String {
    let text = path.strip_prefix(".").unwrap_or(path).to_string_lossy().replace(MAIN_SEPARATOR, "/");
    let scheme = if path.is_absolute() { "file:///" } else { "" };
    format!("{scheme}{}", utf8_percent_encode(text.trim_start_matches('/'), ESCAPED_IN_PATHS))
}
