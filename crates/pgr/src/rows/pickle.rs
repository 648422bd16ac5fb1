//! A pickled dictionary of claims, as JSON.

use std::io::{self, BufRead};

use pgr_graph::syntax::pickle::{Object, Pickle};
use serde_json::Value;

use super::{Entry, benchmarks};
use crate::{Error, limits};

const DEPTH: usize = 16;

/// The dictionary's entries. Their numbers stand for lines.
pub(super) fn entries(reader: impl BufRead) -> io::Result<Vec<Entry>> {
    let mut limited = reader.take(limits::PICKLE_BYTES as u64);
    let too_large = || io::Error::other(Error::limit("bytes in a pickle of claims", limits::PICKLE_BYTES));
    let pickle =
        Pickle::read(&mut limited).map_err(|error| if limited.limit() == 0 { too_large() } else { error })?;
    let Object::Dictionary(claims) = pickle.root() else {
        return Err(io::Error::other("the pickle does not hold a dictionary of claims"));
    };
    // Shared objects can make a small file unfold without end.
    let mut room = 8 * limits::PICKLE_BYTES;
    let entry = |(number, (key, value))| {
        let mut own_room = limits::LINE_BYTES;
        let entry = json(key, 0, &mut own_room).and_then(|key| Ok((key, json(value, 0, &mut own_room)?)));
        room = room.checked_sub(limits::LINE_BYTES - own_room).ok_or_else(too_large)?;
        Ok((number, entry.and_then(benchmarks::factkg)))
    };
    (1..).zip(claims.pairs()).map(entry).collect()
}

fn json(object: Object, depth: usize, room: &mut usize) -> Result<Value, String> {
    let size = size_of::<Value>() + if let Object::Text(text) = object { text.len() } else { 0 };
    *room = room
        .checked_sub(size)
        .ok_or_else(|| format!("past the limit of {} bytes in an entry", limits::LINE_BYTES))?;
    if depth > DEPTH {
        return Err(format!("past the limit of {DEPTH} levels of nesting"));
    }
    let mut inner = |object| json(object, depth + 1, room);
    Ok(match object {
        Object::Truth(truth) => truth.into(),
        Object::Integer(number) => number.into(),
        Object::Float(number) => number.into(),
        Object::Text(text) => text.into(),
        Object::List(items) => Value::Array(items.iter().map(inner).collect::<Result<_, _>>()?),
        Object::Dictionary(items) => {
            let entry = |(key, value)| match inner(key)? {
                Value::String(key) => Ok((key, inner(value)?)),
                key => Ok((key.to_string(), inner(value)?)),
            };
            Value::Object(items.pairs().map(entry).collect::<Result<_, String>>()?)
        }
        _ => Value::Null,
    })
}
