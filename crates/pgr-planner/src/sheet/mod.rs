//! What the planner knows of a graph's tables before it reads any text.

pub(crate) mod routes;

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use pgr_english::reader::{Columns, Reader};
use pgr_english::{Encoder, Parser};
use pgr_graph::{
    Catalogue, Class, Classes, ColumnKind, Direction, Graph, GraphError, NodeId, RelationId, Value, name_key,
};
use pgr_program::{Aggregate, Pattern, Predicate, Term};

use crate::PlanError;
use crate::claim::{Condition, Path, Row, Test};
use crate::lexicon::meanings::is_ordinary;
use crate::lexicon::stems::stem;
use crate::lexicon::words::is_function_word;
use crate::link::cells::{Cell, uninflected};
use crate::model::Model;
use crate::sheet::routes::Route;
use crate::vocabulary::Phrase;

/// Cells of a column that are looked at for its range and its values. Others are found by name.
const SAMPLED_CELLS: usize = 2_000;

pub(crate) struct Sheet {
    pub(crate) graph: Arc<dyn Graph>,
    pub(crate) models: Arc<(Encoder, Parser)>,
    pub(crate) reader: Arc<Reader>,
    pub(crate) encoded: Columns,
    /// Those of every table.
    pub(crate) columns: Vec<Column>,
    /// The user's other names for rows and cells, by key.
    pub(crate) aliases: HashMap<String, Vec<NodeId>>,
    /// The columns that lead to rows.
    pub(crate) references: Vec<usize>,
    /// Whether the tables were made from triples, whose values have no units.
    pub(crate) is_of_triples: bool,
    /// The relations that lead from a cell to something that holds it.
    pub(crate) containments: Vec<RelationId>,
    worded: HashMap<String, Vec<usize>>,
    /// The last two or more words of a row's name, uninflected, and the row if no other ends so.
    endings: HashMap<String, Option<String>>,
}

pub(crate) struct Column {
    pub(crate) about: pgr_graph::Column,
    /// The relation's spelling.
    pub(crate) spelling: String,
    /// The column that names its table's rows.
    pub(crate) naming: usize,
    pub(crate) rows: u64,
    /// The naming column of the table that its cells lead to.
    pub(crate) refers_to: Option<usize>,
    /// The columns that give its table's periods.
    pub(crate) periods: Vec<usize>,
    /// Whether it alone gives them, and they are months or longer.
    pub(crate) is_long_period: bool,
    /// Whether its table's rows are told by what they belong to, as an order's lines and a shop's tariffs are.
    pub(crate) is_nameless: bool,
    /// The keys of the user's phrases for it, and for paths that lead through it.
    pub(crate) phrases: Vec<String>,
    pub(crate) paths: Vec<String>,
    /// Whether a row may have several cells in it.
    pub(crate) is_multiple: bool,
    /// Its title's words.
    pub(crate) words: String,
    /// Its table's name, and the stem of the word for its rows.
    pub(crate) table: String,
    pub(crate) noun: String,
    /// For the naming column of a table of triples, its rows and the spellings of their types.
    class: Option<(Class, Vec<String>)>,
    contents: OnceLock<Contents>,
    /// For a naming column, the way to each other table.
    pub(crate) routes: OnceLock<HashMap<usize, Route>>,
}

pub(crate) struct Contents {
    /// Distinct, and none for a column of values.
    pub(crate) cells: Vec<Cell>,
    /// Whether no cell was left out of the sample.
    pub(crate) is_whole: bool,
    /// From the least number or year to the greatest.
    pub(crate) range: Option<RangeInclusive<f64>>,
    /// Its distinct dates, in order.
    pub(crate) dates: Vec<String>,
    /// The encoder's vector of each cell, once a paraphrase has needed them.
    pub(crate) vectors: OnceLock<Vec<Vec<f32>>>,
}

impl Column {
    fn is_part_of_name(&self) -> bool {
        let title = name_key(&self.about.title).replace(' ', "");
        ["firstname", "lastname", "givenname", "familyname", "surname", "forename"].contains(&&*title)
    }

    pub(crate) fn path(&self) -> Path {
        Path::of(&self.spelling)
    }

    pub(crate) fn is_in(&self, dimension: &str) -> bool {
        self.about.unit.as_ref().is_some_and(|unit| unit.dimension() == Some(dimension))
    }

    /// Whether a row has as many things as it has cells here. A cell of prose may tell of any number.
    pub(crate) fn is_countable(&self) -> bool {
        self.is_multiple
            || (self.rows == 1 && self.about.samples.iter().all(|cell| !cell.contains([',', ';', '/', '('])))
    }

    pub(crate) fn has_repeats(&self) -> bool {
        self.about.kind != ColumnKind::Flag
            && self.about.distinct < self.rows.saturating_sub(self.about.missing)
    }

    /// How several of its cells make one figure.
    pub(crate) fn pooling(&self) -> Aggregate {
        if self.is_in("percent") || self.is_in("temperature") { Aggregate::Mean } else { Aggregate::Sum }
    }

    pub(crate) fn is_ordered(&self) -> bool {
        matches!(self.about.kind, ColumnKind::Quantity | ColumnKind::Date)
    }
}

impl Sheet {
    /// There is none if the graph has no tables, and its triples make none.
    pub(crate) fn of(
        graph: &Arc<dyn Graph>,
        model: &Model,
        aliases: &HashMap<String, Vec<NodeId>>,
        phrases: &[Phrase],
    ) -> Result<Option<Self>, PlanError> {
        let stored = graph.catalogue().filter(|catalogue| !catalogue.tables.is_empty());
        let derived = if stored.is_none() { Classes::of(&**graph)? } else { None };
        let Classes { catalogue, classes, containments, .. } = derived.unwrap_or_default();
        let catalogue = stored.unwrap_or(&catalogue);
        if catalogue.tables.is_empty() {
            return Ok(None);
        }
        let sheet = Self::new(Arc::clone(graph), catalogue, classes, model, aliases.clone(), phrases)?;
        Ok(Some(Self { containments, ..sheet }))
    }

    fn new(
        graph: Arc<dyn Graph>,
        catalogue: &Catalogue,
        classes: Vec<Class>,
        model: &Model,
        aliases: HashMap<String, Vec<NodeId>>,
        phrases: &[Phrase],
    ) -> Result<Self, PlanError> {
        let (is_of_triples, mut classes) = (!classes.is_empty(), classes.into_iter());
        let mut columns = Vec::new();
        let mut namings = Vec::new();
        catalogue.tables.iter().fold(0, |first, table| {
            namings.push(first + table.naming);
            first + table.columns.len()
        });
        let mut titles = Vec::new();
        for (table, &naming) in catalogue.tables.iter().zip(&namings) {
            let periods = Vec::from_iter(
                table.series.iter().flat_map(|series| &series.periods).map(|at| columns.len() + at),
            );
            let names = &table.columns[table.naming];
            let belongs = table.columns.iter().any(|column| column.reference.is_some());
            let mut class = classes.next();
            let is_nameless = class.as_ref().map_or(
                names.reference.is_some()
                    || (belongs && 2 * names.distinct <= table.rows && table.series.is_none()),
                |class| class.is_nameless,
            );
            let multiple = class.as_ref().map(|class| class.multiple.clone()).unwrap_or_default();
            let noun = stem(name_key(&table.name).rsplit(' ').next().unwrap_or_default());
            for about in &table.columns {
                let table_name = if catalogue.tables.len() > 1 { &*table.name } else { "" };
                titles.push(format!("{table_name} {}", without_shared_start(&about.title, &table.columns)));
                let relation = &graph.relations()[about.relation.0 as usize];
                let spelling = relation.iri.clone().unwrap_or_else(|| relation.spelling.clone());
                let is_own = |target: &String| [&spelling, &relation.spelling].contains(&target);
                let key = |phrase: &Phrase| phrase.key.clone();
                let paths = phrases.iter().filter(|own| own.steps.iter().any(is_own)).map(key).collect();
                let phrases = phrases.iter().filter(|own| is_own(&own.spelling)).map(key).collect();
                let refers_to = about.reference.as_ref().map(|reference| namings[reference.table]);
                let (about, rows, periods, contents) =
                    (about.clone(), table.rows, periods.clone(), OnceLock::new());
                let is_day = |cell: &String| cell.split(|c: char| !c.is_alphanumeric()).count() > 2;
                let is_long_period = periods == [columns.len()] && !about.samples.iter().any(is_day);
                let typed = |class: Class| {
                    let types =
                        graph.nodes(&class.types)?.into_iter().map(|node| node.iri.unwrap_or(node.spelling));
                    Ok::<_, GraphError>((class, types.collect()))
                };
                columns.push(Column {
                    is_long_period,
                    is_multiple: about.kind == ColumnKind::List || multiple.contains(&about.relation),
                    table: table.name.clone(),
                    noun: noun.clone(),
                    words: pgr_english::reader::spaced(&about.title).to_lowercase(),
                    class: class.take().map(typed).transpose()?,
                    routes: OnceLock::new(),
                    about,
                    spelling,
                    naming,
                    rows,
                    refers_to,
                    periods,
                    is_nameless,
                    phrases,
                    paths,
                    contents,
                });
            }
        }
        let (models, reader) = (Arc::clone(model.load()?), model.reader()?);
        // A reference is shown by the names that it leads to.
        let samples =
            (0..columns.len()).map(|at| &*columns[columns[at].refers_to.unwrap_or(at)].about.samples);
        let titled = titles.iter().map(String::as_str).zip(samples);
        let encoded = reader.columns(&models.0, titled)?;
        let references = (0..columns.len()).filter(|&at| columns[at].refers_to.is_some()).collect();
        let mut sheet = Self {
            graph,
            models,
            reader,
            encoded,
            columns,
            aliases,
            references,
            is_of_triples,
            containments: Vec::new(),
            worded: HashMap::new(),
            endings: HashMap::new(),
        };
        let mut worded: HashMap<String, Vec<usize>> = HashMap::new();
        for (at, column) in sheet.columns.iter().enumerate() {
            let is_name = column.refers_to.is_some()
                || column.is_part_of_name()
                || (at == column.naming && !column.is_nameless);
            if !is_name && !column.is_ordered() && column.about.kind != ColumnKind::Flag {
                for cell in &sheet.contents(at)?.cells {
                    let initials = Some(cell.initials()).filter(|own| {
                        own.len() == 3 && column.has_repeats() && !is_ordinary(own) && !is_function_word(own)
                    });
                    for key in [cell.uninflected.clone()].into_iter().chain(initials.map(uninflected)) {
                        worded.entry(key).or_default().push(at);
                    }
                }
            }
        }
        for (key, nodes) in &sheet.aliases {
            for node in sheet.graph.nodes(nodes)? {
                let columns = worded.get(&Cell::of(&node).uninflected).cloned().unwrap_or_default();
                worded.entry(uninflected(key)).or_default().extend(columns);
            }
        }
        sheet.worded = worded;
        sheet.endings = sheet.endings_of_names()?;
        Ok(sheet)
    }

    fn endings_of_names(&self) -> Result<HashMap<String, Option<String>>, GraphError> {
        let mut endings = HashMap::new();
        for naming in self.naming_columns().filter(|&at| !self.columns[at].is_nameless) {
            let contents = self.contents(naming)?;
            for cell in contents.cells.iter().filter(|_| contents.is_whole) {
                let words = Vec::from_iter(cell.key.split(' '));
                for start in 0..words.len().saturating_sub(1) {
                    let known = endings.entry(uninflected(&words[start..].join(" ")));
                    known.and_modify(|name| *name = None).or_insert_with(|| Some(cell.key.clone()));
                }
            }
        }
        Ok(endings)
    }

    /// The key of the one name that ends in these words: "burr grinders" for the Morrow Burr Grinder.
    pub(crate) fn name_ending_in(&self, key: &str) -> Option<&str> {
        self.endings.get(&uninflected(key)).filter(|_| key.contains(' '))?.as_deref()
    }

    /// Whether a run costs so little that unlikely readings are worth one.
    pub(crate) fn is_small(&self) -> bool {
        self.graph.server().is_none() && self.columns.iter().all(|column| column.rows <= SAMPLED_CELLS as u64)
    }

    /// What finds every row of a table.
    pub(crate) fn every_row(&self, naming: usize) -> Pattern {
        let own = &self.columns[naming];
        let (mut spellings, mut right) = (vec![vec![own.spelling.clone()]], Term::Any);
        match &own.class {
            Some((_, types)) if !types.is_empty() => right = Term::Constant(types.clone()),
            Some(_) if self.columns_of(naming).skip(1).all(|at| self.columns[at].about.missing > 0) => {
                spellings = self
                    .columns_of(naming)
                    .skip(1)
                    .map(|at| vec![self.columns[at].spelling.clone()])
                    .collect();
            }
            _ => {}
        }
        Pattern { left: Term::Hole, predicate: Predicate::Paths(spellings), right }
    }

    /// The one column of numbers whose title differs in just one word, as an away score's does from a home score's.
    pub(crate) fn opposite(&self, column: usize) -> Option<usize> {
        let words = |at: usize| Vec::from_iter(self.columns[at].words.split_whitespace());
        let is_figure = |at: &usize| self.columns[*at].about.kind == ColumnKind::Quantity;
        let own = Some(column).filter(is_figure).map(words).filter(|own| own.len() > 1)?;
        (0..own.len()).find_map(|place| {
            let differs_there = |at: &usize| {
                let other = words(*at);
                other.len() == own.len()
                    && (0..own.len()).all(|word| (own[word] == other[word]) != (word == place))
            };
            let others = Vec::from_iter(
                self.columns_of(self.columns[column].naming).filter(is_figure).filter(differs_there),
            );
            others.first().copied().filter(|_| others.len() == 1)
        })
    }

    /// Whether a condition only gives the type that all its table's rows have.
    pub(crate) fn is_true_of_all(&self, Condition { column, test, is_denied, .. }: &Condition) -> bool {
        let naming = &self.columns[self.columns[*column].naming];
        matches!((&naming.class, test), (Some((_, types)), Test::OneOf(cells)) if !is_denied && types.len() == 1 && cells.contains(&types[0]))
    }

    pub(crate) fn columns_of(&self, naming: usize) -> impl Iterator<Item = usize> + '_ {
        (0..self.columns.len()).filter(move |&at| self.columns[at].naming == naming)
    }

    /// Whether a column stands for the names of a graph's things, and so has no cells.
    pub(crate) fn is_label(&self, column: usize) -> bool {
        self.columns[column].class.is_some()
    }

    /// A table's rows, unless they are more than `most`.
    pub(crate) fn all_rows(&self, naming: usize, most: usize) -> Result<Vec<Row>, GraphError> {
        let own = &self.columns[naming];
        let ids = match &own.class {
            _ if own.rows > most as u64 => Vec::new(),
            Some((class, _)) => class.rows.clone(),
            None => self.graph.sample(own.about.relation, most)?.iter().map(|edge| edge.head).collect(),
        };
        Ok(ids.iter().zip(self.graph.nodes(&ids)?).map(|(&id, node)| Row::of(id, node)).collect())
    }

    pub(crate) fn contents(&self, column: usize) -> Result<&Contents, GraphError> {
        let column = &self.columns[column];
        if let Some(contents) = column.contents.get() {
            return Ok(contents);
        }
        // A database has sent its sample once, and is not asked for each column again.
        let graph = self.graph.server().map_or(&*self.graph, |server| server.sample());
        let class = self.columns[column.naming].class.as_ref().map(|(class, _)| class);
        let edges = match class {
            Some(class) => {
                graph.edges(&class.rows, column.about.relation, Direction::Forward, SAMPLED_CELLS)?
            }
            None => graph.sample(column.about.relation, SAMPLED_CELLS)?,
        };
        let mut tails = match &column.class {
            Some((class, _)) => class.rows.clone(),
            None => edges.iter().map(|edge| edge.tail).collect(),
        };
        tails.sort_unstable();
        tails.dedup();
        let nodes = graph.nodes(&tails)?;
        let numbers = nodes.iter().filter_map(|node| match node.value? {
            Value::Date(date) => Some(f64::from(date.year)),
            Value::Number(number) => Some(number),
            _ => None,
        });
        let range =
            numbers.clone().reduce(f64::min).zip(numbers.reduce(f64::max)).map(|(low, high)| low..=high);
        let cells =
            nodes.iter().filter(|node| !column.is_ordered() || node.value.is_none()).map(Cell::of).collect();
        let dates =
            nodes.iter().filter_map(|node| node.value).filter(|value| matches!(value, Value::Date(_)));
        let dates = dates.map(|date| date.to_string()).collect::<BTreeSet<_>>().into_iter().collect();
        let is_all_sampled = self.graph.is_searchable_by_value(column.about.relation)?;
        Ok(column.contents.get_or_init(|| Contents {
            cells,
            is_whole: edges.len() < SAMPLED_CELLS
                && is_all_sampled
                && class.is_none_or(|class| class.is_whole),
            range,
            dates,
            vectors: OnceLock::new(),
        }))
    }

    /// The columns that have a cell of words with this key, whatever its inflection.
    pub(crate) fn columns_with(&self, key: &str) -> &[usize] {
        self.worded.get(&uninflected(key)).map_or(&[], Vec::as_slice)
    }

    /// Whether the column is of a table whose rows only join others, as an order's lines do.
    pub(crate) fn is_in_junction(&self, column: usize) -> bool {
        self.columns[self.columns[column].naming].refers_to.is_some()
    }

    /// Whether the column's rows are each a period of something, or a part of another row.
    pub(crate) fn is_owned(&self, column: usize) -> bool {
        self.columns[column].is_nameless || !self.columns[column].periods.is_empty()
    }

    /// Whether the user's vocabulary makes a fact of these words: a value, or having something.
    pub(crate) fn is_taught(&self, key: &str) -> bool {
        let is_had = |column: &Column| matches!(column.about.kind, ColumnKind::Flag | ColumnKind::Quantity);
        self.aliases.contains_key(key)
            || self.columns.iter().any(|column| {
                is_had(column) && key.contains(' ') && column.phrases.iter().any(|own| own == key)
            })
    }

    /// Whether the key is a cell of a column in which no two rows agree.
    pub(crate) fn tells_a_row(&self, key: &str) -> bool {
        self.columns_with(key).iter().any(|&at| self.columns[at].about.distinct == self.columns[at].rows)
    }

    /// The columns that name rows, one for each table.
    pub(crate) fn naming_columns(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.columns.len()).filter(|&at| self.columns[at].naming == at)
    }

    /// Those of `nodes` that are rows with names of their own, each with the column that names it.
    pub(crate) fn rows_among(&self, nodes: &[NodeId]) -> Result<Vec<(NodeId, usize)>, GraphError> {
        let mut rows = Vec::new();
        let class = |naming: usize| self.columns[naming].class.as_ref().map(|(class, _)| class);
        if self.naming_columns().all(|naming| class(naming).is_some_and(|class| class.is_whole)) {
            let has = |naming: &usize, node| {
                class(*naming).is_some_and(|own| !own.is_nameless && own.rows.binary_search(node).is_ok())
            };
            return Ok(nodes
                .iter()
                .filter_map(|node| Some((*node, self.naming_columns().find(|at| has(at, node))?)))
                .collect());
        }
        for (&node, degrees) in nodes.iter().zip(self.graph.degrees(nodes)?) {
            let has = |column: &Column| {
                let mut leaving = degrees.iter().filter(|degree| degree.direction == Direction::Forward);
                leaving.any(|degree| degree.relation == column.about.relation)
            };
            // Tables may share a title, so a row is of the table whose columns it fills best.
            let filled =
                |naming: &usize| self.columns.iter().filter(|own| own.naming == *naming && has(own)).count();
            let is_row = |naming: &usize| match class(*naming) {
                // Its type counts twice, as its name and as a cell.
                Some(class) => filled(naming) > if class.types.is_empty() { 0 } else { 2 },
                None => has(&self.columns[*naming]),
            };
            let naming = self.naming_columns().filter(is_row).max_by_key(filled);
            rows.extend(
                naming.filter(|&naming| !self.columns[naming].is_nameless).map(|naming| (node, naming)),
            );
        }
        Ok(rows)
    }
}

/// "details.specs.Weight" is "Weight" where most titles start so.
fn without_shared_start<'a>(title: &'a str, columns: &[pgr_graph::Column]) -> &'a str {
    let is_shared = |end: &usize| {
        2 * columns.iter().filter(|own| own.title.starts_with(&title[..*end])).count() > columns.len().max(8)
    };
    &title[title.match_indices('.').map(|(at, _)| at + 1).rfind(is_shared).unwrap_or(0)..]
}
