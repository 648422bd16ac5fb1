"""Measures the index beside Oxigraph, and pgr at several sizes. docs/scale.md has the command and the figures.

Each measurement is printed as one line of JSON.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO, Any

SLICE = 20
PAIRS = 10_000
# Rivals take turns this often, and the medians count.
ROUNDS = 7
SINGLE_CLAIMS = 15
LOAD = "import sys, pyoxigraph as ox; s = ox.Store(sys.argv[2]); s.bulk_load(path=sys.argv[1]); s.flush()"


def report(what: str, **figures: object) -> None:
    print(json.dumps({"what": what, **figures}), flush=True)


def measure(
    command: list[object], stdin: IO[bytes] | None = None, statuses: tuple[int, ...] = (0,)
) -> tuple[dict[str, float], bytes]:
    """What a command costs, and what it prints."""
    start = time.perf_counter()
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen([str(part) for part in command], stdin=stdin, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in statuses:
            sys.exit(f"{command} failed")
        output.seek(0)
        cost = {
            "seconds": round(time.perf_counter() - start, 3),
            "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 3),
            "peak_mb": usage.ru_maxrss * 1024 // 10**6,
            "disk_reads": usage.ru_majflt,
        }
        return cost, output.read()


def medians(rounds: list[dict[str, float]]) -> dict[str, float]:
    return {key: round(statistics.median(figures[key] for figures in rounds), 3) for key in rounds[0]}


def evict(path: Path) -> None:
    """Drops a file from the page cache."""
    with path.open("rb") as file:
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def generate(tool: Path, path: Path, *arguments: object) -> Path:
    with path.open("wb") as file:
        subprocess.run([tool, *map(str, arguments)], stdout=file, check=True)
    return path


def microseconds(look_up: Callable[[Any, Any], Iterable[object]], pairs: list[tuple[Any, Any]]) -> float:
    """The median slice of a second round, as the Rust half counts."""
    slices = []
    for at in 2 * list(range(0, len(pairs), SLICE)):
        start = time.perf_counter()
        for head, tail in pairs[at : at + SLICE]:
            list(look_up(head, tail))
        slices.append((time.perf_counter() - start) * 1e6 / SLICE)
    return round(statistics.median(slices[len(slices) // 2 :]), 2)


def beside_oxigraph(tool: Path, folder: Path, triples: int) -> None:
    import pyoxigraph as ox

    graph = generate(tool, folder / "graph.nt", "graph", triples)
    pairs_file = generate(tool, folder / "pairs.txt", "pairs", triples, PAIRS)
    cost, printed = measure([tool, "index", graph, folder / "graph.pgr"])
    report("pgr builds", triples=triples, **cost, **json.loads(printed))
    cost, _ = measure([sys.executable, "-c", LOAD, graph, folder / "oxigraph"])
    store = ox.Store(str(folder / "oxigraph"))
    loaded = sum(file.stat().st_size for file in (folder / "oxigraph").iterdir())
    # Compacting is left out of its loading time, and makes its look-ups faster.
    store.optimize()
    compacted = sum(file.stat().st_size for file in (folder / "oxigraph").iterdir())
    report("Oxigraph loads", version=ox.__version__, triples=triples, **cost, bytes=loaded, compacted=compacted)

    pairs = [(ox.NamedNode(line.split()[0]), ox.NamedNode(line.split()[1])) for line in pairs_file.open()]
    default = ox.DefaultGraph()

    def time_store(store: ox.Store, pairs: list[tuple[Any, Any]]) -> dict[str, float]:
        return {
            "neighbours": microseconds(lambda head, _: store.quads_for_pattern(head, None, None, default), pairs),
            "between": microseconds(lambda head, tail: store.quads_for_pattern(head, None, tail, default), pairs),
        }

    # The same calls and results from a store of one person in memory bound what the binding costs.
    tiny = ox.Store()
    tiny.extend(store.quads_for_pattern(pairs[0][0], None, None, default))
    rivals: dict[str, Callable[[], dict[str, float]]] = {
        "pgr looks up": lambda: json.loads(measure([tool, "look-up", folder / "graph.pgr", pairs_file])[1]),
        "Oxigraph looks up": lambda: time_store(store, pairs),
        "its binding costs at most": lambda: time_store(tiny, pairs[:1] * PAIRS),
    }
    rounds = [{what: run() for what, run in rivals.items()} for _ in range(ROUNDS)]
    for what in rivals:
        report(what, **medians([figures[what] for figures in rounds]))
    graph.unlink()


def build(tool: Path, folder: Path, triples: int) -> None:
    """The graph comes through a pipe, since 100 million triples are 13 GB of text."""
    with subprocess.Popen([tool, "graph", str(triples)], stdout=subprocess.PIPE) as generator:
        cost, printed = measure([tool, "index", "-", folder / f"{triples}.pgr"], stdin=generator.stdout)
    report("pgr builds from a pipe", triples=triples, **cost, **json.loads(printed))


def verify(tool: Path, pgr: Path, folder: Path, sizes: list[int], claims: int) -> None:
    """The sizes take turns, so that whatever else runs on the machine slows them alike."""
    files = {size: generate(tool, folder / f"{size}.jsonl", "claims", size, claims) for size in sizes}
    texts = {size: [json.loads(line)["claim"] for line in files[size].read_text().splitlines()] for size in sizes}
    singles: dict[tuple[int, bool], list[dict[str, float]]] = {}
    for number in range(SINGLE_CLAIMS):
        for size in sizes:
            index = folder / f"{size}.pgr"
            evict(index)
            for is_cached in (False, True):
                cost, _ = measure([pgr, "verify", "--graph", index, texts[size][number]], statuses=(0, 1))
                singles.setdefault((size, is_cached), []).append(cost)
    for (size, is_cached), costs in singles.items():
        report("one claim from a new process", triples=size, in_page_cache=is_cached, **medians(costs))

    def batch(size: int) -> dict[str, float]:
        cost, printed = measure([pgr, "verify", "-g", folder / f"{size}.pgr", "-i", files[size], "--format", "json"])
        lines = zip(printed.splitlines(), files[size].read_bytes().splitlines(), strict=True)
        return {
            "right": sum(json.loads(record)["verdict"] == json.loads(row)["verdict"] for record, row in lines),
            **cost,
        }

    for size in sizes:
        evict(folder / f"{size}.pgr")
        report("a batch", triples=size, in_page_cache=False, claims=claims, **batch(size))
    rounds = [{size: batch(size) for size in sizes} for _ in range(ROUNDS)]
    for size in sizes:
        report("a batch", triples=size, in_page_cache=True, claims=claims, **medians([costs[size] for costs in rounds]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="an empty folder for the graphs and indexes")
    parser.add_argument("--tool", type=Path, default=Path("target/release/examples/scale"))
    parser.add_argument("--pgr", type=Path, default=Path("target/release/pgr"))
    parser.add_argument("--parts", nargs="+", default=["oxigraph", "build", "verify"])
    parser.add_argument("--oxigraph-triples", type=int, default=2_000_000)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100_000, 10_000_000, 100_000_000])
    parser.add_argument("--claims", type=int, default=10_000)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    if "oxigraph" in options.parts:
        beside_oxigraph(options.tool, options.folder, options.oxigraph_triples)
    if "build" in options.parts:
        for size in options.sizes:
            build(options.tool, options.folder, size)
    if "verify" in options.parts:
        verify(options.tool, options.pgr, options.folder, options.sizes, options.claims)


if __name__ == "__main__":
    main()
