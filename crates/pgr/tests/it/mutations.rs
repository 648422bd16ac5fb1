//! The fuzz targets' checks, on seeded mutations of their seeds. `fuzz/README.md` says how to search for longer.

#[path = "../../../../fuzz/src/checks.rs"]
#[allow(unreachable_pub, reason = "the fuzz crate exports them")]
mod checks;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::{env, fs};

use fastrand::Rng;

use crate::{answers, library, verifier};

const SEEDS: &str = "fuzz/seeds";
const FIXTURES: &str = "crates/pgr-graph/tests/fixtures";

/// What text is changed with, between spaces.
const WORDS: &str = "0 1 -1 00 29 1e308 1e-320 99999999999999999999 2147483648 0.5 1,5 1.234,5 + - − – . , : / % $ € ° ² ½ ( ) \
    é İ ß 東 ✅ ❌ \u{301} \u{a0} \u{200b} \u{feff} \t \n \r \n\n k m bn kg °F mph million per T Z th Feb 2024-02-29 3/4/98 \
    \" ' \\ [ ] { } # * ** _ ` ``` ~~ | |-| > < <b> </b> <br> <!-- &amp; &#0; [1] [^1] ](x) 【 】 --- ! ? 1.";
const KEYS: &str = "name id value key data page units columns rows index 0 1 2020 2021 a a.b a_id ";

fn word(words: &'static str, random: &mut Rng) -> &'static str {
    random.choice(Vec::from_iter(words.split(' '))).unwrap()
}

fn change_text(bytes: &mut Vec<u8>, other: &[u8], random: &mut Rng) {
    let stretch = |len: usize, random: &mut Rng| {
        let (start, longest) = (random.usize(..=len), 1 << random.u32(..6));
        start..len.min(start + random.usize(..longest))
    };
    let new = match random.u8(..8) {
        0 => Vec::new(),
        1 => b" ".to_vec(),
        2 | 3 => other[stretch(other.len(), random)].repeat(random.usize(1..4)),
        _ => word(WORDS, random).into(),
    };
    bytes.splice(stretch(bytes.len(), random), new);
}

/// Offsets stay right only if the length does.
fn change_binary(bytes: &mut Vec<u8>, _: &[u8], random: &mut Rng) {
    let at = random.usize(..bytes.len());
    match random.u8(..8) {
        0 => {
            _ = bytes.splice(at..=at, [0xff; 9][..random.usize(..9)].iter().copied().chain([random.u8(..16)]))
        }
        1 | 2 => bytes[at] = random.u8(..),
        3 | 4 => bytes[at] ^= 1 << random.u8(..8),
        5 => bytes[at] = random.choice([0, 1, 0x7f, 0x80, 0xff]).unwrap(),
        _ => bytes[at] = bytes[at].wrapping_add_signed(random.i8(-4..=4)),
    }
}

/// Most changes keep it JSON, so that they get past the parser.
fn change_json(bytes: &mut Vec<u8>, other: &[u8], random: &mut Rng) {
    use serde_json::{Value, from_slice, json};
    fn part<'a>(value: &'a mut Value, random: &mut Rng) -> &'a mut Value {
        let len =
            value.as_array().map(Vec::len).or(value.as_object().map(|fields| fields.len())).unwrap_or(0);
        if len == 0 || random.u8(..5) == 0 {
            return value;
        }
        let inner = match (value, random.usize(..len)) {
            (Value::Object(fields), at) => fields.values_mut().nth(at).unwrap(),
            (items, at) => &mut items[at],
        };
        part(inner, random)
    }
    let (Ok(mut whole), Ok(mut donor), 1..) = (from_slice(bytes), from_slice(other), random.u8(..20)) else {
        return change_text(bytes, other, random);
    };
    let new = match random.u8(..8) {
        0 => random.choice([json!(null), json!([]), json!({}), json!(true), json!(-1e308)]).unwrap(),
        1 => json!(random.i32(-2..3000)),
        2 | 3 => json!(String::from_iter((0..random.u8(..5)).map(|_| word(WORDS, random)))),
        _ => part(&mut donor, random).take(),
    };
    match (part(&mut whole, random), random.u8(..4)) {
        (Value::Array(items), 0) => items.extend(items.clone()),
        (Value::Array(items), 1) => items.push(new),
        (Value::Object(fields), 0 | 1) => _ = fields.insert(word(KEYS, random).to_owned(), new),
        (old, 2) => *old = if random.bool() { json!([old, old]) } else { json!({ word(KEYS, random): old }) },
        (old, _) => *old = new,
    }
    *bytes = whole.to_string().into();
}

/// The files of a folder whose names hold `part`.
fn seeds(folder: &str, part: &str) -> Vec<Vec<u8>> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder)).unwrap();
    let mut paths = Vec::from_iter(entries.map(|entry| entry.unwrap().path()));
    paths.retain(|path| path.file_name().unwrap().to_string_lossy().contains(part));
    paths.sort();
    paths.iter().map(|path| fs::read(path).unwrap()).collect()
}

type Change = fn(&mut Vec<u8>, &[u8], &mut Rng);

fn search(seeds: &[Vec<u8>], rounds: u64, change: Change, check: impl Fn(&[u8]) -> bool) {
    let setting = |name| env::var(name).map_or(1, |value| value.parse().unwrap());
    let (mut random, mut failures) = (Rng::with_seed(setting("PGR_MUTATION_SEED")), Vec::new());
    let (rounds, mut accepted) = (rounds * setting("PGR_MUTATION_TIMES"), 0);
    for _ in 0..rounds {
        let mut bytes = random.choice(seeds).unwrap().clone();
        let most = 1 << random.u32(..4);
        for _ in 0..random.usize(1..=most) {
            change(&mut bytes, random.choice(seeds).unwrap(), &mut random);
        }
        match catch_unwind(AssertUnwindSafe(|| check(&bytes))) {
            Ok(is_accepted) => accepted += u64::from(is_accepted),
            Err(_) => failures.push(bytes.escape_ascii().to_string()),
        }
    }
    assert!(failures.is_empty(), "these inputs fail:\n{}", failures.join("\n"));
    assert!(accepted * 20 > rounds, "only {accepted} of {rounds} inputs got past the parser");
}

#[test]
fn changed_records_give_an_index_or_an_error() {
    search(&seeds(SEEDS, "records."), 200, change_json, checks::records);
}

#[test]
fn a_changed_table_gives_an_index_or_an_error() {
    search(&seeds(SEEDS, "delimited."), 200, change_text, |bytes| checks::index(bytes, &Default::default()));
}

#[test]
fn a_changed_parquet_file_gives_an_index_or_an_error() {
    search(&seeds(FIXTURES, ".parquet"), 500, change_binary, checks::parquet);
}

#[test]
fn a_changed_value_prints_as_it_parses() {
    search(&seeds(SEEDS, "value."), 20_000, change_text, |bytes| {
        checks::value(&String::from_utf8_lossy(bytes))
    });
}

#[test]
fn each_unit_of_a_changed_document_has_a_place() {
    let verifier = verifier(library(), |_| {});
    let check = |bytes: &[u8]| checks::document(&verifier, &String::from_utf8_lossy(bytes));
    search(&seeds(SEEDS, "document."), 200, change_text, check);
}

#[test]
fn each_finding_in_a_changed_answer_has_a_place_and_replays() {
    let verifier = answers::shop();
    let check = |bytes: &[u8]| checks::document(&verifier, &String::from_utf8_lossy(bytes));
    search(&seeds(SEEDS, "document.answer"), 20, change_text, check);
}
