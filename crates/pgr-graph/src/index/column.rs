//! Columns of packed integers, and lists of them, with random access.

use std::ops::Range;
use std::sync::Arc;

use super::container::{Checked, Container, Damaged, Section, Sections};
use crate::spill::Spool;

/// Values in a frame. With 64, a frame of `w` bits a value takes exactly `w` words.
const FRAME: u64 = 64;

/// The first position in `range` at which `is_before` is false.
pub(super) fn partition_point(
    range: Range<u64>,
    mut is_before: impl FnMut(u64) -> Checked<bool>,
) -> Checked<u64> {
    let Range { mut start, mut end } = range;
    while start < end {
        let middle = start + (end - start) / 2;
        if is_before(middle)? {
            start = middle + 1;
        } else {
            end = middle;
        }
    }
    Ok(start)
}

/// Integers, stored in frames as their distance from the frame's least.
pub(super) struct Column {
    section: Section,
    directory: u64,
    len: u64,
}

impl Column {
    pub(super) fn open(container: &Arc<Container>, name: &str) -> Checked<Self> {
        let section = container.section(name)?;
        let end = section.len().checked_sub(8).ok_or(Damaged)?;
        let len = u64::from_le_bytes(section.array(end)?);
        let directory = end.checked_sub(len.div_ceil(FRAME) * 16).ok_or(Damaged)?;
        Ok(Self { section, directory, len })
    }

    pub(super) fn len(&self) -> u64 {
        self.len
    }

    #[inline]
    pub(super) fn get(&self, at: u64) -> Checked<u64> {
        if at >= self.len {
            return Err(Damaged);
        }
        let entry = u128::from_le_bytes(self.section.array(self.directory + at / FRAME * 16)?);
        let (base, width, word) = (entry as u64, u64::from((entry >> 64) as u8), (entry >> 72) as u64);
        if width == 0 {
            return Ok(base);
        }
        let bit = at % FRAME * width;
        // The directory follows the frames, so there are always 16 bytes to read.
        let bits = u128::from_le_bytes(self.section.array(word * 8 + bit / 8)?) >> (bit % 8);
        base.checked_add(bits as u64 & (u64::MAX >> (64 - width.min(64)))).ok_or(Damaged)
    }

    /// In a column of offsets, the range of item `at`.
    #[inline]
    pub(super) fn span(&self, at: u64) -> Checked<Range<u64>> {
        let span = self.get(at)?..self.get(at + 1)?;
        if span.start <= span.end { Ok(span) } else { Err(Damaged) }
    }

    /// In a sorted range, the first position whose value is not less than `value`.
    pub(super) fn lower_bound(&self, range: Range<u64>, value: u64) -> Checked<u64> {
        partition_point(range, |at| Ok(self.get(at)? < value))
    }

    /// In a sorted range, the position of `value`.
    pub(super) fn find(&self, range: Range<u64>, value: u64) -> Checked<Option<u64>> {
        let at = self.lower_bound(range.clone(), value)?;
        Ok((at < range.end && self.get(at)? == value).then_some(at))
    }
}

pub(super) struct ColumnWriter {
    frames: Spool,
    directory: Spool,
    pending: Vec<u64>,
    len: u64,
}

impl ColumnWriter {
    pub(super) fn new(out: &Sections) -> Self {
        Self { frames: out.spool(), directory: out.spool(), pending: Vec::new(), len: 0 }
    }

    pub(super) fn len(&self) -> u64 {
        self.len
    }

    pub(super) fn push(&mut self, value: u64) {
        self.pending.push(value);
        self.len += 1;
        if self.len.is_multiple_of(FRAME) {
            self.pack_frame();
        }
    }

    fn pack_frame(&mut self) {
        let (Some(&base), Some(&most)) = (self.pending.iter().min(), self.pending.iter().max()) else {
            return;
        };
        let width = u64::BITS - (most - base).leading_zeros();
        let word = self.frames.len() / 8;
        self.directory.put(&base.to_le_bytes());
        self.directory.put(&(word << 8 | u64::from(width)).to_le_bytes());
        self.pending.resize(FRAME as usize, base);
        let (mut bits, mut filled) = (0u128, 0);
        for value in self.pending.drain(..) {
            bits |= u128::from(value - base) << filled;
            filled += width;
            if filled >= 64 {
                self.frames.put(&(bits as u64).to_le_bytes());
                bits >>= 64;
                filled -= 64;
            }
        }
    }

    pub(super) fn finish(mut self, out: &Sections, name: &str) {
        self.pack_frame();
        self.directory.put(&self.len.to_le_bytes());
        out.add(name, vec![self.frames, self.directory]);
    }
}

/// Numbered lists of integers.
pub(super) struct Lists {
    offsets: Column,
    pub(super) items: Column,
}

impl Lists {
    pub(super) fn open(container: &Arc<Container>, name: &str) -> Checked<Self> {
        Ok(Self {
            offsets: Column::open(container, &format!("{name}.offsets"))?,
            items: Column::open(container, name)?,
        })
    }

    /// Where list number `list` lies in `items`.
    #[inline]
    pub(super) fn span(&self, list: u64) -> Checked<Range<u64>> {
        Some(self.offsets.span(list)?).filter(|span| span.end <= self.items.len()).ok_or(Damaged)
    }

    /// The number of items in a run of lists.
    pub(super) fn items_in(&self, lists: Range<u64>) -> Checked<u64> {
        self.offsets.get(lists.end)?.checked_sub(self.offsets.get(lists.start)?).ok_or(Damaged)
    }
}

pub(super) struct ListsWriter {
    offsets: ColumnWriter,
    items: ColumnWriter,
}

impl ListsWriter {
    pub(super) fn new(out: &Sections) -> Self {
        Self { offsets: ColumnWriter::new(out), items: ColumnWriter::new(out) }
    }

    /// Starts the next list.
    pub(super) fn start(&mut self) {
        self.offsets.push(self.items.len());
    }

    /// Starts lists, leaving the ones before it empty, until number `list` is the current one.
    pub(super) fn advance_to(&mut self, list: u64) {
        while self.offsets.len() <= list {
            self.start();
        }
    }

    pub(super) fn push(&mut self, item: u64) {
        self.items.push(item);
    }

    pub(super) fn finish(mut self, out: &Sections, name: &str, lists: u64) {
        self.advance_to(lists);
        self.offsets.finish(out, &format!("{name}.offsets"));
        self.items.finish(out, name);
    }
}
