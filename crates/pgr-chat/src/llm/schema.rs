//! The outline of the data that the model is shown: tables and their columns, or a graph's relations.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, PoisonError};

use pgr_english::dot;
use pgr_graph::{
    Catalogue, Column, ColumnKind, Graph, GraphError, NodeId, RelationId, Table, Value, name_key,
};
use pgr_llm::estimate_tokens;

use super::Drafter;
use crate::MethodError;
use crate::{one_line, quoted};

/// The most columns and relations that are shown, and that are ranked by meaning to choose those.
const SHOWN: usize = 150;
const RANKED: usize = 600;
/// The edges of a relation from which its values are taken.
const SAMPLED: usize = 1_000;
/// A column's values are listed if it has no more than these. Names are worth more room.
const VALUES_LISTED: usize = 25;
const NAMES_LISTED: usize = 60;
const VALUE_CHARACTERS: usize = 60;

/// A relation, with the positions of its table and column if it has them.
type Field = (Option<(usize, usize)>, RelationId);

/// The line of each field that has been described: with lists of values, and with an example only.
#[derive(Default)]
pub struct Schema(Mutex<HashMap<Field, [String; 2]>>);

pub(super) struct Outline {
    pub(super) text: String,
    /// Those that it lists.
    pub(super) relations: Vec<String>,
    pub(super) is_whole: bool,
}

impl Drafter<'_> {
    /// As much as fits in `tokens`. What is left out is what has least to do with `text` and its `nodes`.
    pub(super) fn outline(&self, text: &str, nodes: &[NodeId], tokens: u64) -> Result<Outline, MethodError> {
        let all = fields(self.graph);
        let fits = |outline: &Outline| estimate_tokens(&outline.text) <= tokens;
        for detail in (0..2).filter(|_| all.len() <= SHOWN) {
            let outline = self.written(&all, all.len(), detail)?;
            if fits(&outline) {
                return Ok(outline);
            }
        }
        let mut ranked = self.ranked(&all, text, nodes)?;
        ranked.truncate(SHOWN);
        loop {
            let outline = self.written(&with_keys(self.graph.catalogue(), &all, &ranked), all.len(), 1)?;
            if fits(&outline) || ranked.len() <= 1 {
                return Ok(outline);
            }
            ranked.truncate(ranked.len() * 9 / 10);
        }
    }

    /// A relation as a program names it.
    pub(super) fn spelling(&self, relation: RelationId) -> &str {
        let relation = &self.graph.relations()[relation.0 as usize];
        let is_shared = self.relations.spelt(&relation.spelling).len() > 1;
        relation.iri.as_ref().filter(|_| is_shared).unwrap_or(&relation.spelling)
    }

    fn written(&self, fields: &[Field], total: usize, detail: usize) -> Result<Outline, GraphError> {
        let (mut lines, mut section) = (Vec::new(), None);
        let mut known = self.schema.0.lock().unwrap_or_else(PoisonError::into_inner);
        for &field in fields {
            let table = field.0.map(|(table, _)| table);
            if section.replace(table) != Some(table) {
                lines.push(match self.graph.catalogue().zip(table) {
                    Some((catalogue, table)) => self.heading(&catalogue.tables[table]),
                    None => "Relations, as stored from subject to value:".to_owned(),
                });
            }
            let described = match known.entry(field) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => entry.insert(self.described(field)?),
            };
            lines.push(format!("  {} {}", quoted(self.spelling(field.1)), described[detail]));
        }
        if fields.len() < total {
            lines.push(format!("{} more relations are not shown.", total - fields.len()));
        }
        let relations = fields.iter().map(|field| self.spelling(field.1).to_owned()).collect();
        Ok(Outline { text: lines.join("\n"), relations, is_whole: fields.len() == total })
    }

    fn heading(&self, table: &Table) -> String {
        let title = |&column: &usize| quoted(self.spelling(table.columns[column].relation));
        let (name, naming) = (one_line(&table.name), title(&table.naming));
        let rows = match &table.series {
            Some(series) => {
                let keys = Vec::from_iter(series.things.iter().chain(&series.periods).map(title));
                format!("a row for each {}, so give them all to mean one row", keys.join(" and "))
            }
            None if table.columns[table.naming].distinct < table.rows => {
                format!("several rows share a {naming}, which alone means any of them")
            }
            None => format!("a row is named by its {naming}"),
        };
        format!("Table {name}: {rows}. All rows: SEARCH(None, {naming}, ANY)")
    }

    fn described(&self, (place, relation): Field) -> Result<[String; 2], GraphError> {
        match self.graph.catalogue().zip(place) {
            Some((catalogue, (table, at))) => {
                let table = &catalogue.tables[table];
                self.column(catalogue, &table.columns[at], at == table.naming)
            }
            None => self.relation(relation),
        }
    }

    fn column(
        &self,
        catalogue: &Catalogue,
        column: &Column,
        is_naming: bool,
    ) -> Result<[String; 2], GraphError> {
        let mut kind = match (&column.reference, column.kind, &column.unit) {
            (Some(reference), ..) => {
                format!("-> a row of {}", one_line(&catalogue.tables[reference.table].name))
            }
            (_, ColumnKind::Flag, _) => "'yes' or 'no'".to_owned(),
            (_, ColumnKind::List, _) => "list, a triple for each item".to_owned(),
            (_, ColumnKind::Quantity, None) => "number".to_owned(),
            (_, kind, Some(unit)) => format!("{kind} in {}", quoted(&unit.to_string())),
            (_, kind, None) => kind.to_string(),
        };
        if column.missing > 0 {
            kind += ", sometimes missing";
        }
        if !self.sends_values || column.reference.is_some() || column.kind == ColumnKind::Flag {
            return Ok([kind.clone(), kind]);
        }
        let is_worded = !matches!(column.kind, ColumnKind::Quantity | ColumnKind::Date);
        let brief =
            format!("{kind}, e.g. {}", listed(column.samples.iter().take(if is_worded { 3 } else { 1 })));
        let most = if is_naming || column.kind == ColumnKind::List { NAMES_LISTED } else { VALUES_LISTED };
        let repeats = column.kind != ColumnKind::Code && (column.kind != ColumnKind::Text || is_naming);
        if !is_worded || !repeats || column.distinct > most as u64 {
            return Ok([brief.clone(), brief]);
        }
        // A database has sent its sample once, and a large table may have values beyond it.
        let sampled = self.graph.server().map_or(self.graph, |server| server.sample());
        let facts = sampled.spellings(&sampled.sample(column.relation, SAMPLED)?)?;
        let values = values(&facts);
        let is_all = (facts.len() < SAMPLED || values.len() as u64 == column.distinct)
            && self.graph.is_searchable_by_value(column.relation)?;
        let lead = if is_all && values.len() <= most { ":" } else { ", e.g." };
        Ok([format!("{kind}{lead} {}", listed(values.into_iter().take(most))), brief])
    }

    fn relation(&self, relation: RelationId) -> Result<[String; 2], GraphError> {
        let facts = self.graph.spellings(&self.graph.sample(relation, SAMPLED / 10)?)?;
        let names = &self.graph.relations()[relation.0 as usize].names;
        // A relation such as P569 says what it is only by its name.
        let is_telling = |name: &&String| {
            name_key(name).replace(' ', "") != name_key(self.spelling(relation)).replace(' ', "")
        };
        let name =
            names.first().filter(is_telling).map(|name| format!("({}) ", one_line(name))).unwrap_or_default();
        let Some([head, _, tail]) = facts.get(facts.len() / 2) else { return Ok([name.clone(), name]) };
        if !self.sends_values {
            let kind = match Value::parse(tail) {
                Some(Value::Date(_)) => "date",
                Some(_) => "number",
                None => "name or text",
            };
            return Ok([0, 1].map(|_| format!("{name}-> {kind}")));
        }
        let brief = format!("{name}e.g. {} -> {}", listed([head]), listed([tail]));
        let values = values(&facts);
        let repeats =
            values.len() < facts.len() && values.len() <= VALUES_LISTED && Value::parse(tail).is_none();
        let lead = if facts.len() < SAMPLED / 10 { "values" } else { "some values" };
        Ok([if repeats { format!("{brief}; {lead}: {}", listed(values)) } else { brief.clone() }, brief])
    }

    /// The fields that touch `nodes` or their neighbours, or are like the text, before the others.
    fn ranked(&self, fields: &[Field], text: &str, nodes: &[NodeId]) -> Result<Vec<Field>, MethodError> {
        let graph = self.graph;
        let own = graph.degrees(nodes)?.concat();
        let mut neighbours = Vec::new();
        for degree in own.iter().take(SHOWN / 5) {
            let edges = graph.edges(nodes, degree.relation, degree.direction, 2)?;
            neighbours.extend(edges.iter().flat_map(|edge| [edge.head, edge.tail]));
        }
        let own: HashSet<_> = own.iter().map(|degree| degree.relation).collect();
        let further: HashSet<_> =
            graph.degrees(&neighbours)?.concat().iter().map(|degree| degree.relation).collect();
        let key = name_key(text);
        let words: HashSet<&str> = key.split(' ').collect();
        let name =
            |field: &Field| graph.relations()[field.1.0 as usize].names.first().map_or("", String::as_str);
        let nearness = |field: &Field| {
            let is_said = name(field).split(' ').all(|word| words.contains(word));
            2 * u8::from(own.contains(&field.1))
                + u8::from(further.contains(&field.1))
                + 2 * u8::from(is_said)
        };
        let mut fields = fields.to_vec();
        fields.sort_by_cached_key(|field| Reverse(nearness(field)));
        fields.truncate(RANKED);

        // The encoder takes only short texts.
        let key = Vec::from_iter(key.split(' '));
        let stretches = Vec::from_iter(key.chunks(12).map(|words| words.join(" ")));
        let stretches = self.planner.embed(&Vec::from_iter(stretches.iter().map(String::as_str)))?;
        let names = self.planner.embed(&Vec::from_iter(fields.iter().map(name)))?;
        let likeness =
            |name: &Vec<f32>| stretches.iter().map(|stretch| dot(stretch, name)).fold(0.0, f32::max);
        let score = |(field, name): (&Field, _)| (f32::from(nearness(field)) / 8.0 + likeness(name), *field);
        let mut scored = Vec::from_iter(fields.iter().zip(&names).map(score));
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        Ok(scored.into_iter().map(|(_, field)| field).collect())
    }
}

/// Each table's columns, and then the relations that are no column.
fn fields(graph: &dyn Graph) -> Vec<Field> {
    let tables = graph.catalogue().map_or(&[][..], |catalogue| &catalogue.tables);
    let mut fields = Vec::new();
    for (at, table) in tables.iter().enumerate() {
        fields
            .extend(table.columns.iter().enumerate().map(|(own, column)| (Some((at, own)), column.relation)));
    }
    let columns: HashSet<RelationId> = fields.iter().map(|field| field.1).collect();
    let others = graph.relations().iter().zip((0..).map(RelationId));
    let others = others
        .filter(|(own, id)| !columns.contains(id) && (tables.is_empty() || own.spelling != Catalogue::CLASS));
    fields.extend(others.map(|(_, id)| (None, id)));
    fields
}

/// The `chosen` fields in their first order, with the columns that name and join their tables' rows.
fn with_keys(catalogue: Option<&Catalogue>, all: &[Field], chosen: &[Field]) -> Vec<Field> {
    let tables: HashSet<usize> = chosen.iter().filter_map(|field| Some(field.0?.0)).collect();
    let is_key = |field: &Field| {
        catalogue.zip(field.0).filter(|(_, (table, _))| tables.contains(table)).is_some_and(
            |(catalogue, (table, at))| {
                let table = &catalogue.tables[table];
                at == table.naming
                    || table.columns[at]
                        .reference
                        .as_ref()
                        .is_some_and(|reference| tables.contains(&reference.table))
                    || table
                        .series
                        .iter()
                        .any(|series| series.things.contains(&at) || series.periods.contains(&at))
            },
        )
    };
    all.iter().filter(|field| chosen.contains(field) || is_key(field)).copied().collect()
}

/// The distinct tails, sorted, so that their order tells nothing of the rows.
fn values(facts: &[[String; 3]]) -> Vec<&String> {
    let mut values = Vec::from_iter(facts.iter().map(|[_, _, tail]| tail));
    values.sort_unstable();
    values.dedup();
    values
}

pub(super) fn listed<'a>(values: impl IntoIterator<Item = &'a String>) -> String {
    let shown = |value: &String| match value.char_indices().nth(VALUE_CHARACTERS) {
        Some((end, _)) => format!("{}...", quoted(&value[..end])),
        None => quoted(value),
    };
    Vec::from_iter(values.into_iter().map(shown)).join(", ")
}
