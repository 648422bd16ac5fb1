//! The readings of a fact that fit the table's types, each with its odds.

mod aims;
mod cells;
mod changes;
mod comparisons;
mod groups;
mod lines;
mod memo;
mod packed;
mod pointers;
mod questions;
mod related;
mod scopes;
mod sets;
mod subjects;
mod tenures;
mod values;
mod when;

use std::cell::RefCell;
use std::cmp::Ordering;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use pgr_english::reader::{Fact, Name, Operation, Reading as Facts, RowOdds, Subject, UnitKind};
use pgr_graph::{ColumnKind, GraphError, NodeId, name_key};
use pgr_program::{Order, Program};

use self::aims::Aim;
use self::lines::Line;
use self::memo::Memo;
use self::values::UNREAD;
pub(crate) use self::values::{Given, Words};
use crate::choose::leftover;
use crate::choose::{Reading, Says};
use crate::claim::{Claim, Condition, Row, Scope, Test};
use crate::lexicon::stems::{root, stem};
use crate::link::rows::Rows;
use crate::link::{has_any, periods};
use crate::sheet::Sheet;
use crate::sheet::routes::Route;
use crate::table::Run;

/// The least odds of a column with an operation that are worth following.
const FAINT: f32 = 0.002;
/// The odds from which they are followed even if a likelier reading is true.
const LIKELY: f32 = 0.04;
/// The odds from which a row is taken to be listed under a condition.
const LISTED: f32 = 0.75;

/// What is left of the odds that a long table's figure is of all its things, once one is named, unless a word says so.
const UNTOTALLED: f32 = 0.25;
const TOTALS: [&str; 10] =
    ["total", "totals", "all", "overall", "across", "combined", "together", "altogether", "every", "each"];

/// Which rows have been found to meet each condition.
pub(super) type Met = RefCell<Vec<(Condition, HashMap<NodeId, bool>)>>;

pub(super) struct Proposer<'a> {
    words: &'a Words<'a>,
    reading: &'a Facts,
    rows: &'a Rows,
    given: &'a BTreeMap<usize, Given>,
    run: &'a dyn Fn(&Program) -> Run,

    met: &'a Met,
    failure: RefCell<Option<GraphError>>,
    known: Known,
}

/// Keyed by facts, things and tables.
#[derive(Default)]
struct Known {
    routes: Memo<(usize, usize), Option<Route>>,
    conditions: Memo<(usize, usize), Option<(f32, Condition)>>,
    scopes: Memo<(usize, usize), Ways<[Scope; 2]>>,
    rows: Memo<(usize, usize, usize), Result<Vec<Row>, String>>,
    lines: Memo<(usize, usize), Ways<Vec<Line>>>,
    stretches: Memo<(NodeId, usize, usize), Option<Range<usize>>>,
}

/// Some ways to fill one part of a reading, each with its odds. An error says why that way cannot be checked.
type Ways<T> = Vec<(f32, Result<T, String>)>;

/// Each way, continued in each of the ways that `next` gives for it.
fn then<T, U>(ways: Ways<T>, mut next: impl FnMut(T) -> Ways<U>) -> Ways<U> {
    let continued = ways.into_iter().flat_map(|(odds, way)| {
        let further = way.map_or_else(|reason| vec![(1.0, Err(reason))], &mut next);
        further.into_iter().map(move |(own, way)| (odds * own, way))
    });
    continued.collect()
}

fn sure<T>(way: T) -> Ways<T> {
    vec![(1.0, Ok(way))]
}

/// Words that do not fit a column make that column less likely.
fn unread<T>(reason: impl Into<String>) -> Ways<T> {
    vec![(UNREAD, Err(reason.into()))]
}

impl<'a> Proposer<'a> {
    pub(super) fn new(
        words: &'a Words<'a>,
        reading: &'a Facts,
        rows: &'a Rows,
        given: &'a BTreeMap<usize, Given>,
        run: &'a dyn Fn(&Program) -> Run,
        met: &'a Met,
    ) -> Self {
        Self { words, reading, rows, given, run, met, failure: RefCell::default(), known: Known::default() }
    }

    /// Keeps a failed look-up for [`finish`](Self::finish), so that it never passes for an absence.
    fn noted<T>(&self, result: Result<T, GraphError>) -> Option<T> {
        result.map_err(|error| *self.failure.borrow_mut() = Some(error)).ok()
    }

    pub(super) fn finish(self) -> Result<(), GraphError> {
        self.failure.into_inner().map_or(Ok(()), Err)
    }

    /// The readings of a fact as a condition on rows.
    pub(super) fn condition(&self, fact: &Fact) -> Result<Given, GraphError> {
        let mut given = self.words.condition(fact)?;
        if let (Operation::Link, Some(column)) = (fact.operation(), fact.column()) {
            let others =
                then(self.other_things(fact, &[]), |thing| vec![(1.0, self.leading_to(column, thing))]);
            let others = others.into_iter().filter_map(|(odds, condition)| Some((odds, condition.ok()?)));
            given.condition =
                others.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(odds, own)| (odds.max(LISTED), own));
            given.readings = Vec::from_iter(given.condition.clone());
        }
        // "Companies" limits nothing in a table of companies, and nor does "have".
        let is_idle = |(_, own): &(f32, Condition)| self.sheet().is_true_of_all(own);
        let key = name_key(self.words.text(fact));
        let is_noun = self.sheet().columns_with(&key).is_empty()
            && self.sheet().columns.iter().any(|own| own.noun == stem(&key));
        if given.condition.as_ref().is_some_and(is_idle)
            || is_noun
            || leftover::is_empty(self.words.text(fact))
        {
            (given.condition, given.readings, given.certainty) = (None, Vec::new(), 0.0);
        }
        for (_, own) in given.condition.iter_mut().chain(&mut given.readings).filter(|_| given.is_year) {
            self.close_year(own)?;
        }
        if let Some(range) = self.range_around(fact) {
            let dates = given
                .readings
                .iter_mut()
                .filter(|(_, own)| self.sheet().columns[own.column].about.kind == ColumnKind::Date);
            dates.for_each(|(_, own)| own.test = range.clone());
        }
        Ok(given)
    }

    /// "At the end of 2024" is the year's last period.
    fn close_year(&self, condition: &mut Condition) -> Result<(), GraphError> {
        let is_period = self.sheet().columns[condition.column].periods.contains(&condition.column);
        if let (true, Test::OneOf(cells)) = (is_period && self.words.is_closing(), &mut condition.test) {
            let dates = self.sheet().contents(condition.column)?.dates.iter();
            let within = dates.filter(|date| cells.iter().any(|year| date.starts_with(year)));
            *cells = Vec::from_iter(within.max().or(cells.iter().max()).cloned());
        }
        Ok(())
    }

    /// The whole of "between March and June 2024", if the fact is one end of it.
    fn range_around(&self, fact: &Fact) -> Option<Test> {
        let text = self.words.passage.text;
        let is_range = |pair: &&[Fact]| {
            let opens = self.words.follows(&pair[0], &["between", "Between", "from", "From"]);
            let join = text[pair[0].span.end..pair[1].span.start].trim();
            pair.iter().any(|end| end.id == fact.id)
                && (["to", "through", "–", "-"].contains(&join) || (opens && join == "and"))
        };
        let [first, last] = self.reading.facts.windows(2).find(is_range)? else { return None };
        let (first, last) = (self.words.text(first), self.words.text(last));
        let year = last
            .split(' ')
            .find(|word| periods::is_year(word))
            .filter(|_| !first.split(' ').any(periods::is_year));
        periods::read(&format!("{first} {} to {last}", year.unwrap_or_default()), None, true)
    }

    /// The reading of an earlier fact that best limits the rows of `table`, and the odds that it is right.
    fn given_for(&self, id: usize, table: usize) -> Option<(f32, Condition)> {
        self.known.conditions.get((id, table), || self.best_condition(id, table))
    }

    fn best_condition(&self, id: usize, table: usize) -> Option<(f32, Condition)> {
        let readings = &self.given.get(&id)?.readings;
        let weighed = readings.iter().filter_map(|(odds, own)| {
            let route = self.route(table, self.sheet().columns[own.column].naming)?;
            let weight = odds * 0.3f32.powi(route.hops() as i32) * if route.spreads { 0.2 } else { 1.0 };
            Some((weight, Condition { via: self.sheet().path(&route), ..own.clone() }))
        });
        let weighed = Vec::from_iter(weighed);
        let (usable, total): (f32, f32) =
            (readings.iter().map(|own| own.0).sum(), weighed.iter().map(|own| own.0).sum());
        let (weight, best) = weighed.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
        (usable > 0.2).then_some((usable * weight / total, best))
    }

    /// Of ways that are as near, those that the passage's words point to.
    fn route(&self, from: usize, to: usize) -> Option<Route> {
        self.known.routes.get((from, to), || {
            let route = self.sheet().route(from, to)?;
            if route.is_one_way() {
                return Some(route);
            }
            let key = name_key(self.words.passage.text);
            let is_taught =
                |column: usize| self.sheet().columns[column].paths.iter().any(|own| has_any(&key, &[own]));
            let roots = Vec::from_iter(key.split(' ').map(root));
            let is_said = |column: usize| {
                self.sheet().columns[column]
                    .words
                    .split(' ')
                    .any(|word| word.len() > 3 && roots.contains(&root(word)))
            };
            let is_read = |column: usize| self.reading.facts.iter().any(|fact| fact.column() == Some(column));
            Some(route.preferring(is_taught).preferring(is_read).preferring(is_said))
        })
    }

    /// The odds that a fact is about a set. While nothing is named, it can be about nothing else.
    fn of_set(&self, fact: &Fact) -> f32 {
        let is_of_one = || {
            let owns = |odds: &RowOdds| self.rows.candidates(odds.row).len() > 1;
            let is_measure = |at: usize| {
                let own = &self.sheet().columns[at];
                !own.periods.is_empty() && own.about.kind == ColumnKind::Quantity
            };
            fact.column().is_some_and(is_measure)
                && fact.rows.iter().any(owns)
                && !has_any(&name_key(self.words.passage.text), &TOTALS)
        };
        if fact.rows.is_empty() {
            1.0
        } else {
            fact.subject(Subject::Set) * if is_of_one() { UNTOTALLED } else { 1.0 }
        }
    }

    fn sheet(&self) -> &Sheet {
        self.words.sheet
    }

    pub(super) fn readings(&self, fact: &Fact) -> Result<Vec<Reading>, GraphError> {
        if self.is_cue(fact) || self.is_numbering(fact) {
            return Ok(Vec::new());
        }
        let mut ways = vec![(fact.no_column, Ok(Says::NoColumn))];
        let is_extreme =
            matches!(fact.operation(), Operation::Max | Operation::Min | Operation::Peak | Operation::Trough);
        let mut aims = self.aims(fact);
        aims.sort_by(|a, b| a.is_guess.cmp(&b.is_guess).then(b.odds.total_cmp(&a.odds)));
        let likely = aims.iter().filter(|aim| !aim.is_guess && aim.odds > LIKELY).count();
        for (at, Aim { column, operation, odds, is_guess }) in aims.into_iter().enumerate() {
            if at == likely && self.is_settled(&ways) {
                break;
            }
            for (further, way) in self.of_operation(fact, column, operation)? {
                match way {
                    // That some row has the figure does not make it the highest.
                    Ok(Says::Claim(Claim::Any(_)) | Says::Guess(Claim::Any(_)))
                        if is_extreme && operation == Operation::Is => {}
                    Ok(Says::Claim(claim) | Says::Guess(claim)) if is_guess => {
                        ways.push((odds * further, Ok(Says::Guess(claim))))
                    }
                    _ if is_guess => {}
                    way => ways.push((odds * further, way)),
                }
            }
        }
        let total: f32 = ways.iter().map(|(odds, _)| odds).sum();
        ways.push((total * (1.0 - fact.certainty) / fact.certainty.max(FAINT), Ok(Says::Nothing)));
        Ok(ways
            .into_iter()
            .map(|(odds, way)| Reading { odds, says: way.unwrap_or_else(Says::Unreadable) })
            .collect())
    }

    /// Whether "than" and a name follow the fact.
    fn is_beside_a_name(&self, fact: &Fact) -> bool {
        let between = |name: &Name| self.words.passage.text.get(fact.span.start..name.span.start);
        self.reading
            .names
            .iter()
            .filter_map(between)
            .any(|words| words.trim_end().trim_end_matches(" the").ends_with(" than"))
    }

    /// Whether one reading is so likely, and true, that fainter ones need not be looked for.
    fn is_settled(&self, ways: &Ways<Says>) -> bool {
        let total: f32 = ways.iter().map(|(odds, _)| odds).sum();
        ways.iter().any(|(odds, way)| {
            *odds > 0.5 * total && matches!(way, Ok(Says::Claim(claim)) if self.holds(claim))
        })
    }

    /// Whether the words only name a column, as a header does, or "last renovated" before its year.
    fn is_cue(&self, fact: &Fact) -> bool {
        let (passage, column) = (self.words.passage, fact.column().map(|at| &self.sheet().columns[at]));
        let is_link = fact.operation() == Operation::Link;
        let is_in =
            |[label, _]: &[Range<usize>; 2]| label.start <= fact.span.start && fact.span.end <= label.end;
        if passage.kind == UnitKind::Row && passage.fields.iter().any(is_in) {
            // It links the row's subject to the name under it, unless that is the only name.
            return !is_link
                || self.reading.names.len() < 2
                || column.is_none_or(|column| column.refers_to.is_none());
        }
        let is_next = |other: &Fact| {
            other.id == fact.id + 1 && passage.text[fact.span.end..other.span.start].trim().is_empty()
        };
        if ["only", "just", "the"].contains(&&*name_key(self.words.text(fact)))
            && self.reading.facts.iter().any(is_next)
        {
            return true;
        }
        let is_valued = |other: &Fact| other.id > fact.id && other.column() == fact.column();
        let Some(column) = column.filter(|_| self.reading.facts.iter().any(is_valued)) else { return false };
        let (said, title) = (name_key(self.words.text(fact)), name_key(&column.about.title));
        let opens_title = matches!(fact.operation(), Operation::Max | Operation::Min)
            && said.split(' ').next() == title.split(' ').next();
        opens_title || (is_link && column.refers_to.is_none())
    }

    /// Whether it is the number of a row in a Markdown table, which is no more a fact than that of a list's item.
    fn is_numbering(&self, fact: &Fact) -> bool {
        let is_place = |label: &str| ["", "rank", "no", "place", "position"].contains(&&*name_key(label));
        let is_column = |label: &str| {
            self.sheet().columns.iter().any(|column| name_key(&column.words) == name_key(label))
        };
        self.words.passage.kind == UnitKind::Row
            && self.words.text(fact).parse::<u8>().is_ok()
            && self.words.label(fact).is_some_and(|label| is_place(label) && !is_column(label))
    }

    /// What a name says by standing where it does.
    pub(super) fn implied(&self, name: &Name) -> Vec<Reading> {
        Some(self.listed(name)).filter(|listed| !listed.is_empty()).unwrap_or_else(|| self.tied_somehow(name))
    }

    /// That a row which is listed under some conditions meets them.
    fn listed(&self, name: &Name) -> Vec<Reading> {
        let links = name.links.iter().filter(|link| link.within > 0.5);
        let given =
            links.filter_map(|link| Some((link.within, self.given.get(&link.condition)?.condition.clone()?)));
        // An item that speaks of the column itself may be the exception to its lead-in.
        let is_listed = matches!(self.words.passage.kind, UnitKind::Item | UnitKind::Row);
        let is_unsaid = |column| self.reading.facts.iter().all(|fact| fact.column() != Some(column));
        let given = given.filter(|(_, (_, condition))| is_listed && is_unsaid(condition.column));
        let table = self.rows.naming(name.row);
        let given = given
            .filter_map(|(odds, (sureness, own))| Some((odds, (sureness, self.seen_from(table, &own)?))));
        let (odds, conditions): (Vec<f32>, Vec<(f32, Condition)>) = given.unzip();
        let sureness: f32 = odds.iter().chain(conditions.iter().map(|(sureness, _)| sureness)).product();
        let conditions = self.alternatives_joined(conditions.into_iter().map(|(_, condition)| condition));
        let says = match self.rows.candidates(name.row) {
            _ if conditions.is_empty() || sureness < LISTED => return Vec::new(),
            [] => Says::Unreadable(self.stranger(name.row)),
            [row] => {
                let claims =
                    conditions.into_iter().map(|condition| Claim::Cell { row: row.clone(), condition });
                Says::Claim(Claim::all(claims.collect()))
            }
            _ => return Vec::new(),
        };
        vec![Reading { odds: sureness, says }, Reading { odds: 1.0 - sureness, says: Says::Nothing }]
    }

    fn of_operation(
        &self,
        fact: &Fact,
        column: usize,
        operation: Operation,
    ) -> Result<Ways<Says>, GraphError> {
        let kind = self.sheet().columns[column].about.kind;
        let is_naming = self.sheet().columns[column].naming == column;
        let has_periods = !self.sheet().columns[column].periods.is_empty();
        let claims = match operation {
            Operation::Vague if self.words.amount(fact).is_none_or(|amount| amount.is_incidental) => {
                return Ok(sure(Says::Nothing));
            }
            Operation::Vague | Operation::Is | Operation::Not | Operation::Yes | Operation::No => {
                return self.of_test(fact, column, operation);
            }
            // A cell of "1998–2012" gives a length of time.
            Operation::Other
                if (!self.sheet().columns[column].is_ordered()
                    || self.sheet().columns[column].is_in("duration"))
                    && self.words.is_span_of_time(fact) =>
            {
                return self.of_test(fact, column, Operation::Is);
            }
            Operation::Other | Operation::What => return Ok(sure(Says::Unworkable)),
            // These have no place for a figure.
            Operation::Most | Operation::Fewest | Operation::Rising | Operation::Falling
                if self.words.has_figure(fact) =>
            {
                return Ok(unread("its figure was not understood"));
            }
            Operation::Worth if self.worths(column).is_empty() => {
                return Ok(unread("there is no quantity for this price"));
            }
            Operation::Most => self.lead(fact, column, Order::Highest),
            Operation::Fewest => self.lead(fact, column, Order::Lowest),
            Operation::Peak if has_periods => return self.peak(fact, column, Order::Highest),
            Operation::Trough if has_periods => return self.peak(fact, column, Order::Lowest),
            Operation::Peak => self.lead(fact, column, Order::Highest),
            Operation::Trough => self.lead(fact, column, Order::Lowest),
            Operation::Rising if has_periods => return Ok(self.trend(fact, column, Ordering::Greater)),
            Operation::Falling if has_periods => return Ok(self.trend(fact, column, Ordering::Less)),
            Operation::Rising | Operation::Falling => return Ok(sure(Says::Unworkable)),
            Operation::Link => return self.link(fact, column),
            Operation::Count
                if self.words.says(fact, &["many"]) && self.words.passage.text.contains("as many ") =>
            {
                self.beside_a_row(fact, column, Operation::Same)?
            }
            Operation::Count if kind == ColumnKind::Quantity && !is_naming => {
                return self.of_test(fact, column, Operation::Is);
            }
            Operation::More | Operation::Less if has_periods => {
                let order = if operation == Operation::More { Ordering::Greater } else { Ordering::Less };
                let named = self.reading.names.iter().map(|name| name.row);
                let beside = match (named.clone().min() == named.max(), fact.rows.len()) {
                    (_, 0 | 1) => 0.0,
                    _ if self.is_beside_a_name(fact) => 0.95,
                    (true, _) => 0.2,
                    (false, _) => 0.8,
                };
                return Ok(then(vec![(beside, Ok(true)), (1.0 - beside, Ok(false))], |is_beside| {
                    let ways = match is_beside {
                        true => self.beside_a_thing(fact, column, order),
                        false => self.change(fact, column, order),
                    };
                    self.noted(ways).unwrap_or_default()
                }));
            }
            Operation::Same
                if self.words.says(fact, &["nearly", "almost", "similar", "roughly", "about", "close"]) =>
            {
                return Ok(sure(Says::Nothing));
            }
            // Equal cells say nothing of these.
            Operation::Same
                if self.sheet().columns[column].is_multiple
                    || self.words.says(fact, &["different", "differ", "differs"])
                    || (kind == ColumnKind::Date
                        && self.words.says(fact, &["month", "decade", "century"])) =>
            {
                return Ok(sure(Says::Unworkable));
            }
            Operation::More | Operation::Less | Operation::Same => {
                self.beside_a_row(fact, column, operation)?
            }
            Operation::Above | Operation::Below => self.beside_the_mean(fact, column, operation)?,
            Operation::Max | Operation::Min => return self.greatest(fact, column, operation),
            Operation::Sum | Operation::Mean | Operation::Median | Operation::Worth => {
                let mut ways = then(self.summary(fact, column, operation)?, |claim| sure(Says::Claim(claim)));
                // "They are tied at 36" is said of each.
                let of_each = self.of_test(fact, column, Operation::Is)?.into_iter().filter_map(
                    |(odds, way)| match way {
                        Ok(Says::Claim(claim)) if operation == Operation::Sum => {
                            Some((odds / 4.0, Ok(Says::Claim(claim))))
                        }
                        _ => None,
                    },
                );
                ways.extend(of_each);
                return Ok(ways);
            }
            Operation::Count => return Ok(self.count(fact, column)),
            Operation::Share => return Ok(self.share(fact, column)),
        };
        Ok(then(claims, |claim| sure(Says::Claim(claim))))
    }
}
