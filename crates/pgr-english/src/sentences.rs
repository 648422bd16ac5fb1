//! Splits a paragraph into sentences.

use std::ops::Range;

/// Abbreviations that lead into what follows, and so never end a sentence.
const LEADING: &str = "mr mrs ms dr prof rev hon sen rep gov pres gen col lt sgt capt cmdr cdr maj adm mt vs e.g \
    i.e cf viz approx ca c b d fig vol pp est incl";
/// Abbreviations that may end one.
const TRAILING: &str = "jr sr st ft inc ltd co corp bros dept univ ave blvd rd etc al ph.d \
    jan feb mar apr jun jul aug sep sept oct nov dec";
/// Abbreviations that follow a number, and end a sentence only before a capital.
const UNITS: &str = "in ft yd mi sq cu fl oz lb lbs gal hr hrs min mins sec ms mo yr yrs";
/// Words that have a capital only because they open a sentence.
const OPENERS: &str = "he she it they we you his her its their our the this that these those there an in on at \
    by for from with after before during since when while although however but and both later then today also as \
    what who which where why how if";
/// The most words on each side of a stop that are tried as one name.
const NAME_WORDS: usize = 3;

/// The sentences of one paragraph, as ranges of bytes without the space around them.
///
/// `has_name` says whether one of some runs of words is a known name. It is asked only about doubtful
/// stops: the one in "Yahoo! Japan" ends nothing, and the one in "Malcolm X. Riots followed" does.
pub fn sentences(text: &str, mut has_name: impl FnMut(&[&str]) -> bool) -> Vec<Range<usize>> {
    let words = words(text);
    let mut sentences = Vec::new();
    let mut first = 0;
    for last in 0..words.len() {
        if last + 1 == words.len() || ends_sentence(text, &words[first..], last - first, &mut has_name) {
            sentences.push(words[first].start..words[last].end);
            first = last + 1;
        }
    }
    sentences
}

fn words(text: &str) -> Vec<Range<usize>> {
    let mut start = 0;
    let pieces = text.split_inclusive(char::is_whitespace).map(|piece| {
        start += piece.len();
        start - piece.len()..start - piece.len() + piece.trim_end().len()
    });
    pieces.filter(|word| !word.is_empty()).collect()
}

/// Whether the word `at` ends the sentence that `words` open with. Another word follows it.
fn ends_sentence(
    text: &str,
    words: &[Range<usize>],
    at: usize,
    has_name: &mut impl FnMut(&[&str]) -> bool,
) -> bool {
    let word = text[words[at].clone()].trim_end_matches(['"', '\'', '”', '’', '»', ')', ']']);
    if !word.ends_with(['.', '!', '?', '…']) {
        return false;
    }
    let next = text[words[at + 1].clone()].trim_start_matches(|c: char| !c.is_alphanumeric());
    let stem = word.trim_matches(|c: char| !c.is_alphanumeric());
    let is_lower = |word: &str| word.starts_with(char::is_lowercase) && !word.contains(char::is_uppercase);
    let is_dotted =
        stem.split('.').all(|part| part.chars().count() == 1 && part.chars().all(char::is_alphabetic));
    let is_initial = is_dotted && stem.starts_with(char::is_uppercase) && !stem.contains('.');
    let is_dot = word.ends_with('.') && !word.ends_with("..");
    let before = at.checked_sub(1).map_or("", |before| &text[words[before].clone()]);
    let is_counted =
        before.ends_with(|c: char| c.is_ascii_digit()) || has(UNITS, before.trim_end_matches('.'));
    if is_dot && is_counted && is_lower(stem) && has(UNITS, stem) {
        let opens_bracket = text[words[at + 1].clone()].starts_with('(');
        return next.starts_with(char::is_uppercase) && !opens_bracket;
    }
    // "Fresno, CA." is a state and "5 pm EST." a time zone, though "ca." and "est." lead on.
    let is_code = (before.ends_with(',') && stem.len() == 2) || has("CA EST", stem);
    if is_dot && is_code && stem.bytes().all(|letter| letter.is_ascii_uppercase()) {
        return true;
    }
    if is_dot && !is_initial && has(LEADING, stem) {
        return false;
    }
    if is_dot && has("no nos", stem) && next.starts_with(|c: char| c.is_ascii_digit()) {
        return false;
    }
    if is_dot && !is_dotted && !has(TRAILING, stem) {
        // People who type no capitals still end their sentences.
        return true;
    }
    if is_lower(next) {
        return false;
    }

    let starts = at.saturating_sub(NAME_WORDS - 1)..=at;
    let run = |from: usize, to: usize| &text[words[from].start..words[to].end];
    let ends = at + 1..words.len().min(at + 1 + NAME_WORDS);
    let across: Vec<&str> =
        starts.clone().flat_map(|from| ends.clone().map(move |to| run(from, to))).collect();
    if has_name(&across) {
        return false;
    }
    let opener = next.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    if !is_dot || has(OPENERS, opener) || next == "A" {
        return true;
    }
    let ending: Vec<&str> = starts.filter(|&from| from < at).map(|from| run(from, at)).collect();
    next.starts_with(char::is_uppercase) && !ending.is_empty() && has_name(&ending)
}

fn has(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_paragraph_splits_at_each_bar_and_nowhere_else() {
        let names = ["Malcolm X", "Yahoo! Japan", "Will I. Am", "Will I"];
        for marked in [
            "Ulm lies on the Danube.|Bern does not!|Does Basel?|No.",
            "J. R. R. Tolkien met Dr. Jones, e.g. in St. Louis on Jan. 3.|He left.",
            "John F. Kennedy led the U.S. Navy.|He lived in the U.S.|He died in Dallas.",
            "It weighs 3.5 kg (approx. 8 lb.).|It is No. 5.|1969 was its year.",
            "She said \"it is true.\"|Then she left… and came back.|Él volvió.",
            "They heard Malcolm X.|Riots followed.",
            "Yahoo! Japan hired Will I. Am.|Mamma Mia! is a film.",
            "He worked at Acme Inc.|The firm closed.|eBay bought it.",
            "ulm lies on the danube.|bern does not.",
            "It is in Fresno, CA.|Prices rose ca. 1990 in Denver, CO.|Rents fell.",
            "Its 13.3 in. screen is 9 in. (23 cm) by 12 in.|Buyers get 200 sq. ft.|Replies take 5 ms.|Good.",
            "It scores 4.1 vs. 3.7.|That is more.",
            "He took vitamin C.|It helped.",
        ] {
            let text = format!(" {} \n", marked.replace('|', " \u{a0}"));
            let found =
                sentences(&text, |runs| runs.iter().any(|run| names.contains(&run.trim_end_matches('.'))));
            assert_eq!(Vec::from_iter(found.into_iter().map(|range| &text[range])).join("|"), marked);
        }
        assert!(sentences(" \n", |_| false).is_empty());
    }
}
