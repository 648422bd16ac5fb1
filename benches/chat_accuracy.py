"""Scores a method that uses a chat model, and counts its calls and tokens.

    chat_accuracy.py PGR URL MODEL METHOD answers FOLDER...
    chat_accuracy.py PGR URL MODEL METHOD questions FOLDER...
    chat_accuracy.py PGR URL MODEL METHOD claims GRAPH CLAIMS [GRAPH CLAIMS]...

A FOLDER holds its data beside answers.jsonl, whose rows are {"id", "question", "text", "units": [{"quote", "label"}]},
and questions.jsonl, whose rows are {"question", "answers"}. A label is supported, refuted, unknown or none. CLAIMS has
rows {"claim", "verdict"}, or {"claim", "label"} for the closed world. pgr is never given a label.

Everything is sent at once. One line of JSON is printed for each set, and the last is for all together.
"""

import argparse
import contextlib
import json
import re
import shlex
import shutil
import subprocess
import tempfile
import urllib.request
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Json = dict[str, Any]
GOLD = {"answers.jsonl", "questions.jsonl"}
DAY = 86_400


@dataclass
class Result:
    """What one set came to. A document is an answer, a claim or a question."""

    documents: int = 0
    outcomes: Counter[tuple[str, str]] = field(default_factory=Counter)
    usage: Counter[str] = field(default_factory=Counter)
    misses: list[Json] = field(default_factory=list)

    def add_document(self, records: list[Json]) -> None:
        self.documents += 1
        for record in records:
            self.usage.update(record.get("usage", {}))

    def add_outcome(self, label: str, verdict: str, **details: Any) -> None:
        self.outcomes[label, verdict] += 1
        if label != verdict:
            self.misses.append({"label": label, "got": verdict, **details})

    def rate(self, labels: set[str], verdicts: set[str]) -> float | None:
        whole = {pair: count for pair, count in self.outcomes.items() if pair[0] in labels}
        return percent(sum(count for pair, count in whole.items() if pair[1] in verdicts), sum(whole.values()))

    def figures(self, kind: str) -> Json:
        units = self.outcomes.total()
        figures: Json = {
            "documents": self.documents,
            "units": units,
            "right": percent(sum(count for (label, got), count in self.outcomes.items() if label == got), units),
        }
        if kind == "questions":
            figures["wrong"] = self.rate({"right"}, {"wrong"})
        else:
            figures["true_confirmed"] = self.rate({"supported"}, {"supported"})
            figures["true_refuted"] = self.rate({"supported"}, {"refuted"})
            figures["false_refuted"] = self.rate({"refuted"}, {"refuted"})
            figures["faults_let_through"] = self.rate({"refuted", "unknown"}, {"supported", "none"})
            figures["filler_passed"] = self.rate({"none"}, {"none"})
        figures["errors"] = sum(count for (_, got), count in self.outcomes.items() if got == "error")
        for name in ("calls", "prompt_tokens", "completion_tokens"):
            figures[f"{name}_per_document"] = round(self.usage[name] / max(self.documents, 1), 2)
        return figures


def percent(part: int, whole: int) -> float | None:
    return round(100 * part / whole, 1) if whole else None


def read(path: Path) -> list[Json]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line.strip()]


@contextlib.contextmanager
def data_of(folder: Path) -> Iterator[Path]:
    """A folder's one data file, or else a copy of the folder without its gold files."""
    files = [path for path in folder.iterdir() if path.is_file() and path.name not in GOLD]
    with tempfile.TemporaryDirectory() as copy:
        for path in files:
            shutil.copy(path, copy)
        yield files[0] if len(files) == 1 else Path(copy)


@contextlib.contextmanager
def served(pgr: str, flags: list[str], graph: Path) -> Iterator[str]:
    """The address of a `pgr serve`, so that all documents share one copy of the models."""
    command = [pgr, "serve", "--graph", str(graph), "--listen", "127.0.0.1:0", "--no-token", "--timeout", str(DAY)]
    with subprocess.Popen([*command, *flags], stderr=subprocess.PIPE, text=True) as server:
        try:
            said = ""
            for line in server.stderr or []:
                said += line
                if address := re.match(r"Listening on (\S+)", line):
                    yield address[1]
                    return
            raise SystemExit(f"pgr serve did not start:\n{said}")
        finally:
            server.kill()


def batch(command: list[str], rows: list[Json]) -> list[Json]:
    lines = "".join(json.dumps(row) + "\n" for row in rows)
    run = subprocess.run([*command, "--input", "-", "--format", "json"], input=lines, capture_output=True, text=True)
    records = [json.loads(line) for line in run.stdout.split("\n") if line]
    if len(records) != len(rows):
        raise SystemExit(f"pgr stopped early:\n{run.stderr}")
    return records


def answers(pgr: str, flags: list[str], folder: Path) -> Result:
    rows, result = read(folder / "answers.jsonl"), Result()
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with data_of(folder) as graph, served(pgr, flags, graph) as address, ThreadPoolExecutor(256) as pool:

        def check(row: Json) -> list[Json]:
            body = json.dumps({"question": row.get("question"), "document": row["text"]}).encode()
            with direct.open(f"{address}v1/check", body) as reply:
                return list(json.load(reply)["records"])

        checked = list(pool.map(check, rows))
    for row, records in zip(rows, checked, strict=True):
        result.add_document(records)
        text, end = row["text"].encode(), 0
        for unit in row["units"]:
            start = text.index(unit["quote"].encode(), end)
            end = start + len(unit["quote"].encode())
            over = [record for record in records if record["span"][0] < end and start < record["span"][1]]
            found = {record["verdict"] for record in over if record["factual"]}
            worst = next((own for own in ("refuted", "error", "unknown", "supported") if own in found), "none")
            result.add_outcome(unit["label"], worst, id=row.get("id"), text=unit["quote"], records=over)
    return result


def claims(pgr: str, flags: list[str], graph: Path, path: Path) -> Result:
    rows, result = read(path), Result()
    world = [] if all("verdict" in row for row in rows) else ["--closed-world"]
    asked: list[Json] = [{name: row[name] for name in ("claim", "entities") if name in row} for row in rows]
    for row, record in zip(rows, batch([pgr, "verify", "--graph", str(graph), *world, *flags], asked), strict=True):
        label = row.get("verdict") or ("supported" if row["label"] else "refuted")
        result.add_document([record])
        result.add_outcome(label, record["verdict"], text=row["claim"], records=[record])
    return result


def plain(answer: str) -> str | float:
    """A number to one decimal, without its unit; or else the text in lower case."""
    number = re.fullmatch(r"\$?(-?[\d,]*\.?\d+)(%| [A-Za-z ]+)?", str(answer).strip())
    return round(float(number[1].replace(",", "")), 1) if number else str(answer).casefold().strip()


def questions(pgr: str, flags: list[str], folder: Path) -> Result:
    rows, result = read(folder / "questions.jsonl"), Result()
    with data_of(folder) as graph:
        records = batch([pgr, "ask", "--graph", str(graph), *flags], [{"question": row["question"]} for row in rows])
    for row, record in zip(rows, records, strict=True):
        given = set(map(plain, record["answers"]))
        outcome = "right" if given == set(map(plain, row["answers"])) else "wrong" if given else "none"
        result.add_document([record])
        result.add_outcome("right", "error" if "error" in record else outcome, text=row["question"], records=[record])
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("pgr", "url", "model", "method"):
        parser.add_argument(name)
    parser.add_argument("kind", choices=["answers", "questions", "claims"])
    parser.add_argument("paths", type=Path, nargs="+")
    parser.add_argument("--concurrency", default="256", help="calls in flight for each set")
    parser.add_argument("--misses", type=Path, help="write each miss here, with its records")
    parser.add_argument("--flags", default="--no-llm-cache", help="further flags for pgr, as one string")
    args = parser.parse_args()
    if args.kind == "claims" and len(args.paths) % 2:
        parser.error("give a graph and a file of claims for each set")

    flags = ["--method", args.method, "--llm-url", args.url, "--llm-model", args.model, "--llm-timeout", str(DAY)]
    flags += ["--llm-concurrency", args.concurrency, *shlex.split(args.flags)]
    with ThreadPoolExecutor(len(args.paths)) as pool:
        if args.kind == "claims":
            pairs = zip(args.paths[::2], args.paths[1::2], strict=True)
            jobs = [(path, pool.submit(claims, args.pgr, flags, graph, path)) for graph, path in pairs]
        else:
            score = answers if args.kind == "answers" else questions
            jobs = [(path, pool.submit(score, args.pgr, flags, path)) for path in args.paths]
    total = Result()
    for path, job in jobs:
        result = job.result()
        print(json.dumps({"set": str(path), **result.figures(args.kind)}))
        total.documents += result.documents
        total.outcomes += result.outcomes
        total.usage += result.usage
        total.misses += result.misses
    print(json.dumps({"set": "all", **total.figures(args.kind)}))
    if args.misses:
        args.misses.write_text("".join(json.dumps(miss) + "\n" for miss in total.misses), encoding="utf-8")


if __name__ == "__main__":
    main()
