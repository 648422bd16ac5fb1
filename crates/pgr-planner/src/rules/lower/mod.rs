//! Lower: turns dependency trees into a logical form.
//!
//! A rule takes a word and gives a formula. A noun phrase is given what is said of it as a
//! function, so that "no", "either ... or" and "three" can wrap it. Each rule marks the words that
//! it has read, and the rest become unchecked steps.

mod arguments;
mod clause;
mod comparison;
mod copula;
mod degree;
mod description;
mod identity;
mod leftover;
mod light_verb;
mod modifier;
mod more;
mod nominal;
mod quantity;
mod question;
mod reference;
mod repair;
mod sameness;
mod special_clause;
mod superlative;
mod syntax;
mod verb;

use std::collections::{HashMap, HashSet};

use pgr_english::Tree;

pub(crate) use self::repair::with_raised_phrases;
use self::syntax::Syntax;
use crate::World;
use crate::lexicon::words::NEGATIONS;
use crate::rules::link::Linked;
use crate::rules::logic::{Asked, Draft, Formula, Kind, Sort, Term, Variable};
use crate::rules::narrowing::Narrowing;
use crate::rules::sentence::Sentence;

/// Noun phrases lowered for one text. Lists multiply, so a short text can ask for very many.
pub(crate) const MOST_PHRASES: usize = 600;

/// What is said of a noun phrase.
type Body<'b, 'a> = &'b dyn Fn(&mut Lowering<'a>, Term) -> Formula;

#[derive(Clone, Copy)]
pub(crate) struct Setting<'a> {
    pub(crate) sentences: &'a [Sentence],
    pub(crate) mentions: &'a [Linked],
    pub(crate) narrowing: &'a Narrowing,
    /// Words that are in so many of the graph's names that they name a kind.
    pub(crate) kind_words: &'a [String],
    pub(crate) world: World,
    pub(crate) is_question: bool,
    /// Whether to read everyday nouns as nouns, even where they are nodes.
    pub(crate) shuns_ordinary: bool,
}

struct Lowering<'a> {
    syntax: &'a Syntax,
    setting: &'a Setting<'a>,
    variables: Vec<Variable>,
    asked: Option<Asked>,
    is_read: Vec<bool>,
    /// What is said in passing ("Oslo, the capital, ..."), which no negation reaches.
    asides: Vec<Formula>,
    has_asides: HashSet<usize>,
    /// What each noun phrase last stood for, for pronouns to find.
    referents: HashMap<usize, Term>,
    /// Relative pronouns, and the nouns that they stand for.
    bound: HashMap<usize, Term>,
    /// Words that a rule has claimed, and that their heads must leave alone.
    taken: HashSet<usize>,
    /// Nouns that are one thing for every subject: "the same city".
    shared: HashMap<usize, usize>,
    /// Nouns, and what has them.
    owners: HashMap<usize, Term>,
    /// Verbs of relative clauses, and the argument that they leave out, with its preposition.
    gaps: HashMap<usize, (String, Term)>,
    /// The place that a clause after "where" is about.
    place: Option<Term>,
    /// In a clause with "respectively", which member of each list is being read.
    turn: Option<Turn>,
    phrases: usize,
}

#[derive(Clone, Copy)]
struct Turn {
    place: usize,
    of: usize,
}

/// Lowers one tree for each sentence. None if the text asks for too many phrases.
pub(crate) fn lower(setting: &Setting, trees: &[&Tree]) -> Option<Draft> {
    let syntax = Syntax::new(setting, trees);
    let mut lowering = Lowering {
        syntax: &syntax,
        setting,
        variables: Vec::new(),
        asked: None,
        is_read: vec![false; syntax.nodes.len()],
        asides: Vec::new(),
        has_asides: HashSet::new(),
        referents: HashMap::new(),
        bound: HashMap::new(),
        taken: HashSet::new(),
        shared: HashMap::new(),
        owners: HashMap::new(),
        gaps: HashMap::new(),
        place: None,
        turn: None,
        phrases: 0,
    };
    let roots = (0..syntax.nodes.len()).filter(|&word| syntax[word].head.is_none());
    let roots = Vec::from_iter(roots);
    let mut parts: Vec<Formula> = roots
        .iter()
        .copied()
        .map(|root| {
            lowering.clause(root, None).negated_if(setting.sentences[syntax[root].sentence].is_denied)
        })
        .collect();
    for (part, root) in parts.iter_mut().zip(roots) {
        lowering.doubt_if_denied(part, root);
    }
    lowering.ask_last();
    parts.push(lowering.unasked());
    let leftovers = lowering.leftovers();
    parts.extend(lowering.asides.into_iter().chain(leftovers));
    let draft = Draft { formula: Formula::and(parts), variables: lowering.variables, asked: lowering.asked };
    (lowering.phrases <= MOST_PHRASES).then_some(draft)
}

impl Lowering<'_> {
    /// A negation is not read along with its neighbours, but only by a rule that denies something.
    fn read(&mut self, words: impl IntoIterator<Item = usize>) {
        for word in words {
            self.is_read[word] |= self.is_closed() || !NEGATIONS.has(&self.syntax[word].text);
        }
    }

    fn variable(&mut self, noun: Option<&str>, sort: Sort) -> usize {
        self.variables.push(Variable { noun: noun.map(String::from), sort });
        self.variables.len() - 1
    }

    /// "There is something of which `body` holds."
    fn some(&mut self, sort: Sort, body: impl FnOnce(&mut Self, Term) -> Formula) -> Formula {
        let variable = self.variable(None, sort);
        Formula::and([Formula::Exists(variable), body(self, Term::Variable(variable))])
    }

    fn kind(&mut self, word: usize, term: Term, may_assume: bool) -> Formula {
        self.read([word]);
        let node = &self.syntax[word];
        let is_qualifier =
            ["amod", "compound", "nmod", "nummod"].iter().any(|relation| self.syntax.is(word, relation))
                && !self.referents.contains_key(&word);
        let phrase = self.syntax.text(&self.qualified(word));
        Formula::Kind(Kind {
            term,
            noun: node.text.clone(),
            phrase,
            span: node.span.clone(),
            may_assume,
            is_qualifier,
        })
    }

    fn unchecked(&mut self, words: &[usize]) -> Formula {
        words.iter().for_each(|&word| self.is_read[word] = true);
        Formula::Unchecked(self.syntax.span(words))
    }

    fn linked(&self, word: usize) -> Option<&Linked> {
        self.syntax[word].mention.map(|mention| &self.setting.mentions[mention])
    }

    fn is_closed(&self) -> bool {
        self.setting.world == World::Closed
    }

    /// Whether an odd number of negations hang on the word.
    fn take_negation(&mut self, word: usize) -> bool {
        let negations: Vec<usize> = self.syntax.negations(word).collect();
        negations.iter().for_each(|&word| self.is_read[word] = true);
        negations.len() % 2 == 1
    }

    /// Joins conjuncts as their conjunction says: "A, B or C", "neither A nor B".
    fn coordinate(&mut self, words: &[usize], parts: Vec<Formula>) -> Formula {
        let syntax = self.syntax;
        let markers = words.iter().skip(1).flat_map(|&word| syntax.children(word, &["cc"]));
        let markers: Vec<usize> = markers.chain(syntax.child_saying(words[0], &["neither"])).collect();
        let has =
            |texts: &[&str]| words.len() > 1 && markers.iter().any(|&marker| syntax.says(marker, texts));
        if has(&["neither", "nor"]) {
            self.read(markers.iter().copied());
            Formula::and(parts.into_iter().map(|part| part.negated_if(true)))
        } else if has(&["or", "/"]) {
            self.read(markers.iter().copied());
            Formula::Or(parts)
        } else {
            Formula::and(parts)
        }
    }
}
