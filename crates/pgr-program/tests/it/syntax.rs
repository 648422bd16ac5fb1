use pgr_program::{Operation, Term, parse};

fn printed(source: &str) -> String {
    parse(source).unwrap().to_string()
}

#[test]
fn a_statement_continues_inside_brackets() {
    let source = "def program():\n    result_1 = MATCH(('Ulm', 'lies on',\n    'Danube'))\n    predicted = VERIFY(result_1)\n";
    let expected = "def program():\n    result_1 = MATCH(('Ulm', 'lies on', 'Danube'))\n    predicted = VERIFY(result_1)";
    assert_eq!(printed(source), expected);
}

#[test]
fn ways_of_typing_a_program_agree() {
    let clean = printed("r = MATCH(('a', 'b', '1'))\npredicted = VERIFY(r)");
    for source in [
        "\u{feff}def program():\r\n\r\n\tr = MATCH((\"a\", \"b\", 1))\r\n\tpredicted = VERIFY(r)\r\n",
        "# a heading\nr = MATCH('a', 'b', ['1'],)\nVERIFY((r))",
        "r = \\\n MATCH(('a',  # inside\n 'b', '1',))\nlabel = VERIFY(r)  # last\nreturn label",
    ] {
        assert_eq!(printed(source), clean, "{source:?}");
    }
}

#[test]
fn every_operation_prints_as_written() {
    let source = "def program():
    e = SEARCH((None, ['a', ('~b', 'c')], ['Rome', '\"Rome\"']))  # born in
    m = MATCH((e, [], ANY))
    u = UNCHECKED(\"bees' keeper\")
    n = COUNT(e, m or (u and not (m or e)))
    c = COMPARE(n, '>=', 2)
    s = GREATEST(e, m)
    r = RANK(s, e, 'lowest', not m)
    d = DIFFERENCE(r, 1)
    q = RATIO(d, VALUE(-1.5, 'USD millions', 0.05))
    v = MATCH((e, 'a', VALUE(1, None, 0)))
    predicted = ANSWER(e, (c and m) and u)";
    assert_eq!(printed(source), source);
}

#[test]
fn the_words_for_numbers_can_name_steps() {
    let source = "def program():
    VALUE = SEARCH((None, 'a', ANY))
    SUM = SUM(VALUE)
    RANK = COMPARE(VALUE, '<', SUM)
    RATIO = MATCH((VALUE, 'a', VALUE(2, None, 0)))
    predicted = VERIFY(RANK and RATIO)";
    assert_eq!(printed(source), source);
    assert_eq!(printed(&source.replace("2, None, 0", "2")), source);
}

#[test]
fn not_binds_tighter_than_and_than_or() {
    let source = printed("a = UNCHECKED('')\nVERIFY(a or not a and a)");
    assert!(source.ends_with("VERIFY(a or (not a and a))"), "{source}");
}

#[test]
fn escapes_are_pythons() {
    let program = parse(
        r"r = MATCH(('\x41\u00e9\U0001F600\101\n\'\_', 'b', ANY))
        VERIFY(r)",
    )
    .unwrap();
    let Operation::Match(pattern) = &program.steps[0].operation else { panic!("not a MATCH") };
    assert_eq!(pattern.left, Term::Constant(vec!["Aé😀A\n'\\_".into()]));
}

#[test]
fn a_comment_cannot_add_a_line() {
    let mut program = parse("r = UNCHECKED('x')\nVERIFY(r)").unwrap();
    program.steps[0].comment = Some("one\nVERIFY(not r)\x1b".into());
    assert_eq!(parse(&program.to_string()).unwrap().steps[0].comment.as_deref(), Some("one VERIFY(not r)"));
}

#[test]
fn a_nested_call_becomes_a_step_with_a_free_name() {
    let nested = "search_2 = SEARCH(None, ('p', 'q'), ANY)
        n = SUM(EACH(search_2, PRODUCT(PART(SEARCH(search_2, 'r', None), 'day'), 2)))  # words
        VERIFY(COMPARE(n, '>', 3) and not (MISSING('a', '~p') or CONTAINS(search_2, 'Q4')))";
    let flat = "search_2 = SEARCH(None, [('p', 'q')], ANY)
        search_3 = SEARCH(search_2, 'r', None)
        part_3 = PART(search_3, 'day')
        product_4 = PRODUCT(part_3, 2)
        each_5 = EACH(search_2, product_4)
        n = SUM(each_5)  # words
        compare_7 = COMPARE(n, '>', 3)
        missing_8 = MISSING('a', '~p')
        contains_9 = CONTAINS(search_2, 'Q4')
        VERIFY(compare_7 and not (missing_8 or contains_9))";
    let program = parse(nested).unwrap();
    assert_eq!(program, parse(flat).unwrap());
    assert_eq!(program, parse(&program.to_string()).unwrap());
}
