//! The file around an index's sections: header, section table and checksums.

use std::io::{self, Write};
use std::ops::{Deref, Range};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use crate::locked;
use crate::magic::MAGIC;
use crate::progress::Meter;
use crate::spill::{Scratch, Spool};

pub(super) const VERSION: u32 = 1;

const HEADER_BYTES: usize = 32;
const NAME_BYTES: usize = 32;
const ENTRY_BYTES: usize = NAME_BYTES + 16;
/// One page, so that checking a block reads nothing that its use would not.
const BLOCK_BYTES: usize = 4096;

/// The index fails a checksum or contradicts itself.
#[derive(Debug)]
pub(super) struct Damaged;

pub(super) type Checked<T> = Result<T, Damaged>;

pub(super) enum Bytes {
    Mapped(memmap2::Mmap),
    Owned(Vec<u8>),
}

impl Deref for Bytes {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match self {
            Self::Mapped(map) => map,
            Self::Owned(bytes) => bytes,
        }
    }
}

fn array<const N: usize>(bytes: &[u8], at: usize) -> Checked<[u8; N]> {
    bytes.get(at..).and_then(<[u8]>::first_chunk).copied().ok_or(Damaged)
}

fn size(bytes: &[u8], at: usize) -> Checked<usize> {
    u64::from_le_bytes(array(bytes, at)?).try_into().map_err(|_| Damaged)
}

/// The format version that a file declares.
pub(super) fn version(bytes: &[u8]) -> Checked<u32> {
    if bytes.starts_with(&MAGIC) { array(bytes, MAGIC.len()).map(u32::from_le_bytes) } else { Err(Damaged) }
}

/// An index's bytes. Each block is checked when it is first read.
pub(super) struct Container {
    bytes: Bytes,
    table: Range<usize>,
    /// A bit for each block that has passed.
    verified: Vec<AtomicU64>,
}

impl Container {
    pub(super) fn open(bytes: Bytes) -> Checked<Arc<Self>> {
        let table = size(&bytes, 16)?..size(&bytes, 24)?;
        let blocks = table.end.div_ceil(BLOCK_BYTES);
        if table.end.checked_add(blocks * 4) != Some(bytes.len()) {
            return Err(Damaged);
        }
        let verified = (0..blocks.div_ceil(64)).map(|_| AtomicU64::new(0)).collect();
        let container = Self { bytes, table, verified };
        container.read(0..HEADER_BYTES)?;
        Ok(Arc::new(container))
    }

    pub(super) fn len(&self) -> u64 {
        self.bytes.len() as u64
    }

    /// Whether there is a section that not every index has.
    pub(super) fn has(&self, name: &str) -> Checked<bool> {
        Ok(self
            .read(self.table.clone())?
            .chunks_exact(ENTRY_BYTES)
            .any(|entry| entry[..NAME_BYTES] == padded(name)))
    }

    pub(super) fn section(self: &Arc<Self>, name: &str) -> Checked<Section> {
        let mut entries = self.read(self.table.clone())?.chunks_exact(ENTRY_BYTES);
        let entry = entries.find(|entry| entry[..NAME_BYTES] == padded(name)).ok_or(Damaged)?;
        let (start, len) = (size(entry, NAME_BYTES)?, size(entry, NAME_BYTES + 8)?);
        start.checked_add(len).filter(|end| *end <= self.table.start).ok_or(Damaged)?;
        Ok(Section { container: self.clone(), start, len: len as u64 })
    }

    pub(super) fn verify_whole(&self) -> Checked<()> {
        self.read(0..self.table.end).map(drop)
    }

    /// The stored checksum of each block.
    pub(super) fn checksums(&self) -> &[u8] {
        &self.bytes[self.table.end..]
    }

    /// One checksum of every section but these.
    pub(super) fn checksum_without(&self, names: &[&str]) -> Checked<u32> {
        let mut sum = crc32fast::Hasher::new();
        for entry in self.read(self.table.clone())?.chunks_exact(ENTRY_BYTES) {
            if names.iter().all(|name| entry[..NAME_BYTES] != padded(name)) {
                let (start, len) = (size(entry, NAME_BYTES)?, size(entry, NAME_BYTES + 8)?);
                sum.update(self.read(start..start.saturating_add(len))?);
            }
        }
        Ok(sum.finalize())
    }

    #[inline(always)]
    fn read(&self, range: Range<usize>) -> Checked<&[u8]> {
        let (first, last) = (range.start / BLOCK_BYTES, range.end.saturating_sub(1) / BLOCK_BYTES);
        let bytes = self.bytes[..self.table.end].get(range).ok_or(Damaged)?;
        if first != last || !self.is_verified(first) {
            self.verify_all(first..last + 1)?;
        }
        Ok(bytes)
    }

    #[inline]
    fn is_verified(&self, block: usize) -> bool {
        // Relaxed will do: the bytes never change, and at worst two threads check one block.
        self.verified[block / 64].load(Ordering::Relaxed) & (1 << (block % 64)) != 0
    }

    #[inline(never)]
    fn verify_all(&self, blocks: Range<usize>) -> Checked<()> {
        blocks.filter(|block| !self.is_verified(*block)).try_for_each(|block| self.verify(block))
    }

    #[cold]
    fn verify(&self, block: usize) -> Checked<()> {
        let (body, checksums) = self.bytes.split_at(self.table.end);
        let bytes = body.chunks(BLOCK_BYTES).nth(block).ok_or(Damaged)?;
        if crc32fast::hash(bytes).to_le_bytes() != array(checksums, block * 4)? {
            return Err(Damaged);
        }
        self.verified[block / 64].fetch_or(1 << (block % 64), Ordering::Relaxed);
        Ok(())
    }
}

/// A named run of bytes.
pub(super) struct Section {
    container: Arc<Container>,
    start: usize,
    len: u64,
}

impl Section {
    pub(super) fn len(&self) -> u64 {
        self.len
    }

    #[inline(always)]
    pub(super) fn read(&self, range: Range<u64>) -> Checked<&[u8]> {
        if range.start > range.end || range.end > self.len {
            return Err(Damaged);
        }
        self.container.read(self.start + range.start as usize..self.start + range.end as usize)
    }

    #[inline(always)]
    pub(super) fn array<const N: usize>(&self, at: u64) -> Checked<[u8; N]> {
        array(self.read(at..at.saturating_add(N as u64))?, 0)
    }
}

fn padded(name: &str) -> [u8; NAME_BYTES] {
    let mut bytes = [0; NAME_BYTES];
    bytes[..name.len()].copy_from_slice(name.as_bytes());
    bytes
}

/// The sections of a new index. Several threads may add to them.
pub(crate) struct Sections {
    scratch: Arc<Scratch>,
    /// Each section's name, and the parts that make it up.
    sections: Mutex<Vec<(String, Vec<Spool>)>>,
}

impl Sections {
    pub(super) fn new(scratch: Arc<Scratch>) -> Self {
        Self { scratch, sections: Mutex::default() }
    }

    pub(super) fn scratch(&self) -> &Arc<Scratch> {
        &self.scratch
    }

    pub(super) fn spool(&self) -> Spool {
        self.scratch.spool()
    }

    pub(super) fn add(&self, name: &str, parts: Vec<Spool>) {
        locked(&self.sections).push((name.to_owned(), parts));
    }

    pub(crate) fn add_text(&self, name: &str, text: &str) {
        let mut spool = self.spool();
        spool.put(text.as_bytes());
        self.add(name, vec![spool]);
    }

    /// The bytes of all sections.
    pub(crate) fn len(&self) -> u64 {
        locked(&self.sections).iter().flat_map(|(_, parts)| parts).map(Spool::len).sum()
    }

    /// Writes the whole file from start to end.
    pub(crate) fn write(self, out: impl Write, meter: &Meter) -> io::Result<()> {
        let mut sections = std::mem::take(&mut *locked(&self.sections));
        sections.sort_by(|a, b| a.0.cmp(&b.0));
        let (mut table, mut offset) = (Vec::new(), HEADER_BYTES as u64);
        for (name, parts) in &sections {
            let len: u64 = parts.iter().map(Spool::len).sum();
            table.extend(padded(name).into_iter().chain(offset.to_le_bytes()).chain(len.to_le_bytes()));
            offset += len;
        }
        let mut out =
            Summing { out, block: crc32fast::Hasher::new(), room: BLOCK_BYTES, checksums: Vec::new() };
        out.put(&MAGIC)?;
        for number in [VERSION.into(), offset, offset + table.len() as u64] {
            out.put(&number.to_le_bytes())?;
        }
        for mut part in sections.into_iter().flat_map(|(_, parts)| parts).map(Spool::drain) {
            while let Some(piece) = part.piece(usize::MAX) {
                out.put(piece)?;
                meter.advance(piece.len() as u64);
            }
        }
        self.scratch.check()?;
        out.put(&table)?;
        out.finish()
    }
}

/// Passes bytes on, and ends with the checksum of each block of them.
struct Summing<W> {
    out: W,
    block: crc32fast::Hasher,
    room: usize,
    checksums: Vec<u8>,
}

impl<W: Write> Summing<W> {
    fn put(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        self.out.write_all(bytes)?;
        while !bytes.is_empty() {
            if self.room == 0 {
                self.end_block();
            }
            let (fitting, rest) = bytes.split_at(self.room.min(bytes.len()));
            self.block.update(fitting);
            self.room -= fitting.len();
            bytes = rest;
        }
        Ok(())
    }

    fn end_block(&mut self) {
        self.checksums.extend(std::mem::take(&mut self.block).finalize().to_le_bytes());
        self.room = BLOCK_BYTES;
    }

    fn finish(mut self) -> io::Result<()> {
        self.end_block();
        self.out.write_all(&self.checksums)
    }
}
