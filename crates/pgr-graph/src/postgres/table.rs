//! A table as the graph sees it: what the schema says, and what the rules for files made of its sample.

use std::collections::{BTreeSet, HashSet};

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use sha2::{Digest, Sha256};

use super::client::Fields;
use super::field::{BETWEEN_ITEMS, Field, SPACES, Stored};
use crate::read::{Handles, Joining, Rule};
use crate::{ColumnKind, RelationId, Value};

/// What has a meaning of its own in a row's id.
const ESCAPED: &AsciiSet = &CONTROLS.add(b'%').add(b',').add(b'/');

pub(super) struct Table {
    pub(super) name: String,
    /// What one of its rows is called.
    pub(super) noun: String,
    pub(super) sql: String,
    /// A row's cells come in this order.
    pub(super) columns: Vec<Column>,
    /// Positions among the columns. A view has no key.
    pub(super) key: Vec<usize>,
    pub(super) naming: usize,
    /// The columns that together name a row which only joins others.
    pub(super) name_parts: Vec<usize>,
    /// Columns whose cells find a row too.
    pub(super) ids: Vec<usize>,
    pub(super) handles: Handles,
    /// The names that several sampled rows have. Such a name is a cell, and any other is the row itself.
    pub(super) shared_names: BTreeSet<String>,
    /// The names that are known to tell a row from all others, so that it needs no IRI.
    pub(super) sole_names: HashSet<String>,
    pub(super) size: Size,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Size {
    /// The sample held every row.
    Sampled,
    /// A scan for each name in a text is affordable.
    Medium,
    Large,
}

pub(super) struct Column {
    pub(super) origin: Origin,
    /// None if the sample had no value for it.
    pub(super) relation: Option<RelationId>,
    pub(super) kind: ColumnKind,
    pub(super) rule: Option<Rule>,
    pub(super) is_list: bool,
    /// Whether the rule and the stored type agree on every value.
    pub(super) is_measured: bool,
    /// The table and the column whose cells these are.
    pub(super) refers: Option<(usize, usize)>,
}

pub(super) enum Origin {
    Field(Field),
    Joined(Joining),
    /// The IRI of the table's class, for every row.
    Class,
}

impl Column {
    /// One that the rules for files never saw.
    pub(super) fn added(origin: Origin, relation: Option<RelationId>) -> Self {
        Self {
            origin,
            relation,
            kind: ColumnKind::Code,
            rule: None,
            is_list: false,
            is_measured: false,
            refers: None,
        }
    }

    pub(super) fn is_missing(&self, text: &str) -> bool {
        self.rule.as_ref().is_some_and(|rule| rule.is_missing(text))
    }

    pub(super) fn field(&self) -> Option<&Field> {
        if let Origin::Field(field) = &self.origin { Some(field) } else { None }
    }

    pub(super) fn stored(&self) -> Stored {
        self.field().map_or(Stored::Other, |field| field.stored)
    }

    /// Its field, if the server can compare and add its values.
    pub(super) fn measured(&self) -> Option<&Field> {
        self.field().filter(|_| self.is_measured)
    }

    pub(super) fn has_values(&self) -> bool {
        matches!(self.kind, ColumnKind::Flag | ColumnKind::Quantity | ColumnKind::Date)
    }

    /// Those of cells, or in a list of items.
    pub(super) fn values(&self, texts: &[&str]) -> Vec<Option<Value>> {
        match &self.rule {
            _ if self.is_measured => texts.iter().map(|text| self.stored().value(text)).collect(),
            Some(rule) if self.has_values() => rule.values(texts),
            _ => texts
                .iter()
                .map(|text| Value::parse(text).filter(|_| self.kind != ColumnKind::Code))
                .collect(),
        }
    }

    /// A cell is one item, unless the column holds lists.
    pub(super) fn items<'a>(&self, text: &'a str) -> BTreeSet<&'a str> {
        match self.rule.as_ref().and_then(|rule| rule.items(text)) {
            _ if !self.is_list => BTreeSet::from([text]),
            Some(items) if self.stored() != Stored::Array => items.collect(),
            _ => text
                .split(BETWEEN_ITEMS)
                .map(|item| item.trim_matches(SPACES))
                .filter(|item| !item.is_empty())
                .collect(),
        }
    }
}

impl Table {
    pub(super) fn columns_of(&self, relations: &[RelationId]) -> Vec<usize> {
        (0..self.columns.len())
            .filter(|at| self.columns[*at].relation.is_some_and(|own| relations.contains(&own)))
            .collect()
    }

    /// A cell's text, unless it means no value.
    pub(super) fn cell<'a>(&self, cells: &'a Fields, column: usize) -> Option<&'a str> {
        cells[column].as_deref().filter(|text| !self.columns[column].is_missing(text))
    }

    /// Whether the naming edge of a row with this name leads away from it.
    pub(super) fn is_name_apart(&self, name: &str) -> bool {
        let names = &self.columns[self.naming];
        names.has_values() || names.refers.is_some() || self.shared_names.contains(name)
    }

    /// The cells by which the server finds the row again: its key, or else its name.
    pub(super) fn locating(&self) -> &[usize] {
        if self.key.is_empty() { std::slice::from_ref(&self.naming) } else { &self.key }
    }

    /// Without a key, a row is told by all of its cells. Whoever meets equal rows numbers them.
    pub(super) fn id(&self, cells: &Fields) -> String {
        let escaped =
            |at: &usize| utf8_percent_encode(cells[*at].as_deref().unwrap_or(""), ESCAPED).to_string();
        let mut parts = Vec::from_iter(self.locating().iter().map(escaped));
        if self.key.is_empty() {
            let digest = Sha256::digest(serde_json::json!(cells).to_string());
            parts.push(digest[..8].iter().map(|byte| format!("{byte:02x}")).collect());
        }
        parts.join(",")
    }

    pub(super) fn class(&self) -> String {
        format!("table:{}", self.name)
    }

    /// The column whose cells are the rows' names, unless they are known by the rows that they join.
    pub(super) fn names(&self) -> Option<usize> {
        self.columns[self.naming].refers.is_none().then_some(self.naming)
    }

    /// A row's name, or "order 1030" if that is only its number.
    pub(super) fn called(&self, cells: &Fields) -> Option<String> {
        let name = self.cell(cells, self.names()?)?;
        let numbered = self
            .handles
            .numbered
            .as_ref()
            .filter(|(key, _)| *key == self.naming && name.parse::<u64>().is_ok());
        Some(numbered.map_or_else(|| name.to_owned(), |(_, noun)| format!("{noun} {name}")))
    }

    pub(super) fn iri(&self, id: &str) -> String {
        format!("row:{}/{id}", self.name)
    }

    /// The [locating](Self::locating) cells in one of this table's IRIs.
    pub(super) fn located_by(&self, iri: &str) -> Option<Vec<String>> {
        let parts = iri.strip_prefix(&self.iri(""))?.split(',').take(self.locating().len());
        let cells =
            Vec::from_iter(parts.map(|part| percent_decode_str(part).decode_utf8_lossy().into_owned()));
        (cells.len() == self.locating().len()).then_some(cells)
    }
}
