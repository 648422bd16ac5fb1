"""Reads marked answers, as marked/FORMAT.md describes them. As a command, it checks files and counts their facts."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

OPERATIONS = "is not yes no more less same above below max min count share sum avg vague other link what".split()
OPERATIONS += "most fewest peak trough rising falling median worth".split()
CONDITIONS = [*OPERATIONS[:4], "link"]
COMPARISONS = [*OPERATIONS[4:7], "link"]
MARK = re.compile(r"\{([^{}\[\]|]+)\|([^{}\[\]|]+)\}|\[([^{}\[\]|]+)\|([^{}\[\]|]+)\]")
LINK = re.compile(r" ([#@+])(named|\d+(?:,\d+)*)\b")
ROWS = re.compile(r"\*|[A-Z](\+[A-Z])*")
KINDS = {"Q: ": "question", "## ": "heading", "- ": "item", "| ": "row", "Ask: ": "ask"}


class MarkError(ValueError):
    pass


@dataclass
class Mark:
    """A name, which has no operation, or a fact. A subject of no letters is a set."""

    start: int
    end: int
    subject: list[str]
    operation: str | None = None
    column: str | None = None
    other: list[str] = field(default_factory=list)
    number: str | None = None
    within: list[str] = field(default_factory=list)
    having: list[str] = field(default_factory=list)


@dataclass
class Unit:
    kind: str
    text: str
    marks: list[Mark]


@dataclass
class Domain:
    name: str
    columns: dict[str, list[str]]
    answers: list[list[Unit]]
    has_links: bool
    file: str


def letters(rows: str) -> list[str]:
    if not ROWS.fullmatch(rows):
        raise MarkError(f"{rows!r} is no letter")
    return re.findall("[A-Z]", rows)


def read_mark(found: re.Match[str], start: int, columns: dict[str, list[str]]) -> Mark:
    label = found[2] or found[4]
    subject, _, rest = LINK.sub("", label).partition(" ")
    mark = Mark(start, start + len(found[1] or found[3]), letters(subject))
    for sign, numbers in LINK.findall(label):
        if sign == "#":
            mark.number = numbers
        else:
            (mark.within if sign == "@" else mark.having).extend(numbers.split(","))
    if found[1]:
        if rest or len(mark.subject) != 1:
            raise MarkError(f"{found[0]} must name one row")
        return mark
    title = max((title for title in [*columns, "?"] if f"{rest} ".startswith(f"{title} ")), key=len, default=None)
    if title is None:
        raise MarkError(f"{found[0]} has no column")
    mark.operation, *other = rest[len(title) :].split() or ["is"]
    if mark.operation not in OPERATIONS or len(other) > (mark.operation in COMPARISONS):
        raise MarkError(f"{found[0]} has no operation")
    mark.column, mark.other = None if title == "?" else title, letters(other[0]) if other else []
    return mark


def read_unit(line: str, columns: dict[str, list[str]]) -> Unit:
    opening = next((opening for opening in KINDS if line.startswith(opening)), "")
    line, text, marks, end = line[len(opening) :], "", [], 0
    for found in MARK.finditer(line):
        text += line[end : found.start()]
        marks.append(read_mark(found, len(text), columns))
        text, end = text + (found[1] or found[3]), found.end()
    text += line[end:]
    if re.search(r"[{}\[\]|]", text):
        raise MarkError("a stray bracket or bar")
    return Unit(KINDS.get(opening, "sentence"), text, marks)


def check_links(units: list[Unit]) -> None:
    """The last unit may point only to what it or an earlier one holds."""
    marks = [mark for unit in units for mark in unit.marks]
    named = {mark.subject[0] for mark in marks if mark.operation is None}
    numbers = [mark.number for mark in marks if mark.number]
    for mark in units[-1].marks:
        if unnamed := {*mark.subject, *mark.other} - named:
            raise MarkError(f"{unnamed} is not named by this line")
        if missing := {*mark.within, *mark.having} - {*numbers, "named"}:
            raise MarkError(f"{missing} is not numbered by this line")
        if mark.operation == "link" and (not mark.other or {*mark.other} & {*mark.subject}):
            raise MarkError("a link leads to another row")
        if mark.operation == "what" and units[-1].kind != "ask":
            raise MarkError("only a line that starts with Ask: has a what")
        if mark.number and (mark.operation not in CONDITIONS or numbers.count(mark.number) > 1):
            raise MarkError(f"#{mark.number} must be on one condition")


def read_domains(path: Path, errors: list[str]) -> Iterator[Domain]:
    """A line with a fault is left out, and reported in `errors`."""
    has_links = path.parent.name != "unscoped"
    for block in re.split(r"^=== ", path.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
        head, _, body = block.partition("\n---\n")
        name, *lines = head.strip().split("\n")
        columns = {title: values.split(" | ") for title, _, values in (line.partition(": ") for line in lines)}
        answers = []
        for answer in re.split(r"^(?=Q: |Ask: )", body, flags=re.MULTILINE)[1:]:
            units: list[Unit] = []
            for line in filter(None, map(str.strip, answer.split("\n"))):
                try:
                    unit = read_unit(line, columns)
                    if has_links:
                        check_links([*units, unit])
                    units.append(unit)
                except MarkError as error:
                    errors.append(f"{path.name}: {error}: {line}")
            answers.append(units)
        yield Domain(name, columns, [units for units in answers if units], has_links, path.name)


def main() -> int:
    errors: list[str] = []
    domains = [domain for path in sys.argv[1:] for domain in read_domains(Path(path), errors)]
    units = [unit for domain in domains for answer in domain.answers for unit in answer]
    facts = Counter(mark.operation if mark.column else "?" for unit in units for mark in unit.marks if mark.operation)
    print(*errors, f"{len(domains)} domains, {len(units)} lines, {facts.total()} facts: {dict(facts)}", sep="\n")
    return bool(errors)


if __name__ == "__main__":
    sys.exit(main())
