//! "Wife", "son" and "she" claim a gender, which is checked where the graph records it.

use pgr_graph::GraphError;

use super::paths::follow;
use super::{Grounder, Progress};
use crate::World;
use crate::lexicon::gender::Gender;
use crate::lexicon::stems::root;
use crate::rules::logic::{Edge, Formula, Link, Path, Term};

impl Grounder<'_> {
    /// For "has daughter" grounded to a relation of any child, the edge that makes the child female.
    pub(super) fn gender_edge(
        &self,
        edge: &Edge,
        progress: &Progress,
    ) -> Result<Option<Formula>, GraphError> {
        let Some((holder, noun)) = role_noun(&edge.link).filter(|_| self.world == World::Open) else {
            return Ok(None);
        };
        let Some(gender) = Gender::of(noun) else { return Ok(None) };
        // A relation named "daughter" has said it already.
        let says_it = |path: &Path| self.schema.relation(path[0].relation).has_root(&root(noun));
        if edge.paths.iter().all(says_it) {
            return Ok(None);
        }
        let (Some(record), Some(profile)) = (self.schema.genders()?, self.end(holder, progress).profile)
        else {
            return Ok(None);
        };
        let link = Link { left: holder, phrase: noun.into(), right: Term::Gender(gender) };
        let edge = Edge { link, paths: vec![vec![record.role]], rivals: Vec::new() };
        Ok(profile.share(record.role).map(|_| Formula::Edge(edge)))
    }

    /// Whether the graph gives `term` another gender than `word` does.
    pub(super) fn has_other_gender(
        &self,
        term: Term,
        word: &str,
        progress: &Progress,
    ) -> Result<bool, GraphError> {
        let Some(said) = Gender::of(word) else { return Ok(false) };
        let end = self.end(term, progress);
        let (Some(record), Some(nodes)) = (self.schema.genders()?, end.actual_nodes()) else {
            return Ok(false);
        };
        let stored = self.schema.graph.nodes(&follow(self.schema, nodes, &vec![record.role])?)?;
        let mut genders = stored.iter().map(Gender::of_node).peekable();
        Ok(genders.peek().is_some() && genders.all(|gender| gender.is_some_and(|gender| gender != said)))
    }
}

/// The one who is the noun, in "A has daughter B" and in "B is daughter of A".
fn role_noun(link: &Link) -> Option<(Term, &str)> {
    let (holder, words) = match link.phrase.strip_prefix("has ") {
        Some(words) => (link.right, words),
        None => (link.left, link.phrase.strip_prefix("is ")?.strip_suffix(" of")?),
    };
    Some((holder, words.rsplit([' ', '-']).next()?))
}
