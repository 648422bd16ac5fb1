//! Columns of numbers: their decimal mark, and the one unit that they are stored in.

use rayon::prelude::*;

use super::typing::{Conventions, Typed, Values};
use crate::value::plain_number;
use crate::{Quantity, Unit, Value};

/// A column with more units than this keeps only the first as candidates for its own.
const MOST_UNITS: usize = 32;

pub(super) fn in_either_mark(text: &str) -> Option<Quantity> {
    Quantity::with_mark(text, '.').or_else(|| Quantity::with_mark(text, ','))
}

pub(super) fn is_likely(column: &Typed) -> bool {
    // "1,2" beside "1,2,3" is a list.
    let is_list = |text: &str| {
        text.matches(',').count() > 1
            && text.split(',').all(|item| item.parse::<u16>().is_ok() && item.len() < 3)
    };
    !column.texts().any(is_list) && column.share(|_, text| in_either_mark(text).is_some()) > 0.5
}

/// How many cells are numbers only with a decimal point, and how many only with a comma.
fn marks_shown(column: &Typed) -> [usize; 2] {
    let mut shown = [0, 0];
    for text in column.texts().filter(|text| text.contains(['.', ','])) {
        // Only three digits after a point could be thousands.
        let is_plain = plain_number(text).is_some() && text.rfind('.') != text.len().checked_sub(4);
        match if is_plain {
            [true, false]
        } else {
            ['.', ','].map(|mark| Quantity::with_mark(text, mark).is_some())
        } {
            [true, false] => shown[0] += 1,
            [false, true] => shown[1] += 1,
            _ => {}
        }
    }
    shown
}

/// The decimal mark, if the table's numbers show one and not the other.
pub(super) fn mark_of_table(columns: &[Typed]) -> Option<char> {
    let numeric = columns.par_iter().filter(|column| !column.title.is_code());
    let shown = numeric.map(|column| (column, marks_shown(column)));
    let shown = shown.filter(|(column, shown)| *shown != [0, 0] && is_likely(column));
    match shown.map(|(_, own)| own).reduce(|| [0, 0], |all, own| [all[0] + own[0], all[1] + own[1]]) {
        [points, 0] if points > 0 => Some('.'),
        [0, commas] if commas > 0 => Some(','),
        _ => None,
    }
}

/// `titled` is the unit of a cell that names none.
pub(super) fn read(column: &Typed, titled: Option<Unit>, conventions: Conventions) -> Values {
    let mut notes = Vec::new();
    let mark = mark(column, conventions, &mut notes);
    let is_typed_by_hand = conventions.source.stores_numbers && mark == '.';
    let parse = |text| if is_typed_by_hand { in_either_mark(text) } else { Quantity::with_mark(text, mark) };

    let mut units: Vec<(Unit, usize)> = Vec::new();
    let marked = column
        .filled()
        .filter(|(_, text, _)| !text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.'));
    for (unit, rows) in marked.filter_map(|(_, text, rows)| Some((parse(text)?.unit?, rows))) {
        match units.iter().position(|(known, _)| *known == unit) {
            Some(at) => units[at].1 += rows,
            None if units.len() < MOST_UNITS => units.push((unit, rows)),
            None => {}
        }
    }
    let (metres, meant) = (Unit::parse("m"), meaning_of_m(column, titled.as_ref(), &units));
    let mended = |unit: Unit| meant.clone().filter(|_| Some(&unit) == metres.as_ref()).unwrap_or(unit);
    let measures: Vec<(Unit, usize)> =
        units.into_iter().filter_map(|(unit, rows)| Some((mended(unit).unscaled()?, rows))).collect();
    let commonest = measures.iter().rev().max_by_key(|(_, rows)| *rows).map(|(unit, _)| unit);
    // Among "10 mg" and "2 g", nobody knows what "40" is.
    let is_bare_clear = titled.is_some() || measures.iter().all(|(unit, _)| Some(unit) == commonest);
    let unit = match (titled, commonest) {
        (Some(titled), Some(own)) if own.convert(1.0, &titled).is_some() => Some(titled.filled_from(own)),
        (Some(titled), _) if column.is_given => Some(titled),
        (titled, own) => own.cloned().or(titled),
    };

    let stored = unit.clone().unwrap_or(Unit::ONE);
    let value = |text| {
        let Quantity { amount, unit: written, .. } = parse(text)?;
        let Some(written) = written.map(&mended) else { return is_bare_clear.then_some(amount) };
        // Under "USD millions", "$750" is 750.
        let is_own = written.unscaled() == stored.unscaled() || written.is_currency();
        if is_own { written.filled_from(&stored) } else { written }.convert(amount, &stored)
    };
    Values {
        values: column.cells.distinct().map(|text| value(text).map(Value::Number)).collect(),
        unit,
        notes,
    }
}

fn mark(column: &Typed, conventions: Conventions, notes: &mut Vec<String>) -> char {
    if conventions.options.decimal_comma {
        return ',';
    }
    let [points, commas] = marks_shown(column);
    let marked = column.texts().find(|text| text.contains(['.', ',']) && in_either_mark(text).is_some());
    let Some(example) = marked.filter(|_| !conventions.source.stores_numbers) else { return '.' };
    if commas > points || (commas == points && conventions.decimal_mark == Some(',')) {
        notes.push("its numbers were read with a decimal comma".to_owned());
        return ',';
    }
    if points == 0 && conventions.decimal_mark.is_none() && conventions.source.favours_decimal_comma {
        notes.push(format!(
            "{example} was read with a point as the decimal mark; --decimal-comma reads a comma"
        ));
    }
    '.'
}

/// What "1.5m" counts, if not metres.
fn meaning_of_m(column: &Typed, titled: Option<&Unit>, units: &[(Unit, usize)]) -> Option<Unit> {
    let others = || units.iter().map(|(unit, _)| unit).chain(titled);
    if column.title.is_duration() || others().any(|unit| unit.dimension() == Some("duration")) {
        return Unit::parse("min");
    }
    let is_scaled = others().any(|unit| unit.dimension().is_none() || unit.is_currency());
    Unit::parse("millions").filter(|_| (is_scaled || column.title.is_amount()) && !column.title.is_length())
}
