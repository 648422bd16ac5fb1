//! Records that are each a head, a relation and a tail.

use std::borrow::Cow;

use super::{Kind, Node, Tape};
use crate::ReadOptions;
use crate::read::conventions;
use crate::read::header::{self, Columns};
use crate::read::sink::Sink;
use crate::term::Term;

const NESTED: &str = "a value must be a string, a number or a list of them";

/// Remembers what the last row's keys meant, since the next one has the same.
#[derive(Default)]
pub(crate) struct Triples {
    titles: Vec<String>,
    positions: Option<[usize; 3]>,
    is_noted: bool,
}

impl Triples {
    /// Whether the row is a fact rather than a thing.
    pub(crate) fn fits(&mut self, tape: &Tape, row: Node, options: &ReadOptions) -> bool {
        let is_flat = |cell: Node| !tape.is_nested(cell) || is_plain_list(tape, cell);
        self.cells(tape, row, options).is_ok_and(|cells| cells.into_iter().all(is_flat))
            && !self.has_key(tape, row, options)
    }

    /// Whether the row is an object with a key that the user named.
    pub(crate) fn has_key(&mut self, tape: &Tape, row: Node, options: &ReadOptions) -> bool {
        let is_possible = !options.keys.is_empty() && tape.kind(row) == Kind::Object;
        is_possible && header::position_of_any(self.titles_of(tape, row, options), &options.keys).is_some()
    }

    pub(crate) fn read(&mut self, tape: &Tape, row: Node, sink: &mut Sink) -> Result<(), String> {
        let options = sink.file.options;
        let is_object = tape.kind(row) == Kind::Object;
        if is_object && tape.len(row) == 0 {
            return Ok(());
        }
        let [head, relation, tail] = self.cells(tape, row, options)?;
        if let Some(positions) = self.positions.filter(|_| is_object && !self.is_noted) {
            self.is_noted = true;
            for at in (0..self.titles.len()).filter(|at| !positions.contains(at)) {
                sink.file.note(format!("a key that gives no facts: {:?}", self.titles[at]));
            }
        }
        let text = |node| match tape.kind(node) {
            Kind::Number if options.decimal_comma => conventions::spelt(tape.text(node), true).into(),
            _ => Cow::from(tape.text(node)),
        };
        // Null and the empty list are one empty text.
        let texts = |cell| {
            let is_flat = !tape.is_nested(cell) || is_plain_list(tape, cell);
            let alone = (tape.len(cell) == 0).then_some(cell);
            is_flat.then(|| alone.into_iter().chain(tape.items(cell)).map(text)).ok_or(NESTED)
        };
        let one = |cell, what: &str| {
            let text = texts(cell)?.next().filter(|text| tape.len(cell) < 2 && !text.is_empty());
            text.ok_or_else(|| format!("the {what} must be one value that is not empty"))
        };
        let (head, relation) = (one(head, "head")?, one(relation, "relation")?);
        texts(tail)?.for_each(|tail| sink.cell(Term::Text(&head), &relation, &tail));
        Ok(())
    }

    fn cells(&mut self, tape: &Tape, row: Node, options: &ReadOptions) -> Result<[Node; 3], String> {
        let positions = match tape.kind(row) {
            Kind::List => {
                let columns = options.columns.as_ref().and_then(header::numbered);
                columns.or_else(|| (tape.len(row) == 3).then(Columns::default)).map(|found| found.positions)
            }
            Kind::Object => {
                self.titles_of(tape, row, options);
                Some(self.positions.ok_or_else(|| {
                    let advice = "call three of them head, relation and tail, or give --columns or --key";
                    format!("the keys are {:?}; {advice}", self.titles)
                })?)
            }
            _ => return Err("a row is an object, or an array of head, relation and tail".to_owned()),
        };
        match positions.map(|positions| positions.map(|at| tape.items(row).nth(at))) {
            Some([Some(head), Some(relation), Some(tail)]) => Ok([head, relation, tail]),
            _ => Err("expected 3 items: head, relation and tail".to_owned()),
        }
    }

    fn titles_of(&mut self, tape: &Tape, object: Node, options: &ReadOptions) -> &[String] {
        let keys = tape.members(object).map(|(key, _)| key);
        if !keys.clone().eq(&self.titles) {
            let titles = Vec::from_iter(keys.map(str::to_owned));
            let columns = match &options.columns {
                Some(wanted) => header::titled(&titles, wanted),
                None => header::in_any_order(&titles),
            };
            *self = Self { titles, positions: columns.map(|found| found.positions), is_noted: false };
        }
        &self.titles
    }
}

fn is_plain_list(tape: &Tape, node: Node) -> bool {
    tape.kind(node) == Kind::List && tape.items(node).all(|item| !tape.is_nested(item))
}
