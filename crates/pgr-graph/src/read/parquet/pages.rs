//! Unpacks a column's pages. The library's own zstd would add a long build of C, where pgr has one in Rust.

use std::io::{self, Cursor, Read};
use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::{Compression, Encoding, Type};
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::serialized_reader::SerializedPageReader;

use crate::limits;
use crate::read::unpack::Packing;

/// Neither Snappy nor LZ4 packs more bytes than this into one.
const BEST_RATIO: usize = 256;

pub(super) struct Pages {
    packed: SerializedPageReader<Bytes>,
    codec: Compression,
    /// No page unpacks to more.
    most_bytes: usize,
    holds_strings: bool,
    has_dictionary: bool,
}

impl Pages {
    pub(super) fn open(file: &Arc<Bytes>, chunk: &ColumnChunkMetaData) -> Result<Self> {
        let codec = chunk.compression();
        if let Compression::BROTLI(_) | Compression::LZO | Compression::LZ4 = codec {
            let name = match codec {
                Compression::LZO => "LZO",
                Compression::LZ4 => "Hadoop's LZ4",
                _ => "Brotli",
            };
            let problem = format!("its pages are packed with {name}; save it with Snappy, zstd or gzip");
            return Err(ParquetError::NYI(problem));
        }
        let start = chunk.dictionary_page_offset().unwrap_or(chunk.data_page_offset());
        let end = start.checked_add(chunk.compressed_size());
        if start < 0 || end.is_none_or(|end| end < start || end as u64 > file.len() as u64) {
            return Err(damaged("a column lies outside the file"));
        }
        let as_stored = chunk.clone().into_builder().set_compression(Compression::UNCOMPRESSED).build()?;
        Ok(Self {
            packed: SerializedPageReader::new(file.clone(), &as_stored, 0, None)?,
            codec,
            most_bytes: usize::try_from(chunk.uncompressed_size()).unwrap_or(0).min(limits::PAGE_BYTES),
            holds_strings: chunk.column_type() == Type::BYTE_ARRAY,
            has_dictionary: false,
        })
    }

    /// The first `plain` bytes are not packed.
    fn unpack(&self, page: &mut Bytes, plain: usize) -> Result<()> {
        let (levels, packed) = page.split_at_checked(plain).ok_or_else(|| damaged("a page is too short"))?;
        if packed.is_empty() || self.codec == Compression::UNCOMPRESSED {
            return Ok(());
        }
        let mut bytes = levels.to_vec();
        let most = self.most_bytes.min(packed.len().saturating_mul(BEST_RATIO));
        let mut stream = |packing: Packing| {
            let mut unpacked =
                packing.decoder(Box::new(Cursor::new(packed))).take(self.most_bytes as u64 + 1);
            unpacked.read_to_end(&mut bytes)
        };
        let len = match self.codec {
            Compression::GZIP(_) => stream(Packing::Gzip),
            Compression::ZSTD(_) => stream(Packing::Zstd),
            Compression::SNAPPY => {
                let len = snap::raw::decompress_len(packed).map_err(io::Error::other)?;
                bytes.resize(plain + len.min(most), 0);
                snap::raw::Decoder::new().decompress(packed, &mut bytes[plain..]).map_err(io::Error::other)
            }
            _ => lz4_flex::block::decompress(packed, most)
                .map_err(|_| io::ErrorKind::InvalidData.into())
                .map(|unpacked| {
                    bytes.extend(&unpacked);
                    unpacked.len()
                }),
        };
        match len {
            Ok(len) if len > limits::PAGE_BYTES => {
                Err(ParquetError::NYI(limits::past(limits::PAGE_BYTES >> 30, "GiB in a page")))
            }
            Ok(len) if len <= self.most_bytes => {
                *page = bytes.into();
                Ok(())
            }
            _ => Err(damaged("a page cannot be unpacked")),
        }
    }
}

fn damaged(cause: &str) -> ParquetError {
    ParquetError::General(cause.to_owned())
}

impl PageReader for Pages {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        let Some(mut page) = self.packed.get_next_page()? else { return Ok(None) };
        match &mut page {
            Page::DictionaryPage { buf, num_values, .. } => {
                self.unpack(buf, 0)?;
                self.has_dictionary = true;
                // The library makes room for as many values as the header says.
                if *num_values as usize > buf.len() {
                    return Err(damaged("a dictionary is too short"));
                }
            }
            Page::DataPage { buf, .. } => self.unpack(buf, 0)?,
            Page::DataPageV2 { buf, def_levels_byte_len, rep_levels_byte_len, is_compressed, .. } => {
                let levels = *def_levels_byte_len as usize + *rep_levels_byte_len as usize;
                self.unpack(buf, if *is_compressed { levels } else { buf.len().max(levels) })?;
            }
        }
        if matches!(page.encoding(), Encoding::PLAIN_DICTIONARY | Encoding::RLE_DICTIONARY)
            && !self.has_dictionary
        {
            return Err(damaged("a dictionary is missing"));
        }
        let has_lengths =
            self.holds_strings && (page.is_dictionary_page() || page.encoding() == Encoding::PLAIN);
        let (Page::DictionaryPage { buf, .. } | Page::DataPage { buf, .. } | Page::DataPageV2 { buf, .. }) =
            &mut page;
        if has_lengths {
            // The library reads a string's length unchecked. Past the page's end, it finds one that it refuses.
            *buf = [buf, &[0xff; 4][..]].concat().into();
        }
        Ok(Some(page))
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        self.packed.peek_next_page()
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.packed.skip_next_page()
    }

    /// Records are told by their levels later, and the library's look ahead panics on a damaged header.
    fn at_record_boundary(&mut self) -> Result<bool> {
        Ok(true)
    }
}

impl Iterator for Pages {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Result<Page>> {
        self.get_next_page().transpose()
    }
}
