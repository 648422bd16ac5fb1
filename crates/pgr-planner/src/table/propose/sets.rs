//! Facts about sets of rows, and the sets that they may range over.

use pgr_english::reader::{Fact, Link, Operation, Subject};
use pgr_graph::{ColumnKind, GraphError, Unit};
use pgr_program::Aggregate;

use super::subjects::BEAM;
use super::{Proposer, Ways, sure, then, unread};
use crate::table::choose::Says;
use crate::table::claim::{Claim, Condition, Scope, Test};
use crate::table::link::amounts::{Amount, Bound};

/// The least odds of a link that are worth following, and the least doubt that is kept about one.
const FAINT: f32 = 0.015;
/// The least odds that a class which is named nearby limits a fact.
const NEAR: f32 = 0.15;
/// Rows that a program lists one by one.
const MOST_LISTED: usize = 40;

/// The conditions that all of a set's rows meet, and those that the counted ones do.
#[derive(Clone, Default)]
struct Limits {
    within: Vec<Condition>,
    having: Vec<Condition>,
}

impl Proposer<'_> {
    /// Two values of one column are alternatives, unless a cell can list both.
    pub(super) fn alternatives_joined(
        &self,
        conditions: impl IntoIterator<Item = Condition>,
    ) -> Vec<Condition> {
        let mut joined: Vec<Condition> = Vec::new();
        for condition in conditions {
            let is_single = self.sheet().columns[condition.column].about.kind != ColumnKind::List;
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
            let least = if is_near && is_class {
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
        links.retain(|link| link.within + link.having > FAINT);
        links
    }

    fn limits(&self, fact: &Fact, naming: usize) -> Ways<Limits> {
        let unclear = || "it is unclear which rows this ranges over".to_owned();
        // A condition that is given twice counts once, with its best link.
        let mut links: Vec<(Option<&(f32, Condition)>, f32, f32)> = Vec::new();
        for link in &self.links(fact) {
            let given = self.given.get(&link.condition).and_then(|given| given.condition.as_ref());
            let given =
                given.filter(|(_, condition)| self.sheet().columns[condition.column].naming == naming);
            match links
                .iter_mut()
                .find(|(known, ..)| known.zip(given).is_some_and(|(a, b)| a.1.is_same(&b.1)))
            {
                Some(known) if known.1 + known.2 < link.within + link.having => {
                    *known = (given, link.within, link.having)
                }
                Some(_) => {}
                None => links.push((given, link.within, link.having)),
            }
        }
        let mut ways = sure(Limits::default());
        for (given, within, having) in links {
            ways = then(ways, |limits| {
                let without = ((1.0 - within - having).max(FAINT), Ok(limits.clone()));
                let Some((sureness, condition)) = given else {
                    return vec![without, (within + having, Err(unclear()))];
                };
                let (mut all, mut counted) = (limits.clone(), limits);
                all.within.push(condition.clone());
                counted.having.push(condition.clone());
                let misread = ((within + having) * (1.0 - sureness), Err(unclear()));
                vec![without, (within * sureness, Ok(all)), (having * sureness, Ok(counted)), misread]
            });
            ways.sort_by(|a, b| b.0.total_cmp(&a.0));
            let dropped = ways.drain(BEAM.min(ways.len())..).map(|(odds, _)| odds).sum();
            ways.push((dropped, Err(unclear())));
        }
        ways
    }

    /// No list of rows, or one of the lists that "these" may be.
    fn listings(&self, fact: &Fact, column: usize) -> Ways<Vec<String>> {
        let groups = self.rows.groups();
        let odds = if groups.is_empty() { 0.0 } else { fact.among_named.max(FAINT) };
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
    fn wholes_and_parts(&self, fact: &Fact, column: usize) -> Ways<[Scope; 2]> {
        let (naming, listings) = (self.sheet().columns[column].naming, self.listings(fact, column));
        then(self.limits(fact, naming), |Limits { within, having }| {
            let whole = self.alternatives_joined(within);
            let mut part = whole.clone();
            part.extend(self.alternatives_joined(having).into_iter().filter(|own| !whole.contains(own)));
            then(listings.clone(), |rows| {
                sure([whole.clone(), part.clone()].map(|conditions| Scope {
                    naming,
                    conditions,
                    rows: rows.clone(),
                }))
            })
        })
    }

    pub(super) fn scopes(&self, fact: &Fact, column: usize) -> Ways<Scope> {
        then(self.wholes_and_parts(fact, column), |[_, part]| sure(part))
    }

    pub(super) fn summary(
        &self,
        fact: &Fact,
        column: usize,
        operation: Operation,
    ) -> Result<Ways<Claim>, GraphError> {
        let function = if operation == Operation::Sum { Aggregate::Sum } else { Aggregate::Mean };
        let naming = self.sheet().columns[column].naming;
        let tests =
            then(self.words.value(fact, column, function == Aggregate::Mean, false)?, |test| match test {
                // Nobody gives a mean to its last digit.
                Test::Amount(amount) if function == Aggregate::Mean && amount.bound == Bound::Exactly => {
                    sure(Test::Amount(Amount {
                        step: (2.0 * amount.roundness()).min(amount.number.abs() * 0.02).max(amount.step),
                        ..amount
                    }))
                }
                test => sure(test),
            });
        let mut scopes = then(vec![(fact.subject(Subject::Set), Ok(()))], |()| self.scopes(fact, column));
        scopes.extend(then(self.subjects(fact, column), |things| match things.concat() {
            rows if rows.len() > MOST_LISTED => unread("it ranges over too many named rows"),
            rows => sure(Scope { naming, conditions: Vec::new(), rows }),
        }));
        Ok(then(scopes, |scope| {
            then(tests.clone(), |test| sure(Claim::Summary { function, column, scope: scope.clone(), test }))
        }))
    }

    pub(super) fn count(&self, fact: &Fact, column: usize) -> Ways<Claim> {
        let own = &self.sheet().columns[column];
        let implied = [(1.0, &["only", "unique", "alone"][..]), (0.0, &["no", "nothing", "nobody"])];
        let implied = implied.iter().find(|(_, words)| self.words.says(fact, words));
        let amounts = self.words.amounts_in(fact);
        let stated = self.words.amount(fact).filter(|amount| {
            !amount.is_factor && amount.unit.as_ref().is_none_or(|unit| unit.dimension().is_none())
        });
        let Some(amount) = stated.or_else(|| {
            implied.filter(|_| amounts.is_empty()).map(|(number, _)| Amount::new(Bound::Exactly, *number))
        }) else {
            return match self.fraction(fact, column) {
                Some(claims) => claims,
                None => unread("its number was not understood"),
            };
        };
        let amount = Amount {
            step: if amount.bound == Bound::Exactly && amount.unit.is_none() { 0.0 } else { amount.step },
            ..amount
        };
        // The reader may point at any column for a count of rows, and only one with repeats has other values to count.
        let has_repeats = own.about.distinct < own.rows - own.about.missing.min(own.rows)
            || own.about.kind == ColumnKind::List;
        let of_values = if !has_repeats || own.about.kind == ColumnKind::Flag {
            0.0
        } else if column == own.naming {
            0.3
        } else {
            0.7
        };
        let counted = vec![(1.0 - of_values, Ok(None)), (of_values, Ok(Some(column)))];
        let mut ways =
            then(then(vec![(fact.subject(Subject::Set), Ok(()))], |()| self.scopes(fact, column)), |scope| {
                then(counted.clone(), |values_of| {
                    sure(Claim::Count { values_of, scope: scope.clone(), amount: amount.clone() })
                })
            });
        ways.extend(then(self.single_subjects(fact, column), |rows| {
            let of_row = |row: &String| match own.about.kind {
                ColumnKind::List => Some(Claim::Items { row: row.clone(), column, amount: amount.clone() }),
                ColumnKind::Reference if self.is_referred_to(row, column) => {
                    let conditions =
                        vec![Condition { column, test: Test::OneOf(vec![row.clone()]), is_denied: false }];
                    Some(Claim::Count {
                        values_of: None,
                        scope: Scope { naming: own.naming, conditions, rows: Vec::new() },
                        amount: amount.clone(),
                    })
                }
                _ => None,
            };
            let claims = rows.iter().map(of_row).collect::<Option<Vec<_>>>();
            claims.map_or_else(|| unread("it is unclear what is counted"), |claims| sure(Claim::all(claims)))
        }));
        ways
    }

    /// "Three of the eight" counts both the part and the whole.
    fn fraction(&self, fact: &Fact, column: usize) -> Option<Ways<Claim>> {
        let [some, all] = self.words.amounts_in(fact)[..] else { return None };
        let is_fraction = self.words.says(fact, &["of"]) && some.number <= all.number && !some.is_factor;
        is_fraction.then(|| {
            then(self.wholes_and_parts(fact, column), |[whole, part]| {
                let count = |scope, amount: &Amount| Claim::Count {
                    values_of: None,
                    scope,
                    amount: amount.scaled(1.0),
                };
                sure(Claim::All(vec![count(part, some), count(whole, all)]))
            })
        })
    }

    /// How many rows are excepted, in "all but two" or "every one except A and B".
    fn exceptions(&self, fact: &Fact) -> Option<f64> {
        let text = self.words.passage.text;
        let phrases = [
            " except",
            " apart from",
            " other than",
            " aside from",
            " with the exception",
            " bar ",
            "ll but ",
        ];
        let start = phrases.iter().filter_map(|phrase| text.find(phrase)).min()?;
        let names = self.reading.names.iter().filter(|name| name.span.start > start).count();
        let stated = self.words.amounts_in(fact).into_iter().find(|amount| amount.span.start > start);
        Some(stated.map_or(names as f64, |amount| amount.number))
    }

    pub(super) fn share(&self, fact: &Fact, column: usize) -> Ways<Says> {
        if let Some(claims) = self.fraction(fact, column) {
            return then(claims, |claim| sure(Says::Claim(claim)));
        }
        let says = |words: &[&str]| self.words.says(fact, words);
        let is_all = says(&[
            "all",
            "every",
            "each",
            "both",
            "everything",
            "everyone",
            "entirely",
            "exclusively",
            "always",
            "only",
        ]);
        if let Some(exceptions) = self.exceptions(fact).filter(|_| is_all) {
            return then(self.wholes_and_parts(fact, column), |[mut whole, mut part]| {
                let Some(having) = part.conditions.pop().filter(|_| part.conditions == whole.conditions)
                else {
                    return vec![(0.3, Err("it is unclear what they have".to_owned()))];
                };
                whole.conditions.push(Condition { is_denied: !having.is_denied, ..having });
                let amount = Amount::new(Bound::Exactly, exceptions);
                sure(Says::Guess(Claim::Count { values_of: None, scope: whole, amount }))
            });
        }
        let stated = self.words.amount(fact);
        let percent = |bound, number| Amount { unit: Unit::parse("%"), ..Amount::new(bound, number) };
        let amount = match &stated {
            Some(amount) if amount.is_factor => {
                Amount { unit: Unit::parse("%"), step: 3.0, ..amount.scaled(100.0) }
            }
            Some(amount) if amount.unit.as_ref().is_some_and(|unit| unit.dimension() == Some("percent")) => {
                amount.clone()
            }
            _ if says(&["but", "except"]) => return unread("its exception was not understood"),
            _ if is_all && says(&["not"]) => percent(Bound::Under, 100.0),
            _ if is_all && says(&["nearly", "almost", "virtually"]) => percent(Bound::AtLeast, 75.0),
            _ if is_all => percent(Bound::Exactly, 100.0),
            _ if says(&["none", "no", "neither", "nothing", "nobody", "never", "not one"]) => {
                percent(Bound::Exactly, 0.0)
            }
            _ if says(&["most", "majority", "mostly"]) => percent(Bound::Over, 50.0),
            _ if says(&["some", "several", "a few"]) => percent(Bound::Over, 0.0),
            _ => return unread("its share was not understood"),
        };
        // "All four" counts the whole as well.
        let size = stated
            .filter(|size| is_all && !size.is_factor && size.unit.is_none())
            .map(|size| Amount::new(Bound::Exactly, size.number));
        let is_said_of_rows =
            self.reading.facts.iter().any(|other| other.likeliest_subject() == Subject::Several);
        then(self.wholes_and_parts(fact, column), |[whole, part]| {
            if whole == part {
                // "All four are red" may have been read as a fact about each of the four.
                return if is_all && is_said_of_rows {
                    sure(Says::Nothing)
                } else {
                    vec![(0.3, Err("it is unclear what they have".to_owned()))]
                };
            }
            let count =
                size.clone().map(|amount| Claim::Count { values_of: None, scope: whole.clone(), amount });
            sure(Says::Claim(Claim::all(
                [Claim::Share { part, whole, amount: amount.clone() }].into_iter().chain(count).collect(),
            )))
        })
    }
}
