//! What an API wraps its rows in: paging, and keys such as `data` that say nothing.

use super::field::{self, Field};
use super::{Kind, Node, Tape, is_among};
use crate::name::lower_words;

const WRAPPERS: &str = "data result results response payload body content items rows records entries list value \
    values hits docs edges nodes node features elements objects children";
/// What wraps a row's own fields beside its id.
const INNER_WRAPPERS: &str = "data attributes properties fields node record _source";
/// Words that only paging uses.
const PAGING: &str =
    "page pages paging pagination offset limit skip next previous prev cursor more links took";
/// Words that a reply uses about itself, and that a record may use too.
const ABOUT_THE_REPLY: &str = "total count num number size per has is current first last start end max results \
    items records rows elements entries hits found returned token url href self info index status code ok success \
    error errors warnings message incomplete timed out object kind type api version request meta metadata";

pub(super) fn is_wrapper(key: &str) -> bool {
    is_among(&lower_words(key), WRAPPERS)
}

pub(super) fn is_inner_wrapper(key: &str) -> bool {
    is_among(&key.to_lowercase(), INNER_WRAPPERS)
}

fn is_paging(key: &str) -> bool {
    lower_words(key).split(' ').any(|word| is_among(word, PAGING))
}

/// Whether the field is only about the reply.
fn is_about_reply(tape: &Tape, key: &str, value: Node) -> bool {
    let is_usual = |word: &str| is_among(word, PAGING) || is_among(word, ABOUT_THE_REPLY);
    let words = lower_words(key);
    words.split(' ').all(is_usual)
        && match tape.kind(value) {
            Kind::Object => {
                (!is_wrapper(key) && is_reply(tape, value)) || is_among(&words, "links paging pagination")
            }
            Kind::List => !is_wrapper(key) && !field::holds_rows(tape, value),
            _ => true,
        }
}

/// Whether the object holds nothing but paging and the like.
fn is_reply(tape: &Tape, object: Node) -> bool {
    tape.members(object).all(|(key, value)| is_about_reply(tape, key, value))
}

/// If the fields are rows with nothing but paging beside them, removes the paging and returns its keys.
/// Several records are envelopes only if they are plainly pages, since an order has a total too.
pub(super) fn take_paging(tape: &Tape, fields: &mut Vec<Field>, records: usize) -> Vec<String> {
    let is_aside =
        |field: &Field| field.values.iter().all(|(_, node)| is_about_reply(tape, &field.key, *node));
    let is_content = |field: &Field| field.values.iter().any(|(_, node)| tape.is_nested(*node));
    if !fields.iter().all(|field| is_aside(field) || is_content(field)) {
        return Vec::new();
    }
    let (aside, content): (Vec<&Field>, Vec<&Field>) = fields.iter().partition(|field| is_aside(field));
    let has_paging = aside
        .iter()
        .any(|field| is_paging(&field.key) || tape.members(field.values[0].1).any(|(key, _)| is_paging(key)));
    let is_plain = |node| tape.kind(node) == Kind::List && !field::holds_rows(tape, node);
    let is_envelope = match content[..] {
        [] => false,
        [only] if records > 1 => has_paging && is_wrapper(&only.key),
        [only] => !only.is_all(tape, is_plain),
        _ => records == 1 && (has_paging || content.iter().any(|field| is_wrapper(&field.key))),
    };
    fields.extract_if(.., |field| is_envelope && is_aside(field)).map(|field| field.key.into()).collect()
}

/// Replaces each of the `rows` that is a list of rows by those. Removes the paging in `[paging, rows]`, and returns
/// its keys.
pub(super) fn join_pages(tape: &Tape, rows: &mut Vec<Node>) -> Vec<String> {
    let is_page = |row: &Node| field::is_page(tape, *row);
    let mut paging = Vec::new();
    if rows.iter().any(is_page) {
        for row in std::mem::take(rows) {
            if is_page(&row) {
                field::rows_in(tape, row, &mut |row| rows.push(row));
            } else if rows.is_empty() && tape.members(row).any(|(key, _)| is_paging(key)) {
                paging.extend(tape.members(row).map(|(key, _)| key.to_owned()));
            } else {
                rows.push(row);
            }
        }
    }
    paging
}
