//! The words that no rule read.

use super::Lowering;
use crate::lexicon::words::{HARMLESS, NEGATIONS, is_function_word};
use crate::rules::logic::{Formula, RELATED, Term};

/// Grammar that changes what is claimed, and so may not be passed over.
const WEIGHTY: [&str; 16] = [
    "only", "no", "nor", "neither", "or", "every", "most", "more", "if", "than", "without", "nobody",
    "nothing", "none", "besides", "except",
];

impl Lowering<'_> {
    /// An unchecked step for each stretch of unread words that carries content.
    pub(super) fn leftovers(&mut self) -> Vec<Formula> {
        let mut formulas = if self.is_closed() { self.stray_mentions() } else { Vec::new() };
        let syntax = self.syntax;
        let counts = |word: usize| {
            let node = &syntax[word];
            let is_content = node.text.contains(char::is_alphanumeric)
                && !is_function_word(&node.text)
                && !HARMLESS.has(&node.text);
            node.mention.is_some() || is_content || NEGATIONS.has(&node.text) || syntax.says(word, &WEIGHTY)
        };
        let words: Vec<usize> = (0..syntax.nodes.len()).collect();
        let stretches = words.split(|&word| self.is_read[word] || syntax.says(word, &[",", "."]));
        let stretches = stretches.filter_map(|stretch| {
            let (first, last) = (
                stretch.iter().position(|&word| counts(word))?,
                stretch.iter().rposition(|&word| counts(word))?,
            );
            Some(Formula::Unchecked(syntax.span(&stretch[first..=last])))
        });
        formulas.extend(stretches);
        formulas
    }

    /// A negation that no rule read may reverse its sentence, so what was read of that refutes nothing.
    pub(super) fn doubt_if_denied(&self, sentence: &mut Formula, root: usize) {
        let is_unread = |&word: &usize| !self.is_read[word] && NEGATIONS.has(&self.syntax[word].text);
        let negation = self.syntax.subtree(root).into_iter().find(is_unread);
        if let Some(word) = negation.filter(|_| !self.is_closed() && !self.setting.is_question) {
            *sentence =
                Formula::Or(vec![sentence.clone(), Formula::Unchecked(self.syntax[word].span.clone())]);
        }
    }

    /// In a closed world a name must not drop out of the claim: it is tied to what came before by the words between.
    fn stray_mentions(&mut self) -> Vec<Formula> {
        let syntax = self.syntax;
        let mut formulas = Vec::new();
        for word in 0..syntax.nodes.len() {
            if self.is_read[word] || self.linked(word).is_none_or(|mention| mention.is_tentative) {
                continue;
            }
            let mut others: Vec<(usize, Term)> =
                self.referents.iter().map(|(at, term)| (at.abs_diff(word), *term)).collect();
            others.sort_by_key(|&(distance, term)| {
                (distance, matches!(term, Term::Variable(_)), format!("{term:?}"))
            });
            let start = (0..word)
                .rev()
                .take_while(|&at| {
                    syntax[at].mention.is_none() && syntax[at].tag != "PUNCT" && syntax[at].tag != "CCONJ"
                })
                .take(4)
                .last();
            let between: Vec<usize> = (start.unwrap_or(word)..word).collect();
            let phrase = syntax.text(&between);
            if others.is_empty() {
                self.single(word, &|_, _| Formula::TRUE);
                continue;
            }
            formulas.push(self.single(word, &|_, stray| {
                let readings =
                    others.iter().filter(|(_, other)| *other != stray).take(4).flat_map(|&(_, other)| {
                        [
                            (0.15, Formula::link(other, &phrase, stray)),
                            (0.25, Formula::link(other, RELATED, stray)),
                        ]
                    });
                match readings.collect::<Vec<_>>() {
                    none if none.is_empty() => Formula::TRUE,
                    readings => Formula::Choice(readings),
                }
            }));
        }
        formulas
    }
}
