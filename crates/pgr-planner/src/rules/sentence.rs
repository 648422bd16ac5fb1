//! Prepares a linked text for the parser: folds mentions, splits sentences, drops chat filler.

use std::ops::Range;

use pgr_english::Slot;
use pgr_graph::Value;

use crate::lexicon::words::{
    ASSERTING_AUXILIARIES, BE, DENIALS, FILLERS, FILLERS_BEFORE_PUNCTUATION, HAVE, HEDGE_HELPERS,
    HEDGE_VERBS, INCEPTIVE_VERBS, List, PREPOSITIONS, REWRITES, SPEAKERS,
};
use crate::rules::link::{Linked, Text};
use crate::rules::schema::could_be_time;

/// What the parser reads for a folded date and a folded number.
const A_YEAR: &str = "1985";
const A_NUMBER: &str = "12";

#[derive(Clone, Debug)]
pub(crate) struct Word {
    /// Lower case. Empty for a folded name.
    pub(crate) text: String,
    /// In bytes of the source.
    pub(crate) span: Range<usize>,
    pub(crate) mention: Option<usize>,
}

impl Word {
    pub(crate) fn is_punctuation(&self) -> bool {
        self.mention.is_none() && !self.text.contains(char::is_alphanumeric)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Sentence {
    pub(crate) words: Vec<Word>,
    /// It stood after "it is not true that".
    pub(crate) is_denied: bool,
    /// It says that things were done together: "co-wrote".
    pub(crate) is_joint: bool,
}

impl Sentence {
    /// Whether, as a question, it asks for yes or no.
    pub(crate) fn is_polar(&self) -> bool {
        self.words
            .first()
            .is_none_or(|first| [&BE, &HAVE, &ASSERTING_AUXILIARIES].iter().any(|list| list.has(&first.text)))
    }

    pub(crate) fn slots(&self) -> Vec<Slot<'_>> {
        self.words
            .iter()
            .map(|word| {
                if word.text.is_empty() {
                    Slot::Name
                } else {
                    Slot::Word(
                        word.text.rsplit('-').next().filter(|last| !last.is_empty()).unwrap_or(&word.text),
                    )
                }
            })
            .collect()
    }
}

pub(crate) fn sentences(text: &Text, mentions: &[Linked]) -> Vec<Sentence> {
    let words = fold(text, mentions);
    let sentences = words.split_inclusive(|word| [".", "!", "?", ";"].contains(&word.text.as_str()));
    let mut tidied: Vec<Sentence> = Vec::new();
    for words in sentences {
        match (tidy(words.to_vec()), tidied.last_mut()) {
            (Some(sentence), _) => tidied.push(sentence),
            // "Is it so? No."
            (None, Some(asked)) if asked.words.last().is_some_and(|mark| mark.text == "?") => {
                asked.is_denied ^= ["no", "nope"].contains(&words[0].text.as_str());
            }
            (None, _) => {}
        }
    }
    tidied
}

fn fold(text: &Text, mentions: &[Linked]) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::new();
    let mut at = 0;
    while let Some(token) = text.tokens.get(at) {
        let Some(index) =
            mentions.iter().position(|mention| mention.tokens.start == at && !mention.tokens.is_empty())
        else {
            let follows_s = at > 0
                && text.tokens[at - 1].span.end == token.span.start
                && text.tokens[at - 1].lower.ends_with('s');
            let plain = match token.lower.as_str() {
                "'" if follows_s => "'s",
                "\"" | "'" | "[" | "]" | "*" | "_" => "",
                "(" | ")" | "—" | "–" => ",",
                other => other,
            };
            words.extend((!plain.is_empty()).then(|| Word {
                text: plain.into(),
                span: token.span.clone(),
                mention: None,
            }));
            at += 1;
            continue;
        };
        let mention = &mentions[index];
        if mention.is_echo {
            words.pop_if(|word| PREPOSITIONS.has(&word.text));
            at = mention.tokens.end;
            continue;
        }
        let stand_in = match &mention.amount {
            Some(amount) if amount.unit.is_some() => "",
            Some(amount) if could_be_time(&amount.value) => A_YEAR,
            Some(amount) if matches!(amount.value, Value::Number(_)) => A_NUMBER,
            _ if mention.is_tentative => &token.lower,
            _ => "",
        };
        words.push(Word { text: stand_in.into(), span: text.span(&mention.tokens), mention: Some(index) });
        at = mention.tokens.end;
    }
    words
}

fn tidy(mut words: Vec<Word>) -> Option<Sentence> {
    let ending = words.pop_if(|word| word.is_punctuation());
    let mut is_denied = false;
    loop {
        let before = words.len();
        trim_punctuation(&mut words);
        if let Some(length) = longest(&DENIALS, &words) {
            words.drain(..length);
            is_denied = !is_denied;
        }
        let stands_alone = |length: usize| words.get(length).is_none_or(Word::is_punctuation);
        let opener = filler(&words).filter(|&length| {
            stands_alone(length) || longest(&FILLERS_BEFORE_PUNCTUATION, &words) != Some(length)
        });
        words.drain(..opener.unwrap_or(0));
        // Inside a sentence, only what commas set off is filler.
        let aside = (0..words.len()).filter(|&at| words[at].text == ",").find_map(|comma| {
            let end = comma + 1 + filler(&words[comma + 1..])?;
            words.get(end).is_none_or(Word::is_punctuation).then_some(comma..words.len().min(end + 1))
        });
        words.drain(aside.unwrap_or(0..0));
        if words.len() == before {
            break;
        }
    }
    let is_joint = words.iter().any(|word| ["co", "together", "jointly"].contains(&word.text.as_str()));
    join_hyphens(&mut words);
    rewrite(&mut words);
    drop_in_it(&mut words);
    drop_idle_first(&mut words);
    // Things that are counted are different anyway: "three different moons".
    words.dedup_by(|next, number| {
        number.text == A_NUMBER && ["different", "distinct", "separate"].contains(&next.text.as_str())
    });
    words.dedup_by(|next, previous| next.text == "," && previous.text == ",");
    trim_punctuation(&mut words);
    (!words.is_empty()).then(|| Sentence {
        words: words.into_iter().chain(ending.filter(|mark| mark.text != ",")).collect(),
        is_denied,
        is_joint,
    })
}

fn trim_punctuation(words: &mut Vec<Word>) {
    words.drain(..words.iter().take_while(|word| word.is_punctuation()).count());
    while words.pop_if(|word| word.is_punctuation()).is_some() {}
}

fn starts_with<'a>(words: &[Word], phrase: impl IntoIterator<Item = &'a str>) -> Option<usize> {
    phrase.into_iter().try_fold(0, |at, part| (words.get(at)?.text == part).then_some(at + 1))
}

pub(crate) fn longest(list: &List, words: &[Word]) -> Option<usize> {
    list.iter().filter_map(|phrase| starts_with(words, phrase.split(' '))).max()
}

/// The length of the filler or hedge that `words` start with: "of course", "I have heard that".
fn filler(words: &[Word]) -> Option<usize> {
    let text = |at: usize| words.get(at).map_or("", |word| word.text.as_str());
    let skip_helpers = |from: usize| (from..).find(|&at| !HEDGE_HELPERS.has(text(at))).unwrap_or(from);
    let speaker = skip_helpers(0);
    let verb = skip_helpers(speaker + 1);
    let is_hedge = SPEAKERS.has(text(speaker)) && HEDGE_VERBS.has(text(verb));
    longest(&FILLERS, words).max(is_hedge.then(|| verb + 1 + usize::from(text(verb + 1) == "that")))
}

fn rewrite(words: &mut Vec<Word>) {
    let mut at = 0;
    while at < words.len() {
        let found = REWRITES
            .iter()
            .find_map(|(phrase, plain)| Some((starts_with(&words[at..], phrase.iter().copied())?, plain)));
        let Some((length, plain)) = found else {
            at += 1;
            continue;
        };
        let span = words[at].span.start..words[at + length - 1].span.end;
        words.splice(
            at..at + length,
            plain.iter().map(|text| Word { text: (*text).into(), span: span.clone(), mention: None }),
        );
        at += plain.len();
    }
}

/// What "was first published in 1920" was published then. "The first published book" is another matter.
fn drop_idle_first(words: &mut Vec<Word>) {
    // "First released a record" does speak of the first.
    let is_idle = |four: &[Word]| {
        (four[0].mention.is_some() || BE.has(&four[0].text))
            && four[1].text == "first"
            && INCEPTIVE_VERBS.has_form(&four[2].text)
            && PREPOSITIONS.has(&four[3].text)
    };
    if let Some(before) = words.windows(4).position(is_idle) {
        words.remove(before + 1);
    }
}

/// "A film with Roe in it" is a film with Roe.
fn drop_in_it(words: &mut Vec<Word>) {
    let is_holder = |word: &Word| ["with", "has", "have", "had"].contains(&word.text.as_str());
    let is_after_noun =
        |at: usize| at > 0 && words[at - 1].mention.is_some() && words[..at].iter().any(is_holder);
    if let Some(at) = (0..words.len()).find(|&at| {
        is_after_noun(at) && ["it", "them"].iter().any(|it| starts_with(&words[at..], ["in", it]).is_some())
    }) {
        words.drain(at..at + 2);
    }
}

/// "Co-wrote" and "award-winning" are one word each. "Oslo-born" is not, since it holds a name.
fn join_hyphens(words: &mut Vec<Word>) {
    let is_joined = |three: &[Word]| {
        let is_tight = three[0].span.end == three[1].span.start && three[1].span.end == three[2].span.start;
        is_tight
            && three[1].text == "-"
            && [&three[0], &three[2]].iter().all(|word| word.mention.is_none() && !word.is_punctuation())
    };
    while let Some(at) = words.windows(3).position(is_joined) {
        (words[at].text, words[at].span.end) =
            (format!("{}-{}", words[at].text, words[at + 2].text), words[at + 2].span.end);
        words.drain(at + 1..at + 3);
    }
}
