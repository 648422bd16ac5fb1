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
    /// The first column whose cells are edges of `relation`.
    pub fn column(&self, relation: RelationId) -> Option<&Column> {
        self.tables.iter().flat_map(|table| &table.columns).find(|column| column.relation == relation)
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
}

/// A column, typed from its title and all of its cells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Column {
    /// As the header spells it.
    pub title: String,
    /// The relation from a row to its cell.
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
