//! The logical form of a text: what lowering makes, grounding settles, and a program is printed from.

use std::ops::Range;

use pgr_graph::Value;
use pgr_program::Comparison;

use crate::lexicon::gender::Gender;
use crate::rules::schema::Role;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Term {
    /// A position among the mentions.
    Mention(usize),
    /// A position among the variables.
    Variable(usize),
    /// A value that grounding worked out, such as the end of a range.
    Value(Value),
    /// The graph's own word for it.
    Gender(Gender),
    Any,
}

/// What sort of node a variable can be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Sort {
    #[default]
    Unknown,
    Entity,
    Place,
    Time,
    Number,
    /// A date or a number.
    Value,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Variable {
    /// The noun that introduced it.
    pub(crate) noun: Option<String>,
    pub(crate) sort: Sort,
}

/// "`left` `phrase` `right`", in English.
#[derive(Clone, Debug)]
pub(crate) struct Link {
    pub(crate) left: Term,
    pub(crate) phrase: String,
    pub(crate) right: Term,
}

impl Link {
    pub(crate) fn terms(&self) -> [Term; 2] {
        [self.left, self.right]
    }

    pub(crate) fn touches(&self, term: Term) -> bool {
        self.left == term || self.right == term
    }
}

/// The phrase for "is related to", as in a noun compound.
pub(crate) const RELATED: &str = "is related somehow to";
/// The phrase for membership of a class.
pub(crate) const IS_A: &str = "is a";

/// Relations followed one after another.
pub(crate) type Path = Vec<Role>;

pub(crate) fn reversed(path: &Path) -> Path {
    path.iter().rev().map(|role| role.reversed()).collect()
}

/// A link, grounded.
#[derive(Clone, Debug)]
pub(crate) struct Edge {
    pub(crate) link: Link,
    /// It holds if any of these does. Empty where the graph has no such notion.
    pub(crate) paths: Vec<Path>,
    /// Other readings that were nearly as good.
    pub(crate) rivals: Vec<Vec<Path>>,
}

impl Edge {
    /// The paths that lead away from `term`.
    pub(crate) fn paths_from(&self, term: Term) -> Vec<Path> {
        match term {
            _ if self.link.left == term => self.paths.clone(),
            _ if self.link.right == term => self.paths.iter().map(reversed).collect(),
            _ => Vec::new(),
        }
    }

    pub(crate) fn other_end(&self, term: Term) -> Term {
        if self.link.left == term { self.link.right } else { self.link.left }
    }
}

/// A noun that says what `term` is.
#[derive(Clone, Debug)]
pub(crate) struct Kind {
    pub(crate) term: Term,
    pub(crate) noun: String,
    /// The noun with the words that narrow it.
    pub(crate) phrase: String,
    pub(crate) span: Range<usize>,
    /// The noun only introduces or renames the term, so it may be taken on trust.
    pub(crate) may_assume: bool,
    /// It only narrows another noun.
    pub(crate) is_qualifier: bool,
}

/// How many bindings of `variable` satisfy `body`.
#[derive(Clone, Debug)]
pub(crate) struct Count {
    pub(crate) variable: usize,
    pub(crate) body: Formula,
}

#[derive(Clone, Debug)]
pub(crate) enum Formula {
    Link(Link),
    Edge(Edge),
    Kind(Kind),
    /// Declares a variable. Its scope is the smallest part that holds this and all its uses.
    Exists(usize),
    Compare(Term, Comparison, Term),
    /// A count against a number.
    Count(Box<Count>, Comparison, Term),
    /// A count against another.
    Counts(Box<[Count; 2]>, Comparison),
    /// Words that became no step, in bytes of the text.
    Unchecked(Range<usize>),
    Not(Box<Formula>),
    And(Vec<Formula>),
    Or(Vec<Formula>),
    /// Readings of the same words, each with a handicap. Grounding keeps the one that suits the graph.
    Choice(Vec<(f32, Formula)>),
}

impl Formula {
    pub(crate) const TRUE: Self = Self::And(Vec::new());

    pub(crate) fn link(left: Term, phrase: impl Into<String>, right: Term) -> Self {
        Self::Link(Link { left, phrase: phrase.into(), right })
    }

    /// A choice among phrases for the same link.
    pub(crate) fn any_phrase(left: Term, phrases: &[String], right: Term) -> Self {
        Self::Choice(phrases.iter().map(|phrase| (0.0, Self::link(left, phrase, right))).collect())
    }

    pub(crate) fn and(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut parts: Vec<Self> = parts.into_iter().flat_map(Self::conjuncts).collect();
        if parts.len() == 1 { parts.remove(0) } else { Self::And(parts) }
    }

    pub(crate) fn choice(mut readings: Vec<(f32, Self)>) -> Self {
        if readings.len() == 1 { readings.remove(0).1 } else { Self::Choice(readings) }
    }

    pub(crate) fn negated_if(self, is_negated: bool) -> Self {
        if is_negated { Self::Not(Box::new(self)) } else { self }
    }

    pub(crate) fn conjuncts(self) -> Vec<Self> {
        match self {
            Self::And(parts) => parts.into_iter().flat_map(Self::conjuncts).collect(),
            other => vec![other],
        }
    }

    fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Not(inner) => vec![inner],
            Self::And(parts) | Self::Or(parts) => parts.iter().collect(),
            Self::Choice(readings) => readings.iter().map(|(_, reading)| reading).collect(),
            Self::Count(count, ..) => vec![&count.body],
            Self::Counts(counts, _) => counts.iter().map(|count| &count.body).collect(),
            _ => Vec::new(),
        }
    }

    /// Every part that has no parts, in every reading.
    pub(crate) fn atoms(&self) -> Vec<&Self> {
        match self.parts() {
            parts if parts.is_empty() => vec![self],
            parts => parts.into_iter().flat_map(Self::atoms).collect(),
        }
    }

    /// Every atom and every outermost choice.
    pub(crate) fn leaves_mut(&mut self) -> Vec<&mut Self> {
        match self {
            Self::Not(inner) => inner.leaves_mut(),
            Self::And(parts) | Self::Or(parts) => parts.iter_mut().flat_map(Self::leaves_mut).collect(),
            Self::Count(count, ..) => count.body.leaves_mut(),
            Self::Counts(counts, _) => counts.iter_mut().flat_map(|count| count.body.leaves_mut()).collect(),
            leaf => vec![leaf],
        }
    }

    /// Every term of every step.
    pub(crate) fn terms(&self) -> Vec<Term> {
        let mut terms = match self {
            Self::Link(link) | Self::Edge(Edge { link, .. }) => link.terms().to_vec(),
            Self::Compare(left, _, right) => vec![*left, *right],
            Self::Kind(Kind { term, .. }) | Self::Count(_, _, term) => vec![*term],
            _ => Vec::new(),
        };
        terms.extend(self.parts().into_iter().flat_map(Self::terms));
        terms
    }

    /// Adds words that became no step. They may narrow what is denied or counted, so that is left open too.
    pub(crate) fn leave_unchecked(&mut self, span: Range<usize>) {
        self.open_denials(&span);
        *self = Self::and([self.clone(), Self::Unchecked(span)]);
    }

    fn open_denials(&mut self, span: &Range<usize>) {
        let open = |inner: &mut Self| *inner = Self::and([inner.clone(), Self::Unchecked(span.clone())]);
        match self {
            Self::Not(inner) => open(inner),
            Self::Count(count, ..) => open(&mut count.body),
            Self::And(parts) | Self::Or(parts) => parts.iter_mut().for_each(|part| part.open_denials(span)),
            _ => {}
        }
    }

    pub(crate) fn denied_edges(&self) -> Vec<&Edge> {
        match self {
            Self::Not(inner) => inner.edges().collect(),
            _ => self.parts().into_iter().flat_map(Self::denied_edges).collect(),
        }
    }

    pub(crate) fn links(&self) -> impl Iterator<Item = &Link> {
        self.atoms().into_iter().filter_map(|atom| match atom {
            Self::Link(link) | Self::Edge(Edge { link, .. }) => Some(link),
            _ => None,
        })
    }

    pub(crate) fn edges(&self) -> impl Iterator<Item = &Edge> {
        self.atoms()
            .into_iter()
            .filter_map(|atom| if let Self::Edge(edge) = atom { Some(edge) } else { None })
    }
}

/// What a question asks for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Asked {
    pub(crate) variable: usize,
    pub(crate) is_count: bool,
}

/// One reading of a whole text.
#[derive(Clone, Debug)]
pub(crate) struct Draft {
    pub(crate) formula: Formula,
    pub(crate) variables: Vec<Variable>,
    pub(crate) asked: Option<Asked>,
}
