//! An RDF statement, from any syntax, on its way into the graph.

use oxrdf::vocab::{rdf, xsd};
use oxrdf::{BlankNode, NamedOrBlankNode, Quad};

use super::sink::Sink;
use crate::term::Term;
use crate::value::typed_value;
use crate::wikibase;

/// The quad, or if it is about a triple, quads that describe the triple as RDF 1.0 did: a node with a subject, a
/// predicate and an object. The triple itself is not asserted.
pub(super) fn without_triple_terms(quad: Quad) -> impl Iterator<Item = Quad> {
    let (mut next, mut later) = (Some(quad), Vec::new());
    std::iter::from_fn(move || {
        let mut quad = next.take().or_else(|| later.pop())?;
        while let oxrdf::Term::Triple(triple) = quad.object {
            let part = |node: &NamedOrBlankNode, part, term| {
                Quad::new(node.clone(), part, term, quad.graph_name.clone())
            };
            let mut node = quad.subject;
            if quad.predicate != rdf::REIFIES {
                let blank = BlankNode::default();
                later.push(part(&node, quad.predicate, blank.clone().into()));
                node = blank.into();
            }
            later.push(part(&node, rdf::SUBJECT.into_owned(), oxrdf::Term::from(triple.subject)));
            later.push(part(&node, rdf::PREDICATE.into_owned(), triple.predicate.into()));
            quad = part(&node, rdf::OBJECT.into_owned(), triple.object);
        }
        Some(quad)
    })
}

/// The subject and the object, where they are blank.
pub(super) fn blank_nodes(quad: &Quad) -> [Option<&BlankNode>; 2] {
    [
        if let NamedOrBlankNode::BlankNode(node) = &quad.subject { Some(node) } else { None },
        if let oxrdf::Term::BlankNode(node) = &quad.object { Some(node) } else { None },
    ]
}

#[derive(Debug, PartialEq)]
pub(super) struct Statement<'a> {
    pub(super) head: Term<'a>,
    pub(super) relation: &'a str,
    pub(super) tail: Object<'a>,
}

#[derive(Debug, PartialEq)]
pub(super) enum Object<'a> {
    Node(Term<'a>),
    Literal { text: &'a str, language: Option<&'a str>, datatype: Option<&'a str> },
}

impl<'a> Statement<'a> {
    /// `blanks` are the spellings of the [`blank_nodes`] of a quad [`without_triple_terms`].
    pub(super) fn of(quad: &'a Quad, blanks: &'a [Option<String>; 2]) -> Self {
        let blank = |at: usize| Term::Blank(blanks[at].as_deref().unwrap_or_default());
        let head = match &quad.subject {
            NamedOrBlankNode::NamedNode(node) => Term::Iri(node.as_str()),
            NamedOrBlankNode::BlankNode(_) => blank(0),
        };
        let tail = match &quad.object {
            oxrdf::Term::NamedNode(node) => Object::Node(Term::Iri(node.as_str())),
            oxrdf::Term::BlankNode(_) | oxrdf::Term::Triple(_) => Object::Node(blank(1)),
            oxrdf::Term::Literal(literal) => {
                let (text, language) = (literal.value(), literal.language());
                let is_typed = language.is_none() && literal.datatype() != xsd::STRING;
                Object::Literal { text, language, datatype: is_typed.then(|| literal.datatype().as_str()) }
            }
        };
        Self { head, relation: quad.predicate.as_str(), tail }
    }

    pub(super) fn add(self, sink: &mut Sink) {
        let (tail, language) = match self.tail {
            Object::Node(node) => (node, None),
            Object::Literal { text, language, datatype } => {
                let period =
                    || wikibase::period(text).filter(|_| crate::graph::is_direct_property(self.relation));
                if let Some(value) = datatype.and_then(|datatype| typed_value(text, datatype).or_else(period))
                {
                    sink.value(text, value);
                }
                (Term::Text(text), language)
            }
        };
        // Two files may use the same names for their blank nodes.
        let number = sink.file.number;
        let [own_head, own_tail] = [self.head, tail].map(|term| match term {
            Term::Blank(name) if number > 1 => Some(format!("{name}#{number}")),
            _ => None,
        });
        let (head, tail) = (
            own_head.as_deref().map_or(self.head, Term::Blank),
            own_tail.as_deref().map_or(tail, Term::Blank),
        );
        sink.triple(head, Term::Iri(self.relation), tail, language);
    }
}
