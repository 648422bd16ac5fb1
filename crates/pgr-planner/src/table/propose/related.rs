//! The rows that belong to a named thing: its periods, its sub-records, and those that it leads to.

use std::ops::Range;

use pgr_english::reader::{Fact, Name, Operation, Subject};
use pgr_graph::{ColumnKind, GraphError, NodeId};

use super::{Proposer, Ways, sure, then, unread};
use crate::table::choose::Says;
use crate::table::claim::{Claim, Condition, Row, Test, Tie};
use crate::table::link::amounts::Amount;

/// Pairs of a junction's columns that are tried as quantity and price.
const MOST_PRODUCTS: usize = 3;
/// What may stand between the names of a list.
const JOINS: [&str; 6] = ["and", "the", "a", "an", "as", "well"];

impl Proposer<'_> {
    /// A thing's rows in the table of `column`. Of many, it keeps those that belong to the other named things too.
    pub(super) fn rows_in(&self, fact: &Fact, thing: usize, column: usize) -> Result<Vec<Row>, String> {
        let (sheet, name, table) = (self.sheet(), self.rows.name(thing), self.sheet().columns[column].naming);
        let own = self.rows.candidates(thing);
        if own.is_empty() {
            return Err(self.stranger(thing));
        } else if self.rows.naming(thing) == table {
            return Ok(own.to_vec());
        }
        let title = &sheet.columns[column].about.title;
        let (mut nodes, tie) =
            self.reach(thing, table).ok_or_else(|| format!("{name:?} has no {title:?}"))?;
        let mut ties = vec![tie];
        for other in self.context(fact, thing, table) {
            if let Some((theirs, tie)) = self.reach(other, table) {
                nodes.retain(|node| theirs.contains(node));
                ties.push(tie);
            }
        }
        let nodes = self.noted(sheet.graph.nodes(&nodes).map(|found| nodes.into_iter().zip(found)));
        let rows =
            nodes.into_iter().flatten().map(|(id, node)| Row { ties: ties.clone(), ..Row::of(id, node) });
        Some(Vec::from_iter(rows))
            .filter(|rows| !rows.is_empty())
            .ok_or_else(|| format!("{name:?} has no {title:?} here"))
    }

    fn reach(&self, thing: usize, table: usize) -> Option<(Vec<NodeId>, Tie)> {
        let (sheet, own) = (self.sheet(), self.rows.candidates(thing));
        let route = sheet.route(self.rows.naming(thing), table)?;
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
                && route.is_some_and(|route| route.hops() == 1 && !route.spreads())
        };
        if !sheet.columns[table].is_nameless {
            return Vec::new();
        }
        let mut others = Vec::from_iter(fact.rows.iter().filter(|odds| is_parent(odds.row)));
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
        let route = self.sheet().route(table, self.sheet().columns[condition.column].naming)?;
        Some(Condition { via: self.sheet().path(&route), ..condition.clone() })
    }

    /// The bytes that state a fact. Those of a link take in the name that follows it: "by Ann Lee".
    pub(in crate::table) fn span(&self, fact: &Fact) -> Range<usize> {
        let text = self.words.passage.text;
        let follows = |name: &&Name| {
            text.get(fact.span.end..name.span.start)
                .is_some_and(|between| ["", "the", ":"].contains(&between.trim()))
        };
        let name = self.reading.names.iter().find(follows).filter(|_| fact.operation() == Operation::Link);
        fact.span.start..name.map_or(fact.span.end, |name| name.span.end)
    }

    /// That a thing has rows in the table of `column`, or has none, where no row belongs to it. A count of nothing
    /// is unknown.
    pub(super) fn without_rows(&self, fact: &Fact, column: usize, has_some: bool) -> Ways<Claim> {
        let table = self.sheet().columns[column].naming;
        let of_thing = |(odds, things): (f32, Result<Vec<usize>, String>)| {
            let [thing] = things.ok()?[..] else { return None };
            let ([row], (reached, tie)) = (self.rows.candidates(thing), self.reach(thing, table)?) else {
                return None;
            };
            let condition = Condition { via: tie.path, ..Condition::new(table, Test::Filled, !has_some) };
            reached.is_empty().then(|| (odds, Ok(Claim::Cell { row: row.clone(), condition })))
        };
        self.named_subjects(fact).into_iter().filter_map(of_thing).collect()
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
        ways.push((fact.subject(Subject::Set), Ok(Says::Nothing)));
        Ok(ways)
    }

    /// A sum of money as the quantities times the prices of a thing's lines, where that comes out right.
    pub(super) fn worth(&self, fact: &Fact) -> Ways<Says> {
        let sheet = self.sheet();
        let is_money = |amount: &Amount| amount.is_pointed() && amount.is_money();
        let Some(amount) = self.words.amount(fact).filter(is_money) else { return Vec::new() };
        let mut ways = Vec::new();
        for table in sheet.naming_columns().filter(|&table| sheet.is_in_junction(table)) {
            let is_figure = |at: &usize| {
                sheet.columns[*at].naming == table && sheet.columns[*at].about.kind == ColumnKind::Quantity
            };
            let figures = Vec::from_iter((0..sheet.columns.len()).filter(is_figure));
            let pairs = figures
                .iter()
                .enumerate()
                .flat_map(|(at, &first)| figures[at + 1..].iter().map(move |&second| [first, second]));
            for columns in pairs.take(MOST_PRODUCTS) {
                for (odds, things) in self.named_subjects(fact) {
                    let scope = things.and_then(|things| self.scope_of(fact, &things, table));
                    let claim = scope.ok().filter(|scope| scope.of.is_some()).map(|scope| Claim::Worth {
                        columns,
                        scope,
                        amount: amount.clone(),
                    });
                    ways.extend(
                        claim
                            .filter(|claim| self.holds(claim))
                            .map(|claim| (odds / 2.0, Ok(Says::Claim(claim)))),
                    );
                }
            }
        }
        ways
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
            None if !own.is_ordered() && own.about.kind != ColumnKind::Flag && column != own.naming => {
                let found =
                    self.noted(crate::table::link::cells::find(self.sheet(), column, self.rows.name(thing)));
                found.flatten().ok_or_else(|| self.stranger(thing))?.1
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
