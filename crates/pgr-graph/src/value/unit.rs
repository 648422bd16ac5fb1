//! Units of measure, currencies and scales.

use std::collections::HashMap;
use std::fmt;
use std::sync::LazyLock;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Each power of ten with its words, of which the first is printed.
const SCALES: [(i32, &[&str]); 6] = [
    (3, &["thousands", "thousand", "k", "000s", "'000", "'000s", "000"]),
    (5, &["lakhs", "lakh"]),
    (6, &["millions", "million", "mn", "mln", "mio", "mil"]),
    (7, &["crores", "crore"]),
    (9, &["billions", "billion", "bn", "bln"]),
    (12, &["trillions", "trillion", "tn", "trn"]),
];

/// Letters that are scales beside a currency, where they cannot be metres or tonnes.
const MONEY_SCALES: [(i32, &str); 4] = [(6, "m"), (6, "mm"), (9, "b"), (12, "t")];

const LONGEST_UNIT: usize = 60;

/// A line of `data/units.txt`.
#[derive(Debug, PartialEq)]
struct Measure {
    dimension: &'static str,
    /// `amount * factor + offset` is in the dimension's base unit.
    factor: f64,
    offset: f64,
    spellings: Vec<&'static str>,
    /// How many of the first spellings are looked for in prose.
    in_prose: usize,
}

impl Measure {
    fn read(line: &'static str) -> Option<Self> {
        let (size, spellings) = line.split_once(':')?;
        let entries = |text: &'static str| text.split(['|', ';']).map(str::trim).filter(|s| !s.is_empty());
        let mut size = size.split_whitespace();
        Some(Self {
            dimension: size.next()?,
            factor: size.next()?.parse().ok()?,
            offset: size.next().map_or(Ok(0.0), str::parse).ok()?,
            spellings: entries(spellings).collect(),
            in_prose: entries(spellings.split(';').next()?).count(),
        })
    }

    fn find(text: &str) -> Option<&'static Self> {
        let text = text.replace(' ', "");
        // The case of one letter matters: 5G is no weight.
        let in_any_case = || BY_SPELLING.1.get(&text.to_lowercase()).filter(|_| text.len() > 1);
        BY_SPELLING.0.get(&text).or_else(in_any_case).copied()
    }

    /// A currency is a dimension of its own, named after its code.
    fn is_currency(&self) -> bool {
        self.dimension.len() == 3
    }
}

static MEASURES: LazyLock<Vec<Measure>> = LazyLock::new(|| {
    let lines = include_str!("../../data/units.txt").lines();
    lines.filter(|line| !line.starts_with('#')).filter_map(Measure::read).collect()
});

type Spellings = HashMap<String, &'static Measure>;

/// Without spaces: as written, and in lower case.
static BY_SPELLING: LazyLock<(Spellings, Spellings)> = LazyLock::new(|| {
    let all = || {
        let measures = MEASURES.iter().rev();
        measures
            .flat_map(|measure| measure.spellings.iter().map(move |text| (text.replace(' ', ""), measure)))
    };
    (all().collect(), all().map(|(text, measure)| (text.to_lowercase(), measure)).collect())
});

/// The spellings that are looked for in prose, each with its dimension and its size in the base unit.
pub fn units_in_prose() -> impl Iterator<Item = (&'static str, &'static str, f64)> {
    MEASURES.iter().flat_map(|measure| {
        measure.spellings[..measure.in_prose].iter().map(|text| (*text, measure.dimension, measure.factor))
    })
}

/// What a number counts: `kg`, `%`, `USD millions`, `EUR/month`, or a bare scale such as `thousands`.
#[derive(Clone, Debug, PartialEq)]
pub struct Unit {
    measure: Option<&'static Measure>,
    /// A power of ten.
    scale: i32,
    per: Option<&'static Measure>,
}

impl Unit {
    pub(crate) const ONE: Self = Self { measure: None, scale: 0, per: None };

    /// Reads a unit, if the whole text is one.
    ///
    /// ```
    /// use pgr_graph::Unit;
    ///
    /// assert_eq!(Unit::parse("$M"), Unit::parse("millions of dollars"));
    /// assert_eq!(Unit::parse("$M").unwrap().to_string(), "USD millions");
    /// ```
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        if text.is_empty() || text.len() > LONGEST_UNIT {
            return None;
        }
        let rate = || {
            let (amount, per) =
                ["/", " per ", " a ", " an "].iter().find_map(|mark| text.split_once(mark))?;
            let amount = Self::scaled(amount.trim()).filter(|unit| unit.measure.is_some())?;
            Some(Self { per: Some(Measure::find(per)?), ..amount })
        };
        Self::scaled(text).or_else(rate).or_else(|| Self::scaled(text.strip_suffix('.')?))
    }

    /// A measure, a scale, or the two in either order.
    fn scaled(text: &str) -> Option<Self> {
        let unit = |measure, scale| Some(Self { measure, scale, per: None });
        if let Some(measure) = Measure::find(text) {
            return unit(Some(measure), 0);
        }
        let capital = [(6, "M"), (9, "B"), (12, "T")].iter().find(|(_, letter)| *letter == text);
        if let Some(scale) = scale_of(text).or(capital.map(|(scale, _)| *scale)) {
            return unit(None, scale);
        }
        text.char_indices().skip(1).find_map(|(at, _)| {
            let (first, second) = text.split_at(at);
            let is_apart = first.ends_with(' ');
            let first = first.trim_end_matches([' ', ',']);
            let second = ["of ", "in "].iter().find_map(|word| second.strip_prefix(word)).unwrap_or(second);
            [(first, second), (second, first)].into_iter().find_map(|(measure, scale)| {
                let measure = Measure::find(measure).filter(|measure| is_apart || measure.is_currency())?;
                let letter = || {
                    let found = MONEY_SCALES.iter().find(|(_, letter)| letter.eq_ignore_ascii_case(scale));
                    found.filter(|_| measure.is_currency()).map(|(scale, _)| *scale)
                };
                unit(Some(measure), scale_of(scale).or_else(letter)?)
            })
        })
    }

    /// `amount` of this unit, in the unit `to`. `None` across dimensions and currencies.
    ///
    /// A bare scale converts to and from anything, by its scale alone. A price need not say what it is
    /// for: `USD` converts to and from `USD/month`.
    ///
    /// ```
    /// use pgr_graph::Unit;
    ///
    /// let unit = |text| Unit::parse(text).unwrap();
    /// assert_eq!(unit("g").convert(2.0, &unit("mg")), Some(2000.0));
    /// assert_eq!(unit("EUR").convert(2.0, &unit("USD")), None);
    /// ```
    pub fn convert(&self, amount: f64, to: &Unit) -> Option<f64> {
        let shift =
            self.measure.zip(to.measure).map_or(0.0, |(from, to)| (from.offset - to.offset) / to.factor);
        let converted = self.convert_difference(amount, to)?;
        // Rounding at the size of the shift leaves 32 °F as 0 °C exactly.
        Some(if shift == 0.0 { converted } else { ((converted + shift) * 1e10).round() / 1e10 })
    }

    /// The same for a gap or a tolerance: 5 °C more is 9 °F more.
    pub fn convert_difference(&self, amount: f64, to: &Unit) -> Option<f64> {
        if self == to {
            return Some(amount);
        }
        let ratio = |a: &Measure, b: &Measure| (a.dimension == b.dimension).then_some(a.factor / b.factor);
        let size = match (self.measure.zip(to.measure), self.per, to.per) {
            (None, ..) => 1.0,
            (Some((from, to)), Some(from_per), Some(to_per)) => ratio(from, to)? / ratio(from_per, to_per)?,
            (Some((from, to)), None, None) => ratio(from, to)?,
            (Some((from, to)), ..) => ratio(from, to).filter(|_| from.is_currency())?,
        };
        let converted = amount * size * 10f64.powi(self.scale - to.scale);
        // Fifteen digits hide the noise of the arithmetic.
        format!("{converted:.14e}").parse().ok().filter(|number: &f64| number.is_finite())
    }

    /// What it measures, such as `mass`, `duration`, `percent` or `usd`. A bare scale has no dimension.
    pub fn dimension(&self) -> Option<&'static str> {
        self.measure.map(|measure| measure.dimension)
    }

    /// Whether it is an amount of money.
    pub fn is_currency(&self) -> bool {
        self.measure.is_some_and(Measure::is_currency)
    }

    /// Its scale: a million for `USD millions`, and 1 for `kg`.
    pub fn scale(&self) -> f64 {
        10f64.powi(self.scale)
    }

    /// The unit without its scale: `USD` for `USD millions`, and none for `thousands`.
    pub fn unscaled(&self) -> Option<Self> {
        self.measure.map(|_| Self { scale: 0, ..*self })
    }

    /// This unit, with whatever it leaves unsaid taken from `other`.
    pub(crate) fn filled_from(&self, other: &Self) -> Self {
        Self {
            measure: self.measure.or(other.measure),
            scale: if self.scale == 0 { other.scale } else { self.scale },
            per: self.per.or(other.per),
        }
    }
}

fn scale_of(word: &str) -> Option<i32> {
    let is_among = |words: &[&str]| words.iter().any(|known| known.eq_ignore_ascii_case(word));
    SCALES.iter().find(|(_, words)| is_among(words)).map(|(scale, _)| *scale)
}

/// A form that [`Unit::parse`] reads back.
impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scale = SCALES.iter().find(|(scale, _)| *scale == self.scale).map(|(_, words)| words[0]);
        let words = Vec::from_iter(self.measure.map(|measure| measure.spellings[0]).into_iter().chain(scale));
        f.write_str(&words.join(" "))?;
        self.per.map_or(Ok(()), |per| write!(f, "/{}", per.spellings[0]))
    }
}

impl Serialize for Unit {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(self)
    }
}

impl<'a> Deserialize<'a> for Unit {
    fn deserialize<D: Deserializer<'a>>(input: D) -> Result<Self, D::Error> {
        Self::parse(&String::deserialize(input)?).ok_or_else(|| serde::de::Error::custom("unknown unit"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_means_its_own_line_and_every_unit_prints_as_it_parses() {
        for measure in MEASURES.iter() {
            for spelling in &measure.spellings {
                assert_eq!(Measure::find(spelling), Some(measure), "{spelling}");
            }
            for scale in SCALES.iter().map(|(scale, _)| *scale).chain([0]) {
                let unit = Unit { measure: Some(measure), scale, per: None };
                assert_eq!(Unit::parse(&unit.to_string()), Some(unit));
            }
        }
    }
}
