//! A value inside a longer cell: the 2.2 inches of "2.2 inches, 15.0 cm2", or the date of "4 May 1951, Dunmore".

use pgr_english::reader::Fact;
use pgr_graph::{ColumnKind, GraphError, Unit};
use pgr_program::Term;

use super::Ways;
use super::values::Words;
use crate::claim::Test;
use crate::link::amounts::{self, Amount, Bound};
use crate::link::{overlap, periods};

/// A column with more cells than these is not looked through.
const MOST_CELLS: usize = 40;
/// Values of one cell that are tried.
const MOST_VALUES: usize = 8;

impl Words<'_> {
    /// A test for each value of the right kind in the column's cells, and whether it is a guess. Only the one such
    /// value of a lone cell can refute.
    pub(super) fn packed(&self, fact: &Fact, column: usize) -> Result<Ways<(Test, bool)>, GraphError> {
        let cells = &self.sheet.contents(column)?.cells;
        // "1500 mAh" is no year.
        let is_measure =
            |amount: &Amount| amount.unit.as_ref().is_some_and(|unit| unit.dimension().is_some());
        let period = periods::read(self.text(fact), None, false);
        let period = period.filter(|_| !self.amount(fact).is_some_and(|amount| is_measure(&amount)));
        let is_code = self.sheet.columns[column].about.kind == ColumnKind::Code;
        let amount =
            self.amount(fact).filter(|amount| period.is_none() && !amount.is_incidental && !amount.is_factor);
        let mut tests = Vec::new();
        for cell in cells.iter().filter(|_| cells.len() <= MOST_CELLS) {
            let (amounts, mut dates) = (amounts::read(&cell.name), periods::within(&cell.name));
            dates.retain(|(span, _)| {
                !amounts.iter().any(|own| is_measure(own) && own.span.start == span.start)
            });
            let spans = Vec::from_iter(dates.iter().map(|(span, _)| span.clone()));
            dates.dedup_by(|a, b| a.1 == b.1);
            let holds = |words: &str, value, test: Test| Test::Holds {
                words: words.to_owned(),
                value,
                test: test.into(),
            };
            if let Some(period) = &period {
                let test = |(span, date): &(_, String)| {
                    holds(&cell.name[Clone::clone(span)], Term::Constant(vec![date.clone()]), period.clone())
                };
                tests.extend(dates.iter().take(MOST_VALUES).map(test));
            } else if let Some(said) = &amount {
                let own = amounts
                    .into_iter()
                    .filter(|own| !is_code || is_measure(own))
                    .filter(|own| !spans.iter().any(|span| overlap(span, &own.span)));
                let in_years =
                    |own: Amount| Amount { unit: own.unit.clone().or(Unit::parse("years")), ..own };
                let own = own.map(|own| {
                    if cell.name[..own.span.start].trim_end().ends_with("aged") { in_years(own) } else { own }
                });
                let year = |date: &str| date.get(..4)?.parse::<f64>().ok();
                let length = match &dates[..] {
                    [(start, from), (end, to)]
                        if self.is_span_of_time(fact)
                            && cell.name[start.end..end.start].trim().chars().count() == 1 =>
                    {
                        year(to).zip(year(from)).map(|(to, from)| {
                            in_years(Amount {
                                span: start.start..end.end,
                                ..Amount::new(Bound::Exactly, to - from)
                            })
                        })
                    }
                    _ => None,
                };
                let own = own.chain(length);
                let test = |own: Amount| {
                    let value = Term::Value {
                        amount: in_unit_of(&own, said)?,
                        unit: said.unit.as_ref().map(Unit::to_string),
                        tolerance: 0.0,
                    };
                    Some(holds(&cell.name[own.span], value, Test::Amount(said.clone())))
                };
                tests.extend(own.filter_map(test).take(MOST_VALUES));
            }
        }
        let is_alone = tests.len() == 1 && self.sheet.columns[column].rows == 1;
        let is_measured = period.is_some() || amount.is_some_and(|amount| amount.unit.is_some());
        let odds = if is_measured { 2.0 } else { 1.0 } / (tests.len() as f32).sqrt();
        Ok(tests.into_iter().map(|test| (odds, Ok((test, !(is_alone && is_measured))))).collect())
    }
}

/// A number without a unit may be in any.
fn in_unit_of(own: &Amount, said: &Amount) -> Option<f64> {
    match (&own.unit, &said.unit) {
        (Some(from), Some(to)) => from.convert(own.number, to),
        (Some(from), None) => Some(own.number * from.scale()),
        (None, Some(to)) => {
            (to.dimension().is_none() || own.number == said.number).then(|| own.number / to.scale())
        }
        (None, None) => Some(own.number),
    }
}
