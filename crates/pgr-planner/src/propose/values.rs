//! What a fact's own words say of a column, whatever row they are about.

use pgr_english::reader::{Fact, Operation, UnitKind};
use pgr_graph::{ColumnKind, GraphError, Unit, name_key};

use super::{FAINT, Ways, sure, then, unread};
use crate::claim::{Condition, Test};
use crate::lexicon::stems::stem;
use crate::link::amounts::{self, Amount, Bound};
use crate::link::cells::{self, Fit};
use crate::link::{has_any, overlap, periods};
use crate::sheet::Sheet;
use crate::table::Passage;

/// What is left of a column's odds when the words cannot be a value of it.
pub(super) const UNREAD: f32 = 0.08;
/// How much likelier a column is when a label, or the user's vocabulary, names it.
const NAMED: f32 = 30.0;
/// The least odds of a column that has the words as a cell.
const HAS_IT: f32 = 0.15;
/// The same for a column of dates, where the words are one.
const ANY_DATE: f32 = 0.06;
/// The same for the one of two like titles whose own word is in the passage, and only in what came before.
const TOLD: [f32; 2] = [12.0, 4.0];
/// Words that make a flag's title a denial.
const TURNS: [&str; 4] = ["free", "no", "non", "not"];
#[rustfmt::skip]
const DENIALS: [&str; 24] = [
    "no", "not", "non", "none", "never", "neither", "nor", "nobody", "nothing", "cannot", "without", "lack", "lacks", "out",
    "free", "except", "unlike", "rather", "instead", "skips", "misses", "yet", "extra", "zero",
];
/// Bytes on each side of a fact in which the user's phrase for a column counts.
const NEARBY: usize = 40;

pub(crate) struct Words<'a> {
    pub(crate) sheet: &'a Sheet,
    pub(crate) passage: &'a Passage<'a>,
    pub(crate) amounts: Vec<Amount>,
    /// The question, and the passage before this one.
    pub(crate) before: &'a str,
}

pub(super) struct Tested {
    pub(super) condition: Condition,
    pub(super) is_guess: bool,
}

/// A fact as a condition on rows, if it can be one, with the odds that it was read right.
pub(crate) struct Given {
    pub(super) condition: Option<(f32, Condition)>,
    /// That and its other readings, for a count of some other table's rows. Both ends of a range stand for all of it.
    pub(super) readings: Vec<(f32, Condition)>,
    /// The odds that its words are a fact at all.
    pub(super) certainty: f32,
    /// Whether the question gives it.
    pub(super) is_asked: bool,
    /// Whether its words hold a year, and whether they hold nothing else.
    pub(super) has_year: bool,
    pub(super) is_year: bool,
}

impl<'a> Words<'a> {
    pub(crate) fn new(sheet: &'a Sheet, passage: &'a Passage<'a>, before: &'a str) -> Self {
        Self { sheet, passage, before, amounts: amounts::read(passage.text) }
    }

    pub(super) fn text(&self, fact: &Fact) -> &str {
        &self.passage.text[fact.span.clone()]
    }

    pub(super) fn says(&self, fact: &Fact, phrases: &[&str]) -> bool {
        has_any(&name_key(self.text(fact)), phrases)
    }

    /// Whether one of these words stands just before the fact.
    pub(super) fn follows(&self, fact: &Fact, words: &[&str]) -> bool {
        let before = self.passage.text[..fact.span.start].split_whitespace().next_back();
        before.is_some_and(|word| words.contains(&word))
    }

    /// Whether one of these words stands just after it.
    pub(super) fn precedes(&self, fact: &Fact, words: &[&str]) -> bool {
        name_key(&self.passage.text[fact.span.end..])
            .split(' ')
            .next()
            .is_some_and(|word| words.contains(&word))
    }

    /// The label of the cell, or of the "Label: value", that the fact is in.
    pub(super) fn label(&self, fact: &Fact) -> Option<&str> {
        let [label, _] = self.passage.fields.iter().find(|[_, value]| overlap(value, &fact.span))?;
        self.passage.text.get(label.clone())
    }

    /// Whether a word of the column's title is in the fact or just after it.
    pub(super) fn names(&self, fact: &Fact, column: usize) -> bool {
        let (title, said) =
            (&self.sheet.columns[column].words, name_key(&self.passage.text[fact.span.start..]));
        let mut words = said.split(' ').take(self.text(fact).split(' ').count() + 2);
        words.any(|word| word.len() > 3 && title.split(' ').any(|own| stem(own) == stem(word)))
    }

    /// Each likely column with its odds.
    pub(super) fn columns(&self, fact: &Fact) -> Vec<(usize, f32)> {
        let squashed = |text: &str| name_key(text.split('(').next().unwrap_or(text)).replace(' ', "");
        let text = self.passage.text;
        let is_whole = self
            .passage
            .fields
            .iter()
            .any(|[_, value]| value.len() <= fact.span.len() + 12 && overlap(value, &fact.span));
        let label = self.label(fact).filter(|_| is_whole).map(squashed);
        let is_date = periods::read(self.text(fact), Some(&(0.0..=0.0)), false).is_some();
        let nearby = text.floor_char_boundary(fact.span.start.saturating_sub(NEARBY))
            ..text.ceil_char_boundary(fact.span.end + NEARBY);
        let nearby = name_key(&text[nearby]);
        let is_period = periods::spans(text).contains(&fact.span);
        let has_it = self.sheet.columns_with(&name_key(self.text(fact)));
        let weighed =
            self.sheet.columns.iter().zip(&fact.columns).enumerate().map(|(at, (column, &odds))| {
                let is_taught = column.phrases.iter().any(|phrase| has_any(&nearby, &[phrase]));
                let is_taught = is_taught
                    || (is_period && column.is_long_period)
                    || (has_it.contains(&at) && self.sheet.aliases.contains_key(&name_key(self.text(fact))));
                let odds = if has_it.contains(&at) { odds.max(HAS_IT) } else { odds };
                let odds =
                    if is_date && column.about.kind == ColumnKind::Date { odds.max(ANY_DATE) } else { odds };
                if is_taught || label.as_ref() == Some(&squashed(&column.about.title)) {
                    (odds + FAINT * 5.0) * NAMED
                } else {
                    odds
                }
            });
        let mut columns = Vec::from_iter(weighed.enumerate().filter(|(_, odds)| *odds > FAINT));
        self.tell_siblings(&mut columns);
        columns
    }

    /// Of "saturday.open" and "sunday.open", the text may say which is meant. Their odds together stay the same.
    fn tell_siblings(&self, columns: &mut [(usize, f32)]) {
        let stems = |text: &str| Vec::from_iter(name_key(text).split(' ').map(stem));
        let Some(&(best, _)) = columns.iter().max_by(|a, b| a.1.total_cmp(&b.1)) else { return };
        let (title, said) =
            (stems(&self.sheet.columns[best].words), [self.passage.text, self.before].map(stems));
        let told = |word: &String| {
            said.iter().zip(TOLD).find(|(said, _)| said.contains(word)).map_or(1.0, |own| own.1)
        };
        let total: f32 = columns.iter().map(|(_, odds)| odds).sum();
        for (at, odds) in &mut *columns {
            let own = stems(&self.sheet.columns[*at].words);
            let differing = Vec::from_iter(own.iter().zip(&title).filter(|(own, other)| own != other));
            if let ([(own, other)], true) = (&differing[..], own.len() == title.len() && own.len() > 1) {
                *odds *= told(own) / told(other);
            }
        }
        let scale = total / columns.iter().map(|(_, odds)| odds).sum::<f32>();
        columns.iter_mut().for_each(|(_, odds)| *odds *= scale);
    }

    /// Whether the passage speaks of the end of a period.
    pub(super) fn is_closing(&self) -> bool {
        has_any(
            &name_key(self.passage.text),
            &["end", "ended", "ending", "finished", "finishing", "closed", "closing"],
        )
    }

    /// Whether the fact is a later item of "does not have A, B or C".
    fn is_in_denied_list(&self, fact: &Fact) -> bool {
        let text = self.passage.text;
        let denial = [" not ", "n't ", "n’t ", " no ", " neither ", " lacks "]
            .iter()
            .filter_map(|word| text[..fact.span.start].rfind(word))
            .max();
        denial.is_some_and(|at| {
            let list = text[at..].split(['.', ';', ':']).next().unwrap_or_default();
            let last = [" or ", " nor "].iter().filter_map(|word| list.find(word)).min();
            let is_item = [", ", " or ", " nor "].iter().any(|join| text[..fact.span.start].ends_with(join));
            let is_list =
                |last: usize| list[..last].split(", ").skip(1).all(|item| item.split(' ').count() <= 3);
            is_item && last.is_some_and(|last| is_list(last) && fact.span.start <= at + last + " nor ".len())
        })
    }

    /// A bare "yes" or "no" needs no reading, and a table's cell that is only a value is one.
    pub(super) fn operations(
        &self,
        fact: &Fact,
        column: usize,
    ) -> impl Iterator<Item = (Operation, f32)> + use<> {
        let is_cell = self.label(fact).is_some();
        let plain = match &*name_key(self.text(fact)) {
            "yes" | "true" | "y" if is_cell => Some(Operation::Yes),
            "no" | "false" | "n" if is_cell => Some(Operation::No),
            _ => None,
        };
        let own = &self.sheet.columns[column];
        let is_words = !own.is_ordered() && own.about.kind != ColumnKind::Flag;
        let is_listed_out = self.is_in_denied_list(fact);
        // The header may say the opposite of the title: "Sold out" for in_stock.
        let is_titled = self.label(fact).is_some_and(|label| {
            name_key(&self.sheet.columns[column].about.title)
                .replace(' ', "")
                .contains(&name_key(label).replace(' ', ""))
        });
        // Words that echo the title deny it only with a word that denies.
        let title = name_key(&self.sheet.columns[column].about.title);
        let echoes = name_key(self.text(fact)).split(' ').any(|word| word.len() > 3 && title.contains(word));
        let text = self.passage.text;
        let clause = &text[text[..fact.span.start].rfind(" but ").unwrap_or(0)..];
        let denies = |word: &str| DENIALS.contains(&word) && !has_any(&title, &[word]);
        let may_deny =
            name_key(clause).split(' ').any(denies) || clause.contains("n't") || clause.contains("n’t");
        fact.operations(column).map(move |(operation, odds)| match plain.filter(|_| is_titled) {
            Some(plain) => (operation, f32::from(u8::from(operation == plain))),
            None if is_listed_out && operation == Operation::Yes => (Operation::No, odds),
            None if !may_deny
                && (operation == Operation::Not || (operation == Operation::No && (echoes || is_words))) =>
            {
                (operation, odds * UNREAD)
            }
            None => (operation, odds),
        })
    }

    pub(super) fn amounts_in(&self, fact: &Fact) -> Vec<&Amount> {
        self.amounts.iter().filter(|amount| overlap(&amount.span, &fact.span)).collect()
    }

    pub(super) fn is_span_of_time(&self, fact: &Fact) -> bool {
        self.amount(fact)
            .and_then(|amount| amount.unit)
            .is_some_and(|unit| unit.dimension() == Some("duration"))
    }

    pub(super) fn has_figure(&self, fact: &Fact) -> bool {
        let is_year = |amount: &Amount| periods::is_year(&self.passage.text[amount.span.clone()]);
        self.amounts_in(fact).into_iter().any(|amount| !amount.is_incidental && !is_year(amount))
    }

    /// The one amount or range in a fact's words. There is none if they hold several.
    pub(super) fn amount(&self, fact: &Fact) -> Option<Amount> {
        let mut found = self.amounts_in(fact);
        if found.iter().any(|amount| !amount.is_incidental) {
            found.retain(|amount| !amount.is_incidental);
        } else {
            found.truncate(1);
        }
        let mut amount = match found[..] {
            [only] => only.clone(),
            [low, high]
                if low.number < high.number
                    && low.unit.as_ref().map(Unit::scale)
                        == high.unit.as_ref().map(Unit::scale).or(low.unit.as_ref().map(Unit::scale)) =>
            {
                let join = self.passage.text[low.span.end..high.span.start].trim();
                let is_range = ["to", "-", "–"].contains(&join)
                    || (join == "and" && self.passage.text[..low.span.start].ends_with("etween "));
                is_range.then(|| Amount { bound: Bound::Until(high.number), ..low.clone() })?
            }
            _ => return None,
        };
        if self.passage.kind == UnitKind::Row && amount.unit.is_none() {
            amount.unit = self
                .label(fact)
                .and_then(|label| Unit::parse(label.rsplit_once('(')?.1.trim_end_matches(')')));
        }
        // "Seven times" counts, unless the rest is a comparison.
        if self.says(fact, &["times", "twice"])
            && !matches!(fact.operation(), Operation::More | Operation::Less)
        {
            (amount.is_factor, amount.is_incidental, amount.step) = (false, false, amount.step.max(1.0));
        }
        Some(amount)
    }

    /// The amount as a value of a column, or as a gap between two. Its odds say how well the unit and the size fit.
    pub(super) fn measure(
        &self,
        mut amount: Amount,
        column: usize,
        is_cell: bool,
    ) -> Result<Ways<Amount>, GraphError> {
        let (about, range) = (&self.sheet.columns[column].about, &self.sheet.contents(column)?.range);
        let (low, high) = range.as_ref().map_or((0.0, f64::MAX), |range| (*range.start(), *range.end()));
        let is_percent = |unit: &Unit| unit.dimension() == Some("percent");
        let (mut odds, mut number) = (1.0, amount.number);
        match (amount.unit.clone(), &about.unit) {
            (Some(unit), None) if is_percent(&unit) && high <= 1.0 => {
                amount = amount.scaled(0.01);
                number = amount.number;
            }
            (Some(unit), None) if Unit::parse("m") == Some(unit.clone()) && high > 1e6 => {
                (amount.unit, number) = (Unit::parse("million"), number * 1e6);
            }
            (Some(unit), None) => {
                (odds, number) = (if unit.dimension().is_some() { 0.6 } else { 1.0 }, number * unit.scale())
            }
            // A title's closing M may be metres or millions. Beside "340 m", the number is the same.
            (Some(unit), Some(own))
                if Unit::parse("m") == Some(unit.clone()) && own.dimension().is_none() =>
            {
                (odds, amount.unit) = (2.0, Some(own.clone()));
            }
            (Some(unit), Some(own)) => {
                // "40 hours a week" is 40 of a column's hours.
                let plain = unit.to_string().split_once('/').and_then(|(plain, _)| Unit::parse(plain));
                let fitting = [Some(unit.clone()), plain]
                    .into_iter()
                    .flatten()
                    .find_map(|unit| Some((unit.convert(number, own)?, unit)));
                let Some((converted, unit)) = fitting else {
                    return Ok(vec![(
                        UNREAD / 4.0,
                        Err(format!("{:?} is in {own}, not in {unit}", about.title)),
                    )]);
                };
                (odds, number, amount.unit) = (2.0, converted, Some(unit));
            }
            (None, Some(own)) if own.is_currency() || is_percent(own) => odds = 0.4,
            (None, _) => {}
        }
        if self.sheet.is_of_triples && about.unit.is_some() && amount.number != 0.0 {
            // Only the title has the unit, so the program must be in it.
            amount = amount.scaled(number / amount.number);
        }
        let within = |times: f64| {
            number.abs() <= high.abs().max(low.abs()) * times
                && (number == 0.0 || number.abs() >= low / times)
        };
        Ok(match is_cell {
            true if !within(50.0) && odds < 2.0 && about.distinct > 1 => {
                unread(format!("{:?} may be in another unit", about.title))
            }
            true if !within(1.5) => vec![(odds * 0.3, Ok(amount))],
            _ => vec![(odds, Ok(amount))],
        })
    }

    /// The tests that the words may put to a number or a date.
    pub(super) fn value(
        &self,
        fact: &Fact,
        column: usize,
        is_cell: bool,
        is_limit: bool,
    ) -> Result<Ways<Test>, GraphError> {
        let about = &self.sheet.columns[column].about;
        let unfit = || unread(format!("it was not understood as a value of {:?}", about.title));
        if about.kind == ColumnKind::Date {
            let contents = self.sheet.contents(column)?;
            let test = periods::read(self.text(fact), contents.range.as_ref(), is_limit);
            let test = test.or_else(|| periods::numbered_day(self.text(fact), &contents.dates));
            return Ok(test.map_or_else(unfit, |test| vec![(2.0, Ok(test))]));
        }
        let is_clock = self.says(fact, &["am", "pm", "a m", "p m"]);
        let Some(mut amount) = self
            .amount(fact)
            .filter(|amount| about.kind == ColumnKind::Quantity && !amount.is_factor && !is_clock)
        else {
            return Ok(unfit());
        };
        if is_cell
            && amount.bound == Bound::Exactly
            && self.passage.text[fact.span.start..amount.span.start.max(fact.span.start)]
                .ends_with("er than ")
        {
            return Ok(unread("it is unclear which side of the figure is meant"));
        }
        if amount.bound == Bound::UpTo {
            amount.bound = if is_limit { Bound::AtMost } else { Bound::Exactly };
        }
        let mut ways = self.measure(amount.clone(), column, is_cell)?;
        // "Two years, against just one."
        let earlier = self.amounts.iter().take_while(|earlier| earlier.span.end <= amount.span.start).last();
        let lent = earlier.and_then(|earlier| earlier.unit.clone()).filter(|_| amount.unit.is_none());
        if let Some((lent, own)) = lent
            .zip(about.unit.as_ref())
            .filter(|(lent, own)| lent != *own && lent.convert(1.0, own).is_some())
        {
            let is_scale = lent.unscaled() == own.unscaled();
            let borrowed = self.measure(Amount { unit: Some(lent), ..amount }, column, is_cell)?;
            ways.extend(
                borrowed.into_iter().map(|(odds, way)| (if is_scale { odds / 4.0 } else { odds }, way)),
            );
        }
        Ok(then(ways, |amount| sure(Test::Amount(amount))))
    }

    pub(super) fn tests(
        &self,
        fact: &Fact,
        column: usize,
        operation: Operation,
        is_limit: bool,
    ) -> Result<Ways<Tested>, GraphError> {
        let own = &self.sheet.columns[column];
        let (is_denied, is_flagged) = (
            matches!(operation, Operation::Not | Operation::No),
            matches!(operation, Operation::Yes | Operation::No),
        );
        let tested = |test, is_denied, is_guess| Tested {
            condition: Condition::new(column, test, is_denied),
            is_guess,
        };
        let number = |bound, number| Test::Amount(Amount::new(bound, number));
        let has_figure =
            self.amount(fact).is_some_and(|amount| !amount.is_incidental && amount.number != 0.0);
        let said = name_key(self.text(fact));
        let is_titled = || {
            has_any(&name_key(self.passage.text), &["id", "number", "no"]) || self.passage.text.contains('#')
        };
        let is_bare = said.len() < 4
            && said.parse::<u16>().is_ok()
            && has_any(&name_key(&own.about.title), &["id"])
            && !is_titled();
        Ok(match own.about.kind {
            _ if self.sheet.is_label(column) && is_flagged => sure(tested(Test::Filled, is_denied, true)),
            _ if self.sheet.is_label(column) => unread("no row has this name"),
            ColumnKind::Code if self.amount(fact).is_some_and(|amount| amount.is_money()) => {
                unread(format!("{:?} holds no sums of money", own.about.title))
            }
            ColumnKind::Code | ColumnKind::Reference if is_bare => {
                unread("a number is an id only beside its title")
            }
            ColumnKind::Flag if has_figure && !name_key(&own.about.title).contains(char::is_numeric) => {
                unread(format!("{:?} holds only yes or no", own.about.title))
            }
            ColumnKind::Flag => {
                // Under "accident free", "no accident" is a yes.
                let is_turned = has_any(&name_key(&own.about.title), &TURNS)
                    && !has_any(&name_key(self.passage.text), &TURNS[..1]);
                let test = match (self.sheet.is_of_triples, is_denied) {
                    (true, false) => Test::OneOf(vec!["true".to_owned(), "yes".to_owned()]),
                    (true, true) => Test::OneOf(vec!["false".to_owned(), "no".to_owned()]),
                    (false, _) => number(Bound::Exactly, f64::from(u8::from(!is_denied))),
                };
                vec![(if is_flagged { 1.0 } else { 0.4 }, Ok(tested(test, false, !is_flagged || is_turned)))]
            }
            ColumnKind::Quantity if is_flagged && !has_figure => {
                // "None left" is a zero. Where no row has one, the words meant something else.
                let has_zero =
                    self.sheet.contents(column)?.range.as_ref().is_some_and(|range| *range.start() <= 0.0);
                let test = number(if is_denied { Bound::Exactly } else { Bound::Over }, 0.0);
                let blank = (own.about.missing > 0).then(|| (0.8, Ok(tested(Test::Filled, is_denied, true))));
                [(if has_zero { 1.0 } else { 0.2 }, Ok(tested(test, false, !has_zero)))]
                    .into_iter()
                    .chain(blank)
                    .collect()
            }
            // A role that has no end is a current one.
            ColumnKind::Date if is_flagged && !has_figure => {
                sure(tested(Test::Filled, is_denied, own.about.missing == 0))
            }
            ColumnKind::Date if !is_denied && let Some(condition) = self.during(fact, column) => {
                vec![(3.0, Ok(Tested { condition, is_guess: false }))]
            }
            ColumnKind::Quantity | ColumnKind::Date => {
                // A day without its year may be of anything, where a column has many years.
                let is_vague = |test: &Test| matches!(test, Test::OneOf(dates) if dates.len() > 3);
                let mut ways = then(self.value(fact, column, true, is_limit)?, |test| {
                    vec![(if is_vague(&test) { 0.2 } else { 1.0 }, Ok(tested(test, is_denied, false)))]
                });
                // A cell such as "Studio" among numbers.
                if let Some((Fit::Same, cells)) = cells::find(self.sheet, column, self.text(fact))? {
                    ways = vec![(3.0, Ok(tested(Test::OneOf(cells), is_denied, true)))];
                }
                ways
            }
            _ => {
                let mut ways =
                    then(self.text_tests(fact, column, operation)?, |(test, is_denied, is_guess)| {
                        sure(tested(test, is_denied, is_guess))
                    });
                let is_cell = ways
                    .iter()
                    .any(|(odds, way)| *odds >= 2.0 && way.as_ref().is_ok_and(|own| !own.is_guess));
                let packed =
                    if is_cell || own.refers_to.is_some() { Vec::new() } else { self.packed(fact, column)? };
                ways.retain(|(odds, _)| packed.is_empty() || *odds >= 2.0);
                ways.extend(then(packed, |(test, is_guess)| sure(tested(test, is_denied, is_guess))));
                ways
            }
        })
    }

    /// Each test, whether it is denied, and whether it is a guess.
    fn text_tests(
        &self,
        fact: &Fact,
        column: usize,
        operation: Operation,
    ) -> Result<Ways<(Test, bool, bool)>, GraphError> {
        let (about, words) = (&self.sheet.columns[column].about, self.text(fact));
        // "Size XL" opens with the title.
        let titled = words
            .split_at_checked(about.title.len())
            .filter(|(title, rest)| name_key(title) == name_key(&about.title) && rest.starts_with(' '));
        let is_cell = !self.sheet.columns_with(&name_key(words)).is_empty();
        let words = titled.filter(|_| !is_cell).map_or(words, |(_, rest)| rest.trim_start());
        let is_denied = matches!(operation, Operation::Not | Operation::No);
        let words = &*if self.sheet.columns[column].periods.contains(&column) {
            periods::abridged(words)
        } else {
            words.to_owned()
        };
        let plain = without_denial(words);
        let whole = cells::find(self.sheet, column, words)?;
        // "Not available" may be a cell as it stands.
        let is_literal =
            matches!(whole, Some((Fit::Same, _))) && (plain != words || operation == Operation::No);
        let found =
            if is_literal || plain == words { whole } else { cells::find(self.sheet, column, plain)? };
        // "Nut-free" denies the nuts, unless a cell says just that.
        let from_here = name_key(&self.passage.text[fact.span.start..]);
        let mut later = from_here.split(' ').skip(1).take(name_key(words).split(' ').count());
        let has_free = |cells: &[String]| cells.iter().any(|cell| has_any(&name_key(cell), &["free"]));
        let is_free_of = later.any(|word| word == "free")
            && self.passage.text[fact.span.start..].contains("-free")
            && found.as_ref().is_some_and(|(_, cells)| !has_free(cells));
        let is_denied = is_free_of || ((is_denied || plain != words) && !is_literal);
        let is_prose = about.kind == ColumnKind::Text
            && about.samples.iter().any(|sample| sample.split(' ').count() > 5);
        let is_name = words.contains(|c: char| c.is_uppercase() || c.is_numeric())
            && !words.contains(['$', '€', '£', '%'])
            && ((about.kind == ColumnKind::Code && words.split(' ').count() <= 2)
                || words
                    .split([' ', '-'])
                    .all(|word| word.len() < 4 || !word.starts_with(char::is_lowercase)))
            && fact.span.start > 0
            && words.split(' ').count() <= 4;
        if found.as_ref().is_none_or(|(fit, _)| *fit == Fit::Paraphrase)
            && let Some((path, holders)) = cells::holder(self.sheet, column, plain)?
        {
            return Ok(vec![(5.0, Ok((Test::Inside(path, holders), is_denied, false)))]);
        }
        Ok(match (found, operation) {
            (Some((fit, cells)), _) => {
                let odds = [8.0, 5.0, 3.0, 2.0, 0.6][fit as usize];
                let is_guess = fit == Fit::Paraphrase
                    || (is_prose && fit != Fit::Same)
                    || (is_denied && fit == Fit::Wider && !is_free_of);
                let mut ways = vec![(odds, Ok((Test::OneOf(cells), is_denied, is_guess)))];
                // "White" is a cell, and also part of "white and sage".
                let longer = if fit == Fit::Same && !is_denied {
                    cells::holding(self.sheet, column, words)?
                } else {
                    Vec::new()
                };
                ways.extend(
                    (!longer.is_empty()).then(|| (odds / 4.0, Ok((Test::OneOf(longer), false, true)))),
                );
                ways
            }
            (None, Operation::No)
                if let Some((Fit::Same, none)) = cells::find(self.sheet, column, "none")? =>
            {
                sure((Test::OneOf(none), false, false))
            }
            (None, Operation::Yes)
                if let Some((Fit::Same, none)) = cells::find(self.sheet, column, "none")? =>
            {
                sure((Test::OneOf(none), true, false))
            }
            (None, Operation::Yes | Operation::No)
                if about.missing > 0
                    || about.reference.is_some()
                    || self.sheet.columns[column].naming == column =>
            {
                sure((Test::Filled, is_denied, true))
            }
            // "It has Bluetooth", under that title.
            (None, Operation::Is | Operation::Yes | Operation::No)
                if has_any(&name_key(&self.sheet.columns[column].words), &[&name_key(plain)]) =>
            {
                sure((Test::OneOf(vec!["No".to_owned(), "no".to_owned()]), !is_denied, true))
            }
            (None, Operation::Is) if is_name && !is_prose => {
                // A code, or a cell of several parts, may say the same in another way.
                let is_unlike = |cell: &String| {
                    let is_short = cell.len() <= 3 && words.len() > 3;
                    is_short
                        || cell.contains([',', '(', '/'])
                        || cell.contains(char::is_numeric) != words.contains(char::is_numeric)
                };
                // So may a lone cell, which shows little of what its column holds: "European", "the 70s", "MP".
                let is_no_name = words.len() <= 3
                    || words.contains(char::is_numeric)
                    || ["ean", "ian", "ish", "ese"]
                        .iter()
                        .any(|end| words.ends_with(end) && !words.contains(' '));
                let is_guess = about.kind == ColumnKind::List
                    || about.samples.iter().all(is_unlike)
                    || (is_no_name && self.sheet.columns[column].rows == 1 && about.kind != ColumnKind::Code);
                vec![(0.3, Ok((Test::OneOf(vec![words.to_owned()]), false, is_guess)))]
            }
            (None, _) => vec![(0.3, Err(format!("{:?} has no value like this", about.title)))],
        })
    }

    /// The likeliest reading of a fact as a condition on rows.
    pub(crate) fn condition(&self, fact: &Fact) -> Result<Given, GraphError> {
        let (mut total, mut found) = (fact.no_column, Vec::<(f32, Condition)>::new());
        let is_limit = fact.likeliest_subject() == pgr_english::reader::Subject::Set;
        for (column, odds) in self.columns(fact).into_iter() {
            for (operation, own) in fact.operations(column).filter(|(_, own)| odds * own > FAINT) {
                if !operation.is_test() || operation == Operation::Link {
                    total += odds * own;
                    continue;
                }
                for (further, tested) in self.tests(fact, column, operation, is_limit)? {
                    let odds = odds * own * further;
                    total += odds;
                    let Ok(Tested { condition, is_guess }) = tested else { continue };
                    let odds = if is_guess { odds * 0.6 } else { odds };
                    match found.iter_mut().find(|(_, known)| *known == condition) {
                        Some((known, _)) => *known += odds,
                        None => found.push((odds, condition)),
                    }
                }
            }
        }
        found.iter_mut().for_each(|(odds, _)| *odds /= total);
        let best = found.iter().max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(odds, _)| *odds > 0.25).cloned();
        Ok(Given {
            condition: best,
            readings: found,
            certainty: fact.certainty,
            is_asked: self.passage.kind == UnitKind::Question,
            has_year: name_key(self.text(fact)).split(' ').any(periods::is_year),
            is_year: periods::is_year(self.text(fact)),
        })
    }
}

/// The words after an opening "not", "no" or "isn't".
fn without_denial(words: &str) -> &str {
    let ends =
        ["not ", "n't ", "n’t ", "no ", "No ", "Not ", "without ", "lacks "].iter().filter_map(|denial| {
            let at = words.find(denial).filter(|&at| {
                at == 0 || denial.starts_with("n'") || denial.starts_with("n’") || words[..at].ends_with(' ')
            })?;
            Some(at + denial.len())
        });
    &words[ends.max().unwrap_or(0)..]
}
