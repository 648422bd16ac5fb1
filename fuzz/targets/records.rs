//! Nested JSON gives a whole index or an error.

#![no_main]

use libfuzzer_sys::fuzz_target;
use pgr::graph::{FileFormat, ReadOptions};

fuzz_target!(|bytes: &[u8]| {
    // The length chooses the flags, so that any file will do for a seed.
    let has = |flag: u32| bytes.len() >> flag & 1 == 1;
    let mut options = ReadOptions::default();
    options.format = Some(FileFormat::Json);
    options.skip_bad_lines = has(0);
    options.keys.extend((has(1) && has(2)).then(|| "name".to_owned()));
    pgr_fuzz::index(bytes, &options);
});
