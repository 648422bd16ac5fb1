"""Times `pgr check` on chat answers beside ONNX Runtime, and prints the first table of docs/speed.md. For Linux."""

import argparse
import csv
import http.client
import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from floor import Floor
from measure import COLD_RUNS, RELEASE, ROUNDS, Bench, Cost, compare, row

Json = dict[str, Any]


def answers_in(folder: Path) -> list[Json]:
    return [json.loads(line) for line in (folder / "answers.jsonl").read_text(encoding="utf-8").splitlines()]


def data_in(folder: Path, scratch: Path) -> Path:
    """A set's data without its labels."""
    copy = scratch / folder.name
    copy.mkdir()
    files = [path for path in folder.iterdir() if path.suffix in (".csv", ".ttl", ".json")]
    for path in files:
        (copy / path.name).write_bytes(path.read_bytes())
    return copy / files[0].name if len(files) == 1 else copy


def checked(graph: Path, answers: list[Json], scratch: Path) -> Cost:
    rows = scratch / "answers.jsonl"
    rows.write_text("".join(json.dumps({"text": own["text"], "question": own["question"]}) + "\n" for own in answers))
    return Bench(graph, [], scratch).cost("check", "--input", rows, "--format", "json")


def as_documents(graph: Path, answers: list[Json], scratch: Path) -> Cost:
    """These get no corrected text, which takes a second reading. Each opens with its question."""
    paths = [scratch / f"{at}.md" for at in range(len(answers))]
    for path, own in zip(paths, answers, strict=True):
        path.write_text(f"{own['question']}\n\n{own['text']}", encoding="utf-8")
    return Bench(graph, [], scratch).cost("check", *paths, "--format", "json")


def beside_the_floor(sets: dict[Path, list[Json]], scratch: Path) -> None:
    """Loading is left out on both sides: pgr's is the time of a batch of one greeting."""
    units = [unit["quote"] for answers in sets.values() for answer in answers for unit in answer["units"]]
    greeting, floors, batches, documents, starts = [{"text": "Hello!", "question": ""}], [], [], [], []
    for _ in range(ROUNDS):
        floors.append(Floor().seconds_to_encode(units))
        starts.append(sum(checked(graph, greeting, scratch).seconds for graph in sets))
        documents.append(sum(as_documents(graph, answers, scratch).seconds for graph, answers in sets.items()))
        batches.append(sum(checked(graph, answers, scratch).seconds for graph, answers in sets.items()))
    floor, start = statistics.median(floors), statistics.median(starts)
    row(f"the floor, {len(units):,} units", f"{floor:.2f} s")
    for label, times in [("`check DOCUMENT...`", documents), ("`check --input`, with corrected texts", batches)]:
        seconds = statistics.median(times) - start
        row(label, f"{seconds:.2f} s, {len(units) / seconds:.0f} a second", f"{seconds / floor:.1f} times the floor")


def first_finding(graph: Path, answers: list[Json], scratch: Path) -> None:
    own, peer, document = [], [], scratch / "answer.md"
    for answer in answers[:COLD_RUNS]:
        floor = Floor()
        peer.append(floor.seconds_to_load + floor.seconds_to_encode([answer["units"][0]["quote"]]))
        del floor
        document.write_text(answer["text"], encoding="utf-8")
        command = [str(RELEASE / "pgr"), "check", "--graph", str(graph), "--format", "json", str(document)]
        start = time.perf_counter()
        with subprocess.Popen([*command, "--question", answer["question"]], stdout=subprocess.PIPE) as process:
            times = [time.perf_counter() - start for line in process.stdout or () if json.loads(line).get("findings")]
        own += times[:1]
    seconds, least = statistics.median(own), statistics.median(peer)
    row(
        "a first finding from a new process",
        f"{seconds:.2f} s",
        f"{seconds / least:.1f} times the floor's {least:.2f} s",
    )


def served(graph: Path, answers: list[Json]) -> list[float]:
    command = [str(RELEASE / "pgr"), "serve", "--graph", str(graph), "--listen", "127.0.0.1:0"]
    times = []
    with subprocess.Popen(command, stderr=subprocess.PIPE) as server:
        try:
            ports = (re.search(rb"127\.0\.0\.1:(\d+)", line) for line in server.stderr or ())
            client = http.client.HTTPConnection("127.0.0.1", int(next(found for found in ports if found)[1]))
            for answer in answers:
                body, start = json.dumps({"text": answer["text"], "question": answer["question"]}), time.perf_counter()
                client.request("POST", "/v1/check", body, {"content-type": "application/json"})
                if "records" not in json.load(client.getresponse()):
                    raise SystemExit("pgr serve failed")
                times.append(time.perf_counter() - start)
        finally:
            server.terminate()
    return times


def growth(table: Path, answers: list[Json], scratch: Path) -> None:
    """Further rows and columns are copies under other names."""
    with table.open(encoding="utf-8", newline="") as file:
        titles, *rows = csv.reader(file)

    naming = [len(set(cells)) == len(rows) and cells[0][:1].isalpha() for cells in zip(*rows, strict=True)]

    def renamed(cells: list[str], name: str) -> list[str]:
        return [f"{name}n{at}" if naming[at] else cell for at, cell in enumerate(cells)]

    def cost(longer: int, wider: int, texts: int) -> Cost:
        path = scratch / f"grown-{longer}-{wider}.csv"
        more = [renamed(own, f"Copy{copy}x{at}") for copy in range(1, longer) for at, own in enumerate(rows)]
        with path.open("w", encoding="utf-8", newline="") as file:
            header = titles + [f"extra{copy} {title}" for copy in range(1, wider) for title in titles[1:]]
            csv.writer(file).writerows([header, *(own + own[1:] * (wider - 1) for own in rows + more)])
        checked(path, answers[:1], scratch)
        whole = {"question": "", "text": "\n\n".join(answer["text"] for answer in answers * texts)}
        return checked(path, [whole], scratch)

    plain = cost(1, 1, 1)
    compare(f"{len(rows)} rows, and ten times that", plain, cost(10, 1, 1))
    compare(f"{len(titles)} columns, and ten times that", plain, cost(1, 10, 1))
    compare(f"a document of {len(answers)} answers, and ten times that", plain, cost(1, 1, 10))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="answer sets; the first has one table")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        os.environ["PGR_CACHE_DIR"] = str(scratch / "cache")
        sets = {data_in(own, scratch): answers_in(own) for own in arguments.folders}
        for graph, answers in sets.items():
            checked(graph, answers[:1], scratch)
        row("", "measured", "ratio")
        row("---", "---", "---")
        beside_the_floor(sets, scratch)
        table, answers = next(iter(sets.items()))
        first_finding(table, answers, scratch)
        times = [1000 * seconds for graph, own in sets.items() for seconds in served(graph, own)]
        shares = statistics.quantiles(times, n=20)
        row(f"one answer through `serve`, of {len(times)}", f"p50 {shares[9]:.0f} ms, p95 {shares[18]:.0f} ms")
        growth(table, answers, scratch)


if __name__ == "__main__":
    main()
