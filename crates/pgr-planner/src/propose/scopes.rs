//! The sets of rows that a fact may range over.

use pgr_english::reader::{Fact, Link, Name, Operation, Subject};
use pgr_graph::{ColumnKind, name_key};

use super::subjects::{BEAM, MOST_LISTED};
use super::{Proposer, Ways, sure, then};
use crate::claim::{Condition, Path, Row, Scope, Test, Tie};
use crate::link::has_any;

/// The least odds of a link that are worth following, and the least doubt that is kept about one.
const FAINT: f32 = 0.015;
/// The least odds that a class which is named nearby limits a fact.
const NEAR: f32 = 0.15;
/// What is left of a set's odds if it joins values of one column that the text does not give side by side.
const APART: f32 = 0.1;

/// The same for the name of a kind of sub-record: "the cheapest day pass".
const PICKED: f32 = 0.6;
/// What is left of a link to words that are no condition on any column.
const UNUSABLE: f32 = 0.7;
/// The least odds of the listed rows where the passage points back to some, and of a set for a mean or a count.
const POINTED: f32 = 0.35;
const POINTERS: [&str; 8] =
    ["them", "these", "those", "they", "of the two", "all three", "all four", "all five"];

/// A condition and the odds that it was read right, if it was read at all, with its likeliest link.
type Linked = (Option<(f32, Condition)>, Link);

/// The conditions that all of a set's rows meet, and those that the counted ones do.
#[derive(Clone, Default)]
struct Limits {
    within: Vec<Condition>,
    having: Vec<Condition>,
    /// The column of each, and the fact that gives it.
    sources: Vec<(usize, usize)>,
}

impl Proposer<'_> {
    /// Two values of one column are alternatives, unless a cell can list both.
    pub(super) fn alternatives_joined(
        &self,
        conditions: impl IntoIterator<Item = Condition>,
    ) -> Vec<Condition> {
        let mut joined: Vec<Condition> = Vec::new();
        for condition in conditions {
            let own = &self.sheet().columns[condition.column];
            let is_single = own.about.kind != ColumnKind::List && !own.periods.contains(&condition.column);
            let twin = joined
                .iter_mut()
                .find(|known| (known.column, known.is_denied) == (condition.column, condition.is_denied));
            match (twin.map(|known| &mut known.test), &condition.test) {
                (Some(known), test) if known == test => {}
                (Some(Test::OneOf(known)), Test::OneOf(cells)) if is_single => {
                    known.extend(cells.iter().cloned())
                }
                _ => joined.push(condition),
            }
        }
        joined
    }

    /// The reader's links, and a slight one to each class of rows that the passage or the question names. A count
    /// or a rank that holds within such a class is no error.
    fn links(&self, fact: &Fact) -> Vec<Link> {
        let mut links = fact.links.clone();
        for (id, given) in self.given.iter().filter(|(id, _)| **id != fact.id) {
            let is_near = given.is_asked || self.reading.facts.iter().any(|other| other.id == *id);
            let is_class = given.condition.as_ref().is_some_and(|(_, own)| {
                matches!(
                    self.sheet().columns[own.column].about.kind,
                    ColumnKind::Category | ColumnKind::Flag | ColumnKind::List
                )
            });
            let picks = given.condition.as_ref().is_some_and(|(_, own)| {
                let of = &self.sheet().columns[own.column];
                of.is_nameless
                    && of.naming == own.column
                    && matches!(fact.operation(), Operation::Max | Operation::Min | Operation::Mean)
            });
            let least = if is_near && picks {
                PICKED
            } else if is_near && is_class {
                NEAR
            } else if is_class {
                FAINT * 2.0
            } else {
                continue;
            };
            match links.iter_mut().find(|link| link.condition == *id) {
                Some(link) => link.within = link.within.max(least - link.having),
                None => links.push(Link { condition: *id, within: least, having: 0.0 }),
            }
        }
        // Words that may be no fact at all are no sure limit, least of all if nothing was made of them.
        for link in &mut links {
            let weight = self.given.get(&link.condition).map_or(1.0, |given| match given.condition {
                Some(_) => given.certainty.sqrt(),
                None => given.certainty.powi(2) * UNUSABLE,
            });
            (link.within, link.having) = (link.within * weight, link.having * weight);
        }
        if let periods @ [_, ..] = &self.when(fact)[..] {
            let is_period = |id: usize| {
                let condition = self.given.get(&id).and_then(|given| given.condition.as_ref());
                condition
                    .is_some_and(|(_, own)| self.sheet().columns[own.column].periods.contains(&own.column))
            };
            links.retain(|link| !is_period(link.condition));
            links.extend(periods.iter().map(|when| Link {
                condition: when.id,
                within: when.odds.min(0.97),
                having: 0.0,
            }));
        }
        links.retain(|link| link.within + link.having > FAINT);
        links
    }

    fn limits(&self, fact: &Fact, naming: usize) -> Ways<Limits> {
        let unclear = || "it is unclear which rows this ranges over".to_owned();
        // A condition that is given twice counts once, with its best link.
        let mut links: Vec<Linked> = Vec::new();
        for link in self.links(fact) {
            let given = self.given_for(link.condition, naming);
            let is_same = |(known, _): &&mut Linked| {
                known.as_ref().zip(given.as_ref()).is_some_and(|(a, b)| a.1.is_same(&b.1))
            };
            match links.iter_mut().find(is_same) {
                Some(known) if known.1.within + known.1.having < link.within + link.having => {
                    *known = (given, link)
                }
                Some(_) => {}
                None => links.push((given, link)),
            }
        }
        let mut ways = sure(Limits::default());
        for (given, Link { condition: id, within, having }) in links {
            ways = then(ways, |mut limits| {
                let without = ((1.0 - within - having).max(FAINT), Ok(limits.clone()));
                let Some((sureness, condition)) = &given else {
                    return vec![without, (within + having, Err(unclear()))];
                };
                let is_single = matches!(condition.test, Test::OneOf(_))
                    && self.sheet().columns[condition.column].about.kind != ColumnKind::List;
                let twins =
                    || limits.sources.iter().filter(|(column, _)| is_single && *column == condition.column);
                let is_apart = twins().next().is_some() && twins().all(|(_, other)| other.abs_diff(id) > 1);
                let fit = if is_apart { APART } else { 1.0 };
                limits.sources.push((condition.column, id));
                let (mut all, mut counted) = (limits.clone(), limits);
                all.within.push(condition.clone());
                counted.having.push(condition.clone());
                let misread = (fit * (within + having) * (1.0 - sureness), Err(unclear()));
                vec![
                    without,
                    (fit * within * sureness, Ok(all)),
                    (fit * having * sureness, Ok(counted)),
                    misread,
                ]
            });
            ways.sort_by(|a, b| b.0.total_cmp(&a.0));
            let dropped = ways.drain(BEAM.min(ways.len())..).map(|(odds, _)| odds).sum();
            ways.push((dropped, Err(unclear())));
        }
        ways
    }

    /// No list of rows, or one of the lists that "these" may be.
    fn listings(&self, fact: &Fact, column: usize) -> Ways<Vec<Row>> {
        let groups = self.rows.groups();
        let least = if has_any(&name_key(self.words.passage.text), &POINTERS) { POINTED } else { FAINT };
        let odds = if groups.is_empty() { 0.0 } else { fact.among_named.max(least) };
        let listed = groups.iter().map(|things| {
            let rows: Result<Vec<_>, _> =
                things.iter().map(|&thing| self.narrowed(fact, thing, column)).collect();
            let rows = rows.map(|rows| rows.concat()).ok().filter(|rows| rows.len() <= MOST_LISTED);
            (
                odds / groups.len() as f32,
                rows.ok_or_else(|| "it is unclear which rows this ranges over".to_owned()),
            )
        });
        listed.chain([((1.0 - odds).max(FAINT), Ok(Vec::new()))]).collect()
    }

    /// Each whole set, and the part of it that has what the fact counts.
    pub(super) fn wholes_and_parts(&self, fact: &Fact, column: usize) -> Ways<[Scope; 2]> {
        let naming = self.sheet().columns[column].naming;
        self.known.scopes.get((fact.id, naming), || self.sets(fact, naming))
    }

    fn sets(&self, fact: &Fact, naming: usize) -> Ways<[Scope; 2]> {
        let listings = self.listings(fact, naming);
        let mut sets = then(self.limits(fact, naming), |Limits { within, having, .. }| {
            let mut whole = self.alternatives_joined(within);
            whole.sort_by_key(|own| own.column);
            let mut part = whole.clone();
            part.extend(self.alternatives_joined(having).into_iter().filter(|own| !whole.contains(own)));
            then(listings.clone(), |rows| {
                sure([whole.clone(), part.clone()].map(|conditions| Scope {
                    naming,
                    conditions,
                    rows: rows.clone(),
                    of: None,
                }))
            })
        });
        sets.retain(|(odds, _)| *odds > FAINT / 5.0);
        sets
    }

    pub(super) fn scopes(&self, fact: &Fact, column: usize) -> Ways<Scope> {
        then(self.wholes_and_parts(fact, column), |[_, mut part]| {
            part.conditions.sort_by_key(|own| own.column);
            sure(part)
        })
    }

    /// The same among the subject's own rows: its periods, or the rows that refer to it.
    pub(super) fn own_wholes_and_parts(&self, fact: &Fact, column: usize) -> Ways<[Scope; 2]> {
        let (sheet, naming) = (self.sheet(), self.sheet().columns[column].naming);
        then(self.owners(fact, column), |things| {
            let of = match self.scope_of(fact, &things, column) {
                Ok(Scope { of: Some(of), .. }) => of,
                listed => return vec![(1.0, listed.map(|scope| [scope.clone(), scope]))],
            };
            // What is said of the thing itself is true of all its rows or of none.
            let back = self.route(naming, self.rows.naming(things[0])).map(|route| sheet.path(&route));
            then(self.wholes_and_parts(fact, column), |mut scopes| {
                for scope in &mut scopes {
                    scope.conditions.retain(|own| own.via.is_empty() || Some(&own.via) != back.as_ref());
                    (scope.of, scope.rows) = (Some(of.clone()), Vec::new());
                }
                sure(scopes)
            })
        })
    }

    /// The rows of some things in the table of `column`.
    pub(super) fn scope_of(&self, fact: &Fact, things: &[usize], column: usize) -> Result<Scope, String> {
        let (sheet, naming) = (self.sheet(), self.sheet().columns[column].naming);
        let table = self.rows.naming(things[0]);
        let is_alike = things.iter().all(|&thing| self.rows.naming(thing) == table);
        if table == naming
            && !sheet.columns[naming].periods.is_empty()
            && sheet.columns[naming].refers_to.is_none()
        {
            // A thing's periods are the rows that have its name.
            let name = |&thing: &usize| {
                self.rows.candidates(thing).first().and_then(|row| self.cell_of(row, naming))
            };
            if let Some(from) = things.iter().map(name).collect::<Option<Vec<_>>>() {
                let path = Path::of(format!("~{}", sheet.columns[naming].spelling));
                return Ok(Scope { of: Some(Tie { from, path }), ..Scope::whole(naming) });
            }
        }
        let Some(route) = self.route(table, naming).filter(|route| route.spreads && is_alike) else {
            let rows = things.iter().map(|&thing| self.narrowed(fact, thing, column));
            let rows =
                Some(rows.collect::<Result<Vec<_>, _>>()?.concat()).filter(|rows| rows.len() <= MOST_LISTED);
            return rows
                .map(|rows| Scope::listed(naming, rows))
                .ok_or_else(|| "it ranges over too many named rows".to_owned());
        };
        let key = |&thing: &usize| match self.rows.candidates(thing) {
            [row] => Ok(row.key.clone()),
            _ => Err(self.not_one(thing)),
        };
        let of = Tie { from: things.iter().map(key).collect::<Result<_, _>>()?, path: sheet.path(&route) };
        Ok(Scope { of: Some(of), ..Scope::listed(naming, Vec::new()) })
    }

    pub(super) fn own_scopes(&self, fact: &Fact, column: usize) -> Ways<Scope> {
        then(self.own_wholes_and_parts(fact, column), |[_, part]| sure(part))
    }

    /// The odds that conditions alone give a fact's set. Beside the name of a thing that has rows in this table,
    /// a count that happens to be right of all the rows is no support.
    pub(super) fn unowned(&self, fact: &Fact, column: usize) -> f32 {
        let (sheet, table) = (self.sheet(), self.sheet().columns[column].naming);
        let owns = |name: &Name| {
            name.span.start < fact.span.start
                && sheet.route(self.rows.naming(name.row), table).is_some_and(|route| route.spreads)
        };
        let is_linked =
            self.reading.facts.iter().any(|other| {
                other.operation() == Operation::Link && other.likeliest_subject() == Subject::Set
            });
        self.of_set(fact) * if self.reading.names.iter().any(owns) && !is_linked { FAINT } else { 1.0 }
    }

    /// The sets of a fact, whether conditions give them or they are its subject's.
    pub(super) fn all_scopes(&self, fact: &Fact, column: usize) -> Ways<Scope> {
        let mut scopes = self.own_scopes(fact, column);
        // One row has no total.
        scopes.retain(|(_, scope)| !scope.as_ref().is_ok_and(|scope| scope.rows.len() == 1));
        let of_set = self.unowned(fact, column).max(if scopes.is_empty() { POINTED } else { FAINT });
        scopes.extend(then(vec![(of_set, Ok(()))], |()| self.scopes(fact, column)));
        scopes
    }
}
