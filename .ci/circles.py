"""Fails if a crate's top-level modules import each other in a circle, directly or through others.

It reads every `crate::` and `super::` path outside tests. A name that the crate's root re-exports counts as an import
of the module that it comes from.
"""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

UNCHECKED = {"pgr-planner"}
# Pairs of modules that may not import each other even one way.
APART = {"pgr-graph": [("read", "index"), ("sparql", "postgres"), ("sparql", "read")]}

TOKEN = re.compile(r"\w+|::|\S")
COMMENT_OR_STRING = re.compile(r"""//.*|'\\?"'|r(#+)"(?s:.*?)"\1|"(?:\\(?s:.)|[^"\\])*\"""")
TEST_MODULE = re.compile(r"^#\[cfg\(test\)\]\nmod \w+ \{\n(?s:.*?)^\}", re.MULTILINE)

# For each module, the modules that it imports, each with one place that does so.
Imports = dict[str, dict[str, str]]


def tokens_of(file: Path) -> list[str]:
    code = COMMENT_OR_STRING.sub("", file.read_text(encoding="utf-8"))
    return TOKEN.findall(TEST_MODULE.sub("", code))


def expand(tokens: list[str], at: int) -> tuple[list[list[str]], int]:
    """The paths of the tree at `at`, and where it ends: `a::{b, c}` gives `a::b` and `a::c`."""
    if tokens[at] == "{":
        paths: list[list[str]] = []
        at += 1
        while tokens[at] != "}":
            inner, at = expand(tokens, at)
            paths += inner
            at += tokens[at] == ","
        return paths, at + 1
    if tokens[at + 1] == "::":
        inner, end = expand(tokens, at + 2)
        return [[tokens[at], *path] for path in inner], end
    if tokens[at + 1] == "as":
        return [[tokens[at], tokens[at + 2]]], at + 3
    return [[tokens[at]]], at + 1


def paths_in(tokens: list[str], module: list[str]) -> Iterator[list[str]]:
    """What a module's `crate::` and `super::` paths lead to, from the crate's root."""
    for at, token in enumerate(tokens[:-1]):
        if token in ("crate", "super") and tokens[at + 1] == "::" and tokens[at - 1] != "::":
            for path in expand(tokens, at)[0]:
                above = module[: len(module) - path.count("super")] if token == "super" else []
                yield above + [name for name in path if name not in ("crate", "super")]


def imports_of(source: Path) -> Imports:
    roots = [root for root in (source / "lib.rs", source / "main.rs") if root.exists()]
    homes = {entry.stem: entry.stem for entry in source.iterdir() if entry not in roots}
    for tokens in map(tokens_of, roots):
        for at in (at for at, token in enumerate(tokens) if token == "use"):
            for path in expand(tokens, at + 1)[0]:
                first = path[path[0] in ("crate", "self")]
                if homes.get(first) == first:
                    homes.setdefault(path[-1], first)
    imports: Imports = {}
    for file in sorted(source.rglob("*.rs")):
        module = [name for name in file.relative_to(source).with_suffix("").parts if name != "mod"]
        if file in roots or "tests" in module:
            continue
        for path in paths_in(tokens_of(file), module):
            if (home := homes.get(path[0], module[0])) != module[0]:
                imports.setdefault(module[0], {}).setdefault(home, f"{file} imports {'::'.join(path)}")
    return imports


def faults(crate: Path) -> Iterator[str]:
    imports = imports_of(crate / "src")
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        circle = error.args[1][::-1]
        places = "".join(f"\n    {imports[one][other]}" for one, other in zip(circle, circle[1:], strict=False))
        yield f"{crate.name} has the circle {' -> '.join(circle)}{places}"
    for pair in APART.get(crate.name, []):
        for one, other in (pair, pair[::-1]):
            if place := imports.get(one, {}).get(other):
                yield f"in {crate.name}, {one} may not import {other}\n    {place}"


def main() -> None:
    crates = sorted((Path(__file__).parent.parent / "crates").iterdir())
    found = [fault for crate in crates if crate.name not in UNCHECKED for fault in faults(crate)]
    if found:
        sys.exit("\n".join(found))
    print("No import circles.")


if __name__ == "__main__":
    main()
