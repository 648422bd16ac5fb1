//! RDF terms as an endpoint sends them, and as queries write them.

use oxrdf::{Literal, NamedNode};
use serde::Deserialize;

use crate::term::Term;

pub(super) const XSD: &str = "http://www.w3.org/2001/XMLSchema#";

/// A term in the JSON results format. It is taken as it comes, since real stores hold invalid IRIs.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(try_from = "Sent")]
pub(super) struct Cell {
    pub(super) kind: Kind,
    pub(super) value: String,
    pub(super) language: Option<String>,
    pub(super) datatype: Option<String>,
}

#[derive(Deserialize)]
struct Sent {
    #[serde(rename = "type")]
    kind: Kind,
    value: serde_json::Value,
    #[serde(rename = "xml:lang")]
    language: Option<String>,
    datatype: Option<String>,
}

impl TryFrom<Sent> for Cell {
    type Error = &'static str;

    fn try_from(Sent { kind, value, language, datatype }: Sent) -> Result<Self, Self::Error> {
        let value = match value {
            serde_json::Value::String(text) => text,
            mut triple if triple.is_object() && kind == Kind::Blank => {
                triple.sort_all_objects();
                triple.to_string()
            }
            _ => return Err("a term's value is no text"),
        };
        Ok(Self { kind, value, language, datatype })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
pub(super) enum Kind {
    #[serde(rename = "uri")]
    Iri,
    /// A triple that stands as a term is like a blank node: it is found again by the way that led to it.
    #[serde(rename = "bnode", alias = "triple")]
    Blank,
    #[serde(rename = "literal", alias = "typed-literal")]
    Literal,
}

impl Cell {
    pub(super) fn iri(iri: impl Into<String>) -> Self {
        Self { kind: Kind::Iri, value: iri.into(), language: None, datatype: None }
    }

    pub(super) fn plain(text: &str) -> Self {
        Self { kind: Kind::Literal, ..Self::iri(text) }
    }

    pub(super) fn tagged(text: &str, language: &str) -> Self {
        Self { language: Some(language.to_owned()), ..Self::plain(text) }
    }

    /// `datatype` is one of XML Schema's.
    pub(super) fn typed(text: &str, datatype: &str) -> Self {
        Self { datatype: Some(format!("{XSD}{datatype}")), ..Self::plain(text) }
    }

    /// The usual forms of a text that is English or has no language.
    pub(super) fn texts(text: &str, is_virtuoso: bool) -> impl Iterator<Item = Self> + use<> {
        [Self::plain(text), Self::tagged(text, "en")]
            .into_iter()
            .chain(is_virtuoso.then(|| Self::typed(text, "string")))
    }

    /// Literals with the same text are one node, as they are in a file.
    pub(super) fn term(&self) -> Term<'_> {
        match self.kind {
            Kind::Iri => Term::Iri(&self.value),
            Kind::Blank => Term::Blank(&self.value),
            Kind::Literal => Term::Text(&self.value),
        }
    }

    /// The term in a query, if a query can name it.
    pub(super) fn written(&self) -> Option<String> {
        match self.kind {
            Kind::Iri => Some(iri(&self.value)?.to_string()),
            Kind::Blank => None,
            // Some servers undo \u escapes before they parse, even after an escaped backslash.
            Kind::Literal if self.value.contains("\\u") || self.value.contains("\\U") => None,
            Kind::Literal => Some(match (&self.language, &self.datatype) {
                (Some(language), _) => {
                    Literal::new_language_tagged_literal(&self.value, language).ok()?.to_string()
                }
                (None, Some(datatype)) => {
                    format!("{}^^{}", Literal::new_simple_literal(&self.value), iri(datatype)?)
                }
                (None, None) => Literal::new_simple_literal(&self.value).to_string(),
            }),
        }
    }
}

fn iri(text: &str) -> Option<NamedNode> {
    NamedNode::new(text).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_gets_out_of_its_term() {
        assert_eq!(Cell::plain("a\" } #\n\\").written().unwrap(), r#""a\" } #\n\\""#);
        for cell in [
            Cell::iri("http://a/> } <b"),
            Cell::tagged("a", "en }"),
            Cell::typed("a", "> <"),
            Cell::plain(r"\u0022"),
        ] {
            assert_eq!(cell.written(), None);
        }
    }
}
