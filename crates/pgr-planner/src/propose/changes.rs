//! Facts about a line through time: a change, a trend, a peak, or a value at some period.

use std::cmp::Ordering;
use std::ops::Range;

use pgr_english::reader::Fact;
use pgr_graph::GraphError;
use pgr_program::{Aggregate, Comparison, Order};

use super::lines::Line;
use super::{Proposer, Ways, sure, then, unread};
use crate::choose::Says;
use crate::claim::{Claim, Condition, Figure, Margin, Measure, Scope};

/// What stands before the period that a change is measured from.
const SINCE: [&str; 9] = ["from", "on", "than", "since", "between", "versus", "vs", "against", "over"];
/// Steps of a trend, and rivals of a peak, that one program takes.
const MOST_STEPS: usize = 40;
/// Periods of earlier passages that are considered.
const RECALLED: usize = 4;

/// A stretch, with its odds of being the period that a fact is about and the one that it is measured from.
struct Mention {
    stretch: Range<usize>,
    later: f32,
    base: f32,
    is_here: bool,
}

impl Proposer<'_> {
    fn mentions(&self, fact: &Fact, line: &Line) -> Vec<Mention> {
        let when = self.when(fact);
        // A period that the words tie to the fact leaves little for the others.
        let rivalled = if when.first().is_some_and(|when| when.is_tied) { 0.1 } else { 1.0 };
        let mut mentions: Vec<Mention> = Vec::new();
        for &id in self.given.keys().rev().filter(|&&id| id != fact.id) {
            let here = self.reading.facts.iter().find(|other| other.id == id);
            let is_wanted = here.is_some() || mentions.iter().filter(|own| !own.is_here).count() < RECALLED;
            let Some(stretch) = is_wanted.then(|| self.stretch(line, id)).flatten() else { continue };
            let (within, having) = fact
                .links
                .iter()
                .find(|link| link.condition == id)
                .map_or((0.0, 0.0), |link| (link.within, link.having));
            let likely = when.first().filter(|when| when.id == id).map_or(0.0, |when| when.odds);
            let is_base = here
                .is_some_and(|period| self.words.follows(period, &SINCE) || self.words.says(period, &SINCE));
            let (later, base) = match here {
                Some(_) if is_base => (0.05 + within / 4.0, 1.0),
                Some(_) => (likely.max(within * rivalled).max(0.2 * rivalled), having.max(0.2)),
                None => (likely.max(within * rivalled).max(0.1 * rivalled), having.max(0.05)),
            };
            match mentions.iter_mut().find(|known| known.stretch == stretch) {
                Some(known) => (known.later, known.base) = (known.later.max(later), known.base.max(base)),
                None => mentions.push(Mention { stretch, later, base, is_here: here.is_some() }),
            }
        }
        mentions
    }

    /// The later and the earlier end of a change, and whether the text gives the later one.
    fn ends(&self, fact: &Fact, line: &Line) -> Ways<([Range<usize>; 2], bool)> {
        let (mentions, last) = (self.mentions(fact, line), line.periods.len());
        let said = mentions.iter().map(|own| own.base).fold(0.0, f32::max);
        let mut ends = Vec::new();
        for later in &mentions {
            let (stretch, length) = (&later.stretch, later.stretch.len());
            let bases = mentions
                .iter()
                .filter(|base| base.stretch.end <= stretch.start && base.stretch.len() == length);
            ends.extend(
                bases.map(|base| (later.later * base.base, [stretch.clone(), base.stretch.clone()], true)),
            );
            if let Some(start) = stretch.start.checked_sub(length) {
                ends.push((later.later * (1.05 - said), [stretch.clone(), start..stretch.start], true));
                ends.push((later.later * 0.04, [stretch.clone(), 0..length], false));
            }
            // Only its start is given: "since 2019".
            for end in [stretch.end + length, last]
                .into_iter()
                .filter(|&end| end <= last && end >= stretch.end + length)
            {
                ends.push((later.base * 0.04, [end - length..end, stretch.clone()], false));
            }
        }
        let unsaid = if mentions.is_empty() { 0.4 } else { 0.02 };
        let bases = [0, last.saturating_sub(2)].into_iter().filter(|_| last > 1);
        ends.extend(bases.map(|base| (unsaid, [last - 1..last, base..base + 1], false)));
        let total = ends.iter().map(|(odds, ..)| odds).sum::<f32>().max(0.7);
        ends.into_iter().map(|(odds, ends, is_said)| (odds / total, Ok((ends, is_said)))).collect()
    }

    /// "Up 11% on 2022".
    pub(super) fn change(
        &self,
        fact: &Fact,
        column: usize,
        order: Ordering,
    ) -> Result<Ways<Says>, GraphError> {
        let text = self.words.passage.text;
        // "It rose to 23" gives the later value, and no margin.
        let margins = match self
            .words
            .amount(fact)
            .filter(|own| own.span.start > fact.span.start && text[..own.span.start].ends_with(" to "))
        {
            Some(_) => then(self.words.value(fact, column, true, false)?, |test| sure((None, Some(test)))),
            None => then(self.margins(fact, column, order)?, |margin| sure((margin, None))),
        };
        Ok(then(self.lines(fact, column), |lines| {
            then(self.ends(fact, &lines[0]), |(ends, is_said)| {
                then(margins.clone(), |(margin, test)| {
                    let value = test.map(|test| Some(lines[0].figure(&ends[0])?.passing(test)));
                    let claims =
                        lines.iter().map(|line| step(line, &ends, order, &margin)).chain(value).collect();
                    said(claims, is_said)
                })
            })
        }))
    }

    /// "It has grown every year since 2021".
    pub(super) fn trend(&self, fact: &Fact, column: usize, order: Ordering) -> Ways<Says> {
        then(self.lines(fact, column), |lines| {
            let (line, mut mentions) = (&lines[0], self.mentions(fact, &lines[0]));
            mentions.sort_by_key(|own| own.stretch.start);
            let is_any_here = mentions.iter().any(|own| own.is_here);
            mentions.retain(|own| own.is_here || (!is_any_here && own.base > 0.5));
            let all = Vec::from_iter(line.peers(mentions.first().map_or(&(0..1), |own| &own.stretch)));
            let place = |own: &Mention| all.iter().position(|stretch| *stretch == own.stretch);
            let spans = match &mentions[..] {
                [] => vec![(1.0, Some(0), Some(all.len() - 1))],
                [only] => {
                    let since = only.base / (only.base + only.later);
                    vec![(since, place(only), Some(all.len() - 1)), (1.0 - since, Some(0), place(only))]
                }
                [first, .., last] => vec![(1.0, place(first), place(last))],
            };
            let ways =
                spans.into_iter().filter_map(|(odds, from, to)| Some((odds, Ok(all.get(from?..=to?)?))));
            then(ways.collect(), |stretches| {
                let steps = stretches.windows(2).map(|pair| [pair[1].clone(), pair[0].clone()]);
                let steps =
                    steps.flat_map(|ends| lines.iter().map(move |line| step(line, &ends, order, &None)));
                said(steps.collect(), true)
            })
        })
    }

    /// "2022 was its best year", with any figure that the words give.
    pub(super) fn peak(&self, fact: &Fact, column: usize, order: Order) -> Result<Ways<Says>, GraphError> {
        if let Some(unordered) = self.unordered(column) {
            return Ok(unordered);
        }
        let (place, table) = (self.place(fact), self.sheet().columns[column].naming);
        let has_figure =
            place.is_none() && self.words.amount(fact).is_some_and(|amount| !amount.is_incidental);
        let tests = if has_figure {
            then(self.words.value(fact, column, true, false)?, |test| sure(Some(test)))
        } else {
            sure(None)
        };
        let (function, beats) = if order == Order::Highest {
            (Aggregate::Greatest, Ordering::Greater)
        } else {
            (Aggregate::Least, Ordering::Less)
        };
        Ok(then(self.lines(fact, column), |lines| {
            let [line] = &lines[..] else { return unread("it is unclear whose peak this is") };
            let (mentions, all) = (self.mentions(fact, line), 0..line.periods.len());
            let scope = |within: &Range<usize>| match line.periods[within.clone()].concat() {
                rows if rows.len() as u64 == self.sheet().columns[table].rows => Scope::whole(table),
                rows => Scope::listed(table, rows),
            };
            let at = |own: &Mention, within: &Range<usize>| match line.figure(&own.stretch)? {
                Figure::Cell(row, _) => Some(Claim::Rank {
                    row,
                    column,
                    order,
                    place: (Comparison::Equal, place.unwrap_or(1)),
                    scope: scope(within),
                }),
                _ => {
                    let rivals = line
                        .peers(&own.stretch)
                        .filter(|rival| *rival != own.stretch && within.contains(&rival.start));
                    let steps = rivals.map(|rival| step(line, &[own.stretch.clone(), rival], beats, &None));
                    let steps = steps.collect::<Option<Vec<_>>>()?;
                    (place.is_none() && (1..=MOST_STEPS).contains(&steps.len())).then(|| Claim::all(steps))
                }
            };
            then(tests.clone(), |test| {
                let mut ways = Vec::new();
                for own in &mentions {
                    // "The best quarter of 2024".
                    let longer = mentions.iter().filter(|year| {
                        year.stretch.len() > own.stretch.len() && year.stretch.contains(&own.stretch.start)
                    });
                    for within in longer.map(|year| &year.stretch).chain([&all]) {
                        let value = test
                            .clone()
                            .zip(line.figure(&own.stretch))
                            .map(|(test, figure)| figure.passing(test));
                        let claim = at(own, within)
                            .map(|claim| Claim::all([claim].into_iter().chain(value).collect()));
                        let odds = own.later * if own.is_here { 1.0 } else { 0.4 };
                        ways.extend(claim.map(|claim| (odds, Ok(Says::Claim(claim)))));
                    }
                }
                let unsaid = if mentions.iter().any(|own| own.is_here) { 0.03 } else { 1.0 };
                let extreme = |test| Claim::Total {
                    measure: Measure::Summary(function, column),
                    scope: scope(&all),
                    test,
                };
                ways.push((
                    unsaid,
                    test.map(extreme)
                        .map(Says::Claim)
                        .ok_or_else(|| "it is unclear which period this is about".to_owned()),
                ));
                ways
            })
        }))
    }

    /// That a figure is a line's at a period which the text leaves open: "up from 131".
    pub(super) fn at_some_period(
        &self,
        fact: &Fact,
        Condition { column, test, .. }: &Condition,
    ) -> Ways<Says> {
        then(self.lines(fact, *column), |lines| {
            let [line] = &lines[..] else { return Vec::new() };
            let mentions = self.mentions(fact, line);
            let is_figure =
                |other: &&Fact| other.column() == fact.column() && other.operation() == fact.operation();
            let is_period = |other: &&Fact| {
                other.column().is_some_and(|at| self.sheet().columns[at].periods.contains(&at))
            };
            let is_dated = self
                .reading
                .facts
                .iter()
                .filter(is_period)
                .count()
                .max(mentions.iter().filter(|own| own.is_here).count())
                >= self.reading.facts.iter().filter(is_figure).count().max(1);
            let likeliest = mentions
                .iter()
                .max_by(|a, b| a.later.total_cmp(&b.later))
                .map_or(0..1, |own| own.stretch.clone());
            let any = |like: &Range<usize>| {
                let claims = Vec::from_iter(
                    line.peers(like).filter_map(|own| Some(line.figure(&own)?.passing(test.clone()))),
                );
                (1..=MOST_STEPS).contains(&claims.len()).then_some(Claim::Any(claims))
            };
            let odds = if is_dated {
                0.01
            } else if self.words.follows(fact, &["from"]) {
                0.6
            } else {
                0.25
            };
            let mut claims = vec![(odds, any(&likeliest)), (odds / 2.0, any(&(0..1)))];
            let before = likeliest.start.checked_sub(likeliest.len()).map(|start| start..likeliest.start);
            let before =
                before.and_then(|stretch| line.figure(&stretch)).map(|own| own.passing(test.clone()));
            claims
                .push((if self.words.follows(fact, &["from"]) { 1.0 } else { f32::max(odds, 0.08) }, before));
            claims.extend(mentions.iter().map(|own| {
                (own.later / 4.0, line.figure(&own.stretch).map(|own| own.passing(test.clone())))
            }));
            claims.into_iter().filter_map(|(odds, claim)| Some((odds, Ok(Says::Guess(claim?))))).collect()
        })
    }
}

fn step(
    line: &Line,
    [later, base]: &[Range<usize>; 2],
    order: Ordering,
    margin: &Option<Margin>,
) -> Option<Claim> {
    Some(Claim::Beside { own: line.figure(later)?, order, other: line.figure(base)?, margin: margin.clone() })
}

fn said(claims: Option<Vec<Claim>>, is_sure: bool) -> Ways<Says> {
    match claims.filter(|claims| (1..=MOST_STEPS).contains(&claims.len())).map(Claim::all) {
        Some(claim) => sure(if is_sure { Says::Claim(claim) } else { Says::Guess(claim) }),
        None => unread("it is unclear which periods are compared"),
    }
}
