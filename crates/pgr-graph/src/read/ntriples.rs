//! N-Triples and N-Quads, the formats of large dumps, on every core.
//!
//! Most lines have no escape and only plain IRIs, and are split here without copying. Any other line goes to
//! the library, which also decides what is an error. Alone it takes eight times as long to split a plain line.

use std::collections::HashMap;

use oxrdfio::{RdfFormat, RdfParser};

use super::blocks;
use super::guard;
use super::input::Text;
use super::rdf;
use super::reading::Reading;
use super::sink::Sink;
use super::statement::{Object, Statement, blank_nodes, without_triple_terms};
use crate::GraphError;
use crate::syntax::lines;
use crate::term::Term;

pub(super) fn read(file: &Reading, text: Text) -> Result<(), GraphError> {
    blocks::read(file, text, &lines::last_line_end, |block, first, sink| {
        for (number, line) in lines::numbered(block, first) {
            match plain_statement(line) {
                Some(statement) => statement.add(sink),
                None => {
                    read_with_library(line, number, sink).or_else(|problem| file.bad_line(number, problem))?
                }
            }
        }
        Ok(())
    })
}

fn read_with_library(line: &str, number: u64, sink: &mut Sink) -> Result<(), String> {
    let is_about_triples = line.contains("<<");
    if is_about_triples {
        guard::check_turtle(line)?;
    }
    let parse = |parser: RdfParser| parser.for_slice(line).collect::<Result<Vec<_>, _>>();
    let quads = parse(RdfParser::from_format(RdfFormat::NQuads)).or_else(|error| {
        // Turtle's parser resolves relative IRIs. It would also invent names for blank nodes.
        let quads = parse(rdf::parser(RdfFormat::Turtle, sink.file)).ok();
        let is_named = |quad: &oxrdf::Quad| quad.subject.is_named_node() && !quad.object.is_blank_node();
        quads
            .filter(|quads| !quads.is_empty() && (is_about_triples || quads.iter().all(is_named)))
            .ok_or_else(|| rdf::problem(&error))
    })?;
    let mut invented: HashMap<String, usize> = HashMap::new();
    for quad in quads.into_iter().flat_map(without_triple_terms) {
        let mut names = blank_names(&quad);
        // The node for a triple has a random name. It belongs to its line.
        for name in
            names.iter_mut().flatten().filter(|name| is_about_triples && !line.contains(name.as_str()))
        {
            let next = invented.len() + 1;
            *name = format!("_:line{number}#{}", invented.entry(name.clone()).or_insert(next));
        }
        Statement::of(&quad, &names).add(sink);
    }
    Ok(())
}

fn blank_names(quad: &oxrdf::Quad) -> [Option<String>; 2] {
    blank_nodes(quad).map(|node| node.map(|node| format!("_:{}", node.as_str())))
}

/// Whether most of the lines are whole statements, which no other syntax requires.
pub(super) fn is_shown_by(sample: &str) -> bool {
    let lines: Vec<&str> =
        lines::numbered(sample, 1).map(|(_, line)| line).filter(|line| !line.starts_with('#')).collect();
    let is_statement = |line: &&&str| {
        plain_statement(line).is_some()
            || RdfParser::from_format(RdfFormat::NQuads).for_slice(**line).all(|quad| quad.is_ok())
    };
    let has_declaration = lines.iter().any(|line| rdf::is_declaration(line));
    !has_declaration && lines.iter().filter(is_statement).count() * 2 > lines.len()
}

fn plain_statement(mut line: &str) -> Option<Statement<'_>> {
    let rest = &mut line;
    let (head, relation) = (node(rest)?, iri(rest)?);
    let tail = if rest.starts_with('"') { literal(rest)? } else { Object::Node(node(rest)?) };
    if *rest != "." {
        node(rest)?;
    }
    (*rest == ".").then_some(Statement { head, relation, tail })
}

/// Takes `len` bytes and the space after them.
fn take<'a>(rest: &mut &'a str, len: usize) -> &'a str {
    let (taken, after) = rest.split_at(len);
    *rest = after.trim_start_matches([' ', '\t']);
    taken
}

fn node<'a>(rest: &mut &'a str) -> Option<Term<'a>> {
    let Some(label) = rest.strip_prefix("_:") else { return iri(rest).map(Term::Iri) };
    let len = label.bytes().position(|byte| !byte.is_ascii_alphanumeric()).filter(|len| *len > 0)?;
    label[len..].starts_with([' ', '\t']).then(|| Term::Blank(take(rest, len + 2)))
}

fn literal<'a>(rest: &mut &'a str) -> Option<Object<'a>> {
    let len = memchr::memchr2(b'"', b'\\', &rest.as_bytes()[1..])?;
    let text = &rest[1..=len];
    *rest = rest[len + 1..].strip_prefix('"')?;
    let (mut language, mut datatype) = (None, None);
    if let Some(after) = rest.strip_prefix("^^") {
        *rest = after;
        datatype = Some(iri(rest).filter(|datatype| !datatype.ends_with("angString"))?);
    } else if let Some(tag) = rest.strip_prefix('@') {
        let len =
            tag.bytes().position(|byte| !byte.is_ascii_lowercase()).filter(|len| (2..=3).contains(len))?;
        language = Some(&take(rest, len + 1)[1..]);
    } else {
        take(rest, 0);
    }
    Some(Object::Literal { text, language, datatype })
}

/// The bytes that may stand anywhere in an IRI's path, query or fragment.
const IS_PLAIN: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte < 0x80 {
        table[byte as usize] = byte.is_ascii_alphanumeric()
            || matches!(
                byte,
                b'-' | b'.' | b'_' | b'~' | b'!' | b'$' | b'&'
                    ..=b',' | b';' | b'=' | b':' | b'@' | b'/' | b'?'
            );
        byte += 1;
    }
    table
};

/// An HTTP IRI that is valid beyond doubt.
fn iri<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let after_scheme = rest.strip_prefix("<http://").or_else(|| rest.strip_prefix("<https://"))?.as_bytes();
    let host = after_scheme
        .iter()
        .position(|byte| !(byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-')))?;
    let mut bytes = Some(&after_scheme[host..]).filter(|path| matches!(path[0], b'/' | b'#' | b'>'))?;
    let mut has_fragment = false;
    loop {
        bytes = match &bytes[bytes.iter().position(|byte| !IS_PLAIN[usize::from(*byte)])?..] {
            [b'>', after @ ..] => {
                let bracketed = take(rest, rest.len() - after.len());
                return Some(&bracketed[1..bracketed.len() - 1]);
            }
            [b'%', high, low, after @ ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => after,
            [b'#', after @ ..] if !std::mem::replace(&mut has_fragment, true) => after,
            // The letters from U+00C0 to U+CFFF.
            [0xc3..=0xdf, _, after @ ..] | [0xe0..=0xec, _, _, after @ ..] => after,
            _ => return None,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_line_reads_as_the_library_reads_it() {
        let lines = [
            "<http://example.org/Caf%C3%A9_(é)> <https://example.org/p#q> \"two words\"@en .",
            "_:b1\t<http://example.org/p> \"7\"^^<http://www.w3.org/2001/XMLSchema#integer> <http://example.org/g>.",
            "<http://example.org> <http://example.org/東?a=b> _:x2 .",
        ];
        let noise: Vec<char> = " \t<>\"\\#%@^.:-_[]{|Zé\u{80}\u{fffe}0".chars().collect();
        let (mut random, mut accepted) = (fastrand::Rng::with_seed(1), 0);
        for round in 0..20_000 {
            let mut chars: Vec<char> = lines[round % 3].chars().collect();
            for _ in 0..random.usize(..3) {
                let at = random.usize(..chars.len());
                chars.splice(
                    at..at + random.usize(..2),
                    random.choice(&noise).copied().filter(|_| random.u8(..4) > 0),
                );
            }
            let line: String = chars.into_iter().collect();
            let Some(statement) = plain_statement(&line) else { continue };
            let quad =
                RdfParser::from_format(RdfFormat::NQuads).for_slice(&line).next().unwrap().expect(&line);
            assert_eq!(statement, Statement::of(&quad, &blank_names(&quad)), "{line}");
            accepted += 1;
        }
        assert!(accepted > 7_000, "{accepted}");
    }
}
