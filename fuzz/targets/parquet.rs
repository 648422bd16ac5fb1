//! A Parquet file gives a whole index or an error. A panic that pgr would catch in the library still fails here.

#![no_main]

use libfuzzer_sys::fuzz_target;
use pgr::graph::ReadOptions;

fuzz_target!(|bytes: &[u8]| {
    if bytes.starts_with(b"PAR1") {
        pgr_fuzz::index(bytes, &ReadOptions::default());
    }
});
