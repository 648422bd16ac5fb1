//! Stored text: numbered records, and sorted dictionaries that can be searched.

use std::sync::Arc;

use super::column::{Column, ColumnWriter, partition_point};
use super::container::{Checked, Container, Damaged, Section, Sections};
use super::hashes::{Hashes, HashesWriter};
use crate::spill::{Spool, shared_len};
use crate::varint;

/// Dictionary entries in a record.
const BUCKET: u64 = 16;

#[inline]
fn take_varint(bytes: &mut &[u8]) -> Checked<usize> {
    varint::take(bytes).and_then(|value| value.try_into().ok()).ok_or(Damaged)
}

#[inline]
fn take_string<'a>(bytes: &mut &'a [u8]) -> Checked<&'a [u8]> {
    varint::take_string(bytes).ok_or(Damaged)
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

    #[inline]
    fn get(&self, record: u64) -> Checked<&[u8]> {
        self.bytes.read(self.offsets.cursor().span(record)?)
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

pub(super) struct RecordsWriter {
    offsets: ColumnWriter,
    bytes: Spool,
}

impl RecordsWriter {
    pub(super) fn new(out: &Sections) -> Self {
        Self { offsets: ColumnWriter::new(out), bytes: out.spool() }
    }

    /// Starts the next record with these bytes.
    pub(super) fn push(&mut self, record: &[u8]) {
        self.offsets.push(self.bytes.len());
        self.bytes.put(record);
    }

    pub(super) fn finish(mut self, out: &Sections, name: &str) {
        self.push(&[]);
        self.offsets.finish(out, &format!("{name}.offsets"));
        out.add(name, vec![self.bytes]);
    }
}

/// Sorted strings, numbered by position. Each stores only how it differs from the one before.
pub(super) struct Dictionary {
    buckets: Records,
    hashes: Option<Hashes>,
}

impl Dictionary {
    pub(super) fn open(container: &Arc<Container>, name: &str) -> Checked<Self> {
        Ok(Self { buckets: Records::open(container, name)?, hashes: Hashes::open(container, name)? })
    }

    pub(super) fn get(&self, position: u64) -> Checked<String> {
        let mut bucket = self.buckets.get(position / BUCKET)?;
        let mut parts = [(0, &[][..]); BUCKET as usize];
        let parts = &mut parts[..=(position % BUCKET) as usize];
        for part in &mut *parts {
            *part = (take_varint(&mut bucket)?, take_string(&mut bucket)?);
        }
        // From the last entry back, so that each byte is copied once.
        let stored: usize = parts.iter().map(|(_, rest)| rest.len()).sum();
        let len = parts.last().and_then(|(shared, rest)| shared.checked_add(rest.len()));
        let mut lacking = len.filter(|len| *len <= stored).ok_or(Damaged)?;
        let mut entry = vec![0; lacking];
        for &(shared, rest) in parts.iter().rev() {
            if shared < lacking {
                entry[shared..lacking].copy_from_slice(rest.get(..lacking - shared).ok_or(Damaged)?);
                lacking = shared;
            }
        }
        String::from_utf8(entry).map_err(|_| Damaged)
    }

    /// Whether the entry at `position` is `key`.
    fn is_at(&self, position: u64, key: &[u8]) -> Checked<bool> {
        let mut bucket = self.buckets.get(position / BUCKET)?;
        let (mut matched, mut is_equal) = (0, false);
        for _ in 0..=position % BUCKET {
            let (shared, rest) = (take_varint(&mut bucket)?, take_string(&mut bucket)?);
            is_equal = false;
            if shared <= matched {
                matched = shared + shared_len(rest, &key[shared..]);
                is_equal = matched == key.len() && matched == shared + rest.len();
            }
        }
        Ok(is_equal)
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
        match &self.hashes {
            Some(hashes) => hashes.find(key, |position| self.is_at(position, key)),
            None => Ok(self.seek(key)?.filter(|(_, entry)| entry == key).map(|(position, _)| position)),
        }
    }
}

/// Turns `entry` into the next one of its bucket.
fn advance(bucket: &mut &[u8], entry: &mut Vec<u8>) -> Checked<()> {
    entry.truncate(take_varint(bucket)?);
    entry.extend(take_string(bucket)?);
    Ok(())
}

pub(super) struct DictionaryWriter {
    buckets: RecordsWriter,
    hashes: HashesWriter,
    previous: Vec<u8>,
    len: u64,
}

impl DictionaryWriter {
    pub(super) fn new(out: &Sections, memory: usize) -> Self {
        Self {
            buckets: RecordsWriter::new(out),
            hashes: HashesWriter::new(out, memory),
            previous: Vec::new(),
            len: 0,
        }
    }

    pub(super) fn len(&self) -> u64 {
        self.len
    }

    /// Adds an entry that sorts after all earlier ones.
    pub(super) fn push(&mut self, entry: &[u8]) {
        if self.len.is_multiple_of(BUCKET) {
            self.buckets.push(&[]);
            self.previous.clear();
        }
        self.buckets.bytes.put_key(&self.previous, entry);
        self.hashes.push(entry, self.len);
        entry.clone_into(&mut self.previous);
        self.len += 1;
    }

    pub(super) fn finish(self, out: &Sections, name: &str) {
        self.buckets.finish(out, name);
        self.hashes.finish(out, name, self.len);
    }
}
