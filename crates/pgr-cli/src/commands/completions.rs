//! `pgr completions`

use clap::{Args, Command};
use clap_complete::Shell;

use crate::Status;
use crate::args::Format;
use crate::failure::{Failure, unless_closed};
use crate::output::Output;

pub(crate) const EXAMPLES: &str = "Examples:
  source <(pgr completions bash)
  pgr completions zsh > ~/.zfunc/_pgr
  pgr completions fish > ~/.config/fish/completions/pgr.fish";

#[derive(Args)]
pub(crate) struct CompletionsArgs {
    /// The shell
    shell: Shell,
}

pub(crate) fn run(args: &CompletionsArgs, mut command: Command) -> Result<Status, Failure> {
    // The generator panics when a write fails, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "pgr", &mut script);
    unless_closed(Output::standard(Format::Text).print(&(), String::from_utf8_lossy(&script)))?;
    Ok(Status::Success)
}
