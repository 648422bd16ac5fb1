//! What is learnt when an endpoint is opened: its relations, and which of them give labels.

use std::collections::{BTreeMap, HashMap};

use super::BATCH;
use super::cell::{Cell, Kind};
use super::select::{Row, Select, Server, values};
use crate::label::{self, Label, LabelRole, Language, PROPERTIES};
use crate::name::is_blank;
use crate::term::{Labels, Term};
use crate::wikibase::DIRECT_CLAIM;
use crate::{GraphError, Relation, RelationId};

/// The classes by which a store declares its relations.
const PROPERTY_CLASSES: &str = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#Property> \
    <http://www.w3.org/2002/07/owl#ObjectProperty> <http://www.w3.org/2002/07/owl#DatatypeProperty>";
const TYPE: &str = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type";

/// How servers, and pgr's own client, say that a query ran out of time.
const TIME_OUT_SIGNS: [&str; 7] =
    ["s1tat", "s1t00", "timeout", "timed out", "time out", "execution time", "no whole reply"];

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
        let first = server.some(&Select { variables: ["s", "p", "o"], pattern: "?s ?p ?o".into() }, 2000)?;
        if first.is_empty() {
            return Err(server
                .client
                .error("the graph is empty; if the facts are in a named graph, give --named-graph"));
        }
        // Each relation, and the node that has its labels.
        let mut named =
            server.all(&Select { variables: ["p", "n"], pattern: format!("?n <{DIRECT_CLAIM}> ?p") })?;
        let is_wikibase = !named.is_empty();
        // A store that cannot be asked which label properties it uses may use any.
        let usual = PROPERTIES.iter().filter(|(.., role)| !role.is_also_edge()).map(|(_, iri, _)| *iri);
        let usual = usual.chain(chosen.iter().map(String::as_str)).map(|iri| [Some(Cell::iri(iri))]);
        let used = if is_wikibase {
            usual.collect()
        } else {
            server.all(&Select { variables: ["p"], pattern: "?s ?p ?o".into() }).or_else(|error| {
                let seen =
                    first.into_iter().map(|[_, relation, _]| [relation]).chain([[Some(Cell::iri(TYPE))]]);
                declared(server, error)
                    .map(|declared| declared.into_iter().chain(seen).chain(usual).collect())
            })?
        };
        named.extend(used.into_iter().map(|[relation]| [relation.clone(), relation]));
        let written = |[relation, node]: [Option<Cell>; 2]| {
            let (relation, node) = (relation?, node?);
            let written = (relation.written()?, node.written()?, node.value);
            Some((relation.value, written))
        };
        let mut named: BTreeMap<String, _> = named.into_iter().filter_map(written).collect();
        let labels: BTreeMap<_, _> =
            named.keys().filter_map(|iri| Some((iri.clone(), LabelRole::of(iri, chosen)?))).collect();
        named.retain(|iri, _| labels.get(iri).is_none_or(|role| role.is_also_edge()));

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
        is_one_of(self.label_properties())
    }

    /// True where `?p` gives labels and no edges.
    pub(super) fn is_only_label(&self) -> String {
        let only = self.labels.iter().filter(|(_, role)| !role.is_also_edge());
        is_one_of(only.filter_map(|(iri, _)| Cell::iri(iri).written()))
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
        Ok(found
            .into_iter()
            .map(|(node, labels)| (node.clone(), label::choose(node.term(), labels)))
            .collect())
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

fn is_one_of(properties: impl Iterator<Item = String>) -> String {
    let tests: Vec<String> = properties.map(|property| format!("?p = {property}")).collect();
    if tests.is_empty() { "(1 = 0)".to_owned() } else { format!("({})", tests.join(" || ")) }
}

/// The relations that a store declares, if it is too large to list those that it uses. Otherwise the `error`.
fn declared(server: &Server, error: GraphError) -> Result<Vec<Row<1>>, GraphError> {
    let said = error.to_string().to_lowercase();
    if !TIME_OUT_SIGNS.iter().any(|sign| said.contains(sign)) {
        return Err(error);
    }
    let pattern = format!("VALUES ?c {{ {PROPERTY_CLASSES} }} ?p a ?c");
    Some(server.all(&Select { variables: ["p"], pattern })?).filter(|rows| !rows.is_empty()).ok_or(error)
}
