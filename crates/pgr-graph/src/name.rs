//! Names: how spellings become readable, and the key by which names are matched.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;

/// The key by which names are matched: lower-case ASCII words with single spaces between them.
///
/// Accents are folded, apostrophes and the dots inside abbreviations are dropped, `&` is "and", and
/// any other punctuation separates words. A text with no letter or digit has the empty key, which
/// names nothing.
///
/// ```
/// assert_eq!(pgr_graph::name_key("Pan's_Café & Bar (U.S.)"), "pans cafe and bar us");
/// ```
// Indexes store these keys, so a change here is a change of their format.
pub fn name_key(text: &str) -> String {
    let mut key = String::with_capacity(text.len());
    append_name_key(text, &mut key);
    key
}

pub(crate) fn append_name_key(text: &str, key: &mut String) {
    let (folded, start) = (fold(text), key.len());
    let mut after_gap = false;
    for (at, &byte) in folded.iter().enumerate() {
        if byte.is_ascii_alphanumeric() {
            if after_gap && key.len() > start {
                key.push(' ');
            }
            after_gap = false;
            key.push(byte.to_ascii_lowercase().into());
        } else if !(byte == b'.'
            && is_initial(folded[..at].iter().rev())
            && is_initial(folded[at + 1..].iter()))
        {
            after_gap = true;
        }
    }
}

/// The text in ASCII, without apostrophes.
fn fold(text: &str) -> Cow<'_, [u8]> {
    if text.bytes().all(|byte| byte.is_ascii() && !matches!(byte, b'\'' | b'`' | b'&')) {
        return text.as_bytes().into();
    }
    let mut folded = Vec::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\'' | '`' | '´' | '‘' | '’' | 'ʻ' | 'ʼ' => {}
            // Combining accents, the soft hyphen and zero-width marks sit inside words.
            '\u{300}'..='\u{36f}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => {}
            '&' => folded.extend(b" and "),
            _ if c.is_ascii() => folded.push(c as u8),
            _ if c.is_alphanumeric() => {
                let ascii = deunicode::deunicode_char(c).unwrap_or(" ");
                folded.extend(ascii.bytes().filter(|byte| !b"'`".contains(byte)));
            }
            _ => folded.push(b' '),
        }
    }
    folded.into()
}

/// Whether the bytes start with a word of one or two letters, as each part of "Ph.D." is.
fn is_initial<'a>(bytes: impl Iterator<Item = &'a u8>) -> bool {
    let mut letters = 0;
    for byte in bytes.take_while(|byte| byte.is_ascii_alphanumeric()) {
        letters += 1;
        if letters > 2 || byte.is_ascii_digit() {
            return false;
        }
    }
    letters > 0
}

/// The text inside a pair of double quotes, or all of it.
pub(crate) fn unquoted(text: &str) -> &str {
    text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(text)
}

/// Whether a value says nothing: it is empty, blank, or a pair of quotes around that.
pub(crate) fn is_blank(text: &str) -> bool {
    unquoted(text.trim()).trim().is_empty()
}

/// A spelling with its surrounding quotes, percent-escapes and underscores undone.
pub(crate) fn readable(spelling: &str) -> String {
    let text = unquoted(spelling);
    if !text.bytes().any(|byte| matches!(byte, b'%' | b'\\' | b'_')) && !text.trim().is_empty() {
        return text.trim().to_owned();
    }
    let decoded = percent_decode_str(text).decode_utf8().ok().filter(|text| !text.contains(char::is_control));
    let name = decoded.as_deref().unwrap_or(text).replace("\\\"", "\"").replace('_', " ");
    match name.trim() {
        "" => text.to_owned(),
        name => name.to_owned(),
    }
}

/// "Cy Marr" for `Marr, Cy`, and "The Hobbit" for `Hobbit, The`.
pub(crate) fn given_name_first(name: &str) -> Option<String> {
    const ENDINGS: [&str; 10] = ["inc", "ltd", "llc", "plc", "co", "jr", "sr", "ii", "iii", "phd"];
    let (last, first) = unquoted(name).split_once(", ")?;
    let is_name = |part: &str| {
        part.split(' ').count() <= 3
            && part.contains(char::is_uppercase)
            && part.chars().all(|c| is_word_char(c) && !c.is_numeric() || " .-'’".contains(c))
    };
    let is_ending = ENDINGS.iter().any(|ending| ending.eq_ignore_ascii_case(first.trim_end_matches('.')));
    let is_turned = matches!(first, "The" | "A" | "An") || (is_name(last) && is_name(first) && !is_ending);
    is_turned.then(|| format!("{first} {last}"))
}

/// What follows an IRI's last `#` or `/`, or its last `:` if it has neither.
pub(crate) fn last_part(iri: &str) -> &str {
    let iri = iri.trim_end_matches(['/', '#']);
    let separator = iri.rfind('#').or_else(|| iri.rfind('/')).or_else(|| iri.rfind(':'));
    separator.map(|at| &iri[at + 1..]).filter(|part| !part.is_empty()).unwrap_or(iri)
}

/// A relation's spelling as lower-case words, without its namespace (`rdf:type` is "type").
pub(crate) fn relation_name(spelling: &str) -> String {
    let spelling = unquoted(spelling);
    let spelling = spelling.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')).unwrap_or(spelling);
    let local = match spelling.split_once(':') {
        Some((_, rest)) if rest.starts_with("//") => last_part(spelling),
        Some((prefix, rest))
            if prefix.bytes().all(|byte| byte.is_ascii_lowercase())
                && rest.starts_with(char::is_alphabetic) =>
        {
            rest
        }
        _ => spelling,
    };
    lower_words(&readable(local))
}

/// Splits at punctuation and at the humps of camelCase.
pub(crate) fn lower_words(text: &str) -> String {
    let chars: Vec<char> = text.chars().filter(|c| !matches!(c, '\'' | '’')).collect();
    let mut words = String::new();
    for (at, &c) in chars.iter().enumerate() {
        if !is_word_char(c) {
            continue;
        }
        if !words.is_empty() && starts_word(chars[at - 1], c, &chars[at + 1..]) {
            words.push(' ');
        }
        words.extend(c.to_lowercase());
    }
    if words.is_empty() { text.to_owned() } else { words }
}

fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || ('\u{300}'..='\u{36f}').contains(&c)
}

fn starts_word(previous: char, c: char, rest: &[char]) -> bool {
    // "ISBNNumber" has two words, "URLs" one.
    let ends_acronym = || rest.first().is_some_and(|next| next.is_lowercase()) && rest != ['s'];
    !is_word_char(previous)
        || (c.is_uppercase() && (!previous.is_uppercase() || ends_acronym()))
        || (c.is_numeric() && previous.is_lowercase())
}
