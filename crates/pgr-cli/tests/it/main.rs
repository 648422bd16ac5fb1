//! The `pgr` command, as a user runs it.

mod benchmarks;
mod cases;
mod chat;
mod check;
mod english;
mod files;
mod graphs;
mod guard;
mod inference;
mod llm;
mod llm_documents;
#[cfg(target_os = "linux")]
mod mishaps;
#[path = "../../../pgr-llm/tests/it/mock.rs"]
mod mock;
mod paper;
#[cfg(unix)]
mod postgres;
mod proxy;
mod real_server;
#[cfg(target_os = "linux")]
mod results;
mod rows;
mod run;
#[cfg(unix)]
mod serve;
#[cfg(unix)]
mod serve_answers;
#[cfg(target_os = "linux")]
mod serve_changes;
mod shell;
mod sparql;

use std::path::PathBuf;

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

const SPACE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/space.tsv");

/// A folder to run commands in.
struct Folder(TempDir);

struct Ran {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, args: &[&str]) -> std::process::Command {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_pgr"));
        command
            .args(args)
            .current_dir(self.0.path())
            .env("PGR_CACHE_DIR", self.path("cache"))
            .env_remove("CLICOLOR_FORCE");
        for name in ["PGR_LLM_URL", "PGR_LLM_MODEL", "PGR_LLM_KEY", "OPENAI_BASE_URL", "OPENAI_API_KEY"] {
            command.env_remove(name);
        }
        command
    }

    fn pgr(&self, args: &[&str], stdin: &str) -> Ran {
        Ran::of(self.command(args), stdin)
    }

    /// Runs a command on the example graph, with the model at `url`, for JSON.
    fn chat(&self, url: &str, args: &[&str], stdin: &str) -> Ran {
        self.pgr(
            &[args, &["--graph", SPACE, "--format", "json", "--llm-url", url, "--llm-model", "m"]].concat(),
            stdin,
        )
    }
}

impl Ran {
    fn of(command: std::process::Command, stdin: &str) -> Self {
        let output = Command::from_std(command).write_stdin(stdin).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().unwrap(), stdout, stderr }
    }

    /// The one object that was printed.
    #[track_caller]
    fn json(&self) -> Value {
        let [value] = &records(&self.stdout)[..] else {
            panic!("not one object: {}{}", self.stdout, self.stderr)
        };
        value.clone()
    }
}

fn records(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
