//! How a live source may spell a name. It can look up exact terms only, so each is tried.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

use crate::name_key;

/// The most words in a name that is taken from a text.
const LONGEST_NAME: usize = 20;
/// Longer names are tried only as they are written, and with capitals.
const LONGEST_GUESSED_NAME: usize = 6;
/// Texts are claims, so this is far above real use. It bounds the stretches, which grow with the square.
const MOST_WORDS: usize = 2000;

/// Words that titles leave in lower case.
const SMALL_WORDS: &str = "a an and at by da de del der di du for from in la le of on or the to van von with";

thread_local! {
    /// The stretches of the texts that this thread is linking, by key. Each thread has its own, so that what
    /// one claim finds does not depend on another.
    static WRITTEN: RefCell<HashMap<String, BTreeSet<String>>> = RefCell::default();
}

pub(crate) fn note_texts(texts: &[&str]) {
    let mut written: HashMap<String, BTreeSet<String>> = HashMap::new();
    for text in texts {
        let words = words(text);
        for (first, (start, _)) in words.iter().enumerate() {
            for (_, end) in words[first..].iter().take(LONGEST_NAME) {
                let stretch = &text[*start..*end];
                let spellings = written.entry(name_key(stretch)).or_default();
                spellings.insert(stretch.to_owned());
                // The mark may belong to the name: "Washington, D.C.", "Mercury (planet)", "Help!".
                let mark = text[*end..].chars().next().filter(|mark| ".)!?+".contains(*mark));
                spellings.extend(mark.map(|mark| format!("{stretch}{mark}")));
                // A plural is also asked for as its singular, which needs the same hyphens and accents.
                for (plural, ending) in [("s", ""), ("es", ""), ("ies", "y")] {
                    if let Some(stem) = stretch.strip_suffix(plural) {
                        let singular = format!("{stem}{ending}");
                        written.entry(name_key(&singular)).or_default().insert(singular);
                    }
                }
            }
        }
    }
    WRITTEN.set(written);
}

/// Where each run of letters and digits starts and ends.
fn words(text: &str) -> Vec<(usize, usize)> {
    let mut words: Vec<(usize, usize)> = Vec::new();
    for (at, c) in text.char_indices().filter(|(_, c)| c.is_alphanumeric()) {
        match words.last_mut().filter(|(_, end)| *end == at) {
            Some((_, end)) => *end += c.len_utf8(),
            None => words.push((at, at + c.len_utf8())),
        }
    }
    words.truncate(MOST_WORDS);
    words
}

/// The likely spellings of a name with this key.
pub(crate) fn of_name(key: &str) -> BTreeSet<String> {
    let written = WRITTEN.with_borrow(|written| written.get(key).cloned().unwrap_or_default());
    let written: Vec<String> =
        written.iter().map(|text| text.replace('’', "'")).chain(written.clone()).collect();
    let words = key.split(' ').count();
    let mut spellings = BTreeSet::new();
    for text in written
        .iter()
        .map(String::as_str)
        .chain((words <= LONGEST_GUESSED_NAME || written.is_empty()).then_some(key))
    {
        let is_small = |word: &str| SMALL_WORDS.split(' ').any(|small| small == word);
        spellings.extend([text.to_owned(), capitalised(text, |at, word| at == 0 || !is_small(word))]);
        if words <= LONGEST_GUESSED_NAME {
            let lower = text.to_lowercase();
            spellings.extend([capitalised(&lower, |_, _| true), capitalised(&lower, |at, _| at == 0), lower]);
        }
        spellings.extend((words <= 2).then(|| text.to_uppercase()));
    }
    spellings
}

fn capitalised(text: &str, is_chosen: impl Fn(usize, &str) -> bool) -> String {
    let word = |(at, word): (usize, &str)| {
        let mut chars = word.chars();
        match chars.next().filter(|_| is_chosen(at, word)) {
            Some(first) => first.to_uppercase().chain(chars).collect(),
            None => word.to_owned(),
        }
    };
    text.split(' ').enumerate().map(word).collect::<Vec<String>>().join(" ")
}
