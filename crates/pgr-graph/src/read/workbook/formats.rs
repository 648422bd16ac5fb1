//! What a cell's number format adds to its number.

use crate::Unit;
use crate::read::conventions;

/// A code has no more digits than this.
const MOST_ZEROS: usize = 20;

#[derive(Default)]
pub(super) enum Format {
    #[default]
    Plain,
    /// `0.0%` shows 0.125 as 12.5%.
    Percent,
    /// `00000` shows 1730 as 01730.
    Padded(usize),
    /// `[$€-407]0.00` or `0.0 "kg"`.
    Unit(String),
    /// `d-mmm-yy`, with or without a time.
    Day,
    /// `mmm-yy`, under which the stored day means nothing.
    Month,
    /// `yyyy`.
    Year,
}

impl Format {
    pub(super) fn of(code: &str) -> Self {
        let code = code.split(';').next().unwrap_or_default();
        // `_x` leaves room for a character, and `*x` repeats it.
        let (mut pattern, mut literal, mut chars) = (String::new(), String::new(), code.chars());
        while let Some(c) = chars.next() {
            match c {
                '"' => literal.extend(chars.by_ref().take_while(|c| *c != '"')),
                '\\' => literal.extend(chars.next()),
                '_' | '*' => _ = chars.next(),
                '[' => {
                    let inside: String = chars.by_ref().take_while(|c| *c != ']').collect();
                    literal.extend(inside.strip_prefix('$').and_then(|currency| currency.split('-').next()));
                }
                '$' | '€' | '£' | '¥' | '₹' => literal.push(c),
                _ => pattern.push(c),
            }
        }
        let (literal, pattern) = (literal.trim(), pattern.trim());
        // A comma at the end divides what is shown by a thousand, so the unit beside it is not the stored one.
        let unit = Unit::parse(literal).filter(|_| !pattern.ends_with(','));
        let shows = |letter: char| pattern.contains([letter, letter.to_ascii_uppercase()]);
        if pattern.contains('%') {
            Self::Percent
        } else if shows('d') || (shows('y') && shows('h')) {
            Self::Day
        } else if shows('y') {
            if shows('m') { Self::Month } else { Self::Year }
        } else if unit.is_some() {
            Self::Unit(literal.to_owned())
        } else if (2..=MOST_ZEROS).contains(&pattern.len()) && pattern.bytes().all(|byte| byte == b'0') {
            Self::Padded(pattern.len())
        } else {
            Self::Plain
        }
    }

    pub(super) fn shows_date(&self) -> bool {
        matches!(self, Self::Day | Self::Month | Self::Year)
    }

    /// An ISO date without the parts that are not shown.
    pub(super) fn shorten(&self, date: String) -> String {
        let len = match self {
            Self::Month => "2024-01".len(),
            Self::Year => "2024".len(),
            _ => return date,
        };
        date.get(..len).filter(|_| date[len..].starts_with('-')).unwrap_or(&date).to_owned()
    }

    pub(super) fn spell(&self, number: f64, decimal_comma: bool) -> String {
        // Excel shows 15 digits, which hides the noise that its arithmetic leaves.
        let shown = |number: f64| {
            conventions::spelt(format!("{number:.14e}").parse().unwrap_or(number), decimal_comma)
        };
        match self {
            Self::Percent => format!("{}%", shown(number * 100.0)),
            Self::Padded(width) if number.fract() == 0.0 && number >= 0.0 => format!("{number:0width$}"),
            Self::Unit(symbol) if matches!(symbol.as_str(), "$" | "€" | "£") => {
                format!("{}{symbol}{}", if number < 0.0 { "-" } else { "" }, shown(number.abs()))
            }
            Self::Unit(unit) => format!("{} {unit}", shown(number)),
            _ => shown(number),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_spelt_with_what_its_format_shows() {
        for (code, number, expected) in [
            ("0.0%", 0.07, "7%"),
            ("0.0\"%\"", 7.0, "7 %"),
            ("00000", 1730.0, "01730"),
            ("#,##0.00\\ [$€-407];[Red]-#,##0.00", -5.5, "-€5.5"),
            ("_(\"$\"* #,##0_)", 12.0, "$12"),
            ("0.0,,\"M\"", 1_500_000.0, "1500000"),
            ("General", 0.1 + 0.2, "0.3"),
        ] {
            assert_eq!(Format::of(code).spell(number, false), expected, "{code}");
        }
    }
}
