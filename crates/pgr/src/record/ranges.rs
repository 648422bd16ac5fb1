//! A rounded number or a period runs as two bounds. The claim names neither, so they are shown as one.

use pgr_program::{Comparison, Expression, Operation, Term};

use super::reading::Reading;
use crate::{MentionRecord, StepRecord};

/// Two comparisons that hold one variable between two bounds.
pub(crate) struct Range<'a> {
    pub(crate) variable: &'a Term,
    /// The lower bound's step, then the upper one's.
    pub(crate) steps: [&'a StepRecord; 2],
    pub(crate) bounds: [&'a Term; 2],
    /// The words that it was made from, if they can be told.
    pub(crate) mention: Option<&'a MentionRecord>,
}

impl Range<'_> {
    pub(crate) fn has(&self, step: &StepRecord) -> bool {
        self.steps.iter().any(|own| own.name == step.name)
    }
}

pub(crate) fn find<'a>(reading: &Reading<'a>, expression: &Expression) -> Vec<Range<'a>> {
    let mut ranges = Vec::new();
    gather(reading, expression, &mut ranges);
    let ends = reading.steps.iter().flat_map(|(operation, _)| match operation {
        Operation::Search(pattern) | Operation::Match(pattern) => vec![&pattern.left, &pattern.right],
        _ => Vec::new(),
    });
    let named = Vec::from_iter(ends.filter_map(|end| reading.mention(end)));
    let is_amount = |mention: &&MentionRecord| mention.text.contains(|c: char| c.is_ascii_digit());
    let amounts = reading.record.mentions.iter().filter(is_amount);
    let amounts = Vec::from_iter(amounts.filter(|mention| !named.contains(&mention.span)));
    if amounts.len() == ranges.len() {
        ranges.iter_mut().zip(amounts).for_each(|(range, amount)| range.mention = Some(amount));
    }
    ranges
}

fn gather<'a>(reading: &Reading<'a>, expression: &Expression, ranges: &mut Vec<Range<'a>>) {
    match expression {
        Expression::Not(inner) => gather(reading, inner, ranges),
        Expression::Or(parts) => parts.iter().for_each(|part| gather(reading, part, ranges)),
        Expression::And(parts) => {
            ranges.extend(parts.windows(2).filter_map(|pair| range(reading, &pair[0], &pair[1])));
            parts.iter().for_each(|part| gather(reading, part, ranges));
        }
        _ => {}
    }
}

fn range<'a>(reading: &Reading<'a>, low: &Expression, high: &Expression) -> Option<Range<'a>> {
    let bound = |part: &Expression, signs: [Comparison; 2]| {
        let Expression::Name(name) = part else { return None };
        let (Operation::Compare(variable, sign, bound), step) = reading.step(name)? else { return None };
        (signs.contains(sign) && !matches!(bound, Term::Variable(_))).then_some((variable, step, bound))
    };
    let low = bound(low, [Comparison::AtLeast, Comparison::Greater])?;
    let high = bound(high, [Comparison::AtMost, Comparison::Less])?;
    let (variable, steps, bounds) = (low.0, [low.1, high.1], [low.2, high.2]);
    (variable == high.0).then_some(Range { variable, steps, bounds, mention: None })
}
