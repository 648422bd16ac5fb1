//! A graph file in any format gives a whole index or an error.

#![no_main]

use libfuzzer_sys::fuzz_target;
use pgr::graph::ReadOptions;

fuzz_target!(|bytes: &[u8]| {
    let mut options = ReadOptions::default();
    options.skip_bad_lines = bytes.len().is_multiple_of(2);
    pgr_fuzz::index(bytes, &options);
});
