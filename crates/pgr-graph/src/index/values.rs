//! Each node's date or number, and the nodes in order of value.

use std::sync::Arc;

use super::column::{Column, ColumnWriter, partition_point};
use super::container::{Checked, Container, Damaged, Sections};
use crate::spill::PairSorter;
use crate::value::FLOAT_NOISE;
use crate::value::code::{self, Code, DATE, NONE, encode};
use crate::{Date, NodeId, Value};

fn decode(code: Code) -> Checked<Option<Value>> {
    if code.0 == NONE { Ok(None) } else { code::decode(code).map(Some).ok_or(Damaged) }
}

/// The ranges of codes, ends included, outside which nothing matches `claimed`.
fn ranges(claimed: &Value) -> impl Iterator<Item = (Code, Code)> {
    let number = match *claimed {
        Value::Number(number) => Some(number).filter(|number| number.is_finite()),
        Value::Date(date) => date.month.is_none().then_some(date.year.into()),
    };
    let numbers = number.map(|number| {
        let noise = 2.0 * FLOAT_NOISE * number.abs();
        (encode(Value::Number(number - noise)), encode(Value::Number(number + noise)))
    });
    let dates = claimed.as_date().map(|date| {
        let last =
            Date { month: date.month.or(Some(12)), day: date.month.and(date.day).or(Some(31)), ..date };
        (encode(Value::Date(date)), encode(Value::Date(last)))
    });
    numbers.into_iter().chain(dates)
}

pub(super) struct Values {
    kinds: Column,
    bits: Column,
    sorted: Column,
}

impl Values {
    pub(super) fn open(container: &Arc<Container>) -> Checked<Self> {
        Ok(Self {
            kinds: Column::open(container, "values.kinds")?,
            bits: Column::open(container, "values.bits")?,
            sorted: Column::open(container, "values.sorted")?,
        })
    }

    fn code(&self, node: u64) -> Checked<Code> {
        let kind = self.kinds.get(node)?;
        Ok((kind, if kind == NONE { 0 } else { self.bits.get(node)? }))
    }

    pub(super) fn get(&self, node: NodeId) -> Checked<Option<Value>> {
        decode(self.code(node.0)?)
    }

    /// Numbers before dates, and then by value.
    pub(super) fn find(&self, claimed: &Value, limit: usize) -> Checked<Vec<NodeId>> {
        let mut found = Vec::new();
        for (first, last) in ranges(claimed) {
            let start =
                partition_point(0..self.sorted.len(), |at| Ok(self.code(self.sorted.get(at)?)? < first))?;
            for at in start..self.sorted.len() {
                let node = self.sorted.get(at)?;
                let code = self.code(node)?;
                if code > last || found.len() == limit {
                    break;
                }
                if decode(code)?.is_some_and(|stored| claimed.matches(&stored) == Some(true)) {
                    found.push(NodeId(node));
                }
            }
        }
        Ok(found)
    }
}

/// Takes the values of all nodes, in order.
pub(super) struct ValuesWriter {
    kinds: ColumnWriter,
    bits: ColumnWriter,
    /// The bits and nodes of the numbers, and of the dates.
    by_kind: [PairSorter; 2],
}

impl ValuesWriter {
    pub(super) fn new(out: &Sections, memory: usize) -> Self {
        let by_kind = [(); 2].map(|()| PairSorter::new(out.scratch(), memory / 2));
        Self { kinds: ColumnWriter::new(out), bits: ColumnWriter::new(out), by_kind }
    }

    pub(super) fn push(&mut self, value: Option<Value>) {
        let (kind, bits) = value.map_or((NONE, 0), encode);
        if kind != NONE {
            self.by_kind[usize::from(kind == DATE)].push(bits, self.kinds.len());
        }
        self.kinds.push(kind);
        self.bits.push(bits);
    }

    pub(super) fn finish(self, out: &Sections) {
        let mut sorted = ColumnWriter::new(out);
        self.by_kind.into_iter().flat_map(PairSorter::sorted).for_each(|(_, node)| sorted.push(node));
        self.kinds.finish(out, "values.kinds");
        self.bits.finish(out, "values.bits");
        sorted.finish(out, "values.sorted");
    }
}
