//! Rewrites a number as the text writes it: "$1,299", "3.3 billion", "twelve", "about 1,200 miles".

use pgr_graph::{Quantity, Unit, units_in_prose};

use super::Kept;
use super::mismatch::{Actual, Amount, Origin};
use super::words::{Edit, Words, cased_like, is_ordinal_ending, only, ordinal_ending, plural, split_figures};

#[rustfmt::skip]
const SMALL: [&str; 20] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
];
const TENS: [&str; 8] = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
const SCALES: [(&str, f64); 4] = [("trillion", 1e12), ("billion", 1e9), ("million", 1e6), ("thousand", 1e3)];
/// What stands before a year.
const BEFORE_YEARS: [&str; 3] = ["in", "since", "until"];

/// A number in the text.
struct Numeral {
    first: usize,
    last: usize,
    number: f64,
    /// Its figures and the letters stuck to them. There are none if it is in words.
    figures: Option<(String, String)>,
    unit: Option<Unit>,
}

pub(super) fn rewrite(
    claimed: &Amount,
    actual: &Actual,
    number: f64,
    words: &Words<'_>,
) -> Result<Vec<Edit>, Kept> {
    let number = in_claimed_unit(claimed, actual, number).ok_or(Kept::NoValue)?;
    let numerals = numerals(words);
    let with_factor = |own| Some((own, factor(own, claimed.number.abs())?));
    let is_plain = |(_, factor): &(_, f64)| *factor == 1.0;
    let (numeral, factor) = only(numerals.iter().filter_map(with_factor).filter(is_plain))
        .or_else(|_| only(numerals.iter().filter_map(with_factor)))?;
    let size = number.abs() / factor;
    let is_year = |number: f64| (1000.0..3000.0).contains(&number);
    let is_bare = numeral.unit.is_none() && !numeral.is_grouped();
    if is_bare
        && BEFORE_YEARS.contains(&words.before(numeral.first))
        && is_year(numeral.number)
        && size >= 1e4
    {
        return Err(Kept::NoValue);
    }

    let is_rough = claimed.tolerance / factor > 0.501 * 0.1f64.powi(numeral.decimals() as i32);
    let (size, scale) = rescaled(size, numeral, words);
    let text = numeral.written(size, is_rough, scale.as_deref(), words);
    let agreement = agreement(numeral, &text, words)?;
    let mut edit = words.edit(numeral.first, numeral.last, text);
    if let Some(scale) = scale {
        edit.range.end = words.range(numeral.last + 1, numeral.last + 1).end;
        edit.text = format!("{} {scale}", edit.text).trim_end().to_owned();
    }
    let edit = with_sign(edit, numeral, (claimed.number < 0.0, number < 0.0), words)?;
    Ok([edit].into_iter().chain(agreement).collect())
}

fn in_claimed_unit(claimed: &Amount, actual: &Actual, number: f64) -> Option<f64> {
    match (&actual.unit, &claimed.unit, actual.origin) {
        (_, None, _) => Some(number),
        (Some(from), Some(to), Origin::Difference) => from.convert_difference(number, to),
        (Some(from), Some(to), _) => from.convert(number, to),
        (None, Some(to), Origin::Ratio) if to.dimension() == Some("percent") => Some(number * 100.0),
        (None, Some(to), _) => Some(number / to.scale()),
    }
}

fn numerals(words: &Words<'_>) -> Vec<Numeral> {
    let (mut found, mut first) = (Vec::new(), words.own.start);
    while first < words.own.end {
        let (figures, letters) = split_figures(words.text(first, first));
        let in_figures = Quantity::parse(figures).map(|quantity| (quantity.amount, first));
        let in_words = || {
            let is_compound = words.lower(first + 1) == "-" && SMALL[1..10].contains(&words.lower(first + 2));
            let last = first + if is_compound { 2 } else { 0 };
            let text = words.text(first, last).to_lowercase();
            (0..100).find(|&number| spelt(number) == text).map(|number| (number as f64, last))
        };
        let Some((number, last)) = in_figures.or_else(in_words).filter(|_| !words.is_in_name(first)) else {
            first += 1;
            continue;
        };
        let next = last + 1 + usize::from(words.lower(last + 1) == "-");
        let unit = match letters {
            _ if in_figures.is_some() && !letters.is_empty() => Unit::parse(letters),
            _ => (next..next + 3).rev().find_map(|end| Unit::parse(words.text(next, end))),
        };
        let figures = in_figures.map(|_| (figures.to_owned(), letters.to_owned()));
        found.push(Numeral { first, last, number, figures, unit });
        first = last + 1;
    }
    found
}

/// What a numeral was multiplied by to give the claimed number, if it can have given it.
fn factor(numeral: &Numeral, claimed: f64) -> Option<f64> {
    let is_near = |a: f64, b: f64, share: f64| (a - b).abs() <= share * b.abs();
    if is_near(numeral.number, claimed, 1e-9) {
        return Some(1.0);
    }
    let (ratio, unit) = (claimed / numeral.number, numeral.unit.as_ref()?);
    let power = 10f64.powf(ratio.log10().round());
    if power.is_normal() && is_near(ratio, power, 1e-9) {
        return Some(power);
    }
    // The planner for graphs states a claim in the graph's unit. Degrees do not convert by a factor.
    let dimension = unit.dimension().filter(|&dimension| dimension != "temperature")?;
    let others = units_in_prose().filter(|(_, own, _)| *own == dimension);
    let mut sizes = others.filter_map(|(spelling, ..)| unit.convert(1.0, &Unit::parse(spelling)?));
    sizes.find(|&size| is_near(ratio, size, 1e-4))
}

/// "0.85 billion" is "850 million", and "0.85 million" has no scale. Gives the new scale if there is one.
fn rescaled(size: f64, numeral: &Numeral, words: &Words<'_>) -> (f64, Option<String>) {
    let old = SCALES.iter().find(|(name, _)| *name == words.lower(numeral.last + 1));
    let is_usual = |size: f64| (1.0..1000.0).contains(&size);
    let Some((_, old)) = old.filter(|_| is_usual(numeral.number) && !is_usual(size)) else {
        return (size, None);
    };
    let (name, new) = SCALES[..3].iter().find(|(_, new)| size * old >= *new).unwrap_or(&("", 1.0));
    (size * old / new, Some((*name).to_owned()))
}

impl Numeral {
    fn decimals(&self) -> usize {
        let fraction = self.figures.as_ref().and_then(|(figures, _)| figures.split_once('.'));
        fraction.map_or(0, |(_, fraction)| fraction.len())
    }

    fn is_grouped(&self) -> bool {
        self.figures.as_ref().is_some_and(|(figures, _)| figures.contains(','))
    }

    /// `scale` is the new one, if it has changed.
    fn written(&self, size: f64, is_rough: bool, scale: Option<&str>, words: &Words<'_>) -> String {
        let is_scaled = scale != Some("") && self.unit.as_ref().is_some_and(|unit| unit.scale() > 1.0);
        let is_money = !is_scaled
            && (self.has_currency_sign(words) || self.unit.as_ref().is_some_and(Unit::is_currency));
        let least = if scale.is_some() { 0 } else { self.decimals() };
        let places = |digits: i32| digits - 1 - size.max(f64::MIN_POSITIVE).log10().floor() as i32;
        let rounded = |places: i32| (size * 10f64.powi(places)).round() / 10f64.powi(places);
        let exact = least.max(2) as i32;
        let size = if size == 0.0 {
            size
        } else if is_rough {
            let digits = self.number.to_string().replace('.', "").trim_matches('0').len();
            rounded(places(digits.max(2) as i32).max(if least > 0 { least as i32 } else { i32::MIN }))
        } else if !is_scaled && (rounded(exact) - size).abs() <= 1e-9 * size {
            rounded(exact)
        } else {
            rounded(places(2).max(least as i32))
        };

        let Some((_, letters)) = &self.figures else {
            let is_small = size.fract() == 0.0 && size < 100.0;
            let text = if is_small { spelt(size as usize) } else { figures(size, 0, true) };
            return cased_like(words.text(self.first, self.last), &text);
        };
        let least = if is_money && size.fract() != 0.0 { least.max(2) } else { least };
        let ending = if is_ordinal_ending(letters) { ordinal_ending(size as u64) } else { letters };
        figures(size, least, self.is_grouped() || self.number < 1000.0) + ending
    }

    fn has_currency_sign(&self, words: &Words<'_>) -> bool {
        words.touches(self.first)
            && Unit::parse(words.before(self.first)).is_some_and(|unit| unit.is_currency())
    }
}

/// With at least `least` decimals.
fn figures(size: f64, least: usize, is_grouped: bool) -> String {
    let shortest = size.to_string();
    let (whole, fraction) = shortest.split_once('.').unwrap_or((&shortest, ""));
    let mut text = String::new();
    for (at, digit) in whole.char_indices() {
        if is_grouped && at > 0 && (whole.len() - at) % 3 == 0 {
            text.push(',');
        }
        text.push(digit);
    }
    if fraction.len().max(least) > 0 { format!("{text}.{fraction:0<least$}") } else { text }
}

fn spelt(number: usize) -> String {
    match (number / 10, number % 10) {
        (0 | 1, _) => SMALL[number].to_owned(),
        (tens, 0) => TENS[tens - 2].to_owned(),
        (tens, ones) => format!("{}-{}", TENS[tens - 2], SMALL[ones]),
    }
}

/// Takes the signs around the figures into the edit, and adds or drops a minus.
fn with_sign(
    mut edit: Edit,
    numeral: &Numeral,
    negative: (bool, bool),
    words: &Words<'_>,
) -> Result<Edit, Kept> {
    let mut first = numeral.first;
    if numeral.has_currency_sign(words) {
        first -= 1;
        edit.text.insert_str(0, words.text(first, first));
    }
    if words.lower(numeral.last + 1) == "%" && words.touches(numeral.last + 1) {
        edit.text.push('%');
        edit.range.end += 1;
    }
    let has_sign = words.touches(first) && matches!(words.before(first), "-" | "–" | "+");
    if negative.0 != negative.1 {
        // In "fell by 4%" the sign is a word.
        if negative.0 && !has_sign {
            return Err(Kept::Grammar);
        }
        first -= usize::from(has_sign);
        edit.text.insert_str(0, if negative.1 { "-" } else { "" });
    }
    edit.range.start = words.range(first, first).start;
    Ok(edit)
}

/// "One year" and "two years". Where a verb or a later noun may have to agree as well, nothing is changed.
fn agreement(numeral: &Numeral, new: &str, words: &Words<'_>) -> Result<Option<Edit>, Kept> {
    let (was_one, is_one) = (numeral.number == 1.0, new == "1" || new.eq_ignore_ascii_case("one"));
    let (at, noun) = (numeral.last + 1, words.text(numeral.last + 1, numeral.last + 1));
    let has_no_plural = || !noun.ends_with('s') && Unit::parse(&plural(noun)).is_none();
    let is_symbol =
        numeral.unit.as_ref().is_some_and(|unit| unit.scale() > 1.0 || noun.len() <= 2 || has_no_plural());
    if was_one == is_one
        || !noun.starts_with(char::is_lowercase)
        || is_symbol
        || numeral.has_currency_sign(words)
    {
        return Ok(None);
    }
    let ends_clause = !words.lower(at + 1).contains(char::is_alphanumeric);
    let endings = [("ies", "y"), ("sses", "ss"), ("ches", "ch"), ("xes", "x"), ("s", "")];
    let singular = endings.iter().find_map(|(old, new)| Some(noun.strip_suffix(old)?.to_owned() + new));
    let form = if is_one { singular } else { Some(plural(noun)) };
    let form = form.filter(|_| ends_clause || numeral.unit.is_some()).ok_or(Kept::Grammar)?;
    Ok(Some(words.edit(at, at, form)))
}
