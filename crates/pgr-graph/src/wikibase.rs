//! The habits of Wikidata and other Wikibases, in an endpoint or a dump.

use crate::term::{Term, labels_of};
use crate::{Date, Graph, GraphError, Relation, RelationId, Value};

/// A relation has its labels on the entity that this property links to it.
pub(crate) const DIRECT_CLAIM: &str = "http://wikiba.se/ontology#directClaim";

/// What can be told from a time on the first of a month. A Wikibase writes a year as 1 January and a month as its
/// first day, and a direct property does not say which it is.
pub(crate) fn period(text: &str) -> Option<Value> {
    let Value::Date(date) = text.ends_with("-01T00:00:00Z").then(|| Value::parse(text))?? else {
        return None;
    };
    Some(Value::Date(Date { month: date.month.filter(|month| *month > 1), day: None, ..date }))
}

/// A dump's relations, with the labels of their entities. `None` if the graph has no such entities.
pub(crate) fn labelled_relations(graph: &dyn Graph) -> Result<Option<Vec<Relation>>, GraphError> {
    let position =
        graph.relations().iter().position(|relation| relation.iri.as_deref() == Some(DIRECT_CLAIM));
    let Some(position) = position else { return Ok(None) };
    let links = graph.sample(RelationId(position as u32), usize::MAX)?;
    let ends = graph.nodes(&Vec::from_iter(links.iter().flat_map(|link| [link.head, link.tail])))?;
    let entities: std::collections::HashMap<_, _> =
        ends.chunks_exact(2).filter_map(|ends| Some((ends[1].iri.as_deref()?, &ends[0]))).collect();
    let labelled = |relation: &Relation| {
        let iri = relation.iri.as_deref()?;
        let mut labels = Some(labels_of(entities.get(iri)?)).filter(|labels| labels.name.is_some())?;
        labels.aliases.extend(relation.names.iter().cloned());
        Some(Term::Iri(iri).relation(&labels))
    };
    Ok(Some(graph.relations().iter().map(|own| labelled(own).unwrap_or_else(|| own.clone())).collect()))
}
