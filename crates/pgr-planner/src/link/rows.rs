//! Which rows a name stands for, given those that the answer has named already.

use std::collections::HashSet;

use pgr_english::reader::{Identity, UnitKind};
use pgr_graph::{Direction, GraphError, NodeId, name_key};

use crate::claim::Row;
use crate::lexicon::stems::stem;
use crate::sheet::Sheet;

/// Words and marks in the longest name that is looked for.
pub(super) const NAME_TOKENS: usize = 14;
/// A cell that so many rows have is a class of them, and no name.
const SHARED: usize = 3;
/// Rows that one name may stand for, as a thing's periods do.
const MOST_ROWS: usize = 2_000;
/// Rows whose cells are compared with a name that no row has as it stands.
const MOST_TRIED: usize = 200;
/// Earlier names that a shortened one may stand for.
const REMEMBERED: usize = 128;

/// Words of a name that tell nothing of who has it.
const UNTELLING: [&str; 11] = ["", "the", "a", "no", "dr", "mr", "mrs", "ms", "miss", "prof", "professor"];

/// What an answer has named. A thing keeps its number.
#[derive(Default)]
pub(crate) struct Rows {
    things: Vec<Thing>,
    /// The numbers of the things that were named lately, each with how it was.
    namings: Vec<(usize, Naming)>,
    passage: usize,
    list: usize,
    kind: Option<UnitKind>,
}

struct Thing {
    name: String,
    /// The words of the name and of its rows' own names.
    words: HashSet<String>,
    /// None if the table lacks it, and several for namesakes or periods.
    rows: Vec<Row>,
    spellings: Vec<String>,
    /// The column that names its table's rows.
    naming: usize,
}

#[derive(Clone, Copy)]
struct Naming {
    passage: usize,
    /// The list or table that it was in.
    list: Option<usize>,
    is_asked: bool,
}

pub(super) fn by_name(sheet: &Sheet, key: &str) -> Result<Vec<(NodeId, usize)>, GraphError> {
    let mut nodes =
        sheet.aliases.get(key).cloned().map_or_else(|| Ok(sheet.graph.find_names(&[key])?.concat()), Ok)?;
    if let Some(name) = sheet.name_ending_in(key).filter(|_| nodes.is_empty()) {
        nodes = sheet.graph.find_names(&[name])?.concat();
    }
    nodes.truncate(MOST_ROWS + 1);
    sheet.rows_among(&nodes)
}

fn words_of(text: &str) -> HashSet<String> {
    name_key(text).split(' ').filter(|word| !UNTELLING.contains(word)).map(stem).collect()
}

impl Rows {
    pub(crate) fn begin(&mut self, kind: UnitKind) {
        let is_listed = |kind| matches!(kind, UnitKind::Item | UnitKind::Row);
        self.list += usize::from(is_listed(kind) && !self.kind.is_some_and(is_listed));
        (self.passage, self.kind) = (self.passage + 1, Some(kind));
        self.namings.drain(..self.namings.len().saturating_sub(REMEMBERED));
    }

    /// The thing that `name` stands for. A name that the table lacks is a thing too, if it `may_be_stranger`.
    pub(crate) fn identify(
        &mut self,
        sheet: &Sheet,
        name: &str,
        may_be_stranger: bool,
        is_definite: bool,
    ) -> Result<Identity, GraphError> {
        let name = name.trim_end_matches("'s").trim_end_matches("’s").trim_end_matches(['\'', '’']);
        let (key, words) = (name_key(name), words_of(name));
        let mut rows = by_name(sheet, &key)?;
        let mut earlier = None;
        if rows.is_empty() {
            let fit;
            (rows, fit) = described(sheet, &key, &words)?;
            earlier = self.shortened(&words).filter(|_| !fit.is_whole);
            if !fit.is_by_name {
                // "The Mazda" is the one that has been named, and "Marco" is only a cell of several rows.
                let is_among = |number: &usize| matches!(&self.things[*number].rows[..], [row] if rows.iter().any(|(id, _)| *id == row.node));
                let among = Vec::from_iter(self.named(|_| true).into_iter().filter(is_among));
                earlier = earlier.or(among.first().copied().filter(|_| among.len() == 1 && is_definite));
                let is_cell = !sheet.columns_with(&key).is_empty();
                // A cell names its row only where that tells it from others, and a graph's things have names of their own.
                let is_telling = matches!(rows[..], [(_, naming)] if sheet.columns[naming].rows > 1 && !sheet.is_of_triples);
                if earlier.is_none() && !is_telling && (!rows.is_empty() || is_cell) {
                    return Ok(Identity::Value);
                }
            } else if rows.len() >= SHARED && !sheet.columns_with(&key).is_empty() {
                return Ok(Identity::Value);
            }
        }
        let number = match earlier {
            Some(number) => number,
            None if rows.is_empty() && (!may_be_stranger || !name.contains(|c: char| !c.is_lowercase())) => {
                return Ok(Identity::Nothing);
            }
            None => self.number_of(sheet, name, words, rows)?,
        };
        let is_listed = matches!(self.kind, Some(UnitKind::Item | UnitKind::Row));
        let is_asked = self.kind == Some(UnitKind::Question);
        self.namings
            .push((number, Naming { passage: self.passage, list: is_listed.then_some(self.list), is_asked }));
        Ok(Identity::Row(number))
    }

    /// The one earlier thing whose name has all these words.
    fn shortened(&self, words: &HashSet<String>) -> Option<usize> {
        let fits = |number: &usize| !words.is_empty() && words.is_subset(&self.things[*number].words);
        let mut fitting = self.named(|_| true);
        fitting.retain(fits);
        if fitting.iter().any(|&number| self.things[number].rows.len() == 1) {
            fitting.retain(|&number| self.things[number].rows.len() == 1);
        }
        // Beside "the Nova S Ultra", "the Nova" is the Nova S.
        let is_core = |own: &usize| {
            fitting.iter().all(|other| self.things[*own].words.is_subset(&self.things[*other].words))
        };
        fitting.iter().copied().find(is_core)
    }

    fn number_of(
        &mut self,
        sheet: &Sheet,
        name: &str,
        mut words: HashSet<String>,
        mut rows: Vec<(NodeId, usize)>,
    ) -> Result<usize, GraphError> {
        let naming = rows.first().map_or(0, |&(_, naming)| naming);
        if rows.len() > MOST_ROWS || rows.iter().any(|&(_, own)| own != naming) {
            rows.clear();
        }
        let nodes = sheet.graph.nodes(&Vec::from_iter(rows.iter().map(|&(node, _)| node)))?;
        let rows = Vec::from_iter(rows.iter().zip(&nodes).map(|(&(id, _), node)| Row::of(id, node.clone())));
        let is_same = |&number: &usize| !rows.is_empty() && self.things[number].rows == rows;
        if let Some(number) = self.named(|_| true).into_iter().find(is_same) {
            self.things[number].words.extend(words);
            return Ok(number);
        }
        let mut spellings = Vec::from_iter(nodes.iter().map(|node| node.spelling.clone()));
        spellings.dedup();
        if let [spelling] = &spellings[..] {
            words.extend(words_of(spelling));
        }
        self.things.push(Thing { name: name.to_owned(), words, rows, spellings, naming });
        Ok(self.things.len() - 1)
    }

    fn named(&self, is_wanted: impl Fn(Naming) -> bool) -> Vec<usize> {
        let mut numbers =
            Vec::from_iter(self.namings.iter().filter(|(_, how)| is_wanted(*how)).map(|(number, _)| *number));
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }

    /// Whether this passage comes right after a question about one row.
    pub(crate) fn follows_a_named_row(&self) -> bool {
        let asked = self.named(|how| how.is_asked && how.passage + 1 == self.passage);
        matches!(asked[..], [thing] if !self.things[thing].rows.is_empty())
    }

    /// The things that have been named, the latest first.
    pub(crate) fn latest(&self) -> impl Iterator<Item = usize> + '_ {
        self.namings.iter().rev().map(|(number, _)| *number)
    }

    /// The things, in order, of the last earlier passage that named several.
    pub(crate) fn last_several(&self) -> Vec<usize> {
        let passages = self.namings.chunk_by(|a, b| a.1.passage == b.1.passage).rev();
        let things = passages.filter(|own| own[0].1.passage < self.passage).map(|own| {
            let mut things = Vec::new();
            own.iter().for_each(|(thing, _)| things.extend((!things.contains(thing)).then_some(*thing)));
            things
        });
        things.take(2).find(|things| things.len() > 1).unwrap_or_default()
    }

    /// What "these" may be: the last list, all that the answer has named, or that and what the question named.
    pub(crate) fn groups(&self) -> Vec<Vec<usize>> {
        let groups = [
            self.named(|how| how.list == Some(self.list)),
            self.named(|how| !how.is_asked),
            self.named(|_| true),
            self.named(|how| how.passage == self.passage),
        ];
        groups.into_iter().filter(|group| group.len() > 1).collect()
    }

    pub(crate) fn candidates(&self, thing: usize) -> &[Row] {
        &self.things[thing].rows
    }

    pub(crate) fn name(&self, thing: usize) -> &str {
        &self.things[thing].name
    }

    pub(crate) fn naming(&self, thing: usize) -> usize {
        self.things[thing].naming
    }

    pub(crate) fn spellings(&self, thing: usize) -> Vec<String> {
        self.things[thing].spellings.clone()
    }
}

/// Whether a name has some of the words of its rows' own names, and whether it has them all.
#[derive(Default)]
struct Described {
    is_by_name: bool,
    is_whole: bool,
}

/// The rows whose cells, with the table's titles, have every word of a name: "Korvex Titan G17", "order 1030".
fn described(
    sheet: &Sheet,
    key: &str,
    words: &HashSet<String>,
) -> Result<(Vec<(NodeId, usize)>, Described), GraphError> {
    let graph = &sheet.graph;
    let parts = Vec::from_iter(key.split(' ').filter(|word| *word != "the").take(NAME_TOKENS));
    let titles = sheet.columns.iter().map(|column| &column.about.title);
    let nouns = sheet.columns.iter().map(|column| column.noun.clone());
    let general: HashSet<String> = titles.flat_map(|title| words_of(title)).chain(nouns).collect();
    // The longest run of words that leads to a row is tried first.
    for length in (1..=parts.len()).rev() {
        let mut tried = Vec::new();
        for run in parts.windows(length) {
            let found = graph.find_words(&run.join(" "), MOST_TRIED)?;
            let mut rows = sheet.rows_among(&found)?;
            for column in sheet
                .columns
                .iter()
                .filter(|column| !column.is_ordered() && !column.is_nameless && column.refers_to.is_none())
            {
                if rows.is_empty() {
                    let edges =
                        graph.edges(&found, column.about.relation, Direction::Backward, MOST_TRIED)?;
                    rows.extend(edges.iter().map(|edge| (edge.head, column.naming)));
                }
            }
            tried.extend(rows);
        }
        tried.sort_unstable();
        tried.dedup();
        let mut fitting = Vec::new();
        for (row, naming) in tried {
            let (own, cells) = row_words(sheet, row, naming)?;
            if words.iter().all(|word| own.contains(word) || cells.contains(word) || general.contains(word)) {
                fitting.push(((words.intersection(&own).count(), own.is_subset(words)), (row, naming)));
            }
        }
        if let Some(best) = fitting.iter().map(|(fit, _)| *fit).max() {
            return Ok((
                fitting.into_iter().filter(|(fit, _)| *fit == best).map(|(_, row)| row).collect(),
                Described { is_by_name: best.0 > 0, is_whole: best.1 },
            ));
        }
    }
    Ok((Vec::new(), Described::default()))
}

/// The words of a row's name, and those of its cells that could be part of a name: no measure is.
fn row_words(
    sheet: &Sheet,
    row: NodeId,
    naming: usize,
) -> Result<(HashSet<String>, HashSet<String>), GraphError> {
    let mut nodes = vec![row];
    for column in sheet.columns.iter().filter(|column| column.naming == naming) {
        if column.about.kind != pgr_graph::ColumnKind::Quantity && column.refers_to.is_none() {
            let edges = sheet.graph.edges(&[row], column.about.relation, Direction::Forward, MOST_TRIED)?;
            nodes.extend(edges.iter().map(|edge| edge.tail));
        }
    }
    let nodes = sheet.graph.nodes(&nodes)?;
    let is_year = |node: &&pgr_graph::Node| node.value.is_none() || node.spelling.len() == 4;
    Ok((
        words_of(&nodes[0].spelling),
        nodes.iter().filter(is_year).flat_map(|node| words_of(&node.spelling)).collect(),
    ))
}
