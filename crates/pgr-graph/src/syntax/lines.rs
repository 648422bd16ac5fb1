//! Lines of text, which LF, CRLF or CR may end.

use memchr::{memchr_iter, memchr2, memrchr2};

/// Joined files keep a byte-order mark in the middle, and old editors end a file with Ctrl-Z.
pub(crate) fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{1a}')
}

pub(crate) fn last_line_end(bytes: &[u8]) -> Option<usize> {
    memrchr2(b'\n', b'\r', bytes).map(|at| at + 1)
}

pub(crate) fn line_ends(bytes: &[u8]) -> u64 {
    let lone_returns = memchr_iter(b'\r', bytes).filter(|at| bytes.get(at + 1) != Some(&b'\n')).count();
    (memchr_iter(b'\n', bytes).count() + lone_returns) as u64
}

/// The length of the first line, without its end and with it.
pub(crate) fn first_line(bytes: &[u8]) -> (usize, usize) {
    match memchr2(b'\n', b'\r', bytes) {
        Some(end) => (end, end + if bytes[end..].starts_with(b"\r\n") { 2 } else { 1 }),
        None => (bytes.len(), bytes.len()),
    }
}

/// The lines that are not blank, trimmed, with their numbers.
pub(crate) fn numbered(mut text: &str, first: u64) -> impl Iterator<Item = (u64, &str)> {
    let lines = std::iter::from_fn(move || {
        let (end, next) = Some(first_line(text.as_bytes())).filter(|(_, next)| *next > 0)?;
        let line = &text[..end];
        text = &text[next..];
        Some(line.trim_matches(is_space))
    });
    (first..).zip(lines).filter(|(_, line)| !line.is_empty())
}

/// Whether the line opens or closes a block of code in Markdown. Tildes are left alone, since they also rule off titles.
pub fn is_fence(line: &str) -> bool {
    let rest = line.trim_matches(is_space).strip_prefix("```");
    let language = rest.map(|rest| rest.trim_start_matches('`').trim_start());
    language.is_some_and(|language| language.chars().all(|c| c.is_ascii_alphanumeric() || c == '-'))
}
