//! The reading of a question that asks for rows, cells or a number.

use std::cmp::Ordering;

use pgr_english::reader::{Fact, Operation, Subject};
use pgr_graph::{ColumnKind, Direction, GraphError, name_key};
use pgr_program::{Aggregate, Comparison, Order};

use super::aims::Aim;
use super::{Proposer, Ways, sure, then, unread};
use crate::choose::Says;
use crate::choose::leftover::is_empty;
use crate::claim::{Claim, Condition, Figure, Measure, Path, Scope};
use crate::emit::query::{self, Place, Query};
use crate::lexicon::stems::stem;
use crate::link::{has_any, overlap};
use crate::table::Run;

/// The share of the odds that a reading needs. No run can bear it out, as one can a claim.
const ANSWERS: f32 = 0.5;
/// Things within things that are followed.
const MOST_HOLDERS: usize = 3;
/// Readings that are run, and what is left of the odds of one that has no answer.
const MOST_RUNS: usize = 6;
const UNANSWERED: f32 = 0.15;
/// What opens a question of yes or no.
const AUXILIARIES: &str = "is are was were do does did has have had can could will would isn aren doesn didn";
/// What makes a request of such a question.
const REQUESTS: [&str; 6] = ["you tell", "you list", "you show", "you give", "you know", "you name"];

impl Proposer<'_> {
    /// There is none if the question is one of yes or no.
    pub(crate) fn query(&self) -> Result<Option<Result<Query, String>>, GraphError> {
        let key = name_key(self.words.passage.text);
        let opens = AUXILIARIES.split(' ').any(|word| key.split(' ').next() == Some(word));
        if opens && !has_any(&key, &REQUESTS) && self.likeliest(&[Operation::What]).is_none() {
            return Ok(None);
        }
        let mut readings: Vec<(f32, Result<Query, String>)> = Vec::new();
        for (odds, way) in self.queries()? {
            match readings.iter_mut().find(|(_, known)| *known == way) {
                Some((known, _)) => *known += odds,
                None => readings.push((odds, way)),
            }
        }
        readings.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (odds, query) in readings.iter_mut().filter(|_| self.sheet().is_small()).take(MOST_RUNS) {
            if query
                .as_ref()
                .is_ok_and(|query| (self.run)(&query::program(self.sheet(), query)) == Run::Unknown)
            {
                *odds *= UNANSWERED;
            }
        }
        let total: f32 = readings.iter().map(|(odds, _)| odds).sum();
        let best = readings.into_iter().max_by(|a, b| a.0.total_cmp(&b.0));
        Ok(Some(match best {
            Some((odds, query)) if odds >= ANSWERS * total || query.is_err() => query,
            _ => Err("it can be read in more than one way".to_owned()),
        }))
    }

    fn likeliest(&self, operations: &[Operation]) -> Option<&Fact> {
        let said = self.reading.facts.iter().filter(|fact| operations.contains(&fact.operation()));
        said.clone()
            .find(|fact| !is_empty(self.words.text(fact)) || fact.operation() == Operation::What)
            .or(said.clone().next())
    }

    fn queries(&self) -> Result<Ways<Query>, GraphError> {
        use Operation::{
            Count, Fewest, Less, Max, Mean, Median, Min, More, Most, Peak, Share, Sum, Trough, What, Worth,
        };
        let worked_out =
            [Count, Share, Sum, Mean, Median, Worth, Max, Min, More, Less, Most, Fewest, Peak, Trough];
        let mut wanted = self.likeliest(&[What]);
        let figure = self.likeliest(&worked_out[1..]).or(self.likeliest(&[Count]));
        // "How many staff does the largest have?" asks for a cell.
        if figure.is_some_and(|own| matches!(own.operation(), Max | Min | Most | Fewest)) {
            wanted = wanted.or(self.likeliest(&[Count]));
        }
        // Words that only go on with what is asked, or a verb between two names, leave nothing out.
        let is_left = |fact: &&Fact| {
            let is_twin = |used: &&Fact| {
                used.id == fact.id
                    || (used.column() == fact.column()
                        && !self.words.has_figure(fact)
                        && fact.operation() != Operation::No)
            };
            let is_idle = matches!(fact.operation(), What | Count)
                || (fact.operation() == Operation::Link && self.reading.names.len() <= 1);
            !is_idle
                && ![wanted, figure].iter().flatten().any(is_twin)
                && self
                    .given
                    .get(&fact.id)
                    .is_none_or(|given| given.condition.is_none() && given.certainty > 0.5)
        };
        if let Some(fact) = self.reading.facts.iter().find(is_left) {
            return Ok(unread(format!("{:?} was not understood", self.words.text(fact))));
        }
        let mut ways = Vec::new();
        let Some(fact) = figure.or(wanted) else { return Ok(unread("it is unclear what is asked for")) };
        if figure.is_none() && self.words.says(fact, &["which"]) && fact.likeliest_subject() == Subject::Set {
            return Ok(then(self.shown(fact), |column| self.cells(fact, column)));
        }
        ways.push((fact.no_column, Err("no column holds this".to_owned())));
        for Aim { column, operation, odds, .. } in self.aims(fact).into_iter().filter(|aim| !aim.is_guess) {
            let order = if matches!(operation, Max | Most | Peak) { Order::Highest } else { Order::Lowest };
            let found = match (operation, wanted.filter(|wanted| wanted.id != fact.id)) {
                (What, None) => self.cells(fact, column),
                (Max | Min | Peak | Trough, Some(wanted)) => {
                    self.at_the_extreme(wanted, fact, column, order, false)
                }
                (Most | Fewest, Some(wanted)) => self.at_the_extreme(wanted, fact, column, order, true),
                (
                    Count | Share | Sum | Mean | Median | Worth | Max | Min | Peak | Trough | More | Less,
                    _,
                ) => self.figure(fact, column, operation)?,
                _ => vec![(0.3, Err("pgr cannot work this out from the columns".to_owned()))],
            };
            ways.extend(found.into_iter().map(|(further, way)| (odds * further, way)));
        }
        Ok(ways)
    }

    /// A question's conditions all limit what it asks for, and a row that it names is their owner.
    fn asked_scopes(&self, fact: &Fact, column: usize) -> Ways<Scope> {
        let naming = self.sheet().columns[column].naming;
        let given =
            self.reading.facts.iter().filter(|other| other.id != fact.id && other.operation().is_test());
        let given =
            given.filter(|other| self.given.get(&other.id).is_some_and(|given| given.condition.is_some()));
        let Some(conditions) =
            given.map(|other| Some(self.given_for(other.id, naming)?.1)).collect::<Option<Vec<_>>>()
        else {
            return unread("its conditions are about unrelated tables");
        };
        let conditions = self.alternatives_joined(conditions);
        let is_linked = self.is_linked();
        let things = Vec::from_iter(self.reading.names.iter().map(|name| name.row).filter(|_| !is_linked));
        let scope = match things[..] {
            [] => Ok(Scope::listed(naming, Vec::new())),
            _ => self.scope_of(fact, &things, column),
        };
        let nearness = things.first().map_or(1.0, |&thing| self.nearness(thing, column));
        let mut ways = vec![(nearness, scope.map(|scope| Scope { conditions: conditions.clone(), ..scope }))];
        // "Who reports to Ann?" is about the rows of her own table that lead to her.
        if let [thing] = things[..] {
            let is_back = |at: &usize| {
                self.sheet().columns[*at].refers_to == Some(naming) && self.rows.naming(thing) == naming
            };
            let is_said = |at: &usize| fact.columns[*at] > 0.1;
            let back = self
                .sheet()
                .columns_of(naming)
                .filter(is_back)
                .filter(is_said)
                .filter_map(|at| self.leading_to(at, thing).ok());
            let scope =
                |own: Condition| Scope { conditions: conditions.clone(), ..Scope::whole(naming) }.and(own);
            ways.extend(
                back.filter(|_| fact.operation() == Operation::Count).map(|own| (1.0, Ok(scope(own)))),
            );
        }
        ways
    }

    /// Whether a name is part of a condition, and so no owner.
    fn is_linked(&self) -> bool {
        let is_read = |fact: &Fact| self.given.get(&fact.id).is_some_and(|given| given.condition.is_some());
        self.reading.facts.iter().any(|fact| fact.operation() == Operation::Link && is_read(fact))
    }

    /// The way from a column's cells to what holds them, if the words ask for that: "which country".
    fn holding(&self, fact: &Fact, column: usize) -> Option<Path> {
        let (sheet, nouns) = (self.sheet(), &self.nouns_around(fact)[0]);
        let edge = self.noted(sheet.graph.sample(sheet.columns[column].about.relation, 1))?.pop()?;
        let (mut node, mut path) = (edge.tail, Path::default());
        for _ in 0..MOST_HOLDERS {
            let step =
                |&relation| self.noted(sheet.graph.edges(&[node], relation, Direction::Forward, 1))?.pop();
            let edge = sheet.containments.iter().find_map(step)?;
            let relation = &sheet.graph.relations()[edge.relation.0 as usize];
            (node, path) =
                (edge.tail, path.then(&Path::of(relation.iri.as_ref().unwrap_or(&relation.spelling))));
            let typing = sheet.columns[sheet.columns[column].naming].about.relation;
            let types = self.noted(sheet.graph.edges(&[node], typing, Direction::Forward, MOST_HOLDERS))?;
            let types = self.noted(sheet.graph.nodes(&Vec::from_iter(types.iter().map(|edge| edge.tail))))?;
            let mut names = types.iter().map(|own| &own.spelling).chain([&relation.spelling]);
            if names.any(|name| nouns.contains(&stem(&name_key(name)))) {
                return Some(path);
            }
        }
        None
    }

    fn cells(&self, fact: &Fact, column: usize) -> Ways<Query> {
        let own = &self.sheet().columns[column];
        // "Who is the CEO of Acme?" asks who has a role of that kind.
        let tables =
            self.reading.facts.iter().filter_map(|other| self.given.get(&other.id)?.condition.as_ref());
        let mut tables = tables.map(|(_, condition)| self.sheet().columns[condition.column].naming);
        let is_between = |table: &usize| {
            let is_near = self
                .sheet()
                .route(*table, own.naming)
                .is_some_and(|route| route.hops() == 1 && !route.spreads);
            is_near
                && self.sheet().columns[*table].is_nameless
                && self.reading.names.iter().any(|name| self.rows.naming(name.row) != own.naming)
        };
        if let Some(table) = tables.find(is_between) {
            return then(self.asked_scopes(fact, table), |scope| {
                sure(Query::Of { scope, column: Some(column), place: None })
            });
        }
        let is_linked = self.is_linked();
        if self.reading.names.is_empty() || is_linked || fact.likeliest_subject() == Subject::Set {
            let column_of = Some(column).filter(|_| column != own.naming || self.sheet().is_owned(column));
            let is_limited = |scope: &Scope| {
                own.rows == 1
                    || !scope.conditions.is_empty()
                    || scope.of.is_some()
                    || self.reading.names.is_empty()
            };
            return then(self.asked_scopes(fact, column), |scope| match is_limited(&scope) {
                true => sure(Query::Of { scope, column: column_of, place: None }),
                false => unread("it is unclear which rows are asked for"),
            });
        }
        then(self.subjects(fact, column), |things| {
            let rows = things.concat();
            match &rows[..] {
                [row] if column == own.naming && row.ties.is_empty() => {
                    unread("it is unclear what is asked for")
                }
                // The figure for a year of quarters is their total or their mean.
                [_, _, ..] if things.len() == 1 && own.about.kind == ColumnKind::Quantity => {
                    let total = Figure::Total(
                        Measure::Summary(own.pooling(), column),
                        Scope::listed(own.naming, rows.clone()),
                    );
                    match self.when(fact).is_empty() && !own.periods.is_empty() {
                        true => vec![(1.0, Err(format!("it may be about any of {} rows", rows.len())))],
                        false => vec![(0.7, Ok(Query::Figure(total)))],
                    }
                }
                _ if self.sheet().is_label(column) => {
                    sure(Query::Of { scope: Scope::listed(column, rows), column: None, place: None })
                }
                _ => sure(Query::Cells {
                    rows,
                    path: own.path().then(&self.holding(fact, column).unwrap_or_default()),
                }),
            }
        })
    }

    /// The row, or with `is_total` the group, at the top or the bottom.
    fn at_the_extreme(
        &self,
        wanted: &Fact,
        fact: &Fact,
        column: usize,
        order: Order,
        is_total: bool,
    ) -> Ways<Query> {
        let (sheet, naming) = (self.sheet(), self.sheet().columns[column].naming);
        let several = self.words.amounts.iter().find(|amount| {
            amount.unit.is_none()
                && amount.number >= 2.0
                && self.reading.facts.iter().all(|other| {
                    other.id == wanted.id || other.id == fact.id || !overlap(&other.span, &amount.span)
                })
                && self.reading.names.is_empty()
        });
        let at = match (self.place(fact), several) {
            (Some(place), _) => (Comparison::Equal, place),
            (None, Some(several)) => (Comparison::AtMost, several.number as u32),
            (None, None) => (Comparison::Equal, 1),
        };
        let has_periods = !sheet.columns[column].periods.is_empty();
        then(self.shown(wanted), |shown| {
            let own = &sheet.columns[shown];
            let is_one = sheet.route(naming, own.naming).is_some_and(|route| !route.spreads);
            // In a year of quarters, the highest is the highest total.
            let is_pooled = has_periods && shown == naming && !self.when(fact).is_empty();
            if is_total || is_pooled || !is_one || !sheet.columns[column].is_ordered() {
                return then(self.measures(column), |(measure, table)| {
                    then(self.asked_scopes(fact, table), |scope| {
                        let ranking = match own.refers_to.or((shown == own.naming).then_some(shown)) {
                            Some(things) => self.of_things(things, measure, scope, order),
                            None if own.has_repeats() && !own.is_ordered()
                                || own.periods.contains(&shown) =>
                            {
                                self.of_values(shown, measure, scope, order)
                            }
                            None => None,
                        };
                        let ranking =
                            ranking.filter(|own| own.scope.of.is_none() && own.scope.rows.is_empty());
                        ranking.map_or_else(
                            || unread("it is unclear what is ranked"),
                            |ranking| sure(Query::Leaders { ranking, place: at }),
                        )
                    })
                });
            }
            let shown = Some(shown).filter(|&shown| shown != naming || has_periods);
            then(self.asked_scopes(fact, column), |scope| {
                sure(Query::Of { scope, column: shown, place: Some(Place { column, order, at }) })
            })
        })
    }

    /// The columns that "which" may ask for. The noun after it may be a table's or a column's own.
    fn shown(&self, wanted: &Fact) -> Ways<usize> {
        let (sheet, mut columns) = (self.sheet(), self.words.columns(wanted));
        let nouns = &self.nouns_around(wanted)[0];
        let is_table = |naming: usize| {
            let own = &sheet.columns[naming];
            nouns.contains(&own.noun)
                || own.words.split_once(' ').is_some_and(|(first, _)| nouns.contains(&stem(first)))
        };
        let is_named = |at: &usize| match &sheet.columns[*at] {
            own if own.naming == *at => own.rows > 1 && is_table(*at),
            own => own.refers_to.is_none() && !own.is_ordered() && self.words.names(wanted, *at),
        };
        columns.extend((0..sheet.columns.len()).filter(is_named).map(|at| (at, 1.0)));
        // "Which bike" asks for a row, whatever columns have that word in their titles.
        let is_partly_named = |at: usize| {
            sheet.columns[at].words.contains(' ')
                && !sheet.columns[at].words.split(' ').all(|word| nouns.contains(&stem(word)))
        };
        for (at, _) in &mut columns {
            let naming = sheet.columns[*at].naming;
            let shares_noun = sheet.columns[*at].words.split(' ').any(|word| {
                nouns.contains(&stem(word))
                    && (stem(word) == sheet.columns[naming].noun
                        || sheet.columns[naming].words.starts_with(word))
            });
            if is_partly_named(*at) && shares_noun {
                *at = naming;
            }
        }
        if columns.iter().any(|(at, odds)| *odds >= 1.0 && sheet.columns[*at].rows > 1) {
            columns.retain(|(at, _)| sheet.columns[*at].rows > 1);
        }
        let total: f32 = columns.iter().map(|(_, odds)| odds).sum();
        columns.into_iter().map(|(column, odds)| (odds / total.max(1.0), Ok(column))).collect()
    }

    fn figure(&self, fact: &Fact, column: usize, operation: Operation) -> Result<Ways<Query>, GraphError> {
        let own = &self.sheet().columns[column];
        let function = match operation {
            Operation::Count if own.about.kind == ColumnKind::Quantity && column != own.naming => {
                let mut ways = self.figure(fact, column, Operation::Sum)?;
                ways.retain(|(_, way)| !matches!(way, Ok(Query::Figure(Figure::Total(_, scope))) if scope.rows.len() == 1));
                return Ok(if ways.iter().any(|(_, way)| way.is_ok()) {
                    ways
                } else {
                    self.cells(fact, column)
                });
            }
            Operation::Count => {
                let is_thing =
                    column == own.naming && !own.periods.is_empty() && self.reading.names.is_empty();
                let measure =
                    if column != own.naming || is_thing { Measure::Values(column) } else { Measure::Rows };
                return Ok(then(self.asked_scopes(fact, column), |scope| match &scope.rows[..] {
                    [_] if !own.is_multiple => unread("it is unclear what is counted"),
                    _ => sure(Query::Figure(Figure::Total(measure, scope))),
                }));
            }
            Operation::Share => {
                return Ok(then(self.shares(fact, column), |[whole, part]| match whole == part {
                    true => unread("it is unclear what they have"),
                    false => sure(Query::Share { measure: Measure::Rows, part, whole }),
                }));
            }
            Operation::More | Operation::Less => return self.gap(fact, column, operation),
            _ if let Some(unordered) = self.unordered(column) => return Ok(unordered),
            Operation::Sum | Operation::Worth => Aggregate::Sum,
            Operation::Mean => Aggregate::Mean,
            Operation::Median => Aggregate::Median,
            Operation::Max | Operation::Peak => Aggregate::Greatest,
            _ => Aggregate::Least,
        };
        Ok(then(self.totals(column, operation, function), |(measure, table)| {
            then(self.asked_scopes(fact, table), |scope| match &scope.rows[..] {
                [row] if !row.ties.is_empty() => vec![(1.0, Err("one row has no total".to_owned()))],
                _ => sure(Query::Figure(Figure::Total(measure, scope))),
            })
        }))
    }

    /// "How much more" has the sides of "more".
    fn gap(&self, fact: &Fact, column: usize, operation: Operation) -> Result<Ways<Query>, GraphError> {
        Ok(then(self.of_operation(fact, column, operation)?, |says| match says {
            Says::Claim(Claim::Beside { own, order, other, margin: None, .. }) => {
                sure(Query::Gap(if order == Ordering::Less { [other, own] } else { [own, other] }))
            }
            _ => unread("it is unclear what is compared"),
        }))
    }
}
