//! What the planner learns about a graph's relations: what they are called, and what they join.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use pgr_graph::{Degree, Direction, Graph, GraphError, NodeId, RelationId, Value};

use crate::lexicon::gender::Gender;
use crate::lexicon::meanings::{self, MEANINGS, Sense};
use crate::lexicon::units::{self, Per, Unit};
use crate::lexicon::wording::{Variant, Wording};
use crate::lexicon::words::{
    BYGONE, CLASSIFYING_RELATIONS, GENDER_RELATIONS, List, PRACTICE_RELATIONS, TIME_NOUNS, UNOBVIOUS,
    WIDENING_RELATIONS,
};

/// Edges read to learn what a relation joins.
const SAMPLE: usize = 48;
/// How well a word inside a longer name stands for the whole name.
const PART_STRENGTH: f32 = 0.9;

/// A relation, followed one way. A node plays the role if it can take that step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Role {
    pub(crate) relation: RelationId,
    pub(crate) direction: Direction,
}

impl Role {
    pub(crate) fn reversed(self) -> Self {
        Self { direction: self.direction.reversed(), ..self }
    }
}

impl From<Degree> for Role {
    fn from(degree: Degree) -> Self {
        Self { relation: degree.relation, direction: degree.direction }
    }
}

/// Some nodes, and what they are like. Graphs seldom declare types, so a node's roles stand for its type.
#[derive(Clone, Debug, Default)]
pub(crate) struct Profile {
    pub(crate) nodes: Vec<NodeId>,
    /// The share of the nodes that play each role, in order and for look-up.
    pub(crate) roles: Vec<(Role, f32)>,
    shares: foldhash::HashMap<Role, f32>,
    /// The shares that are dates or could be years, and that are numbers.
    pub(crate) times: f32,
    pub(crate) numbers: f32,
    /// The unit in which the values are written.
    pub(crate) unit: Option<Unit>,
}

/// The nodes decide the rest.
impl PartialEq for Profile {
    fn eq(&self, other: &Self) -> bool {
        self.nodes == other.nodes
    }
}

impl Profile {
    pub(crate) fn roles(&self) -> impl Iterator<Item = Role> + '_ {
        self.roles.iter().map(|(role, _)| *role)
    }

    /// The share of the nodes that play `role`, if any does.
    pub(crate) fn share(&self, role: Role) -> Option<f32> {
        self.shares.get(&role).copied()
    }
}

pub(crate) struct RelationInfo {
    /// How a program names it.
    pub(crate) spelling: String,
    pub(crate) wordings: Vec<Wording>,
    /// The phrases that the user taught for it.
    pub(crate) taught: Vec<Variant>,
    pub(crate) senses: Vec<Sense>,
    /// Whether the lexicon has a whole name of it, and not just a word inside one.
    pub(crate) is_listed: bool,
    pub(crate) unit: Option<Unit>,
    /// What its numbers are for each of: a year, a kilogram.
    pub(crate) per: Option<Per>,
    /// For "former employer", the senses of "employer".
    pub(crate) past_of: Vec<Sense>,
    /// Whether only words of its own can mean it.
    pub(crate) is_unobvious: bool,
    /// Whether its name says which end has the other.
    pub(crate) is_directed: bool,
    /// Whether it puts its head in a class.
    pub(crate) classifies: bool,
    /// Whether its tail is what its head practises, as a guitarist does the guitar.
    pub(crate) is_practice: bool,
    /// Whether its tail contains its head.
    pub(crate) widens: bool,
    /// The longer paths that start with it, for a phrase that places nothing and for one that does.
    pub(crate) widenings: [OnceLock<Vec<Vec<Role>>>; 2],
    profiles: OnceLock<[Arc<Profile>; 2]>,
}

impl RelationInfo {
    fn new(spelling: String, names: &[String]) -> Self {
        let wordings: Vec<_> = names.iter().map(|name| Wording::name(name)).collect();
        let mut senses: Vec<_> =
            wordings.iter().flat_map(|wording| meanings::senses(&wording.variants)).collect();
        // "Mentors" as a verb and as a noun point opposite ways. The likelier reading comes first.
        let mut seen = HashSet::new();
        senses.retain(|sense| seen.insert(sense.meaning));
        let is_listed = !senses.is_empty();
        if !is_listed {
            let parts = wordings.iter().flat_map(Wording::parts).flat_map(|part| meanings::senses(&[part]));
            senses.extend(parts.map(|sense| Sense { strength: sense.strength * PART_STRENGTH, ..sense }));
        }
        let classifies = wordings.iter().any(|wording| CLASSIFYING_RELATIONS.has(&wording.text))
            || names.iter().any(|name| CLASSIFYING_RELATIONS.has(name));
        let is_practice = names.iter().any(|name| PRACTICE_RELATIONS.has(name));
        let widens = classifies
            || wordings.iter().any(|wording| {
                WIDENING_RELATIONS.has(&wording.text) || wording.text.starts_with("member of ")
            })
            || senses.iter().any(|sense| MEANINGS[sense.meaning].is_transitive && !sense.flipped);
        let is_dated = |name: &&String| name.rsplit(' ').next().is_some_and(|last| TIME_NOUNS.has(last));
        let unit = names.iter().filter(|name| !is_dated(name)).find_map(|name| units::trailing(name));
        let is_unobvious =
            wordings.iter().flat_map(|wording| &wording.content).any(|word| UNOBVIOUS.has_form(word));
        let present = wordings
            .iter()
            .filter_map(|wording| wording.text.split_once(' '))
            .filter(|(first, _)| BYGONE.has(first));
        let past_of = present.flat_map(|(_, rest)| meanings::senses(&Wording::name(rest).variants)).collect();
        Self {
            spelling,
            per: names.iter().find_map(|name| Per::in_name(name)),
            past_of,
            is_unobvious,
            is_directed: names.first().is_some_and(|name| name.starts_with("has ")),
            wordings,
            taught: Vec::new(),
            senses,
            is_listed,
            unit,
            classifies,
            is_practice,
            widens,
            widenings: Default::default(),
            profiles: OnceLock::new(),
        }
    }

    pub(crate) fn is_named(&self, names: &List) -> bool {
        self.wordings.iter().any(|wording| names.has(&wording.text))
    }

    pub(crate) fn has_root(&self, root: &str) -> bool {
        self.wordings.iter().any(|wording| wording.roots.iter().any(|own| own == root))
    }
}

pub(crate) struct Schema {
    pub(crate) graph: Arc<dyn Graph>,
    pub(crate) has_practices: bool,
    /// The relation from the row of a Neo4j relationship to its start.
    row_start: Option<RelationId>,
    relations: Vec<RelationInfo>,
    by_root: HashMap<String, Vec<RelationId>>,
    by_meaning: HashMap<usize, Vec<RelationId>>,
    genders: OnceLock<Option<Genders>>,
}

/// How the graph records gender.
pub(crate) struct Genders {
    pub(crate) role: Role,
    spellings: Vec<(Gender, String)>,
}

impl Schema {
    pub(crate) fn new(graph: Arc<dyn Graph>) -> Self {
        let mut uses: HashMap<&str, usize> = HashMap::new();
        graph.relations().iter().for_each(|relation| *uses.entry(&relation.spelling).or_default() += 1);
        let (mut relations, mut by_root, mut by_meaning) =
            (Vec::new(), HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        for (relation, id) in graph.relations().iter().zip((0..).map(RelationId)) {
            let iri = relation.iri.as_ref().filter(|_| uses[relation.spelling.as_str()] > 1);
            let info = RelationInfo::new(iri.unwrap_or(&relation.spelling).clone(), &relation.names);
            for root in info.wordings.iter().flat_map(|wording| &wording.roots) {
                by_root.entry(root.clone()).or_default().push(id);
            }
            info.senses.iter().for_each(|sense| by_meaning.entry(sense.meaning).or_default().push(id));
            relations.push(info);
        }
        let has_practices = relations.iter().any(|relation| relation.is_practice);
        let row_start = relations.iter().position(|relation| relation.spelling == ":START_ID");
        let row_start = row_start.map(|at| RelationId(at as u32));
        Self { graph, has_practices, row_start, relations, by_root, by_meaning, genders: OnceLock::new() }
    }

    /// Makes `phrase` mean `role`.
    pub(crate) fn teach(&mut self, phrase: &str, role: Role) {
        let wording = Wording::name(phrase);
        wording
            .roots
            .iter()
            .for_each(|root| self.by_root.entry(root.clone()).or_default().push(role.relation));
        let is_reversed = role.direction == Direction::Backward;
        let relation = &mut self.relations[role.relation.0 as usize];
        // "Has author = ~author" says that the graph stores it the other way round, however it is put.
        let is_own_name = |name: &Wording| {
            name.plain().key == wording.plain().key && name.plain().flipped == wording.plain().flipped
        };
        if is_reversed && relation.wordings.iter().any(is_own_name) {
            let names = relation.wordings.iter_mut().flat_map(|name| &mut name.variants);
            let senses = relation.senses.iter_mut().map(|sense| &mut sense.flipped);
            names.map(|name| &mut name.flipped).chain(senses).for_each(|flipped| *flipped = !*flipped);
        }
        let variants =
            wording.variants.into_iter().map(|v| Variant { flipped: v.flipped != is_reversed, ..v });
        relation.taught.extend(variants);
    }

    pub(crate) fn relation(&self, id: RelationId) -> &RelationInfo {
        &self.relations[id.0 as usize]
    }

    pub(crate) fn relation_ids(&self) -> impl ExactSizeIterator<Item = RelationId> + use<> {
        (0..self.relations.len() as u32).map(RelationId)
    }

    /// The relations with this exact spelling or IRI, read backwards after a `~`.
    pub(crate) fn roles_spelt(&self, text: &str) -> Vec<Role> {
        let spelt = |text: &str, direction| -> Vec<Role> {
            let relations = self.graph.relations().iter().zip(self.relation_ids());
            let found = relations
                .filter(|(relation, _)| relation.spelling == text || relation.iri.as_deref() == Some(text));
            found.map(|(_, relation)| Role { relation, direction }).collect()
        };
        match (spelt(text, Direction::Forward), text.strip_prefix('~')) {
            (forward, Some(rest)) if forward.is_empty() => spelt(rest, Direction::Backward),
            (forward, _) => forward,
        }
    }

    pub(crate) fn spell(&self, role: Role) -> String {
        let mark = if role.direction == Direction::Backward { "~" } else { "" };
        format!("{mark}{}", self.relation(role.relation).spelling)
    }

    /// The relations that have this root in a name.
    pub(crate) fn with_root(&self, root: &str) -> &[RelationId] {
        self.by_root.get(root).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn with_meaning(&self, meaning: usize) -> &[RelationId] {
        self.by_meaning.get(&meaning).map_or(&[], Vec::as_slice)
    }

    /// What the nodes that play `role` are like.
    pub(crate) fn players(&self, role: Role) -> Result<&Arc<Profile>, GraphError> {
        let cell = &self.relation(role.relation).profiles;
        let profiles = match cell.get() {
            Some(profiles) => profiles,
            None => {
                let sample = self.graph.sample(role.relation, SAMPLE)?;
                let heads = self.profile(sample.iter().map(|triple| triple.head).collect())?;
                let tails = self.profile(sample.iter().map(|triple| triple.tail).collect())?;
                cell.get_or_init(|| [Arc::new(heads), Arc::new(tails)])
            }
        };
        Ok(&profiles[usize::from(role.direction == Direction::Backward)])
    }

    /// Describes `nodes` by a sample spread over them.
    pub(crate) fn profile(&self, mut nodes: Vec<NodeId>) -> Result<Profile, GraphError> {
        nodes.sort_unstable();
        nodes.dedup();
        let sample: Vec<_> = nodes.iter().copied().step_by(nodes.len().div_ceil(SAMPLE).max(1)).collect();
        let share = 1.0 / sample.len() as f32;
        let mut profile = Profile { nodes, ..Profile::default() };
        for degree in self.graph.degrees(&sample)?.into_iter().flatten() {
            *profile.shares.entry(Role::from(degree)).or_default() += share;
        }
        profile.roles = profile.shares.iter().map(|(role, share)| (*role, *share)).collect();
        profile.roles.sort_unstable_by_key(|(role, _)| *role);
        for node in self.graph.nodes(&sample)? {
            let Some(value) = node.value else { continue };
            profile.times += share * f32::from(could_be_time(&value));
            profile.numbers += share * f32::from(matches!(value, Value::Number(_)));
            profile.unit = profile.unit.or_else(|| units::trailing(&node.spelling));
        }
        Ok(profile)
    }

    pub(crate) fn genders(&self) -> Result<Option<&Genders>, GraphError> {
        if let Some(known) = self.genders.get() {
            return Ok(known.as_ref());
        }
        let mut found = None;
        if let Some(relation) = self.relation_ids().find(|&id| self.relation(id).is_named(&GENDER_RELATIONS))
        {
            let role = Role { relation, direction: Direction::Forward };
            let values = self.graph.nodes(&self.players(role.reversed())?.nodes)?;
            let spellings =
                values.into_iter().filter_map(|node| Some((Gender::of_node(&node)?, node.spelling)));
            found = Some(Genders { role, spellings: spellings.collect() })
                .filter(|found| !found.spellings.is_empty());
        }
        Ok(self.genders.get_or_init(|| found).as_ref())
    }

    /// The sample may lack one gender, and then it is looked up by its plain name.
    pub(crate) fn spell_gender(&self, gender: Gender) -> Vec<String> {
        let known = self.genders.get().into_iter().flatten().flat_map(|genders| &genders.spellings);
        let spellings: Vec<_> =
            known.filter(|(own, _)| *own == gender).map(|(_, spelling)| spelling.clone()).collect();
        if spellings.is_empty() { vec![format!("{gender:?}").to_lowercase()] } else { spellings }
    }

    /// Whether the nodes stand in an RDF hierarchy, as a class does, and not as its members do.
    pub(crate) fn is_in_hierarchy(&self, profile: &Profile) -> bool {
        let lengthened_by = |relation| self.graph.inference()?.lengthened_by(relation);
        profile.roles().any(|role| {
            lengthened_by(role.relation)
                .is_some_and(|rest| rest == role.relation || role.direction == Direction::Backward)
        })
    }

    /// Whether the nodes are only ever the properties of relationships, as the part that an actor played is.
    pub(crate) fn only_qualifies(&self, profile: &Profile) -> Result<bool, GraphError> {
        let Some(relation) = self.row_start else { return Ok(false) };
        for role in profile.roles() {
            let rows = self.players(role.reversed())?.share(Role { relation, direction: Direction::Forward });
            if role.direction == Direction::Forward
                || self.relation(role.relation).spelling.starts_with(':')
                || rows.is_none_or(|share| share < 0.99)
            {
                return Ok(false);
            }
        }
        Ok(!profile.roles.is_empty())
    }

    /// Whether the nodes are a class that other things belong to.
    pub(crate) fn is_class(&self, profile: &Profile) -> bool {
        profile
            .roles()
            .any(|role| role.direction == Direction::Backward && self.relation(role.relation).classifies)
    }
}

pub(crate) fn could_be_time(value: &Value) -> bool {
    match value {
        Value::Number(number) => number.fract() == 0.0 && (1000.0..=2200.0).contains(number),
        other => matches!(other, Value::Date(_)),
    }
}
