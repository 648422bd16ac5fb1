//! Each sentence of a document has a place in it. No encoder is loaded, so the sentences are not read.

#![no_main]

use libfuzzer_sys::fuzz_target;
use pgr_fuzz::{assert_sound, space};

fuzz_target!(|document: &str| {
    for record in space().check(document).into_iter().flatten() {
        assert_sound(space(), &record);
        let place = record.place.expect("a sentence has a place");
        let whole = place.locate([0, record.input.text().map_or(0, str::len)]);
        for [start, end] in [place.span, whole] {
            assert!(document.get(start..end).is_some());
        }
    }
});
