//! Numbers as people write them: "18,500", "4.6k", "at least three", "two and a half kilograms".

use pgr_graph::Value;
use pgr_program::Comparison::{self, AtLeast, AtMost, Equal, Greater, Less};

use super::{Amount, Text};
use crate::lexicon::stems::is_past;
use crate::lexicon::units::{self, Per};
use crate::lexicon::words::{NEGATIONS, is_function_word};

#[rustfmt::skip]
const SMALL: [&str; 20] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
];
pub(super) const TENS: [&str; 8] =
    ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
const SCALES: [(&str, f64); 8] = [
    ("dozen", 12.0),
    ("hundred", 1e2),
    ("thousand", 1e3),
    ("k", 1e3),
    ("million", 1e6),
    ("billion", 1e9),
    ("bn", 1e9),
    ("trillion", 1e12),
];
/// Words before a number, how they bound it, and the share by which it may be off.
const BOUNDS: [(&[&str], Comparison, f64); 7] = [
    (&["no more than", "not more than", "at most"], AtMost, 0.0),
    (&["no fewer than", "no less than", "at least"], AtLeast, 0.0),
    (&["more than", "greater than", "in excess of", "upwards of", "over", "above"], Greater, 0.0),
    (&["fewer than", "less than", "under", "below"], Less, 0.0),
    (&["exactly", "precisely", "just", "only", "up to"], Equal, 0.0),
    (
        &["about", "around", "roughly", "approximately", "nearly", "almost", "close to", "some", "~"],
        Equal,
        0.05,
    ),
    (&[""], Equal, 0.0),
];
/// Ways to say two, or more than one.
const FEW: [(&[&str], Comparison); 4] = [
    (&["a", "pair", "of"], Equal),
    (&["a", "couple", "of"], AtLeast),
    (&["several"], AtLeast),
    (&["multiple"], AtLeast),
];

/// The number that starts at token `start`, and the token after it.
pub(super) fn read(text: &Text, start: usize) -> Option<(Amount, usize)> {
    if text.lower(start) == "between" {
        let (low, and) = bare(text, start + 1)?;
        let (high, end) = bare(text, and + 1).filter(|_| text.lower(and) == "and")?;
        return Some((Amount { until: Some(high.value), unit: high.unit, ..low }, end));
    }
    let words = text.lowers(start);
    if let Some((phrase, bound)) = FEW.iter().find(|(phrase, _)| words.starts_with(phrase)) {
        return Some((Amount { bound: *bound, ..Amount::exactly(Value::Number(2.0)) }, start + phrase.len()));
    }
    if let Some((bound, number, length)) = by_article(text, start) {
        return Some((Amount { bound, ..Amount::exactly(Value::Number(number)) }, start + length));
    }
    let openers =
        BOUNDS.iter().flat_map(|&(phrases, bound, slack)| phrases.iter().map(move |p| (*p, bound, slack)));
    openers.into_iter().find_map(|(phrase, bound, slack)| {
        let phrase: Vec<&str> = phrase.split_whitespace().collect();
        let (amount, end) = bare(text, start + phrase.len()).filter(|_| words.starts_with(&phrase))?;
        let Value::Number(number) = amount.value else { return None };
        // Alone, "one" is a pronoun or an article; "at least one" only says that there is one.
        let is_article = text.lower(end - 1) == "one" && end == start + phrase.len() + 1;
        if is_article && (phrase.is_empty() || bound == AtLeast) {
            return None;
        }
        let is_unreached = matches!(phrase[..], ["nearly" | "almost"]) && number > 0.0;
        let tolerance = amount.tolerance.max(number.abs() * slack);
        Some((Amount { bound, tolerance, is_unreached, ..amount }, end))
    })
}

/// "A single moon" is exactly one, and "a range of cheeses" at least two. Gives the number of tokens too.
fn by_article(text: &Text, start: usize) -> Option<(Comparison, f64, usize)> {
    let is_noun = |word: &str| word.starts_with(char::is_alphabetic) && !is_function_word(word);
    // "Not a single one" is none, and "a single person did both" is one and the same.
    let is_idiom = || {
        text.tokens[start..].iter().any(|token| token.lower == "both")
            || text.tokens[..start]
                .iter()
                .any(|token| NEGATIONS.has(&token.lower) || token.lower == "without")
    };
    match text.lowers(start)[..] {
        ["a", "single", noun, ..] if is_noun(noun) && !is_past(noun) && !is_idiom() => Some((Equal, 1.0, 2)),
        ["a", "range" | "variety", "of", noun, ..] if is_noun(noun) && noun.ends_with('s') => {
            Some((AtLeast, 2.0, 3))
        }
        _ => None,
    }
}

fn bare(text: &Text, start: usize) -> Option<(Amount, usize)> {
    let touches_previous =
        start > 0 && text.tokens.get(start).is_some_and(|t| t.span.start == text.tokens[start - 1].span.end);
    let is_negative = text.lower(start) == "minus" || (text.lower(start) == "-" && !touches_previous);
    let mut end =
        start + usize::from(is_negative || ["$", "€", "£", "¥", "₹", "+"].contains(&text.lower(start)));
    if text.lower(start) == "-" && text.tokens.get(end)?.span.start != text.tokens[start].span.end {
        return None;
    }
    let (mut number, mut step, mut suffix) = match digits(text.lower(end)) {
        Some(read) => read,
        None => {
            let (number, length) = spelt(&text.lowers(end))?;
            end += length - 1;
            (number, 1.0, "")
        }
    };
    end += 1;
    if text.lowers(end).starts_with(&["and", "a", "half"]) {
        (number, step, end) = (number + 0.5, 0.1, end + 3);
    }
    let mut is_rounded = step < 1.0;
    while let Some((_, scale)) =
        SCALES.iter().find(|(name, _)| *name == if suffix.is_empty() { text.lower(end) } else { suffix })
    {
        (number, step, is_rounded) = (number * scale, step * scale, *scale >= 1e3);
        end += usize::from(std::mem::take(&mut suffix).is_empty());
    }
    let mut unit = units::leading(&[text.lower(start)]).map(|(currency, _)| currency);
    if !suffix.is_empty() {
        unit = Some(units::leading(&[suffix])?.0);
    } else if let Some((found, length)) =
        units::leading(&text.lowers(end + usize::from(text.lower(end) == "-")))
    {
        (unit, end) = (Some(found), end + usize::from(text.lower(end) == "-") + length);
    }
    // A rate such as "people per square mile" is a unit too, though not one that can be converted.
    let mut rate = None;
    if let Some(at) = (end..end + 2).find(|&at| text.lower(at) == "per")
        && let Some((per, length)) = Per::leading(&text.lowers(at + 1))
    {
        (rate, unit, end) = (Some((unit, per)), Some(units::RATE), at + 1 + length);
    }
    let tolerance = if is_rounded || unit.is_some() { (step / 2.0).min(number * 0.05) } else { 0.0 };
    let value = Value::Number(if is_negative { -number } else { number });
    number.is_finite().then_some((Amount { tolerance, unit, rate, ..Amount::exactly(value) }, end))
}

/// The number, the worth of its last digit, and the letters stuck to it.
fn digits(word: &str) -> Option<(f64, f64, &str)> {
    let (figures, suffix) = word.split_at(word.find(char::is_alphabetic).unwrap_or(word.len()));
    if let Some(Ok(exponent)) = suffix.strip_prefix('e').map(str::parse::<i32>) {
        return Some((figures.parse::<f64>().ok()? * 10f64.powi(exponent), 1.0, ""));
    }
    let (whole, decimals) = figures.split_once('.').unwrap_or((figures, ""));
    let is_grouped = whole.split(',').skip(1).all(|group| group.len() == 3);
    let number = figures
        .replace(',', "")
        .parse()
        .ok()
        .filter(|_| is_grouped && whole.starts_with(|c: char| c.is_ascii_digit()))?;
    Some((number, 0.1f64.powi(decimals.len() as i32), suffix))
}

/// A number below a hundred in words, and how many tokens it takes.
pub(crate) fn spelt(words: &[&str]) -> Option<(f64, usize)> {
    // "A million", "half a million".
    match *words {
        ["a", scale, ..] if SCALES.iter().any(|(name, _)| *name == scale) => return Some((1.0, 1)),
        ["half", "a", ..] => return spelt(&words[1..]).map(|_| (0.5, 2)),
        _ => {}
    }
    let position = |list: &[&str], at: usize| list.iter().position(|word| Some(word) == words.get(at));
    if let Some(small) = position(&SMALL, 0) {
        return Some((small as f64, 1));
    }
    let tens = (position(&TENS, 0)? + 2) * 10;
    let next = if words.get(1) == Some(&"-") { 2 } else { 1 };
    Some(match position(&SMALL, next).filter(|ones| (1..10).contains(ones)) {
        Some(ones) => ((tens + ones) as f64, next + 1),
        None => (tens as f64, 1),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_numbers_with_their_bounds_and_units() {
        let number =
            |source| read(&Text::new(source), 0).map(|(amount, _)| (amount.value.to_string(), amount.bound));
        assert_eq!(number("18,500 people"), Some(("18500".into(), Equal)));
        assert_eq!(number("more than twenty-one"), Some(("21".into(), Greater)));
        assert_eq!(number("4.6k"), Some(("4600".into(), Equal)));
        assert_eq!(number("two and a half kilograms"), Some(("2.5".into(), Equal)));
        assert_eq!(number("one of them"), None);
        assert_eq!(read(&Text::new("250g"), 0).unwrap().0.unit.unwrap().factor, 0.001);
    }
}
