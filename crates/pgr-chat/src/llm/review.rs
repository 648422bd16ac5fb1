//! Holds a model's programs to the words of their unit. A gap never ends as `supported`, and never costs a call.

use std::collections::HashSet;
use std::ops::Range;

use pgr_english::{Token, tokenize};
use pgr_execute::{Fact, Verdict};
use pgr_graph::name_key;
use pgr_planner::{Mention, World};
use pgr_program::{Comparison, Conclusion, Expression, Operation, Pattern, Predicate, Program, Step, Term};

use super::cues::{DELAYS, DENYING, GRAMMAR_WORDS, IDIOMS, NEGATIONS, UNFULFILLED, YES};
use super::{names, shape};

/// Words that agree in this many first letters are taken as forms of one word.
const STEM_LETTERS: usize = 4;
/// A proof of more facts than this may hold a name by chance.
const SHORT_PROOF: usize = 6;

/// A fact's program, once it has run.
pub struct Checked {
    /// Where its words stand in the unit.
    pub span: Range<usize>,
    /// Whether the model said which words it stands for.
    pub is_quoted: bool,
    /// As the model wrote it.
    pub written: Program,
    /// As it was run.
    pub program: Program,
    /// What the run came to.
    pub verdict: Option<Verdict>,
    /// The triples that it rests on.
    pub evidence: Vec<Fact>,
}

/// Words that a program does not bear out.
pub struct Gap {
    /// As the unit has them.
    pub words: String,
    /// What the user is told.
    pub reason: String,
    /// What becomes of the verdict.
    pub effect: Effect,
}

/// What a gap does to a verdict.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// They are unchecked, which the closed world overlooks.
    Unchecked,
    /// The fact cannot be supported, in either world.
    NoSupport,
    /// Even a refutation would be unfounded.
    NoVerdict,
}

/// A unit, and all that its programs account for.
pub struct Review<'a> {
    pub(super) text: &'a str,
    pub(super) tokens: Vec<Token>,
    pub(super) mentions: &'a [Mention],
    /// The words of the programs' names and relations, and of the nodes in their proofs.
    words: HashSet<String>,
    numbers: HashSet<String>,
}

impl<'a> Review<'a> {
    /// A year of the `context` may only set the scene, so it needs no step.
    pub fn new(text: &'a str, context: &str, mentions: &'a [Mention], facts: &[Checked]) -> Self {
        let constants =
            facts.iter().flat_map(|fact| [&fact.written, &fact.program]).flat_map(shape::constants);
        let strings =
            Vec::from_iter(constants.chain(facts.iter().flat_map(|fact| shape::relations(&fact.program))));
        let years = tokenize(context)
            .into_iter()
            .filter(|token| token.lower.parse().is_ok_and(|year| (1800..2200).contains(&year)));
        let numbers = strings
            .iter()
            .flat_map(|text| numbers(text))
            .chain(years.map(|year| digits(&year.lower)))
            .collect();
        let proofs = facts.iter().map(|fact| &fact.evidence).filter(|proof| proof.len() <= SHORT_PROOF);
        let shown = proofs.flatten().flat_map(|[head, _, tail]| [head, tail]);
        let words = strings.iter().chain(shown).flat_map(|text| words(text)).collect();
        Self { text, tokens: tokenize(text), mentions, words, numbers }
    }

    /// The words of `fact` that its program does not bear out.
    pub fn gaps(&self, fact: &Checked) -> Vec<Gap> {
        let left_out = |words: &str| Gap {
            words: words.to_owned(),
            reason: format!("the model's program leaves out \"{words}\""),
            effect: Effect::NoSupport,
        };
        let names =
            self.mentions.iter().filter(|name| fact.span.contains(&name.span.start) && !name.span.is_empty());
        let names = names.filter(|name| self.is_left_out(name) && (is_exact(name) || !fact.is_quoted));
        let mut gaps = Vec::from_iter(names.map(|name| left_out(&name.text)));
        gaps.extend(self.stray_numbers(&fact.span).map(|span| left_out(&self.text[span])));
        if let Some(words) = self.dropped_denial(fact) {
            gaps.push(Gap { effect: Effect::NoVerdict, ..left_out(words) });
        }
        if self.denies_a_stated_number(fact) {
            let reason = "the model's program denies a number that the text states".to_owned();
            gaps.push(Gap { reason, effect: Effect::NoVerdict, ..left_out(&self.text[fact.span.clone()]) });
        }
        let is_lax = |term: &Term| matches!(term, Term::Value { amount, tolerance, .. } if *tolerance > (amount.abs() / 2.0).max(1.0) && *amount != 0.0);
        if shape::terms(&fact.written).any(is_lax) {
            let reason = "the model's tolerance is too wide to check anything".to_owned();
            gaps.push(Gap { reason, ..left_out(&self.text[fact.span.clone()]) });
        }
        gaps
    }

    /// Whether a name is in no program of the unit, by any of its words.
    pub(super) fn is_left_out(&self, name: &Mention) -> bool {
        let is_name = name.text.starts_with(char::is_uppercase) && !name.is_kind && !names::is_value(name);
        let own = Vec::from_iter(words(&name.text).into_iter().filter(|word| !is_empty_word(word)));
        let is_spelt = |node: &String| words(node).iter().all(|word| self.words.contains(word));
        is_name
            && !own.is_empty()
            && !own.iter().all(|word| self.words.contains(word))
            && !name.nodes.iter().any(is_spelt)
    }

    /// The numbers in `span` that no program has. A time of day, an ordinal and a scale are often spelt otherwise.
    pub fn stray_numbers(&self, span: &Range<usize>) -> impl Iterator<Item = Range<usize>> {
        self.within(span).filter_map(|at| {
            let Token { lower, span, .. } = &self.tokens[at];
            let suffix = lower.trim_start_matches(|c: char| c.is_ascii_digit() || ".,".contains(c));
            let is_respelt = suffix.starts_with(':')
                || ["st", "nd", "rd", "th", "s", "am", "pm"].contains(&suffix)
                || ["am", "pm", "a.m.", "p.m."].contains(&self.word(at + 1))
                || self.word(at.wrapping_sub(1)) == "/"
                || [self.word(at.wrapping_sub(2)), self.word(at.wrapping_sub(1))] == ["out", "of"];
            let is_in_name =
                self.mentions.iter().any(|name| name.span.contains(&span.start) && !names::is_value(name));
            let number = digits(&lower[..lower.len() - suffix.len()]);
            (!number.is_empty() && !is_respelt && !is_in_name && !self.numbers.contains(&number))
                .then(|| span.clone())
        })
    }

    /// The stretches of words that are outside `covered` and could state something.
    pub fn uncovered(&self, covered: &[Range<usize>]) -> Vec<Range<usize>> {
        let is_covered = |token: &Token| covered.iter().any(|span| span.contains(&token.span.start));
        let counts = |token: &&Token| {
            let is_said = !NEGATIONS.contains(&&*token.lower)
                && words(&token.lower).iter().all(|word| self.words.contains(word));
            token.is_word() && !GRAMMAR_WORDS.contains(&&*token.lower) && !is_said
        };
        let stretch =
            |run: &[Token]| Some(run.iter().find(counts)?.span.start..run.iter().rfind(counts)?.span.end);
        self.tokens.split(is_covered).filter_map(stretch).collect()
    }

    /// The word by which `span` denies something, or says that it did not come about.
    pub fn denial(&self, span: &Range<usize>) -> Option<&'a str> {
        let denies = |&at: &usize| {
            let (before, word, after) = (self.word(at.wrapping_sub(1)), self.word(at), self.word(at + 1));
            let is_tag = word == "n't" && self.word(at + 2) == "?";
            let is_idle =
                is_tag || IDIOMS.iter().any(|idiom| [[before, word], [word, after]].contains(idiom));
            let is_in_name = self
                .mentions
                .iter()
                .any(|name| name.span.contains(&self.tokens[at].span.start) && name.text.contains(' '));
            !is_in_name
                && ((NEGATIONS.contains(&word) && !is_idle)
                    || (UNFULFILLED.contains(&word) && after == "to")
                    || (["almost", "nearly"].contains(&word) && after.ends_with("ed")))
        };
        let at = self.within(span).find(denies).filter(|_| !self.has(span, DELAYS))?;
        // "didn't" is two tokens, and one word.
        let first = if self.word(at) == "n't" { at.saturating_sub(1) } else { at };
        Some(&self.text[self.tokens[first].span.start..self.tokens[at].span.end])
    }

    /// Whether the whole program is `not MATCH(…, 5)`, for words that have the 5 and deny nothing.
    fn denies_a_stated_number(&self, Checked { program, span, .. }: &Checked) -> bool {
        let is_denial = matches!(&program.conclusion, Conclusion::Verify(Expression::Not(_)));
        let said = Vec::from_iter(numbers(&self.text[span.clone()]));
        is_denial
            && matches!(&program.steps[..], [Step { operation: Operation::Match(_), .. }])
            && shape::constants(program)
                .iter()
                .any(|text| !text.contains(char::is_alphabetic) && said.contains(&digits(text)))
            && !self.has(span, NEGATIONS)
    }

    /// A denial in the fact's words, where its program only affirms what they name.
    fn dropped_denial(&self, fact: &Checked) -> Option<&'a str> {
        let (denial, program) = (self.denial(&fact.span)?, &fact.program);
        let said: HashSet<String> = words(&self.text[fact.span.clone()]).into_iter().collect();
        let is_said = |text: &String| {
            let own = words(text);
            !own.iter().any(|word| NEGATIONS.contains(&&**word))
                && (own.iter().any(|word| said.contains(word))
                    || YES.contains(&&*name_key(text))
                    || text == "1")
        };
        let affirms = |step: &Step| match &step.operation {
            Operation::Match(Pattern { right: Term::Constant(texts), .. })
            | Operation::Compare(_, Comparison::Equal, Term::Constant(texts)) => texts.iter().all(is_said),
            Operation::Match(Pattern { right: Term::Value { amount, .. }, .. })
            | Operation::Compare(_, Comparison::Equal, Term::Value { amount, .. }) => *amount != 0.0,
            Operation::Compare(_, comparison, _) => *comparison == Comparison::Equal,
            _ => true,
        };
        let relations = Vec::from_iter(shape::relations(program).iter().flat_map(|relation| words(relation)));
        let denies = shape::logic(program).iter().any(|part| matches!(part, Expression::Not(_)))
            || relations
                .iter()
                .any(|word| DENYING.iter().any(|start| word.starts_with(start)) && word != "unit");
        (shape::is_plain(program) && program.steps.iter().all(affirms) && !denies).then_some(denial)
    }

    pub(super) fn has(&self, span: &Range<usize>, words: &[&str]) -> bool {
        self.within(span).any(|at| words.contains(&self.word(at)))
    }

    fn within(&self, span: &Range<usize>) -> impl Iterator<Item = usize> + use<> {
        let position = |offset| self.tokens.partition_point(|token| token.span.start < offset);
        position(span.start)..position(span.end)
    }

    fn word(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| &token.lower)
    }
}

/// Whether some form of a word of `text` is in one of the `strings`. So it is if the text has no word that counts.
pub(super) fn echoes(text: &str, strings: &[String]) -> bool {
    let stems = |text: &str| {
        let content = words(text).into_iter().filter(|word| !is_empty_word(word));
        Vec::from_iter(content.map(|word| String::from_iter(word.chars().take(STEM_LETTERS))))
    };
    let (wanted, own) = (stems(text), stems(&strings.join(" ")));
    wanted.is_empty() || wanted.iter().any(|stem| own.contains(stem))
}

/// Whether the words are a node's whole name. A part of one, or a name that the data lacks, may be spelt otherwise there.
fn is_exact(name: &Mention) -> bool {
    name.nodes.iter().any(|node| name_key(node) == name_key(&name.text))
}

fn is_empty_word(word: &str) -> bool {
    GRAMMAR_WORDS.contains(&word) || NEGATIONS.contains(&word)
}

fn words(text: &str) -> Vec<String> {
    let key = name_key(text);
    key.split(' ').filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// The digits that a number keeps at any scale: 33 for "3.3" and for "3,300,000".
pub(super) fn digits(number: &str) -> String {
    number.replace(|c: char| !c.is_ascii_digit(), "").trim_matches('0').to_owned()
}

fn numbers(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_ascii_digit() && c != '.' && c != ',').map(digits)
}

/// Writes the gaps into the program, so that it replays to the same verdict.
pub fn mark(program: &mut Program, gaps: &[Gap], world: World) {
    let spoiling = gaps.iter().find(|gap| gap.effect == Effect::NoVerdict);
    if spoiling.is_some() {
        program.steps.clear();
    }
    for gap in spoiling.map_or(gaps, std::slice::from_ref) {
        let is_free = |name: &String| program.steps.iter().all(|step| step.name != *name);
        let name = (1..).map(|number| format!("gap_{number}")).find(is_free).unwrap_or_default();
        let mut step = Step::new(&name, Operation::Unchecked(gap.words.clone()));
        if world == World::Closed && gap.effect != Effect::Unchecked {
            // The closed world ignores an unchecked step, and takes a notion that the graph lacks as false.
            let left = Term::Constant(vec![gap.words.clone()]);
            step.operation =
                Operation::Match(Pattern { left, predicate: Predicate::Paths(Vec::new()), right: Term::Any });
            step.comment = Some(super::LEFT_OUT.into());
        }
        program.steps.push(step);
        match spoiling {
            Some(_) => program.conclusion = Conclusion::Verify(Expression::Name(name)),
            None => shape::require(program, &name),
        }
    }
}
