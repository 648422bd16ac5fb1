//! What a question asks for.

use super::Lowering;
use crate::lexicon::words::{BE, QUESTION_WORDS};
use crate::rules::logic::{Asked, Formula, IS_A, Sort, Term};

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
        // "Which of the moons", "how many of the moons"
        let (marker, many) = match self.picker_of(noun) {
            Some(many) if syntax.says(many, &["many"]) => (syntax.child_saying(many, &["how"]), Some(many)),
            Some(which) => (Some(which), None),
            None => (marker, many),
        };
        self.read(marker);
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

    /// The things among which "which of" or "how many of" picks.
    pub(super) fn picked_by(&self, word: usize) -> Option<usize> {
        let syntax = self.syntax;
        let picks = syntax.says(word, &["which"])
            || (word > 0 && syntax.says(word - 1, &["how"]) && syntax.says(word, &["many"]));
        let is_kind =
            |&whole: &usize| self.linked(whole).is_none_or(|name| name.is_class) && !syntax[whole].is_proper;
        syntax.of(word).filter(|whole| picks && self.setting.is_question && is_kind(whole))
    }

    pub(super) fn picker_of(&self, noun: usize) -> Option<usize> {
        self.syntax[noun].head.filter(|&head| self.picked_by(head) == Some(noun))
    }

    /// "What is Pluto?" asks for its class.
    pub(super) fn definition(&mut self, head: usize, subject: usize) -> Option<Formula> {
        let syntax = self.syntax;
        let (asked, name) = (head.min(subject), head.max(subject));
        let is_whole = name == asked + 2
            && syntax.subtree(head).iter().all(|&word| word <= name || syntax[word].tag == "PUNCT");
        let is_definition = self.setting.is_question
            && is_whole
            && syntax.says(asked, &["what", "who"])
            && BE.has(&syntax[asked + 1].text);
        let mention = syntax[name].mention.filter(|_| is_definition && syntax[name].is_proper)?;
        self.read([name]);
        let variable = self.variable(None, Sort::Unknown);
        self.ask(asked, variable);
        Some(Formula::link(Term::Mention(mention), IS_A, Term::Variable(variable)))
    }

    /// A question that opens with a question word is never answered with yes or no.
    pub(super) fn unasked(&mut self) -> Formula {
        let opens = self.syntax.nodes.first().is_some_and(|first| QUESTION_WORDS.has(&first.text));
        if self.setting.is_question && self.asked.is_none() && opens {
            self.unchecked(&[0])
        } else {
            Formula::TRUE
        }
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
