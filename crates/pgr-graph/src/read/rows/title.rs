//! What a column's title says about its cells.

use super::is_same_name;
use super::noun::Stem;
use super::typing::Typed;
use crate::Unit;
use crate::name::lower_words;

const IDS: &str = "id uuid guid sku key code ref reference isbn ean upc gtin asin vin serial ticker symbol";
const CODES: &str = "zip zipcode postcode postal phone telephone tel mobile fax version ver firmware barcode pin ssn \
    iban plate fips";
const MONEY: &str = "price cost revenue sales salary income profit budget gross fee funding valuation cap worth \
    earnings spend turnover gdp wage pay rent debt assets ebitda amount balance";
const COUNTS: &str = "count number num qty quantity total population employees headcount staff units users views \
    followers visitors subscribers passengers children score points goals wins losses rank rating stock seats \
    capacity pages value calories age";
const LENGTHS: &str = "length height width depth size screen display diameter radius distance elevation altitude \
    range span wingspan rainfall rain precipitation snowfall snow thickness wheelbase ascent gain reach";
const DURATIONS: &str = "time duration runtime length life warranty delay latency wait term tenure age prep cook \
    lifespan uptime commute period";

/// Spellings that are other words too, each with the words of which a title needs one to make it a unit.
const DOUBTFUL: [(&str, &[&str]); 7] = [
    ("in m nm au", &[LENGTHS]),
    ("s min h d y mo yr sec second", &[DURATIONS]),
    ("c f", &["temp temperature high low point"]),
    ("t ct stone", &["weight mass load payload emissions co capacity"]),
    ("l w v ps bar pa amp ha", &["volume capacity engine tank power voltage pressure current area size"]),
    ("k b t mil try php rub cad sar nok", &[MONEY, COUNTS]),
    (
        "pp mp cent century decade fortnight annum year month week day hour minute foot yard yards bit knot",
        &[],
    ),
];

/// No unit has more words than this.
const UNIT_WORDS: usize = 5;

pub(super) struct Title {
    pub(super) text: String,
    /// In lower case, with a space between them.
    pub(super) words: String,
    /// That of what it speaks of.
    pub(super) stem: Stem,
}

pub(super) fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

/// The column with this title, or else with its words.
pub(super) fn position(columns: &[Typed], title: &str) -> Option<usize> {
    let exact = columns.iter().position(|own| own.title.text == title);
    exact.or_else(|| columns.iter().position(|own| is_same_name(&own.title.text, title)))
}

impl Title {
    pub(super) fn new(text: String) -> Self {
        let words = lower_words(&text);
        Self { stem: Stem::of_title(&words), words, text }
    }

    /// Whether it has one of the words.
    pub(super) fn has(&self, words: &str) -> bool {
        self.words.split(' ').any(|word| is_among(word, words))
    }

    pub(super) fn ends_in(&self, words: &str) -> bool {
        self.words.rsplit(' ').next().is_some_and(|word| is_among(word, words))
    }

    pub(super) fn is_id(&self) -> bool {
        let is_numbered = self.ends_in("no nr number") || self.text.ends_with('#');
        self.ends_in(IDS) || self.words.starts_with("id ") || (is_numbered && !self.has("atomic mass total"))
    }

    pub(super) fn is_code(&self) -> bool {
        self.is_id() || self.ends_in(CODES)
    }

    /// Whether it tells of an amount of money or of things.
    pub(super) fn is_amount(&self) -> bool {
        self.has(MONEY) || self.has(COUNTS)
    }

    pub(super) fn is_length(&self) -> bool {
        self.has(LENGTHS)
    }

    pub(super) fn is_duration(&self) -> bool {
        self.has(DURATIONS) && !self.is_length()
    }

    /// `Weight (kg)`, `price_usd`, `weightKg`, `% change`, `revenue in USD millions`.
    pub(super) fn unit(&self) -> Option<Unit> {
        let text = self.text.replace('_', " ").replace('（', "(").replace('）', ")");
        if text.len() > 200 {
            return None;
        }
        let words = word_spans(&text);
        let mut found: Vec<(usize, Unit)> = Vec::new();
        for (first, &(start, _)) in words.iter().enumerate() {
            let mut ends = words.iter().enumerate().skip(first).take(UNIT_WORDS).rev();
            let unit = ends.find_map(|(last, &(_, end))| {
                let unit = self.unit_between(&text[..start], &text[start..end], &text[end..])?;
                Some((last, unit))
            });
            found.extend(unit.filter(|(last, _)| found.last().is_none_or(|(previous, _)| last > previous)));
        }
        // "Revenue, USD (millions)" has its unit in two parts.
        let (scales, measures): (Vec<Unit>, Vec<Unit>) =
            found.into_iter().map(|(_, unit)| unit).partition(|unit| unit.dimension().is_none());
        match (measures.last(), scales.last()) {
            (Some(measure), Some(scale)) => Some(measure.filled_from(scale)),
            (measure, scale) => measure.or(scale).cloned(),
        }
    }

    fn unit_between(&self, before: &str, text: &str, after: &str) -> Option<Unit> {
        let (before, after, lower) =
            (before.trim().to_lowercase(), after.trim().to_lowercase(), text.to_lowercase());
        // In "price per kg" and "last 30 days" the numbers count something else.
        let is_qualifier = ["per", "/"].iter().any(|word| before.ends_with(word))
            || before.ends_with(|c: char| c.is_ascii_digit())
                && before.rsplit(' ').next().is_some_and(|word| word.parse::<u16>().is_ok_and(|n| n < 1900));
        if is_qualifier || text.contains(['(', ')']) {
            return None;
        }
        let is_bracketed = before.ends_with(['(', '[']) && after.starts_with([')', ']']);
        let is_last = after.starts_with([')', ']', ',', '/', '(', '['])
            || after.split(' ').next().is_none_or(|word| {
                word.is_empty() || is_among(word, "per avg mean min max") || word.parse::<u16>().is_ok()
            });
        let meant = match lower.as_str() {
            "m" | "mm" if self.is_amount() && !self.is_length() => "millions",
            "m" if self.is_duration() => "min",
            "nm" if self.has("torque") => "Nm",
            "pounds" if self.has(MONEY) => "GBP",
            "min" if is_bracketed && self.is_amount() => return None,
            _ => text,
        };
        let doubts = || DOUBTFUL.iter().filter(|(spellings, _)| is_among(&meant.to_lowercase(), spellings));
        let is_borne_out = doubts().any(|(_, hints)| hints.iter().any(|words| self.has(words)));
        if doubts().next().is_some() && !is_bracketed && !(is_borne_out && is_last) {
            return None;
        }
        let in_other_case = || Unit::parse(&lower).or_else(|| Unit::parse(&text.to_uppercase()));
        let unit = Unit::parse(meant).or_else(in_other_case)?;
        let stands_anywhere = unit.is_currency()
            || unit.dimension() == Some("percent")
            || (before.is_empty() && is_among(&lower, "years months weeks days hours minutes miles"));
        (is_last || stands_anywhere).then_some(unit)
    }
}

/// Where each word starts and ends. A hump of camelCase starts a word, and so does a symbol such as `%`.
fn word_spans(text: &str) -> Vec<(usize, usize)> {
    let is_gap = |c: char| c.is_whitespace() || "()[],:-./".contains(c);
    let (mut spans, mut previous): (Vec<(usize, usize)>, char) = (Vec::new(), ' ');
    for (at, c) in text.char_indices() {
        let is_start = is_gap(previous)
            || previous == '%'
            || (previous.is_lowercase() && c.is_uppercase())
            || "%$€£°".contains(c);
        match spans.last_mut() {
            _ if is_gap(c) => {}
            Some((_, end)) if !is_start => *end = at + c.len_utf8(),
            _ => spans.push((at, at + c.len_utf8())),
        }
        previous = c;
    }
    spans
}
