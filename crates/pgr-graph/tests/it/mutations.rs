//! Files of every format, changed at random, give a whole index or a message. `fuzz/` searches further.

use std::fs;

use pgr_graph::{GraphError, ReadOptions};

use crate::{facts, fixture, load_with, options, rdf_xml};

const NOISE: &[u8] = b"\t\r\n \"',;|#<>[]{}:@&\\.0\0\xc3\xff";

#[test]
fn a_changed_file_gives_an_index_or_an_error_that_names_it() {
    let xml =
        rdf_xml("<rdf:Description rdf:about=\"Io\"><e:r xml:lang=\"en\">a &amp; b</e:r></rdf:Description>");
    let samples: [(&str, Vec<u8>); 10] = [
        ("g.csv", b"Moons\n\nhead,relation,tail\nIo,says,\"a,\"\"b\"\"\nc\"\nIo,on,06/07/1969\n".into()),
        ("g.txt", b"name;mass;seen\r\nIo;1,5;20.07.1969\r\n".into()),
        ("g.tsv", b":ID(A)\tname\ttags:string[]\t:LABEL\n1\tIo\ta;b\tMoon\n".into()),
        ("g.json", br#"[{"s": "Io", "p": "r", "o": [1, null]}, ["a", "r", "b"]]"#.into()),
        (
            "h.json",
            br#"{"page":1,"data":[{"name":"Io","a":{"b":[1,2],"c":[3,4]},"d":[{"e":[[5]]}]}]}"#.into(),
        ),
        ("g.jsonld", br#"{"@context": {"@vocab": "a:"}, "@id": "Io", "r": {"@list": [1]}}"#.into()),
        ("g.nt", b"<http://e.org/a> <http://e.org/r> \"b\"@en .\n_:a <a:r> \"\\u00e9\" .\n".into()),
        ("g.rdf", xml.into()),
        ("g.pickle", fs::read(fixture("protocol-4.pickle")).unwrap()),
        ("g.xlsx", fs::read(fixture("moons.xlsx")).unwrap()),
    ];
    let (mut random, mut read) = (fastrand::Rng::with_seed(1), 0);
    for (name, sample) in samples.iter().cycle().take(samples.len() * 60) {
        let mut bytes = sample.clone();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..bytes.len());
            bytes.splice(at..at + random.usize(..2), random.choice(NOISE).copied().filter(|_| random.bool()));
        }
        let options: ReadOptions = options(|options| {
            options.skip_bad_lines = random.bool();
            options.keys.extend(random.bool().then(|| "name".to_owned()));
        });
        match load_with(&[(name, &bytes)], &options) {
            Ok(graph) => {
                assert_eq!(facts(&graph).len() as u64, graph.summary().triples);
                read += 1;
            }
            Err(error) => {
                let is_named =
                    error.to_string().contains(name) && !matches!(error, GraphError::Damaged { .. });
                assert!(is_named, "{:?}: {error}", bytes.escape_ascii().to_string());
            }
        }
    }
    assert!(read > 100, "{read}");
}
