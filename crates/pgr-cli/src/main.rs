//! The `pgr` command.

mod args;
mod arriving;
mod chat;
mod cli;
mod commands;
mod failure;
mod file_names;
mod follow;
mod graph;
mod input;
mod mcp;
mod output;
mod progress;
mod render;
mod result_file;
mod secrets;
mod serve;
mod service;
mod setup;

use std::io::{self, Write};
use std::process::{self, ExitCode};

use clap::{CommandFactory, Parser};

use crate::cli::{Cli, Command};
use crate::commands::read::Task;

/// The exit status.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Success = 0,
    /// One claim or program was not supported, one question has no answer, or a document failed its check.
    NotSupported = 1,
    Error = 2,
}

/// A URL in the wrong place is quoted in the complaint, so its password is taken out.
fn arguments() -> Cli {
    Cli::try_parse().unwrap_or_else(|complaint| {
        let (said, safe) = (complaint.to_string(), secrets::hidden(&complaint.to_string()));
        if said == safe {
            complaint.exit();
        }
        _ = write!(io::stderr(), "{safe}");
        process::exit(Status::Error as i32)
    })
}

fn main() -> ExitCode {
    let result = match arguments().command {
        Command::Verify(args) => commands::read::run(Task::Verify, args.claim, &args.common),
        Command::Ask(args) => commands::read::run(Task::Ask, args.question, &args.common),
        Command::Run(args) => commands::run::run(&args),
        Command::Check(args) => commands::check::run(&args),
        Command::Serve(args) => commands::serve::run(args),
        Command::Mcp(args) => commands::mcp::run(args),
        Command::Completions(args) => commands::completions::run(&args, Cli::command()),
        Command::Eval(args) => commands::eval::run(&args),
        Command::Index(args) => commands::index::run(&args),
        Command::Info(args) => commands::info::run(&args),
        Command::Show(args) => commands::show::run(&args),
        Command::Prompts(args) => commands::prompts::run(&args),
    };
    let status = result.unwrap_or_else(|failure| {
        failure.report();
        Status::Error
    });
    ExitCode::from(status as u8)
}
