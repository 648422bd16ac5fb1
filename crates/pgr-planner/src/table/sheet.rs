//! What the planner knows of a graph's tables before it reads any text.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use pgr_english::reader::{Columns, Reader};
use pgr_english::{Encoder, Parser};
use pgr_graph::{Catalogue, ColumnKind, Direction, Graph, GraphError, NodeId, Value, name_key};

use super::link::cells::{Cell, uninflected};
use crate::PlanError;

/// Cells of a column that are looked at for its range and its values. Others are found by name.
const SAMPLED_CELLS: usize = 2_000;

pub(crate) struct Sheet {
    pub(super) graph: Arc<dyn Graph>,
    pub(super) models: Arc<(Encoder, Parser)>,
    pub(super) reader: Arc<Reader>,
    pub(super) encoded: Columns,
    /// Those of every table.
    pub(super) columns: Vec<Column>,
    /// The user's other names for rows and cells, by key.
    pub(super) aliases: HashMap<String, Vec<NodeId>>,
    /// The columns that lead to rows.
    pub(super) references: Vec<usize>,
    worded: HashMap<String, Vec<usize>>,
}

pub(super) struct Column {
    pub(super) about: pgr_graph::Column,
    /// The relation's spelling.
    pub(super) spelling: String,
    /// The column that names its table's rows.
    pub(super) naming: usize,
    pub(super) rows: u64,
    /// The naming column of the table that its cells lead to.
    pub(super) refers_to: Option<usize>,
    /// The columns that give its table's periods.
    pub(super) periods: Vec<usize>,
    /// Whether it alone gives them, and they are months or longer.
    pub(super) is_long_period: bool,
    /// Whether its table's rows are told by what they belong to, as an order's lines and a shop's tariffs are.
    pub(super) is_nameless: bool,
    /// The keys of the user's phrases for it.
    pub(super) phrases: Vec<String>,
    contents: OnceLock<Contents>,
}

pub(super) struct Contents {
    /// Distinct, and none for a column of values.
    pub(super) cells: Vec<Cell>,
    /// Whether no cell was left out of the sample.
    pub(super) is_whole: bool,
    /// From the least number or year to the greatest.
    pub(super) range: Option<RangeInclusive<f64>>,
    /// The encoder's vector of each cell, once a paraphrase has needed them.
    pub(super) vectors: OnceLock<Vec<Vec<f32>>>,
}

impl Column {
    fn is_part_of_name(&self) -> bool {
        let title = name_key(&self.about.title).replace(' ', "");
        ["firstname", "lastname", "givenname", "familyname", "surname", "forename"].contains(&&*title)
    }

    pub(super) fn is_ordered(&self) -> bool {
        matches!(self.about.kind, ColumnKind::Quantity | ColumnKind::Date)
    }
}

impl Sheet {
    /// `phrases` are the user's keys, each with the spelling that it stands for.
    pub(crate) fn new(
        graph: Arc<dyn Graph>,
        catalogue: &Catalogue,
        (models, reader): (Arc<(Encoder, Parser)>, Arc<Reader>),
        aliases: HashMap<String, Vec<NodeId>>,
        phrases: &[(String, String)],
    ) -> Result<Self, PlanError> {
        let mut columns = Vec::new();
        let mut namings = Vec::new();
        catalogue.tables.iter().fold(0, |first, table| {
            namings.push(first + table.naming);
            first + table.columns.len()
        });
        let mut titles = Vec::new();
        for (table, &naming) in catalogue.tables.iter().zip(&namings) {
            let periods = Vec::from_iter(
                table.series.iter().flat_map(|series| &series.periods).map(|at| columns.len() + at),
            );
            let names = &table.columns[table.naming];
            let belongs = table.columns.iter().any(|column| column.reference.is_some());
            let is_nameless = names.reference.is_some() || (belongs && 2 * names.distinct <= table.rows);
            for about in &table.columns {
                let table_name = if catalogue.tables.len() > 1 { &*table.name } else { "" };
                titles.push(format!("{table_name} {}", about.title));
                let relation = &graph.relations()[about.relation.0 as usize];
                let spelling = relation.iri.clone().unwrap_or_else(|| relation.spelling.clone());
                let own =
                    phrases.iter().filter(|(_, target)| [&spelling, &relation.spelling].contains(&target));
                let phrases = own.map(|(key, _)| key.clone()).collect();
                let refers_to = about.reference.as_ref().map(|reference| namings[reference.table]);
                let (about, rows, periods, contents) =
                    (about.clone(), table.rows, periods.clone(), OnceLock::new());
                let is_day = |cell: &String| cell.split(|c: char| !c.is_alphanumeric()).count() > 2;
                let is_long_period = periods == [columns.len()] && !about.samples.iter().any(is_day);
                columns.push(Column {
                    is_long_period,
                    about,
                    spelling,
                    naming,
                    rows,
                    refers_to,
                    periods,
                    is_nameless,
                    phrases,
                    contents,
                });
            }
        }
        // A reference is shown by the names that it leads to.
        let samples =
            (0..columns.len()).map(|at| &*columns[columns[at].refers_to.unwrap_or(at)].about.samples);
        let titled = titles.iter().map(String::as_str).zip(samples);
        let encoded = reader.columns(&models.0, titled)?;
        let references = (0..columns.len()).filter(|&at| columns[at].refers_to.is_some()).collect();
        let mut sheet =
            Self { graph, models, reader, encoded, columns, aliases, references, worded: HashMap::new() };
        let mut worded: HashMap<String, Vec<usize>> = HashMap::new();
        for (at, column) in sheet.columns.iter().enumerate() {
            let is_name = column.refers_to.is_some()
                || column.is_part_of_name()
                || (at == column.naming && !column.is_nameless);
            if !is_name && !column.is_ordered() && column.about.kind != ColumnKind::Flag {
                sheet
                    .contents(at)?
                    .cells
                    .iter()
                    .for_each(|cell| worded.entry(cell.uninflected.clone()).or_default().push(at));
            }
        }
        sheet.worded = worded;
        Ok(sheet)
    }

    pub(super) fn contents(&self, column: usize) -> Result<&Contents, GraphError> {
        let column = &self.columns[column];
        if let Some(contents) = column.contents.get() {
            return Ok(contents);
        }
        // A database has sent its sample once, and is not asked for each column again.
        let graph = self.graph.server().map_or(&*self.graph, |server| server.sample());
        let edges = graph.sample(column.about.relation, SAMPLED_CELLS)?;
        let mut tails = Vec::from_iter(edges.iter().map(|edge| edge.tail));
        tails.sort_unstable();
        tails.dedup();
        let nodes = graph.nodes(&tails)?;
        let numbers = nodes.iter().filter_map(|node| match node.value? {
            Value::Date(date) => Some(f64::from(date.year)),
            Value::Number(number) => Some(number),
            _ => None,
        });
        let range =
            numbers.clone().reduce(f64::min).zip(numbers.reduce(f64::max)).map(|(low, high)| low..=high);
        let cells =
            nodes.iter().filter(|node| !column.is_ordered() || node.value.is_none()).map(Cell::of).collect();
        let is_all_sampled = self.graph.is_searchable_by_value(column.about.relation)?;
        Ok(column.contents.get_or_init(|| Contents {
            cells,
            is_whole: edges.len() < SAMPLED_CELLS && is_all_sampled,
            range,
            vectors: OnceLock::new(),
        }))
    }

    /// The columns that have a cell of words with this key, whatever its inflection.
    pub(super) fn columns_with(&self, key: &str) -> &[usize] {
        self.worded.get(&uninflected(key)).map_or(&[], Vec::as_slice)
    }

    /// Whether the column is of a table whose rows only join others, as an order's lines do.
    pub(super) fn is_in_junction(&self, column: usize) -> bool {
        self.columns[self.columns[column].naming].refers_to.is_some()
    }

    /// Whether the key is a cell of a column in which no two rows agree.
    pub(super) fn tells_a_row(&self, key: &str) -> bool {
        self.columns_with(key).iter().any(|&at| self.columns[at].about.distinct == self.columns[at].rows)
    }

    /// The columns that name rows, one for each table.
    pub(super) fn naming_columns(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.columns.len()).filter(|&at| self.columns[at].naming == at)
    }

    /// Those of `nodes` that are rows with names of their own, each with the column that names it.
    pub(super) fn rows_among(&self, nodes: &[NodeId]) -> Result<Vec<(NodeId, usize)>, GraphError> {
        let mut rows = Vec::new();
        for (&node, degrees) in nodes.iter().zip(self.graph.degrees(nodes)?) {
            let has = |column: &Column| {
                let mut leaving = degrees.iter().filter(|degree| degree.direction == Direction::Forward);
                leaving.any(|degree| degree.relation == column.about.relation)
            };
            // Tables may share a title, so a row is of the table whose columns it fills best.
            let filled =
                |naming: &usize| self.columns.iter().filter(|own| own.naming == *naming && has(own)).count();
            let naming =
                self.naming_columns().filter(|&naming| has(&self.columns[naming])).max_by_key(filled);
            rows.extend(
                naming.filter(|&naming| !self.columns[naming].is_nameless).map(|naming| (node, naming)),
            );
        }
        Ok(rows)
    }
}
