//! Parquet files that pyarrow wrote, by `fixtures/make.py`.

use std::fs;

use pgr_graph::{ColumnKind, GraphError, Index, Value};

use crate::records::{assert_holds, kind, outline};
use crate::{facts, fixture, load, node, refusal};

fn bytes(name: &str) -> Vec<u8> {
    fs::read(fixture(&format!("{name}.parquet"))).unwrap()
}

fn read(name: &str) -> Index {
    load("planets.parquet", bytes(name)).unwrap()
}

#[test]
fn each_codec_and_page_version_gives_the_same_rows() {
    for name in ["none", "snappy", "gzip", "zstd", "lz4", "v2"] {
        let expected =
            ["Io|name|Io", "Io|radius|1821", "Rhea|name|Rhea", "Rhea|radius|764", "Titan|name|Titan"];
        assert_eq!(facts(&read(&format!("moons-{name}"))), expected, "{name}");
    }
    assert!(refusal("t.parquet", bytes("moons-brotli")).contains("packed with Brotli; save it with"));
    assert_eq!(facts(&read("triples")), ["Io|orbits|Jupiter"]);
}

#[test]
fn logical_types_are_spelt_as_people_write_them() {
    let graph = read("types");
    let expected = [
        "Io|big|4000000000",
        "Io|clock|07:05:00",
        "Io|day|1610-01-08",
        "Io|local|1969-07-20T12:30:05",
        "Io|midnight|2024-02-29",
        "Io|name|Io",
        "Io|price|-0.05",
        "Io|ratio|0.1",
        "Io|uuid|00000000-0000-0000-0000-0000000000ab",
        "Io|volcanic|true",
        "Io|wide|1200.5",
        "Io|zoned|1969-07-20T12:30:05Z",
    ];
    assert_eq!(facts(&graph), expected);
    assert_eq!(["zoned", "volcanic"].map(|title| kind(&graph, title)), [ColumnKind::Date, ColumnKind::Flag]);
    assert_eq!(node(&graph, "-0.05").value, Some(Value::Number(-0.05)));
    assert!(graph.files().unwrap()[0].notes.iter().any(|note| note.contains("\"photo\" holds binary")));
    assert_eq!(facts(&read("types-old")), [expected[3], expected[5], expected[6]]);
}

#[test]
fn lists_groups_and_maps_are_read_as_in_json() {
    let graph = read("nested");
    let tables =
        ["planets 4: name*, colours, orbit.days, gases.helium, gases.argon", "moons 3: name*, seen, planet"];
    assert_eq!(outline(&graph), tables);
    let expected = [
        "Jupiter|colours|red, dark",
        "Saturn|colours|gold",
        "Saturn|orbit.days|10759",
        "Saturn|gases.argon|2",
        "Io|seen|1979",
        "Leda|planet|Jupiter",
        "Rhea|planet|Saturn",
    ];
    assert_holds(&graph, &expected);
    assert_eq!(facts(&graph).iter().filter(|fact| fact.contains("|colours|")).count(), 3);
}

#[test]
fn a_damaged_file_is_an_error_that_names_it() {
    let whole = bytes("nested");
    for len in [5, 100, whole.len() - 9, whole.len() - 1] {
        assert!(refusal("t.parquet", &whole[..len]).contains("Parquet file is damaged or cut short"));
    }
    let (mut random, mut refused) = (fastrand::Rng::with_seed(1), 0);
    for name in ["nested", "types", "moons-v2", "moons-snappy", "moons-lz4"].iter().cycle().take(200) {
        let mut bytes = bytes(name);
        let at = random.usize(5..bytes.len());
        bytes[at] = random.u8(..);
        if let Err(error) = load("t.parquet", bytes) {
            assert!(matches!(error, GraphError::BadFile { .. }), "{name}, byte {at}: {error}");
            assert!(
                !error.to_string().contains("what its header says"),
                "{name}, byte {at}: a panic was caught"
            );
            refused += 1;
        }
    }
    assert!(refused > 50, "{refused}");
}

/// A file with no rows, whose columns lie under so many levels.
fn with_schema(levels: u32, columns: u32) -> Vec<u8> {
    let varint = |number: u32| [number as u8 | 0x80, (number >> 7) as u8 | 0x80, (number >> 14) as u8];
    let group = |children: u32| [&b"\x35\0\x18\x01a\x15"[..], &varint(2 * children), b"\0"].concat();
    let footer = [
        &b"\x15\x02\x19\xfc"[..],
        &varint(levels + columns),
        &group(1).repeat(levels as usize - 1),
        &group(columns),
        &b"\x15\x02\x25\0\x18\x01a\0".repeat(columns as usize),
        b"\x16\0\x19\x0c\0",
    ]
    .concat();
    [&b"PAR1"[..], &footer, &(footer.len() as u32).to_le_bytes(), b"PAR1"].concat()
}

#[test]
fn a_schema_has_a_greatest_depth_and_width() {
    for (levels, columns, expected) in [
        (100, 2, "it holds no facts"),
        (101, 1, "past the limit of 100 levels"),
        (200_000, 1, "past the limit of 100 levels"),
        (1, 16_385, "past the limit of 16384 columns"),
    ] {
        let message = refusal("t.parquet", with_schema(levels, columns));
        assert!(message.contains(expected), "{message}");
    }
}
