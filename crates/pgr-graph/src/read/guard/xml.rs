//! Bounds the nesting and the entities of XML, and requires its end. The RDF/XML parser does none of these.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read};

use quick_xml::events::{BytesStart, Event};

use super::refusal;
use crate::limits;

/// Passes XML on one tag or text at a time, so that the last line read is the one that the parser is on.
pub(crate) struct BoundedXml<R> {
    events: quick_xml::Reader<Recorder<R>>,
    event: Vec<u8>,
    /// How much of the recorded piece has been passed on.
    passed: usize,
    depth: usize,
    /// The depths of the open elements that hold a triple.
    triples: Vec<usize>,
    entities: Entities,
}

impl<R: Read> BoundedXml<R> {
    pub(crate) fn new(bytes: R) -> Self {
        let events =
            quick_xml::Reader::from_reader(Recorder { bytes: BufReader::new(bytes), piece: Vec::new() });
        Self {
            events,
            event: Vec::new(),
            passed: 0,
            depth: 0,
            triples: Vec::new(),
            entities: Entities::default(),
        }
    }

    /// Records the next piece, which is empty at the end.
    fn advance(&mut self) -> io::Result<()> {
        self.event.clear();
        self.events.get_mut().piece.clear();
        self.passed = 0;
        let event = self.events.read_event_into(&mut self.event).map_err(|error| match error {
            quick_xml::Error::Io(cause) => io::Error::new(cause.kind(), cause.to_string()),
            other => refusal(other.to_string()),
        })?;
        let piece = &mut self.events.get_mut().piece;
        match event {
            Event::Start(_) if self.depth == limits::RDF_NESTING => {
                return Err(refusal(limits::too_deep(limits::RDF_NESTING)));
            }
            Event::Start(element) => {
                self.triples.extend(may_hold_triple(&element).then_some(self.depth));
                if self.triples.len() > limits::TRIPLE_NESTING {
                    return Err(refusal(limits::too_deep(limits::TRIPLE_NESTING)));
                }
                self.depth += 1;
            }
            Event::End(_) => {
                self.depth = self.depth.saturating_sub(1);
                self.triples.pop_if(|depth| *depth == self.depth);
            }
            Event::Eof if self.depth > 0 => {
                return Err(refusal("the file ends inside an element, so it is cut short"));
            }
            Event::DocType(text) => self.entities.declare(&String::from_utf8_lossy(&text)),
            // The text is UTF-8 by now, whatever it says of itself.
            Event::Decl(_) => {
                if let Some(at) = memchr::memmem::find(piece, b"encoding") {
                    piece.splice(at.., *b"?>");
                }
            }
            _ => {}
        }
        self.entities.expand(piece)
    }
}

impl<R: Read> Read for BoundedXml<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.passed == self.events.get_ref().piece.len() {
            self.advance()?;
        }
        let len = (&self.events.get_ref().piece[self.passed..]).read(buffer)?;
        self.passed += len;
        Ok(len)
    }
}

/// `rdf:parseType="Triple"`, which an entity may spell too.
fn may_hold_triple(element: &BytesStart) -> bool {
    element.attributes().with_checks(false).flatten().any(|attribute| {
        attribute.key.local_name().as_ref() == b"parseType"
            && (*attribute.value == *b"Triple" || attribute.value.contains(&b'&'))
    })
}

/// Keeps the bytes that are taken from it.
struct Recorder<R> {
    bytes: BufReader<R>,
    piece: Vec<u8>,
}

impl<R: Read> BufRead for Recorder<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.piece.len() > limits::LINE_BYTES {
            return Err(refusal(limits::too_long("a tag or a text")));
        }
        self.bytes.fill_buf()
    }

    fn consume(&mut self, len: usize) {
        self.piece.extend_from_slice(&self.bytes.buffer()[..len]);
        self.bytes.consume(len);
    }
}

impl<R: Read> Read for Recorder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.fill_buf()?.read(buffer)?;
        self.consume(len);
        Ok(len)
    }
}

/// Counts the bytes that entities stand for, without making them.
#[derive(Default)]
struct Entities {
    sizes: HashMap<Vec<u8>, u64>,
    stored: u64,
    expanded: u64,
}

impl Entities {
    /// The parser expands each entity as it is declared, whether it is used or not.
    fn declare(&mut self, doctype: &str) {
        for declaration in doctype.split('<').filter_map(|part| part.strip_prefix("!ENTITY")) {
            let named = declaration.trim_start().trim_start_matches('%').trim_start();
            if let Some((name, value)) = named.split_once(|c: char| c.is_ascii_whitespace()) {
                let size = self.referred_to(value.as_bytes()).saturating_add(value.len() as u64);
                self.sizes.insert(name.into(), size);
                self.expanded = self.expanded.saturating_add(size);
            }
        }
    }

    fn expand(&mut self, piece: &[u8]) -> io::Result<()> {
        self.stored += piece.len() as u64;
        self.expanded = self.expanded.saturating_add(self.referred_to(piece));
        if self.expanded > limits::XML_ENTITIES.of(self.stored) {
            let limit = limits::past(limits::XML_ENTITIES.times, "times the file's size");
            return Err(refusal(format!("its entities expand {limit}")));
        }
        Ok(())
    }

    fn referred_to(&self, text: &[u8]) -> u64 {
        let names = text
            .split(|byte| *byte == b'&')
            .skip(1)
            .filter_map(|rest| rest.split(|byte| *byte == b';').next());
        names.filter_map(|name| self.sizes.get(name).copied()).fold(0, u64::saturating_add)
    }
}
