//! `pgr.toml`, in which the user says what pgr got wrong about the tables beside it.
//!
//! ```toml
//! [orders]
//! name = "order_no"
//! references = { carrier = "shippers", taken_by = "staff.badge", region_id = false }
//! types = { zip = "code" }
//! ```

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;

use super::{is_same_name, names_table};
use crate::read::rows::{Correction, ForeignKey, Source};
use crate::syntax::lines::line_ends;
use crate::{ColumnType, GraphError};

pub(super) struct Corrections {
    path: PathBuf,
    tables: BTreeMap<String, Section>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table's section, such as [orders]")]
struct Section {
    name: Option<String>,
    references: BTreeMap<String, Target>,
    types: BTreeMap<String, String>,
    #[serde(skip)]
    is_used: bool,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "a reference is \"TABLE\", \"TABLE.COLUMN\", { table = ..., column = ... } or false"
)]
enum Target {
    Named(String),
    /// For names that hold a point themselves.
    InParts {
        table: String,
        column: Option<String>,
    },
    IsReference(bool),
}

impl Corrections {
    pub(super) fn parse(text: &str, path: PathBuf) -> Result<Self, GraphError> {
        match toml::from_str(text) {
            Ok(tables) => Ok(Self { path, tables }),
            Err(error) => {
                let before =
                    error.span().and_then(|span| text.as_bytes().get(..span.start)).unwrap_or_default();
                Err(GraphError::bad_line(&path, line_ends(before) + 1, error.message()))
            }
        }
    }

    pub(super) fn correct(&mut self, source: &mut Source, titles: &[&str]) -> Result<(), GraphError> {
        for (name, section) in self.tables.iter_mut().filter(|(name, _)| names_table(name, &source.name)) {
            section.is_used = true;
            let bad = |problem| GraphError::bad_file(&self.path, format!("[{name}]: {problem}"));
            section.add_to(&mut source.correction, titles).map_err(bad)?;
        }
        Ok(())
    }

    pub(super) fn unused(&self) -> impl Iterator<Item = &String> {
        self.tables.iter().filter(|(_, section)| !section.is_used).map(|(name, _)| name)
    }
}

impl Section {
    fn add_to(&self, correction: &mut Correction, titles: &[&str]) -> Result<(), String> {
        let title = |given: &String| {
            let found = titles.iter().find(|own| **own == given);
            let found = found.or_else(|| titles.iter().find(|own| is_same_name(own, given)));
            found
                .map(|own| own.to_string())
                .ok_or_else(|| format!("the columns are {titles:?}, which lack {given:?}"))
        };
        correction.naming = self.name.as_ref().map(title).transpose()?;
        for (column, kind) in &self.types {
            let given = format!("{}={kind}", title(column)?).parse::<ColumnType>();
            correction.column_types.push(given.map_err(|problem| format!("{column}: {problem}"))?);
        }
        for (column, target) in &self.references {
            let (table, key) = match target {
                Target::Named(name) => {
                    name.rsplit_once('.').map_or((&**name, None), |(table, key)| (table, Some(key)))
                }
                Target::InParts { table, column } => (&**table, column.as_deref()),
                Target::IsReference(true) => {
                    return Err(format!("{column}: name the table that it refers to"));
                }
                Target::IsReference(false) => {
                    correction.plain.push(title(column)?);
                    continue;
                }
            };
            let keys = Vec::from_iter(key.map(str::to_owned));
            correction.foreign_keys.push(ForeignKey {
                columns: vec![title(column)?],
                table: table.to_owned(),
                keys,
            });
        }
        Ok(())
    }
}
