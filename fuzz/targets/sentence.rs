//! Any sentence gets a record from the planner, whose program replays to the same verdict.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use pgr::{Options, Verifier};
use pgr_fuzz::{assert_sound, verifier};

const GRAPHS: [&str; 6] =
    ["league.txt", "platform.tsv", "rivers.ttl", "university.csv", "music.ttl", "shop.csv"];

/// Words that change a sentence's structure, beyond those of the seeds.
const WORDS: &str = "not never neither nor either or and but both only all every no none who which whose that \
    than more less least most before after between same as by of in the many first largest respectively besides \
    including with year 's , ; : ( ) \" - ? 0 1 1e308 -3 1999-12-31";

/// For each graph, its verifier, and its claims and questions.
static WORLDS: LazyLock<Vec<(Verifier, Vec<String>)>> = LazyLock::new(|| {
    let world = |file: &str| {
        let path = format!("{}/benches/regression/{file}", pgr_fuzz::ROOT);
        let texts = ["claim", "question"].into_iter().flat_map(|field| {
            let rows =
                std::fs::File::open(std::path::Path::new(&path).with_extension(format!("{field}s.jsonl")));
            pgr::Rows::new(rows.unwrap())
                .map(move |row| row.unwrap().field(field).unwrap().as_str().unwrap().to_owned())
        });
        (verifier(&path, Options::default()), texts.collect())
    };
    GRAPHS.map(world).into()
});

/// An input is a byte that chooses the graph, and then the text.
fn parts(bytes: &[u8]) -> Option<(usize, &str)> {
    let (graph, text) = bytes.split_first()?;
    Some((usize::from(*graph) % GRAPHS.len(), str::from_utf8(text).ok()?))
}

fuzz_target!(|bytes: &[u8]| {
    if let Some((graph, text)) = parts(bytes) {
        let verifier = &WORLDS[graph].0;
        verifier.load().expect("the encoder loads");
        let record = if text.ends_with('?') { verifier.ask(text, &[]) } else { verifier.verify(text, &[]) };
        assert_sound(verifier, &record);
        assert!(record.mentions.iter().all(|mention| text.get(mention.span[0]..mention.span[1]).is_some()));
    }
});

// The encoder is slow, so few runs may be spent on bytes that are no words.
fuzz_mutator!(|bytes: &mut [u8], size: usize, room: usize, seed: u32| {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let kept = parts(&bytes[..size]).filter(|_| random.u8(..8) > 0);
    if kept.is_some() && random.u8(..8) == 0 {
        return fuzzer_mutate(bytes, size, room);
    }
    let graph = kept.map_or_else(|| random.usize(..GRAPHS.len()), |(graph, _)| graph);
    let [fresh, other] = [(); 2].map(|()| random.choice(&WORLDS[graph].1).unwrap().as_str());
    let mut words: Vec<&str> = kept.map_or(fresh, |(_, text)| text).split(' ').collect();
    let donor: Vec<&str> = if random.bool() { other } else { WORDS }.split(' ').collect();
    let (from, at) = (random.usize(..donor.len()), random.usize(..words.len()));
    let (taken, lost) = (random.usize(..6).min(donor.len() - from), random.usize(..3).min(words.len() - at));
    words.splice(at..at + lost, donor[from..from + taken].iter().copied());
    let changed = format!("{graph}{}", words.join(" "));
    let len = changed.len().min(room);
    bytes[..len].copy_from_slice(&changed.as_bytes()[..len]);
    len
});
