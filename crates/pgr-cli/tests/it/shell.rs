//! How the command behaves in a shell.

use crate::{Folder, Ran, SPACE};

#[test]
fn every_command_has_an_example_and_is_completed() {
    let folder = Folder::new();
    let help = folder.pgr(&["--help"], "").stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").take_while(|line| !line.is_empty());
    let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let commands: Vec<&str> = names.filter(|name| !["", "help"].contains(name)).collect();
    assert!(commands.contains(&"serve"), "{help}");
    let script = folder.pgr(&["completions", "bash"], "").stdout;
    for command in commands {
        assert!(folder.pgr(&[command, "--help"], "").stdout.contains("Example"), "{command}");
        assert!(script.contains(&format!("pgr,{command})")), "{command}");
    }
}

#[test]
fn no_color_turns_colour_off() {
    let folder = Folder::new();
    let has_colour = |no_color| {
        let mut command = folder.command(&["run", "--graph", SPACE, "-"]);
        command.env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color);
        Ran::of(command, "r = MATCH('Io', 'orbits', 'Mars')\nVERIFY(r)").stdout.contains('\u{1b}')
    };
    assert_eq!((has_colour(""), has_colour("1")), (true, false));
}

#[test]
fn a_closed_pipe_is_quiet_and_does_not_pass_a_refuted_document() {
    let folder = Folder::new();
    folder.write("a.md", "Titan orbits Saturn. Titan orbits Mars.");
    for (args, status) in [(&["check", "--graph", SPACE, "a.md"][..], 1), (&["completions", "zsh"], 0)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = folder.command(args).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(status), &b""[..]), "{args:?}");
    }
}
