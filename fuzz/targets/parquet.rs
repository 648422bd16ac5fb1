//! A Parquet file gives a whole index or an error. A panic that pgr would catch in the library still fails here.

#![no_main]

use libfuzzer_sys::fuzz_target;

fuzz_target!(|bytes: &[u8]| _ = pgr_fuzz::parquet(bytes));
