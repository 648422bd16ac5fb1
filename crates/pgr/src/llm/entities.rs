//! The linked entities, under the names that the model is shown.

use std::fmt;

use pgr_graph::{Direction, Graph, GraphError, NodeId, Value, name_key};
use pgr_planner::{Mention, World};
use pgr_program::{Program, Term};

use super::{shape, wording};
use crate::chat::{one_line, quoted};

pub(super) struct Entity {
    /// Readable and distinct: underscores and quotes cost tokens, and models drop them.
    pub(super) name: String,
    /// Whether the text names it, so that the program must use it.
    pub(super) is_named: bool,
    /// Whether it is a date or a number about which the graph says nothing.
    pub(super) is_bare_value: bool,
    /// Whether it is a whole number that was not given as an entity: "two moons".
    pub(super) may_be_count: bool,
    /// The words that make it a limit and not an exact value: "before 1900".
    pub(super) bound: Option<String>,
    /// Each way in which the text writes it.
    pub(super) written: Vec<String>,
    /// The spellings that stand for it in a program that is run.
    spellings: Vec<String>,
    nodes: Vec<NodeId>,
}

impl Entity {
    /// Whether a string in the model's program means this entity.
    fn is_called(&self, text: &str) -> bool {
        let mut names = self.written.iter().chain(&self.spellings).chain([&self.name]);
        names.any(|name| match (Value::parse(name), Value::parse(text)) {
            (Some(own), Some(other)) => own == other,
            _ => name_key(name) == name_key(text),
        })
    }
}

/// In the order of the text.
pub(super) struct Entities(Vec<Entity>);

impl Entities {
    pub(super) fn new(
        graph: &dyn Graph,
        text: &str,
        mentions: &[Mention],
        given: &[String],
        world: World,
    ) -> Result<Self, GraphError> {
        let mut entities: Vec<Entity> = Vec::new();
        for mention in mentions {
            let keys: Vec<String> =
                mention.nodes.iter().chain([&mention.text]).map(|name| name_key(name)).collect();
            let is_given = given.iter().any(|entity| keys.contains(&name_key(entity)));
            if !is_given && is_no_entity(text, mention, given, world) {
                continue;
            }
            let spellings =
                if mention.nodes.is_empty() { vec![mention.text.clone()] } else { mention.nodes.clone() };
            if let Some(same) = entities.iter_mut().find(|entity| entity.spellings == spellings) {
                same.written.push(mention.text.clone());
                continue;
            }
            let nodes =
                graph.find_spellings(&mention.nodes.iter().map(String::as_str).collect::<Vec<_>>())?.concat();
            let is_value = spellings.iter().any(|spelling| Value::parse(spelling).is_some());
            let bound = wording::bound(text, &mention.span).filter(|_| is_value && !is_given);
            let mut name =
                one_line(&match graph.nodes(&nodes)?.into_iter().flat_map(|node| node.names).next() {
                    Some(readable) if is_given => readable,
                    _ if bound.is_some() => spellings[0].clone(),
                    _ => mention.text.clone(),
                });
            if entities.iter().any(|entity| entity.name == name) {
                name = format!("{name} ({})", entities.len() + 1);
            }
            let is_subject =
                graph.degrees(&nodes)?.concat().iter().any(|degree| degree.direction == Direction::Forward);
            entities.push(Entity {
                name,
                is_named: !mention.span.is_empty(),
                is_bare_value: is_value && !is_subject,
                may_be_count: !is_given && spellings[0].parse::<u32>().is_ok(),
                bound,
                written: vec![mention.text.clone()],
                spellings,
                nodes,
            });
        }
        Ok(Self(entities))
    }

    pub(super) fn all(&self) -> &[Entity] {
        &self.0
    }

    pub(super) fn names(&self) -> Vec<String> {
        self.0.iter().map(|entity| entity.name.clone()).collect()
    }

    pub(super) fn nodes(&self) -> Vec<NodeId> {
        self.0.iter().flat_map(|entity| entity.nodes.iter().copied()).collect()
    }

    /// The entity that a string in the model's program means.
    pub(super) fn called(&self, text: &str) -> Option<&Entity> {
        self.0
            .iter()
            .find(|entity| entity.name == text)
            .or_else(|| self.0.iter().find(|entity| entity.is_called(text)))
    }

    /// Whether `term` is the entity that the text writes so.
    pub(super) fn is_written(&self, term: &Term, written: &str) -> bool {
        let Term::Constant(texts) = term else { return false };
        texts
            .iter()
            .filter_map(|text| self.called(text))
            .any(|entity| entity.written.iter().any(|own| own == written))
    }

    /// Puts the graph's spellings in the place of the names.
    pub(super) fn respell(&self, program: &mut Program) {
        for term in program.steps.iter_mut().flat_map(|step| shape::terms_mut(&mut step.operation)) {
            if let Term::Constant(texts) = term {
                let spellings =
                    |text: &String| self.called(text).map_or(vec![text.clone()], |e| e.spellings.clone());
                *texts = texts.iter().flat_map(spellings).collect();
            }
        }
    }
}

/// Whether a mention that was not given is an opener such as "Yes,", or adds nothing to the given entities.
fn is_no_entity(text: &str, mention: &Mention, given: &[String], world: World) -> bool {
    let key = name_key(&mention.text);
    let is_part =
        |entity: &String| key.split(' ').all(|word| name_key(entity).split(' ').any(|own| own == word));
    // As in the built-in planner: beside given entities, a word that happens to be a node is not one of them.
    let is_plain_word = !mention.text.contains(|c: char| c.is_uppercase() || c.is_numeric());
    wording::is_opener(text, &mention.span)
        || (world == World::Closed && !given.is_empty() && (is_plain_word || given.iter().any(is_part)))
}

impl fmt::Display for Entities {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(|entity| quoted(&entity.name)).collect::<Vec<_>>().join(", "))
    }
}
