//! MISSING and CONTAINS, which look at one node.

use pgr_graph::name_key;

use super::Evaluator;
use crate::RunError;
use crate::formula::Bindings;
use crate::resolve::Resolved;
use crate::truth::Truth;
use crate::walk::Nodes;

impl Evaluator<'_> {
    pub(crate) fn probe(&mut self, step: usize, bindings: &Bindings) -> Result<Truth, RunError> {
        Ok(match &self.steps[step] {
            Resolved::Missing(search) => {
                let subject = bindings.nodes(&search.source);
                if self.store.connection(subject, &search.route.onward, Nodes::Any)?.is_some() {
                    Truth::False
                } else if search.route.partial || matches!(subject, Nodes::These([])) {
                    Truth::Unsettled
                } else {
                    Truth::True
                }
            }
            Resolved::Contains(text, words) => {
                let node = text.variable().and_then(|variable| bindings.get(variable));
                let spelling =
                    name_key(&self.store.node(node.expect("a probed variable is bound"))?.spelling);
                (!words.is_empty() && format!(" {spelling} ").contains(&format!(" {words} "))).into()
            }
            _ => unreachable!("a formula's probe is one of the program's"),
        })
    }
}
