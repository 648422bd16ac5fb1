//! Amounts as answers state them: "just under 1.5 kg", "two-year", "twice", "a third".

use std::ops::Range;

use pgr_english::{Token, tokenize};
use pgr_graph::{Quantity, Unit};
use pgr_program::Comparison::{self, AtLeast, AtMost, Equal, Greater, Less};
use pgr_program::Term;

use crate::rules::link::{spelt_number, tidy};

/// How a value may stand to a stated number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Bound {
    Exactly,
    About,
    Nearly,
    JustOver,
    Over,
    AtLeast,
    Under,
    AtMost,
    /// "Up to 20 hours" gives a value, and "up to $50" a limit.
    UpTo,
    /// The end of a range.
    Until(f64),
}

#[rustfmt::skip]
const BEFORE: [(Bound, &[&str]); 9] = [
    (Bound::Nearly, &["just under", "just below", "just shy of", "just short of", "a little under", "a bit under",
        "a shade under", "a touch under", "slightly under", "a little less than", "slightly less than", "nearly", "almost",
        "approaching", "not quite"]),
    (Bound::JustOver, &["just over", "just above", "a little over", "a bit over", "a shade over", "a touch over",
        "slightly over", "slightly above", "a little more than", "a bit more than", "slightly more than", "just north of"]),
    (Bound::AtMost, &["no more than", "not more than", "at most", "within", "a maximum of", "≤"]),
    (Bound::AtLeast, &["no fewer than", "no less than", "at least", "≥"]),
    (Bound::Over, &["more than", "greater than", "higher than", "longer than", "larger than", "older than", "in excess of",
        "upwards of", "north of", "over", "above", "exceeding", "exceeds", "exceed", "exceeded", "passed", "surpassed", "topped", "crossed", "beyond", "topping", ">"]),
    (Bound::Under, &["fewer than", "less than", "lower than", "shorter than", "smaller than", "younger than",
        "cheaper than", "under", "below", "sub -", "<"]),
    (Bound::About, &["about", "around", "roughly", "approximately", "approx.", "close to", "some", "circa", "near", "~", "≈"]),
    (Bound::UpTo, &["up to"]),
    (Bound::Exactly, &["exactly"]),
];
#[rustfmt::skip]
const AFTER: [(Bound, &[&str]); 3] = [
    (Bound::AtLeast, &["+", "- plus", "plus ,", "or more", "or higher", "or above", "or better", "or longer", "or older",
        "or over", "and up", "and above", "and over"]),
    (Bound::AtMost, &["or less", "or fewer", "or under", "or lower", "or below", "or younger", "and under", "and below"]),
    (Bound::About, &["or so", "- odd", "- ish"]),
];
/// Words that are numbers only where a fact needs one.
#[rustfmt::skip]
const INCIDENTAL: [(f64, &[&str]); 13] = [
    (0.0, &["none"]), (1.0, &["single", "sole", "lone", "once", "first"]), (2.0, &["both", "pair", "couple", "duo", "second"]),
    (3.0, &["trio", "third"]), (4.0, &["quartet", "fourth"]), (5.0, &["fifth"]), (6.0, &["sixth"]), (7.0, &["seventh"]),
    (8.0, &["eighth"]), (9.0, &["ninth"]), (10.0, &["tenth"]), (11.0, &["eleventh"]), (12.0, &["twelfth"]),
];
#[rustfmt::skip]
const FACTORS: [(f64, &[&str]); 4] = [
    (2.0, &["twice", "double", "doubles", "doubled", "doubling"]), (3.0, &["triple", "triples", "tripled", "treble"]),
    (4.0, &["quadruple", "quadruples"]), (0.5, &["half", "halves", "halved"]),
];
const PARTS: [(&str, f64); 6] =
    [("third", 3.0), ("quarter", 4.0), ("fifth", 5.0), ("sixth", 6.0), ("eighth", 8.0), ("tenth", 10.0)];
/// What joins two numbers that share a unit.
const JOINS: [&str; 10] = ["and", "to", "or", "vs", "vs.", "versus", "against", "-", "–", "/"];
/// How far "about" reaches, and how far it may be stretched before a value is plainly wrong.
const ABOUT: [f64; 2] = [0.05, 0.1];
/// The same in half steps of the last digit: "about 8.3" is not 8.7.
const ABOUT_STEPS: [f64; 2] = [5.0, 7.0];
const NEARLY: [f64; 2] = [0.1, 0.15];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Amount {
    /// The number and its unit, without the words that bound it.
    pub(crate) span: Range<usize>,
    pub(crate) number: f64,
    pub(crate) unit: Option<Unit>,
    /// The worth of its last digit.
    pub(crate) step: f64,
    pub(crate) bound: Bound,
    /// "Twice", "3x", "a third".
    pub(crate) is_factor: bool,
    /// "One", "a year", the 5 of "4.5 out of 5": it need not be a fact.
    pub(crate) is_incidental: bool,
}

impl Amount {
    pub(crate) fn new(bound: Bound, number: f64) -> Self {
        Self { span: 0..0, number, unit: None, step: 0.0, bound, is_factor: false, is_incidental: false }
    }

    pub(crate) fn is_money(&self) -> bool {
        self.unit.as_ref().is_some_and(Unit::is_currency)
    }

    /// Whether few values would match it.
    pub(crate) fn is_pointed(&self) -> bool {
        self.step > 0.0
            && matches!(self.bound, Bound::Exactly | Bound::About | Bound::Nearly | Bound::JustOver)
    }

    /// The same amount of `factor` times the size, in no unit.
    pub(crate) fn scaled(&self, factor: f64) -> Self {
        let bound =
            if let Bound::Until(end) = self.bound { Bound::Until(tidy(end * factor)) } else { self.bound };
        Self {
            number: tidy(self.number * factor),
            step: self.step * factor,
            unit: None,
            bound,
            ..self.clone()
        }
    }

    /// Half the worth of the last digit that is not a closing zero: 50 for 1,300.
    pub(crate) fn roundness(&self) -> f64 {
        let digits = (self.number / self.step).round().abs();
        let zeros = (1..12).take_while(|&power| digits > 0.0 && digits % 10f64.powi(power) == 0.0).count();
        self.step * 10f64.powi(if self.step < 1.0 { 0 } else { zeros as i32 }) / 2.0
    }

    /// How a value must stand to each of its ends. Loosely, a round number may have been rounded.
    pub(crate) fn bounds(&self, is_loose: bool) -> Vec<(Comparison, Term)> {
        let (number, size, at) = (self.number, self.number.abs(), usize::from(is_loose));
        let value = |amount: f64, tolerance: f64| Term::Value {
            amount: tidy(amount),
            unit: self.unit.as_ref().map(Unit::to_string),
            tolerance: tidy(tolerance),
        };
        let (digit, round) = (self.step / 2.0, self.roundness().min(size * 0.1));
        let written = if is_loose { digit.max(round.min(size * 0.01)) } else { digit.min(size * 0.05) };
        let (reach, slack) = (size * NEARLY[at], if is_loose { size * 0.02 } else { 0.0 });
        match self.bound {
            Bound::Exactly | Bound::UpTo => vec![(Equal, value(number, written))],
            Bound::About => vec![(
                Equal,
                value(
                    number,
                    (size * ABOUT[at]).min(self.roundness() * ABOUT_STEPS[at]).max(digit).max(round),
                ),
            )],
            Bound::Nearly => {
                vec![(AtLeast, value(number - reach, 0.0)), (AtMost, value(number + slack, 0.0))]
            }
            Bound::JustOver => {
                vec![(AtLeast, value(number - slack, 0.0)), (AtMost, value(number + reach, 0.0))]
            }
            Bound::Over => {
                vec![(if is_loose && self.step > 0.0 { AtLeast } else { Greater }, value(number, 0.0))]
            }
            Bound::Under => {
                vec![(if is_loose && self.step > 0.0 { AtMost } else { Less }, value(number, 0.0))]
            }
            Bound::AtLeast => vec![(AtLeast, value(number, 0.0))],
            Bound::AtMost => vec![(AtMost, value(number, 0.0))],
            Bound::Until(end) => vec![(AtLeast, value(number, 0.0)), (AtMost, value(end, 0.0))],
        }
    }
}

/// Every amount of a text, in order.
pub(crate) fn read(text: &str) -> Vec<Amount> {
    let tokens = tokenize(text);
    let scanner =
        Scanner { text, words: tokens.iter().map(|token| &*token.lower).collect(), tokens: &tokens };
    let (mut found, mut at) = (Vec::<(Range<usize>, Amount)>::new(), 0);
    while at < tokens.len() {
        let Some((amount, end)) = scanner.amount(at) else {
            at += 1;
            continue;
        };
        let mut amount = scanner.bounded(amount, at..end);
        if let Some((before, previous)) = found.last_mut() {
            share_unit(&scanner.words[before.end..at], previous, &mut amount);
        }
        found.push((at..end, amount));
        at = end;
    }
    found.into_iter().map(|(_, amount)| amount).collect()
}

/// "15 and 11 hours", "$4–5 million", "4.5 out of 5".
fn share_unit(between: &[&str], first: &mut Amount, second: &mut Amount) {
    if matches!(between, ["out", "of"] | ["/"]) && [5.0, 10.0, 100.0].contains(&second.number) {
        second.is_incidental = true;
    } else if matches!(between, [join] | [join, "."] if JOINS.contains(join)) && !first.is_incidental {
        let scale = |amount: &Amount| amount.unit.as_ref().map_or(1.0, Unit::scale);
        match (&first.unit, &second.unit) {
            (None, _) => first.unit = second.unit.clone(),
            (_, None) if between[0].starts_with(['v', '-', '–']) => second.unit = first.unit.clone(),
            (Some(own), Some(next)) if scale(first) < scale(second) && first.number < second.number => {
                first.unit = Unit::parse(&format!("{own} {next}")).or_else(|| Some(next.clone()));
            }
            _ => {}
        }
    }
}

struct Scanner<'a> {
    text: &'a str,
    tokens: &'a [Token],
    words: Vec<&'a str>,
}

impl Scanner<'_> {
    fn word(&self, at: usize) -> &str {
        self.words.get(at).copied().unwrap_or_default()
    }

    fn touches(&self, at: usize) -> bool {
        at > 0 && self.tokens.get(at).is_some_and(|token| token.span.start == self.tokens[at - 1].span.end)
    }

    /// The amount that starts at a token, and the token after it.
    fn amount(&self, at: usize) -> Option<(Amount, usize)> {
        let (mut amount, mut end) =
            self.figures(at).or_else(|| self.part(at)).or_else(|| self.in_words(at))?;
        // "2 × Dutch Oven" is a count.
        if ["times", "fold"].contains(&self.word(end))
            || (["x", "×"].contains(&self.word(end)) && self.touches(end))
        {
            (amount.is_factor, amount.is_incidental, end) = (true, false, end + 1);
        }
        Some((Amount { span: self.tokens[at].span.start..self.tokens[end - 1].span.end, ..amount }, end))
    }

    fn figures(&self, at: usize) -> Option<(Amount, usize)> {
        let is_sign = ["-", "–", "+"].contains(&self.word(at)) && self.touches(at + 1) && !self.touches(at);
        let is_currency = |word: &str| {
            !word.contains(char::is_alphabetic) && Unit::parse(word).is_some_and(|u| u.is_currency())
        };
        let first =
            at + usize::from(is_sign) + usize::from(is_currency(self.word(at + usize::from(is_sign))));
        let word = self.word(first);
        if !word.starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let start = self.tokens[at].span.start;
        let digits = word.trim_end_matches(char::is_alphabetic);
        self.with_unit(&self.text[start..self.tokens[first].span.end], first + 1).or_else(|| {
            // "3rd", "3x", "2br", or a code.
            let suffix = &word[digits.len()..];
            let plain = Quantity::parse(digits).map_or(f64::NAN, |quantity| quantity.amount);
            let amount = Amount { step: 1.0, is_factor: suffix == "x", ..Amount::new(Bound::Exactly, plain) };
            plain.is_finite().then_some((Amount { is_incidental: suffix != "x", ..amount }, first + 1))
        })
    }

    /// The longest quantity that `number` makes with the tokens from `next` on.
    fn with_unit(&self, number: &str, next: usize) -> Option<(Amount, usize)> {
        (next..=self.tokens.len().min(next + 5)).rev().find_map(|end| {
            let rest = &self.text[self.tokens[next - 1].span.end..self.tokens[end - 1].span.end];
            let is_word = end > next && ["in", "a", "at", "-", ".", ",", "to"].contains(&self.word(end - 1));
            let is_inches = self.word(end - 1) == "in"
                && (self.touches(end - 1)
                    || !self.word(end).contains(char::is_alphanumeric) && self.word(end) != "$");
            let rest = rest
                .strip_prefix('-')
                .map_or_else(|| rest.to_owned(), |unit| format!(" {}", unit.replace('-', " ")));
            let quantity = Quantity::parse(&format!("{number}{rest}")).filter(|_| !is_word || is_inches)?;
            let Quantity { amount, unit, step, .. } = quantity;
            Some((Amount { unit, step, ..Amount::new(Bound::Exactly, amount) }, end))
        })
    }

    /// "Twice", "a third", "three-quarters".
    fn part(&self, at: usize) -> Option<(Amount, usize)> {
        let factor = |number: f64, end: usize| {
            Some((
                Amount {
                    step: 0.02,
                    is_factor: true,
                    is_incidental: true,
                    ..Amount::new(Bound::Exactly, number)
                },
                end,
            ))
        };
        if self.word(at) == "half" && ["a", "an"].contains(&self.word(at + 1)) {
            let (one, end) = self.in_words(at + 1).or_else(|| factor(1.0, at + 1))?;
            return Some((Amount { number: one.number / 2.0, step: one.step / 10.0, ..one }, end));
        }
        if let Some((number, _)) = FACTORS.iter().find(|(_, words)| words.contains(&self.word(at))) {
            return factor(*number, at + 1);
        }
        let count = if self.word(at) == "a" { 1.0 } else { spelt_number(&self.words[at..=at])?.0 };
        let noun = at + 1 + usize::from(self.word(at + 1) == "-");
        let (_, parts) = PARTS.iter().find(|(part, _)| self.word(noun).trim_end_matches('s') == *part)?;
        factor(count / parts, noun + 1)
    }

    fn in_words(&self, at: usize) -> Option<(Amount, usize)> {
        let incidental = |(amount, end): (Amount, usize)| (Amount { is_incidental: true, ..amount }, end);
        let Some((mut number, length)) = spelt_number(&self.words[at..]) else {
            if ["a", "an"].contains(&self.word(at)) && self.word(at + 1) != "bit" {
                let next = at + 1 + usize::from(["full", "whole"].contains(&self.word(at + 1)));
                return self.with_unit("1", next).filter(|(amount, _)| amount.unit.is_some()).map(incidental);
            }
            let (number, _) = INCIDENTAL.iter().find(|(_, words)| words.contains(&self.word(at)))?;
            return Some(incidental((Amount { step: 1.0, ..Amount::new(Bound::Exactly, *number) }, at + 1)));
        };
        let mut next = at + length;
        if self.words[next..].starts_with(&["and", "a", "half"]) {
            (number, next) = (number + 0.5, next + 3);
        }
        if let Some((_, times)) =
            [("dozen", 12.0), ("hundred", 100.0)].iter().find(|(word, _)| *word == self.word(next))
        {
            (number, next) = (number * times, next + 1);
        }
        // "The two", "all three" and "one of them" only point back.
        let points_back =
            at > 0 && ["the", "these", "those", "all", "top", "other"].contains(&self.word(at - 1));
        let found = self.with_unit(&number.to_string(), next)?;
        Some(if found.0.unit.is_none() && (points_back || number <= 2.0) { incidental(found) } else { found })
    }

    fn bounded(&self, amount: Amount, tokens: Range<usize>) -> Amount {
        let split = |phrase: &'static str| Vec::from_iter(phrase.split(' '));
        let before = |(_, phrases): &&(Bound, &[&'static str])| {
            let words = &self.words[..tokens.start];
            let words = words.strip_suffix(&["a"]).unwrap_or(words);
            phrases.iter().any(|phrase| words.ends_with(&split(phrase)))
        };
        // The unit may be a noun that pgr does not know: "4 stars or more".
        let after = |(_, phrases): &&(Bound, &[&'static str])| {
            let skipped = usize::from(self.word(tokens.end).starts_with(char::is_alphabetic));
            let rests = [tokens.end, tokens.end + skipped].map(|at| &self.words[at..]);
            phrases.iter().any(|phrase| rests.iter().any(|rest| rest.starts_with(&split(phrase))))
        };
        let bound = BEFORE.iter().find(before).or_else(|| AFTER.iter().find(after));
        Amount { bound: bound.map_or(Bound::Exactly, |(bound, _)| *bound), ..amount }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn said(text: &str) -> Vec<String> {
        let shown = |amount: Amount| {
            let unit = amount.unit.map(|unit| format!(" {unit}")).unwrap_or_default();
            format!(
                "{:?} {}{unit}{}",
                amount.bound,
                amount.number,
                if amount.is_factor { " times" } else { "" }
            )
        };
        read(text).into_iter().map(shown).collect()
    }

    #[test]
    fn amounts_keep_their_bounds_units_and_signs() {
        for (text, expected) in [
            ("just under 1.5 kg", &["Nearly 1.5 kg"][..]),
            ("more than $500M in sales", &["Over 500 USD millions"]),
            ("growth of –4.2%, or 5 in total", &["Exactly -4.2 %", "Exactly 5"]),
            ("rated 4 stars or higher", &["AtLeast 4"]),
            ("3 and 2 kg, respectively", &["Exactly 3 kg", "Exactly 2 kg"]),
            ("$4–5 million", &["Exactly 4 USD millions", "Exactly 5 millions"]),
            ("nearly three times, or about a quarter", &["Nearly 3 times", "About 0.25 times"]),
            ("twenty-one and the X2", &["Exactly 21"]),
        ] {
            assert_eq!(said(text), expected, "{text}");
        }
        assert_eq!(read("a two-year warranty")[0].unit, Unit::parse("years"));
    }
}
