//! Columns of packed integers, and lists of them, with random access.

use std::ops::Range;
use std::sync::Arc;

use super::container::{Checked, Container, Damaged, Section, Sections};
use crate::spill::Spool;

/// Values in a frame. With 64, a frame of `w` bits a value takes exactly `w` words.
const FRAME: u64 = 64;

/// The first position in `range` at which `is_before` is false.
#[inline(always)]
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
    pub(super) fn cursor(&self) -> Cursor<'_> {
        Cursor { column: self, frame: u64::MAX, base: 0, width: 0, mask: 0, bits: &[] }
    }

    #[inline]
    pub(super) fn get(&self, at: u64) -> Checked<u64> {
        self.cursor().get(at)
    }
}

/// Reads a column. Values near the last one are cheap, since it keeps their frame.
pub(super) struct Cursor<'a> {
    column: &'a Column,
    frame: u64,
    base: u64,
    width: u64,
    mask: u64,
    bits: &'a [u8],
}

impl Cursor<'_> {
    // Inlined, a cursor lives in registers.
    #[inline(always)]
    pub(super) fn get(&mut self, at: u64) -> Checked<u64> {
        if at >= self.column.len {
            return Err(Damaged);
        }
        if at / FRAME != self.frame {
            self.move_to(at / FRAME)?;
        }
        let bit = at % FRAME * self.width;
        let bytes = self.bits.get((bit / 8) as usize..).and_then(<[u8]>::first_chunk).ok_or(Damaged)?;
        self.base.checked_add((u128::from_le_bytes(*bytes) >> (bit % 8)) as u64 & self.mask).ok_or(Damaged)
    }

    #[inline(always)]
    fn move_to(&mut self, frame: u64) -> Checked<()> {
        let Column { section, directory, .. } = self.column;
        let entry = u128::from_le_bytes(section.array(directory + frame * 16)?);
        let (base, width, start) = (entry as u64, u64::from((entry >> 64) as u8), (entry >> 72) as u64 * 8);
        self.bits = match width {
            0 => &[0; 16],
            // The directory follows the frames, so 16 bytes can be read at any value.
            1..=64 => section.read(start..start + width * 8 + 16)?,
            _ => return Err(Damaged),
        };
        (self.frame, self.base, self.width) = (frame, base, width);
        self.mask = u64::MAX.unbounded_shr(64 - width as u32);
        Ok(())
    }

    /// In a column of offsets, the range of item `at`.
    #[inline(always)]
    pub(super) fn span(&mut self, at: u64) -> Checked<Range<u64>> {
        self.spans(at..at.saturating_add(1))
    }

    /// In a column of offsets, the range of a run of items.
    #[inline(always)]
    pub(super) fn spans(&mut self, items: Range<u64>) -> Checked<Range<u64>> {
        let span = self.get(items.start)?..self.get(items.end)?;
        if span.start <= span.end { Ok(span) } else { Err(Damaged) }
    }

    /// In a sorted range, the first position whose value is not less than `value`.
    #[inline(always)]
    pub(super) fn lower_bound(&mut self, range: Range<u64>, value: u64) -> Checked<u64> {
        partition_point(range, |at| Ok(self.get(at)? < value))
    }

    /// In a sorted range, the position of `value`.
    #[inline(always)]
    pub(super) fn find(&mut self, range: Range<u64>, value: u64) -> Checked<Option<u64>> {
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
    pub(super) offsets: Column,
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
    #[inline(always)]
    pub(super) fn span(&self, list: u64) -> Checked<Range<u64>> {
        self.spans(list..list.saturating_add(1))
    }

    /// Where a run of lists lies in `items`.
    #[inline(always)]
    pub(super) fn spans(&self, lists: Range<u64>) -> Checked<Range<u64>> {
        Some(self.offsets.cursor().spans(lists)?).filter(|span| span.end <= self.items.len()).ok_or(Damaged)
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
