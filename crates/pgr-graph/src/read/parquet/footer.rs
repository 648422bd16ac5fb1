//! Measures a schema's depth in the footer, since the library builds its tree by recursion with no bound.
//!
//! The footer is in Thrift's compact protocol, for which the library exports no reader.

use super::Fault;
use crate::{limits, varint};

/// The fields `FileMetaData.schema` and `SchemaElement.num_children`.
const SCHEMA: i64 = 2;
const CHILDREN: i64 = 5;

// Thrift's types.
const TRUE: u8 = 1;
const FALSE: u8 = 2;
const BYTE: u8 = 3;
const SHORT: u8 = 4;
const LONG: u8 = 6;
const DOUBLE: u8 = 7;
const BINARY: u8 = 8;
const LIST: u8 = 9;
const SET: u8 = 10;
const STRUCT: u8 = 12;

/// What comes before the schema's end nests far less than this.
const THRIFT_LEVELS: u8 = 16;

pub(super) fn check_depth(file: &[u8]) -> Result<(), Fault> {
    let (_, len) = file.strip_suffix(b"PAR1").and_then(<[u8]>::split_last_chunk).ok_or_else(unreadable)?;
    let start = (file.len() - 8).checked_sub(u32::from_le_bytes(*len) as usize);
    match start.and_then(|start| Thrift(&file[start..]).is_too_deep()).ok_or_else(unreadable)? {
        true => Err(Fault::Refused(limits::too_deep(limits::JSON_NESTING))),
        false => Ok(()),
    }
}

fn unreadable() -> Fault {
    Fault::Damaged("its footer cannot be read".to_owned())
}

/// The bytes that are left. Each method gives `None` if they are not what it expects.
struct Thrift<'a>(&'a [u8]);

impl Thrift<'_> {
    /// The schema is a list of its tree's nodes, each before its children.
    fn is_too_deep(&mut self) -> Option<bool> {
        let mut id = 0;
        loop {
            match self.field(&mut id)?? {
                _ if id == SCHEMA => break,
                kind => self.skip(kind, THRIFT_LEVELS)?,
            }
        }
        // How many children each open group still expects.
        let mut open: Vec<i64> = Vec::new();
        for _ in 0..self.list()?.0 {
            while open.pop_if(|left| *left <= 0).is_some() {}
            if open.len() > limits::JSON_NESTING {
                return Some(true);
            }
            open.last_mut().into_iter().for_each(|left| *left -= 1);
            open.push(self.children()?);
        }
        Some(false)
    }

    fn children(&mut self) -> Option<i64> {
        let (mut id, mut children) = (0, 0);
        while let Some(kind) = self.field(&mut id)? {
            match id {
                CHILDREN => children = i32::try_from(self.integer()?).ok()?,
                _ => self.skip(kind, THRIFT_LEVELS)?,
            }
        }
        Some(children.into())
    }

    /// The type of a struct's next field, if it has one more. `id` is the previous field's, and becomes this one's.
    fn field(&mut self, id: &mut i64) -> Option<Option<u8>> {
        let byte = *self.0.split_off_first()?;
        *id = match (byte >> 4, byte & 15) {
            (_, 0) => return Some(None),
            (0, _) => i16::try_from(self.integer()?).ok()?.into(),
            (step, _) => *id + i64::from(step),
        };
        Some(Some(byte & 15))
    }

    /// A list's length, and the type of its items.
    fn list(&mut self) -> Option<(u64, u8)> {
        let byte = *self.0.split_off_first()?;
        let len = if byte >> 4 == 15 { varint::take(&mut self.0)? } else { u64::from(byte >> 4) };
        Some((len, byte & 15))
    }

    fn integer(&mut self) -> Option<i64> {
        varint::take(&mut self.0).map(|zigzag| (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64))
    }

    fn skip(&mut self, kind: u8, levels: u8) -> Option<()> {
        match kind {
            // A field's header holds its truth, but an item of a list takes a byte.
            TRUE | FALSE => {}
            BYTE => _ = self.0.split_off_first()?,
            SHORT..=LONG => _ = self.integer()?,
            DOUBLE => _ = self.0.split_off(..8)?,
            BINARY => _ = varint::take_string(&mut self.0)?,
            LIST | SET => {
                let (len, kind) = self.list()?;
                (0..len).try_for_each(|_| self.skip(kind.max(BYTE), levels.checked_sub(1)?))?;
            }
            STRUCT => {
                let mut id = 0;
                while let Some(kind) = self.field(&mut id)? {
                    self.skip(kind, levels.checked_sub(1)?)?;
                }
            }
            _ => return None,
        }
        Some(())
    }
}
