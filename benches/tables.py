"""Indexes a wide table, then sums and ranks it, beside the `sqlite3` command. docs/scale.md says how to run it.

Each measurement is printed as one line of JSON. The status is 1 if a target is missed.
"""

import argparse
import csv
import json
import math
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

MOST_MB = 2000
INDEXING_RATIO = 3
QUERY_RATIO = 2
# The rivals take turns this often at each query, and the medians count.
ROUNDS = 5

ROWS = "row = SEARCH((None, 'name', ANY))\nprice = SEARCH((row, 'price', None))\n"
WITHIN = "within = MATCH((row, 'region', 'North'))\n"
OWN = "own = SEARCH(('{name}', 'price', None))\n"
AHEAD = "SELECT 1 + count(*) FROM t WHERE price > (SELECT price FROM t WHERE name = '{name}')"
QUERIES = {
    "sum": (ROWS + "n = SUM(price)", "SELECT sum(price) FROM t"),
    "sum within": (ROWS + WITHIN + "n = SUM(price, within)", "SELECT sum(price) FROM t WHERE region = 'North'"),
    "rank": (ROWS + OWN + "n = RANK(own, price, 'highest')", AHEAD),
    "rank within": (
        ROWS + WITHIN + OWN + "n = RANK(own, price, 'highest', within)",
        AHEAD + " AND region = 'North'",
    ),
}

# A title, its type in SQLite, and its cell in a row.
Column = tuple[str, str, Callable[[int], object]]


@dataclass
class Run:
    seconds: float
    peak_mb: int
    output: str


def measure(*command: object) -> Run:
    start = time.perf_counter()
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen([str(part) for part in command], stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        text = output.read().decode()
    if process.returncode != 0:
        sys.exit(f"{command} failed: {text[:1000]}")
    return Run(seconds, usage.ru_maxrss * 1024 // 10**6, text)


def name_of(row: int) -> str:
    """Two words, which no other row has."""
    syllables = [consonant + vowel for consonant in "bdgklmnprstv" for vowel in "aeiou"]
    digits = [syllables[row // len(syllables) ** place % len(syllables)] for place in range(5)]
    return f"{''.join(digits[:2])} {''.join(digits[2:])}".title()


def columns() -> list[Column]:
    """Thirty, of every kind. Some have a few distinct cells, and some one for each row."""
    chance = random.Random(1)
    days = [str(date(2015, 1, 1) + timedelta(days)) for days in range(3650)]

    def among(cells: list[str]) -> Callable[[int], object]:
        return lambda _: chance.choice(cells)

    def whole(most: int) -> Callable[[int], object]:
        return lambda _: chance.randrange(most)

    def decimal(most: int, gaps: float = 0) -> Callable[[int], object]:
        return lambda _: "" if chance.random() < gaps else f"{chance.random() * most:.2f}"

    def words(count: int) -> Callable[[int], object]:
        return among([name_of(number * 61).split()[0] + "ton" for number in range(count)])

    return [
        ("id", "INTEGER", lambda row: row + 1),
        ("name", "TEXT", name_of),
        ("sku", "TEXT", lambda row: f"K{row * 7919 % 10**9:09}"),
        ("region", "TEXT", among(["North", "South", "East", "West"])),
        ("price", "REAL", decimal(10_000)),
        *((f"group_{count}", "TEXT", words(count)) for count in (5, 12, 40, 200, 1000, 3000)),
        *((f"count_{at}", "INTEGER", whole(10**at)) for at in (1, 2, 3, 4, 5, 6)),
        *((f"level_{most}", "REAL", decimal(most, 0.05)) for most in (1, 5, 10, 100, 500, 1000, 5000)),
        *((f"{event}_date", "TEXT", among(days)) for event in ("made", "sold", "checked")),
        *((f"is_{state}", "TEXT", among(["yes", "no"])) for state in ("active", "listed", "new")),
    ]


def compare(what: str, own: float, rival: float, target: float, **figures: object) -> bool:
    times = {"pgr_seconds": round(own, 3), "sqlite_seconds": round(rival, 3), "ratio": round(own / rival, 2)}
    print(json.dumps({"what": what, **times, "target": target, **figures}), flush=True)
    return own <= rival * target


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pgr", type=Path, help="the binary")
    parser.add_argument("rows", type=int, nargs="?", default=1_000_000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        table, index, database, program = (Path(folder, name) for name in ("t.csv", "t.pgr", "t.db", "program"))
        layout = columns()
        with table.open("w", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(title for title, _, _ in layout)
            writer.writerows([cell(row) for _, _, cell in layout] for row in range(args.rows))

        create = f"CREATE TABLE t ({', '.join(f'{title} {kind}' for title, kind, _ in layout)})"
        rival = measure("sqlite3", database, create, f".import --csv --skip 1 '{table}' t")
        own = measure(args.pgr, "index", table, "--output", index)
        sizes = {f"{path.suffix[1:]}_mb": path.stat().st_size // 10**6 for path in (table, index, database)}
        met = [compare("index", own.seconds, rival.seconds, INDEXING_RATIO, peak_mb=own.peak_mb, **sizes)]
        met.append(own.peak_mb <= MOST_MB)

        name = name_of(args.rows // 2)
        for what, (steps, query) in QUERIES.items():
            program.write_text(steps.format(name=name) + "\nANSWER(n)\n")
            run = (args.pgr, "run", "--graph", index, "--format", "json", program)
            rounds = [(measure(*run), measure("sqlite3", database, query.format(name=name))) for _ in range(ROUNDS)]
            answers, expected = json.loads(rounds[0][0].output)["answers"], float(rounds[0][1].output)
            if len(answers) != 1 or not math.isclose(float(answers[0]), expected):
                sys.exit(f"{what}: pgr gives {answers}, and SQLite {expected}")
            seconds = [statistics.median(pair[side].seconds for pair in rounds) for side in (0, 1)]
            met.append(compare(what, seconds[0], seconds[1], QUERY_RATIO, peak_mb=rounds[0][0].peak_mb))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
