//! The RDF syntaxes that one thread reads: Turtle, TriG, RDF/XML and JSON-LD. Named graphs are merged.

use std::collections::HashMap;
use std::io::Read;

use oxrdf::BlankNode;
use oxrdfio::{JsonLdProfileSet, RdfFormat, RdfParseError, RdfParser, RdfSyntaxError};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::guard::{BoundedXml, JsonLd, Shallow, Turtle, Watch};
use super::input::Text;
use super::json_ld_keys::Keys;
use super::ntriples;
use super::reading::Reading;
use super::statement::{Statement, blank_nodes, without_triple_terms};
use crate::syntax::lines;
use crate::{FileFormat, GraphError, ReadOptions};

const ESCAPED_IN_PATHS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'-').remove(b'_');

/// How often a reader on one thread asks whether the disk is full.
const STATEMENTS_BETWEEN_CHECKS: usize = 1 << 16;

pub(super) fn format(text: &Text, options: &ReadOptions) -> Option<FileFormat> {
    let has_lines = || ntriples::is_shown_by(&text.sample);
    match (text.extension.as_str(), format_of_text(&text.sample)) {
        ("nt" | "nq", _) => Some(FileFormat::NTriples),
        // Dumps with bad lines are often N-Triples under Turtle's name, and a line is the least to lose.
        ("ttl" | "n3" | "trig", _) if options.skip_bad_lines && has_lines() => Some(FileFormat::NTriples),
        ("ttl" | "n3" | "trig", _) => Some(FileFormat::Turtle),
        (_, Some(FileFormat::Turtle)) if has_lines() => Some(FileFormat::NTriples),
        ("rdf" | "owl", None) => Some(FileFormat::RdfXml),
        (_, format) => format,
    }
}

fn format_of_text(sample: &str) -> Option<FileFormat> {
    let (_, line) = lines::numbered(sample, 1).find(|(_, line)| !line.starts_with('#'))?;
    let starts = |openings: &[&str]| openings.iter().any(|opening| line.starts_with(opening));
    if starts(&["<?xml", "<rdf:RDF", "<!--", "<!DOCTYPE rdf"]) {
        return Some(FileFormat::RdfXml);
    }
    let states = starts(&["<", "_:"]) && line.contains('>') && line.ends_with(['.', ';']);
    (is_declaration(line) || states).then_some(FileFormat::Turtle)
}

/// Whether a text with NUL bytes is RDF all the same, whose literals may hold any character.
pub(super) fn explains_nul_bytes(sample: &[u8]) -> bool {
    let before = sample.split(|byte| *byte == 0).next().and_then(|before| str::from_utf8(before).ok());
    before.is_some_and(|before| {
        let first = lines::numbered(before, 1).map(|(_, line)| line).find(|line| !line.starts_with('#'));
        before.contains(['"', '\''])
            && first
                .is_some_and(|line| is_declaration(line) || line.starts_with("_:") || line.starts_with('<'))
    })
}

pub(super) fn is_declaration(line: &str) -> bool {
    let openings = ["@prefix", "@base", "PREFIX ", "prefix ", "BASE ", "base "];
    openings.iter().any(|opening| line.starts_with(opening)) && line.contains('<')
}

/// TriG includes Turtle.
pub(super) fn read_turtle(file: &Reading, text: Text) -> Result<(), GraphError> {
    read(file, Shallow::new(text.bytes, Turtle::default()), RdfFormat::TriG, &Watch::of_each("a statement"))
}

pub(super) fn read_xml(file: &Reading, text: Text) -> Result<(), GraphError> {
    read(file, BoundedXml::new(text.bytes), RdfFormat::RdfXml, &Watch::of_each("a statement"))
}

/// The parser is given no means to fetch a remote context.
pub(super) fn read_json_ld(file: &Reading, text: Text) -> Result<(), GraphError> {
    let format = RdfFormat::JsonLd { profile: JsonLdProfileSet::empty() };
    let mut keys = Keys::new(Shallow::new(text.bytes, JsonLd::default()));
    read(file, &mut keys, format, &Watch::of_lines("a string"))?;
    keys.note().into_iter().for_each(|note| file.note(note));
    Ok(())
}

fn read(file: &Reading, bytes: impl Read, format: RdfFormat, watch: &Watch) -> Result<(), GraphError> {
    // The parser's own names for blank nodes are random.
    let mut numbers: HashMap<BlankNode, usize> = HashMap::new();
    let mut last_bad_line = None;
    file.with_sink(|sink| {
        for (count, quad) in parser(format, file).for_reader(watch.follow(bytes)).enumerate() {
            watch.note_result();
            match quad {
                Ok(quad) => {
                    for quad in without_triple_terms(quad) {
                        let blanks = blank_nodes(&quad).map(|node| {
                            let next = numbers.len() + 1;
                            Some(format!("_:b{}", numbers.entry(node?.clone()).or_insert(next)))
                        });
                        Statement::of(&quad, &blanks).add(sink);
                    }
                }
                Err(RdfParseError::Io(cause)) => return Err(watch.error(file.path, cause)),
                Err(RdfParseError::Syntax(error)) => match error.location().map(|span| span.start.line + 1) {
                    // Only Turtle's parser finds its feet again, at the end of the statement.
                    Some(line) if format == RdfFormat::TriG => {
                        if last_bad_line.replace(line) != Some(line) {
                            file.bad_line(line, problem(&error))?;
                        }
                    }
                    Some(line) => return Err(GraphError::bad_line(file.path, line, problem(&error))),
                    None if format == RdfFormat::RdfXml => {
                        return Err(GraphError::bad_line(file.path, watch.line(), problem(&error)));
                    }
                    None => return Err(GraphError::bad_file(file.path, problem(&error))),
                },
            }
            if count % STATEMENTS_BETWEEN_CHECKS == 0 {
                file.check()?;
            }
        }
        Ok(())
    })
}

/// A parser that resolves relative IRIs against the file's URL.
pub(super) fn parser(format: RdfFormat, file: &Reading) -> RdfParser {
    let on_disk = std::path::absolute(file.path).ok().filter(|_| file.held.is_none());
    let path = on_disk.unwrap_or_else(|| file.path.into());
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let url = format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED_IN_PATHS));
    let parser = RdfParser::from_format(format);
    parser.clone().with_base_iri(url).unwrap_or(parser)
}

pub(super) fn problem(error: &RdfSyntaxError) -> String {
    let message = error.to_string();
    if message.contains("LoadDocumentCallback") {
        return "its @context is at a URL, and nothing is fetched; put the context itself in the file"
            .to_owned();
    }
    // The parser's message starts with the position.
    let after_position = message.split_once(": ").filter(|_| error.location().is_some());
    after_position.map_or(message.as_str(), |(_, problem)| problem).chars().take(300).collect()
}
