//! A damaged index gives errors, whether or not its checksums show the damage.

#![no_main]

use libfuzzer_sys::fuzz_target;
use pgr::graph::Index;
use pgr_fuzz::{look_around, saved};

const BLOCK_BYTES: usize = 4096;

/// The file with the checksums that its header calls for.
fn sealed(bytes: &[u8]) -> Option<Vec<u8>> {
    let end = u64::from_le_bytes(*bytes.get(24..)?.first_chunk()?);
    let body = bytes.get(..usize::try_from(end).ok()?)?;
    let checksums = body.chunks(BLOCK_BYTES).flat_map(|block| crc32fast::hash(block).to_le_bytes());
    Some(body.iter().copied().chain(checksums).collect())
}

fuzz_target!(|bytes: &[u8]| {
    for bytes in [bytes].into_iter().chain(sealed(bytes).as_deref()) {
        if let Ok(index) = Index::open(saved("graph.pgr", bytes).path().join("graph.pgr")) {
            _ = look_around(&index);
        }
    }
});
