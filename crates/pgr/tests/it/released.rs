//! A program that was written against the first release (commit 3720f54), and passes there too.
//!
//! It names each export, matches the exhaustive enums with no wildcard, and builds the exhaustive structs from
//! literals. Do not change it to make it compile: that would break users' programs too.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use pgr::drawing::{self, Drawing, Edge, Role};
use pgr::eval::{self, ClaimScores, Claims, Judgement, QuestionScores, Questions, Report, Share};
use pgr::graph::{
    self, Credentials, Date, DateOrder, Degree, Direction, Endpoint, EndpointOptions, FileFormat, FileReport,
    Graph, GraphError, Index, Node, NodeId, OnProgress, ReadOptions, Relation, RelationId, Stage, Store,
    Summary, Triple, Value,
};
use pgr::program::{
    self, Comparison, Conclusion, Expression, Operation, Pattern, Predicate, Program, ProgramError, Step,
    Term,
};
use pgr::{
    ChatError, ChatOptions, ChatSettings, EncoderSource, Entity, Error, ErrorKind, Estimate, Fact, Input,
    MentionRecord, Method, Open, Options, Outcome, Place, PlanError, Prompts, Record, Row, Rows, StepRecord,
    Usage, Verdict, Verifier, Vocabulary, World, limits, map_in_order,
};
use serde_json::json;

const FACTS: [(&str, &str, &str); 3] =
    [("Titan", "orbits", "Saturn"), ("Io", "orbits", "Jupiter"), ("Io", "discovered", "1610-01-08")];

/// A user's own store, with only the methods that the trait required.
struct Own(Index);

type Found<T> = Result<Vec<T>, GraphError>;

impl Graph for Own {
    fn relations(&self) -> &[Relation] {
        self.0.relations()
    }
    fn nodes(&self, nodes: &[NodeId]) -> Found<Node> {
        self.0.nodes(nodes)
    }
    fn find_spellings(&self, texts: &[&str]) -> Found<Vec<NodeId>> {
        self.0.find_spellings(texts)
    }
    fn find_names(&self, keys: &[&str]) -> Found<Vec<NodeId>> {
        self.0.find_names(keys)
    }
    fn find_misspelt(&self, key: &str, limit: usize) -> Found<NodeId> {
        self.0.find_misspelt(key, limit)
    }
    fn find_words(&self, words: &str, limit: usize) -> Found<NodeId> {
        self.0.find_words(words, limit)
    }
    fn find_values(&self, claimed: &Value, limit: usize) -> Found<NodeId> {
        self.0.find_values(claimed, limit)
    }
    fn degrees(&self, nodes: &[NodeId]) -> Found<Vec<Degree>> {
        self.0.degrees(nodes)
    }
    fn edges(&self, nodes: &[NodeId], relation: RelationId, way: Direction, limit: usize) -> Found<Triple> {
        self.0.edges(nodes, relation, way, limit)
    }
    fn between(&self, heads: &[NodeId], tails: &[NodeId]) -> Found<Triple> {
        self.0.between(heads, tails)
    }
    fn sample(&self, relation: RelationId, limit: usize) -> Found<Triple> {
        self.0.sample(relation, limit)
    }
}

fn moons(options: Options) -> Verifier {
    Verifier::new(Arc::new(Own(Index::from_triples(FACTS))), options).unwrap()
}

fn truth(record: &Record) -> Option<bool> {
    match record.verdict? {
        Verdict::Supported => Some(true),
        Verdict::Refuted => Some(false),
        Verdict::Unknown | Verdict::Error => None,
    }
}

#[test]
fn programs_are_built_from_their_parts() {
    let constant = |text: &str| Term::Constant(vec![text.to_owned()]);
    let name = |text: &str| Expression::Name(text.to_owned());
    let orbits = Predicate::Paths(vec![vec!["orbits".to_owned()]]);
    use Comparison::{AtLeast, AtMost, Equal, Greater, Less, NotEqual};
    for comparison in [Equal, NotEqual, Less, AtMost, Greater, AtLeast] {
        let steps = vec![
            Step::new(
                "m",
                Operation::Search(Pattern { left: Term::Hole, predicate: orbits.clone(), right: Term::Any }),
            ),
            Step::new("n", Operation::Count { variable: "m".to_owned(), condition: None }),
            Step::new("r", Operation::Compare(Term::Variable("n".to_owned()), comparison, constant("2"))),
        ];
        let program = Program::new(steps, Conclusion::Verify(Expression::And(vec![name("r"), name("r")])));
        assert_eq!((program.check(), program::parse(&program.to_string())), (Ok(()), Ok(program.clone())));
        let holds = match comparison {
            Equal | AtMost | AtLeast => true,
            NotEqual | Less | Greater => false,
        };
        let record = moons(Options::default()).run(&program);
        let StepRecord { name, phrase, relations, outcome, count, triples, more, .. } = &record.steps[2];
        let outcome = outcome.and_then(|outcome| match outcome {
            Outcome::True => Some(true),
            Outcome::False => Some(false),
            Outcome::Unknown => None,
        });
        assert_eq!((truth(&record), outcome, record.steps[1].count), (Some(holds), Some(holds), Some(2)));
        assert_eq!(
            (&**name, phrase, relations, count, triples.len(), *more),
            ("r", &None, &None, &None, 0, false)
        );
    }

    let pattern = Pattern {
        left: constant("Io"),
        predicate: Predicate::Phrase("orbits".into()),
        right: constant("Saturn"),
    };
    let either = Expression::Or(vec![Expression::Not(Box::new(name("r"))), name("u")]);
    let steps =
        vec![Step::new("r", Operation::Match(pattern)), Step::new("u", Operation::Unchecked("bees".into()))];
    let Program { steps, conclusion, .. } = Program::new(steps, Conclusion::Verify(either));
    assert_eq!((conclusion.to_string().contains("not r or u"), &steps[0].comment), (true, &None));
    let stray = Program::new(steps, Conclusion::Answer { variable: "x".to_owned(), condition: None });
    assert_eq!(stray.check().unwrap_err().kind(), program::ErrorKind::Variable);
    let error: ProgramError = program::parse("r = (").unwrap_err();
    assert_eq!((error.kind(), error.span().is_some()), (program::ErrorKind::Syntax, true));
    let long = program::parse(&" ".repeat(program::limits::SOURCE_BYTES + 1)).unwrap_err();
    assert!(long.kind() == program::ErrorKind::Limit && program::is_unprintable('\u{7}'));
}

#[test]
fn claims_questions_and_documents_give_their_records() {
    for world in [World::Open, World::Closed] {
        let mut options = Options::default();
        (options.method, options.world, options.open) = (Method::Builtin, world, Open::Relations(Vec::new()));
        (options.encoder, options.max_work) = (EncoderSource::hub(), limits::WORK);
        let expected = match world {
            World::Open => None,
            World::Closed => Some(false),
        };
        assert_eq!(truth(&moons(options).verify("Titan was discovered in 1655.", &[])), expected);
    }
    let mut options = Options::default();
    (options.vocabulary, options.open) = (Vocabulary::parse("waltzes with = orbits").unwrap(), Open::All);
    assert_eq!(truth(&moons(options).verify("Io waltzes with Jupiter.", &[])), Some(true));

    let verifier = moons(Options::default());
    verifier.load().unwrap();
    let record = verifier.verify("It orbits Saturn.", &["Io".to_owned()]);
    let Record { id, input, place, answers, reason, error, program, evidence, unchecked, .. } = &record;
    let Record { assumed, mentions, hints, method, draft, usage, .. } = &record;
    let text = match input {
        Input::Claim(text) => text.as_deref(),
        Input::Question(_) => None,
    };
    let instead: Fact = ["Io", "orbits", "Jupiter"].map(String::from);
    assert_eq!((id, text, input.text()), (&json!(1), Some("It orbits Saturn."), text));
    assert_eq!((place, answers, reason, error, draft, usage), (&None, &None, &None, &None, &None, &None));
    assert_eq!((&evidence[..], *method), (std::slice::from_ref(&instead), Some(Method::Builtin)));
    assert!(program.contains("VERIFY") && unchecked.is_empty() && hints.is_empty() && !assumed.is_empty());
    let MentionRecord { span, nodes, .. } = mentions.iter().find(|own| own.text == "Saturn").unwrap();
    assert_eq!((*span, &nodes[0][..]), ([10, 16], "Saturn"));
    assert_eq!(serde_json::to_value(&record).unwrap()["verdict"], Verdict::Refuted.to_string());

    let Drawing { nodes, edges, faults, unchecked, .. } = Drawing::of(&record);
    let Edge { head, tail, label, step, .. } =
        edges.iter().find(|edge| edge.role == Role::Contradicting).unwrap();
    let drawing::Node { label: far, found, .. } = &nodes[*tail];
    assert_eq!([&nodes[*head].label, label, far].map(String::clone), instead);
    assert!(*found && !step.is_empty() && unchecked.is_empty());
    assert!(edges.iter().all(|edge| ![Role::Supporting, Role::Related, Role::Compared].contains(&edge.role)));
    assert!(edges.iter().any(|edge| edge.role == Role::Missing));
    let drawing::Fault { span, instead: facts, count, .. } = &faults[0];
    assert_eq!((*span, &facts[0], *count), ([10, 16], &instead, None));

    assert_eq!(verifier.ask("What orbits Saturn?", &[]).answers.unwrap(), ["Titan"]);
    // The records outlive the document.
    let records = verifier.check(&String::from("Titan orbits Saturn.\n\nIo orbits Saturn.")).unwrap();
    let records = Vec::from_iter(records);
    assert_eq!(Vec::from_iter(records.iter().map(truth)), [Some(true), Some(false)]);
    let place @ Place { line, column, span, .. } = records[1].place.as_ref().unwrap();
    assert_eq!((*line, *column, *span, place.locate([0, 2])), (3, 1, [22, 39], [22, 24]));
    let Entity { spelling, iri, names, facts, total, .. } =
        verifier.find_entities("io", 1, 5).unwrap().remove(0);
    assert_eq!((&*spelling, iri, names.len(), facts.len(), total), ("Io", None, 1, 2, 2));
    assert_eq!(verifier.graph().relations().len(), 2);
}

#[test]
fn rows_are_read_verified_and_scored() {
    let verifier = moons(Options::default());
    let lines = r#"{"id": "a", "claim": "Io orbits Saturn.", "label": true, "kind": "k"}
        {"question": "What orbits Saturn?", "answers": ["Titan"], "kind": "k"}"#;
    let rows: Vec<Row> = Rows::new(lines.as_bytes()).collect::<std::io::Result<_>>().unwrap();
    assert_eq!((rows[0].id(), rows[0].field("label")), (json!("a"), Some(&json!(true))));
    assert_eq!(truth(&verifier.verify_row(&Row::new(1, json!({"claim": "Io orbits Jupiter."})))), Some(true));
    assert_eq!(verifier.ask_row(&rows[1]).answers.unwrap(), ["Titan"]);

    let mut report = Report::default();
    let add = |judgement: Judgement| {
        assert_eq!(judgement.is_miss(), judgement.record().verdict.is_some(), "{}", judgement.to_json());
        report.add(&judgement);
        Ok::<(), Error>(())
    };
    map_in_order(rows.into_iter(), NonZeroUsize::MIN, |row| eval::judge(&verifier, row, false), add).unwrap();
    let Report { rows: 2, errors: 0, claims: Some(claims), questions: Some(questions), usage: None, .. } =
        report
    else {
        panic!("{report:?}")
    };
    let Claims { all: ClaimScores { accuracy, falsely_supported, baseline, .. }, kinds, confusion, .. } =
        &claims;
    let Share { count, total } = *accuracy;
    assert_eq!((count, total, falsely_supported.count, baseline.total, kinds.len()), (0, 1, 0, 0, 1));
    assert_eq!(confusion[&Verdict::Supported][&Verdict::Refuted], 1);
    let (_, faults): (&BTreeMap<String, BTreeMap<u64, Share>>, _) = (&claims.by_triples, &claims.faults);
    use eval::Fault::{Execution, Graph, Other, Syntax, Variable, Verify};
    assert!(
        faults
            .values()
            .flat_map(BTreeMap::keys)
            .all(|own| [Syntax, Variable, Graph, Verify, Execution, Other].contains(own))
    );
    let Questions { all: QuestionScores { hits_at_1, exact, .. }, kinds, .. } = questions;
    assert_eq!((hits_at_1, exact.rate(), kinds.len()), (Share { count: 1, total: 1 }, Some(1.0), 1));
    assert!(exact.interval().is_some_and(|[low, high]| low < high));
}

#[test]
fn files_are_indexed_and_looked_into() {
    let folder = tempfile::tempdir().unwrap();
    let (file, output) = (folder.path().join("moons.txt"), folder.path().join("moons.pgr"));
    std::fs::write(&file, "moon;found\nIo;08/01/1610\n").unwrap();
    let stages = [Stage::Reading, Stage::SortingNames, Stage::SortingEdges, Stage::Writing];
    let on_progress: OnProgress =
        Arc::new(move |stage, _: u64, _: Option<u64>| assert!(stages.contains(&stage)));
    let mut options = ReadOptions::default();
    (options.format, options.encoding) = (Some(FileFormat::Csv), Some("utf-8".to_owned()));
    (options.separator, options.header, options.keys) = (Some(';'), Some(true), vec!["moon".to_owned()]);
    (options.dates, options.decimal_comma, options.skip_bad_lines) = (Some(DateOrder::DayFirst), true, true);
    (options.columns, options.sheet) = (None::<[String; 3]>, None::<String>);
    (options.label_properties, options.memory) = (Vec::<String>::new(), Some(1 << 26));
    (options.on_progress, options.endpoint) = (Some(on_progress), EndpointOptions::default());

    let summary = graph::build_index(&[file], &output, &options).unwrap();
    let index = Index::open(&output).unwrap();
    let Summary { triples, nodes, relations, bytes, .. } = index.summary();
    assert!(summary.triples == triples && nodes >= 2 && bytes == output.metadata().unwrap().len());
    assert_eq!(index.relation_sizes().unwrap().unwrap().len() as u64, relations);
    let FileReport { name, format, layout, facts, empty_values, bad_lines, first_bad_lines, notes, .. } =
        index.files().unwrap().remove(0);
    assert_eq!(
        (&*name, empty_values, bad_lines, first_bad_lines, notes),
        ("moons.txt", 0, 0, vec![], vec![])
    );
    assert!(format.contains(';') && !layout.is_empty() && facts > 0);

    let store = Store::open(std::slice::from_ref(&output), &options).unwrap();
    assert!(matches!(store, Store::Index(_)) && !matches!(store, Store::Endpoint(_)));
    assert_eq!(store.graph().relations(), graph::open(&output, &options).unwrap().relations());
    let graph: Arc<dyn Graph> = store.into_graph();
    let day = Value::Date(Date { year: 1610, month: Some(1), day: Some(8) });
    let tail @ NodeId(_) = graph.find_values(&day, 1).unwrap()[0];
    let Degree { relation: relation @ RelationId(at), direction, edges } =
        graph.degrees(&[tail]).unwrap()[0][0];
    let is_head = match direction.reversed() {
        Direction::Forward => true,
        Direction::Backward => false,
    };
    let Relation { spelling, names, .. } = &graph.relations()[at as usize];
    assert_eq!((is_head, edges, &**spelling, &*names[0]), (true, 1, "found", "found"));
    let head = graph.find_names(&[&graph::name_key("IO")]).unwrap()[0][0];
    assert_eq!(graph.spellings(&[Triple { head, relation, tail }]).unwrap(), [["Io", "found", "08/01/1610"]]);
    let Node { iri, value, .. } = graph.nodes(&[tail]).unwrap().remove(0);
    assert_eq!((iri, value, Value::parse("1610-01-08")), (None, Some(day), Some(day)));
    assert_eq!(Value::Number(1610.0).matches(&day), Some(true));
    assert_eq!(Value::Number(1.0).compare(&Value::Number(2.0)), Some(std::cmp::Ordering::Less));
    graph.note_texts(&[]);
    assert!(!graph.learns_values() && graph.is_searchable_by_value(relation).unwrap());
}

#[test]
fn a_dry_run_sends_nothing_and_gives_an_estimate() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let mut settings = ChatSettings::new(format!("http://{}", listener.local_addr().unwrap()), "model");
    (settings.key, settings.concurrency, settings.retries) = (None::<String>, 1, 0);
    (settings.deadline, settings.backoff) = (Duration::from_secs(1), Duration::ZERO);
    (settings.cache, settings.max_calls, settings.dry_run) = (None::<PathBuf>, Some(1), true);
    for method in [Method::Llm, Method::Auto, Method::Paper, Method::ClaimOnly] {
        let mut chat = ChatOptions::new(settings.clone());
        (chat.prompts, chat.max_prompt_tokens) = (Prompts::default(), limits::PROMPT_TOKENS);
        let replaced: Result<(), Error> =
            Prompts::built_in().try_for_each(|(name, text)| chat.prompts.replace(name, text));
        assert!(replaced.is_ok() && chat.settings.model == "model" && chat.settings.url.starts_with("http"));
        let mut options = Options::default();
        (options.method, options.chat) = (method, Some(chat));
        let record = moons(options).verify("Io orbits Jupiter and keeps bees.", &["Io".to_owned()]);
        assert_eq!(record.chat_error(), Some(&ChatError::DryRun), "{method:?}");
        let mut estimate = Estimate::default();
        estimate.add(&record);
        assert!(estimate.calls() > 0 && estimate.prompt_tokens() > 0 && estimate.completion_tokens() > 0);
        let mut usage = Usage::default();
        usage += record.usage.unwrap();
        let Usage { calls, cached_calls, prompt_tokens, completion_tokens, seconds, .. } = usage;
        assert_eq!((calls, cached_calls, prompt_tokens, completion_tokens, seconds), (0, 0, 0, 0, 0.0));
    }
}

#[test]
fn errors_keep_their_variants_and_kinds() {
    let (text, path) = (String::new, PathBuf::new);
    let invalid = || program::parse("").unwrap_err();
    let cause = || std::io::Error::other("full");
    let graph = [
        GraphError::Read { path: path(), cause: cause() },
        GraphError::Write { path: path(), cause: cause() },
        GraphError::BadLine { path: path(), line: 1, problem: text() },
        GraphError::BadFile { path: path(), problem: text() },
        GraphError::Damaged { path: path() },
        GraphError::UnknownVersion { path: path(), version: 9 },
        GraphError::Endpoint { endpoint: text(), problem: text() },
        GraphError::ForeignId(1),
    ];
    assert!(graph.into_iter().all(|error| Error::from(error).kind() == ErrorKind::Graph));
    let fatal = [
        ChatError::Settings(text()),
        ChatError::Key(text()),
        ChatError::Balance(text()),
        ChatError::NotFound(text()),
        ChatError::Unreachable { url: text(), cause: text() },
        ChatError::CallLimit(1),
        ChatError::Cache { path: path(), cause: text() },
    ];
    let passing = [
        ChatError::Context(text()),
        ChatError::Unavailable { attempts: 1, cause: text() },
        ChatError::Refused(text()),
        ChatError::Deadline(1.0),
        ChatError::CutOff(text()),
    ];
    assert!(fatal.iter().all(ChatError::is_fatal) && !passing.iter().any(ChatError::is_fatal));
    for (error, kind) in [
        (Error::Plan(PlanError::Empty), ErrorKind::Input),
        (Error::Plan(PlanError::Vocabulary { line: 1, problem: text() }), ErrorKind::Input),
        (Error::BadInput(text()), ErrorKind::Input),
        (Error::Program(invalid()), ErrorKind::Program),
        (Error::NoSuchRelation(text()), ErrorKind::Program),
        (Error::Plan(PlanError::TooLarge { what: "words", limit: limits::TEXT_WORDS }), ErrorKind::Limit),
        (Error::Limit { what: "bytes", limit: limits::TEXT_BYTES }, ErrorKind::Limit),
        (Error::PromptTooLong(1), ErrorKind::Limit),
        (Error::TooMuchWork(1), ErrorKind::Limit),
        (Error::Graph(GraphError::ForeignId(1)), ErrorKind::Graph),
        (Error::Plan(PlanError::Graph(GraphError::ForeignId(1))), ErrorKind::Graph),
        (Error::Chat(ChatError::Empty), ErrorKind::Model),
        (Error::Draft(invalid()), ErrorKind::Model),
        (Error::Reply(text()), ErrorKind::Model),
        (Error::Internal(text()), ErrorKind::Internal),
    ] {
        assert_eq!(error.kind(), kind, "{error:?}");
    }
    let mut options = Options::default();
    options.encoder = EncoderSource::folder("no such folder");
    assert!(matches!(moons(options).load(), Err(Error::Plan(PlanError::Model(_)))));
    let failure = Record::failure(Input::Question(None), "why");
    assert_eq!((failure.verdict, failure.error_kind()), (Some(Verdict::Error), Some(ErrorKind::Input)));
}

#[test]
fn no_limit_is_lower_than_it_was() {
    use program::limits::{EXPRESSION_PARTS, NESTING, PATH_HOPS, SOURCE_BYTES, STEPS};
    for (limit, released) in [
        (limits::TEXT_BYTES, 10_000),
        (limits::TEXT_WORDS, 400),
        (limits::ENTITIES, 100),
        (limits::DOCUMENT_BYTES, 16 << 20),
        (limits::FACTS_SHOWN, 1_000),
        (limits::LINE_BYTES, 4 << 20),
        (limits::PICKLE_BYTES, 128 << 20),
        (limits::NODES_OF_A_VALUE, 100_000),
        (limits::PATHS_OF_A_STEP, 10_000),
        (limits::OTHER_VALUES, 10),
        (limits::BINDINGS_SHOWN, 1_000),
        (SOURCE_BYTES, 1 << 20),
        (STEPS, 200),
        (NESTING, 48),
        (EXPRESSION_PARTS, 2_000),
        (PATH_HOPS, 8),
    ] {
        assert!(limit >= released, "{limit} was {released}");
    }
}

/// What needs a server, or a file of each format, has tests of its own. Here it only has to compile.
const _: fn() = || {
    let _: fn(&str, &ReadOptions) -> Result<Endpoint, GraphError> = Endpoint::open;
    let _: fn(&Endpoint) -> u64 = Endpoint::round_trips;
    let _: fn(&str, &Path, &ReadOptions) -> Result<Summary, GraphError> = graph::build_name_index;
    let mut endpoint = EndpointOptions::default();
    (endpoint.named_graphs, endpoint.names) = (vec![String::new()], Some(PathBuf::new()));
    (endpoint.credentials, endpoint.timeout) = (Credentials::from_environment(), Duration::ZERO);
    let _ = (endpoint, Credentials::Basic(String::new(), String::new()), Credentials::Bearer(String::new()));
    use FileFormat::{Json, JsonLd, NTriples, RdfXml, Tsv, Turtle};
    let _ = ([Tsv, NTriples, Turtle, RdfXml, JsonLd, Json], DateOrder::MonthFirst);
    fn is_shared<T: Send + Sync + 'static>() {}
    is_shared::<(Verifier, Options, Record, Error, Index, Endpoint, Program, Row, Report)>();
};
