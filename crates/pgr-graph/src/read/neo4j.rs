//! Neo4j's CSV: files of nodes and of relationships as `neo4j-admin` takes them, or APOC's single file.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde_json::Value as Json;

use super::input::{self, Content};
use super::is_regular_file;
use super::reading::Reading;
use super::sink::Sink;
use super::table::HEADER_ROWS;
use crate::label::LabelRole;
use crate::syntax::fields::Row;
use crate::term::Term;
use crate::{ReadOptions, locked};

/// The first of these properties that a node has is its name.
const NAMES: [&str; 3] = ["name", "title", "label"];

/// The relation from a node to each of its labels.
const TYPE: &str = "type";

/// The relations from a relationship's row to its start, its type and its end. No property can have these names.
const PARTS: [&str; 3] = [":START_ID", ":TYPE", ":END_ID"];

/// What the headers of a graph's files say about each other.
#[derive(Default)]
pub(super) struct Files {
    pub(super) has_nodes: bool,
    /// The id spaces that some relationship refers to by one column. It runs the parts of a composite id together.
    joined_spaces: HashSet<String>,
    /// The parts of the nodes' ids that were run together, to tell when 1, 11 meets 11, 1.
    joined_ids: Mutex<HashMap<String, String>>,
}

impl Files {
    pub(super) fn of(paths: &[PathBuf], options: &ReadOptions) -> Self {
        let mut files = Self::default();
        for line in paths.iter().filter(|_| paths.len() > 1).flat_map(|path| first_lines(path, options)) {
            let titles = Vec::from_iter(
                line.split([',', ';', '\t', '|']).map(|title| kind(title.trim_matches([' ', '"']))),
            );
            let spaces = |role: &str| {
                Vec::from_iter(titles.iter().filter(|title| title.1 == role).map(|title| title.2))
            };
            files.has_nodes |= !spaces("ID").is_empty();
            for spaces in ["START_ID", "END_ID"].map(spaces).into_iter().filter(|spaces| spaces.len() == 1) {
                files.joined_spaces.insert(spaces[0].to_owned());
            }
        }
        files
    }
}

/// The lines among which a header may be.
fn first_lines(path: &Path, options: &ReadOptions) -> Vec<String> {
    let opened = is_regular_file(path).then(|| input::open(path, options, None));
    let Some(Ok(Content::Text(text))) = opened else { return Vec::new() };
    text.sample
        .split(['\n', '\r'])
        .filter(|line| !line.is_empty())
        .take(HEADER_ROWS)
        .map(str::to_owned)
        .collect()
}

/// The columns of an id, and the id space that it belongs to.
#[derive(Default)]
struct Ids {
    columns: Vec<usize>,
    space: String,
}

impl Ids {
    fn add(&mut self, column: usize, space: &str) {
        self.columns.push(column);
        self.space = space.to_owned();
    }

    /// `None` if a part is empty.
    fn read(&self, row: &Row, separator: &str) -> Option<String> {
        let part = |column: &usize| match row.field(*column) {
            "" => None,
            part if self.columns.len() > 1 && !separator.is_empty() => {
                Some(part.replace('%', "%25").replace(separator, "%2C"))
            }
            part => Some(part.to_owned()),
        };
        let parts: Vec<String> = self.columns.iter().map(part).collect::<Option<_>>()?;
        (!parts.is_empty()).then(|| parts.join(separator))
    }

    /// As an IRI, node 1964 is neither the year nor the node of that number in another id space.
    fn iri(&self, row: &Row, files: &Files) -> Option<String> {
        let id = self.read(row, if self.is_joined(files) { "" } else { "," })?;
        Some(format!("neo4j:{}#{}", self.space, id.replace('#', "%23")))
    }

    fn is_joined(&self, files: &Files) -> bool {
        self.columns.len() > 1 && files.joined_spaces.contains(&self.space)
    }
}

struct Property {
    column: usize,
    name: String,
    is_list: bool,
}

impl Property {
    fn values<'a>(&self, row: &'a Row) -> Vec<Cow<'a, str>> {
        let cell = row.field(self.column);
        let item = |item| match item {
            Json::String(text) => Some(Cow::Owned(text)),
            Json::Number(_) | Json::Bool(_) => Some(item.to_string().into()),
            _ => None,
        };
        // APOC writes an array as JSON.
        let items = cell.starts_with('[').then(|| serde_json::from_str::<Vec<Json>>(cell).ok()).flatten();
        match items.and_then(|items| items.into_iter().map(item).collect()) {
            Some(items) => items,
            None if self.is_list => cell.split(';').map(|item| item.trim().into()).collect(),
            None => vec![cell.into()],
        }
    }
}

#[derive(Default)]
pub(super) struct Export {
    id: Ids,
    labels: Vec<usize>,
    node_properties: Vec<Property>,
    start: Ids,
    end: Ids,
    relation: Option<usize>,
    /// The type of relationships that have no column for one.
    file_name: String,
    relationship_properties: Vec<Property>,
    /// Without any file of nodes, the ids are names.
    has_names_for_ids: bool,
    ignored: Vec<usize>,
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
    /// Relationships with only a start, a type and an end, and no file of nodes, are plain triples.
    pub(super) fn find(titles: &[String], file: &Reading) -> Option<Self> {
        let position = |wanted: &str| titles.iter().position(|title| title.eq_ignore_ascii_case(wanted));
        let is_apoc = position("_labels").or(position("_start")).is_some();
        // APOC writes the columns of nodes, and then those of relationships.
        let node_columns =
            position("_start").filter(|start| position("_id") < Some(*start)).unwrap_or(titles.len());
        let mut export = Self { file_name: file.stem(), ..Self::default() };
        for (column, title) in titles.iter().enumerate() {
            let (name, kind, space) = kind(title);
            let property = || Property { column, name: name.to_owned(), is_list: kind.ends_with("[]") };
            let role = if is_apoc && name.starts_with('_') { name.to_lowercase() } else { kind.clone() };
            match role.as_str() {
                "_id" => export.id.add(column, space),
                "ID" => {
                    export.id.add(column, space);
                    export.node_properties.extend((!name.is_empty()).then(property));
                }
                "LABEL" | "_labels" => export.labels.push(column),
                "START_ID" | "_start" => export.start.add(column, space),
                "END_ID" | "_end" => export.end.add(column, space),
                "TYPE" | "_type" => export.relation = Some(column),
                _ if kind == "IGNORE" || name.is_empty() => export.ignored.push(column),
                _ if column > node_columns => export.relationship_properties.push(property()),
                _ => export.node_properties.push(property()),
            }
        }
        if export.has_nodes() {
            return Some(export);
        }
        export.relationship_properties.splice(..0, export.node_properties.drain(..));
        export.has_names_for_ids = !file.graph.neo4j.has_nodes && !is_apoc;
        let is_triples = export.has_names_for_ids
            && export.relation.is_some()
            && export.relationship_properties.is_empty()
            && export.start.columns.len() + export.end.columns.len() == 2;
        (export.has_relationships() && !is_triples).then_some(export)
    }

    fn has_nodes(&self) -> bool {
        !self.id.columns.is_empty()
    }

    fn has_relationships(&self) -> bool {
        !self.start.columns.is_empty() && !self.end.columns.is_empty()
    }

    pub(super) fn description(&self) -> &'static str {
        match (self.has_nodes(), self.has_relationships()) {
            (true, true) => "Neo4j nodes and relationships",
            (true, false) => "Neo4j nodes",
            (false, _) => "Neo4j relationships",
        }
    }

    /// `neo4j-admin` takes such a type from its command line.
    pub(super) fn note(&self) -> Option<String> {
        let note = || {
            format!(
                "it has no :TYPE column, so its relationships are called {:?}, as the file is",
                self.file_name
            )
        };
        (self.has_relationships() && self.relation.is_none()).then(note)
    }

    pub(super) fn unused(&self) -> Vec<usize> {
        self.ignored.clone()
    }

    pub(super) fn read(&self, row: &Row, sink: &mut Sink) -> Result<(), &'static str> {
        let files = &sink.file.graph.neo4j;
        let node = |ids: &Ids| if self.has_names_for_ids { ids.read(row, " ") } else { ids.iri(row, files) };
        let relation = self.relation.map_or(&*self.file_name, |column| row.field(column));
        match (node(&self.id), node(&self.start), node(&self.end)) {
            (_, Some(start), Some(end)) if !relation.is_empty() => {
                self.read_relationship([&start, relation, &end], row, sink)
            }
            (Some(id), None, None) => {
                if let Some(parts) = self.id.read(row, ",").filter(|_| self.id.is_joined(files))
                    && *locked(&files.joined_ids).entry(id.clone()).or_insert_with(|| parts.clone()) != parts
                {
                    return Err(
                        "another node's id is the same when its parts are run together; give relationships a :START_ID and an :END_ID column for each part",
                    );
                }
                self.read_node(Term::Iri(&id), row, sink);
            }
            _ if self.start.columns.is_empty() => return Err("the node has no id"),
            _ => return Err("a relationship needs a start, an end and a type"),
        }
        Ok(())
    }

    /// One with properties is a row as well as an edge, so that the properties of two relationships stay apart.
    fn read_relationship(&self, [start, relation, end]: [&str; 3], row: &Row, sink: &mut Sink) {
        let [head, tail] =
            [start, end].map(|id| if self.has_names_for_ids { Term::Text(id) } else { Term::Iri(id) });
        sink.triple(head, Term::Text(relation), tail, None);
        let properties = &self.relationship_properties;
        if properties.iter().all(|property| property.values(row).iter().all(|value| value.trim().is_empty()))
        {
            return;
        }
        // Blank nodes have no names, so the words "acted in" stay a relation and are not taken for a thing.
        let [from, to] = [&self.start, &self.end].map(|ids| ids.read(row, ",").unwrap_or_default());
        let name = format!("_:{from}-{relation}-{to}#{}.{}", sink.file.number, row.line);
        let (node, kind) = (Term::Blank(&name), format!("_:{relation}"));
        for (part, term) in PARTS.into_iter().zip([head, Term::Blank(&kind), tail]) {
            sink.edge(node, Term::Text(part), term);
        }
        for property in properties {
            property.values(row).iter().for_each(|value| sink.cell(node, &property.name, value));
        }
    }

    fn read_node(&self, node: Term, row: &Row, sink: &mut Sink) {
        sink.node(node);
        let labels = self.labels.iter().flat_map(|column| row.field(*column).split([';', ':']));
        labels
            .map(str::trim)
            .filter(|label| !label.is_empty())
            .for_each(|label| sink.cell(node, TYPE, label));
        let named = |name: &&str| {
            self.node_properties
                .iter()
                .find(|own| own.name.eq_ignore_ascii_case(name) && !row.field(own.column).is_empty())
        };
        let name_column = NAMES.iter().find_map(named).map(|property| property.column);
        for property in &self.node_properties {
            for value in property.values(row) {
                if name_column == Some(property.column) && !value.trim().is_empty() {
                    sink.label(node, LabelRole::Name, &value, None);
                } else {
                    sink.cell(node, &property.name, &value);
                }
            }
        }
    }
}
