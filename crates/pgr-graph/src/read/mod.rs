//! Readers for graph files. A format is one module, and one line in [`FORMATS`].

mod date_order;
mod delimited;
mod header;
mod rdf;
mod rows;
mod text;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use crate::name::unquoted;
use crate::term::Term;
use crate::{GraphError, Value};

/// How much of a file is looked at to tell its format.
const SAMPLE_BYTES: u64 = 64 << 10;

/// Tried in order. A file that none recognises is read as delimited text.
const FORMATS: &[Format] = &[Format { recognises: rdf::recognises, read: rdf::read }];

/// How graph files are read. The default tells everything from the file's name and content.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {}

struct Format {
    recognises: fn(&Input) -> bool,
    read: fn(Input, &mut dyn Sink) -> Result<(), GraphError>,
}

/// A file about to be read.
struct Input<'a> {
    path: &'a Path,
    /// In lower case.
    extension: String,
    /// The start of the text.
    sample: String,
    /// The whole text, as UTF-8 without a byte-order mark.
    text: Box<dyn BufRead>,
}

/// Where a reader puts what it reads.
pub(crate) trait Sink {
    fn edge(&mut self, head: Term, relation: Term, tail: Term);

    /// Names a node or relation.
    fn label(&mut self, subject: Term, role: LabelRole, text: &str, language: Option<&str>);

    /// Gives a term the value that its type or its file implies, where its text alone does not.
    fn value(&mut self, term: Term, value: Value);

    /// A spelling for a blank node that no other has, in this file or another.
    fn new_blank(&mut self) -> String;

    /// A triple of plain texts: an edge, or a label if the relation is spelt as one.
    fn text_triple(&mut self, [head, relation, tail]: [&str; 3]) {
        match LabelRole::of(relation) {
            Some(role) => self.label(Term::Text(head), role, unquoted(tail), None),
            None => self.edge(Term::Text(head), Term::Text(relation), Term::Text(tail)),
        }
    }
}

/// What a label is to its subject, best name first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum LabelRole {
    Preferred,
    Name,
    Alias,
}

impl LabelRole {
    /// The role, if this relation gives names instead of edges.
    fn of(relation: &str) -> Option<Self> {
        match relation {
            "skos:prefLabel" | "http://www.w3.org/2004/02/skos/core#prefLabel" => Some(Self::Preferred),
            "rdfs:label" | "http://www.w3.org/2000/01/rdf-schema#label" => Some(Self::Name),
            "skos:altLabel" | "http://www.w3.org/2004/02/skos/core#altLabel" => Some(Self::Alias),
            _ => None,
        }
    }
}

pub(crate) fn read_file(path: &Path, _options: &ReadOptions, sink: &mut dyn Sink) -> Result<(), GraphError> {
    let failed = |cause| GraphError::read(path, cause);
    let (start, bytes) = File::open(path).and_then(peek).map_err(failed)?;
    let decoded = text::decode(&start, bytes).map_err(|problem| GraphError::bad_file(path, problem))?;
    let (sample, text) = peek(decoded).map_err(failed)?;
    let input = Input {
        path,
        extension: path.extension().unwrap_or_default().to_string_lossy().to_lowercase(),
        sample: String::from_utf8_lossy(&sample).into_owned(),
        text: Box::new(BufReader::new(text)),
    };
    match FORMATS.iter().find(|format| (format.recognises)(&input)) {
        Some(format) => (format.read)(input, sink),
        None => delimited::read(input, sink),
    }
}

/// The start of a stream, and the whole of it. It never seeks, so pipes can be read.
fn peek<R: Read>(mut stream: R) -> io::Result<(Vec<u8>, impl Read)> {
    let mut start = Vec::new();
    stream.by_ref().take(SAMPLE_BYTES).read_to_end(&mut start)?;
    Ok((start.clone(), Cursor::new(start).chain(stream)))
}
