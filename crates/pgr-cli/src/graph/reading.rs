//! The flags that say how to read a graph.

use std::time::Duration;

use clap::{Args, ValueEnum};
use pgr::graph::{ColumnType, Credentials, DateOrder, FileFormat, ReadOptions};

use crate::failure::Failure;

const FILES: &str = "Graph files (each is told from the file unless given)";
pub(super) const ENDPOINT: &str =
    "SPARQL endpoint (credentials come from PGR_SPARQL_TOKEN, or PGR_SPARQL_USER and PGR_SPARQL_PASSWORD)";

/// Below this, the buffers of the threads would outweigh the budget.
const LEAST_MEMORY: usize = 64 << 20;

#[derive(Args)]
pub(crate) struct ReadingArgs {
    /// The column that names a table's rows; repeat it for tables with other keys
    #[arg(long = "key", value_name = "COLUMN", help_heading = FILES)]
    keys: Vec<String>,
    /// What a column is: flag, quantity[:UNIT], date, code, category, list, reference or text; repeat it for each
    #[arg(long = "column-type", value_name = "TITLE=KIND[:UNIT]", help_heading = FILES)]
    column_types: Vec<ColumnType>,
    /// What means "no value" in a table, in place of N/A, NULL, - and the like; repeat it for each
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, help_heading = FILES)]
    missing: Vec<String>,
    /// Read a row such as "Total" as any other
    #[arg(long, help_heading = FILES)]
    keep_totals: bool,
    /// The columns of a table of facts, by title or by number from 1
    #[arg(long, value_name = "HEAD,RELATION,TAIL", value_parser = three_columns, help_heading = FILES)]
    columns: Option<[String; 3]>,
    /// Whether the first full row is a header
    #[arg(long, value_name = "yes|no", value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true, help_heading = FILES)]
    header: Option<bool>,
    /// What separates fields: one character, or "tab"
    #[arg(long, value_name = "CHARACTER", value_parser = separator, help_heading = FILES)]
    separator: Option<char>,
    /// The text's encoding, such as windows-1251 or shift_jis
    #[arg(long, value_name = "NAME", help_heading = FILES)]
    encoding: Option<String>,
    /// The files' format
    #[arg(long, value_name = "FORMAT", value_enum, help_heading = FILES)]
    graph_format: Option<GraphFormat>,
    /// Read only this sheet of a workbook
    #[arg(long, value_name = "NAME", help_heading = FILES)]
    sheet: Option<String>,
    /// How to read 06/07/1969
    #[arg(long, value_name = "ORDER", value_enum, help_heading = FILES)]
    dates: Option<Dates>,
    /// Numbers are written 1.234,5
    #[arg(long, help_heading = FILES)]
    decimal_comma: bool,
    /// A relation that gives names, as rdfs:label does; repeat it for each
    #[arg(long = "label-property", value_name = "IRI|NAME", help_heading = FILES)]
    label_properties: Vec<String>,
    /// Count the lines that cannot be read, and go on without them
    #[arg(long, help_heading = FILES)]
    skip_bad_lines: bool,
    /// The memory that indexing may use, such as 500M or 4G [default: 128M a core, from 1G to 3G]
    #[arg(long, value_name = "SIZE", value_parser = size, help_heading = FILES)]
    memory: Option<usize>,
    /// Read this named graph instead of the default graph; repeat it for each
    #[arg(long = "named-graph", value_name = "IRI", help_heading = ENDPOINT)]
    named_graphs: Vec<String>,
    /// The time for one query, retries included
    #[arg(long, value_name = "SECONDS", default_value_t = 120, value_parser = clap::value_parser!(u64).range(1..=86_400), help_heading = ENDPOINT)]
    sparql_timeout: u64,
}

#[derive(Clone, Copy, ValueEnum)]
enum GraphFormat {
    Csv,
    Tsv,
    Ntriples,
    Nquads,
    Turtle,
    Trig,
    Rdfxml,
    Jsonld,
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
enum Dates {
    DayFirst,
    MonthFirst,
}

fn three_columns(text: &str) -> Result<[String; 3], &'static str> {
    let columns: Vec<String> = text.split(',').map(|column| column.trim().to_owned()).collect();
    columns.try_into().map_err(|_| "give three columns with commas between them")
}

fn separator(text: &str) -> Result<char, &'static str> {
    let character = if matches!(text, "tab" | "\\t") { Ok('\t') } else { text.parse() };
    character
        .ok()
        .filter(|c| !matches!(c, '"' | '\n' | '\r'))
        .ok_or("give one character that is no quote, or \"tab\"")
}

fn size(text: &str) -> Result<usize, &'static str> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let shift = match unit.to_ascii_lowercase().as_str() {
        "m" | "mb" | "mib" => Some(20),
        "g" | "gb" | "gib" => Some(30),
        _ => None,
    };
    let bytes = number
        .trim()
        .parse::<f64>()
        .ok()
        .zip(shift)
        .map(|(number, shift)| (number * 2f64.powi(shift)) as usize);
    bytes.filter(|bytes| *bytes >= LEAST_MEMORY).ok_or("give a size of at least 64M, such as 500M or 4G")
}

impl ReadingArgs {
    pub(crate) fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.keys = self.keys.clone();
        options.column_types = self.column_types.clone();
        options.missing = Some(self.missing.clone()).filter(|given| !given.is_empty());
        options.keep_totals = self.keep_totals;
        options.columns = self.columns.clone();
        options.header = self.header;
        options.separator = self.separator;
        options.encoding = self.encoding.clone();
        options.format = self.graph_format.map(|format| match format {
            GraphFormat::Csv => FileFormat::Csv,
            GraphFormat::Tsv => FileFormat::Tsv,
            GraphFormat::Ntriples | GraphFormat::Nquads => FileFormat::NTriples,
            GraphFormat::Turtle | GraphFormat::Trig => FileFormat::Turtle,
            GraphFormat::Rdfxml => FileFormat::RdfXml,
            GraphFormat::Jsonld => FileFormat::JsonLd,
            GraphFormat::Json => FileFormat::Json,
        });
        options.sheet = self.sheet.clone();
        options.dates = self.dates.map(|order| match order {
            Dates::DayFirst => DateOrder::DayFirst,
            Dates::MonthFirst => DateOrder::MonthFirst,
        });
        options.decimal_comma = self.decimal_comma;
        options.label_properties = self.label_properties.clone();
        options.skip_bad_lines = self.skip_bad_lines;
        options.memory = self.memory;
        options.endpoint.credentials = Credentials::from_environment();
        options.endpoint.named_graphs = self.named_graphs.clone();
        options.endpoint.timeout = Duration::from_secs(self.sparql_timeout);
        options
    }

    /// For files, where the flag would seem to leave facts out and would not.
    pub(crate) fn refuse_named_graphs(&self) -> Result<(), Failure> {
        if self.named_graphs.is_empty() {
            return Ok(());
        }
        Err(Failure::Flags("--named-graph is for a SPARQL endpoint; a file's named graphs are merged"))
    }
}
