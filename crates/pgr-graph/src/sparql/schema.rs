//! What is learnt when an endpoint is opened: its relations, and which of them give labels.

use std::collections::{BTreeMap, HashMap};

use super::BATCH;
use super::cell::{Cell, Kind};
use super::select::{Select, Server, values};
use crate::label::{self, Label, LabelRole, Language, PROPERTIES};
use crate::name::is_blank;
use crate::term::{Labels, Term};
use crate::{GraphError, Relation, RelationId};

/// In a Wikibase, a relation has its labels on the entity that this property links to it.
const DIRECT_CLAIM: &str = "<http://wikiba.se/ontology#directClaim>";

/// Keeps the labels `?l` that are English or have no language.
pub(super) const IS_ENGLISH: &str =
    r#"FILTER(LANG(?l) = "" || LANG(?l) = "mul" || LANGMATCHES(LANG(?l), "en"))"#;

pub(super) struct Schema {
    pub(super) relations: Vec<Relation>,
    /// Each relation as written in a query.
    pub(super) written: Vec<String>,
    ids: HashMap<String, RelationId>,
    /// The label properties that the store uses.
    pub(super) labels: BTreeMap<String, LabelRole>,
    pub(super) is_wikibase: bool,
}

impl Schema {
    pub(super) fn read(server: &Server, chosen: &[String]) -> Result<Self, GraphError> {
        if let Some(property) = chosen.iter().find(|property| Cell::iri(*property).written().is_none()) {
            return Err(server.client.error(format!("the label property {property:?} is not a full IRI")));
        }
        // A long first reply lets most later ones show by their length that they are whole.
        if server.some(&Select { variables: ["s", "p", "o"], pattern: "?s ?p ?o".into() }, 2000)?.is_empty() {
            return Err(server
                .client
                .error("the graph is empty; if the facts are in a named graph, give --named-graph"));
        }
        // Each relation, and the node that has its labels.
        let mut named =
            server.all(&Select { variables: ["p", "n"], pattern: format!("?n {DIRECT_CLAIM} ?p") })?;
        let is_wikibase = !named.is_empty();
        if is_wikibase {
            let properties =
                PROPERTIES.iter().map(|(_, iri, _)| *iri).chain(chosen.iter().map(String::as_str));
            named.extend(properties.map(|iri| [Some(Cell::iri(iri)), Some(Cell::iri(iri))]));
        } else {
            let used = server.all(&Select { variables: ["p"], pattern: "?s ?p ?o".into() })?;
            named.extend(used.into_iter().map(|[relation]| [relation.clone(), relation]));
        }
        let written = |[relation, node]: [Option<Cell>; 2]| {
            let (relation, node) = (relation?, node?);
            let written = (relation.written()?, node.written()?, node.value);
            Some((relation.value, written))
        };
        let mut named: BTreeMap<String, _> = named.into_iter().filter_map(written).collect();
        let labels: BTreeMap<_, _> =
            named.keys().filter_map(|iri| Some((iri.clone(), LabelRole::of(iri, chosen)?))).collect();
        named.retain(|iri, _| !labels.contains_key(iri));

        let mut schema =
            Self { relations: Vec::new(), written: Vec::new(), ids: HashMap::new(), labels, is_wikibase };
        for batch in named.into_iter().collect::<Vec<_>>().chunks(BATCH) {
            let nodes = values("n", batch.iter().map(|(_, (_, node, _))| node));
            let labels = schema.labels_of(server, &nodes, IS_ENGLISH)?;
            for (iri, (written, _, node)) in batch {
                schema.ids.insert(iri.clone(), RelationId(schema.relations.len() as u32));
                schema.relations.push(
                    Term::Iri(iri).relation(labels.get(&Cell::iri(node)).unwrap_or(&Labels::default())),
                );
                schema.written.push(written.clone());
            }
        }
        Ok(schema)
    }

    pub(super) fn id(&self, relation: &Cell) -> Option<RelationId> {
        self.ids.get(&relation.value).copied()
    }

    /// True where `?p` gives labels.
    pub(super) fn is_label(&self) -> String {
        let tests: Vec<String> = self.label_properties().map(|property| format!("?p = {property}")).collect();
        if tests.is_empty() { "(1 = 0)".to_owned() } else { format!("({})", tests.join(" || ")) }
    }

    pub(super) fn label_properties(&self) -> impl Iterator<Item = String> {
        self.labels.keys().filter_map(|iri| Cell::iri(iri).written())
    }

    /// The labels that pass `filter`, of the nodes that `nodes` binds to `?n`.
    pub(super) fn labels_of(
        &self,
        server: &Server,
        nodes: &str,
        filter: &str,
    ) -> Result<HashMap<Cell, Labels>, GraphError> {
        if self.labels.is_empty() {
            return Ok(HashMap::new());
        }
        let pattern = format!("{nodes} ?n ?p ?l . FILTER{} {filter}", self.is_label());
        let rows = server.all(&Select { variables: ["n", "p", "l"], pattern })?;
        let mut found: HashMap<&Cell, Vec<Label>> = HashMap::new();
        for row in &rows {
            if let [Some(node), Some(property), Some(text)] = row {
                found.entry(node).or_default().extend(self.label(property, text));
            }
        }
        Ok(found.into_iter().map(|(node, labels)| (node.clone(), label::choose(labels))).collect())
    }

    pub(super) fn label<'a>(&self, property: &Cell, text: &'a Cell) -> Option<Label<'a>> {
        let role = *self
            .labels
            .get(&property.value)
            .filter(|_| text.kind == Kind::Literal && !is_blank(&text.value))?;
        Some(Label {
            role,
            language: Language::of(text.language.as_deref()),
            position: (0, 0),
            text: text.value.trim(),
        })
    }
}
