//! A date within a row that has a start and an end: "Who led Acme in 2020?"

use pgr_english::reader::{Fact, UnitKind};
use pgr_graph::{ColumnKind, name_key};

use super::values::Words;
use crate::claim::{Condition, Test};
use crate::link::{has_any, periods};

const STARTS: [&str; 5] = ["start", "started", "from", "since", "begin"];
const ENDS: [&str; 4] = ["end", "ended", "to", "until"];
/// Verbs of holding a place. With any other, such as "became", the date is when something began or ended.
const STATES: [&str; 10] =
    ["was", "were", "led", "ran", "owned", "held", "headed", "chaired", "worked", "served"];

impl Words<'_> {
    /// That a row's time takes in the fact's date, if `column` is one of its two ends.
    pub(super) fn during(&self, fact: &Fact, column: usize) -> Option<Condition> {
        let titled = |words: &[&str]| {
            self.sheet.columns_of(self.sheet.columns[column].naming).find(|&at| {
                let own = &self.sheet.columns[at];
                own.about.kind == ColumnKind::Date && has_any(&name_key(&own.words), words)
            })
        };
        let (start, end) =
            titled(&STARTS).zip(titled(&ENDS)).filter(|(start, end)| [*start, *end].contains(&column))?;
        let key = name_key(self.passage.text);
        // "Was appointed" is no state.
        let is_event =
            key.split(' ').any(|word| word.len() > 4 && word.ends_with("ed") && !STATES.contains(&word));
        let is_within =
            self.follows(fact, &["in", "In", "during", "During"]) || self.says(fact, &["in", "during"]);
        let is_state = has_any(&key, &STATES) && !is_event && self.passage.kind != UnitKind::Row;
        match periods::read(self.text(fact), None, false).filter(|_| is_within && is_state)? {
            Test::OneOf(dates) => {
                Some(Condition::new(start, Test::During { end, date: dates.first()?.clone() }, false))
            }
            _ => None,
        }
    }
}
