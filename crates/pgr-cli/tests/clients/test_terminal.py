"""The command on a real terminal."""

import os
import pty
import signal
import subprocess
from pathlib import Path

import pytest

SPACE = str(Path(__file__).parents[4] / "examples" / "space.tsv")


@pytest.mark.parametrize("no_color", ["", "1"])
def test_colour_follows_no_color_and_ctrl_c_ends_a_batch(no_color: str) -> None:
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        [os.environ.get("PGR", "pgr"), "verify", "--graph", SPACE, "--input", "-"],
        stdin=subprocess.PIPE,
        stdout=terminal,
        env={**{k: v for k, v in os.environ.items() if "CLICOLOR" not in k}, "TERM": "xterm", "NO_COLOR": no_color},
        # A shell starts its background jobs with the signal ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(terminal)
        assert process.stdin
        process.stdin.write(b'{"claim": "Titan orbits Saturn."}\n')
        process.stdin.flush()
        with open(screen, "rb") as shown:
            line = shown.readline()
            process.send_signal(signal.SIGINT)
            assert process.wait() == -signal.SIGINT
    assert (b"supported" in line, b"\x1b" in line) == (True, not no_color)
