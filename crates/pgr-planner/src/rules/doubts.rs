//! Turns a grounded draft into a plan: the nodes for each name, the program, and its doubts.

use pgr_graph::{GraphError, NodeId};
use pgr_program::Program;

use crate::lexicon::stems::root;
use crate::lexicon::words::UNWEIGHED;
use crate::rules::ground::Grounded;
use crate::rules::link::{Basis, Linked, Text};
use crate::rules::logic::{Draft, Edge, Formula, IS_A, Path, RELATED, Term};
use crate::rules::schema::{Role, Schema};
use crate::{Doubt, Mention, Plan, World};

/// A name with more rival nodes than this is left undecided without trying each.
const MOST_READINGS: usize = 24;

pub(crate) struct Finisher<'a> {
    pub(crate) schema: &'a Schema,
    pub(crate) text: &'a Text<'a>,
    pub(crate) mentions: &'a [Linked],
    pub(crate) world: World,
}

impl Finisher<'_> {
    /// `write` prints a draft, given the spellings of each mention.
    pub(crate) fn plan(
        &self,
        grounded: Grounded,
        write: impl Fn(&Draft, &[Vec<String>]) -> Program,
    ) -> Result<Plan, GraphError> {
        let Grounded { draft, mut assumed, .. } = grounded;
        let options = (0..self.mentions.len())
            .map(|index| self.options(index, &draft))
            .collect::<Result<Vec<_>, _>>()?;
        let spellings: Vec<Vec<String>> = options.iter().map(|options| options[0].clone()).collect();
        let with_paths = |is_chosen: &dyn Fn(usize, &Edge) -> bool, paths: &[Path]| {
            let mut other = draft.clone();
            let edges = other
                .formula
                .leaves_mut()
                .into_iter()
                .filter_map(|leaf| if let Formula::Edge(edge) = leaf { Some(edge) } else { None });
            edges
                .enumerate()
                .filter(|(at, edge)| is_chosen(*at, edge))
                .for_each(|(_, edge)| edge.paths = paths.to_vec());
            write(&other, &spellings)
        };

        let mut doubts = Vec::new();
        for (position, edge) in draft.formula.edges().enumerate().filter(|(_, edge)| !edge.rivals.is_empty())
        {
            let choices: Vec<String> =
                [&edge.paths].into_iter().chain(&edge.rivals).map(|paths| self.describe(paths)).collect();
            doubts.push(Doubt {
                explanation: self.toss_up(edge, &choices.join(" or ")),
                phrase: edge.link.phrase.clone(),
                choices,
                readings: edge
                    .rivals
                    .iter()
                    .map(|paths| with_paths(&|at, _| at == position, paths))
                    .collect(),
                undecided: with_paths(&|at, _| at == position, &[]),
            });
        }
        for (index, options) in options.iter().enumerate().filter(|(_, options)| options.len() > 1) {
            let undecided = with_paths(&|_, edge| edge.link.touches(Term::Mention(index)), &[]);
            let readings = options[1..].iter().take(MOST_READINGS).map(|option| {
                write(
                    &draft,
                    &[&spellings[..index], std::slice::from_ref(option), &spellings[index + 1..]].concat(),
                )
            });
            let choices: Vec<String> = options.iter().map(|option| option[0].clone()).collect();
            let name = &self.mentions[index].text;
            let remedy = match &self.mentions[index].amount {
                Some(_) => "write it in one of those ways".into(),
                None => {
                    format!("write the whole name, or add the --vocabulary line `{name} = {}`", choices[0])
                }
            };
            doubts.push(Doubt {
                explanation: format!(
                    "\"{name}\" may be {}; {remedy}",
                    choices[..choices.len().min(6)].join(" or ")
                ),
                phrase: name.clone(),
                choices,
                readings: readings
                    .chain((options.len() > MOST_READINGS + 1).then(|| undecided.clone()))
                    .collect(),
                undecided,
            });
        }

        let is_used =
            |index: usize| draft.formula.edges().any(|edge| edge.link.touches(Term::Mention(index)));
        let mut mentions = Vec::new();
        for (index, linked) in self
            .mentions
            .iter()
            .enumerate()
            .filter(|(index, linked)| !(linked.is_tentative || linked.is_echo) || is_used(*index))
        {
            let is_absent = linked.choices.is_empty() && linked.amount.is_none();
            if matches!(linked.basis, Basis::Misspelt | Basis::Partial)
                && options[index].len() == 1
                && is_used(index)
            {
                assumed.push(format!("\"{}\" is {}", linked.text, spellings[index][0]));
            }
            if linked.tokens.is_empty() && is_used(index) {
                assumed.push(format!("the text speaks of {} without naming it", spellings[index][0]));
            }
            let nodes = if is_absent { Vec::new() } else { spellings[index].clone() };
            mentions.push(Mention {
                text: linked.text.clone(),
                span: self.text.span(&linked.tokens),
                nodes,
                is_kind: linked.is_class,
            });
        }
        assumed.extend(self.unweighed(&draft).map(|word| format!("\"{word}\" makes no difference")));
        let hints = hints(&draft, &mentions);
        Ok(Plan { program: write(&draft, &spellings), mentions, assumed, doubts, hints })
    }

    /// Only words that stand in the text can be taught.
    fn toss_up(&self, edge: &Edge, choices: &str) -> String {
        let phrase = edge.link.phrase.as_str();
        if [RELATED, IS_A].contains(&phrase) {
            return format!("the text may mean {choices}; say which in so many words");
        }
        let relation = self.schema.spell(edge.paths[0][0]);
        format!(
            "\"{phrase}\" may mean {choices}; settle it with the --vocabulary line `{phrase} = {relation}`"
        )
    }

    /// Words such as "mainly", which no step checks, unless a relation's name has them.
    fn unweighed<'d>(&'d self, draft: &'d Draft) -> impl Iterator<Item = &'d str> {
        let is_named = |word: &str| {
            let mut roles = draft.formula.edges().flat_map(|edge| edge.paths.iter().flatten());
            roles.any(|role| self.schema.relation(role.relation).has_root(&root(word)))
        };
        let is_unchecked = move |at: usize| {
            let start = self.text.tokens[at].span.start;
            draft
                .formula
                .atoms()
                .iter()
                .any(|atom| matches!(atom, Formula::Unchecked(span) if span.contains(&start)))
        };
        let is_free = move |at: usize| {
            !self.mentions.iter().any(|mention| mention.tokens.contains(&at)) && !is_unchecked(at)
        };
        let words = self.text.tokens.iter().map(|token| token.lower.as_str()).enumerate();
        words
            .filter(move |&(at, word)| UNWEIGHED.has(word) && is_free(at) && !is_named(word))
            .map(|(_, word)| word)
    }

    /// The spellings of each thing that a mention may still be. Its relations in the claim narrow them; its truth does not.
    fn options(&self, index: usize, draft: &Draft) -> Result<Vec<Vec<String>>, GraphError> {
        let mention = &self.mentions[index];
        if let Some(amount) = &mention.amount {
            let values = [amount.value].into_iter().chain(amount.swapped).map(|value| value.to_string());
            return Ok(if self.world == World::Open {
                values.map(|value| vec![value]).collect()
            } else {
                vec![values.collect()]
            });
        }
        let mut suited = Vec::new();
        let firsts: Vec<_> = draft
            .formula
            .edges()
            .flat_map(|edge| edge.paths_from(Term::Mention(index)))
            .map(|path| path[0])
            .collect();
        for (position, nodes) in mention.choices.iter().enumerate() {
            let profile = self.schema.profile(nodes.clone())?;
            let plays = |edge: &&Edge| {
                edge.paths_from(Term::Mention(index)).iter().any(|path| profile.share(path[0]).is_some())
            };
            let is_involved = |degrees: &[pgr_graph::Degree]| {
                degrees.iter().any(|&degree| firsts.contains(&Role::from(degree)))
            };
            let involved = nodes
                .iter()
                .zip(self.schema.graph.degrees(nodes)?)
                .filter(|(_, degrees)| is_involved(degrees));
            let involved: Vec<NodeId> = involved.map(|(node, _)| *node).collect();
            let is_whole_name = position + mention.fallbacks < mention.choices.len();
            suited.push((
                (draft.formula.edges().filter(plays).count(), is_whole_name),
                if involved.is_empty() { nodes.clone() } else { involved },
            ));
        }
        let most = suited.iter().map(|(count, _)| *count).max();
        let things = suited.into_iter().filter(|(count, _)| Some(*count) == most).map(|(_, nodes)| nodes);
        match self.world {
            _ if most.is_none() => Ok(vec![vec![mention.text.clone()]]),
            World::Open => things.map(|nodes| self.spell(&nodes)).collect(),
            World::Closed => Ok(vec![self.spell(&things.flatten().collect::<Vec<_>>())?]),
        }
    }

    /// The file's spellings, or IRIs where another node is spelt the same.
    fn spell(&self, nodes: &[NodeId]) -> Result<Vec<String>, GraphError> {
        let described = self.schema.graph.nodes(nodes)?;
        let namesakes = self
            .schema
            .graph
            .find_spellings(&described.iter().map(|node| node.spelling.as_str()).collect::<Vec<_>>())?;
        let mut spellings: Vec<String> = Vec::new();
        for (node, namesakes) in described.into_iter().zip(namesakes) {
            let spelling = node
                .iri
                .filter(|_| namesakes.iter().any(|other| !nodes.contains(other)))
                .unwrap_or(node.spelling);
            spellings.extend(Some(spelling).filter(|spelling| !spellings.contains(spelling)));
        }
        Ok(spellings)
    }

    fn describe(&self, paths: &[Path]) -> String {
        let spelt = paths
            .iter()
            .map(|path| path.iter().map(|&role| self.schema.spell(role)).collect::<Vec<_>>().join(" then "));
        spelt.collect::<Vec<_>>().join(", ")
    }
}

fn hints(draft: &Draft, mentions: &[Mention]) -> Vec<String> {
    let phrases = draft
        .formula
        .edges()
        .filter(|edge| edge.paths.is_empty() && ![RELATED, IS_A].contains(&edge.link.phrase.as_str()));
    let phrases = phrases.map(|edge| {
        format!(
            "if a relation means \"{0}\", teach it with the --vocabulary line `{0} = RELATION`, or `{0} = ~RELATION` if it runs the other way",
            edge.link.phrase
        )
    });
    let names = mentions.iter().filter(|mention| mention.nodes.is_empty());
    let mut hints: Vec<String> = phrases
        .chain(names.map(|name| {
            format!(
                "if the graph calls \"{0}\" something else, teach it with the --vocabulary line `{0} = NAME`",
                name.text
            )
        }))
        .collect();
    hints.dedup();
    hints
}
