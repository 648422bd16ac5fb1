//! Nested JSON gives a whole index or an error.

#![no_main]

use libfuzzer_sys::fuzz_target;

fuzz_target!(|bytes: &[u8]| _ = pgr_fuzz::records(bytes));
