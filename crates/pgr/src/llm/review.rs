//! What a model's program lacks or adds, judged against the text. A gap never ends as `supported`.

use std::fmt;

use pgr_english::dot;
use pgr_graph::name_key;
use pgr_planner::{Planner, World};
use pgr_program::{Comparison, Conclusion, Expression, Operation, Pattern, Predicate, Program, Step, Term};

use super::entities::Entities;
use super::shape;
use super::wording::Wording;
use crate::Error;
use crate::chat::quoted;

/// The cosine at which a phrase is taken to stand for some of the text's words.
const LIKENESS: f32 = 0.5;
/// Words that agree in this many first letters are taken as forms of one word.
const STEM_LETTERS: usize = 4;

pub(super) enum Gap {
    /// An entity that the text names is in no step that counts.
    Entity(String),
    /// No step stands for these words.
    Words(String),
    /// The text has this negation, and the program has none.
    Negation(String),
    /// The text sets this limit, and the program compares nothing.
    Bound(String),
    /// The program has this operator, and the text has no word for it.
    Operator(&'static str),
}

impl Gap {
    /// Words that the model found no look-up for are mostly ones that the graph has none for.
    pub(super) fn is_worth_a_call(&self) -> bool {
        !matches!(self, Self::Words(_))
    }

    /// Whether even a `refuted` would be unfounded.
    fn spoils_all(&self) -> bool {
        !matches!(self, Self::Entity(_) | Self::Words(_))
    }
}

/// The message with which the model is asked to mend it.
impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Entity(name) => write!(f, "it leaves out {}", quoted(name)),
            Self::Words(words) => write!(f, "no step stands for {}", quoted(words)),
            Self::Negation(word) => write!(f, "it has no `not` for the word {}", quoted(word)),
            Self::Bound(words) => write!(f, "it has no COMPARE for {}", quoted(words)),
            Self::Operator(operator) => write!(f, "nothing in the text calls for its `{operator}`"),
        }
    }
}

pub(super) struct Reviewer<'a> {
    pub(super) planner: &'a Planner,
    pub(super) entities: &'a Entities,
    pub(super) wording: &'a Wording,
}

impl Reviewer<'_> {
    pub(super) fn gaps(&self, program: &Program) -> Result<Vec<Gap>, Error> {
        let steps = shape::used_steps(program);
        let mut gaps = self.left_out(&steps);
        gaps.extend(self.false_logic(program));
        let phrases: Vec<&str> = steps.iter().flat_map(|step| english(&step.operation)).collect();
        let mut stretches = self.wording.bare_conjuncts();
        if says_anything(program, &steps) {
            // "works in astrology" must not pass for "works in something".
            stretches.extend(self.wording.tail().last().map(|word| vec![*word]));
        }
        for words in stretches {
            if !self.is_covered(&words, &phrases)? {
                gaps.push(Gap::Words(words.join(" ")));
            }
        }
        Ok(gaps)
    }

    fn left_out(&self, steps: &[&Step]) -> Vec<Gap> {
        let constants =
            steps.iter().flat_map(|step| shape::terms(&step.operation)).flat_map(|term| match term {
                // A list is satisfied by any one member, so it checks none of them.
                Term::Constant(texts) if texts.len() == 1 => texts.first(),
                _ => None,
            });
        let used: Vec<&str> =
            constants.filter_map(|text| Some(self.entities.called(text)?.name.as_str())).collect();
        let left_out = self
            .entities
            .all()
            .iter()
            .filter(|entity| entity.is_named && !used.contains(&entity.name.as_str()));
        left_out.map(|entity| Gap::Entity(entity.name.clone())).collect()
    }

    fn false_logic(&self, program: &Program) -> Option<Gap> {
        let logic = shape::logic(program);
        let has_not = logic.iter().any(|part| matches!(part, Expression::Not(_)));
        let has_or = logic.iter().any(|part| matches!(part, Expression::Or(_)));
        // "No more than two" and "not the same" are comparisons.
        let compares = shape::used_steps(program).iter().any(|step| {
            matches!(step.operation, Operation::Compare(_, comparison, _) if comparison != Comparison::Equal)
        });
        if let Some(bound) =
            self.entities.all().iter().find_map(|entity| entity.bound.clone()).filter(|_| !compares)
        {
            return Some(Gap::Bound(bound));
        }
        match self.wording.negation() {
            Some(word) if !has_not && !compares => Some(Gap::Negation(word.to_owned())),
            _ if has_not && !self.wording.allows_not() => Some(Gap::Operator("not")),
            _ if has_or && !self.wording.allows_or() => Some(Gap::Operator("or")),
            _ => None,
        }
    }

    fn is_covered(&self, words: &[&str], phrases: &[&str]) -> Result<bool, Error> {
        let stem = |word: &str| word.chars().take(STEM_LETTERS).collect::<String>();
        let said = name_key(&phrases.join(" "));
        if said.split(' ').any(|own| words.iter().any(|word| stem(word) == stem(own))) {
            return Ok(true);
        }
        let vectors = self.planner.embed(&[&[words.join(" ").as_str()], phrases].concat())?;
        Ok(vectors[1..].iter().any(|vector| dot(vector, &vectors[0]) >= LIKENESS))
    }
}

/// A step's phrase and strings.
fn english(operation: &Operation) -> Vec<&str> {
    let phrase = match operation {
        Operation::Search(Pattern { predicate: Predicate::Phrase(words), .. })
        | Operation::Match(Pattern { predicate: Predicate::Phrase(words), .. })
        | Operation::Unchecked(words) => Some(words),
        _ => None,
    };
    let constants = shape::terms(operation).into_iter().flat_map(|term| match term {
        Term::Constant(texts) => texts.as_slice(),
        _ => &[],
    });
    phrase.into_iter().chain(constants).map(String::as_str).collect()
}

/// Whether a claim's program lets anything at all stand at the end of a triple.
fn says_anything(program: &Program, steps: &[&Step]) -> bool {
    let terms: Vec<&Term> = steps.iter().flat_map(|step| shape::terms(&step.operation)).collect();
    let is_counted = steps.iter().any(|step| matches!(step.operation, Operation::Count { .. }));
    let is_loose = |step: &&Step| {
        matches!(step.operation, Operation::Search(_))
            && !is_counted
            && !terms.contains(&&Term::Variable(step.name.clone()))
    };
    matches!(program.conclusion, Conclusion::Verify(_))
        && (terms.contains(&&Term::Any) || steps.iter().any(is_loose))
}

/// Writes the gaps into the program, so that it replays to the same verdict. Returns the entities that it
/// could not list as UNCHECKED.
pub(super) fn mark(program: &mut Program, mut gaps: Vec<Gap>, world: World) -> Vec<String> {
    let mut left_out = Vec::new();
    // False logic replaces the conclusion, so it comes last.
    gaps.sort_by_key(Gap::spoils_all);
    for gap in gaps {
        let is_free = |name: &String| program.steps.iter().all(|step| step.name != *name);
        let name = (1..).map(|number| format!("gap_{number}")).find(is_free).unwrap_or_default();
        let spoils_all = gap.spoils_all();
        let mut step = Step::new(&name, Operation::Unchecked(String::new()));
        step.operation = match gap {
            // The closed world ignores an unchecked step, and takes a notion that the graph lacks as false.
            Gap::Entity(entity)
                if world == World::Closed && matches!(program.conclusion, Conclusion::Verify(_)) =>
            {
                step.comment = Some(super::LEFT_OUT.into());
                left_out.push(entity.clone());
                let left = Term::Constant(vec![entity]);
                Operation::Match(Pattern { left, predicate: Predicate::Paths(Vec::new()), right: Term::Any })
            }
            Gap::Entity(words) | Gap::Words(words) | Gap::Negation(words) | Gap::Bound(words) => {
                Operation::Unchecked(words)
            }
            Gap::Operator(operator) => Operation::Unchecked(format!("the model's own `{operator}`")),
        };
        program.steps.push(step);
        if spoils_all {
            program.conclusion = Conclusion::Verify(Expression::Name(name));
        } else {
            shape::require(program, &name);
        }
    }
    left_out
}
