//! What the server says of its tables: their columns, types, keys and sizes.

use std::collections::BTreeMap;

use super::client::Client;
use super::field::{Field, Stored, quoted};
use crate::read::ForeignKey;
use crate::{GraphError, limits};

const COLUMNS: &str = "SELECT c.table_schema, c.table_name, t.table_type = 'VIEW', \
        c.table_schema = ANY (current_schemas(false)), c.column_name, c.udt_name, c.numeric_precision IS NOT NULL \
    FROM information_schema.columns c JOIN information_schema.tables t USING (table_schema, table_name) \
    WHERE c.table_schema NOT IN ('information_schema', 'pg_catalog') \
    ORDER BY c.table_schema, c.table_name, c.ordinal_position";

/// The same for materialised views, which `information_schema` leaves out.
const MATERIALISED: &str = "SELECT n.nspname, c.relname, true, n.nspname = ANY (current_schemas(false)), \
        a.attname, t.typname, a.atttypmod > 0 \
    FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace \
    JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid JOIN pg_catalog.pg_type t ON t.oid = a.atttypid \
    WHERE c.relkind = 'm' AND a.attnum > 0 AND NOT a.attisdropped ORDER BY 1, 2, a.attnum";

/// A partition's rows are its parent's too, and so are those of a table that inherits.
const SIZES: &str = "SELECT n.nspname, c.relname, c.reltuples, \
        EXISTS (SELECT 1 FROM pg_catalog.pg_inherits i WHERE i.inhrelid = c.oid), \
        c.relkind = 'r' AND c.relhassubclass \
    FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace \
    WHERE c.relkind IN ('r', 'p', 'm') AND n.nspname NOT IN ('information_schema', 'pg_catalog')";

/// `information_schema` hides constraints from a user who may only read.
const KEYS: &str = "SELECT n.nspname, c.relname, k.oid, a.attname, fn.nspname, f.relname, fa.attname \
    FROM pg_catalog.pg_constraint k JOIN pg_catalog.pg_class c ON c.oid = k.conrelid \
    JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace \
    CROSS JOIN LATERAL generate_subscripts(k.conkey, 1) AS s(part) \
    JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum = k.conkey[s.part] \
    LEFT JOIN pg_catalog.pg_class f ON f.oid = k.confrelid \
    LEFT JOIN pg_catalog.pg_namespace fn ON fn.oid = f.relnamespace \
    LEFT JOIN pg_catalog.pg_attribute fa ON fa.attrelid = f.oid AND fa.attnum = k.confkey[s.part] \
    WHERE k.contype IN ('p', 'f') AND n.nspname <> 'pg_catalog' ORDER BY k.oid, s.part";

/// A table or a view.
#[derive(Default)]
pub(super) struct Declared {
    /// With its schema only where another has the same name.
    pub(super) name: String,
    pub(super) sql: String,
    pub(super) fields: Vec<Field>,
    pub(super) primary_key: Vec<String>,
    pub(super) foreign_keys: Vec<ForeignKey>,
    /// From the server's statistics, or 0.
    pub(super) estimated_rows: u64,
    /// Columns whose type holds nothing that a sentence could state.
    pub(super) left_out: Vec<String>,
    is_view: bool,
    is_on_path: bool,
    is_part: bool,
    /// Whether other tables inherit from it, so that its key may repeat.
    has_heirs: bool,
}

/// By schema and name.
type Tables = BTreeMap<[String; 2], Declared>;

pub(super) fn read(client: &Client, notes: &mut Vec<String>) -> Result<Vec<Declared>, GraphError> {
    let mut tables = Tables::new();
    for [schema, table, is_view, is_on_path, name, kind, is_bounded] in
        [texts(client, COLUMNS)?, texts(client, MATERIALISED)?].concat()
    {
        let sql = format!("{}.{}", quoted(&schema), quoted(&table));
        let (is_view, is_on_path) = (is_view == "t", is_on_path == "t");
        let table = tables.entry([schema, table]).or_insert(Declared {
            sql,
            is_view,
            is_on_path,
            ..Declared::default()
        });
        match Stored::of(&kind, is_bounded == "t") {
            Some(stored) => table.fields.push(Field { name, stored }),
            None => table.left_out.push(name),
        }
    }
    for [schema, table, rows, is_part, has_heirs] in texts(client, SIZES)? {
        if let Some(table) = tables.get_mut(&[schema, table]) {
            table.estimated_rows = rows.parse::<f64>().unwrap_or(0.0) as u64;
            (table.is_part, table.has_heirs) = (is_part == "t", has_heirs == "t");
        }
    }
    tables.retain(|_, table| !table.fields.is_empty());
    choose(&mut tables, client.address.setting("tables"), notes).map_err(|problem| client.error(problem))?;
    let names = Vec::from_iter(tables.keys().map(|[_, name]| name.clone()));
    for ([schema, name], table) in &mut tables {
        let is_shared = names.iter().filter(|other| *other == name).count() > 1;
        table.name = if is_shared { format!("{schema}.{name}") } else { name.clone() };
    }
    add_keys(&mut tables, &texts(client, KEYS)?);
    Ok(tables.into_values().collect())
}

/// There are none where the server has no such catalogue.
fn texts<const N: usize>(client: &Client, sql: &str) -> Result<Vec<[String; N]>, GraphError> {
    let rows = client.if_offered(sql, &[])?.unwrap_or_default().into_iter();
    let rows = rows.map(|row| Vec::from_iter(row.into_iter().map(Option::unwrap_or_default)).try_into());
    rows.collect::<Result<_, _>>().map_err(|_| client.garbled())
}

/// A view repeats the rows of tables, which would then be counted twice, so it has to be asked for.
fn choose(tables: &mut Tables, wanted: Option<&str>, notes: &mut Vec<String>) -> Result<(), String> {
    if let Some(wanted) = wanted {
        let is_named = |name: &str, [schema, own]: &[String; 2], table: &Declared| match name
            .strip_prefix(&format!("{schema}."))
        {
            Some(name) => name == own || (name == "*" && !table.is_view && !table.is_part),
            None => name == own && table.is_on_path,
        };
        let wanted = Vec::from_iter(wanted.split(',').map(str::trim));
        if let Some(stray) =
            wanted.iter().find(|name| !tables.iter().any(|(own, table)| is_named(name, own, table)))
        {
            return Err(format!(
                "this user sees no table {stray:?}; outside the search path, write schema.table"
            ));
        }
        tables.retain(|own, table| wanted.iter().any(|name| is_named(name, own, table)));
    } else {
        let has_tables = tables.values().any(|table| table.is_on_path && !table.is_view);
        tables.retain(|_, table| !table.is_part);
        let others =
            tables.extract_if(.., |_, table| !table.is_on_path || (table.is_view && has_tables)).count();
        if others > 0 {
            notes.push(format!(
                "{others} views, or tables outside the search path, were left out; tables= in the URL chooses"
            ));
        }
    }
    if tables.len() > limits::DATABASE_TABLES {
        return Err(limits::past(limits::DATABASE_TABLES, "tables; choose some with tables= in the URL"));
    }
    Ok(())
}

fn add_keys(tables: &mut Tables, rows: &[[String; 7]]) {
    for parts in rows.chunk_by(|a, b| a[2] == b[2]) {
        let [schema, table, _, _, other_schema, other, _] = parts[0].clone();
        let [columns, keys] = [3, 6].map(|at| Vec::from_iter(parts.iter().map(|part| part[at].clone())));
        let (is_primary, target) =
            (other.is_empty(), tables.get(&[other_schema, other]).map(|target| target.name.clone()));
        let Some(table) = tables.get_mut(&[schema, table]) else { continue };
        if !columns.iter().all(|name| table.fields.iter().any(|field| field.name == *name)) {
            continue;
        }
        if is_primary && !table.has_heirs {
            table.primary_key = columns;
        } else if let Some(target) = target {
            table.foreign_keys.push(ForeignKey { columns, table: target, keys });
        }
    }
}
