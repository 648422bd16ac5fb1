//! Picks, among the ways to read a text, the one that suits the graph best.

use pgr_english::Tree;
use pgr_program::Comparison;

use crate::rules::ground::{Grounded, Grounder};
use crate::rules::link::Linked;
use crate::rules::logic::{Draft, Edge, Formula, Term, reversed};
use crate::rules::lower::{MOST_PHRASES, Setting, lower, with_raised_phrases};
use crate::rules::{chain, flat};
use crate::{PlanError, World};

/// Other trees are tried for a sentence whose best one grounds worse than this, a link.
const GOOD_ENOUGH: f32 = 0.1;
/// What a less likely tree costs: at all, and for each unit of log-probability.
const OTHER_TREE: f32 = 0.08;
const UNLIKELY_TREE: f32 = 0.03;
/// A question with a link that grounds worse than this is read as a chain, if it can be.
const DOUBTFUL: f32 = 0.3;
/// In a closed world, a claim with a link that grounds worse than this is also read without its tree, at a cost.
const SHAKY: f32 = 0.2;
const NO_TREE: f32 = 0.1;

pub(crate) fn best(grounder: &Grounder, setting: Setting) -> Result<Grounded, PlanError> {
    let parses = setting
        .sentences
        .iter()
        .map(|sentence| grounder.model.parse(&sentence.slots()).map(with_raised_phrases));
    let parses = parses.collect::<Result<Vec<_>, _>>()?;
    let mut best = best_trees(grounder, &setting, &parses)?;
    if setting.mentions.iter().any(Linked::is_ordinary) {
        let plainer = best_trees(grounder, &Setting { shuns_ordinary: true, ..setting }, &parses)?;
        best = if plainer.loss + OTHER_TREE < best.loss { plainer } else { best };
    }
    if setting.world == World::Closed
        && best.worst > SHAKY
        && let Some(draft) = flat::read(grounder, setting.sentences)?
    {
        let mut other = grounder.ground(&draft)?;
        other.assumed.push("the names that the graph joins are the ones that the claim relates".into());
        best = if other.linked + NO_TREE < best.loss { other } else { best };
    }
    if let ([sentence], true) = (setting.sentences, setting.is_question)
        && !sentence.is_polar()
        && (!is_whole(&best.draft) || best.draft.asked.is_none() || best.worst > DOUBTFUL)
        && let Some(draft) = chain::read(grounder.schema, &sentence.words, setting.mentions)?
    {
        let assumed = vec!["the question is the chain of the relations that it names".into()];
        best = Grounded { draft, assumed, ..best };
    }
    Ok(best)
}

fn is_whole(draft: &Draft) -> bool {
    let is_gap = |atom: &&Formula| {
        matches!(atom, Formula::Unchecked(_)) || matches!(atom, Formula::Edge(edge) if edge.paths.is_empty())
    };
    !draft.formula.atoms().iter().any(is_gap)
}

/// Improves one sentence's tree at a time.
fn best_trees(grounder: &Grounder, setting: &Setting, parses: &[Vec<Tree>]) -> Result<Grounded, PlanError> {
    let attempt = |trees: &[&Tree]| -> Result<Grounded, PlanError> {
        let draft =
            lower(setting, trees).ok_or(PlanError::TooLarge { what: "facts", limit: MOST_PHRASES })?;
        let mut grounded = grounder.ground(&draft)?;
        grounded.loss += trees
            .iter()
            .filter(|tree| tree.cost > 0.0)
            .map(|tree| OTHER_TREE + UNLIKELY_TREE * tree.cost)
            .sum::<f32>();
        Ok(grounded)
    };
    let mut trees: Vec<&Tree> = parses.iter().map(|trees| &trees[0]).collect();
    let mut best = attempt(&trees)?;
    for (sentence, alternatives) in parses.iter().enumerate() {
        for tree in &alternatives[1..] {
            if is_whole(&best.draft)
                && tree.cost > f32::EPSILON
                && best.loss <= GOOD_ENOUGH * best.draft.formula.edges().count() as f32
            {
                break;
            }
            let former = std::mem::replace(&mut trees[sentence], tree);
            match attempt(&trees)? {
                other if other.loss < best.loss => best = other,
                _ => trees[sentence] = former,
            }
        }
    }
    Ok(best)
}

/// "Films by the director of Heat" are other films: a path that goes out and back must not end where it began.
pub(crate) fn exclude_returns(draft: &mut Draft) {
    let edges: Vec<_> = draft.formula.edges().cloned().collect();
    for leaf in draft.formula.leaves_mut() {
        let Formula::Edge(back) = &*leaf else { continue };
        for (middle, end) in [(back.link.left, back.link.right), (back.link.right, back.link.left)] {
            let is_retraced = |out: &&Edge| {
                out.paths_from(middle).iter().any(|path| back.paths_from(end).contains(&reversed(path)))
            };
            let start = edges
                .iter()
                .filter(is_retraced)
                .map(|out| out.other_end(middle))
                .find(|term| matches!(term, Term::Mention(_)));
            if let (Term::Variable(_), Term::Variable(_), Some(start)) = (middle, end, start) {
                *leaf = Formula::And(vec![leaf.clone(), Formula::Compare(end, Comparison::NotEqual, start)]);
                break;
            }
        }
    }
}
