//! The arguments that commands take. The doc comments here are the text of `--help`.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use crate::graph::{GraphArgs, ReadingArgs};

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
    /// A batch as JSON Lines, a JSON array, CSV or one text a line; "-" is standard input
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
    /// Keep the program in the vocabulary, for this sentence and others like it
    #[arg(long, value_name = "SENTENCE", requires = "vocabulary", value_parser = sentence)]
    pub(crate) learn: Option<String>,
    #[command(flatten)]
    pub(crate) output: OutputArgs,
    #[command(flatten)]
    pub(crate) verifier: VerifierArgs,
}

#[derive(Args)]
pub(crate) struct EvalArgs {
    /// Rows with a gold "label", "verdict" or "answers"; "-" is standard input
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
    /// The graph's files; "-" is standard input
    #[arg(required_unless_present = "names_from", value_name = "FILE")]
    pub(crate) files: Vec<PathBuf>,
    /// Index only the names of this SPARQL endpoint, for --names
    #[arg(long, value_name = "URL", conflicts_with = "files")]
    pub(crate) names_from: Option<String>,
    #[command(flatten)]
    pub(crate) reading: ReadingArgs,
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
    #[command(flatten)]
    pub(crate) graph: GraphArgs,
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
    #[command(flatten)]
    pub(crate) chat: ChatArgs,
}

/// The chat model of `llm`, `auto`, `paper` and `claim-only`.
#[derive(Args)]
#[command(next_help_heading = "Chat model (the key comes from PGR_LLM_KEY or OPENAI_API_KEY)")]
pub(crate) struct ChatArgs {
    /// An OpenAI-compatible server [env: PGR_LLM_URL, OPENAI_BASE_URL]
    #[arg(long, value_name = "URL")]
    pub(crate) llm_url: Option<String>,
    /// The model's name on that server [env: PGR_LLM_MODEL]
    #[arg(long, value_name = "NAME")]
    pub(crate) llm_model: Option<String>,
    /// How many calls to have in flight at once
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub(crate) llm_concurrency: u16,
    /// The time for one call, retries included
    #[arg(long, value_name = "SECONDS", default_value_t = 300, value_parser = clap::value_parser!(u64).range(1..=86_400))]
    pub(crate) llm_timeout: u64,
    /// How often to send a call again after a passing failure
    #[arg(long, value_name = "N", default_value_t = 5)]
    pub(crate) llm_retries: u32,
    /// The database of replies [default: replies.sqlite in the cache folder]
    #[arg(long, value_name = "FILE")]
    pub(crate) llm_cache: Option<PathBuf>,
    /// Neither read nor keep replies
    #[arg(long, conflicts_with = "llm_cache")]
    pub(crate) no_llm_cache: bool,
    /// Send the data's titles and types, but none of its values or names
    #[arg(long)]
    pub(crate) llm_titles_only: bool,
    /// A folder of prompts that replace the built-in ones; "pgr prompts" writes one
    #[arg(long, value_name = "DIR")]
    pub(crate) prompts: Option<PathBuf>,
    /// The most tokens in one prompt
    #[arg(long, value_name = "N", default_value_t = pgr::limits::PROMPT_TOKENS)]
    pub(crate) max_prompt_tokens: u64,
    /// Stop after this many calls; replies from the cache are free
    #[arg(long, value_name = "N")]
    pub(crate) max_calls: Option<u64>,
    /// Send nothing, and print an estimate of the calls and tokens
    #[arg(long)]
    pub(crate) dry_run: bool,
}

#[derive(Args)]
pub(crate) struct PromptsArgs {
    /// Where to write them; a file that is already there is kept
    #[arg(value_name = "DIR")]
    pub(crate) folder: PathBuf,
}

#[derive(Args)]
pub(crate) struct OutputArgs {
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
    /// How to print results [default: text; with --output, csv for a .csv file and else json]
    #[arg(long, value_enum)]
    pub(crate) format: Option<Format>,
}

#[derive(Args)]
pub(crate) struct ThreadArgs {
    /// How many rows of a batch to work on at once [default: one for each core, or for each call in flight]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl ThreadArgs {
    pub(crate) fn count(&self, verifier: &VerifierArgs) -> NonZeroUsize {
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let calls = if verifier.method == Method::Builtin { 0 } else { verifier.chat.llm_concurrency };
        let threads = self.threads.map_or(cores.max(calls.into()), usize::from);
        NonZeroUsize::new(threads).unwrap_or(NonZeroUsize::MIN)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    /// For people
    Text,
    /// One JSON object a line
    Json,
    /// One row each, for a spreadsheet
    Csv,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Method {
    /// The built-in planner: no key and no server
    Builtin,
    /// A chat model sees an outline of the data, and writes a program for each fact
    Llm,
    /// The built-in planner, then the chat model for what it did not understand
    Auto,
    /// The method of the PGR paper, with a chat model
    Paper,
    /// For eval: the chat model's own word, without the graph
    ClaimOnly,
}

fn sentence(text: &str) -> Result<String, &'static str> {
    text.contains(char::is_alphanumeric).then(|| text.to_owned()).ok_or("a sentence needs a word")
}
