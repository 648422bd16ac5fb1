//! The list of commands. The doc comments here are the text of `--help`.

use clap::{Parser, Subcommand};

use crate::args::{AskArgs, EvalArgs, IndexArgs, PromptsArgs, RunArgs, VerifyArgs};
use crate::commands::{check, completions, info, mcp, serve, show};

/// Checks English claims against a knowledge graph and shows its proof.
#[derive(Parser)]
#[command(name = "pgr", version, max_term_width = 100)]
#[command(after_help = "Exit status: 2 for an error, in any row. Otherwise 0, except that one claim or \
    program gives 1 when it is not supported, and check gives 1 when a sentence is refuted or a score is too low.")]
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
    /// Verify each sentence of a text or Markdown document, or score a file of answers
    #[command(after_help = check::EXAMPLES)]
    #[command(mut_arg("paths", |graph| graph.required(false).required_unless_present("input")))]
    Check(check::CheckArgs),
    /// Serve the web page and the HTTP API
    #[command(after_help = serve::EXAMPLES)]
    Serve(serve::ServeArgs),
    /// Offer tools to an assistant, by the Model Context Protocol on standard input and output
    #[command(after_help = mcp::EXAMPLES)]
    Mcp(mcp::McpArgs),
    /// Score labelled claims or questions
    #[command(after_help = "Example:
  pgr eval --graph facts.ttl --input labelled.jsonl --misses misses.jsonl")]
    Eval(EvalArgs),
    /// Index graph files as one graph that opens at once
    #[command(after_help = "Example:
  pgr index people.csv places.ttl --output facts.pgr")]
    Index(IndexArgs),
    /// Show what was understood of a graph: its files, counts and relations
    #[command(after_help = "Example:
  pgr info --graph staff.xlsx --key name")]
    Info(info::InfoArgs),
    /// Show an entity's facts
    #[command(after_help = "Example:
  pgr show --graph examples/space.tsv \"Yuri Gagarin\"")]
    Show(show::ShowArgs),
    /// Write the built-in prompts to a folder, to edit for --prompts
    #[command(after_help = "Example:
  pgr prompts my-prompts")]
    Prompts(PromptsArgs),
    /// Print the script that completes pgr's commands in a shell
    #[command(after_help = completions::EXAMPLES)]
    Completions(completions::CompletionsArgs),
}
