//! Comparisons: "before 1900", "older than", "more ... than".

use pgr_program::Comparison::{self, AtLeast, AtMost, Equal, Greater, Less};

use super::{Body, Lowering};
use crate::lexicon::nouns::SCALES;
use crate::logic::{Count, Formula, Sort, Term};
use crate::schema::could_be_time;

/// What it costs to count edges where the graph may state the number.
const COUNTED: f32 = 0.3;

impl<'a> Lowering<'a> {
    /// A link, unless its preposition compares times: "died before 1900", "was founded after Acme".
    pub(super) fn related(&mut self, left: Term, phrase: &str, right: Term) -> Formula {
        let (event, preposition) = phrase.rsplit_once(' ').unwrap_or((phrase, ""));
        let comparison = match preposition {
            "before" => Less,
            "after" => Greater,
            _ => return Formula::link(left, phrase, right),
        };
        let is_time = matches!(right, Term::Mention(index) if self.setting.mentions[index].amount.as_ref().is_some_and(|amount| could_be_time(&amount.value)));
        let dated = format!("{event} in");
        if is_time {
            return self.some(Sort::Time, |_, time| {
                Formula::and([Formula::link(left, dated, time), Formula::Compare(time, comparison, right)])
            });
        }
        Formula::Choice(vec![
            (0.0, Formula::link(left, phrase, right)),
            (0.05, self.measures(left, &dated, Sort::Time, comparison, right)),
        ])
    }

    /// Compares what `phrase` gives for two things.
    pub(super) fn measures(
        &mut self,
        left: Term,
        phrase: &str,
        sort: Sort,
        comparison: Comparison,
        right: Term,
    ) -> Formula {
        self.some(sort, |this, own| {
            let link = Formula::link(left, phrase, own);
            if matches!(right, Term::Mention(index) if this.setting.mentions[index].amount.is_some()) {
                return Formula::and([link, Formula::Compare(own, comparison, right)]);
            }
            this.some(sort, |_, other| {
                Formula::and([
                    link,
                    Formula::link(right, phrase, other),
                    Formula::Compare(own, comparison, other),
                ])
            })
        })
    }

    /// A predicate that sets its subject against something else.
    pub(super) fn comparison(&mut self, head: usize, subject: Term) -> Option<Formula> {
        let syntax = self.syntax;
        let own = self.own_words(head);
        let Some((degree, than, [more, less])) = self.degree_than(&own).or_else(|| self.degree_as(&own))
        else {
            let says = |word: usize, text| word < syntax.nodes.len() && syntax.says(word, &[text]);
            if !self.is_closed()
                && own.iter().any(|&word| says(word, "as") && says(word + 1, "many") && !says(word + 2, "as"))
            {
                return Some(self.unchecked(&own));
            }
            let has_than = own.iter().any(|&word| syntax.says(word, &["than"]));
            return if has_than { None } else { self.sameness(head, subject, &own) };
        };
        let rival = syntax[than].head?;
        // "... than Roe did"
        let named = if syntax.is_verb(rival) { syntax.subject(rival)? } else { rival };
        self.read(
            [degree, rival, than]
                .into_iter()
                .chain(syntax.dependents(rival).filter(|&word| word != named && !syntax.is_specific(word))),
        );
        self.taken.insert(rival);
        self.taken.insert(degree);
        let holder = syntax[degree].head.filter(|_| degree != head).unwrap_or(head);
        if syntax.says(degree, &["more", "many", "fewer", "less"]) && syntax[holder].tag != "ADJ" {
            let comparison = if syntax.says(degree, &["more", "many"]) { more } else { less };
            return Some(self.noun_phrase(named, &|this, other| {
                this.more_than(holder, comparison, [subject, other], &|this, thing| {
                    this.plain_predicate(head, thing)
                })
            }));
        }
        if syntax.is_verb(head) && syntax.says(degree, &["earlier", "later"]) {
            let comparison = if syntax.says(degree, &["later"]) { Greater } else { Less };
            self.read([head]);
            let dated =
                format!("{}{} in", if syntax.is_passive(head) { "is " } else { "" }, syntax[head].text);
            return Some(self.noun_phrase(named, &|this, other| {
                this.measures(subject, &dated, Sort::Time, comparison, other)
            }));
        }
        self.read(
            [holder]
                .into_iter()
                .chain(Some(head).filter(|&head| syntax.says(head, &["get", "gets", "grow", "grows"]))),
        );
        let is_reversed = syntax.says(degree, &["less"]);
        let scales: Vec<_> = SCALES
            .iter()
            .filter(|scale| {
                syntax.says(degree, &[scale.comparative, scale.plain]) || syntax.says(holder, &[scale.plain])
            })
            .collect();
        if scales.is_empty() {
            return Some(self.unchecked(&own));
        }
        Some(self.noun_phrase(named, &|this, other| {
            let readings = scales.iter().zip(0u8..).map(|(scale, rank)| {
                let comparison = if scale.rises != is_reversed { more } else { less };
                (0.01 * f32::from(rank), this.measures(subject, scale.phrase, Sort::Value, comparison, other))
            });
            Formula::choice(readings.collect())
        }))
    }

    /// "More people live in Oslo than in Bern" compares two counts, or two stored numbers.
    pub(super) fn more_subjects(&mut self, head: usize) -> Option<Formula> {
        let syntax = self.syntax;
        let noun = syntax.subject(head).filter(|_| syntax.is_verb(head) && !self.is_closed())?;
        let degree = syntax.child_saying(noun, &["more", "fewer"])?;
        let rest = Vec::from_iter(
            syntax.subtree(head).into_iter().filter(|&word| word > head && syntax[word].tag != "PUNCT"),
        );
        let [preposition, one, than, again, other] = rest[..] else { return None };
        let is_pair = syntax.says(than, &["than"]) && syntax[preposition].text == syntax[again].text;
        let places = [syntax[one].mention?, syntax[other].mention.filter(|_| is_pair)?].map(Term::Mention);
        self.read([head, degree, noun].into_iter().chain(rest));
        let be = if syntax.is_passive(head) { "is " } else { "" };
        let phrase = format!("{be}{} {}", syntax[head].text, syntax[preposition].text);
        let comparison = if syntax.says(degree, &["more"]) { Greater } else { Less };
        let numbers = places.map(|_| self.variable(Some(&syntax[noun].text), Sort::Number));
        let links = numbers.into_iter().zip(places).flat_map(|(number, place)| {
            [Formula::Exists(number), Formula::link(Term::Variable(number), &phrase, place)]
        });
        let [first, second] = numbers.map(Term::Variable);
        let counted_kind = self.kind(noun, first, syntax.says(noun, &["people"]));
        let stored = Formula::and(links.chain([Formula::Compare(first, comparison, second), counted_kind]));
        self.taken.insert(degree);
        let counts = places.map(|place| {
            let variable = self.variable(Some(&syntax[noun].text), Sort::Entity);
            let term = Term::Variable(variable);
            Count {
                variable,
                body: Formula::and([self.describe(noun, term, true), Formula::link(term, &phrase, place)]),
            }
        });
        let counted = Formula::Counts(Box::new(counts), comparison);
        let is_plain = syntax.dependents(noun).all(|word| word == degree);
        Some(if is_plain { Formula::Choice(vec![(0.0, stored), (COUNTED, counted)]) } else { counted })
    }

    /// "larger than": its two words, and the comparisons for more and for less.
    fn degree_than(&self, own: &[usize]) -> Option<(usize, usize, [Comparison; 2])> {
        let syntax = self.syntax;
        let than = own.iter().copied().find(|&word| syntax.says(word, &["than"]))?;
        let degree = own.iter().copied().rfind(|&word| {
            word < than
                && (syntax.says(word, &["more", "fewer", "less"])
                    || SCALES.iter().any(|scale| syntax.says(word, &[scale.comparative])))
        })?;
        Some((degree, than, [Greater, Less]))
    }

    /// "as large as", "as many moons as", but not "half as large as".
    fn degree_as(&self, own: &[usize]) -> Option<(usize, usize, [Comparison; 2])> {
        let syntax = self.syntax;
        let mut marks = own.iter().copied().filter(|&word| syntax.says(word, &["as"]));
        let (first, second) = (marks.next().filter(|_| !self.is_closed())?, marks.next()?);
        let (before, degree) = (first.checked_sub(1)?, first + 1);
        let is_degree = syntax.says(degree, &["many"])
            || (second == degree + 1 && SCALES.iter().any(|scale| syntax.says(degree, &[scale.plain])));
        let is_plain = syntax.is_verb(before) || syntax.says(before, &["not", "n't", "just", "exactly"]);
        // "Not as large as" is smaller, though "as large as" is seldom said of what is larger.
        let is_denied = own.iter().any(|&word| word < first && syntax.says(word, &["not", "n't"]));
        let comparisons =
            if is_denied && !syntax.says(before, &["exactly"]) { [AtLeast, AtMost] } else { [Equal; 2] };
        let names_rival = syntax[second].head.is_some_and(|rival| !syntax[rival].is_value);
        (is_degree && is_plain && names_rival && second > degree).then_some((degree, second, comparisons))
    }

    /// The words of a predicate, without its subject and the clauses under it.
    pub(super) fn own_words(&self, head: usize) -> Vec<usize> {
        let syntax = self.syntax;
        let is_apart = |word: usize| {
            !syntax.says(word, &["shared"])
                && ["nsubj", "acl", "conj", "parataxis"].iter().any(|relation| syntax.is(word, relation))
                && syntax[word].head.is_some_and(|up| {
                    syntax.child_saying(up, &["than"]).is_none()
                        && syntax.child_saying(word, &["than"]).is_none()
                })
        };
        let ancestors = |word| {
            std::iter::successors(Some(word), |&at: &usize| syntax[at].head).take_while(move |&at| at != head)
        };
        syntax.subtree(head).into_iter().filter(|&word| !ancestors(word).any(is_apart)).collect()
    }

    /// "... has more moons than Mars" compares two counts, or two stored numbers.
    pub(super) fn more_than(
        &mut self,
        noun: usize,
        comparison: Comparison,
        things: [Term; 2],
        said: Body<'_, 'a>,
    ) -> Formula {
        let syntax = self.syntax;
        let counts = things.map(|thing| {
            let variable = self.variable(Some(&syntax[noun].text), Sort::Entity);
            self.shared.insert(noun, variable);
            Count { variable, body: said(self, thing) }
        });
        self.shared.remove(&noun);
        let counted = syntax.text(&self.qualified(noun));
        let phrases = if syntax.subject(noun).is_some() {
            vec![syntax[noun].text.clone()]
        } else {
            vec![format!("has {counted}"), format!("has number of {counted}")]
        };
        let stored = phrases
            .into_iter()
            .map(|phrase| (0.0, self.measures(things[0], &phrase, Sort::Number, comparison, things[1])));
        Formula::Choice(
            stored
                .collect::<Vec<_>>()
                .into_iter()
                .chain([(COUNTED, Formula::Counts(Box::new(counts), comparison))])
                .collect(),
        )
    }
}
