//! RDF: Turtle, N-Triples, TriG, N-Quads and RDF/XML. Named graphs are merged.

use std::collections::HashMap;
use std::path::Path;

use oxrdf::vocab::xsd;
use oxrdf::{BlankNode, Literal, NamedOrBlankNode};
use oxrdfio::{RdfFormat, RdfParseError, RdfParser};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::{Input, LabelRole, Sink};
use crate::term::Term;
use crate::{GraphError, Value};

const ESCAPED_IN_PATHS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'-').remove(b'_');

pub(super) fn recognises(input: &Input) -> bool {
    format(input).is_some()
}

fn format(input: &Input) -> Option<RdfFormat> {
    match input.extension.as_str() {
        "ttl" | "n3" => Some(RdfFormat::Turtle),
        "nt" => Some(RdfFormat::NTriples),
        "nq" => Some(RdfFormat::NQuads),
        "trig" => Some(RdfFormat::TriG),
        "rdf" | "owl" => format_of_text(&input.sample).or(Some(RdfFormat::RdfXml)),
        _ => format_of_text(&input.sample),
    }
}

fn format_of_text(sample: &str) -> Option<RdfFormat> {
    let line = sample.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'))?;
    let starts = |openings: &[&str]| openings.iter().any(|opening| line.starts_with(opening));
    if starts(&["<?xml", "<rdf:RDF"]) {
        return Some(RdfFormat::RdfXml);
    }
    let declares =
        starts(&["@prefix", "@base", "PREFIX ", "prefix ", "BASE ", "base "]) && line.contains('<');
    let states = starts(&["<", "_:"]) && line.contains('>') && line.ends_with(['.', ';']);
    // TriG includes Turtle and N-Triples.
    (declares || states).then_some(RdfFormat::TriG)
}

pub(super) fn read(input: Input, sink: &mut dyn Sink) -> Result<(), GraphError> {
    let path = input.path;
    let parser = RdfParser::from_format(format(&input).unwrap_or(RdfFormat::Turtle));
    let parser = parser.clone().with_base_iri(file_url(path)).unwrap_or(parser);
    // The parser's own names for blank nodes are random, and two files may use the same ones.
    let mut blanks: HashMap<BlankNode, String> = HashMap::new();
    for quad in parser.for_reader(input.text) {
        let quad = quad.map_err(|error| located(path, error))?;
        let mut name_blank = |node: &BlankNode| {
            blanks.entry(node.clone()).or_insert_with(|| sink.new_blank());
        };
        if let NamedOrBlankNode::BlankNode(node) = &quad.subject {
            name_blank(node);
        }
        if let oxrdf::Term::BlankNode(node) = &quad.object {
            name_blank(node);
        }
        let head = match &quad.subject {
            NamedOrBlankNode::NamedNode(node) => Term::Iri(node.as_str()),
            NamedOrBlankNode::BlankNode(node) => Term::Blank(&blanks[node]),
        };
        let relation = quad.predicate.as_str();
        let tail = match &quad.object {
            oxrdf::Term::NamedNode(node) => Term::Iri(node.as_str()),
            oxrdf::Term::BlankNode(node) => Term::Blank(&blanks[node]),
            oxrdf::Term::Literal(literal) => {
                if let Some(role) = LabelRole::of(relation) {
                    sink.label(head, role, literal.value(), literal.language());
                    continue;
                }
                if let Some(value) = padded_number(literal) {
                    sink.value(Term::Text(literal.value()), value);
                }
                Term::Text(literal.value())
            }
        };
        sink.edge(head, Term::Iri(relation), tail);
    }
    Ok(())
}

/// The year `0800` or the integer `007`, which without their types would be codes.
fn padded_number(literal: &Literal) -> Option<Value> {
    let is_padded = literal.value().trim_start_matches(['+', '-']).starts_with('0');
    let types = [xsd::G_YEAR, xsd::INTEGER, xsd::INT, xsd::LONG, xsd::NON_NEGATIVE_INTEGER, xsd::DECIMAL];
    let number: f64 =
        (is_padded && types.contains(&literal.datatype())).then(|| literal.value().parse().ok())??;
    number.is_finite().then_some(Value::Number(number))
}

fn file_url(path: &Path) -> String {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED_IN_PATHS))
}

fn located(path: &Path, error: RdfParseError) -> GraphError {
    match error {
        RdfParseError::Io(cause) => GraphError::read(path, cause),
        RdfParseError::Syntax(error) => {
            let message = error.to_string();
            match error.location() {
                Some(span) => {
                    // The parser's message starts with the position.
                    let problem = message.split_once(": ").map_or(message.as_str(), |(_, problem)| problem);
                    GraphError::bad_line(path, span.start.line + 1, problem)
                }
                None => GraphError::bad_file(path, message),
            }
        }
    }
}
