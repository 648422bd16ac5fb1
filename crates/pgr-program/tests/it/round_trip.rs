use pgr_program::{
    Aggregate, Comparison, Conclusion, Expression, Operation, Order, Pattern, Predicate, Program, Step, Term,
    parse,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

fn text() -> impl Strategy<Value = String> {
    let awkward = select(&['\'', '"', '\\', '\n', '#', '0', '7', '-', '\u{202e}'][..]);
    vec(prop_oneof![any::<char>(), awkward], 0..5).prop_map(String::from_iter)
}

fn expression() -> impl Strategy<Value = Expression> {
    let name = select(&["e", "m", "u"][..]).prop_map(|name| Expression::Name(name.into()));
    name.prop_recursive(4, 16, 3, |inner| {
        prop_oneof![
            inner.clone().prop_map(|inner| Expression::Not(Box::new(inner))),
            vec(inner.clone(), 2..4).prop_map(Expression::And),
            vec(inner, 2..4).prop_map(Expression::Or),
        ]
    })
}

fn value() -> impl Strategy<Value = Term> {
    use proptest::num::f64::{NEGATIVE, NORMAL, POSITIVE, SUBNORMAL, ZERO};
    let size = POSITIVE | NORMAL | SUBNORMAL | ZERO;
    (size | NEGATIVE, proptest::option::of(text()), size).prop_map(|(amount, unit, tolerance)| Term::Value {
        amount,
        unit,
        tolerance,
    })
}

prop_compose! {
    fn program()(
        spellings in vec(text(), 0..3),
        paths in vec(vec(text(), 1..3), 0..3),
        words in text(),
        condition in proptest::option::of(expression()),
        conclusion in expression(),
        value in value(),
        function in select(&[Aggregate::Sum, Aggregate::Mean, Aggregate::Least, Aggregate::Greatest, Aggregate::Median][..]),
        order in select(&[Order::Highest, Order::Lowest][..]),
    ) -> Program {
        let constant = Term::Constant(spellings);
        let search = Pattern { left: Term::Hole, predicate: Predicate::Paths(paths), right: constant.clone() };
        let predicate = Predicate::Phrase(words.clone());
        let steps = vec![
            Step::new("e", Operation::Search(search)),
            Step::new("m", Operation::Match(Pattern { left: Term::Variable("e".into()), predicate, right: Term::Any })),
            Step::new("u", Operation::Unchecked(words)),
            Step::new("n", Operation::Count { variable: "e".into(), condition: condition.clone() }),
            Step::new("s", Operation::Aggregate { function, variable: "e".into(), condition: condition.clone() }),
            Step::new("r", Operation::Rank { of: value.clone(), variable: "e".into(), order, condition }),
            Step::new("d", Operation::Difference(Term::Variable("s".into()), constant.clone())),
            Step::new("q", Operation::Ratio(value, Term::Variable("d".into()))),
            Step::new("c", Operation::Compare(Term::Variable("n".into()), Comparison::AtMost, constant)),
        ];
        Program::new(steps, Conclusion::Verify(conclusion))
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn printing_then_parsing_changes_nothing(program in program()) {
        prop_assert_eq!(parse(&program.to_string()), Ok(program));
    }

    #[test]
    fn any_comment_prints_as_it_was_parsed(comment in "[a #\\x00\\t\\x1b\\u202e]{0,4}") {
        let program = parse(&format!("u = UNCHECKED('a')  #{comment}\nVERIFY(u)")).unwrap();
        prop_assert_eq!(parse(&program.to_string()), Ok(program));
    }

    #[test]
    fn a_damaged_program_parses_or_has_a_place(program in program(), cut in any::<usize>(), insert in text()) {
        let mut characters: Vec<char> = program.to_string().chars().collect();
        let cut = cut % characters.len();
        characters.splice(cut..=cut, insert.chars());
        let source = String::from_iter(characters);
        if let Err(error) = parse(&source) {
            prop_assert!(source.get(error.span().unwrap()).is_some());
        }
    }
}
