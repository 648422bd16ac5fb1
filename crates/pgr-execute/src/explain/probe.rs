//! The evidence, assumptions and reasons of MISSING and CONTAINS.

use super::Explainer;
use super::wording::Wording;
use crate::RunError;
use crate::formula::Bindings;
use crate::resolve::Resolved;
use crate::truth::Truth;
use crate::walk::Nodes;

impl Explainer<'_, '_> {
    pub(super) fn probe(
        &mut self,
        step: usize,
        truth: Truth,
        bindings: &Bindings,
        decisive: bool,
    ) -> Result<(), RunError> {
        let Resolved::Missing(search) = &self.evaluator.steps[step] else {
            // The variable's own step shows the text.
            self.proof.case(step, truth.into(), &[], decisive);
            return Ok(());
        };
        let subject = bindings.nodes(&search.source);
        let found = self.evaluator.store.connection(subject, &search.route.onward, Nodes::Any)?;
        self.proof.case(step, truth.into(), found.as_deref().unwrap_or_default(), decisive);
        if found.is_some() || !decisive || !self.is_first_remark(step) {
            return Ok(());
        }
        if truth == Truth::True {
            let note = self.wording(bindings).nothing_listed(step, &search.source)?;
            self.proof.assumed.add([note]);
        } else if search.route.partial {
            self.lack(Wording::partial(self.program, step));
        } else {
            let reason = self.wording(bindings).no_candidate(step, search)?;
            self.lack(reason);
        }
        Ok(())
    }
}
