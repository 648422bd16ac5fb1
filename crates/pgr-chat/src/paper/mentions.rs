//! Appendix F: the model lists a text's mentions, and each goes to the nearest node by embedding.

use pgr_english::dot;
use pgr_execute::RunError;
use pgr_graph::{Graph, GraphError, NodeId, name_key};

use super::run::nodes_named;
use super::{Paper, request};
use crate::{Dialogue, MethodError, Prompt, limits, one_line, reply};

/// Nodes taken from each look-up by name. Only these are embedded, so the graph's size does not matter.
const SHORTLIST: usize = 20;
const WORDS_TRIED: usize = 8;

/// A mention, and the node that is nearest to it.
pub struct Linked {
    /// The words, as the model gave them.
    pub text: String,
    /// Where they stand, in bytes. Empty if the text does not hold them.
    pub span: [usize; 2],
    /// The node's spelling.
    pub node: Option<String>,
}

pub(super) fn find(
    paper: &Paper<'_>,
    dialogue: &mut Dialogue<'_>,
    prompt: Prompt,
    text: &str,
) -> Result<Vec<Linked>, MethodError> {
    let bracketed = text.split('[').skip(1).filter_map(|rest| Some(rest.split_once(']')?.0.to_owned()));
    let mut mentions: Vec<String> = bracketed.filter(|_| prompt.is_for_question()).collect();
    if mentions.is_empty() {
        let mut request = request(dialogue.chat, Prompt::PaperMentions, &[("text", &one_line(text))]);
        request.stop = vec!["\nText:".into()];
        let lists = reply::lists(&dialogue.ask(&request)?);
        mentions = lists.ok_or(MethodError::Reply("it holds no list of mentions".into()))?.concat();
    }
    if mentions.len() > limits::ENTITIES {
        return Err(MethodError::from(RunError::limit(
            "mentions in a claim or a question",
            limits::ENTITIES,
        )));
    }
    let link = |mention: String| {
        let span = text.find(&mention).map_or([0, 0], |start| [start, start + mention.len()]);
        Ok(Linked { node: nearest(paper, &mention)?, text: mention, span })
    };
    mentions.into_iter().map(link).collect()
}

fn nearest(paper: &Paper<'_>, mention: &str) -> Result<Option<String>, MethodError> {
    let mut nodes = paper.graph.nodes(&shortlist(paper.graph, mention)?)?;
    if nodes.len() < 2 {
        return Ok(nodes.pop().map(|node| node.spelling));
    }
    let names = nodes.iter().map(|node| node.names.first().unwrap_or(&node.spelling).as_str());
    let vectors = paper.planner.embed(&names.chain([mention]).collect::<Vec<_>>())?;
    let likeness = |at: usize| dot(&vectors[at], &vectors[nodes.len()]);
    let best = (0..nodes.len()).rev().max_by(|&a, &b| likeness(a).total_cmp(&likeness(b)));
    Ok(best.map(|at| nodes[at].spelling.clone()))
}

fn shortlist(graph: &dyn Graph, mention: &str) -> Result<Vec<NodeId>, GraphError> {
    let (mut nodes, key) = (nodes_named(graph, mention, SHORTLIST)?, name_key(mention));
    if nodes.is_empty() && !key.is_empty() {
        nodes = graph.find_misspelt(&key, SHORTLIST)?;
        for words in [key.as_str()].into_iter().chain(key.split(' ').take(WORDS_TRIED)) {
            nodes.extend(graph.find_words(words, SHORTLIST)?);
        }
    }
    nodes.sort_unstable();
    nodes.dedup();
    Ok(nodes)
}
