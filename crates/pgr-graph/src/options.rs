//! What the user may say about a graph's files or its endpoint.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;
use std::{env, fmt};

use crate::{ColumnKind, OnProgress, Unit};

/// How a graph is read. The default tells everything from each file's name and content.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The format of every file.
    pub format: Option<FileFormat>,
    /// The encoding of text that has no byte-order mark, by its usual name: `windows-1251`, `shift_jis`.
    pub encoding: Option<String>,
    /// What separates the fields of delimited text.
    pub separator: Option<char>,
    /// Whether a table's first full row is a header.
    pub header: Option<bool>,
    /// The columns of the head, the relation and the tail, each by its title or its number from 1.
    pub columns: Option<[String; 3]>,
    /// A table that has one of these columns has a row for each thing, which that column names. Each other
    /// column is a relation.
    pub keys: Vec<String>,
    /// The kinds and units of columns, in place of those that their titles and cells suggest.
    pub column_types: Vec<ColumnType>,
    /// What means "no value" in a table of rows besides an empty cell, in place of `N/A`, `NULL` and the like.
    pub missing: Option<Vec<String>>,
    /// Whether a row such as "Total" is read as any other.
    pub keep_totals: bool,
    /// The only sheet of a workbook to read.
    pub sheet: Option<String>,
    /// How a table's `06/07/1969` is read.
    pub dates: Option<DateOrder>,
    /// Whether a table's numbers are written `1.234,5`.
    pub decimal_comma: bool,
    /// Relations that give names as `rdfs:label` does, by IRI or as a table spells them.
    pub label_properties: Vec<String>,
    /// Whether a line that is not understood is counted and left out, instead of being an error.
    pub skip_bad_lines: bool,
    /// The bytes of memory that indexing may use. The default is 128 MiB a core, from 1 to 3 GiB.
    pub memory: Option<usize>,
    /// Whether an index file is read from a private copy, so that another program may overwrite it meanwhile.
    pub copy_index: bool,
    /// Follows indexing.
    pub on_progress: Option<OnProgress>,
    /// For a SPARQL endpoint.
    pub endpoint: EndpointOptions,
}

impl ReadOptions {
    /// One line with every option that changes what an index holds.
    pub(crate) fn fingerprint(&self) -> String {
        let Self {
            format,
            encoding,
            separator,
            header,
            columns,
            keys,
            column_types,
            missing,
            keep_totals,
            sheet,
            dates,
            decimal_comma,
            label_properties,
            skip_bad_lines,
            memory: _,
            copy_index: _,
            on_progress: _,
            endpoint: _,
        } = self;
        let layout = (format, encoding, separator, header, columns, keys, sheet);
        let types = Vec::from_iter(column_types.iter().map(ColumnType::to_string));
        format!(
            "{layout:?} {:?}",
            (types, missing, keep_totals, dates, decimal_comma, label_properties, skip_bad_lines)
        )
    }
}

impl fmt::Debug for ReadOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ReadOptions({} {:?} {:?})", self.fingerprint(), self.memory, self.endpoint)
    }
}

/// What the user says that a column is.
///
/// ```
/// let given: pgr_graph::ColumnType = "revenue=quantity:USD millions".parse().unwrap();
/// assert_eq!(given.unit, pgr_graph::Unit::parse("$M"));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ColumnType {
    /// The column's title, in any case.
    pub title: String,
    /// Its kind.
    pub kind: ColumnKind,
    /// The unit of a quantity whose cell names none.
    pub unit: Option<Unit>,
}

/// Reads `TITLE=KIND` or `TITLE=quantity:UNIT`.
impl FromStr for ColumnType {
    type Err = BadColumnType;

    fn from_str(text: &str) -> Result<Self, BadColumnType> {
        let (title, rest) = text.rsplit_once('=').ok_or(BadColumnType::Form)?;
        let (kind, unit) = rest.split_once(':').map_or((rest, None), |(kind, unit)| (kind, Some(unit)));
        let known = ColumnKind::NAMES.iter().find(|(_, name)| name.eq_ignore_ascii_case(kind.trim()));
        let kind = known.ok_or_else(|| BadColumnType::Kind(kind.to_owned()))?.0;
        if unit.is_some() && kind != ColumnKind::Quantity {
            return Err(BadColumnType::Form);
        }
        let unit = unit.map(|unit| Unit::parse(unit).ok_or_else(|| BadColumnType::Unit(unit.to_owned())));
        Ok(Self { title: title.trim().to_owned(), kind, unit: unit.transpose()? })
    }
}

impl fmt::Display for ColumnType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.title, self.kind)?;
        self.unit.iter().try_for_each(|unit| write!(f, ":{unit}"))
    }
}

/// Why a text is no [`ColumnType`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadColumnType {
    /// It has neither form.
    #[error("give TITLE=KIND or TITLE=quantity:UNIT")]
    Form,
    /// The kind is not known.
    #[error("{0:?} is no kind; give flag, quantity, date, code, category, list, reference or text")]
    Kind(String),
    /// The unit is not known.
    #[error("{0:?} is no unit that pgr knows; give one such as kg, %, EUR or \"USD millions\", or none")]
    Unit(String),
}

/// The format of a graph file, under any compression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileFormat {
    /// Delimited text in which double quotes wrap a field.
    Csv,
    /// Delimited text in which double quotes are part of a field.
    Tsv,
    /// N-Triples or N-Quads.
    NTriples,
    /// Turtle or TriG.
    Turtle,
    /// RDF/XML.
    RdfXml,
    /// JSON-LD.
    JsonLd,
    /// JSON Lines, or one JSON array of the same rows.
    Json,
}

/// The order of a date such as `06/07/1969`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DateOrder {
    /// 6 July.
    DayFirst,
    /// June 7.
    MonthFirst,
}

/// How a SPARQL endpoint is asked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EndpointOptions {
    /// Sent with every query, to that endpoint alone.
    pub credentials: Option<Credentials>,
    /// The IRIs of the named graphs to read, instead of the default graph.
    pub named_graphs: Vec<String>,
    /// An index that [`build_name_index`](crate::build_name_index) wrote.
    pub names: Option<PathBuf>,
    /// The time for one query, retries included.
    pub timeout: Duration,
    /// The `User-Agent` header. Wikidata asks for one with a way to reach its sender. The default is
    /// `PGR_SPARQL_USER_AGENT`, or else pgr's name and version.
    pub user_agent: Option<String>,
}

impl Default for EndpointOptions {
    fn default() -> Self {
        Self {
            credentials: None,
            named_graphs: Vec::new(),
            names: None,
            timeout: Duration::from_secs(120),
            user_agent: None,
        }
    }
}

/// HTTP authentication. Its `Debug` form hides the secret.
#[derive(Clone)]
#[non_exhaustive]
pub enum Credentials {
    /// A user and a password.
    Basic(String, String),
    /// A token.
    Bearer(String),
}

impl Credentials {
    /// `PGR_SPARQL_TOKEN`, or else `PGR_SPARQL_USER` with `PGR_SPARQL_PASSWORD`.
    pub fn from_environment() -> Option<Self> {
        let set = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let basic =
            || Some(Self::Basic(set("PGR_SPARQL_USER")?, set("PGR_SPARQL_PASSWORD").unwrap_or_default()));
        set("PGR_SPARQL_TOKEN").map(Self::Bearer).or_else(basic)
    }
}

impl fmt::Debug for Credentials {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Credentials(..)")
    }
}
