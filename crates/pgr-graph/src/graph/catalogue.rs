//! What is known about the tables that were read as rows.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{RelationId, Unit};

/// The tables of a graph. A row is a node, and each cell is an edge from it by its column's relation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Catalogue {
    /// In the order of their files and sheets.
    pub tables: Vec<Table>,
}

impl Catalogue {
    /// Where there are several tables, the spelling of the relation from each row to its table's name.
    pub const CLASS: &str = "rdf:type";

    /// The first column whose cells are edges of `relation`.
    pub fn column(&self, relation: RelationId) -> Option<&Column> {
        self.tables.iter().flat_map(|table| &table.columns).find(|column| column.relation == relation)
    }

    /// Whether every position in it is that of something.
    pub(crate) fn is_whole(&self, relations: u64) -> bool {
        let leads_somewhere = |reference: &Reference| {
            let table = self.tables.get(reference.table);
            table.is_some_and(|table| reference.key.is_none_or(|key| key < table.columns.len()))
        };
        self.tables.iter().all(|table| {
            let series = table.series.iter().flat_map(|series| series.things.iter().chain(&series.periods));
            series.chain([&table.naming]).all(|at| *at < table.columns.len())
                && table.columns.iter().all(|column| {
                    u64::from(column.relation.0) < relations && column.reference.iter().all(leads_somewhere)
                })
        })
    }
}

/// A file or a sheet that was read as rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Table {
    /// The file's name without its extension, or the sheet's name in a workbook of several.
    pub name: String,
    /// The number of rows, without the header and any totals.
    pub rows: u64,
    /// The position in `columns` of the column that names the rows.
    pub naming: usize,
    /// Those that hold a value, from left to right.
    pub columns: Vec<Column>,
    /// What its rows are of, if it has one for each thing and period.
    #[serde(default)]
    pub series: Option<Series>,
}

/// The columns that together tell the rows of a long table apart, by their positions in [`Table::columns`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Series {
    /// Such as a country, or a region and a product. There are none if all rows are of one thing.
    pub things: Vec<usize>,
    /// Such as a date, or a year and a quarter.
    pub periods: Vec<usize>,
}

/// Where the cells of a column lead.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reference {
    /// A position in [`Catalogue::tables`].
    pub table: usize,
    /// The position of that table's column whose cells they repeat, if that is one column.
    pub key: Option<usize>,
    /// Whether titles and values showed it, where neither a schema nor the user said so.
    pub is_inferred: bool,
}

/// A column, typed from its title and all of its cells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Column {
    /// As the header spells it.
    pub title: String,
    /// The relation from a row to its cell. Where tables share a title, each has its own, with an IRI.
    #[serde(with = "relation_number")]
    pub relation: RelationId,
    /// What the cells are.
    pub kind: ColumnKind,
    /// What the column's stored numbers count, scale included.
    pub unit: Option<Unit>,
    /// Up to three distinct cells as written, the commonest first.
    pub samples: Vec<String>,
    /// The number of distinct cells that hold a value.
    pub distinct: u64,
    /// The number of rows that have no value here.
    pub missing: u64,
    /// The number of cells that were not understood as the column's kind.
    pub unread: u64,
    /// Where a [reference](ColumnKind::Reference) leads.
    #[serde(default)]
    pub reference: Option<Reference>,
}

/// What a column's cells are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ColumnKind {
    /// Yes or no, with the value 1 or 0.
    Flag,
    /// A number in the column's unit.
    Quantity,
    /// A date or a year.
    Date,
    /// An identifier, which has no value and keeps its zeros and signs.
    Code,
    /// One of a few words or phrases.
    Category,
    /// Several items, with an edge for each.
    List,
    /// The key of another row, to which the edge leads.
    Reference,
    /// A name, or prose.
    Text,
}

impl ColumnKind {
    pub(crate) const NAMES: [(Self, &str); 8] = [
        (Self::Flag, "flag"),
        (Self::Quantity, "quantity"),
        (Self::Date, "date"),
        (Self::Code, "code"),
        (Self::Category, "category"),
        (Self::List, "list"),
        (Self::Reference, "reference"),
        (Self::Text, "text"),
    ];
}

/// One word in lower case.
impl fmt::Display for ColumnKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES.iter().find(|(kind, _)| kind == self).map_or("", |(_, name)| name))
    }
}

mod relation_number {
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::RelationId;

    pub(super) fn serialize<S: Serializer>(relation: &RelationId, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_u32(relation.0)
    }

    pub(super) fn deserialize<'a, D: Deserializer<'a>>(input: D) -> Result<RelationId, D::Error> {
        u32::deserialize(input).map(RelationId)
    }
}
