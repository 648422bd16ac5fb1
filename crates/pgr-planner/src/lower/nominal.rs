//! Noun phrases as arguments: what they stand for, and how they quantify.

use pgr_graph::Value;
use pgr_program::Comparison;

use super::{Body, Lowering, MOST_PHRASES};
use crate::lexicon::stems::singulars;
use crate::lexicon::words::{
    EMPTY_INDEFINITES, INDEFINITE_DETERMINERS, INDEFINITES, PRONOUNS, QUESTION_WORDS, TRANSPARENT_NOUNS,
};
use crate::link::Basis;
use crate::logic::{Asked, Count, Formula, Sort, Term};
use crate::schema::could_be_time;

/// What it costs to take a noun after a name as a mere label.
const LABEL: f32 = 0.05;

impl<'a> Lowering<'a> {
    /// "Ada, Bo or Cy", "Ada and not Bo": `body` is said of each.
    pub(super) fn noun_phrase(&mut self, word: usize, body: Body<'_, 'a>) -> Formula {
        let syntax = self.syntax;
        let mut conjuncts = vec![word];
        let mut next = 0;
        while let Some(&at) = conjuncts.get(next) {
            conjuncts.extend(syntax.children(at, &["conj"]).filter(|&other| !syntax.is_clause(other)));
            next += 1;
        }
        let parts = conjuncts.iter().map(|&conjunct| {
            let is_negated = !syntax.is_clause(conjunct) && self.take_negation(conjunct);
            self.single(conjunct, body).negated_if(is_negated)
        });
        let parts = parts.collect();
        self.coordinate(&conjuncts, parts)
    }

    /// A noun phrase without its conjuncts.
    pub(super) fn single(&mut self, word: usize, body: Body<'_, 'a>) -> Formula {
        let syntax = self.syntax;
        self.phrases += 1;
        if self.phrases > MOST_PHRASES {
            return Formula::TRUE;
        }
        self.read([word]);
        let text = syntax[word].text.as_str();
        if let Some(&term) = self.bound.get(&word) {
            return body(self, term);
        }
        if PRONOUNS.has(text) || ["there", "this", "these"].contains(&text) {
            return self.refer_back(word, body);
        }
        let is_member = self.linked(word).is_some() && !self.is_proper(word);
        if let Some(mention) = syntax[word].mention.filter(|_| !is_member) {
            return self.name(word, Term::Mention(mention), body);
        }
        if let Some(whole) = syntax.of(word).filter(|&whole| {
            TRANSPARENT_NOUNS.has(text) && (text != "name" || syntax[whole].mention.is_none())
        }) {
            return self.partitive(word, whole, body);
        }
        if let Some(formula) = self.named_description(word, body).or_else(|| self.definite(word, body)) {
            return formula;
        }
        let described = self.quantified(word, body);
        match self.labelled(word, body) {
            Some(name) => Formula::Choice(vec![(0.0, described), (LABEL, name)]),
            None => described,
        }
    }

    /// "The Apollo 11 mission" may be Apollo 11 itself, and "the city of Lima" Lima.
    fn labelled(&mut self, noun: usize, body: Body<'_, 'a>) -> Option<Formula> {
        let syntax = self.syntax;
        let after_of = syntax.of(noun).filter(|&word| {
            syntax[noun].is_sortal && syntax.determiner(noun) == "the" && self.is_proper(word)
        });
        let name = syntax
            .children(noun, &["compound", "amod", "flat"])
            .filter(|&word| syntax[word].mention.is_some())
            .last()
            .or(after_of)?;
        let is_plain = !self.shared.contains_key(&noun)
            && self.count_of(noun).is_none()
            && syntax.child_saying(noun, &["no", "which", "what", "all", "every"]).is_none();
        let may_be_itself = self.is_closed()
            || !(self.is_indefinite(noun)
                || (syntax[noun].text.ends_with('s') && !syntax[noun].text.ends_with("ies")));
        if !is_plain || !may_be_itself || syntax[name].is_value || self.owners.contains_key(&noun) {
            return None;
        }
        let was_free = self.taken.insert(name);
        let formula = self.noun_phrase(name, &|this, term| {
            this.referents.insert(noun, term);
            Formula::and([
                body(this, term),
                this.describe(noun, term, syntax[noun].is_sortal || this.is_closed()),
            ])
        });
        if was_free {
            self.taken.remove(&name);
        }
        Some(formula)
    }

    /// "Oslo", "Oslo, which ...", "only Oslo".
    fn name(&mut self, word: usize, term: Term, body: Body<'_, 'a>) -> Formula {
        let syntax = self.syntax;
        self.referents.insert(word, term);
        if self.has_asides.insert(word) {
            let aside = self.modifiers(word, term);
            self.asides.push(aside);
        }
        let mut parts = vec![body(self, term)];
        if let Some(only) = syntax.child_saying(word, &["only"]) {
            self.read([only]);
            let other = self.some(Sort::Unknown, |this, other| {
                Formula::and([body(this, other), Formula::Compare(other, Comparison::NotEqual, term)])
            });
            parts.push(other.negated_if(true));
        }
        // "born in Lyon, France": the second name places the first, or stands beside it.
        let places: Vec<usize> =
            syntax.children(word, &["appos"]).filter(|&wider| self.is_proper(wider)).collect();
        for wider in places {
            parts.push(self.noun_phrase(wider, &|this, wider| {
                let placed = this.related(term, "is in", wider);
                Formula::Choice(vec![
                    (0.0, body(this, wider)),
                    (0.0, placed),
                    (0.15, this.related(term, crate::logic::RELATED, wider)),
                ])
            }));
        }
        Formula::and(parts).negated_if(self.take_no(word))
    }

    fn is_demonym(&self, word: usize) -> bool {
        self.linked(word).is_some_and(|mention| {
            mention.basis == Basis::Variant && mention.text.starts_with(char::is_uppercase)
        })
    }

    /// Whether the word is a name that is not used as a common noun.
    pub(super) fn is_proper(&self, word: usize) -> bool {
        self.linked(word).is_some_and(|mention| {
            !(mention.is_class && mention.basis != Basis::Given && self.is_quantified(word))
        })
    }

    /// "one of the founders", "none of A and B", "one of A and B".
    fn partitive(&mut self, word: usize, whole: usize, body: Body<'_, 'a>) -> Formula {
        let syntax = self.syntax;
        let picks_one = syntax.says(word, &["one", "any", "none", "some"]);
        let formula = match self.noun_phrase(whole, body) {
            Formula::And(_)
                if picks_one && self.is_proper(whole) && syntax.child(whole, "conj").is_some() =>
            {
                let options = [whole].into_iter().chain(syntax.children(whole, &["conj"]));
                Formula::Or(options.map(|option| self.single(option, body)).collect())
            }
            formula => formula,
        };
        self.referents.extend(self.referents.get(&whole).map(|term| (word, *term)));
        formula.negated_if(syntax.says(word, &["none"]))
    }

    /// "the river Thames", "its capital, Lima", "a length of 30 m".
    fn named_description(&mut self, noun: usize, body: Body<'_, 'a>) -> Option<Formula> {
        let syntax = self.syntax;
        let is_owned = self.owners.contains_key(&noun);

        let name = (syntax.children(noun, &["appos", "flat"]).find(|&word| self.is_proper(word)))
            .or_else(|| syntax.of(noun).filter(|&word| self.is_proper(word) && is_owned))
            .or_else(|| {
                syntax.children(noun, &["compound", "nummod", "amod"]).find(|&word| {
                    is_owned
                        && (syntax.value_of(noun) == Some(word)
                            || (self.is_proper(word)
                                && !self.is_demonym(word)
                                && !syntax[noun].is_sortal
                                && self.count_of(noun).is_none()))
                })
            })
            .or_else(|| {
                syntax
                    .children(noun, &["nummod", "nmod:unmarked"])
                    .find(|&word| word > noun && self.is_proper(word))
            })?;
        self.taken.insert(name);
        Some(self.noun_phrase(name, &|this, term| {
            this.referents.insert(noun, term);
            let description = this.describe(noun, term, !is_owned);
            if is_owned {
                return description;
            }
            if this.has_asides.insert(noun) {
                this.asides.push(description);
            }
            body(this, term)
        }))
    }

    /// "a town", "no town", "every town", "three towns", "which town", "somebody".
    fn quantified(&mut self, noun: usize, body: Body<'_, 'a>) -> Formula {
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
        let bound =
            self.setting.mentions[mention].amount.as_ref().map_or(Comparison::Equal, |amount| amount.bound);
        let (number, counted) = (Term::Mention(mention), syntax.text(&self.qualified(noun)));
        let mut readings = vec![(0.03, Formula::Count(Box::new(count), bound, number))];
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

    /// Notes what a question asks for.
    fn ask(&mut self, noun: usize, variable: usize) -> bool {
        let syntax = self.syntax;
        // Without "how", it claims a number that nobody can check.
        let many = syntax.child_saying(noun, &["many"]).filter(|&many| {
            self.setting.is_question || self.is_closed() || (many > 0 && syntax.says(many - 1, &["how"]))
        });
        let marker = [noun]
            .into_iter()
            .chain(syntax.children(noun, &["det"]))
            .find(|&word| QUESTION_WORDS.has(&syntax[word].text));
        self.read(marker.into_iter().chain(many.into_iter().flat_map(|many| syntax.subtree(many))));
        let is_asked = self.setting.is_question
            && (marker.is_some() || many.is_some())
            && self.asked.is_none_or(|asked| asked.variable == variable);
        if is_asked {
            self.shared.insert(noun, variable);
            if many.is_some() {
                self.variables[variable].sort = Sort::Unknown;
            }
            self.asked = Some(Asked { variable, is_count: many.is_some() });
        }
        is_asked
    }

    /// A question with no question word, unless it asks for yes or no, asks for the last thing that it describes.
    pub(super) fn ask_last(&mut self) {
        let is_polar = self.setting.sentences.first().is_none_or(|sentence| sentence.is_polar());
        let described = (0..self.syntax.nodes.len())
            .rev()
            .filter(|&word| self.syntax[word].tag == "NOUN")
            .filter_map(|word| Some((word, self.referents.get(&word)?)));
        let mut variables = described.filter_map(|(word, term)| {
            if let Term::Variable(variable) = term { Some((word, *variable)) } else { None }
        });
        let is_open = |word: usize| {
            self.syntax.determiner(word) == "this"
                || self.syntax[word].head.is_none_or(|head| {
                    self.syntax[head].head.is_none()
                        && self
                            .syntax
                            .dependents(head)
                            .all(|other| other == word || !self.syntax.is_specific(other))
                })
        };
        if self.setting.is_question && self.asked.is_none() && !is_polar {
            self.asked = variables
                .find(|(word, _)| is_open(*word))
                .map(|(_, variable)| Asked { variable, is_count: false });
        }
    }

    fn take_no(&mut self, noun: usize) -> bool {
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
        self.is_indefinite(noun)
            || self.count_of(noun).is_some()
            || is_restricted
            || (is_placed && syntax[noun].mention.is_some())
            || syntax.child_saying(noun, &["many", "more", "fewer", "same", "every", "all"]).is_some()
    }
}
