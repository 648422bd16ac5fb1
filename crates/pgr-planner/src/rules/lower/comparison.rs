//! Comparisons: "before 1900", "older than", "as long as".

use pgr_program::Comparison::{self, AtLeast, AtMost, Equal, Greater, Less};

use super::Lowering;
use crate::lexicon::nouns::{SCALES, Scale};
use crate::lexicon::words::{HAVE, MEASURING_VERBS};
use crate::rules::logic::{Formula, Sort, Term};
use crate::rules::schema::could_be_time;

impl Lowering<'_> {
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
            let compares = |&word: &usize| {
                says(word, "than") || (says(word, "as") && says(word + 1, "many") && !says(word + 2, "as"))
            };
            return match own.iter().any(compares) {
                true => (!self.is_closed()).then(|| self.unchecked(&own)),
                false => self.sameness(head, subject, &own),
            };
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
            let dated = format!("{} in", syntax.voiced(head));
            return Some(self.noun_phrase(named, &|this, other| {
                this.measures(subject, &dated, Sort::Time, comparison, other)
            }));
        }
        Some(
            self.graded(head, [degree, holder, named], [more, less], subject)
                .unwrap_or_else(|| self.unchecked(&own)),
        )
    }

    /// "... is taller than Roe", "... has a higher price than Gouda." `holder` is the word that `degree` hangs on.
    fn graded(
        &mut self,
        head: usize,
        [degree, holder, named]: [usize; 3],
        [more, less]: [Comparison; 2],
        subject: Term,
    ) -> Option<Formula> {
        let syntax = self.syntax;
        // To look older, or to die younger, is not to be so.
        let is_measuring = |verb: usize| MEASURING_VERBS.has_form(&syntax[verb].text);
        if syntax.is_verb(holder) && !is_measuring(holder) && !self.is_closed() {
            return None;
        }
        self.read([holder].into_iter().chain(Some(head).filter(|&head| is_measuring(head))));
        let is_reversed = syntax.says(degree, &["less"]);
        let scales: Vec<_> = SCALES
            .iter()
            .filter(|scale| {
                syntax.says(degree, &[scale.comparative, scale.plain]) || syntax.says(holder, &[scale.plain])
            })
            .collect();
        let sign = |scale: &Scale| if scale.rises != is_reversed { more } else { less };
        let mut scales =
            Vec::from_iter(scales.into_iter().map(|scale| (scale.phrase.to_string(), sign(scale))));
        let mut described = Formula::TRUE;
        if syntax[holder].tag == "NOUN" && holder != degree && !self.is_closed() {
            if holder == head {
                // "Is a larger planet than Mars" also says that it is a planet.
                described = self.describe_plainly(holder, subject, false);
            } else {
                scales = Vec::from_iter(self.measure_of(holder, degree, &scales));
                self.read(self.qualified(holder));
                self.read(Some(head).filter(|&head| HAVE.has(&syntax[head].text)));
            }
        }
        if scales.is_empty() {
            return None;
        }
        let compared = self.noun_phrase(named, &|this, other| {
            let readings = scales.iter().zip(0u8..).map(|((phrase, comparison), rank)| {
                (0.01 * f32::from(rank), this.measures(subject, phrase, Sort::Value, *comparison, other))
            });
            Formula::choice(readings.collect())
        });
        Some(Formula::and([described, compared]))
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
}
