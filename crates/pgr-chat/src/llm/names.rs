//! The names in a text: what the model is told they may be, and what its strings mean.

use pgr_graph::{Degree, Direction, GraphError, NodeId, Value, name_key};
use pgr_planner::Mention;
use pgr_program::{Program, Term};

use super::{Drafter, shape};
use crate::{one_line, quoted};

const NAMES_SHOWN: usize = 60;
/// For one name.
const CANDIDATES_SHOWN: usize = 5;
const RELATIONS_SHOWN: usize = 12;

pub(super) fn is_value(mention: &Mention) -> bool {
    Value::parse(mention.nodes.first().unwrap_or(&mention.text)).is_some()
}

impl Drafter<'_> {
    /// Each distinct name with the nodes that it may be. Part of a name finds the whole.
    pub(super) fn candidates<'m>(
        &self,
        mentions: &[&'m Mention],
    ) -> Result<Vec<(&'m str, Vec<NodeId>)>, GraphError> {
        let mut names: Vec<(&str, Vec<NodeId>)> = Vec::new();
        let is_table = |node: &String| {
            self.graph.catalogue().is_some_and(|own| own.tables.iter().any(|table| table.name == *node))
        };
        let is_name =
            |own: &&&Mention| (!is_value(own) || own.span.is_empty()) && !own.nodes.iter().any(is_table);
        for mention in mentions.iter().filter(is_name) {
            if names.len() == NAMES_SHOWN || names.iter().any(|(text, _)| *text == mention.text) {
                continue;
            }
            let mut nodes = self
                .graph
                .find_spellings(&Vec::from_iter(mention.nodes.iter().map(String::as_str)))?
                .concat();
            if nodes.is_empty() {
                nodes = self.graph.find_words(&name_key(&mention.text), CANDIDATES_SHOWN)?;
            }
            nodes.truncate(4 * CANDIDATES_SHOWN);
            names.extend((!nodes.is_empty()).then_some((&*mention.text, nodes)));
        }
        Ok(names)
    }

    /// A line for each name. It shows where each node stands, and never what joins two of them.
    pub(super) fn suggestions(&self, candidates: &[(&str, Vec<NodeId>)]) -> Result<String, GraphError> {
        let mut lines = Vec::new();
        for (text, nodes) in candidates {
            let mut choices = Vec::new();
            for (node, degrees) in self.graph.nodes(nodes)?.iter().zip(self.graph.degrees(nodes)?) {
                let choice = format!("{} ({})", quoted(&node.spelling), self.standing(&degrees));
                if choices.len() < CANDIDATES_SHOWN && !choices.contains(&choice) {
                    choices.push(choice);
                }
            }
            lines.push(format!("\n  {}: {}", one_line(text), choices.join(" or ")));
        }
        let heading = "NAMES that words of the text may mean; a guess, so ignore those that do not fit";
        Ok(if lines.is_empty() { String::new() } else { heading.to_owned() + &lines.concat() })
    }

    fn standing(&self, degrees: &[Degree]) -> String {
        let has = |relation| {
            degrees.iter().any(|own| (own.relation, own.direction) == (relation, Direction::Forward))
        };
        let mut tables = self.graph.catalogue().into_iter().flat_map(|catalogue| &catalogue.tables);
        if let Some(table) = tables.find(|table| has(table.columns[table.naming].relation)) {
            return format!(
                "{} of {}",
                if table.columns[table.naming].distinct < table.rows { "rows" } else { "a row" },
                one_line(&table.name)
            );
        }
        let sides =
            [("has", Direction::Forward), ("a value of", Direction::Backward)].map(|(lead, direction)| {
                let own = degrees.iter().filter(|degree| degree.direction == direction);
                let mut relations =
                    Vec::from_iter(own.map(|degree| one_line(self.spelling(degree.relation))));
                if relations.len() > RELATIONS_SHOWN {
                    relations.splice(RELATIONS_SHOWN.., ["...".to_owned()]);
                }
                (!relations.is_empty()).then(|| format!("{lead} {}", relations.join(", ")))
            });
        Vec::from_iter(sides.into_iter().flatten()).join("; ")
    }

    /// Gives the graph's spelling to a string that the graph lacks, and that the linker found as one thing in the text.
    /// Returns what that takes on trust.
    pub(super) fn respell(
        &self,
        program: &mut Program,
        mentions: &[&Mention],
    ) -> Result<Vec<String>, GraphError> {
        let mut assumed = Vec::new();
        for term in shape::terms_mut(program) {
            let Term::Constant(texts) = term else { continue };
            let [text] = &texts[..] else { continue };
            let key = name_key(text);
            let is_one_thing =
                |nodes: &[String]| nodes.iter().all(|node| name_key(node) == name_key(&nodes[0]));
            let mut fitting = mentions.iter().filter(|own| !is_value(own) && name_key(&own.text) == key);
            let Some(mention) = fitting.find(|own| !own.nodes.is_empty() && is_one_thing(&own.nodes)) else {
                continue;
            };
            if self.graph.find_spellings(&[text])?.concat().is_empty()
                && self.graph.find_names(&[&key])?.concat().is_empty()
            {
                assumed.push(format!("\"{text}\" is {}", mention.nodes[0]));
                texts.clone_from(&mention.nodes);
            }
        }
        Ok(assumed)
    }
}
