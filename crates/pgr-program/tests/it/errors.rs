use miette::{GraphicalReportHandler, GraphicalTheme};
use pgr_program::ErrorKind::{Limit, Syntax, Variable};
use pgr_program::{limits, parse};

#[test]
fn each_fault_has_its_kind_and_place() {
    let search = "e = SEARCH((None, 'r', 'a'))\n";
    for (rest, kind, place) in [
        ("r = FIND(e)\nVERIFY(r)", Syntax, "FIND"),
        ("r = MATCH((e, 'r', 'b))\nVERIFY(r)", Syntax, "'b))"),
        ("r = MATCH((e, 'r', 'b')\nVERIFY(r)", Syntax, "("),
        ("r = MATCH((e, 'r', None))\nVERIFY(r)", Syntax, "None"),
        ("r = MATCH((e, 'r', 1955-04-18))\nVERIFY(r)", Syntax, "1955-04-18"),
        ("r = COMPARE(e, '=', 1)\nVERIFY(r)", Syntax, "'='"),
        ("r = UNCHECKED('\\ud800')\nVERIFY(r)", Syntax, "\\u"),
        ("VERIFY(e)\nVERIFY(e)", Syntax, "VERIFY"),
        ("", Syntax, ")"),
        ("n = RANK(e, e, 'best')\nANSWER(n)", Syntax, "'best'"),
        ("n = RATIO(e, ANY)\nANSWER(n)", Syntax, "ANY"),
        ("n = COUNT(e)\ns = SUM(n)\nANSWER(s)", Variable, "n"),
        ("VERIFY(COMPARE(EACH(e, 1), '<', 2))", Variable, "COMPARE(EACH(e, 1), '<', 2)"),
        ("VERIFY(e and MATCH(absent, 'r', e))", Variable, "absent"),
        ("ANSWER(PART(e, 'week'))", Syntax, "'week'"),
        ("VERIFY(MISSING(ANY, 'r'))", Syntax, "MISSING(ANY, 'r')"),
        ("VERIFY(CONTAINS('a b', 'a'))", Syntax, "CONTAINS('a b', 'a')"),
        ("s = SUM(e)\nVERIFY(s)", Variable, "s"),
        ("v = VALUE(1, None, 0)\nVERIFY(e)", Syntax, "VALUE"),
        ("r = COMPARE(e, '<', VALUE('1'))\nVERIFY(r)", Syntax, "'1'"),
        ("r = COMPARE(e, '<', VALUE(1, None, -1))\nVERIFY(r)", Syntax, "VALUE"),
        ("r = COMPARE(e, '<', VALUE(1e999, None, 0))\nVERIFY(r)", Syntax, "VALUE"),
        ("r = SEARCH((None, 'r', VALUE(1, None, 0)))\nVERIFY(r)", Syntax, "VALUE"),
        ("VERIFY(e and missing)", Variable, "missing"),
        ("e = UNCHECKED('x')\nVERIFY(e)", Variable, "e"),
        ("n = COUNT(e)\nVERIFY(n)", Variable, "n"),
        ("u = UNCHECKED('x')\nr = MATCH((u, 'r', e))\nVERIFY(r)", Variable, "u"),
    ] {
        let source = format!("{search}{rest}");
        let error = parse(&source).unwrap_err();
        assert_eq!((error.kind(), &source[error.span().unwrap()]), (kind, place), "{rest}: {error}");
    }
}

#[test]
fn an_error_is_drawn_under_its_line_without_escape_sequences() {
    let error = parse("r = UNCHECKED('\x1b[2J')\nVERIFY(s)").unwrap_err();
    let mut drawn = String::new();
    GraphicalReportHandler::new_themed(GraphicalTheme::none()).render_report(&mut drawn, &error).unwrap();
    assert!(drawn.contains("program::variable") && drawn.contains("2 | VERIFY(s)"), "{drawn}");
    assert!(!drawn.contains('\x1b'));
}

#[test]
fn oversized_programs_are_refused() {
    let steps: String = (0..=limits::STEPS).map(|n| format!("u{n} = UNCHECKED('x')\n")).collect();
    let doubling: String = (0..40)
        .map(|n| format!("n{n} = COUNT(e, c{n} and c{n})\nc{} = COMPARE(n{n}, '>', 0)\n", n + 1))
        .collect();
    let halving: String = (0..40).map(|n| format!("d{} = RATIO(d{n}, d{n})\n", n + 1)).collect();
    for source in [
        format!("d0 = RATIO(1, 2)\n{halving}ANSWER(d40)"),
        format!("{steps}VERIFY(u0)"),
        format!("u = UNCHECKED('x')\nVERIFY({}u{})", "(".repeat(50_000), ")".repeat(50_000)),
        format!("u = UNCHECKED('x')\nVERIFY({}u)", "not ".repeat(50_000)),
        format!("e = SEARCH((None, 'r', 'a'))\nc0 = UNCHECKED('x')\n{doubling}VERIFY(c40)"),
        format!("ANSWER({}1{})", "PRODUCT(2, ".repeat(50_000), ")".repeat(50_000)),
        format!("VERIFY({}u)", "UNCHECKED('x') and ".repeat(50_000)),
        " ".repeat(limits::SOURCE_BYTES + 1),
    ] {
        assert_eq!(parse(&source).unwrap_err().kind(), Limit);
    }
}
