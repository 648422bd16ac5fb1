//! Streams of bytes that are written once and read once.
//!
//! Their methods do not return errors. The first failure is kept in the [`Scratch`], every stream ends
//! there, and whoever would use the result calls [`Scratch::check`] first.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use crate::{locked, varint};

const CHUNK_BYTES: usize = 64 << 10;

/// Where streams keep their bytes: in memory up to an allowance, then in one file that has no name, and so
/// goes when the process does.
pub(crate) struct Scratch {
    folder: PathBuf,
    allowance: AtomicUsize,
    disk: Mutex<Disk>,
    failure: OnceLock<io::Error>,
}

#[derive(Default)]
struct Disk {
    file: Option<File>,
    slots: u64,
    free: Vec<u64>,
}

enum Chunk {
    Held(Vec<u8>),
    Stored { slot: u64, len: usize },
}

impl Scratch {
    pub(crate) fn new(folder: PathBuf, allowance: usize) -> Arc<Self> {
        Arc::new(Self {
            folder,
            allowance: allowance.into(),
            disk: Mutex::default(),
            failure: OnceLock::new(),
        })
    }

    pub(crate) fn spool(self: &Arc<Self>) -> Spool {
        Spool { scratch: self.clone(), chunks: Vec::new(), tail: Vec::new(), stowed: 0 }
    }

    /// Fails if any stream has lost bytes.
    pub(crate) fn check(&self) -> io::Result<()> {
        self.failure.get().map_or(Ok(()), |cause| Err(io::Error::new(cause.kind(), cause.to_string())))
    }

    /// Puts `bytes` away and leaves the vector empty.
    fn stow(&self, bytes: &mut Vec<u8>) -> Option<Chunk> {
        let spend = |left: usize| left.checked_sub(bytes.len());
        if self.allowance.fetch_update(Ordering::Relaxed, Ordering::Relaxed, spend).is_ok() {
            bytes.shrink_to_fit();
            return Some(Chunk::Held(std::mem::take(bytes)));
        }
        let chunk = self.on_disk(|disk| {
            let slot = disk.free.pop().unwrap_or(disk.slots);
            disk.slots = disk.slots.max(slot + 1);
            self.file_at(disk, slot)?.write_all(bytes)?;
            Ok(Chunk::Stored { slot, len: bytes.len() })
        });
        bytes.clear();
        chunk
    }

    /// Replaces `bytes` with the chunk's, and frees its place.
    fn fetch(&self, chunk: Chunk, bytes: &mut Vec<u8>) -> Option<()> {
        match chunk {
            Chunk::Held(held) => {
                self.allowance.fetch_add(held.len(), Ordering::Relaxed);
                *bytes = held;
                self.failure.get().is_none().then_some(())
            }
            Chunk::Stored { slot, len } => self.on_disk(|disk| {
                bytes.resize(len, 0);
                disk.free.push(slot);
                self.file_at(disk, slot)?.read_exact(bytes)
            }),
        }
    }

    fn on_disk<T>(&self, work: impl FnOnce(&mut Disk) -> io::Result<T>) -> Option<T> {
        if self.failure.get().is_some() {
            return None;
        }
        work(&mut locked(&self.disk)).map_err(|cause| self.failure.set(cause)).ok()
    }

    fn file_at<'a>(&self, disk: &'a mut Disk, slot: u64) -> io::Result<&'a mut File> {
        let file = disk.file.take().map_or_else(|| tempfile::tempfile_in(&self.folder), Ok)?;
        let file = disk.file.insert(file);
        file.seek(SeekFrom::Start(slot * CHUNK_BYTES as u64))?;
        Ok(file)
    }
}

/// A stream that is being written.
pub(crate) struct Spool {
    scratch: Arc<Scratch>,
    chunks: Vec<Chunk>,
    tail: Vec<u8>,
    stowed: u64,
}

impl Spool {
    pub(crate) fn len(&self) -> u64 {
        self.stowed + self.tail.len() as u64
    }

    #[inline]
    pub(crate) fn put(&mut self, mut bytes: &[u8]) {
        while self.tail.len() + bytes.len() > CHUNK_BYTES {
            let (fitting, rest) = bytes.split_at(CHUNK_BYTES - self.tail.len());
            self.tail.extend_from_slice(fitting);
            self.stow_tail();
            bytes = rest;
        }
        self.tail.extend_from_slice(bytes);
    }

    #[inline]
    pub(crate) fn put_number(&mut self, number: u64) {
        if self.tail.len() + varint::LONGEST > CHUNK_BYTES {
            self.stow_tail();
        }
        varint::put(&mut self.tail, number);
    }

    pub(crate) fn put_string(&mut self, string: &[u8]) {
        self.put_number(string.len() as u64);
        self.put(string);
    }

    /// Writes how `key` differs from the key before it.
    pub(crate) fn put_key(&mut self, previous: &[u8], key: &[u8]) {
        let shared = shared_len(previous, key);
        self.put_number(shared as u64);
        self.put_string(&key[shared..]);
    }

    /// Gives up the buffer of a stream that is complete and will wait to be read.
    pub(crate) fn parked(mut self) -> Self {
        self.stow_tail();
        self.tail = Vec::new();
        self
    }

    pub(crate) fn drain(self) -> Drain {
        let Self { scratch, chunks, .. } = self.parked();
        Drain { scratch, chunks: chunks.into_iter(), buffer: Vec::new(), at: 0 }
    }

    #[cold]
    fn stow_tail(&mut self) {
        if !self.tail.is_empty() {
            self.stowed += self.tail.len() as u64;
            self.chunks.extend(self.scratch.stow(&mut self.tail));
        }
    }
}

/// The length of the start that two strings share.
#[inline]
pub(crate) fn shared_len(a: &[u8], b: &[u8]) -> usize {
    let words = a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0).take_while(|(a, b)| a == b).count() * 8;
    words + a[words..].iter().zip(&b[words..]).take_while(|(a, b)| a == b).count()
}

/// A stream that is being read. Each method gives `None` at its end.
pub(crate) struct Drain {
    scratch: Arc<Scratch>,
    chunks: std::vec::IntoIter<Chunk>,
    buffer: Vec<u8>,
    at: usize,
}

impl Drain {
    /// The next bytes: at least one, and at most `most`.
    #[inline]
    pub(crate) fn piece(&mut self, most: usize) -> Option<&[u8]> {
        if self.at == self.buffer.len() {
            self.refill()?;
        }
        let start = self.at;
        self.at += most.min(self.buffer.len() - start);
        Some(&self.buffer[start..self.at])
    }

    #[inline]
    pub(crate) fn number(&mut self) -> Option<u64> {
        if self.at == self.buffer.len() {
            self.refill()?;
        }
        // A number never straddles two chunks.
        let mut rest = &self.buffer[self.at..];
        let number = varint::take(&mut rest);
        self.at = self.buffer.len() - rest.len();
        number
    }

    /// Appends the next string to `out`.
    pub(crate) fn string(&mut self, out: &mut Vec<u8>) -> Option<()> {
        let end = out.len() + self.number()? as usize;
        while out.len() < end {
            out.extend_from_slice(self.piece(end - out.len())?);
        }
        Some(())
    }

    /// Turns `key` into the next one.
    pub(crate) fn key(&mut self, key: &mut Vec<u8>) -> Option<()> {
        key.truncate(self.number()? as usize);
        self.string(key)
    }

    #[cold]
    fn refill(&mut self) -> Option<()> {
        self.at = 0;
        let filled = self.chunks.next().and_then(|chunk| self.scratch.fetch(chunk, &mut self.buffer));
        if filled.is_none() {
            self.buffer = Vec::new();
        }
        filled
    }
}
