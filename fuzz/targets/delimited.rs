//! Delimited text gives a whole index or an error, under any flags.

#![no_main]

use libfuzzer_sys::fuzz_target;
use pgr::graph::{FileFormat, ReadOptions};

fuzz_target!(|bytes: &[u8]| {
    // The length chooses the flags, so that any file will do for a seed.
    let has = |flag: u32| bytes.len() >> flag & 1 == 1;
    let mut options = ReadOptions::default();
    options.skip_bad_lines = has(0);
    options.keys.extend(has(1).then(|| "name".to_owned()));
    options.format = (has(2) && has(3)).then_some(if has(4) { FileFormat::Csv } else { FileFormat::Tsv });
    options.columns = (has(3) && has(5)).then(|| ["2", "1", "4"].map(str::to_owned));
    pgr_fuzz::index(bytes, &options);
});
