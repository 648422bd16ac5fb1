//! What a question asks for.

use super::Lowering;
use crate::lexicon::words::QUESTION_WORDS;
use crate::logic::{Asked, Sort, Term};

impl Lowering<'_> {
    /// Notes what a question asks for.
    pub(super) fn ask(&mut self, noun: usize, variable: usize) -> bool {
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
}
