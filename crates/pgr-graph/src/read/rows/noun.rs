//! What one row of a table is called, and whether a column's title calls it so.

use super::title::{Title, is_among};
use crate::name::lower_words;

/// What says nothing of the rows, before a table's name or after it.
const PREFIXES: &str = "tbl tb dim fact fct stg raw";
const SUFFIXES: &str = "table tbl data dataset list export dim master";
/// What makes a title an id's.
const ID_WORDS: &str = "id ids uuid guid key code ref no nr num number fk pk";

/// "order detail" for `dbo.OrderDetails_2024`.
pub(super) struct Noun {
    pub(super) words: String,
    stem: Stem,
}

/// A noun in the form in which it is compared. It forgives what [`singular`] gets wrong: "caches" is not "cach".
pub(super) struct Stem {
    words: String,
    letters: String,
}

impl Stem {
    fn of(singular: &str) -> Self {
        let start = singular.strip_suffix('e').unwrap_or(singular);
        let words = start.strip_suffix('y').map_or_else(|| start.to_owned(), |start| format!("{start}i"));
        Self { letters: words.replace(' ', ""), words }
    }

    pub(super) fn of_title(words: &str) -> Self {
        Self::of(&singular(subject_of(words)))
    }
}

/// How a title speaks of a table's rows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mention {
    None,
    /// `billing_customer_id` for `customers`, or `order_id` for `sales_orders`.
    Partial,
    Whole,
}

impl Noun {
    pub(super) fn of(table: &str) -> Self {
        let name = table.rsplit('.').find(|part| part.contains(char::is_alphabetic)).unwrap_or(table);
        let all = lower_words(name);
        let mut words = &Vec::from_iter(all.split(' '))[..];
        while let [rest @ .., last] = words
            && !rest.is_empty()
            && (is_among(last, SUFFIXES) || !last.contains(char::is_alphabetic))
        {
            words = rest;
        }
        if words.len() > 1 && is_among(words[0], PREFIXES) {
            words = &words[1..];
        }
        let words = singular(&words.join(" "));
        Self { stem: Stem::of(&words), words }
    }

    pub(super) fn ends_in(&self, words: &str) -> bool {
        self.words.rsplit(' ').next().is_some_and(|word| is_among(word, words))
    }

    pub(super) fn mention_in(&self, title: &Title) -> Mention {
        let (subject, own) = (&title.stem, &self.stem);
        let ends_in =
            |long: &str, short: &str| long.strip_suffix(short).is_some_and(|rest| rest.ends_with(' '));
        if subject.letters == own.letters || self.is_glued_id(title) {
            Mention::Whole
        } else if ends_in(&subject.words, &own.words) || ends_in(&own.words, &subject.words) {
            Mention::Partial
        } else {
            Mention::None
        }
    }

    /// `customerid`, as a database that folds case spells it.
    pub(super) fn is_glued_id(&self, title: &Title) -> bool {
        let start = title.words.strip_suffix("id").filter(|start| !start.contains(' '));
        start.is_some_and(|start| Stem::of(start).letters == self.stem.letters)
    }
}

/// What a title is the id of: "customer" in `customer_id`, nothing in `id`, and all of any other title.
pub(super) fn subject(title: &Title) -> &str {
    subject_of(&title.words)
}

fn subject_of(words: &str) -> &str {
    match (words.rsplit_once(' '), words.split_once(' ')) {
        _ if is_among(words, ID_WORDS) => "",
        (Some((rest, last)), _) if is_among(last, ID_WORDS) => rest,
        (_, Some(("id" | "fk", rest))) => rest,
        _ => words,
    }
}

pub(crate) fn singular(words: &str) -> String {
    let last = words.rsplit(' ').next().unwrap_or(words);
    let has_ending = |endings: &str| endings.split(' ').any(|ending| last.ends_with(ending));
    let (dropped, added) = match last {
        "people" => (6, "person"),
        "children" => (3, ""),
        _ if !last.ends_with('s') || last.len() < 3 || has_ending("ss us is series species news") => (0, ""),
        _ if has_ending("movies cookies calories ouses auses") || is_among(last, "pies ties uses") => (1, ""),
        _ if has_ending("ies") => (3, "y"),
        _ if has_ending("sses xes ches shes uses") => (2, ""),
        _ => (1, ""),
    };
    format!("{}{added}", &words[..words.len() - dropped])
}
