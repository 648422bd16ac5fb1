//! What stands at the top of a table, and what only its end shows.

use std::fs;

use pgr_graph::{Graph, Value};

use crate::records::{assert_holds, outline};
use crate::{facts, fixture, load, load_with, node, options, refusal};

#[test]
fn a_comment_may_hold_the_separator() {
    let (header, rows) = ("name,population\n", "Tarsk,4200\nKeld,6700\n");
    for text in [
        format!("# Source: survey, 2024\n{header}{rows}"),
        format!("#Source: \"Towns\", \"Cities\" (2024)\n{header}{rows}"),
        format!("# towns, villages\n{header}# checked by Ann, 2024\n{rows}# Orrel,15\n"),
        format!("{}{header}{rows}", "## one, two, three\n".repeat(4_000)),
        format!("# towns, with their people, by size\n# {header}{rows}"),
        format!(
            "# one, two, three\n# four, five, six\n# 7, 8, 9\n# a, b, c\n{}",
            format!("{header}{rows}").replace(',', "\t")
        ),
    ] {
        for keys in [vec![], vec!["name".to_owned()]] {
            let graph = load_with(&[("t.csv", text.as_bytes())], &options(|options| options.keys = keys));
            let graph = graph.unwrap_or_else(|error| panic!("{text:.200}: {error}"));
            assert_eq!(outline(&graph), ["t 2: name*, population"], "{text:.200}");
        }
    }
    let triples = "# moons, planets, stars\nIo,orbits,Jupiter\n# to do, later\n#1 Hits,by,Ann\n";
    assert_eq!(facts(&load("t.csv", triples).unwrap()), ["#1 Hits|by|Ann", "Io|orbits|Jupiter"]);
    assert_eq!(
        facts(&load("t.csv", "# tail,relation,head\nJupiter,orbits,Io\n").unwrap()),
        ["Io|orbits|Jupiter"]
    );
    assert_eq!(
        outline(&load("t.csv", "name,value\n# of shops,5\nStaff,9\n").unwrap()),
        ["t 2: name*, value"]
    );
}

#[test]
fn a_header_may_have_two_rows() {
    let rows = "Mill,1,2,3,4\nBarn,5,6,7,8\n";
    for header in [
        ",2023,,2024,\nname,sales,costs,sales,costs\n",
        "name,2023,,2024,\n,sales,costs,sales,costs\n",
        "name,2023,,2024,\n,sales,costs,sales,costs\n,-,--,,\n",
        "Shops\n\nname,2023,2023,2024,2024\nname,sales,costs,sales,costs\n",
        ",2023,2023,2024,2024\n,sales,costs,sales,costs\nname,,,,\n",
    ] {
        let graph = load("t.csv", format!("{header}{rows}")).unwrap();
        assert_eq!(
            outline(&graph),
            ["t 2: name*, 2023 sales, 2023 costs, 2024 sales, 2024 costs"],
            "{header}"
        );
        assert_holds(&graph, &["Barn|2024 sales|7"]);
    }
    for note in ["Exported,2024-05-01,,,\n", ",Shops of Tarsk,,,\n", "Made by,Ann Roe,,,\n"] {
        let graph = load("t.csv", format!("{note}name,sales,costs,staff,age\n{rows}")).unwrap();
        assert_eq!(outline(&graph), ["t 2: name*, sales, costs, staff, age"], "{note}");
    }
    assert_eq!(facts(&load("t.csv", "Bob,spouse,\nBob,born in,Rome\nAnn,likes,Cy\n").unwrap()).len(), 2);
}

#[test]
fn a_header_may_be_longer_than_the_first_sample() {
    let titles = String::from_iter((0..70).map(|at| format!(",\"{at}: {}\"", "why, \nso ".repeat(120))));
    let graph = load("t.csv", format!("name{titles}\nAnn{0}\nBob{0}\n", ",5".repeat(70))).unwrap();
    let table = &graph.catalogue().unwrap().tables[0];
    assert_eq!((table.rows, table.columns.len()), (2, 71));
    assert!(
        refusal("t.csv", "title,".repeat(3 << 20)).contains("line 1: past the limit of 16 MiB in a line")
    );
}

#[test]
fn a_decimal_comma_may_first_show_late() {
    let early = "a rather long name for a moon;orbits;a rather long name for a planet\n".repeat(1_000);
    let read = |text: String| {
        let graph = load("t.csv", text).unwrap();
        (node(&graph, "1.234").value, graph.files().unwrap()[0].notes.join("\n"))
    };
    let (value, notes) = read(format!("Io;radius;1.234\n{early}Io;mass;2,5\n"));
    assert!(value == Value::parse("1234") && notes.contains("with a decimal comma"), "{notes}");
    assert_eq!(read(format!("Io;radius;1.234\n{early}Io;rings;2,5\nIo;mass;2.5\n")).0, Value::parse("1.234"));
    assert!(read(format!("{early}Io;radius;1.234\n")).1.contains("1.234 was read with a point"));
    let (value, notes) = read(format!("Io;radius;1.234\n{early}Io;mass;2,5\n").replace(';', "\t"));
    assert!(value == Value::parse("1.234") && notes.contains("2,5 was not read as a number"), "{notes}");
    let rows = "a rather long name for a moon that has a number of its own after it;7\n".repeat(1_000);
    assert_eq!(read(format!("name;mass\nIo;1.234\n{rows}Rhea;2,5\n")).0, Value::parse("1234"));
}

#[test]
fn a_workbook_shows_months_years_and_merged_titles() {
    for name in ["formats.xlsx", "formats-1904.xlsx"] {
        let graph = load(name, fs::read(fixture(name)).unwrap()).unwrap();
        let titles =
            "name*, Depth least, Depth most, Berths least, Berths most, full, surveyed, opened, built, opens";
        assert!(outline(&graph)[0].ends_with(titles), "{:?}", outline(&graph));
        assert!(outline(&graph)[0].starts_with("Sheet1 2:"));
        assert_eq!(outline(&graph)[1], "Tides 1: name*, range");
        let expected = [
            "Tarsk|full|12.5%",
            "Tarsk|surveyed|2024-03",
            "Tarsk|opened|1904-01-01",
            "Tarsk|built|1987",
            "Tarsk|opens|07:30:00",
            "Keld|Berths most|2",
        ];
        assert_holds(&graph, &expected);
        assert_eq!(node(&graph, "2024-03").value, Value::parse("March 2024"));
    }
}
