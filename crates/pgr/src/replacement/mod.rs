//! What to write in place of a refuted value, in the text's own format.
//!
//! ```text
//! finding ─ mismatch ─> claimed and actual values ─ amount, date, time or name ─> edits ─> replacement
//! ```

mod amount;
mod date;
mod mismatch;
mod name;
mod time;
mod words;

use pgr_graph::{Graph, Value};

use self::mismatch::{Claimed, Mismatch};
use self::words::{Edit, Words};
use crate::{Finding, Place, Record, Replacement, Verdict};

/// Why a refuted fact stays as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Kept {
    #[error("it is a comparison")]
    Comparison,
    #[error("it is a superlative or a rank")]
    Rank,
    #[error("it is a matter of yes or no")]
    Flag,
    #[error("it is a bound or a range")]
    Bound,
    #[error("it is a denial")]
    Denial,
    #[error("no single value is right")]
    Several,
    #[error("the data has no value to put in its place")]
    NoValue,
    #[error("the wrong value is not written in a form that pgr can rewrite")]
    Form,
    #[error("the words around it would have to change too")]
    Grammar,
    #[error("the change would disturb the markup")]
    Markup,
    #[error("the corrected text did not pass its own check")]
    Unconfirmed,
}

impl Finding {
    pub(crate) fn keep(&mut self, why: Kept) {
        (self.replacement, self.not_replaced) = (None, Some(why.to_string()));
    }
}

/// Gives each refuted finding its replacement, or the reason that it has none. Its span is still in the claim.
pub(crate) fn propose(record: &mut Record, place: &Place, source: &str, graph: &dyn Graph) {
    let claim = record.input.text().unwrap_or_default();
    for finding in record.findings.iter_mut().filter(|finding| finding.verdict == Verdict::Refuted) {
        let words = Words::new(claim, finding.span, &record.mentions);
        match edits(finding, &words, graph).and_then(|edits| in_source(&edits, claim, place, source)) {
            Ok(replacement) => finding.replacement = Some(replacement),
            Err(why) => finding.keep(why),
        }
    }
}

/// In order, and apart. Either every wrong value of the finding is replaced, or none is.
fn edits(finding: &Finding, words: &Words<'_>, graph: &dyn Graph) -> Result<Vec<Edit>, Kept> {
    let mut edits = Vec::new();
    for mismatch in mismatch::all(finding, graph)? {
        edits.extend(rewritten(&mismatch, words)?);
    }
    edits.extend(Vec::from_iter(edits.iter().filter_map(|edit| words.article_for(edit))));
    edits.sort_by_key(|edit| edit.range.start);
    edits.dedup();
    if edits.windows(2).any(|pair| pair[1].range.start < pair[0].range.end) {
        return Err(Kept::Several);
    }
    Ok(edits)
}

fn rewritten(mismatch: &Mismatch, words: &Words<'_>) -> Result<Vec<Edit>, Kept> {
    let Mismatch { claimed, actual, .. } = mismatch;
    match (claimed, actual.value, claimed.amount()) {
        (Claimed::Between(..), Some(Value::Number(number)), Some(amount)) => {
            // "About 900" is the middle of its range. Any other range has no value of its own to replace.
            let edits = amount::rewrite(&amount, actual, number, words);
            edits.map_err(|why| if why == Kept::Form { Kept::Bound } else { why })
        }
        (Claimed::Between(..), ..) => Err(Kept::Bound),
        (_, Some(Value::Date(date)), _) => date::rewrite(&claimed.dates(), date, words),
        (_, Some(Value::Number(number)), Some(amount)) => amount::rewrite(&amount, actual, number, words),
        (Claimed::Spellings(spellings), ..) => time::rewrite(spellings, &actual.spelling, words)
            .map_or_else(|| name::rewrite(spellings, mismatch, words), Ok),
        (Claimed::Amount(_), ..) => Err(Kept::NoValue),
    }
}

/// The edits of a claim as one change to its document. Markup between them stays.
fn in_source(edits: &[Edit], claim: &str, place: &Place, source: &str) -> Result<Replacement, Kept> {
    let (mut text, mut span) = (String::new(), None::<[usize; 2]>);
    for Edit { range, text: new } in edits {
        let [start, end] = place.locate([range.start, range.end]);
        let (old, written) = (&claim[range.clone()], source.get(start..end).ok_or(Kept::Markup)?);
        if !written.replace("&amp;", "&").split_whitespace().eq(old.split_whitespace()) || has_markup(new) {
            return Err(Kept::Markup);
        }
        let [first, last] = span.unwrap_or([start; 2]);
        text += source.get(last..start).ok_or(Kept::Markup)?;
        text += new;
        span = Some([first, end]);
    }
    // A rounded value may come out as it was.
    let span = span.filter(|&[start, end]| source[start..end] != text).ok_or(Kept::Form)?;
    Ok(Replacement { span, text })
}

/// A cell must stay text in the answer. Escapes will not do, since the answer may be plain text.
fn has_markup(text: &str) -> bool {
    let is_special =
        |character: char| "*`<>[]|\\~".contains(character) || pgr_program::is_unprintable(character);
    text.contains(is_special)
        || text.starts_with('#')
        || text.split(' ').any(|word| word.starts_with('_') || word.ends_with('_'))
}
