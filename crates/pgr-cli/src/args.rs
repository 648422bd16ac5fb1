//! The command line. The doc comments here are the text of `--help`.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

/// Checks English claims against a knowledge graph and shows its proof.
#[derive(Parser)]
#[command(name = "pgr", version, max_term_width = 100)]
#[command(after_help = "Exit status: 2 for an error, in any row. Otherwise 0, except that one claim or \
    program gives 1 when it is not supported.")]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Verify a claim, or a file of claims
    #[command(after_help = "Examples:
  pgr verify --graph examples/space.tsv \"Yuri Gagarin was born in Klushino.\"
  pgr verify --graph facts.ttl --input claims.jsonl --output verdicts.jsonl")]
    Verify(VerifyArgs),
    /// Answer a question, or a file of questions
    #[command(after_help = "Example:
  pgr ask --graph examples/space.tsv \"Where was Yuri Gagarin born?\"")]
    Ask(AskArgs),
    /// Run a program, such as the one in a record
    #[command(after_help = "Example:
  jq -r .program record.json | pgr run --graph facts.ttl -")]
    Run(RunArgs),
    /// Score labelled claims or questions
    #[command(after_help = "Example:
  pgr eval --graph facts.ttl --input labelled.jsonl --misses misses.jsonl")]
    Eval(EvalArgs),
    /// Index graph files as one graph that opens at once
    #[command(after_help = "Example:
  pgr index people.csv places.ttl --output facts.pgr")]
    Index(IndexArgs),
}

#[derive(Args)]
pub(crate) struct VerifyArgs {
    /// The claim, in quotes
    #[arg(required_unless_present = "input", conflicts_with = "input")]
    pub(crate) claim: Option<String>,
    #[command(flatten)]
    pub(crate) common: ReadArgs,
}

#[derive(Args)]
pub(crate) struct AskArgs {
    /// The question, in quotes; square brackets may mark an entity
    #[arg(required_unless_present = "input", conflicts_with = "input")]
    pub(crate) question: Option<String>,
    #[command(flatten)]
    pub(crate) common: ReadArgs,
}

/// What `verify` and `ask` share.
#[derive(Args)]
pub(crate) struct ReadArgs {
    /// An entity that the text is about; repeat it for each
    #[arg(long = "entity", value_name = "NAME", conflicts_with = "input")]
    pub(crate) entities: Vec<String>,
    /// A batch in JSON Lines; "-" is standard input
    #[arg(long, short, value_name = "FILE")]
    pub(crate) input: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) output: OutputArgs,
    #[command(flatten)]
    pub(crate) threads: ThreadArgs,
    #[command(flatten)]
    pub(crate) verifier: VerifierArgs,
}

#[derive(Args)]
pub(crate) struct RunArgs {
    /// The program; "-" is standard input
    #[arg(value_name = "PROGRAM_FILE")]
    pub(crate) program: PathBuf,
    #[command(flatten)]
    pub(crate) output: OutputArgs,
    #[command(flatten)]
    pub(crate) verifier: VerifierArgs,
}

#[derive(Args)]
pub(crate) struct EvalArgs {
    /// JSON Lines with a gold "label", "verdict" or "answers"; "-" is standard input
    #[arg(long, short, value_name = "LABELLED_FILE")]
    pub(crate) input: PathBuf,
    /// Write the record of each miss here, with its gold fields
    #[arg(long, value_name = "FILE")]
    pub(crate) misses: Option<PathBuf>,
    /// Score only the first N rows
    #[arg(long, value_name = "N")]
    pub(crate) limit: Option<NonZeroUsize>,
    /// Find the entities in the text, even where a row gives them
    #[arg(long)]
    pub(crate) ignore_entities: bool,
    #[command(flatten)]
    pub(crate) output: OutputArgs,
    #[command(flatten)]
    pub(crate) threads: ThreadArgs,
    #[command(flatten)]
    pub(crate) verifier: VerifierArgs,
}

#[derive(Args)]
pub(crate) struct IndexArgs {
    /// The graph's files
    #[arg(required = true, value_name = "FILE")]
    pub(crate) files: Vec<PathBuf>,
    /// Where to write the index
    #[arg(long, short, value_name = "G.pgr")]
    pub(crate) output: PathBuf,
    /// How to print the summary
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub(crate) format: Format,
}

/// The graph, and how to read it.
#[derive(Args)]
pub(crate) struct VerifierArgs {
    /// A graph file or an index
    #[arg(long, short, value_name = "G")]
    pub(crate) graph: PathBuf,
    /// What turns English into programs
    #[arg(long, value_enum, default_value_t = Method::Builtin)]
    pub(crate) method: Method,
    /// Take what the graph lacks as false, so that no verdict is unknown
    #[arg(long)]
    pub(crate) closed_world: bool,
    /// Do not take this relation's lists as complete; repeat it for each
    #[arg(long, value_name = "RELATION|all", conflicts_with = "closed_world")]
    pub(crate) open: Vec<String>,
    /// Your own phrases and aliases
    #[arg(long, value_name = "FILE")]
    pub(crate) vocabulary: Option<PathBuf>,
    /// A folder that holds the encoder, instead of downloading it
    #[arg(long, value_name = "DIR", env = "PGR_ENCODER", hide_env_values = true)]
    pub(crate) encoder: Option<OsString>,
    /// The work that one program may do, about one unit for each edge read
    #[arg(long, value_name = "N", default_value_t = pgr::limits::WORK)]
    pub(crate) max_work: u64,
}

#[derive(Args)]
pub(crate) struct OutputArgs {
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
    /// How to print results [default: text, or json with --output]
    #[arg(long, value_enum)]
    pub(crate) format: Option<Format>,
}

#[derive(Args)]
pub(crate) struct ThreadArgs {
    /// How many rows of a batch to work on at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl ThreadArgs {
    pub(crate) fn count(&self) -> NonZeroUsize {
        let asked = self.threads.and_then(|threads| NonZeroUsize::new(threads.into()));
        asked.or_else(|| std::thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    /// For people
    Text,
    /// One JSON object a line
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Method {
    /// The built-in planner: no key and no server
    Builtin,
}
