//! Finds the words that a model quotes in the text that they come from.

use std::ops::Range;

use pgr_english::{Token, tokenize};

/// Where `quote` stands in `text`, at or after `from` if it does there. It is in parts where the model skipped words,
/// and has none where the text has none of them.
pub fn find(text: &str, quote: &str, from: usize) -> Vec<Range<usize>> {
    let words = |text| Vec::from_iter(tokenize(text).into_iter().filter(Token::is_word));
    let (own, quoted) = (words(text), words(quote));
    let first = own.iter().position(|word| word.span.start >= from).unwrap_or(0);
    let places = || (first..own.len()).chain(0..first);
    let stands_at = |&at: &usize| {
        own[at..].iter().map(|word| &word.lower).take(quoted.len()).eq(quoted.iter().map(|word| &word.lower))
    };
    let mut found = match places().find(stands_at) {
        Some(at) => Vec::from_iter(at..at + quoted.len()),
        None => {
            let mut next = first;
            let place = |word: &Token| {
                (next..own.len())
                    .chain(0..next)
                    .find(|&at| own[at].lower == word.lower)
                    .inspect(|at| next = at + 1)
            };
            quoted.iter().filter_map(place).collect()
        }
    };
    found.sort_unstable();
    let runs = found.chunk_by(|a, b| b - a <= 1);
    runs.map(|run| with_signs(text, own[run[0]].span.start..own[run[run.len() - 1]].span.end)).collect()
}

/// The words with the currency sign before them, and the percent sign or bracket that ends them.
fn with_signs(text: &str, words: Range<usize>) -> Range<usize> {
    let start = text[..words.start].trim_end_matches(['$', '€', '£', '¥', '#']).len();
    let mut rest = text[words.end..].trim_start_matches('%');
    if text[words.clone()].matches('(').count() > text[words].matches(')').count() {
        rest = rest.strip_prefix(')').unwrap_or(rest);
    }
    start..text.len() - rest.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quote_is_found_whatever_its_marks_and_gaps() {
        let text = "It’s $5 (up 2%), and Bo is $5 too.";
        let found = |quote, from| Vec::from_iter(find(text, quote, from).into_iter().map(|span| &text[span]));
        assert_eq!(found("it's $5 (up 2%),", 0), ["It’s $5 (up 2%)"]);
        assert_eq!(find(text, "$5", 12)[0].start, text.rfind('$').unwrap());
        assert_eq!(found("Bo ... too", 0), ["Bo", "too"]);
        assert!(found("elsewhere", 0).is_empty() && found("", 0).is_empty());
    }
}
