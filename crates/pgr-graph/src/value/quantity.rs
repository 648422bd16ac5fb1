//! A number as people write it, with its sign, grouping, currency, scale and unit.

use super::{LONGEST_VALUE, Unit};

const MINUS: [char; 5] = ['-', '−', '–', '‒', '‑'];
/// What may group digits, whatever the decimal mark.
const GAPS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];
/// A double holds every whole number of this many digits.
const EXACT_DIGITS: usize = 15;

/// An amount with its unit.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Quantity {
    /// As written: 1.5 in `$1.5M`.
    pub amount: f64,
    /// With its scale: USD millions in `$1.5M`.
    pub unit: Option<Unit>,
    /// The place of the last written digit: 0.1 in `$1.5M`.
    pub step: f64,
}

impl Quantity {
    /// Reads a quantity with a decimal point, if the whole text is one.
    ///
    /// ```
    /// use pgr_graph::{Quantity, Unit};
    ///
    /// let price = Quantity::parse("$1.5M").unwrap();
    /// assert_eq!((price.amount, price.unit, price.step), (1.5, Unit::parse("USD millions"), 0.1));
    /// assert_eq!(Quantity::parse("(1,200)").unwrap().amount, -1200.0);
    /// assert_eq!(Quantity::parse("01730"), None);
    /// ```
    pub fn parse(text: &str) -> Option<Self> {
        Self::with_mark(text, '.')
    }

    /// `mark` is the decimal mark: a point or a comma.
    pub(crate) fn with_mark(text: &str, mark: char) -> Option<Self> {
        let text = text.trim();
        if text.len() > LONGEST_VALUE {
            return None;
        }
        Self::single(text, mark).or_else(|| Self::in_two_parts(text, mark))
    }

    fn single(text: &str, mark: char) -> Option<Self> {
        let first_digit = text.find(|c: char| c.is_ascii_digit())?;
        let has_bare_mark =
            text[..first_digit].strip_suffix(mark).is_some_and(|s| !s.ends_with(char::is_alphabetic));
        let (before, rest) = text.split_at(first_digit - usize::from(has_bare_mark));
        let (digits, after) = rest.split_at(digits_len(rest));
        let (power, after) = exponent(after);
        let (amount, step) = number(digits, power, mark)?;
        if before.is_empty() && after.is_empty() {
            return Some(Self { amount, unit: None, step });
        }
        let is_decade = after == "s" && digits.len() == 4 && digits.ends_with('0');
        let (is_negative, before, after) = without_sign(before, after).filter(|_| !is_decade)?;
        let unit = match (before.trim(), after.trim()) {
            ("", "") => None,
            ("", after) => Some(Unit::parse(after)?),
            (before, after) => Some(money(before, after)?),
        };
        Some(Self { amount: if is_negative { 0.0 - amount } else { amount }, unit, step })
    }

    /// `5 ft 11 in` or `2h 30m`, in the smaller unit.
    fn in_two_parts(text: &str, mark: char) -> Option<Self> {
        let unit_start = text.find(|c: char| !c.is_ascii_digit()).filter(|at| *at > 0)?;
        let (large, small) =
            text.split_at(unit_start + text[unit_start..].find(|c: char| c.is_ascii_digit())?);
        let large = Self::single(&large.trim().replace('\'', "ft"), mark)?;
        let large_unit = large.unit.filter(|unit| unit.dimension().is_some())?;
        let small =
            small.strip_prefix('0').filter(|rest| rest.starts_with(char::is_numeric)).unwrap_or(small);
        let small = match small.strip_suffix('m').filter(|_| large_unit.dimension() == Some("duration")) {
            Some(minutes) => Self::single(&format!("{minutes}min"), mark)?,
            None => Self::single(small, mark)?,
        };
        let small_unit = small.unit.as_ref().filter(|unit| unit.dimension().is_some())?;
        let size = large_unit.convert(1.0, small_unit).filter(|size| *size > small.amount.max(1.0))?;
        Some(Self { amount: large.amount * size + small.amount, ..small })
    }
}

/// The length of the digits that start `text`, with the marks among them.
fn digits_len(text: &str) -> usize {
    let mut chars = text.char_indices().peekable();
    while let Some((at, c)) = chars.next() {
        let is_inner_mark = (matches!(c, '.' | ',') || GAPS.contains(&c))
            && chars.peek().is_some_and(|(_, next)| next.is_ascii_digit());
        if !c.is_ascii_digit() && !is_inner_mark {
            return at;
        }
    }
    text.len()
}

/// The power of ten that the text starts with, and the rest.
fn exponent(text: &str) -> (i32, &str) {
    let scientific = text.strip_prefix(['e', 'E']).and_then(|rest| {
        let end = rest.find(|c: char| !c.is_ascii_digit() && c != '+' && c != '-').unwrap_or(rest.len());
        Some((rest[..end].parse::<i16>().ok()?.into(), &rest[end..]))
    });
    scientific.unwrap_or((0, text))
}

/// The amount, and the place of its last digit.
fn number(digits: &str, power: i32, mark: char) -> Option<(f64, f64)> {
    let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
    if let Some(separator) = whole.chars().find(|c| !c.is_ascii_digit()) {
        let groups: Vec<&str> = whole
            .split(|c: char| c == separator || (c.is_whitespace() && separator.is_whitespace()))
            .collect();
        let [first, middle @ .., last] = &groups[..] else { return None };
        // India groups by two above the thousands.
        let is_even = |size| first.len() <= size && middle.iter().all(|group| group.len() == size);
        if first.is_empty() || last.len() != 3 || !(is_even(3) || (separator == ',' && is_even(2))) {
            return None;
        }
        return number(&[&groups.concat(), fraction].join(&mark.to_string()), power, mark)
            .filter(|_| groups.iter().all(|group| group.bytes().all(|byte| byte.is_ascii_digit())));
    }
    // A leading zero marks a code, and so does a run of digits that rounding would make equal to another.
    let is_code = (whole.len() > 1 && whole.starts_with('0'))
        || (fraction.is_empty() && whole.trim_end_matches('0').len() > EXACT_DIGITS);
    if is_code || !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let amount: f64 = match (power, mark) {
        (0, '.') => digits.parse().ok()?,
        _ => format!("{whole}.{fraction}e{power}").parse().ok()?,
    };
    amount.is_finite().then(|| (amount, 10f64.powi(power - fraction.len() as i32)))
}

/// Whether what surrounds the digits makes them negative, and what else it says.
fn without_sign(before: &str, after: &str) -> Option<(bool, String, String)> {
    if before.contains('(') {
        let is_closed = after.contains(')') && !before.contains(MINUS);
        return is_closed.then(|| (true, before.replacen('(', "", 1), after.replacen(')', "", 1)));
    }
    // The hyphen in "EUR-12" makes a code.
    let is_sign = |at: usize| !before[..at].ends_with(char::is_alphabetic);
    Some(match before.find(MINUS) {
        Some(at) if is_sign(at) => (true, before.replacen(MINUS, "", 1), after.to_owned()),
        None if after == "-" => (true, before.to_owned(), String::new()),
        _ => {
            // "a 13-inch screen"
            let unit = after.strip_prefix('-').filter(|unit| unit.len() > 1).unwrap_or(after);
            (false, before.replacen('+', "", 1), unit.to_owned())
        }
    })
}

/// The unit of `$5`, `$5M`, `$5/month` or `$5 million CAD`.
fn money(before: &str, after: &str) -> Option<Unit> {
    let currency = Unit::parse(before).filter(Unit::is_currency)?;
    let named_again =
        || Unit::parse(after).filter(|unit| unit.is_currency() && (before == "$" || *unit == currency));
    let apart = || Unit::parse(&format!("{before} {after}"));
    if after.is_empty() { Some(currency) } else { apart().or_else(named_again) }
}
