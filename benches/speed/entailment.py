"""The other way to check an answer: a small entailment model, given the rows that the text names.

It needs `torch` and `transformers`. Each set must have one CSV table.
"""

import argparse
import csv
import json
import time
from collections import Counter
from pathlib import Path

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

MODEL = "cross-encoder/nli-MiniLM2-L6-H768"
VERDICTS = {"entailment": "supported", "contradiction": "refuted", "neutral": "unknown"}
MOST_ROWS = 3


def premise(rows: list[dict[str, str]], naming: str, texts: list[str]) -> str:
    """The rows that the latest of the texts to name any does."""
    named = ([row for row in rows if row[naming].lower() in text.lower()] for text in reversed(texts))
    chosen = next(filter(None, named), rows)[:MOST_ROWS]
    return " ".join(f"The {title} of {row[naming]} is {cell}." for row in chosen for title, cell in row.items() if cell)


def pairs_in(folder: Path) -> list[tuple[str, str, str]]:
    """A premise, a unit and its label. The model cannot tell filler, so it is given none."""
    with next(folder.glob("*.csv")).open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    answers = [json.loads(line) for line in (folder / "answers.jsonl").read_text(encoding="utf-8").splitlines()]
    said = " ".join(answer["text"] for answer in answers)
    naming = max(rows[0], key=lambda title: sum(len(cell) for cell in {row[title] for row in rows} if cell in said))
    pairs = []
    for answer in answers:
        texts = [answer["question"]]
        for unit in answer["units"]:
            texts.append(unit["quote"])
            if unit["label"] != "none":
                pairs.append((premise(rows, naming, texts), unit["quote"], unit["label"]))
    return pairs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    pairs = [pair for folder in parser.parse_args().folders for pair in pairs_in(folder)]
    tokenizer, model = AutoTokenizer.from_pretrained(MODEL), AutoModelForSequenceClassification.from_pretrained(MODEL)
    tally: Counter[tuple[str, str]] = Counter()
    start = time.perf_counter()
    with torch.inference_mode():
        for facts, unit, label in pairs:
            scores = model(**tokenizer(facts, unit, truncation="only_first", return_tensors="pt")).logits
            tally[label, VERDICTS[model.config.id2label[int(scores.argmax())]]] += 1
    print(f"{len(pairs)} units, {len(pairs) / (time.perf_counter() - start):.0f} a second")
    for name, labels, verdict in [
        ("true confirmed", ["supported"], "supported"),
        ("true refuted", ["supported"], "refuted"),
        ("false refuted", ["refuted"], "refuted"),
        ("faults let through", ["refuted", "unknown"], "supported"),
    ]:
        whole = sum(count for (label, _), count in tally.items() if label in labels)
        print(f"{name}: {sum(tally[label, verdict] for label in labels) / whole:.1%}")


if __name__ == "__main__":
    main()
