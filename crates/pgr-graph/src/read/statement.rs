//! An RDF statement, from any syntax, on its way into the graph.

use oxrdf::vocab::xsd;
use oxrdf::{BlankNode, NamedOrBlankNode, Quad};

use super::sink::Sink;
use crate::term::Term;
use crate::value::padded_number;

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
    /// `blanks` are the spellings of the quad's [`blank_nodes`].
    pub(super) fn of(quad: &'a Quad, blanks: &'a [Option<String>; 2]) -> Self {
        let blank = |at: usize| Term::Blank(blanks[at].as_deref().unwrap_or_default());
        let head = match &quad.subject {
            NamedOrBlankNode::NamedNode(node) => Term::Iri(node.as_str()),
            NamedOrBlankNode::BlankNode(_) => blank(0),
        };
        let tail = match &quad.object {
            oxrdf::Term::NamedNode(node) => Object::Node(Term::Iri(node.as_str())),
            oxrdf::Term::BlankNode(_) => Object::Node(blank(1)),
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
                if let Some(value) = datatype.and_then(|datatype| padded_number(text, datatype)) {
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
