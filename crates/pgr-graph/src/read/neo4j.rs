//! Neo4j's CSV: files of nodes and of relationships as `neo4j-admin` takes them, or APOC's single file.

use std::path::Path;

use super::input::{self, Content};
use super::is_regular_file;
use super::sink::Sink;
use super::table::HEADER_ROWS;
use crate::ReadOptions;
use crate::label::LabelRole;
use crate::syntax::fields::Row;
use crate::term::Term;

/// The first of these properties that a node has is its name.
const NAMES: [&str; 3] = ["name", "title", "label"];

/// The relation from a node to each of its labels.
const TYPE: &str = "type";

/// A column of ids, and the id space that they belong to.
struct Ids {
    column: usize,
    space: String,
}

struct Property {
    column: usize,
    name: String,
    is_list: bool,
}

#[derive(Default)]
pub(super) struct Export {
    id: Option<Ids>,
    labels: Vec<usize>,
    properties: Vec<Property>,
    start: Option<Ids>,
    end: Option<Ids>,
    relation: Option<usize>,
    /// Ignored columns, and the properties of relationships.
    other_columns: Vec<usize>,
}

/// Whether a header near the top of the file has a column of node ids.
pub(super) fn is_nodes_file(path: &Path, options: &ReadOptions) -> bool {
    let opened = is_regular_file(path).then(|| input::open(path, options, None));
    let Some(Ok(Content::Text(text))) = opened else { return false };
    let lines = text.sample.split(['\n', '\r']).filter(|line| !line.is_empty()).take(HEADER_ROWS);
    lines
        .flat_map(|line| line.split([',', ';', '\t', '|']))
        .any(|title| kind(title.trim_matches([' ', '"'])).1 == "ID")
}

/// A title's property name, type in capitals, and id space: `movieId:ID(Movie)`.
fn kind(title: &str) -> (&str, String, &str) {
    let title = title.split('{').next().unwrap_or(title);
    let (typed, space) =
        title.strip_suffix(')').and_then(|rest| rest.rsplit_once('(')).unwrap_or((title, ""));
    match typed.rsplit_once(':') {
        Some((name, kind)) => (name, kind.to_uppercase(), space),
        None => (title, String::new(), ""),
    }
}

impl Export {
    /// Relationships without any file of nodes are plain triples, whose ids are their names.
    pub(super) fn find(titles: &[String], has_nodes_file: bool) -> Option<Self> {
        let position = |wanted: &str| titles.iter().position(|title| title.eq_ignore_ascii_case(wanted));
        let is_apoc = position("_labels").or(position("_start")).is_some();
        // APOC writes the columns of nodes, and then those of relationships.
        let node_columns =
            position("_start").filter(|start| position("_id") < Some(*start)).unwrap_or(titles.len());
        let mut export = Self::default();
        for (column, title) in titles.iter().enumerate() {
            let (name, kind, space) = kind(title);
            let ids = || Some(Ids { column, space: space.to_owned() });
            let property = || Property { column, name: name.to_owned(), is_list: kind.ends_with("[]") };
            let role = if is_apoc && name.starts_with('_') { name.to_lowercase() } else { kind.clone() };
            match role.as_str() {
                "_id" => export.id = ids(),
                "ID" => {
                    export.id = ids();
                    export.properties.extend((!name.is_empty()).then(property));
                }
                "LABEL" | "_labels" => export.labels.push(column),
                "START_ID" | "_start" => export.start = ids(),
                "END_ID" | "_end" => export.end = ids(),
                "TYPE" | "_type" => export.relation = Some(column),
                _ if kind == "IGNORE" || name.is_empty() || column > node_columns => {
                    export.other_columns.push(column)
                }
                _ => export.properties.push(property()),
            }
        }
        let has_ends = export.start.is_some() && export.end.is_some() && export.relation.is_some();
        if export.id.is_none() {
            export.other_columns.extend(export.properties.drain(..).map(|property| property.column));
        }
        let is_triples = export.id.is_none() && !has_nodes_file && !is_apoc;
        (export.id.is_some() || (has_ends && !is_triples)).then_some(export)
    }

    pub(super) fn description(&self) -> &'static str {
        match (&self.id, &self.start) {
            (Some(_), Some(_)) => "Neo4j nodes and relationships",
            (Some(_), None) => "Neo4j nodes",
            (None, _) => "Neo4j relationships",
        }
    }

    pub(super) fn unused(&self) -> Vec<usize> {
        self.other_columns.clone()
    }

    pub(super) fn read(&self, row: &Row, sink: &mut Sink) -> Result<(), &'static str> {
        let iri = |ids: &Option<Ids>| {
            let Ids { column, space } = ids.as_ref().filter(|ids| !row.field(ids.column).is_empty())?;
            // As an IRI, node 1964 is neither the year nor the node of that number in another id space.
            Some(format!("neo4j:{space}#{}", row.field(*column).replace('#', "%23")))
        };
        let relation = self.relation.map_or("", |column| row.field(column));
        match (iri(&self.id), iri(&self.start), iri(&self.end)) {
            (_, Some(start), Some(end)) if !relation.is_empty() => {
                sink.triple(Term::Iri(&start), Term::Text(relation), Term::Iri(&end), None);
            }
            (Some(id), None, None) => self.read_node(Term::Iri(&id), row, sink),
            _ if self.start.is_none() => return Err("the node has no id"),
            _ => return Err("a relationship needs a start, an end and a type"),
        }
        Ok(())
    }

    fn read_node(&self, node: Term, row: &Row, sink: &mut Sink) {
        sink.node(node);
        let labels = self.labels.iter().flat_map(|column| row.field(*column).split([';', ':']));
        labels
            .map(str::trim)
            .filter(|label| !label.is_empty())
            .for_each(|label| sink.cell(node, TYPE, label));
        let named = |name: &&str| {
            self.properties
                .iter()
                .find(|own| own.name.eq_ignore_ascii_case(name) && !row.field(own.column).is_empty())
        };
        let name_column = NAMES.iter().find_map(named).map(|property| property.column);
        for Property { column, name, is_list } in &self.properties {
            let cell = row.field(*column);
            let listed =
                cell.starts_with("[\"").then(|| serde_json::from_str::<Vec<String>>(cell).ok()).flatten();
            let values = match &listed {
                Some(items) => items.iter().map(String::as_str).collect(),
                None if *is_list => cell.split(';').map(str::trim).collect(),
                None => vec![cell],
            };
            for value in values {
                if name_column == Some(*column) && !value.trim().is_empty() {
                    sink.label(node, LabelRole::Name, value, None);
                } else {
                    sink.cell(node, name, value);
                }
            }
        }
    }
}
