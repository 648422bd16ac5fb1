//! Data that was pasted from a chat or a README, with its Markdown code fence.

use std::io::{Cursor, Read};

use super::input::Text;
use super::reading::Reading;
use crate::syntax::lines::{self, first_line, is_fence};
use crate::{GraphError, limits};

/// The fence opens within this many lines that are not blank.
const FIRST_LINES: usize = 10;

/// The text inside the fence, on the lines that it had, or the whole text if it has none.
pub(super) fn inside<'a>(mut text: Text<'a>, file: &Reading) -> Result<Text<'a>, GraphError> {
    let Some(opening) = opening_line(&text.sample) else { return Ok(text) };
    let mut whole = Vec::new();
    let read = text.bytes.by_ref().take(limits::LINE_BYTES as u64 + 1).read_to_end(&mut whole);
    if read.map_err(|cause| GraphError::read(file.path, cause))? > limits::LINE_BYTES {
        text.bytes = Box::new(Cursor::new(whole).chain(text.bytes));
        return Ok(text);
    }
    let (mut rest, mut kept, mut fences) = (&whole[..], Vec::new(), Vec::new());
    for number in 1.. {
        let (end, next) = first_line(rest);
        if number >= opening && str::from_utf8(&rest[..end]).is_ok_and(is_fence) {
            fences.push(number);
        }
        let is_data = number > opening && fences.len() == 1;
        kept.extend(&rest[if is_data { 0 } else { end }..next]);
        rest = &rest[next..];
        if rest.is_empty() {
            break;
        }
    }
    match fences[..] {
        [_, _, second, ..] => {
            Err(GraphError::bad_line(file.path, second, "a second code block starts here; give each a file"))
        }
        [_, closing] => {
            file.note(format!("only the code block from line {opening} to line {closing} was read"));
            Ok(text.replaced_by(kept))
        }
        _ => Ok(text.replaced_by(whole)),
    }
}

/// A fence inside a quoted cell or literal is data.
fn opening_line(sample: &str) -> Option<u64> {
    let mut is_quoted = false;
    for (number, line) in lines::numbered(sample, 1).take(FIRST_LINES) {
        if is_fence(line) && !is_quoted {
            return Some(number);
        }
        if line.starts_with('<') {
            return None;
        }
        is_quoted ^= (line.matches('"').count() + line.matches("'''").count()) % 2 == 1;
    }
    None
}
