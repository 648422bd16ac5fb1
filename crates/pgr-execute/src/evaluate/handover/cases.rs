//! A formula's four truths, each as a condition that a server can test.

use pgr_graph::live::Condition;

use crate::truth::Truth;

/// At most one of them is met. If none is, the graph is silent.
#[derive(Clone)]
pub(super) struct Cases {
    pub(super) holds: Condition,
    pub(super) unsettled: Condition,
    pub(super) fails: Condition,
}

impl Cases {
    pub(super) fn always(truth: Truth) -> Self {
        Self::first_of([(Condition::Always(true), truth)])
    }

    /// The truth beside the first condition that is met.
    pub(super) fn first_of(choices: impl IntoIterator<Item = (Condition, Truth)>) -> Self {
        let (mut earlier, mut own) = (Vec::<Condition>::new(), Vec::new());
        for (condition, truth) in choices {
            own.push((Condition::all([condition.clone()].into_iter().chain(earlier.clone())), truth));
            earlier.push(condition.negated());
        }
        Self::one_of(own)
    }

    /// The same, where no two conditions can both be met.
    pub(super) fn one_of(choices: Vec<(Condition, Truth)>) -> Self {
        let of = |wanted| {
            Condition::any(choices.iter().filter(|(_, truth)| *truth == wanted).map(|(own, _)| own.clone()))
        };
        Self { holds: of(Truth::True), unsettled: of(Truth::Unsettled), fails: of(Truth::False) }
    }

    /// From the greatest truth to the least.
    pub(super) fn ranked(self) -> [(Condition, Truth); 3] {
        [(self.holds, Truth::True), (self.unsettled, Truth::Unsettled), (self.fails, Truth::False)]
    }

    pub(super) fn map(self, change: impl Fn(Condition) -> Condition) -> Self {
        Self { holds: change(self.holds), unsettled: change(self.unsettled), fails: change(self.fails) }
    }

    pub(super) fn negated(self) -> Self {
        Self { holds: self.fails, fails: self.holds, ..self }
    }

    /// As [`Truth::and`].
    pub(super) fn all(parts: Vec<Self>) -> Self {
        let fails = Condition::any(parts.iter().map(|part| part.fails.clone()));
        let doubted = Condition::any(parts.iter().map(|part| part.unsettled.clone()));
        let unsettled = Condition::all([doubted, fails.clone().negated()]);
        Self { holds: Condition::all(parts.into_iter().map(|part| part.holds)), unsettled, fails }
    }

    /// The greatest truth of any of them, as over a variable.
    pub(super) fn greatest(each: &[Self]) -> Self {
        let any = |case: fn(&Self) -> &Condition| Condition::any(each.iter().map(|own| case(own).clone()));
        let loose = Self {
            holds: any(|own| &own.holds),
            unsettled: any(|own| &own.unsettled),
            fails: any(|own| &own.fails),
        };
        Self::first_of(loose.ranked())
    }

    /// True where it holds, and `otherwise` elsewhere.
    pub(super) fn or_else(self, otherwise: Truth) -> Self {
        Self::first_of([(self.holds, Truth::True), (Condition::Always(true), otherwise)])
    }
}
