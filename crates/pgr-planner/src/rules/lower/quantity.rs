//! How many a noun phrase speaks of: some, none, all, or a number.

use pgr_graph::Value;
use pgr_program::Comparison;

use super::{Body, Lowering};
use crate::lexicon::stems::singulars;
use crate::lexicon::words::{EMPTY_INDEFINITES, INDEFINITE_DETERMINERS, INDEFINITES, QUESTION_WORDS};
use crate::rules::link::Basis;
use crate::rules::logic::{Count, Formula, Sort, Term};
use crate::rules::schema::could_be_time;

impl<'a> Lowering<'a> {
    /// "a town", "no town", "every town", "three towns", "which town", "somebody".
    pub(super) fn quantified(&mut self, noun: usize, body: Body<'_, 'a>) -> Formula {
        let syntax = self.syntax;
        let text = syntax[noun].text.as_str();
        let is_pronoun =
            [&INDEFINITES, &EMPTY_INDEFINITES, &QUESTION_WORDS].iter().any(|list| list.has(text));
        let known = self.shared.get(&noun).copied();
        let variable = known.unwrap_or_else(|| {
            self.variable(Some(text).filter(|text| !is_pronoun && !text.is_empty()), self.sort_of(noun))
        });
        let term = Term::Variable(variable);
        self.referents.insert(noun, term);
        let is_asked = self.ask(noun, variable);
        let is_restricted =
            syntax.dependents(noun).any(|word| syntax.is_specific(word) || syntax.is(word, "acl"));
        // "Eats a fish" leaves open which; "eats fish" names something that the graph does not know.
        let may_assume = is_asked
            || is_restricted
            || known.is_some()
            || (syntax[noun].is_sortal && (self.is_quantified(noun) || self.setting.is_question));
        // A subject with no article and no plural is a name, and the graph lacks it.
        let is_bare = syntax
            .dependents(noun)
            .all(|word| !["det", "nmod:poss", "nummod"].iter().any(|relation| syntax.is(word, relation)));
        let is_topic = syntax.is(noun, "nsubj") || syntax[noun].head.is_none();
        let is_nameless = is_bare
            && is_topic
            && !is_pronoun
            && singulars(text).is_empty()
            && text != "one"
            && !self.setting.is_question
            && syntax.of(noun).is_none();
        let description = Formula::and([
            self.describe(noun, term, may_assume),
            self.otherness(noun, term),
            // "The same city" as what, if no rule has said?
            match syntax.child_saying(noun, &["same"]).filter(|_| known.is_none() && !self.is_closed()) {
                Some(same) => self.unchecked(&[same]),
                None => Formula::TRUE,
            },
            if is_nameless && !self.is_closed() { self.unchecked(&[noun]) } else { Formula::TRUE },
        ]);
        let said = if self.owners.contains_key(&noun) { Formula::TRUE } else { body(self, term) };
        let declared = if known.is_some() || is_asked { Formula::TRUE } else { Formula::Exists(variable) };

        if let Some(number) = self.count_of(noun) {
            self.variables[variable].sort = Sort::Entity;
            let count = Count { variable, body: Formula::and([description, said]) };
            return self.counted(noun, number, count, body);
        }
        if let Some(every) = self.universal(noun).filter(|_| is_restricted || syntax[noun].mention.is_some())
        {
            self.read(every);
            return Formula::and([Formula::Exists(variable), description, said.negated_if(true)])
                .negated_if(true);
        }
        let is_negated = self.take_no(noun) || EMPTY_INDEFINITES.has(text);
        Formula::and([declared, description, said]).negated_if(is_negated)
    }

    /// "employs 40 people" gives a number that the graph stores, or one that is counted.
    fn counted(&mut self, noun: usize, number: usize, count: Count, body: Body<'_, 'a>) -> Formula {
        self.read([number]);
        let syntax = self.syntax;
        let Some(mention) = syntax[number].mention else { return Formula::TRUE };
        if syntax.child(number, "conj").is_some() && !self.is_closed() {
            return self.unchecked(&syntax.subtree(number));
        }
        let amount = self.setting.mentions[mention].amount.as_ref();
        let (number, counted) = (Term::Mention(mention), syntax.text(&self.qualified(noun)));
        let bounds = match amount {
            Some(range) if !range.is_exact() => {
                range.bounds().into_iter().map(|(bound, value)| (bound, Term::Value(value))).collect()
            }
            _ => vec![(amount.map_or(Comparison::Equal, |amount| amount.bound), number)],
        };
        let counts =
            bounds.into_iter().map(|(bound, end)| Formula::Count(Box::new(count.clone()), bound, end));
        let mut readings = vec![(0.03, Formula::and(counts))];
        if syntax
            .dependents(noun)
            .all(|word| !syntax.is_specific(word) || syntax[word].mention == Some(mention))
        {
            match self.owners.get(&noun).copied() {
                Some(owner) => readings.extend(
                    ["", "number of "]
                        .map(|of| (0.0, Formula::link(owner, format!("has {of}{counted}"), number))),
                ),
                None => readings.push((0.0, body(self, number))),
            }
        }
        Formula::choice(readings)
    }

    /// The number before a noun that says how many there are.
    pub(super) fn count_of(&self, noun: usize) -> Option<usize> {
        let is_plural = !singulars(&self.syntax[noun].text).is_empty();
        self.syntax.children(noun, &["nummod", "compound", "amod"]).find(|&word| {
            let amount = self.linked(word).and_then(|mention| mention.amount.as_ref());
            amount.is_some_and(|amount| {
                let is_year = could_be_time(&amount.value)
                    && (!is_plural
                        || self.syntax.child(noun, "det").is_some()
                        || !self.syntax.is(word, "nummod"));
                word < noun && amount.unit.is_none() && matches!(amount.value, Value::Number(_)) && !is_year
            })
        })
    }

    /// The word that makes a phrase speak of every one: "all", or none in "its moons are ...".
    fn universal(&self, noun: usize) -> Option<Option<usize>> {
        let syntax = self.syntax;
        if self.setting.is_question || self.is_closed() {
            return None;
        }
        let partitive = syntax[noun]
            .head
            .filter(|&head| syntax.is(noun, "nmod") && syntax.says(head, &["all", "each", "both"]));
        // In "its suppliers are in Peru and Chile", not each is in both.
        let is_shared_out = syntax[noun].head.is_some_and(|head| {
            syntax
                .subtree(head)
                .into_iter()
                .any(|word| word > noun && syntax.is(word, "conj") && !syntax.is_clause(word))
        });
        let is_plural = self.is_plural(noun) && (syntax[noun].is_sortal || !is_shared_out);
        let is_definite = syntax.determiner(noun) == "the" || syntax.child(noun, "nmod:poss").is_some();
        let word = syntax
            .children(noun, &["det"])
            .find(|&word| syntax.says(word, &["all", "every", "each"]))
            .or(partitive);
        (word.is_some()
            || (is_plural && is_definite && syntax.is(noun, "nsubj") && !self.shared.contains_key(&noun)))
        .then_some(word)
    }

    pub(super) fn is_plural(&self, noun: usize) -> bool {
        let class = self.linked(noun).filter(|mention| mention.is_class && mention.basis == Basis::Variant);
        let text = class.map_or(&self.syntax[noun].text, |class| &class.text);
        let only_looks_it =
            ["ss", "us", "is", "ics", "species", "series"].iter().any(|end| text.ends_with(end));
        !only_looks_it && !singulars(text).is_empty()
    }

    /// "French and another language": it is none of the things named before.
    fn otherness(&mut self, noun: usize, term: Term) -> Formula {
        let syntax = self.syntax;
        let first = syntax[noun].head.filter(|&first| syntax.is(noun, "conj") && self.is_proper(first));
        let is_other = syntax.child_saying(noun, &["another", "other"]).is_some() && !self.is_closed();
        let named = first
            .filter(|_| is_other)
            .into_iter()
            .flat_map(|first| [first].into_iter().chain(syntax.children(first, &["conj"])));
        let others = named.filter(|&word| word < noun).filter_map(|word| syntax[word].mention);
        Formula::and(others.map(|other| Formula::Compare(term, Comparison::NotEqual, Term::Mention(other))))
    }

    pub(super) fn take_no(&mut self, noun: usize) -> bool {
        let no = self.syntax.child_saying(noun, &["no"]);
        self.read(no);
        no.is_some()
    }

    pub(super) fn is_indefinite(&self, noun: usize) -> bool {
        INDEFINITE_DETERMINERS.has(self.syntax.determiner(noun))
    }

    /// Whether a noun speaks of some of its kind, and not of the kind itself.
    pub(super) fn is_quantified(&self, noun: usize) -> bool {
        let syntax = self.syntax;
        let is_restricted = !syntax[noun].is_proper
            && syntax.child(noun, "acl").is_some()
            && syntax.child_saying(syntax.child(noun, "acl").unwrap_or(noun), &[","]).is_none();
        let is_placed =
            !syntax[noun].is_proper && syntax.children(noun, &["nmod"]).any(|word| syntax.is_specific(word));
        // "The Apollo 11 mission" is one mission, "the planet Mars" one planet, and "Mars's moons" some moons.
        let is_owned = syntax.child(noun, "nmod:poss").is_some();
        let is_its_name = |word: usize| {
            syntax[word].is_proper
                && !syntax[word].is_value
                && (word > noun || syntax.determiner(noun) == "the")
        };
        let is_label = !syntax[noun].is_proper
            && !self.is_closed()
            && (is_owned || syntax.children(noun, &["compound", "appos", "flat"]).any(is_its_name));
        self.is_indefinite(noun)
            || self.count_of(noun).is_some()
            || is_restricted
            || self.is_ranked(noun)
            || is_label
            || self.example_of(noun).is_some()
            || self.picker_of(noun).is_some()
            || (is_placed && syntax[noun].mention.is_some())
            || syntax.child_saying(noun, &["many", "more", "most", "fewer", "same", "every", "all"]).is_some()
    }
}
