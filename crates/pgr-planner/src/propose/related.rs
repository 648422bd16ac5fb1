//! The rows that belong to a named thing: its periods, its sub-records, and those that it leads to.

use std::ops::Range;

use pgr_english::reader::{Fact, Name, Operation, Subject, UnitKind};
use pgr_graph::{ColumnKind, GraphError, NodeId};

use super::{Proposer, Ways, sure, then, unread};
use crate::choose::{Reading, Says};
use crate::claim::{Claim, Condition, Row, Test, Tie};

/// The things, the latest first, that a name is tried with.
const MOST_TIES: usize = 4;
/// What may stand between the names of a list.
const JOINS: [&str; 6] = ["and", "the", "a", "an", "as", "well"];

impl Proposer<'_> {
    /// A thing's rows in the table of `column`. Of many, it keeps those that belong to the other named things too.
    pub(super) fn rows_in(&self, fact: &Fact, thing: usize, column: usize) -> Result<Vec<Row>, String> {
        let table = self.sheet().columns[column].naming;
        self.known.rows.get((fact.id, thing, table), || self.related_rows(fact, thing, table))
    }

    fn related_rows(&self, fact: &Fact, thing: usize, column: usize) -> Result<Vec<Row>, String> {
        let (sheet, name, table) = (self.sheet(), self.rows.name(thing), self.sheet().columns[column].naming);
        let own = self.rows.candidates(thing);
        if own.is_empty() {
            return Err(self.stranger(thing));
        } else if self.rows.naming(thing) == table {
            return Ok(own.to_vec());
        }
        let title = &sheet.columns[column].table;
        let (mut nodes, tie) =
            self.reach(thing, table).ok_or_else(|| format!("{name:?} has nothing in {title:?}"))?;
        let mut ties = vec![tie];
        for other in self.context(fact, thing, table) {
            let is_here = self.reading.names.iter().any(|name| name.row == other);
            // What an earlier passage named may have nothing to do with it.
            let meets =
                |(theirs, _): &(Vec<NodeId>, Tie)| is_here || nodes.iter().any(|node| theirs.contains(node));
            if let Some((theirs, tie)) = self.reach(other, table).filter(meets) {
                nodes.retain(|node| theirs.contains(node));
                ties.push(tie);
            }
        }
        let nodes = self.noted(sheet.graph.nodes(&nodes).map(|found| nodes.into_iter().zip(found)));
        let rows =
            nodes.into_iter().flatten().map(|(id, node)| Row { ties: ties.clone(), ..Row::of(id, node) });
        Some(Vec::from_iter(rows))
            .filter(|rows| !rows.is_empty())
            .ok_or_else(|| format!("{name:?} has no such row in {title:?}"))
    }

    fn reach(&self, thing: usize, table: usize) -> Option<(Vec<NodeId>, Tie)> {
        let (sheet, own) = (self.sheet(), self.rows.candidates(thing));
        let route = self.route(self.rows.naming(thing), table)?;
        let nodes = self.noted(sheet.reached(&Vec::from_iter(own.iter().map(|row| row.node)), &route))??;
        Some((nodes, Tie { from: own.iter().map(|row| row.key.clone()).collect(), path: sheet.path(&route) }))
    }

    /// For each other table that the rows of `table` refer to, the named thing that the fact is likeliest to be of.
    /// "2 × Dutch Oven" is one line of the order that stands above it.
    fn context(&self, fact: &Fact, thing: usize, table: usize) -> Vec<usize> {
        let sheet = self.sheet();
        let is_parent = |other: usize| {
            let route = sheet.route(table, self.rows.naming(other));
            !self.rows.candidates(other).is_empty()
                && route.is_some_and(|route| route.hops() == 1 && !route.spreads)
        };
        // A row with an id of its own is told only by the names in the passage.
        let is_near = |other: usize| {
            sheet.columns[table].is_nameless || self.reading.names.iter().any(|name| name.row == other)
        };
        let mut others =
            Vec::from_iter(fact.rows.iter().filter(|odds| is_parent(odds.row) && is_near(odds.row)));
        others.sort_by(|a, b| (b.subject + b.other).total_cmp(&(a.subject + a.other)));
        let mut tables = vec![self.rows.naming(thing)];
        others.retain(|odds| {
            let is_new = !tables.contains(&self.rows.naming(odds.row));
            tables.push(self.rows.naming(odds.row));
            is_new
        });
        others.into_iter().map(|odds| odds.row).collect()
    }

    /// A condition as it is put to the rows of `table`.
    pub(super) fn seen_from(&self, table: usize, condition: &Condition) -> Option<Condition> {
        let route = self.route(table, self.sheet().columns[condition.column].naming)?;
        let route = self
            .sheet()
            .route(table, self.sheet().columns[condition.column].naming)
            .filter(|_| route.ends_in(condition.column))
            .unwrap_or(route)
            .avoiding(condition.column);
        Some(Condition { via: self.sheet().path(&route), ..condition.clone() })
    }

    /// The bytes that state a fact. Those of a link take in the name that follows it: "by Ann Lee".
    pub(crate) fn span(&self, fact: &Fact) -> Range<usize> {
        let text = self.words.passage.text;
        let follows = |name: &&Name| {
            text.get(fact.span.end..name.span.start)
                .is_some_and(|between| ["", "the", ":"].contains(&between.trim()))
        };
        let name = self.reading.names.iter().find(follows).filter(|_| fact.operation() == Operation::Link);
        fact.span.start..name.map_or(fact.span.end, |name| name.span.end)
    }

    /// That each subject has rows in the table of `column`, or has none.
    pub(super) fn with_rows(&self, fact: &Fact, column: usize, has_some: bool) -> Ways<Claim> {
        let table = self.sheet().columns[column].naming;
        let of_thing = |&thing: &usize| {
            let route = self.route(self.rows.naming(thing), table).filter(|route| route.spreads)?;
            let [row] = self.rows.candidates(thing) else { return None };
            let condition = Condition {
                via: self.sheet().path(&route),
                ..Condition::new(table, Test::Filled, !has_some)
            };
            Some(Claim::Cell { row: row.clone(), condition })
        };
        let of_things = |(odds, things): (f32, Result<Vec<usize>, String>)| {
            Some((odds, Ok(Claim::all(things.ok()?.iter().map(of_thing).collect::<Option<_>>()?))))
        };
        self.named_subjects(fact).into_iter().filter_map(of_things).collect()
    }

    /// That a name which no fact is about has to do with another table's thing beside it: "Lena's Labrador".
    pub(super) fn tied_somehow(&self, name: &Name) -> Vec<Reading> {
        let (facts, table) = (&self.reading.facts, self.rows.naming(name.row));
        let is_listed = matches!(self.words.passage.kind, UnitKind::Item | UnitKind::Row);
        let is_linked = |fact: &Fact| {
            fact.operation() == Operation::Link
                && fact.rows.iter().any(|odds| {
                    self.listed_with(name.row).contains(&odds.row) && odds.other.max(odds.subject) > 0.5
                })
        };
        let is_subject = |fact: &Fact| {
            fact.rows.iter().any(|odds| odds.row == name.row && odds.subject.max(odds.among) > 0.5)
        };
        let is_first = self.reading.names.first().is_some_and(|first| first.row == name.row);
        // One of a list of like things is there for the same reason as the first.
        let is_like = |other: &Name| {
            other.span.start < name.span.start
                && other.row != name.row
                && self.rows.naming(other.row) == table
        };
        if facts.iter().any(is_linked)
            || (self.sheet().is_of_triples && self.reading.names.iter().any(is_like))
            || (is_first && facts.iter().any(is_subject))
            || (facts.is_empty() && !is_listed)
        {
            return Vec::new();
        }
        let to = Vec::from_iter(self.rows.candidates(name.row).iter().map(|row| row.key.clone()));
        let tie = |other: usize| {
            let (route, [row]) =
                (self.sheet().route(self.rows.naming(other), table)?, self.rows.candidates(other))
            else {
                return None;
            };
            let path =
                Some(self.sheet().path(&route)).filter(|path| !path.is_empty() && other != name.row)?;
            Some((route.hops(), Claim::Tied { row: row.clone(), path, to: to.clone() }))
        };
        let mut others = Vec::new();
        self.rows.latest().for_each(|other| others.extend((!others.contains(&other)).then_some(other)));
        let ties = Vec::from_iter(others.into_iter().filter_map(tie).take(MOST_TIES));
        let nearest = ties.iter().map(|(hops, _)| *hops).min();
        let ties = Vec::from_iter(
            ties.into_iter().filter(|(hops, _)| Some(*hops) == nearest).map(|(_, claim)| claim),
        );
        if ties.is_empty() || to.is_empty() {
            return Vec::new();
        }
        let says = if is_listed && !self.sheet().is_of_triples { Says::Claim } else { Says::Guess };
        let odds = if facts.iter().any(is_subject) && !is_listed { 0.4 } else { 0.8 };
        vec![
            Reading { odds, says: says(Claim::Any(ties)) },
            Reading { odds: 1.0 - odds, says: Says::Nothing },
        ]
    }

    /// That `column` leads from the subject to each row that the words name.
    pub(super) fn link(&self, fact: &Fact, column: usize) -> Result<Ways<Says>, GraphError> {
        let mut ways = then(self.named_subjects(fact), |things| {
            then(self.other_things(fact, &things), |other| {
                let others = self.listed_with(other).into_iter().filter(|other| !things.contains(other));
                let pairs = others.flat_map(|other| things.iter().map(move |&thing| (thing, other)));
                let claims: Result<Vec<_>, _> =
                    pairs.map(|(thing, other)| self.tied(thing, column, other)).collect();
                // A row that an earlier passage named may not be the one that is meant.
                let says = if self.reading.names.iter().any(|name| name.row == other) {
                    Says::Claim
                } else {
                    Says::Guess
                };
                claims.map_or_else(unread, |claims| sure(says(Claim::all(claims))))
            })
        });
        // "They belong to Ann and Bo" gives each one of them.
        ways.extend(then(self.named_subjects(fact), |things| {
            then(self.other_things(fact, &things), |other| {
                let others = self.listed_with(other);
                let claims =
                    things.iter().zip(&others).map(|(&thing, &other)| self.tied(thing, column, other).ok());
                let claims = claims
                    .collect::<Option<Vec<_>>>()
                    .filter(|_| things.len() > 1 && things.len() == others.len());
                claims.map(|claims| sure(Says::Guess(Claim::all(claims)))).unwrap_or_default()
            })
        }));
        ways.push((fact.subject(Subject::Set), Ok(Says::Nothing)));
        Ok(ways)
    }

    /// The tables settle the direction where they can.
    fn tied(&self, thing: usize, column: usize, other: usize) -> Result<Claim, String> {
        let (sheet, own) = (self.sheet(), &self.sheet().columns[column]);
        let is_target = |thing: usize| {
            own.refers_to == Some(self.rows.naming(thing)) && !self.rows.candidates(thing).is_empty()
        };
        let (thing, other) =
            if is_target(thing) && !is_target(other) && !self.rows.candidates(other).is_empty() {
                (other, thing)
            } else {
                (thing, other)
            };
        let [row] = self.rows.candidates(thing) else { return Err(self.not_one(thing)) };
        let condition = self.leading_to(column, other)?;
        let condition = self.seen_from(self.rows.naming(thing), &condition);
        let title = &sheet.columns[column].about.title;
        let condition = condition.ok_or_else(|| format!("{:?} has no {title:?}", self.rows.name(thing)))?;
        Ok(Claim::Cell { row: row.clone(), condition })
    }

    /// That a row's cell is this thing.
    pub(super) fn leading_to(&self, column: usize, thing: usize) -> Result<Condition, String> {
        let (own, rows) = (&self.sheet().columns[column], self.rows.candidates(thing));
        let cells = match own.refers_to {
            Some(table) if table == self.rows.naming(thing) && !rows.is_empty() => {
                rows.iter().map(|row| row.key.clone()).collect()
            }
            refers_to
                if (refers_to.is_none() || (rows.is_empty() && self.sheet().is_of_triples))
                    && !own.is_ordered()
                    && own.about.kind != ColumnKind::Flag
                    && column != own.naming =>
            {
                let found = self.noted(crate::link::cells::find(self.sheet(), column, self.rows.name(thing)));
                let name = || {
                    (rows.is_empty() && !own.is_multiple && own.about.kind != ColumnKind::Code)
                        .then(|| vec![self.rows.name(thing).to_owned()])
                };
                found.flatten().map(|(_, cells)| cells).or_else(name).ok_or_else(|| self.stranger(thing))?
            }
            _ if rows.is_empty() => return Err(self.stranger(thing)),
            _ => return Err(format!("{:?} does not lead to {:?}", own.about.title, self.rows.name(thing))),
        };
        Ok(Condition::new(column, Test::OneOf(cells), false))
    }

    /// A thing, and those that the passage names in one list with it.
    fn listed_with(&self, thing: usize) -> Vec<usize> {
        let (names, text) = (&self.reading.names, self.words.passage.text);
        let mut lists = names.chunk_by(|a, b| {
            let between = &text[a.span.end..b.span.start];
            let is_join = |word: &str| word.is_empty() || JOINS.contains(&word);
            (between.contains(',') || between.contains("and"))
                && between.split([' ', ',']).all(is_join)
                && self.rows.naming(a.row) == self.rows.naming(b.row)
        });
        let list = lists.find(|list| list.iter().any(|name| name.row == thing));
        list.map_or_else(|| vec![thing], |list| list.iter().map(|name| name.row).collect())
    }
}
