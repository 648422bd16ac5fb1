//! A phrase or a relation's name, reduced so that its variants compare equal.

use pgr_graph::name_key;

use super::nouns::kinds;
use super::stems::{is_agent_noun, is_past, root, stem};
use super::words::{ARTICLES, BE, HAVE, PREPOSITIONS, TELLING_PREPOSITIONS, TIME_NOUNS};

/// The past of "find", spelt so that it has that verb's stem.
const FOUND: &str = "finded";

/// The grammar of "A ... B".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Form {
    /// "A has owner B"
    Noun,
    /// "A owns B"
    Verb,
    /// "A is based in B"
    State,
}

/// What variants of one wording share.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    pub(crate) form: Form,
    /// Sorted, so that "place of birth" is "birth place".
    pub(crate) stems: Vec<String>,
    pub(crate) preposition: String,
}

/// One way to take a wording.
#[derive(Clone, Debug)]
pub(crate) struct Variant {
    pub(crate) key: Key,
    /// Whether the key reads from B to A, as "own" does for "is owned by".
    pub(crate) flipped: bool,
    /// 1 for the plain reading, and less for looser ones.
    pub(crate) strength: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct Wording {
    /// The words without articles and auxiliaries, as the encoder reads them.
    pub(crate) text: String,
    pub(crate) content: Vec<String>,
    pub(crate) roots: Vec<String>,
    /// The likeliest first; never empty.
    pub(crate) variants: Vec<Variant>,
}

impl Wording {
    /// Reads a predicate: "died in", "is owned by", "has director", "is parent of".
    pub(crate) fn phrase(text: &str) -> Self {
        let mut wording = Self::read(text, false);
        // To co-write is to write.
        if text.contains("co-") {
            let plain = Self::read(&text.replace("co-", ""), false);
            wording.variants.extend(
                plain
                    .variants
                    .into_iter()
                    .map(|variant| Variant { strength: variant.strength * 0.95, ..variant }),
            );
            wording.roots = plain.roots;
        }
        wording
    }

    /// Reads a name, in which a noun may stand without "has" and a participle without "is".
    pub(crate) fn name(text: &str) -> Self {
        let mut wording = Self::read(text, true);
        // A last noun may say only what B is: "founded city" is "founded in", and "member of family" is "member of".
        let Some((rest, last)) = wording.text.rsplit_once(' ') else { return wording };
        let is_place = kinds(last).contains(&"place");
        let shorter = match rest.rsplit(' ').next() {
            Some(before) if PREPOSITIONS.has(before) => (before != "of"
                || !TIME_NOUNS.has(rest.split(' ').next().unwrap_or_default()))
            .then(|| vec![rest.into()]),
            _ if is_place || TIME_NOUNS.has(last) => Some(vec![
                format!("{rest} in"),
                format!("has {rest} {}", if is_place { "place" } else { "date" }),
            ]),
            _ => None,
        };
        if rest == "in" && (is_place || kinds(last).contains(&"building")) {
            wording.variants.extend(Self::read("located in", true).variants);
            return wording;
        }
        if ["member of", "part of"].contains(&rest) {
            wording.variants =
                [Self::read(rest, true).variants, Self::read(&format!("has {last}"), true).variants].concat();
            return wording;
        }
        let is_listed = !super::meanings::senses(&wording.variants).is_empty();
        let shorter = shorter
            .into_iter()
            .flatten()
            .filter(|_| !is_listed)
            .flat_map(|text: String| Self::read(&text, true).variants);
        let shorter: Vec<_> = shorter
            .filter(|variant| variant.strength == 1.0)
            .map(|variant| Variant { strength: 0.99, ..variant })
            .collect();
        wording.variants.extend(shorter);
        wording
    }

    fn read(text: &str, is_name: bool) -> Self {
        let key = name_key(text).replace("formerly", "former").replace("previously", "former");
        let key = key
            .strip_prefix("used to ")
            .filter(|_| is_name)
            .map_or_else(|| key.clone(), |verb| format!("former {verb}"));
        let mut words: Vec<&str> = key.split_whitespace().filter(|word| !ARTICLES.has(word)).collect();
        let is_copular = words.first().is_some_and(|first| BE.has(first));
        // "Found in" is of finding, and "founded in" of founding.
        if is_copular || words.last().is_some_and(|last| PREPOSITIONS.has(last)) {
            words.iter_mut().filter(|word| **word == "found").for_each(|word| *word = FOUND);
        }
        let is_possessed = words.len() > 1 && HAVE.has(words[0]);
        words.drain(..usize::from(is_copular || is_possessed));
        // In "take over" and "taken over by", the particle is part of the verb.
        let is_preposition = |word: &str| PREPOSITIONS.has(word) && !(word == "over" && words.len() > 1);
        let ending = words.last().copied().filter(|last| is_preposition(last)).unwrap_or_default();
        // "Is below sea level" is not "is above sea level".
        let is_content =
            |word: &str| !is_preposition(word) || (word != ending && TELLING_PREPOSITIONS.has(word));
        let content: Vec<String> =
            words.iter().filter(|word| is_content(word)).map(|w| (*w).into()).collect();
        let mut stems: Vec<_> =
            content.iter().map(|word| if HAVE.has(word) { "have".into() } else { stem(word) }).collect();
        stems.sort();

        let first = content.iter().find(|word| *word != "former").map_or("", String::as_str);
        let is_phrasal = words.len() > 2 && PREPOSITIONS.has(words[0]);
        let is_participle = content.iter().any(|word| is_past(word));
        let is_inflected = is_past(first)
            || first.ends_with("ing")
            || (first.ends_with('s')
                && (!is_agent_noun(first) || (is_name && super::meanings::is_verb(first))));
        let readings: &[(Form, &str, bool, f32)] = match ending {
            // To have an influence on B is not to have the influence B.
            "on" | "to" if is_possessed && !is_participle => &[(Form::Noun, ending, false, 1.0)],
            _ if is_possessed => &[(Form::Noun, "", false, 1.0)],
            _ if content.is_empty() => &[(Form::State, ending, false, 1.0)],
            "by" if is_copular || is_participle => {
                &[(Form::Verb, "", true, 1.0), (Form::State, ending, false, 1.0)]
            }
            "of" if !is_participle && !is_phrasal && (is_copular || (is_name && !is_inflected)) => {
                &[(Form::Noun, "", true, 1.0)]
            }
            "" if is_copular => &[(Form::State, "", false, 1.0), (Form::Noun, "", false, 0.8)],
            _ if is_copular && is_participle => {
                &[(Form::State, ending, false, 1.0), (Form::Verb, ending, false, 0.9)]
            }
            _ if is_copular && is_phrasal => &[(Form::State, ending, false, 1.0)],
            _ if is_copular => &[(Form::State, ending, false, 1.0), (Form::Noun, "", true, 0.95)],
            _ if !is_name => &[(Form::Verb, ending, false, 1.0), (Form::State, ending, false, 0.9)],
            "" if is_inflected => {
                &[(Form::Verb, "", false, 1.0), (Form::State, "", false, 1.0), (Form::Noun, "", false, 0.97)]
            }
            "" => &[(Form::Noun, "", false, 1.0), (Form::Verb, "", false, 0.85)],
            _ => &[
                (Form::Verb, ending, false, 1.0),
                (Form::State, ending, false, 1.0),
                (Form::Noun, "", true, 0.85),
            ],
        };
        let variants = readings.iter().map(|&(form, preposition, flipped, strength)| {
            // "In" and "at" both just place something; the type of B tells time from place.
            let preposition =
                if preposition == "at" && !stems.is_empty() { "in" } else { preposition }.into();
            let stems = gerund(&content, form).unwrap_or_else(|| stems.clone());
            Variant { key: Key { form, stems, preposition }, flipped, strength }
        });
        // "On" nearly does the same, but to live on something is not to live in it.
        let placed = variants
            .clone()
            .filter(|variant| !stems.is_empty() && ["in", "on"].contains(&variant.key.preposition.as_str()))
            .map(|variant| {
                let preposition = if variant.key.preposition == "in" { "on" } else { "in" }.into();
                Variant {
                    key: Key { preposition, ..variant.key },
                    strength: variant.strength * 0.92,
                    ..variant
                }
            });
        Self {
            text: words.join(" ").replace(FOUND, "found"),
            roots: content.iter().map(|word| root(word)).collect(),
            variants: variants.chain(placed).collect(),
            content,
        }
    }

    pub(crate) fn plain(&self) -> &Variant {
        &self.variants[0]
    }

    /// Whether it says only that A and B are related: "in", "of", "has".
    pub(crate) fn is_vague(&self) -> bool {
        self.content.iter().all(|word| HAVE.has(word))
    }

    /// Whether A does what the words say, as in "owns" and "is owner of". None where grammar does not tell.
    pub(crate) fn is_active(&self) -> Option<bool> {
        let Variant { key, flipped, .. } = self.plain();
        match key.form {
            Form::Noun if self.content.iter().any(|word| is_agent_noun(word)) => Some(*flipped),
            Form::Noun if self.content.iter().any(|word| word.trim_end_matches('s').ends_with("ee")) => {
                Some(!flipped)
            }
            Form::Noun => None,
            Form::Verb | Form::State => Some(!flipped),
        }
    }

    /// The variants of each single word and each pair in a longer name: "mass" in "maximum mass".
    pub(crate) fn parts(&self) -> Vec<Variant> {
        let runs = (1..self.content.len().min(3)).flat_map(|length| self.content.windows(length));
        let parts = runs.flat_map(|run| {
            let mut stems: Vec<_> = run.iter().map(|word| stem(word)).collect();
            stems.sort();
            let mut variants: Vec<_> = self
                .variants
                .iter()
                .filter(|variant| variant.key.stems.len() == self.content.len())
                .cloned()
                .collect();
            // "Located in city" is "located in", with a noun for what B is.
            let next =
                self.text.split(' ').skip_while(|word| Some(*word) != run.last().map(String::as_str)).nth(1);
            if let Some(preposition) = next.filter(|word| PREPOSITIONS.has(word)) {
                variants.extend(Self::read(&format!("{} {preposition}", run.join(" ")), true).variants);
            }
            variants.into_iter().map(move |variant| {
                let stems = gerund(run, variant.key.form).unwrap_or_else(|| stems.clone());
                Variant { key: Key { stems, ..variant.key }, ..variant }
            })
        });
        parts.collect()
    }
}

/// A noun in "-ing" is a word of its own: a rating is no rate.
fn gerund(words: &[String], form: Form) -> Option<Vec<String>> {
    let [word] = words else { return None };
    let singular = word.strip_suffix('s').unwrap_or(word);
    (form == Form::Noun && singular.ends_with("ing")).then(|| vec![singular.into()])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn variants_of_a_wording_share_a_key() {
        let read = |wording: Wording| (wording.plain().key.clone(), wording.plain().flipped);
        assert_eq!(read(Wording::phrase("is the place of birth of")).0, read(Wording::name("birth place")).0);
        let (active, passive) = (read(Wording::phrase("writes")), read(Wording::name("written by")));
        assert_eq!((&active.0, active.1), (&passive.0, !passive.1));
    }
}
