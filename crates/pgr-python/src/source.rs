//! The graph that `pgr.Verifier` is given, and the keyword arguments that say how to read it.

use std::path::PathBuf;
use std::sync::Arc;

use pgr::Error;
use pgr::graph::{Credentials, DateOrder, Graph, Index, ReadOptions};
use pyo3::prelude::*;

#[derive(FromPyObject)]
pub(crate) enum Source {
    Location(PathBuf),
    Triples(Vec<(String, String, String)>),
}

impl Source {
    pub(crate) fn open(self, options: &ReadOptions) -> Result<Arc<dyn Graph>, Error> {
        Ok(match self {
            Self::Location(location) => pgr::graph::open(&location, options)?,
            Self::Triples(triples) => Arc::new(Index::from_triples(triples)),
        })
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Reading {
    key: Vec<String>,
    column_type: Vec<String>,
    missing: Option<Vec<String>>,
    keep_totals: bool,
    columns: Option<[String; 3]>,
    header: Option<bool>,
    separator: Option<char>,
    encoding: Option<String>,
    sheet: Option<String>,
    dates: Option<String>,
    decimal_comma: bool,
    label_property: Vec<String>,
    skip_bad_lines: bool,
    named_graph: Vec<String>,
    names: Option<PathBuf>,
}

impl Reading {
    pub(crate) fn options(self) -> Result<ReadOptions, Error> {
        let mut options = ReadOptions::default();
        options.keys = self.key;
        let parsed = |given: &String| {
            given.parse().map_err(|problem| Error::BadInput(format!("column_type: {problem}")))
        };
        options.column_types = self.column_type.iter().map(parsed).collect::<Result<_, _>>()?;
        options.missing = self.missing;
        options.keep_totals = self.keep_totals;
        options.columns = self.columns;
        options.header = self.header;
        options.separator = self.separator;
        options.encoding = self.encoding;
        options.sheet = self.sheet;
        options.dates = match self.dates.as_deref() {
            None => None,
            Some("day-first") => Some(DateOrder::DayFirst),
            Some("month-first") => Some(DateOrder::MonthFirst),
            Some(_) => return Err(Error::BadInput("dates must be 'day-first' or 'month-first'".into())),
        };
        options.decimal_comma = self.decimal_comma;
        options.label_properties = self.label_property;
        options.skip_bad_lines = self.skip_bad_lines;
        options.endpoint.credentials = Credentials::from_environment();
        options.endpoint.named_graphs = self.named_graph;
        options.endpoint.names = self.names;
        Ok(options)
    }
}
