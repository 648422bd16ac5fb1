//! The words of a text outside its mentions, and the logic that they call for.

use std::ops::Range;

use pgr_planner::Mention;

use super::cues::{
    AFTER_A_NOUN, ALTERNATIVES, AMOUNTS, BE, BOUNDS, CLAUSE_WORDS, DETERMINERS, GRAMMAR_WORDS, IDIOMS,
    JOINERS, NEGATIONS, NEGATIVE_WORDS, OPENERS, PRONOUNS,
};

/// Stands for a mention among the words.
const MENTION: &str = "*";

pub(super) struct Wording {
    /// Lower-case words and punctuation.
    words: Vec<String>,
}

impl Wording {
    pub(super) fn of(text: &str, mentions: &[Mention]) -> Self {
        let mut plain = String::new();
        for (at, character) in text.char_indices() {
            match character {
                _ if mentions.iter().any(|m| !m.span.is_empty() && m.span.start == at) => plain += " * ",
                _ if mentions.iter().any(|m| m.span.contains(&at)) => {}
                ',' | ';' | '.' => plain.extend([' ', character, ' ']),
                '\'' | '’' => plain.push('\''),
                _ if character.is_alphanumeric() => plain.extend(character.to_lowercase()),
                _ => plain.push(' '),
            }
        }
        Self { words: plain.split_whitespace().map(str::to_owned).collect() }
    }

    pub(super) fn text(&self) -> String {
        self.words
            .iter()
            .filter(|word| word.contains(char::is_alphanumeric))
            .cloned()
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// A word that a faithful program cannot do without `not` for.
    pub(super) fn negation(&self) -> Option<&str> {
        let word = |at: usize| self.words.get(at).map_or("", String::as_str);
        let is_idle = |at: usize| {
            let is_tag =
                word(at.wrapping_sub(1)) == "," && word(at).ends_with("n't") && at + 2 >= self.words.len();
            is_tag
                || IDIOMS.iter().any(|idiom| {
                    [[word(at.wrapping_sub(1)), word(at)], [word(at), word(at + 1)]].contains(idiom)
                })
        };
        (0..self.words.len()).find(|&at| is_negation(word(at)) && !is_idle(at)).map(word)
    }

    /// Where the text's only negation has a mention after it in its clause, that mention's place among them.
    pub(super) fn denied_mention(&self) -> Option<usize> {
        let mut negations = (0..self.words.len()).filter(|&at| is_negation(&self.words[at]));
        let at = negations.next().filter(|_| negations.next().is_none() && self.negation().is_some())?;
        let is_end = |word: &String| ends_clause(word) || CLAUSE_WORDS.contains(&word.as_str());
        let is_followed = self.words[at..].split(is_end).next()?.iter().any(|word| word == MENTION);
        is_followed.then(|| self.words[..at].iter().filter(|word| *word == MENTION).count())
    }

    pub(super) fn allows_not(&self) -> bool {
        let is_negative = |word: &str| {
            let is_prefixed = ["un", "non"].iter().any(|prefix| word.starts_with(prefix))
                && !["under", "uni", "until"].iter().any(|start| word.starts_with(start));
            NEGATIVE_WORDS.contains(&word) || is_prefixed || (word.ends_with("less") && word != "less")
        };
        self.negation().is_some() || self.words.iter().any(|word| is_negative(word))
    }

    pub(super) fn allows_or(&self) -> bool {
        let is_idiom = |at: usize| self.words.get(at + 1).is_some_and(|next| next == "not");
        self.words.iter().enumerate().any(|(at, word)| ALTERNATIVES.contains(&word.as_str()) && !is_idiom(at))
    }

    /// Whether the text speaks of something unnamed before its first mention: "It rises in ...", "A river
    /// whose source is in ...". Not so "The source of ...", "It was ... who", or "It is said that ...".
    pub(super) fn has_unnamed_subject(&self) -> bool {
        let before = &self.words[..self.words.len() - self.after_first_mention().len()];
        let start = before.iter().rposition(|word| word == "that" || word == ".").map_or(0, |at| at + 1);
        let words: Vec<&str> = before[start..].iter().map(String::as_str).collect();
        let ends_noun = |word: &&str| AFTER_A_NOUN.contains(word) || word.ends_with("ed");
        let is_described = words.iter().skip_while(|word| !DETERMINERS.contains(word)).skip(2).any(ends_noun);
        let is_set_apart = words.last().is_some_and(|last| BE.contains(last) || *last == ",");
        !is_set_apart && (is_described || words.iter().any(|word| PRONOUNS.contains(word)))
    }

    /// Whether some word counts or compares.
    pub(super) fn has_amounts(&self) -> bool {
        self.words.iter().any(|word| AMOUNTS.contains(&word.as_str()) || BOUNDS.contains(&word.as_str()))
    }

    /// At most how many clauses say something of the first mention or after it.
    pub(super) fn clauses(&self) -> usize {
        let words = self.after_first_mention();
        let starts_one = |word: &str| JOINERS.contains(&word) || CLAUSE_WORDS.contains(&word);
        // "and which" starts one clause, and the last full stop starts none.
        let is_mark = |pair: &[String]| (starts_one(&pair[0]) || pair[0] == ".") && !starts_one(&pair[1]);
        1 + words.windows(2).filter(|pair| is_mark(pair)).count()
    }

    /// The content words of each later conjunct that has no mention: "... and kept bees".
    ///
    /// Leaving one out uses every entity all the same, so nothing else would notice it.
    pub(super) fn bare_conjuncts(&self) -> Vec<Vec<&str>> {
        let mut conjuncts: Vec<&[String]> =
            self.after_first_mention().split(|word| JOINERS.contains(&word.as_str())).skip(1).collect();
        conjuncts.retain(|words| !words.iter().any(|word| word == MENTION));
        conjuncts.into_iter().map(content_words).filter(|words| !words.is_empty()).collect()
    }

    /// The content words after the last mention, up to the end of its clause.
    pub(super) fn tail(&self) -> Vec<&str> {
        let tail = self.words.rsplit(|word| word == MENTION).next().unwrap_or_default();
        content_words(tail.split(|word| ends_clause(word)).next().unwrap_or_default())
    }

    fn after_first_mention(&self) -> &[String] {
        &self.words[self.words.iter().position(|word| word == MENTION).unwrap_or(0)..]
    }
}

/// The words that make the value at `span` a limit or a period: "more than 5", "the 1980s".
pub(super) fn bound(text: &str, span: &Range<usize>) -> Option<String> {
    let own = text.get(span.clone()).filter(|own| !own.is_empty())?;
    let is_bound = |word: &&str| BOUNDS.contains(&word.to_lowercase().as_str()) || word.ends_with("0s");
    match text[..span.start].split_whitespace().next_back().filter(is_bound) {
        Some(before) => Some(format!("{before} {own}")),
        None => own.split_whitespace().any(|word| is_bound(&word)).then(|| own.to_owned()),
    }
}

/// Whether the words at `span` only open a remark. "Yes recorded it" is about a band, and "Yes it did" is not.
pub(super) fn is_opener(text: &str, span: &Range<usize>) -> bool {
    let Some((own, rest)) = text.split_at_checked(span.end).filter(|_| span.start == 0) else { return false };
    let is_subject = |word: &str| GRAMMAR_WORDS.contains(&word) || word.starts_with(char::is_uppercase);
    let is_set_off =
        rest.starts_with([',', '.', '!']) || rest.split_whitespace().next().is_some_and(is_subject);
    OPENERS.contains(&own.to_lowercase().as_str()) && is_set_off
}

pub(super) fn is_negation(word: &str) -> bool {
    NEGATIONS.contains(&word) || word.ends_with("n't")
}

fn ends_clause(word: &str) -> bool {
    JOINERS.contains(&word) || word == "," || word == "."
}

fn content_words(words: &[String]) -> Vec<&str> {
    let is_content = |word: &&str| {
        word.starts_with(char::is_alphanumeric) && !GRAMMAR_WORDS.contains(word) && !is_negation(word)
    };
    words.iter().map(String::as_str).filter(is_content).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wording(text: &str) -> Wording {
        Wording { words: text.split(' ').map(str::to_owned).collect() }
    }

    #[test]
    fn only_a_negation_that_denies_something_counts() {
        assert_eq!(wording("* wasn't born in *").negation(), Some("wasn't"));
        assert_eq!(wording("no , * has no moons").negation(), Some("no"));
        for text in
            ["no , * lives in *", "believe it or not , * flew", "* not only flew", "* flew , didn't he"]
        {
            let wording = wording(text);
            assert!(!wording.allows_not() || text.contains("only"), "{text}");
            assert!(wording.negation().is_none() && !wording.allows_or(), "{text}");
        }
        assert!(wording("* is childless").allows_not() && !wording("* is under a university").allows_not());
    }

    #[test]
    fn an_unnamed_subject_is_told_from_a_description_of_a_named_one() {
        for text in
            ["yes , it rises in *", "i hear that a river fed by * ends in *", "the opera was first sung in *"]
        {
            assert!(wording(text).has_unnamed_subject(), "{text}");
        }
        for text in [
            "the source of * is *",
            "the river * is long",
            "it is said that * flew",
            "believe it or not , * flew",
            "it was * who",
        ] {
            assert!(!wording(text).has_unnamed_subject(), "{text}");
        }
    }

    #[test]
    fn a_conjunct_without_a_mention_is_found() {
        let wording = wording("well and good , * was born in * and flew * but also kept bees .");
        assert_eq!(wording.bare_conjuncts(), [["kept", "bees"]]);
    }
}
