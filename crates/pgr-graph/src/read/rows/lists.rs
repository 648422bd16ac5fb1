//! Cells that hold several items.

use std::collections::HashSet;

use super::title::is_among;
use super::typing::Typed;

/// An item with more words than this is a clause.
const MOST_WORDS: usize = 5;

const ONE_THING: &str = "name title address location city town place birthplace headquarters hq venue origin \
    hometown based description summary notes comments remarks details";
const NESTED: &str = "path folder directory url link timezone zone";
const SEVERAL: &str = "cast crew list equipment";
/// What follows a comma inside one name.
const NAME_ENDINGS: &str = "inc inc. ltd ltd. llc plc jr jr. sr sr. co. d.c. the";

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Separator {
    mark: char,
    /// Whether it is in no item, so that brackets and "and" mean nothing.
    is_exact: bool,
}

impl Separator {
    pub(super) fn exact(mark: char) -> Self {
        Self { mark, is_exact: true }
    }

    /// The items of `a, b (c, d), and e` or `['a', 'b']`.
    pub(super) fn items(self, text: &str) -> impl Iterator<Item = &str> + Clone {
        let inside = bracketed(text).filter(|_| !self.is_exact);
        let mut depth = 0u32;
        let parts = inside.unwrap_or(text).split(move |c| {
            depth = match c {
                '(' => depth + 1,
                ')' => depth.saturating_sub(1),
                _ => depth,
            };
            c == self.mark && (depth == 0 || self.is_exact)
        });
        let items = parts.map(str::trim).map(move |item| match inside {
            Some(_) => item.trim_matches(['"', '\'']).trim(),
            None if self.is_exact => item,
            None => item.strip_prefix("and ").unwrap_or(item),
        });
        items.filter(|item| !item.is_empty())
    }
}

/// The semicolon of `&amp;` separates nothing.
fn has_entity(text: &str) -> bool {
    let mut names = text.split('&').skip(1).filter_map(|rest| rest.split_once(';'));
    names.any(|(name, _)| (2..=8).contains(&name.len()) && !name.contains(' '))
}

fn bracketed(text: &str) -> Option<&str> {
    text.strip_prefix('[')?.strip_suffix(']')
}

/// The mark that is least likely inside an item.
pub(super) fn separator(column: &Typed) -> Separator {
    let is_used = |mark: &char| column.texts().any(|text| text.contains(*mark) && !has_entity(text));
    Separator { mark: ['|', ';', ',', '/'].into_iter().find(is_used).unwrap_or(','), is_exact: false }
}

pub(super) fn is_list(column: &Typed) -> bool {
    let separator = separator(column);
    let several = column.texts().filter(|text| text.contains(separator.mark));
    let items = several.clone().flat_map(|text| separator.items(text));
    let is_clause = |item: &&str| {
        item.split(' ').count() > MOST_WORDS
            || (item.ends_with(['.', '!', '?']) && item.matches(' ').count() > 1)
    };
    let count = items.clone().count();
    if count == 0 || items.clone().filter(is_clause).count() * 10 > count || column.title.ends_in(ONE_THING) {
        return false;
    }
    if separator.mark == '/' {
        // `Mon/Wed` beside `Wed/Fri` is a list. A path, a date and `AC/DC` are not.
        let later: HashSet<&str> = several.flat_map(|text| separator.items(text).skip(1)).collect();
        let is_words =
            |item: &str| item.len() > 2 && item.chars().all(|c| c.is_alphabetic() || " -".contains(c));
        let mut first = column.texts().filter_map(|text| separator.items(text).next());
        return items.clone().all(is_words)
            && !column.title.ends_in(NESTED)
            && first.any(|item| later.contains(item));
    }
    if separator.mark != ',' || column.texts().all(|text| bracketed(text).is_some()) {
        return true;
    }
    let later: HashSet<&str> = several.clone().flat_map(|text| separator.items(text).skip(1)).collect();
    if later.iter().any(|item| is_among(&item.to_lowercase(), NAME_ENDINGS)) {
        return false;
    }
    // A country or a first name is always second, but an item of a list may stand anywhere.
    let first = HashSet::<&str>::from_iter(column.texts().filter_map(|text| separator.items(text).next()));
    let is_mixed = |text: &&str| separator.items(text).skip(1).any(|item| first.contains(item));
    let leads_elsewhere = |text: &str| separator.items(text).next().is_some_and(|item| later.contains(item));
    // Among "Korea, Rep." and the like, one "Hong Kong, China" beside "China" makes no list.
    let are_mixed = several.clone().any(leads_elsewhere)
        || several.clone().filter(is_mixed).count() * 4 >= several.count();
    let words = &column.title.words;
    let is_plural = words.ends_with('s') && !["ss", "us", "is"].iter().any(|end| words.ends_with(end));
    is_plural || column.title.ends_in(SEVERAL) || are_mixed
}
