//! The units of a text that is still being written.
//!
//! A unit is settled once it comes out the same however the text goes on. That is found by trying each of a few
//! [`ENDINGS`] on the open end of the text, so this module repeats no rule of the parser.

use pgr_graph::Graph;

use super::{Outline, Unit, UnitKind, check_length, markdown};
use crate::Error;

/// Stands for words that are yet to come, and that may complete a name.
const UNSEEN: &str = "Unseen\u{e000}";

/// Between them, these change whatever can still change. The ones that most often do so come first.
const ENDINGS: [&str; 10] = [
    // The sentence goes on, and a line that was short is not.
    "and so it goes on for a while, until this line is longer than a label can be",
    "",
    "X is.",
    "1 is:",
    UNSEEN,
    // Whatever is open closes.
    "x*** x___ x~ x~~ x` x`` x``` x](x) x) x】 x--> x\">",
    // A paragraph is a heading, or the lines so far are front matter.
    "X\n---\n",
    "\n---\n",
    // Indented prose is code.
    "\n                x = {",
    "X\nX",
];

/// An open end up to this long is looked at after every word. A longer one must first grow by this share of itself,
/// which keeps the time linear.
const SHORT_END_BYTES: usize = 2 << 10;
const GROWTH: usize = 16;

#[derive(Default)]
pub(crate) struct Growing {
    text: String,
    settled: Vec<Unit>,
    /// Where the open end starts, and the outline up to there.
    restart: (usize, Outline),
    /// The end of the last whole word, and of the text that was last looked at.
    whole: usize,
    examined: usize,
    #[cfg(test)]
    pub(super) bytes_read: usize,
}

/// The units of the open end, and the places where a later one could start.
struct Reading {
    units: Vec<Unit>,
    restarts: Vec<(usize, Outline)>,
}

impl Growing {
    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// Those that are settled.
    pub(crate) fn units(&self) -> &[Unit] {
        &self.settled
    }

    pub(crate) fn push(&mut self, piece: &str, graph: &dyn Graph) -> Result<(), Error> {
        check_length(self.text.len() + piece.len())?;
        self.whole = piece.rfind([' ', '\n']).map_or(self.whole, |at| self.text.len() + at + 1);
        self.text.push_str(piece);
        let open = self.whole - self.restart.0;
        if self.whole - self.examined <= if open > SHORT_END_BYTES { open / GROWTH } else { 0 } {
            return Ok(());
        }
        self.examined = self.whole;
        let unfinished = self.text.split_off(self.whole);
        let result = self.settle(graph);
        self.text.push_str(&unfinished);
        result
    }

    pub(crate) fn finish(&mut self, graph: &dyn Graph) -> Result<(), Error> {
        let Reading { units, .. } = self.read("", graph)?;
        self.settled.extend(units);
        Ok(())
    }

    fn settle(&mut self, graph: &dyn Graph) -> Result<(), Error> {
        let Reading { mut units, restarts } = self.read(ENDINGS[0], graph)?;
        let header = self.possible_header().unwrap_or(self.text.len());
        let end = |unit: &Unit| if unit.kind == UnitKind::Row { self.text.len() } else { header };
        units.truncate(units.iter().take_while(|unit| unit.place.span[1] <= end(unit)).count());
        for ending in &ENDINGS[1..] {
            if units.is_empty() {
                return Ok(());
            }
            let other = self.read(ending, graph)?.units;
            units.truncate(units.iter().zip(&other).take_while(|(own, other)| own == other).count());
        }
        self.settled.extend(units);
        if let Some(restart) = restarts.into_iter().rfind(|(_, outline)| outline.units < self.settled.len()) {
            self.restart = restart;
        }
        Ok(())
    }

    /// Where the last lines start, if they have a bar and so may turn out to be a table's header and its rule.
    fn possible_header(&self) -> Option<usize> {
        let open = &self.text[self.restart.0..];
        let (above, last) = open.rsplit_once('\n').unwrap_or(("", open));
        let may_be_rule = last.chars().all(|sign| "|-: \t\r>".contains(sign));
        let start = (if may_be_rule { above } else { open }).rfind('\n').map_or(0, |at| at + 1);
        open[start..].contains('|').then_some(self.restart.0 + start)
    }

    /// The units that are not settled, as they are if the text has this ending.
    fn read(&mut self, ending: &str, graph: &dyn Graph) -> Result<Reading, Error> {
        let (length, (start, mut outline)) = (self.text.len(), self.restart.clone());
        let has_name = |runs: &[&str]| {
            if runs.iter().any(|run| run.contains(UNSEEN)) { Ok(true) } else { super::has_name(graph, runs) }
        };
        let (known, mut reading) =
            (self.settled.len() - outline.units, Reading { units: Vec::new(), restarts: Vec::new() });
        self.text.push_str(ending);
        #[cfg(test)]
        (self.bytes_read += length - start);
        let result = markdown::blocks(&self.text, start).and_then(|blocks| {
            blocks.iter().try_for_each(|block| {
                reading.restarts.extend(block.restart.map(|at| (at, outline.clone())));
                outline.add(&self.text, block, &has_name, &mut reading.units)
            })
        });
        self.text.truncate(length);
        reading.units.drain(..known.min(reading.units.len()));
        result.map(|()| reading)
    }
}
