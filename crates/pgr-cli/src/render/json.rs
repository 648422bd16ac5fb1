//! One JSON object on one line.

use std::fmt::Write;
use std::io;

use pgr::program::is_unprintable;
use serde::Serialize;

/// JSON lets some characters stand that a terminal obeys or that split a line. They can occur only
/// inside strings, where an escape means the same.
pub(crate) fn line(data: &impl Serialize) -> io::Result<String> {
    let json = serde_json::to_string(data)?;
    let mut line = String::with_capacity(json.len() + 1);
    for character in json.chars() {
        if is_unprintable(character) {
            write!(line, "\\u{:04x}", u32::from(character)).map_err(io::Error::other)?;
        } else {
            line.push(character);
        }
    }
    line.push('\n');
    Ok(line)
}
