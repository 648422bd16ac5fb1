//! Tests that find every cell whose name may have some [key](crate::name_key). What they find is checked here.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::text::{all, any};
use super::{Cell, Query};
use crate::live::Asked;
use crate::name_key;

/// What `translate` cannot do, since each is several letters in a key.
const LIGATURES: [(&str, &str); 5] = [("&", "and"), ("ß", "ss"), ("æ", "ae"), ("œ", "oe"), ("þ", "th")];

/// Latin letters with marks, and each one's plain letter.
static ACCENTS: LazyLock<(String, String)> = LazyLock::new(|| {
    let letters =
        ('\u{c0}'..='\u{21b}').chain('\u{1e00}'..='\u{1ef9}').map(|c| (c, name_key(&c.to_string())));
    letters.filter(|(_, plain)| plain.len() == 1).unzip()
});

impl<'d> Query<'d> {
    /// A cell's letters and digits, in plain lower case.
    fn folded(&mut self, cell: &Cell<'d>) -> String {
        let (text, is_unicode) = (&cell.text, self.database.is_unicode);
        let mut plain = format!("lower({text})");
        for (from, to) in LIGATURES.iter().filter(|(from, _)| is_unicode || from.is_ascii()) {
            plain = format!("replace({plain}, '{from}', '{to}')");
        }
        if is_unicode {
            let [from, to] = [&ACCENTS.0, &ACCENTS.1].map(|letters| self.value(letters.clone(), "text"));
            plain = format!(
                "CASE WHEN octet_length({text}) = length({text}) THEN {plain} ELSE translate({plain}, {from}, {to}) END"
            );
        }
        format!("regexp_replace({plain}, '[^a-z0-9]+', '', 'g')")
    }

    /// `spellings` cover the scripts that the server cannot fold.
    pub(in crate::postgres) fn may_be_named(
        &mut self,
        cell: &Cell<'d>,
        keys: &[String],
        spellings: &[String],
    ) -> String {
        let folded = self.folded(cell);
        any([
            self.is_spelt_in_any_case(cell, spellings),
            self.is_among(&folded, "text", keys.iter().map(|key| key.replace(' ', ""))),
        ])
    }

    pub(in crate::postgres) fn is_spelt_in_any_case(
        &mut self,
        cell: &Cell<'d>,
        spellings: &[String],
    ) -> String {
        let lower = spellings.iter().map(|text| text.to_lowercase()).collect::<BTreeSet<_>>();
        any([self.is_spelt(cell, spellings), self.is_among(&format!("lower({})", cell.text), "text", lower)])
    }

    pub(in crate::postgres) fn may_have_words(&mut self, cell: &Cell<'d>, words: &str) -> String {
        let folded = self.folded(cell);
        all(words
            .split(' ')
            .map(|word| format!("(strpos({folded}, {}) > 0)", self.value(word.to_owned(), "text"))))
    }

    /// The server names the cells that may hold the words, and is then told which do.
    pub(super) fn contains(&mut self, cell: &Cell<'d>, words: &str) -> Asked<String> {
        let row = self.row(cell.row.number);
        let (own, is_there) = self.tail(&row, cell.at)?;
        let is_beyond_ascii = format!("({} ~ '[^ -~]')", own.text);
        let filter = all([is_there, any([self.may_have_words(&own, words), is_beyond_ascii])]);
        let body = format!(
            "FROM (SELECT DISTINCT {} AS cell FROM {} WHERE {filter}) AS cells",
            own.text,
            own.source()
        );
        let found =
            self.rows(&format!("SELECT cell {body} {}", self.database.bounded(self, &body, usize::MAX)?))?;
        let holds = |text: &String| {
            !words.is_empty() && format!(" {} ", name_key(text)).contains(&format!(" {words} "))
        };
        Ok(self.is_spelt(cell, found.into_iter().filter_map(|[text]| text).filter(holds)))
    }
}
