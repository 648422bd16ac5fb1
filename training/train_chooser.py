"""Trains the model that chooses among a fact's readings, on answers whose wrong words are marked."""

import argparse
import json
import re
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

HERE = Path(__file__).parent
HOLDS, FAILS, ABSENT, FILLER = range(4)
LABELS = {"supported": HOLDS, "refuted": FAILS, "unknown": ABSENT, "none": FILLER}
HIDDEN, STEPS, DECAY = 16, 600, 1e-3
# The judged answers have twice as many faults as one in which a quarter of the units are faulty.
WEIGHTS = torch.tensor([1.0, 0.5, 0.5, 1.0])
FOLDS = 4
# The sign that says that a fact's likeliest reading is false.
FIRST_IS_FALSE = 25
# An amount, and no year, day or part of a name.
NUMBER = re.compile(r"(?:(?<=[$£€])|(?<=[a-z] ))(?!(?:1[5-9]|20)\d\d\b)[1-9]\d*(?:[,.]\d+)*(?![\w:-]| [A-Z])")
BOUND = re.compile(r"\b(over|under|than|least|most|above|below|topped|not|no)\b|n't|\d, \d{4}")

Json = dict[str, Any]


@dataclass
class Fact:
    folder: int
    signs: list[float]
    label: int


class Chooser(nn.Module):
    def __init__(self, signs: int) -> None:
        super().__init__()
        self.hidden, self.output = nn.Linear(signs, HIDDEN), nn.Linear(HIDDEN + signs, len(LABELS))

    def forward(self, signs: Tensor) -> Tensor:
        scores: Tensor = self.output(torch.cat([self.hidden(signs).tanh(), signs], 1))
        return scores


def far_out(answer: Json) -> list[Json]:
    """Writers seldom slip by a factor of three, but chatbots do. This makes such a slip in a short true answer."""
    text, numbers = answer["text"], list(NUMBER.finditer(answer["text"]))
    is_true = [unit["label"] for unit in answer["units"]] == ["supported"] and answer["units"][0]["quote"] == text
    if not is_true or len(numbers) != 1 or BOUND.search(text):
        return []
    number = float(numbers[0][0].replace(",", ""))
    wrong = f"{round(number * (3 if len(text) % 2 or number < 6 else 0.3), None if number % 1 == 0 else 1):,}"
    text = text[: numbers[0].start()] + wrong + text[numbers[0].end() :]
    return [answer | {"text": text, "units": [{"quote": text, "label": "refuted", "wrong": wrong}]}]


def answers_in(folder: Path) -> list[Json]:
    answers = [json.loads(line) for line in (folder / "answers.jsonl").read_text(encoding="utf-8").splitlines()]
    return answers + [slip for answer in answers for slip in far_out(answer)]


def traced(trace: Path, folder: Path, answers: list[Json]) -> list[Json]:
    """What pgr makes of each answer. It is shown the folder's data, and not its labels."""
    with tempfile.TemporaryDirectory() as scratch:
        files = [path for path in folder.iterdir() if path.suffix in (".csv", ".tsv", ".ttl", ".json")]
        for path in files:
            Path(scratch, path.name).write_bytes(path.read_bytes())
        graph = Path(scratch, files[0].name if len(files) == 1 else "")
        jobs = [{"graph": str(graph), "text": own["text"], "question": own["question"]} for own in answers]
        output = subprocess.check_output([trace], input="\n".join(map(json.dumps, jobs)), text=True)
    return [json.loads(line) for line in output.splitlines()]


def labelled(answer: Json, trace: Json) -> Iterator[tuple[list[float], int]]:
    """In a faulty unit, the facts at its wrong words are the faulty ones.

    Where those are a name or a period, it is the unit's only fact, or its only false one. Any other unit is left out.
    """
    logged = [line.split("\t", 2) for target, line in trace["log"] if target == "signs"]
    text, end = answer["text"].encode(), 0
    for unit in answer["units"]:
        start = text.index(unit["quote"].encode(), end)
        end = start + len(unit["quote"].encode())
        claims = {own["claim"] for own in trace["records"] if own["span"][0] < end and start < own["span"][1]}
        wrong = re.escape(re.sub(r"[*_`]", "", unit.get("wrong", "")).encode())
        facts = []
        for span, signs, claim in (own for own in logged if own[2] in claims):
            first, last = json.loads(span)
            places = re.finditer(rb"(?<!\w)" + wrong + rb"(?!\w)", claim.encode()) if wrong else iter([])
            facts.append((json.loads(signs), any(first < own.end() and own.start() < last for own in places)))
        false = [signs for signs, _ in facts if signs[FIRST_IS_FALSE] or len(facts) == 1]
        if len(false) == 1 and not any(is_wrong for _, is_wrong in facts):
            facts = [(signs, signs is false[0]) for signs, _ in facts]
        label = LABELS[unit["label"]]
        if label in (HOLDS, FILLER):
            yield from ((signs, label) for signs, _ in facts)
        elif any(is_wrong for _, is_wrong in facts):
            yield from ((signs, label if is_wrong else HOLDS) for signs, is_wrong in facts)


def fit(facts: list[Fact]) -> Chooser:
    torch.manual_seed(0)
    signs, labels = torch.tensor([fact.signs for fact in facts]), torch.tensor([fact.label for fact in facts])
    chooser = Chooser(signs.shape[1])
    optimiser = torch.optim.Adam(chooser.parameters(), 0.03)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, STEPS)
    for _ in range(STEPS):
        size = chooser.hidden.weight.square().sum() + chooser.output.weight.square().sum()
        optimiser.zero_grad()
        torch.autograd.backward(functional.cross_entropy(chooser(signs), labels, WEIGHTS) + DECAY * size)
        optimiser.step()
        schedule.step()
    return chooser


def calibration(facts: list[Fact]) -> str:
    """How often a fact is true, or false, when a model that has not seen its folder gives that odds."""
    odds, labels = [], []
    for fold in range(FOLDS):
        held_out = [fact for fact in facts if fact.folder % FOLDS == fold]
        chooser = fit([fact for fact in facts if fact.folder % FOLDS != fold])
        odds.append(chooser(torch.tensor([fact.signs for fact in held_out])).softmax(1).detach())
        labels += [fact.label for fact in held_out]
    given, gold = torch.cat(odds), torch.tensor(labels)
    lines = [f"{len(facts)} facts, loss {functional.nll_loss(given.log(), gold):.3f}"]
    for name, kinds in (("true or filler", [HOLDS, FILLER]), ("false", [FAILS])):
        said, right = given[:, kinds].sum(1), torch.isin(gold, torch.tensor(kinds)).float()
        for low, high in ((0.5, 0.7), (0.7, 0.85), (0.85, 0.95), (0.95, 1.01)):
            inside = (low <= said) & (said < high)
            shares = WEIGHTS[gold][inside] / WEIGHTS[gold][inside].sum()
            lines.append(
                f"{name}: said {said[inside] @ shares:.2f}, was {right[inside] @ shares:.2f}, of {inside.sum()}"
            )
    return "\n".join(lines)


def written(chooser: Chooser) -> str:
    layers = (torch.cat([layer.weight, layer.bias[:, None]], 1).tolist() for layer in (chooser.hidden, chooser.output))
    body = "\n\n".join("\n".join(" ".join(f"{number:.3f}" for number in row) for row in rows) for rows in layers)
    return f"# Written by training/train_chooser.py.\n{body}\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="*", default=sorted((HERE / "judged").glob("*/")))
    parser.add_argument("--trace", type=Path, default=HERE.parent / "target/debug/examples/trace")
    parser.add_argument("--output", type=Path, default=HERE.parent / "crates/pgr-planner/data/chooser.txt")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    facts = []
    for number, folder in enumerate(arguments.folders):
        answers = answers_in(folder)
        for answer, trace in zip(answers, traced(arguments.trace, folder, answers), strict=True):
            facts += [Fact(number, signs, label) for signs, label in labelled(answer, trace)]
    print(calibration(facts))
    arguments.output.write_text(written(fit(facts)), encoding="utf-8")


if __name__ == "__main__":
    main()
