//! Rewrites a name, a category or a code.

use pgr_graph::name_key;

use super::Kept;
use super::mismatch::Mismatch;
use super::words::{Edit, Words, cased_like, only, plural};

/// The most tokens that are tried as one name.
const NAME_TOKENS: usize = 16;

pub(super) fn rewrite(claimed: &[String], mismatch: &Mismatch, words: &Words<'_>) -> Result<Vec<Edit>, Kept> {
    let claimed = Vec::from_iter(claimed.iter().map(|spelling| readable(spelling)));
    let keys = Vec::from_iter(claimed.iter().map(|own| name_key(own)));
    let others = Vec::from_iter(mismatch.others.iter().map(|own| name_key(own)));
    let holds = |whole: &String, part: &str| format!(" {whole} ").contains(&format!(" {part} "));

    let is_spelt = |text: &str| claimed.iter().any(|own| own.to_lowercase() == text.to_lowercase());
    let is_named = |text: &str| keys.contains(&name_key(text));
    let is_plural = |text: &str| keys.iter().any(|key| plural(key) == name_key(text));
    // "Armstrong", "Dr. Okonkwo" for Dr. Grace Okonkwo, or "UK".
    let is_short = |text: &str| {
        let key = name_key(text);
        let is_part = keys.iter().any(|own| key.split(' ').all(|word| holds(own, word)))
            && !others.iter().any(|other| holds(other, &key));
        let is_linked = words.mentions.iter().any(|mention| {
            mention.text == text && mention.nodes.iter().any(|node| claimed.contains(&readable(node)))
        });
        text.starts_with(char::is_uppercase) && (is_part || (is_linked && !text.contains(char::is_lowercase)))
    };

    let actual = readable(&mismatch.actual.spelling);
    let mut found = [&is_spelt as &dyn Fn(&str) -> bool, &is_named, &is_plural, &is_short]
        .into_iter()
        .map(|test| runs(words, test));
    let (first, last) = only(found.find(|runs| !runs.is_empty()).unwrap_or_default())?;
    let old = words.text(first, last);
    let actual = if is_plural(old) && !is_named(old) { plural(&actual) } else { actual };
    let has_capital = |text: &str| text.contains(char::is_uppercase);
    // A table's "Automatic" is "automatic" in a sentence, but its "SUV" stays.
    let is_lowered = !has_capital(old)
        && claimed.iter().any(|own| has_capital(own))
        && !actual
            .split([' ', '-'])
            .any(|word| word.len() == 1 || word.chars().skip(1).any(char::is_uppercase));
    let text = match claimed.iter().any(|own| own.starts_with(char::is_lowercase)) {
        _ if is_lowered => actual.to_lowercase(),
        true => cased_like(old, &actual),
        false => actual,
    };
    Ok(vec![words.edit(first, last, text)])
}

/// The longest runs of tokens that pass a test, apart from each other.
fn runs(words: &Words<'_>, test: &dyn Fn(&str) -> bool) -> Vec<(usize, usize)> {
    let (mut found, mut first) = (Vec::new(), words.own.start);
    let is_word = |at: usize| words.lower(at).contains(char::is_alphanumeric);
    while first < words.own.end {
        // A sign may end a code, as in "O+", but it opens or closes no name.
        let may_end =
            |&last: &usize| is_word(last) || (words.touches(last) && "+-#".contains(words.lower(last)));
        let mut ends = (first..words.own.end.min(first + NAME_TOKENS)).rev().filter(may_end);
        let last = is_word(first).then(|| ends.find(|&last| test(words.text(first, last)))).flatten();
        found.extend(last.map(|last| (first, last)));
        first = last.unwrap_or(first) + 1;
    }
    found
}

/// `New_York` and `"Rome"` as prose has them.
fn readable(spelling: &str) -> String {
    let text = spelling.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(spelling);
    let is_address = text.contains(['@', '/', ' ']);
    if is_address { text.to_owned() } else { text.replace('_', " ") }
}
