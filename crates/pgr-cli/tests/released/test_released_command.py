"""The command gives all that the first release gave. `record.py` wrote that down, so no history is needed."""

import json
import os
import shutil
from collections.abc import Iterator
from typing import Any

import pytest
from calls import CHAT_COMMANDS, COMMANDS, HERE, ROUTES, TOOLS, Pgr

RELEASED = dict(map(json.loads, (HERE / "results.jsonl").read_text().splitlines()))
# Messages, measures and suggestions may change, but not their types or fields.
FREE = {
    "reason",
    "error",
    "assumed",
    "hints",
    "bytes",
    "seconds",
    "model_seconds",
    "rows_per_second",
    "version",
    "requests",
    "examples",
}
# Nor need a planner reach a verdict by the same program.
PLANNED = {"program", "steps", "mentions", "drawing"}


def losses(old: Any, new: Any, path: str = "", is_free: bool = False) -> Iterator[str]:
    """What a reader of `old` would miss in `new`, which may have more fields."""
    if type(old) is not type(new):
        yield f"{path} was {old!r}, and is {new!r}"
    elif isinstance(old, dict):
        is_planned = old.get("method") == "builtin"
        for key, value in old.items():
            if key in new:
                yield from losses(
                    value, new[key], f"{path}.{key}", is_free or key in FREE or (is_planned and key in PLANNED)
                )
            else:
                yield f"{path}.{key} is gone"
    elif isinstance(old, list) and is_free:
        for item in old[:1]:
            yield from min(
                (list(losses(item, own, f"{path}[]", True)) for own in new), key=len, default=[f"{path} is empty"]
            )
    elif isinstance(old, list) and len(old) == len(new):
        for at, item in enumerate(old):
            yield from losses(item, new[at], f"{path}[{at}]")
    elif old != new and not is_free:
        yield f"{path} was {old!r}, and is {new!r}"


@pytest.fixture(scope="module")
def pgr(tmp_path_factory):
    folder = shutil.copytree(HERE / "files", tmp_path_factory.mktemp("released") / "files")
    return Pgr(os.environ.get("PGR", "pgr"), folder)


@pytest.mark.parametrize("name", [key.split()[-1] for key in RELEASED if key.startswith("flags of")])
def test_every_flag_is_taken(pgr, name):
    # Help is printed only if what comes before it parses.
    assert pgr.run(f"{name} --no-such-flag --help")[0] == 2
    assert [flag for flag in RELEASED[f"flags of {name}"] if pgr.run(f"{name} {flag} --help")[0] != 0] == []


@pytest.mark.parametrize(("line", "stdin"), COMMANDS)
def test_a_command_gives_what_it_gave(pgr, line, stdin):
    assert list(losses(RELEASED[line + stdin], pgr.command(line, stdin))) == []


@pytest.mark.parametrize(("line", "stdin"), CHAT_COMMANDS)
def test_the_reply_cache_replays_with_no_call(pgr, line, stdin):
    assert RELEASED[line + stdin]["status"] == 0
    replayed = pgr.chat_command(line, stdin, RELEASED["url"], "--max-calls 0")
    assert list(losses(RELEASED[line + stdin], replayed)) == []


def test_routes_and_tools_give_what_they_gave(pgr):
    calls = zip(map(json.dumps, [*ROUTES, *TOOLS]), pgr.routes() + pgr.tools(), strict=True)
    assert [loss for call, result in calls for loss in losses(RELEASED[call], result, call)] == []
