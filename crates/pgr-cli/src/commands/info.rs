//! `pgr info`

use std::collections::HashSet;
use std::fmt::{self, Display, Formatter};

use clap::Args;
use indicatif::{HumanBytes, HumanCount};
use pgr::graph::{Catalogue, Column, FileReport, Store, Table};
use serde::Serialize;

use crate::Status;
use crate::args::Format;
use crate::failure::{Failure, unless_closed};
use crate::graph::{GraphArgs, Listed, commonest, remarks};
use crate::output::Output;
use crate::render::{Plain, shortened, style};

/// Longer titles and samples would push a table's other columns off the screen.
const WIDEST_CELL: usize = 30;

#[derive(Args)]
pub(crate) struct InfoArgs {
    #[command(flatten)]
    graph: GraphArgs,
    /// How many relations to list, the commonest first
    #[arg(long, value_name = "N", default_value_t = 100)]
    limit: usize,
    /// How to print it
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

/// An endpoint would have to scan its store for the counts, so it has none.
#[derive(Default, Serialize)]
struct Info {
    triples: Option<u64>,
    nodes: Option<u64>,
    relations: usize,
    bytes: Option<u64>,
    files: Vec<FileReport>,
    tables: Vec<Table>,
    listed: Vec<Listed>,
}

pub(crate) fn run(args: &InfoArgs) -> Result<Status, Failure> {
    let (store, _) = args.graph.open_quietly()?;
    let graph = store.graph();
    let (mut info, mut sizes) = (Info { relations: graph.relations().len(), ..Info::default() }, None);
    if let Store::Index(index) = &store {
        let summary = index.summary();
        (info.triples, info.nodes, info.bytes) =
            (Some(summary.triples), Some(summary.nodes), Some(summary.bytes));
        (info.files, sizes) = (index.files()?, index.relation_sizes()?);
    }
    if let Store::Database(database) = &store {
        info.files.push(database.report().clone());
    }
    info.tables = graph.catalogue().map(|catalogue| catalogue.tables.clone()).unwrap_or_default();
    info.listed = commonest(graph, sizes.as_deref(), args.limit, |_| true)?;
    unless_closed(Output::standard(args.format).print(&info, &info))?;
    Ok(Status::Success)
}

impl Display for Info {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (heading, faint, colour) = (style::HEADING, style::FAINT, style::RELATION);
        if let (Some(triples), Some(nodes), Some(bytes)) = (self.triples, self.nodes, self.bytes) {
            write!(
                f,
                "{} triples, {} nodes, {} indexed, ",
                HumanCount(triples),
                HumanCount(nodes),
                HumanBytes(bytes)
            )?;
        }
        writeln!(f, "{} relations", HumanCount(self.relations as u64))?;
        for file in &self.files {
            write!(f, "\n{heading}{}{heading:#}: {}", Plain(&file.name), Plain(&file.format))?;
            if !file.name.ends_with('/') {
                write!(f, ", {} facts", HumanCount(file.facts))?;
            }
            writeln!(f)?;
            file.layout.iter().chain(&remarks(file)).try_for_each(|line| writeln!(f, "  {}", Plain(line)))?;
        }
        self.tables.iter().try_for_each(|table| write_table(f, table, &self.tables))?;
        let columns = self.tables.iter().flat_map(|table| &table.columns);
        let mut titles: HashSet<&str> = columns.map(|column| &*column.title).collect();
        titles.extend((self.tables.len() > 1).then_some(Catalogue::CLASS));
        for listed in self.listed.iter().filter(|listed| !titles.contains(&*listed.spelling)) {
            write!(f, "\n{colour}{}{colour:#}", Plain(&listed.spelling))?;
            listed.triples.iter().try_for_each(|triples| write!(f, "  {}", HumanCount(*triples)))?;
            writeln!(f, "  {faint}read as \"{}\"{faint:#}", Plain(&listed.names.join("\", \"")))?;
            listed
                .examples
                .iter()
                .try_for_each(|[head, _, tail]| writeln!(f, "  {} → {}", Plain(head), Plain(tail)))?;
        }
        match self.relations - self.listed.len() {
            0 => Ok(()),
            more => writeln!(f, "\nand {more} more relations; raise --limit to see them"),
        }
    }
}

/// `quantity in kg`, `→ customers.id`.
fn kind(column: &Column, tables: &[Table]) -> String {
    match (&column.reference, &column.unit) {
        (Some(reference), _) => {
            let target = &tables[reference.table];
            let key = reference.key.map(|key| format!(".{}", target.columns[key].title)).unwrap_or_default();
            format!("→ {}{}", Plain(&target.name), Plain(&key))
        }
        (_, Some(unit)) => format!("{} in {unit}", column.kind),
        _ => column.kind.to_string(),
    }
}

fn write_table(f: &mut Formatter<'_>, table: &Table, tables: &[Table]) -> fmt::Result {
    let (heading, faint, colour) = (style::HEADING, style::FAINT, style::RELATION);
    let (name, naming) = (Plain(&table.name), Plain(&table.columns[table.naming].title));
    write!(f, "\n{heading}{name}{heading:#}: {} rows, named by {naming}", HumanCount(table.rows))?;
    if let Some(series) = &table.series {
        let titles = series.things.iter().chain(&series.periods).map(|at| &*table.columns[*at].title);
        write!(f, ", one for each {}", Plain(&Vec::from_iter(titles).join(" and ")))?;
    }
    writeln!(f)?;
    let titles = Vec::from_iter(table.columns.iter().map(|column| Plain(&column.title).to_string()));
    let kinds = Vec::from_iter(table.columns.iter().map(|column| kind(column, tables)));
    let width =
        |texts: &[String]| texts.iter().map(|text| text.chars().count()).max().unwrap_or(0).min(WIDEST_CELL);
    let (title_width, kind_width) = (width(&titles), width(&kinds));
    for ((column, title), kind) in table.columns.iter().zip(titles).zip(kinds) {
        let samples = Vec::from_iter(column.samples.iter().map(|sample| shortened(sample, WIDEST_CELL)));
        write!(
            f,
            "  {colour}{title:title_width$}{colour:#}  {kind:kind_width$}  {}",
            Plain(&samples.join(" · "))
        )?;
        write!(f, "  {faint}({} distinct", HumanCount(column.distinct))?;
        let unread = if column.reference.is_some() { "leading to no row" } else { "not understood" };
        for (count, what) in [(column.missing, "missing"), (column.unread, unread)] {
            if count > 0 {
                write!(f, ", {} {what}", HumanCount(count))?;
            }
        }
        let is_inferred = column.reference.as_ref().is_some_and(|reference| reference.is_inferred);
        writeln!(f, "{}){faint:#}", if is_inferred { "; inferred" } else { "" })?;
    }
    Ok(())
}
