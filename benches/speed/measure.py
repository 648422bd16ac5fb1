"""Times the built-in method beside ONNX Runtime, and prints the table of docs/speed.md. For Linux."""

import argparse
import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from clients import failures_of
from floor import Floor

RELEASE = Path(__file__).parents[2] / "target" / "release"
CLIENTS = 32
COLD_RUNS = 11
# The floor, the batches and the server take turns this often, and the medians count.
ROUNDS = 3


@dataclass
class Cost:
    seconds: float
    megabytes: float


@dataclass
class Serving(Cost):
    halfway: float
    failures: int


AnyCost = TypeVar("AnyCost", bound=Cost)


def middle(costs: list[AnyCost]) -> AnyCost:
    return sorted(costs, key=lambda cost: cost.seconds)[len(costs) // 2]


def peak_megabytes(process: subprocess.Popen[bytes]) -> float:
    """The kernel's own count would start from this script's size, at the fork."""
    found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
    return int(found[1]) / 1000 if found else 0.0


class Bench:
    def __init__(self, graph: Path, claims: list[str], folder: Path) -> None:
        self.graph, self.claims, self.folder = graph, claims, folder

    def command(self, name: str, *arguments: str | Path) -> list[str | Path]:
        return [RELEASE / "pgr", name, "--graph", self.graph, *arguments]

    def cost(self, name: str, *arguments: str | Path) -> Cost:
        """Of a whole process."""
        start, megabytes = time.perf_counter(), 0.0
        process = subprocess.Popen(self.command(name, *arguments), stdout=subprocess.DEVNULL)
        while process.poll() is None:
            megabytes = max(megabytes, peak_megabytes(process))
            time.sleep(0.002 if time.perf_counter() - start < 1 else 0.05)
        if process.returncode not in (0, 1):
            raise SystemExit(f"pgr {name} failed")
        return Cost(time.perf_counter() - start, megabytes)

    def batch(self, claims: list[str], *flags: str) -> Cost:
        rows = self.folder / "rows.jsonl"
        rows.write_text("".join(json.dumps({"claim": claim}) + "\n" for claim in claims))
        return self.cost("verify", "--input", rows, "--output", self.folder / "records.jsonl", *flags)

    def document(self, claims: list[str]) -> Cost:
        document = self.folder / "document.txt"
        document.write_text("\n\n".join(" ".join(claims[at : at + 5]) for at in range(0, len(claims), 5)))
        return self.cost("check", document, "--format", "json")

    def beside_the_floor(self) -> Cost:
        """Returns the cost of the default batch."""
        floors, closed, batches, servings = [], [], [], []
        for _ in range(ROUNDS):
            floors.append(Floor().seconds_to_encode(self.claims))
            closed.append(self.batch(self.claims, "--closed-world"))
            batches.append(self.batch(self.claims))
            servings.append(self.served())
        floor, count = statistics.median(floors), len(self.claims)
        row(f"the floor, {count:,} claims", f"{floor:.1f} s, {count / floor:.0f} a second")
        for label, batch in [("with `--closed-world`", middle(closed)), ("by default", middle(batches))]:
            rate = f"{batch.seconds:.1f} s, {count / batch.seconds:.0f} a second"
            row(f"a batch {label}", rate, f"{batch.seconds / floor:.2f} times the floor's time")
        serving = middle(servings)
        rate = f"{count / serving.seconds:.0f} a second, {sum(each.failures for each in servings)} failed"
        memory = f"{serving.halfway:.0f} MB halfway, {serving.megabytes:.0f} MB at the end"
        row(
            f"`serve`, {CLIENTS} clients",
            f"{rate}; {memory}",
            f"{batch.seconds / serving.seconds:.0%} of the batch's rate",
        )
        return batch

    def programs(self) -> None:
        replay = [RELEASE / "examples" / "replay", self.graph, self.folder / "records.jsonl"]
        row("its programs, parsed and run on one core", subprocess.check_output(replay, text=True).strip())

    def cold(self) -> None:
        own, peer = [], []
        for claim in self.claims[:COLD_RUNS]:
            floor = Floor()
            peer.append(floor.seconds_to_load + floor.seconds_to_encode([claim]))
            del floor
            own.append(self.cost("verify", "--", claim).seconds)
        seconds, least = statistics.median(own), statistics.median(peer)
        row("one claim in a new process", f"{seconds:.3f} s", f"{seconds / least:.2f} times the floor's {least:.3f} s")

    def served(self) -> Serving:
        start = time.perf_counter()
        with subprocess.Popen(self.command("serve", "--listen", "127.0.0.1:0"), stderr=subprocess.PIPE) as server:
            try:
                ports = (re.search(rb"127\.0\.0\.1:(\d+)", line) for line in server.stderr or ())
                port = int(next(found for found in ports if found)[1])
                half = len(self.claims) // 2
                failures = failures_of(port, self.claims[:half], CLIENTS)
                halfway = peak_megabytes(server)
                failures += failures_of(port, self.claims[half:], CLIENTS)
                seconds, megabytes = time.perf_counter() - start, peak_megabytes(server)
            finally:
                server.terminate()
        return Serving(seconds, megabytes, halfway, failures)

    def growth(self, batch: Cost) -> None:
        tenth = self.claims[: len(self.claims) // 10]
        compare(f"{len(tenth):,} rows, and ten times that", self.batch(tenth), batch)
        sentences = len(tenth) // 4
        short, long = self.document(self.claims[:sentences]), self.document(self.claims[: 10 * sentences])
        compare(f"a document of {sentences:,} sentences, and ten times that", short, long)


def compare(label: str, small: Cost, large: Cost) -> None:
    costs = f"{small.seconds:.1f} to {large.seconds:.1f} s; {small.megabytes:.0f} to {large.megabytes:.0f} MB"
    row(label, costs, f"{large.seconds / small.seconds:.1f} times the time")


def row(label: str, measured: str, ratio: str = "") -> None:
    print(f"| {label} | {measured} | {ratio} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graph", type=Path)
    parser.add_argument("claims", type=Path, help="JSON Lines; only each row's claim is used")
    parser.add_argument("--rows", type=int, help="use only the first rows")
    arguments = parser.parse_args()
    claims = [json.loads(line)["claim"] for line in arguments.claims.read_text().splitlines()][: arguments.rows]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PGR_CACHE_DIR"] = folder
        bench = Bench(arguments.graph, claims, Path(folder))
        # Builds the index, and brings the encoder into the page cache.
        bench.cost("verify", "--", claims[0])
        row("", "measured", "ratio")
        row("---", "---", "---")
        batch = bench.beside_the_floor()
        bench.programs()
        bench.cold()
        bench.growth(batch)


if __name__ == "__main__":
    main()
