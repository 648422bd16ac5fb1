//! Labels: which relations give them, and which of them is a term's name.

use std::collections::HashSet;

use crate::term::Labels;

/// The standard label properties: a short form, the IRI and the role.
pub(crate) const PROPERTIES: [(&str, &str, LabelRole); 3] = [
    ("skos:prefLabel", "http://www.w3.org/2004/02/skos/core#prefLabel", LabelRole::Preferred),
    ("rdfs:label", "http://www.w3.org/2000/01/rdf-schema#label", LabelRole::Name),
    ("skos:altLabel", "http://www.w3.org/2004/02/skos/core#altLabel", LabelRole::Alias),
];

/// What a label is to its subject, best name first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum LabelRole {
    Preferred,
    Name,
    Alias,
}

impl LabelRole {
    pub(crate) const ALL: [Self; 3] = [Self::Preferred, Self::Name, Self::Alias];

    /// The role, if this relation gives names instead of edges. `chosen` are the user's label properties.
    pub(crate) fn of(relation: &str, chosen: &[String]) -> Option<Self> {
        let standard = PROPERTIES.iter().find(|(short, iri, _)| relation == *short || relation == *iri);
        standard
            .map(|(.., role)| *role)
            .or_else(|| chosen.iter().any(|own| own == relation).then_some(Self::Name))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Language {
    English,
    Untagged,
    Other,
}

impl Language {
    pub(crate) const ALL: [Self; 3] = [Self::English, Self::Untagged, Self::Other];

    pub(crate) fn of(tag: Option<&str>) -> Self {
        match tag.and_then(|tag| tag.split('-').next()) {
            Some("en") => Self::English,
            None | Some("mul") => Self::Untagged,
            Some(_) => Self::Other,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Label<'a> {
    pub(crate) role: LabelRole,
    pub(crate) language: Language,
    /// Its file and its place in that file. Of two equal labels, the earlier is the name.
    pub(crate) position: (u64, u64),
    pub(crate) text: &'a str,
}

/// A term's name and aliases. Other languages count only where it has no English name.
pub(crate) fn choose(mut labels: Vec<Label>) -> Labels {
    labels.sort_unstable_by_key(|label| {
        (label.language == Language::Other, label.role, label.language, label.position, label.text)
    });
    let name = labels.iter().position(|label| label.role != LabelRole::Alias).map(|at| labels.remove(at));
    if name.is_some_and(|name| name.language != Language::Other) {
        labels.retain(|label| label.language != Language::Other);
    }
    let (name, mut seen) = (name.map(|name| name.text), HashSet::new());
    labels.retain(|label| Some(label.text) != name && seen.insert(label.text));
    Labels {
        name: name.map(str::to_owned),
        aliases: labels.iter().map(|label| label.text.to_owned()).collect(),
    }
}
