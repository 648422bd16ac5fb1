//! Terms, which identify nodes and relations, and the names that they and their labels give.

use crate::name::{last_part, lower_words, readable, relation_name};
use crate::{Node, Relation, Value};

/// A node or relation as a file identifies it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Term<'a> {
    /// A field of delimited text, or an RDF literal.
    Text(&'a str),
    Iri(&'a str),
    /// A blank node, spelt `_:b1`.
    Blank(&'a str),
}

/// What a graph calls a term.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Labels {
    pub(crate) name: Option<String>,
    pub(crate) aliases: Vec<String>,
}

impl<'a> Term<'a> {
    /// Writes the term's stored form, a letter for its kind and then its text, over `key`.
    pub(crate) fn write_key(self, key: &mut String) {
        let (kind, text) = match self {
            Self::Text(text) => ('T', text),
            Self::Iri(iri) => ('I', iri),
            Self::Blank(name) => ('B', name),
        };
        key.clear();
        key.push(kind);
        key.push_str(text);
    }

    pub(crate) fn from_key(key: &'a str) -> Option<Self> {
        match key.split_at_checked(1)? {
            ("T", text) => Some(Self::Text(text)),
            ("I", iri) => Some(Self::Iri(iri)),
            ("B", name) => Some(Self::Blank(name)),
            _ => None,
        }
    }

    pub(crate) fn own_spelling(self) -> &'a str {
        match self {
            Self::Text(text) | Self::Blank(text) => text,
            Self::Iri(iri) => last_part(iri),
        }
    }

    fn spelling(self, labels: &Labels) -> String {
        match (self, &labels.name) {
            (Self::Iri(_) | Self::Blank(_), Some(name)) => name.clone(),
            _ => self.own_spelling().to_owned(),
        }
    }

    fn iri(self) -> Option<String> {
        if let Self::Iri(iri) = self { Some(iri.to_owned()) } else { None }
    }

    pub(crate) fn node(self, labels: Labels, value: Option<Value>) -> Node {
        let spelling = self.spelling(&labels);
        let mut names = Vec::with_capacity(1 + labels.aliases.len());
        names.push(labels.name.unwrap_or_else(|| match self {
            Self::Blank(name) => name.to_owned(),
            _ => readable(self.own_spelling()),
        }));
        names.extend(labels.aliases);
        Node { spelling, iri: self.iri(), names, value }
    }

    pub(crate) fn relation(self, labels: &Labels) -> Relation {
        let name = labels.name.as_deref().map_or_else(|| relation_name(self.own_spelling()), lower_words);
        let mut names = vec![name];
        for alias in labels.aliases.iter().map(|alias| lower_words(alias)) {
            if !names.contains(&alias) {
                names.push(alias);
            }
        }
        Relation { spelling: self.spelling(labels), iri: self.iri(), names }
    }
}

/// The relation that a node describes, with the node's labels.
pub(crate) fn relation_of(node: &Node) -> Relation {
    let term = node.iri.as_deref().map_or(Term::Text(&node.spelling), Term::Iri);
    term.relation(&labels_of(node))
}

pub(crate) fn labels_of(node: &Node) -> Labels {
    let has_label = node.iri.as_deref().is_some_and(|iri| last_part(iri) != node.spelling);
    Labels {
        name: has_label.then(|| node.spelling.clone()),
        aliases: node.names.iter().skip(1).cloned().collect(),
    }
}
