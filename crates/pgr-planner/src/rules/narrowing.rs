//! Names that narrow a question's answers and play no part in its grammar: "besides Io", ", Mars or Venus?"

use pgr_program::Comparison::{Equal, NotEqual};

use crate::lexicon::nouns::SCALES;
use crate::lexicon::words::{EXCEPTIONS, INDEFINITES};
use crate::rules::logic::{Draft, Formula, Term};
use crate::rules::sentence::{Sentence, Word, longest};

/// Positions among the mentions.
#[derive(Clone, Debug, Default)]
pub(crate) struct Narrowing {
    options: Vec<usize>,
    exception: Option<usize>,
}

impl Narrowing {
    /// Takes the names out of a question that asks for a thing.
    pub(crate) fn take_from(sentence: &mut Sentence) -> Self {
        let mut rest = sentence.clone();
        let exception = take_exception(&mut rest.words);
        let options = take_options(&mut rest.words);
        if !rest.words.iter().take(2).any(|word| ["which", "who", "what"].contains(&word.text.as_str())) {
            return Self::default();
        }
        *sentence = rest;
        Self { options, exception }
    }

    /// Says that `thing` is not ruled out.
    pub(crate) fn allows(&self, thing: Term) -> Formula {
        let is = |comparison, &mention: &usize| Formula::Compare(thing, comparison, Term::Mention(mention));
        let offered = Vec::from_iter(self.options.iter().map(|option| is(Equal, option)));
        let offered = (!offered.is_empty()).then_some(Formula::Or(offered));
        Formula::and(self.exception.iter().map(|exception| is(NotEqual, exception)).chain(offered))
    }

    pub(crate) fn options(&self) -> impl Iterator<Item = Term> {
        self.options.iter().map(|&option| Term::Mention(option))
    }

    pub(crate) fn apply(&self, draft: &mut Draft) {
        if let Some(asked) = draft.asked {
            let whole = std::mem::replace(&mut draft.formula, Formula::TRUE);
            draft.formula = Formula::and([whole, self.allows(Term::Variable(asked.variable))]);
        }
    }
}

fn name(word: &Word) -> Option<usize> {
    word.mention.filter(|_| word.text.is_empty())
}

/// "Apart from Io, which ...", "Who ... besides Roe?" Elsewhere, the exception may be to something else.
fn take_exception(words: &mut Vec<Word>) -> Option<usize> {
    let last = words.len().checked_sub(1 + usize::from(words.last()?.text == "?"))?;
    let is_indefinite =
        |word: &Word| INDEFINITES.has(&word.text) || ["a", "an", "any", "some"].contains(&word.text.as_str());
    let (start, at) = (0..words.len()).find_map(|start| {
        let at = start + longest(&EXCEPTIONS, &words[start..])?;
        let is_opener = start == 0 && words.get(at + 1).is_some_and(|word| word.text == ",");
        (is_opener || (at == last && !words[..start].iter().any(is_indefinite))).then_some((start, at))
    })?;
    let mention = name(&words[at])?;
    let has_comma = start > 0 && words[start - 1].text == ",";
    words.drain(start - usize::from(has_comma)..=at + usize::from(start == 0 && at < last));
    Some(mention)
}

/// Of two things, the larger is the largest, so a comparative becomes a superlative.
fn take_options(words: &mut Vec<Word>) -> Vec<usize> {
    let Some(comma) = words.iter().rposition(|word| [",", ":"].contains(&word.text.as_str())) else {
        return Vec::new();
    };
    let end = words.len() - usize::from(words.last().is_some_and(|word| word.text == "?"));
    let offer = Vec::from_iter(words[comma + 1..end].iter().filter(|word| word.text != "the"));
    let [one, or, other] = offer[..] else { return Vec::new() };
    let (Some(one), "or", Some(other)) = (name(one), or.text.as_str(), name(other)) else {
        return Vec::new();
    };
    // After a name, the comma may be that of a longer list.
    if words[..comma].last().is_none_or(|word| name(word).is_some()) {
        return Vec::new();
    }
    words.drain(comma..end);
    let found = words.iter().enumerate().find_map(|(at, word)| Some((at, superlative(&word.text)?)));
    if let Some((at, plain)) = found.filter(|_| words.iter().all(|word| word.text != "than")) {
        let has_article = at > 0 && words[at - 1].text == "the";
        let texts = plain.into_iter().filter(|text| !(text.is_empty() || (has_article && *text == "the")));
        let replacement = Vec::from_iter(texts.map(|text| Word { text: text.into(), ..words[at].clone() }));
        words.splice(at..=at, replacement);
    }
    vec![one, other]
}

fn superlative(word: &str) -> Option<[&'static str; 2]> {
    Some(match word {
        "more" => ["the", "most"],
        "fewer" => ["the", "fewest"],
        "less" => ["the", "least"],
        "earlier" => ["", "first"],
        "later" => ["", "last"],
        _ => ["the", SCALES.iter().find(|scale| scale.comparative == word)?.superlative],
    })
}
