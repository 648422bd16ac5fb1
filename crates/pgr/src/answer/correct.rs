//! The corrected text, which is checked in its turn.

use std::ops::Range;

use crate::replacement::Kept;
use crate::{Finding, Record, Replacement, Usage, Verdict, Verifier};

/// After this many checks of a corrected text, whatever is still in doubt is left as it was.
const ROUNDS: usize = 3;

/// A replacement that was made: the positions of its record and its finding, and the bytes that changed.
struct Change {
    record: usize,
    finding: usize,
    old: Range<usize>,
    new: Range<usize>,
}

impl Verifier {
    /// `text` with its findings' replacements. One that a second check refutes is withdrawn from its finding.
    pub(super) fn correct(&self, text: &str, question: Option<&str>, records: &mut [Record]) -> String {
        for _ in 0..ROUNDS {
            let (corrected, changes) = apply(text, records);
            let Some(first) = changes.first() else { return corrected };
            let again = self.check_answer(question, &corrected).map(Vec::from_iter);
            for spent in again.iter().flatten().filter_map(|record| record.usage) {
                *records[first.record].usage.get_or_insert_with(Usage::default) += spent;
            }
            let is_sound = |change: &Change| {
                again.as_ref().is_ok_and(|again| is_sound(change, &changes, &records[change.record], again))
            };
            let unsound = Vec::from_iter(changes.iter().filter(|change| !is_sound(change)));
            if unsound.is_empty() {
                return corrected;
            }
            for change in unsound {
                records[change.record].findings[change.finding].keep(Kept::Unconfirmed);
            }
        }
        let findings = records.iter_mut().flat_map(|record| &mut record.findings);
        findings.filter(|own| own.replacement.is_some()).for_each(|own| own.keep(Kept::Unconfirmed));
        text.to_owned()
    }
}

/// The text with the replacements, and the changes in order.
fn apply(text: &str, records: &mut [Record]) -> (String, Vec<Change>) {
    let mut proposed = Vec::new();
    for (at, record) in records.iter().enumerate() {
        let own = record.findings.iter().enumerate();
        proposed.extend(own.filter_map(|(finding, own)| Some((own.replacement.clone()?, at, finding))));
    }
    proposed.sort_by_key(|(replacement, ..)| replacement.span);
    let (mut corrected, mut changes, mut done) = (String::new(), Vec::<Change>::new(), 0);
    for (Replacement { span: [start, end], text: new }, record, finding) in proposed {
        let old = start..end;
        // Two findings may quote the same words.
        if let Some(same) =
            changes.last().filter(|last| last.old == old && corrected[last.new.clone()] == new)
        {
            changes.push(Change { record, finding, old, new: same.new.clone() });
        } else if let Some((before, _)) = text.get(done..start).zip(text.get(old.clone())) {
            corrected += before;
            changes.push(Change { record, finding, old, new: corrected.len()..corrected.len() + new.len() });
            corrected += &new;
            done = end;
        } else {
            records[record].findings[finding].keep(Kept::Several);
        }
    }
    (corrected + &text[done..], changes)
}

/// Whether the changed unit was checked again, and has no fault but those that were left in it.
fn is_sound(change: &Change, changes: &[Change], before: &Record, again: &[Record]) -> bool {
    let span = |record: &Record| record.place.as_ref().map_or(0..0, |place| place.span[0]..place.span[1]);
    let first = again.partition_point(|record| span(record).end <= change.new.start);
    let units =
        Vec::from_iter(again[first..].iter().take_while(|record| span(record).start < change.new.end));
    let meets = |finding: &Finding, range: &Range<usize>| {
        finding.span[0] < range.end && range.start < finding.span[1]
    };
    let is_refuted = |finding: &&Finding| finding.verdict == Verdict::Refuted;
    let was_left = |finding: &Finding| {
        let mut left = before.findings.iter().filter(is_refuted).filter(|own| own.replacement.is_none());
        left.any(|own| meets(finding, &(moved(own.span[0], changes)..moved(own.span[1], changes))))
    };
    let mut faults = units.iter().flat_map(|record| &record.findings).filter(is_refuted);
    !units.is_empty()
        && units.iter().all(|record| record.error.is_none())
        && faults.all(|fault| !meets(fault, &change.new) && was_left(fault))
}

/// Where a byte of the text stands in the corrected one.
fn moved(at: usize, changes: &[Change]) -> usize {
    let before = &changes[..changes.partition_point(|change| change.old.end <= at)];
    before.last().map_or(at, |last| last.new.end + (at - last.old.end))
}
