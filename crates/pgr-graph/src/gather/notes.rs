//! A term's labels and values as they travel through the runs. Notes can be joined end to end.

use crate::label::{self, Label, LabelRole, Language};
use crate::term::{Labels, Term};
use crate::value::code;
use crate::{Value, varint};

/// The tags below this one are a label's role and language.
const VALUE: u64 = (LabelRole::ALL.len() * Language::ALL.len()) as u64;
const HANDLE: u64 = VALUE + 1;
const HIDDEN_WORDS: u64 = VALUE + 2;

/// What a term's notes come to.
#[derive(Default)]
pub(crate) struct Notes<'a> {
    pub(crate) labels: Labels,
    /// If all notes agree on one.
    pub(crate) value: Option<Value>,
    /// Texts that find it, but only as a whole.
    pub(crate) handles: Vec<&'a str>,
    pub(crate) hides_words: bool,
}

pub(super) fn put_label(out: &mut Vec<u8>, label: Label) {
    for number in [label.role as u64 * 3 + label.language as u64, label.position.0, label.position.1] {
        varint::put(out, number);
    }
    varint::put_string(out, label.text.as_bytes());
}

pub(super) fn put_value(out: &mut Vec<u8>, value: Value) {
    let (kind, bits) = code::encode(value);
    [VALUE, kind, bits].into_iter().for_each(|number| varint::put(out, number));
}

pub(super) fn put_handle(out: &mut Vec<u8>, text: &str) {
    [HANDLE, 0, 0].into_iter().for_each(|number| varint::put(out, number));
    varint::put_string(out, text.as_bytes());
}

pub(super) fn put_hidden_words(out: &mut Vec<u8>) {
    [HIDDEN_WORDS, 0, 0].into_iter().for_each(|number| varint::put(out, number));
}

pub(crate) fn read<'a>(term: Term, mut notes: &'a [u8]) -> Notes<'a> {
    if notes.is_empty() {
        return Notes::default();
    }
    let (mut labels, mut codes, mut handles, mut hides_words) = (Vec::new(), Vec::new(), Vec::new(), false);
    while let [Some(tag), Some(first), Some(second)] = [(); 3].map(|()| varint::take(&mut notes)) {
        if tag == VALUE {
            codes.push((first, second));
        } else if tag == HIDDEN_WORDS {
            hides_words = true;
        } else if tag == HANDLE {
            handles.extend(varint::take_string(&mut notes).and_then(|text| str::from_utf8(text).ok()));
        } else if let Some(Ok(text)) = varint::take_string(&mut notes).map(str::from_utf8) {
            let (role, language) = (LabelRole::ALL[tag as usize / 3], Language::ALL[tag as usize % 3]);
            labels.push(Label { role, language, position: (first, second), text });
        }
    }
    codes.dedup();
    let value = if let [only] = codes[..] { code::decode(only) } else { None };
    Notes { labels: label::choose(term, labels), value, handles, hides_words }
}
