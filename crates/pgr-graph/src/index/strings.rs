//! Stored text: numbered records, and sorted dictionaries that can be searched.

use std::sync::Arc;

use super::column::{Column, ColumnWriter, partition_point};
use super::container::{Checked, Container, ContainerWriter, Damaged, Section};

/// Dictionary entries in a record.
const BUCKET: u64 = 16;

fn put_varint(out: &mut Vec<u8>, mut value: usize) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

fn take_varint(bytes: &mut &[u8]) -> Checked<usize> {
    let mut value = 0;
    for shift in (0..usize::BITS).step_by(7) {
        let byte = *bytes.split_off_first().ok_or(Damaged)?;
        value |= usize::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Ok(value);
        }
    }
    Err(Damaged)
}

fn take_string<'a>(bytes: &mut &'a [u8]) -> Checked<&'a [u8]> {
    let len = take_varint(bytes)?;
    bytes.split_off(..len).ok_or(Damaged)
}

/// Numbered runs of bytes.
pub(super) struct Records {
    offsets: Column,
    bytes: Section,
}

impl Records {
    pub(super) fn open(container: &Arc<Container>, name: &str) -> Checked<Self> {
        Ok(Self {
            offsets: Column::open(container, &format!("{name}.offsets"))?,
            bytes: container.section(name)?,
        })
    }

    pub(super) fn len(&self) -> u64 {
        self.offsets.len().saturating_sub(1)
    }

    fn get(&self, record: u64) -> Checked<&[u8]> {
        self.bytes.read(self.offsets.span(record)?)
    }

    /// A record that is a run of strings.
    pub(super) fn strings(&self, record: u64) -> Checked<Vec<&str>> {
        let mut bytes = self.get(record)?;
        let mut strings = Vec::new();
        while !bytes.is_empty() {
            strings.push(str::from_utf8(take_string(&mut bytes)?).map_err(|_| Damaged)?);
        }
        Ok(strings)
    }
}

#[derive(Default)]
pub(super) struct RecordsWriter {
    offsets: ColumnWriter,
    bytes: Vec<u8>,
}

impl RecordsWriter {
    /// Starts the next record.
    pub(super) fn start(&mut self) {
        self.offsets.push(self.bytes.len() as u64);
    }

    pub(super) fn push(&mut self, string: &[u8]) {
        put_varint(&mut self.bytes, string.len());
        self.bytes.extend(string);
    }

    pub(super) fn finish(mut self, out: &mut ContainerWriter, name: &str) {
        self.start();
        self.offsets.finish(out, &format!("{name}.offsets"));
        out.add(name, &self.bytes);
    }
}

/// Sorted strings, numbered by position. Each stores only how it differs from the one before.
pub(super) struct Dictionary {
    buckets: Records,
}

impl Dictionary {
    pub(super) fn open(container: &Arc<Container>, name: &str) -> Checked<Self> {
        Ok(Self { buckets: Records::open(container, name)? })
    }

    pub(super) fn get(&self, position: u64) -> Checked<String> {
        let mut bucket = self.buckets.get(position / BUCKET)?;
        let mut entry = Vec::new();
        for _ in 0..=position % BUCKET {
            advance(&mut bucket, &mut entry)?;
        }
        String::from_utf8(entry).map_err(|_| Damaged)
    }

    /// The first entry that is not less than `key`, and its position.
    pub(super) fn seek(&self, key: &[u8]) -> Checked<Option<(u64, Vec<u8>)>> {
        let later = partition_point(0..self.buckets.len(), |bucket| {
            let mut bucket = self.buckets.get(bucket)?;
            take_varint(&mut bucket)?;
            Ok(take_string(&mut bucket)? <= key)
        })?;
        let mut entry = Vec::with_capacity(64);
        for number in later.saturating_sub(1)..self.buckets.len() {
            let mut bucket = self.buckets.get(number)?;
            let mut position = number * BUCKET;
            while !bucket.is_empty() {
                advance(&mut bucket, &mut entry)?;
                if entry.as_slice() >= key {
                    return Ok(Some((position, entry)));
                }
                position += 1;
            }
        }
        Ok(None)
    }

    pub(super) fn find(&self, key: &[u8]) -> Checked<Option<u64>> {
        Ok(self.seek(key)?.filter(|(_, entry)| entry == key).map(|(position, _)| position))
    }
}

/// Turns `entry` into the next one of its bucket.
fn advance(bucket: &mut &[u8], entry: &mut Vec<u8>) -> Checked<()> {
    entry.truncate(take_varint(bucket)?);
    entry.extend(take_string(bucket)?);
    Ok(())
}

#[derive(Default)]
pub(super) struct DictionaryWriter {
    buckets: RecordsWriter,
    previous: Vec<u8>,
    len: u64,
}

impl DictionaryWriter {
    pub(super) fn len(&self) -> u64 {
        self.len
    }

    /// Adds an entry that sorts after all earlier ones.
    pub(super) fn push(&mut self, entry: &[u8]) {
        if self.len.is_multiple_of(BUCKET) {
            self.buckets.start();
            self.previous.clear();
        }
        let shared = self.previous.iter().zip(entry).take_while(|(a, b)| a == b).count();
        put_varint(&mut self.buckets.bytes, shared);
        self.buckets.push(&entry[shared..]);
        entry.clone_into(&mut self.previous);
        self.len += 1;
    }

    pub(super) fn finish(self, out: &mut ContainerWriter, name: &str) {
        self.buckets.finish(out, name);
    }
}
