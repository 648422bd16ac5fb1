//! The rows that a fact may be about.

use pgr_english::reader::{Fact, RowOdds, Subject};
use pgr_graph::{ColumnKind, Direction};

use super::{Proposer, Ways, then};
use crate::table::claim::{Claim, Condition, Row};
use crate::table::{Run, emit};

/// The least odds of a subject that are worth following.
const FAINT: f32 = 0.01;
/// Rows of one name that a fact is tried on, when nothing tells them apart.
const MOST_ALIKE: usize = 24;
/// Choices that are kept while several are combined.
pub(super) const BEAM: usize = 12;

impl Proposer<'_> {
    pub(super) fn stranger(&self, thing: usize) -> String {
        format!("the table has no row called {:?}", self.rows.name(thing))
    }

    /// The named things that may be the subject, each as the rows that it may be. A set is not among them.
    pub(super) fn subjects(&self, fact: &Fact, column: usize) -> Ways<Vec<Vec<Row>>> {
        let (one, several) = (fact.subject(Subject::One), fact.subject(Subject::Several));
        if fact.rows.is_empty() {
            let unnamed = || "it is unclear which row this is about".to_owned();
            return vec![(
                one + several,
                self.only_row(column).map(|row| vec![vec![row]]).ok_or_else(unnamed),
            )];
        }
        let mut ways: Ways<Vec<usize>> =
            fact.rows.iter().map(|odds| (one * odds.subject, Ok(vec![odds.row]))).collect();
        let groups = groups(&fact.rows);
        if groups.is_empty() {
            ways.push((several, Err("it is unclear which rows this is about".to_owned())));
        }
        ways.extend(groups.into_iter().map(|(odds, things)| (several * odds, Ok(things))));
        ways.retain(|(odds, _)| *odds > FAINT);
        then(ways, |things| {
            vec![(1.0, things.iter().map(|&thing| self.narrowed(fact, thing, column)).collect())]
        })
    }

    /// The same, where each thing must be one row.
    pub(super) fn single_subjects(&self, fact: &Fact, column: usize) -> Ways<Vec<Row>> {
        then(self.subjects(fact, column), |things| vec![(1.0, things.into_iter().map(single).collect())])
    }

    /// The rows that the subject may be compared with.
    pub(super) fn others(&self, fact: &Fact, column: usize, subjects: &[Row]) -> Ways<Row> {
        let is_other =
            |odds: &&RowOdds| !self.rows.candidates(odds.row).iter().any(|row| subjects.contains(row));
        let total: f32 = fact.rows.iter().filter(is_other).map(|odds| odds.other).sum();
        let others = fact.rows.iter().filter(is_other).filter(|odds| odds.other > FAINT * total);
        let ways = Vec::from_iter(
            others.map(|odds| (odds.other / total, self.narrowed(fact, odds.row, column).and_then(single))),
        );
        if ways.is_empty() {
            vec![(1.0, Err("it is unclear what this is compared with".to_owned()))]
        } else {
            ways
        }
    }

    /// In a table of one row, nothing else can be meant.
    fn only_row(&self, column: usize) -> Option<Row> {
        let (sheet, own) = (self.sheet(), &self.sheet().columns[column]);
        let edges =
            sheet.graph.sample(sheet.columns[own.naming].about.relation, 1).ok().filter(|_| own.rows == 1)?;
        let node = sheet.graph.nodes(&[edges.first()?.head]).ok()?.pop()?;
        Some(node.iri.unwrap_or(node.spelling))
    }

    /// A thing's rows, less those that the fact's period, or what else the passage says, rules out.
    pub(super) fn narrowed(&self, fact: &Fact, thing: usize, column: usize) -> Result<Vec<Row>, String> {
        let (mut rows, name) = (self.rows.candidates(thing).to_vec(), self.rows.name(thing));
        if rows.is_empty() {
            return Err(self.stranger(thing));
        } else if self.rows.naming(thing) != self.sheet().columns[column].naming {
            return Err(format!("{name:?} has no {:?}", self.sheet().columns[column].about.title));
        }
        let mut used = Vec::new();
        for condition in self.telling(fact) {
            if rows.len() > 1 && !used.contains(&condition.column) {
                used.push(condition.column);
                let kept = Vec::from_iter(rows.iter().filter(|row| self.meets(row, condition)).cloned());
                if !kept.is_empty() {
                    rows = kept;
                } else if self.sheet().columns[condition.column].about.kind == ColumnKind::Date {
                    return Err(format!("{name:?} has no row for that period"));
                }
            }
        }
        if rows.len() > MOST_ALIKE {
            Err(format!("{} rows are called {name:?}", rows.len()))
        } else {
            Ok(rows)
        }
    }

    /// The conditions that may tell rows of one name apart: the fact's own, then those that the passage gives
    /// only one value for. Every fact of a passage takes the latter in one order, so they agree on the row.
    fn telling(&self, fact: &Fact) -> Vec<&Condition> {
        let condition = |id: usize| self.given.get(&id)?.condition.as_ref().map(|(_, condition)| condition);
        let kind = |condition: &Condition| self.sheet().columns[condition.column].about.kind;
        let mut links = Vec::from_iter(fact.links.iter().filter(|link| link.within > 0.3));
        links.sort_by(|a, b| b.within.total_cmp(&a.within));
        let own = Vec::from_iter(self.reading.facts.iter().filter_map(|other| condition(other.id)));
        let is_alone = |one: &&Condition| own.iter().all(|other| other.column != one.column || other == one);
        let mut alone = Vec::from_iter(
            own.iter().copied().filter(is_alone).filter(|one| kind(one) != ColumnKind::Quantity),
        );
        alone.sort_by_key(|one| kind(one) != ColumnKind::Date);
        links.into_iter().filter_map(|link| condition(link.condition)).chain(alone).collect()
    }

    pub(super) fn meets(&self, row: &Row, condition: &Condition) -> bool {
        let claim = Claim::Cell { row: row.clone(), condition: condition.clone() };
        (self.run)(&emit::program(self.sheet(), &claim, false, "")) == Run::True
    }

    /// Whether some cell of the column is this row, as a manager's is.
    pub(super) fn is_referred_to(&self, row: &Row, column: usize) -> bool {
        let (graph, about) = (&self.sheet().graph, &self.sheet().columns[column].about);
        let edges = graph
            .find_spellings(&[row])
            .and_then(|nodes| graph.edges(&nodes.concat(), about.relation, Direction::Backward, 1));
        edges.is_ok_and(|edges| !edges.is_empty())
    }
}

fn single(mut rows: Vec<Row>) -> Result<Row, String> {
    let count = rows.len();
    rows.pop().filter(|_| count == 1).ok_or_else(|| format!("it may be about any of {count} rows"))
}

/// The likeliest sets of two or more things, with odds that sum to 1.
fn groups(rows: &[RowOdds]) -> Vec<(f32, Vec<usize>)> {
    let mut groups = vec![(1.0, Vec::new())];
    for odds in rows {
        let among = odds.among.clamp(0.001, 0.999);
        let with = groups
            .iter()
            .map(|(own, things): &(f32, Vec<usize>)| (own * among, [things, &[odds.row][..]].concat()));
        let without = groups.iter().map(|(own, things)| (own * (1.0 - among), things.clone()));
        groups = with.chain(without).collect();
        groups.sort_by(|a, b| b.0.total_cmp(&a.0));
        groups.truncate(BEAM);
    }
    groups.retain(|(_, things)| things.len() > 1);
    let total: f32 = groups.iter().map(|(odds, _)| odds).sum();
    groups.into_iter().map(|(odds, things)| (odds / total, things)).collect()
}
