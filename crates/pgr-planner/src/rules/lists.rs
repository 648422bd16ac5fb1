//! Writes a list of facts out as a sentence for each, since the parser pairs the members of a long list badly.
//!
//! "Ada was born in 1901, Bo in 1902 and Cy died in 1950" is three sentences, and "Ada won in 1956 and 1972" two.

use crate::lexicon::stems::is_past;
use crate::lexicon::words::{BE, CONJUNCTIONS, HAVE, NEGATIONS, PREPOSITIONS, RELATIVES, is_function_word};
use crate::rules::link::Linked;
use crate::rules::schema::could_be_time;
use crate::rules::sentence::{Sentence, Word};

const JOINTS: [&str; 4] = [",", "and", "while", "whereas"];
/// Words that speak of a list as a whole, so that they would not hold of each member alone.
const BINDING: [&str; 12] = [
    "no",
    "only",
    "same",
    "between",
    "than",
    "respectively",
    "all",
    "every",
    "most",
    "if",
    "except",
    "besides",
];

pub(crate) fn written_out(sentence: Sentence, mentions: &[Linked]) -> Vec<Sentence> {
    let clauses = Lister { mentions }.clauses(&sentence.words);
    match clauses.filter(|_| !sentence.is_denied && !sentence.is_joint) {
        Some(clauses) => clauses.into_iter().map(|words| Sentence { words, ..sentence.clone() }).collect(),
        None => vec![sentence],
    }
}

struct Lister<'a> {
    mentions: &'a [Linked],
}

impl Lister<'_> {
    /// None unless every member of the list makes a clause.
    fn clauses(&self, words: &[Word]) -> Option<Vec<Vec<Word>>> {
        let binds = |word: &Word| {
            let text = word.text.as_str();
            BINDING.contains(&text)
                || NEGATIONS.has(text)
                || RELATIVES.has(text)
                || (CONJUNCTIONS.has(text) && !JOINTS.contains(&text))
        };
        let (ending, words) = match words.split_last()? {
            (last, rest) if last.is_punctuation() => (Some(last), rest),
            _ => (None, words),
        };
        let members = self.members(words);
        if members.len() < 2 || words.iter().any(binds) {
            return None;
        }
        let is_of_clauses =
            members.windows(2).any(|two| self.is_clause(two[1]) && !self.may_go_on(two[0], two[1]));
        let mut clauses = vec![members[0].to_vec()];
        for member in &members[1..] {
            let before = &clauses[clauses.len() - 1];
            let is_whole = self.is_clause(member) && self.is_clause(before);
            if !is_of_clauses && self.may_go_on(before, member) && (is_whole || members.len() == 2) {
                return None;
            }
            clauses.push(if is_whole { member.to_vec() } else { self.completed(member, before)? });
        }
        clauses.iter_mut().for_each(|clause| clause.extend(ending.cloned()));
        Some(clauses)
    }

    /// Cuts at each joint before a name, and between two times.
    fn members<'w>(&self, words: &'w [Word]) -> Vec<&'w [Word]> {
        let is_joint = |word: &Word| JOINTS.contains(&word.text.as_str());
        let (mut members, mut start) = (Vec::new(), 0);
        for at in 1..words.len() {
            let end = at - words[start..at].iter().rev().take_while(|word| is_joint(word)).count();
            if end == at || end == start {
                continue;
            }
            let next = words.get(at + usize::from(PREPOSITIONS.has(&words[at].text)));
            let is_next_time = self.is_time(&words[end - 1]) && next.is_some_and(|next| self.is_time(next));
            if is_next_time || self.is_thing(&words[at]) {
                members.push(&words[start..end]);
                start = at;
            }
        }
        members.push(&words[start..]);
        members
    }

    /// Whether the member may be one more object: "acted in Heat and Jaws directed by Roe", "is in Oslo and Lima in Peru".
    fn may_go_on(&self, before: &[Word], member: &[Word]) -> bool {
        let follows_thing = before.last().is_some_and(|last| self.is_thing(last));
        match member {
            [_, verb, next, ..]
                if is_past(&verb.text) && !BE.has(&verb.text) && PREPOSITIONS.has(&next.text) =>
            {
                next.text == "by" || (follows_thing && before.iter().all(|word| word.text != verb.text))
            }
            [_, joint, _] => follows_thing && PREPOSITIONS.has(&joint.text),
            _ => false,
        }
    }

    /// The clause `before`, with the member's words in place of its own: "Bo in 1902", "Heat (1995)", "1972".
    fn completed(&self, member: &[Word], before: &[Word]) -> Option<Vec<Word>> {
        let [start @ .., own_joint, own_value] = before else { return None };
        let (value, rest) = member.split_last()?;
        let is_alike = self.linked(value)?.is_value == self.linked(own_value)?.is_value;
        let is_joined = PREPOSITIONS.has(&own_joint.text) || (own_joint.text == "," && self.is_time(value));
        // "Two prizes in 1956 and 1972" are not two in each year.
        let has_number = start.iter().any(|word| self.linked(word).is_some_and(|linked| linked.is_value));
        if !is_alike || !is_joined || has_number || start.len() < 2 {
            return None;
        }
        let mut clause = [start, &[own_joint.clone(), value.clone()]].concat();
        match rest {
            [] if self.is_time(value) => {}
            [joint] if self.is_time(value) && joint.text == own_joint.text => {}
            [name, joint] if self.is_name(name) && joint.text == own_joint.text => {
                clause[start.iter().rposition(|word| self.is_name(word))?] = name.clone();
            }
            [class, joint]
                if self.is_thing(class)
                    && joint.text == own_joint.text
                    && self.is_thing(&start[start.len() - 1]) =>
            {
                clause[start.len() - 1] = class.clone();
            }
            _ => return None,
        }
        Some(clause)
    }

    /// A name, a verb, and more that ends in a name or a value.
    fn is_clause(&self, words: &[Word]) -> bool {
        let [subject, verb, .., last] = words else { return false };
        let text = verb.text.as_str();
        let is_inflected = !is_function_word(text) && (is_past(text) || text.ends_with('s'));
        let is_verb =
            verb.mention.is_none() && text != "'s" && (is_inflected || BE.has(text) || HAVE.has(text));
        self.is_name(subject) && is_verb && last.mention.is_some()
    }

    fn linked(&self, word: &Word) -> Option<&Linked> {
        word.mention.map(|mention| &self.mentions[mention])
    }

    fn is_name(&self, word: &Word) -> bool {
        self.linked(word).is_some_and(|linked| !linked.is_value && !linked.is_class)
    }

    /// A name or a class.
    fn is_thing(&self, word: &Word) -> bool {
        self.linked(word).is_some_and(|linked| !linked.is_value)
    }

    fn is_time(&self, word: &Word) -> bool {
        let amount = self.linked(word).and_then(|linked| linked.amount.as_ref());
        amount.is_some_and(|amount| amount.unit.is_none() && could_be_time(&amount.value))
    }
}
