//! Claims, a question and a document to try, worded from the graph's own facts.

use std::cmp::Reverse;

use pgr::graph::{Direction, Graph, GraphError, Node, NodeId, RelationId, Triple};
use pgr::{Verdict, Verifier};
use serde::Serialize;

/// How many relations are looked at, how many edges of each, and how many wordings are tried for one example.
const RELATIONS: usize = 24;
const SAMPLE: usize = 8;
const TRIES: usize = 6;
const PREPOSITIONS: [&str; 9] = ["at", "by", "for", "from", "in", "of", "on", "to", "with"];

#[derive(Clone, Serialize, schemars::JsonSchema)]
pub(crate) struct Example {
    #[schemars(extend("enum" = ["verify", "ask", "check"]))]
    task: &'static str,
    text: String,
}

/// A fact in words, with another tail that its relation has elsewhere.
struct Said {
    triple: Triple,
    head: String,
    relation: String,
    tail: String,
    other: Option<String>,
    variety: usize,
    /// Whether the head has no other tail by this relation.
    is_only: bool,
}

impl Said {
    /// Whether "the R of H" picks out the tail.
    fn is_description(&self) -> bool {
        self.is_only && self.verb().is_none()
    }

    /// A guess at whether the relation names a person, of whom one cannot ask "what".
    fn is_agent(&self) -> bool {
        ["er", "or", "ist", "ent"].iter().any(|ending| self.relation.ends_with(ending))
    }

    fn verb(&self) -> Option<String> {
        let words: Vec<&str> = self.relation.split(' ').collect();
        let (first, last) = (*words.first()?, *words.last()?);
        if first.ends_with('s')
            && !first.ends_with("ss")
            && (words.len() == 1 || PREPOSITIONS.contains(&last) || first.len() <= 3)
        {
            Some(self.relation.clone())
        } else if PREPOSITIONS.contains(&last) {
            Some(format!("{} {}", if last == "by" || first == "born" { "was" } else { "is" }, self.relation))
        } else {
            None
        }
    }

    fn claim(&self, head: &str, tail: &str) -> String {
        capitalised(&match self.verb() {
            Some(verb) => format!("{head} {verb} {tail}."),
            None if self.is_only => format!("the {} of {head} is {tail}.", self.relation),
            None => {
                let article = if self.relation.starts_with(['a', 'e', 'i', 'o']) { "an" } else { "a" };
                format!("{tail} is {article} {} of {head}.", self.relation)
            }
        })
    }

    fn truth(&self) -> String {
        self.claim(&self.head, &self.tail)
    }

    fn falsehood(&self) -> Option<String> {
        Some(self.claim(&self.head, self.other.as_ref()?))
    }
}

/// If `may_try`, a wording is offered only if it gets the result that it was made for.
pub(super) fn draw(verifier: &Verifier, may_try: bool) -> Result<Vec<Example>, GraphError> {
    let graph = verifier.graph();
    let mut facts = Vec::new();
    let stride = graph.relations().len().div_ceil(RELATIONS).max(1);
    for relation in (0..).map(RelationId).take(graph.relations().len()).step_by(stride) {
        let sample = graph.sample(relation, SAMPLE)?;
        facts.extend(sample.get(sample.len() / 2).map(|&triple| say(graph, triple)).transpose()?.flatten());
    }
    facts.sort_by_key(|fact| Reverse(fact.variety));
    let mut chains = Vec::new();
    for fact in facts.iter().filter(|fact| fact.is_description()).take(TRIES) {
        let subject = format!("the {} of {}", fact.relation, fact.head);
        chains.extend(onward(graph, fact.triple.tail)?.map(|next| (subject, next)));
    }
    chains.sort_by_key(|(_, next)| Reverse(next.variety));

    let pick = |texts: &mut dyn Iterator<Item = String>, verdict| {
        texts.take(TRIES).find(|text| !may_try || verifier.verify(text, &[]).verdict == Some(verdict))
    };
    // Each example starts from another fact, so that they do not all speak of one thing.
    let from = |first: usize| facts.iter().cycle().skip(first).take(facts.len());
    let truth = pick(&mut from(0).map(Said::truth), Verdict::Supported);
    let falsehood = pick(&mut from(1).filter_map(Said::falsehood), Verdict::Refuted);
    let mut false_chains =
        chains.iter().filter_map(|(subject, next)| Some(next.claim(subject, next.other.as_ref()?)));
    let chain = pick(&mut false_chains, Verdict::Refuted);
    let second_truth =
        pick(&mut from(2).map(Said::truth), Verdict::Supported).filter(|it| Some(it) != truth.as_ref());
    let nouns = from(3).filter(|fact| fact.is_description() && !fact.is_agent()).take(TRIES);
    let question = (nouns.map(|fact| format!("What is the {} of {}?", fact.relation, fact.head)))
        .find(|text| !may_try || verifier.ask(text, &[]).answers.is_some_and(|answers| !answers.is_empty()));
    let sentences: Vec<&str> =
        [&truth, &falsehood, &second_truth].into_iter().flatten().map(String::as_str).collect();
    let document = (sentences.len() > 1).then(|| sentences.join(" "));

    let examples =
        [("verify", truth), ("verify", falsehood), ("verify", chain), ("ask", question), ("check", document)];
    Ok(examples.into_iter().filter_map(|(task, text)| Some(Example { task, text: text? })).collect())
}

/// The most telling fact of a node: the one whose relation has the most varied entities as tails.
fn onward(graph: &dyn Graph, node: NodeId) -> Result<Option<Said>, GraphError> {
    let mut facts = Vec::new();
    let degrees = graph.degrees(&[node])?.concat();
    for degree in degrees.iter().filter(|degree| degree.direction == Direction::Forward).take(TRIES) {
        for triple in graph.edges(&[node], degree.relation, Direction::Forward, 1)? {
            facts.extend(say(graph, triple)?);
        }
    }
    Ok(facts.into_iter().max_by_key(|fact| fact.variety))
}

fn say(graph: &dyn Graph, triple: Triple) -> Result<Option<Said>, GraphError> {
    let mut tails: Vec<NodeId> =
        graph.sample(triple.relation, SAMPLE)?.iter().map(|edge| edge.tail).collect();
    tails.sort_unstable();
    tails.dedup();
    let own = graph.between(&[triple.head], &tails)?;
    let variety = tails.len();
    tails.retain(|&tail| tail != triple.head && own.iter().all(|edge| edge.tail != tail));
    let nodes = graph.nodes(&[&[triple.head, triple.tail], &tails[..]].concat())?;
    let ([head, tail, others @ ..], Some(relation)) =
        (&nodes[..], graph.relations()[triple.relation.0 as usize].names.first())
    else {
        return Ok(None);
    };
    // A name makes a better example than a number or a class.
    let variety =
        if tail.value.is_none() && tail.spelling.starts_with(char::is_uppercase) { variety } else { 0 };
    let is_only = graph.edges(&[triple.head], triple.relation, Direction::Forward, 2)?.len() == 1;
    let other = others.iter().find_map(name);
    Ok(name(head).zip(name(tail)).map(|(head, tail)| Said {
        triple,
        head,
        relation: relation.clone(),
        tail,
        other,
        is_only,
        variety,
    }))
}

/// A node's name, if it would read well in a sentence.
fn name(node: &Node) -> Option<String> {
    node.names
        .first()
        .filter(|name| (1..=48).contains(&name.len()) && !name.contains([':', '/', '\n']))
        .cloned()
}

fn capitalised(text: &str) -> String {
    text.strip_prefix("the ").map_or_else(|| text.to_owned(), |rest| format!("The {rest}"))
}
