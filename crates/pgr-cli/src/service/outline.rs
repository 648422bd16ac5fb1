//! The schema of the data, in the spellings that a program uses.

use std::collections::HashSet;

use pgr::Error;
use pgr::graph::{self, Graph, RelationId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::call::{Call, Operation};
use crate::graph::{Listed, commonest};
use crate::render::shortened;

const RELATIONS: usize = 100;
const MOST_RELATIONS: usize = 10_000;
const SAMPLE_CHARACTERS: usize = 100;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Describe {
    /// The most relations to list, besides the columns of tables.
    #[schemars(range(max = MOST_RELATIONS), extend("default" = RELATIONS))]
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Outline {
    /// The name of the data.
    name: String,
    tables: Vec<Table>,
    /// The relations that are no table's column, the commonest first.
    relations: Vec<Listed>,
    /// How many more there are.
    more_relations: usize,
}

#[derive(Serialize, JsonSchema)]
struct Table {
    name: String,
    rows: u64,
    /// The title of the column that names the rows.
    named_by: String,
    columns: Vec<Column>,
}

#[derive(Serialize, JsonSchema)]
struct Column {
    title: String,
    /// How a program spells the relation from a row to its cell.
    relation: String,
    /// One of flag, quantity, date, code, category, list, reference and text.
    r#type: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    unit: Option<String>,
    /// For a reference, the table whose rows its cells lead to.
    #[serde(skip_serializing_if = "Option::is_none")]
    leads_to: Option<String>,
    /// Up to three cells, the commonest first.
    samples: Vec<String>,
    /// The number of distinct values.
    distinct: u64,
    /// The number of rows that have no value here.
    missing: u64,
}

impl Operation for Describe {
    type Reply = Outline;

    fn perform(self, call: &Call<'_>) -> Result<Outline, Error> {
        let (graph, limit) = (call.verifier().graph(), self.limit.unwrap_or(RELATIONS));
        if limit > MOST_RELATIONS {
            return Err(Error::Limit { what: "relations in a schema", limit: MOST_RELATIONS });
        }
        let tables = graph.catalogue().map_or(&[][..], |catalogue| &catalogue.tables);
        let columns: HashSet<RelationId> =
            tables.iter().flat_map(|table| &table.columns).map(|column| column.relation).collect();
        let relations =
            commonest(graph, call.edition.relation_sizes.as_deref(), limit, |id| !columns.contains(&id))?;
        let table = |table: &graph::Table| Table {
            name: table.name.clone(),
            rows: table.rows,
            named_by: table.columns[table.naming].title.clone(),
            columns: table.columns.iter().map(|own| column(own, tables, graph)).collect(),
        };
        Ok(Outline {
            name: call.edition.name.clone(),
            tables: tables.iter().map(table).collect(),
            more_relations: graph.relations().len() - columns.len() - relations.len(),
            relations,
        })
    }
}

fn column(column: &graph::Column, tables: &[graph::Table], graph: &dyn Graph) -> Column {
    let relation = &graph.relations()[column.relation.0 as usize];
    Column {
        title: column.title.clone(),
        relation: relation.iri.as_ref().unwrap_or(&relation.spelling).clone(),
        r#type: column.kind.to_string(),
        unit: column.unit.as_ref().map(ToString::to_string),
        leads_to: column.reference.as_ref().map(|reference| tables[reference.table].name.clone()),
        samples: column.samples.iter().map(|sample| shortened(sample, SAMPLE_CHARACTERS)).collect(),
        distinct: column.distinct,
        missing: column.missing,
    }
}
