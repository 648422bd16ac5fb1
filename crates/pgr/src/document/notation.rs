//! What chatbots write around their words: bullets, labels, ticks and citations.

use std::ops::Range;

const BULLETS: [char; 5] = ['•', '◦', '▪', '‣', '·'];
const TICKS: [char; 4] = ['✓', '✔', '✅', '☑'];
const CROSSES: [char; 8] = ['✗', '✘', '✕', '✖', '❌', '❎', '🚫', '⛔'];
/// Asks for the coloured form of the sign before it.
const AS_EMOJI: char = '\u{fe0f}';
const DASHES: [&str; 3] = [" – ", " — ", " - "];
/// The words that a title leaves without a capital.
const MINOR_WORDS: [&str; 14] =
    ["a", "an", "and", "at", "by", "for", "in", "of", "on", "or", "the", "to", "vs", "with"];
const LABEL_WORDS: usize = 5;
const CITATION_BYTES: usize = 200;

pub(super) fn ends_like_sentence(text: &str) -> bool {
    text.trim_end().trim_end_matches(['"', '\'', '”', '’', ')']).ends_with(['.', '!', '?'])
}

pub(super) fn opens_like_sentence(text: &str) -> bool {
    text.trim_start().trim_start_matches(['"', '“']).starts_with(char::is_uppercase)
}

/// "Early life" and "Moons of Saturn" are titles. "Titan orbits Mars" and "Price: $19" are not.
pub(super) fn is_title(text: &str) -> bool {
    let is_minor = |word: &str| MINOR_WORDS.contains(&word.trim_end_matches('.'));
    let is_capitalised = |word: &str| !word.starts_with(char::is_lowercase) || is_minor(word);
    text.ends_with(':')
        || (!ends_like_sentence(text)
            && !text.contains(": ")
            && (text.split_whitespace().count() <= 2 || text.split_whitespace().all(is_capitalised)))
}

fn is_pictograph(character: char) -> bool {
    matches!(character, '\u{2190}'..='\u{21ff}' | '\u{2300}'..='\u{23ff}' | '\u{25a0}'..='\u{27bf}'
        | '\u{2b00}'..='\u{2bff}' | '\u{1f000}'..='\u{1faff}' | '\u{200d}' | '\u{20e3}' | AS_EMOJI)
}

/// The length of the bullet or emoji that opens a line. A cross is not counted: it may deny what follows.
pub(super) fn bullet(line: &str) -> usize {
    let keycap = line.strip_prefix(|c: char| c.is_ascii_digit()).filter(|rest| rest.starts_with(AS_EMOJI));
    let is_bullet = |c: char| BULLETS.contains(&c) || (is_pictograph(c) && !CROSSES.contains(&c));
    let rest = keycap.unwrap_or(line).trim_start_matches(is_bullet);
    if rest.len() == line.len() { 0 } else { line.len() - rest.trim_start().len() }
}

pub(super) fn opens_with_cross(text: &str) -> bool {
    text.starts_with(CROSSES)
}

/// The word for a value that is a tick or a cross, alone or beside that word.
pub(super) fn yes_or_no(value: &str) -> Option<&'static str> {
    let (word, rest) = match value.strip_prefix(TICKS) {
        Some(rest) => ("Yes", rest),
        None => ("No", value.strip_prefix(CROSSES)?),
    };
    let rest = rest.trim_start_matches(AS_EMOJI).trim();
    (rest.is_empty() || rest.eq_ignore_ascii_case(word)).then_some(word)
}

/// Where the label of "Price: $19" ends and its value starts. A dash may follow a label of `bold` bytes.
pub(super) fn label(text: &str, bold: usize) -> Option<(usize, usize)> {
    let emphasised = text[..bold].trim_end().len();
    let dash = DASHES.iter().find(|dash| emphasised > 0 && text[emphasised..].starts_with(**dash));
    let (end, sign) = match dash {
        Some(dash) => (emphasised, dash.len()),
        None => (text.find(": ")?, 1),
    };
    let (label, value) = (text[..end].trim_end(), text[end + sign..].trim_start());
    let is_short = end <= bold || (label.split_whitespace().count() <= LABEL_WORDS && !label.contains(". "));
    let is_outside_brackets = label.matches('(').count() == label.matches(')').count();
    (is_short && is_outside_brackets && !label.is_empty() && !value.is_empty())
        .then_some((label.len(), text.len() - value.len()))
}

/// Each "[1]", "[^a]", "【4:0†source】" and "(Source: atlas.pdf)", with the space before it.
pub(super) fn citations(text: &str) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    for (start, open) in text.match_indices(['[', '(', '【']) {
        let done = found.last().map_or(0, |last| last.end);
        let close = match open {
            "[" => ']',
            "(" => ')',
            _ => '】',
        };
        let rest = &text[start + open.len()..];
        let mut near = rest.char_indices().take_while(|&(at, _)| at < CITATION_BYTES);
        let Some((length, _)) = near.find(|&(_, character)| character == close) else { continue };
        if start >= done && is_citation(&rest[..length], close) {
            let end = start + open.len() + length + close.len_utf8();
            found.push(done + text[done..start].trim_end().len()..end);
        }
    }
    found
}

pub(super) fn is_citation(inside: &str, close: char) -> bool {
    let lower = inside.to_lowercase();
    let numbers = lower.trim_start_matches("doc").trim_start_matches("source");
    match close {
        _ if lower.starts_with("source:") || lower.starts_with("sources:") => true,
        ')' => false,
        _ => inside.contains('†') || inside.starts_with('^') || is_reference_number(numbers),
    }
}

/// "1", "2, 5" or "3-4", but no year.
pub(super) fn is_reference_number(text: &str) -> bool {
    let is_number = |part: &str| (1..=3).contains(&part.len()) && part.bytes().all(|b| b.is_ascii_digit());
    text.split([',', '-', '–']).map(str::trim).all(is_number)
}
