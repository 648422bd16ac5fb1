"""Writes what the shipped reader makes of one answer, for pgr-english's test that Rust runs the same network."""

import json
from pathlib import Path

import torch

from marks import Domain, read_unit
from reader_examples import example_of
from reader_network import Found, Lower, Reader, exported
from train_reader import HERE, load_encoder

COLUMNS = {
    "kettleName": ["Brew One", "Tall Pour", "Ember 2"],
    "body": ["steel", "glass"],
    "Price (EUR)": ["49.90", "120.00", "35.00"],
    "capacity_l": ["1.7", "0.9", "1.2"],
    "inStock": ["Y", "N"],
}
# The features of a pair rest on earlier decisions, so the marks must be the ones that the reader makes.
LINES = [
    "Q: Which ones are [steel|* body #1]?",
    "We sell [four|* kettleName count @1] of them, including these:",
    "- The {Brew One|A} holds [1.7 litres|A capacity_l] and costs [€50|A Price (EUR)].",
    "The {Tall Pour|B} is [cheaper|B Price (EUR) less A], but it is [out of stock|B inStock no].",
]


@torch.no_grad()
def main() -> None:
    encoder, pieces = load_encoder()
    reader = Reader().eval()
    reader.load_state_dict(exported(HERE.parent / "crates/pgr-english/data/reader.onnx"))
    units = [read_unit(line, COLUMNS) for line in LINES]
    example = example_of(Domain("kettles", COLUMNS, [units], has_links=True, file="probe"), pieces)
    found = Found([float(span.linked > 0) for span in example.spans], [[0.0] * len(t.pieces) for t in example.texts])
    scores = reader(Lower(encoder), example, [pieces.of_column(*column) for column in COLUMNS.items()], found)
    facts = []
    for at, span in enumerate(example.spans):
        if span.mark.operation:
            subjects = scores.subjects[[number for number, pair in enumerate(example.subjects) if pair.source == at]]
            links = scores.scopes[[number for number, pair in enumerate(example.scopes) if pair.source == at]]
            odds = [scores.columns[at], scores.operations[at, 0], scores.numbers[at], subjects[:, 0], links]
            numbers = torch.cat([own.log_softmax(-1).flatten() for own in odds]).tolist()
            facts.append({"words": span.words, "logs": [round(number, 3) for number in numbers]})
    texts = [{"text": unit.text, "context": text.context} for unit, text in zip(units, example.texts, strict=True)]
    probe = {"columns": list(COLUMNS.items()), "units": texts, "facts": facts}
    Path(HERE.parent / "crates/pgr-english/tests/reader.json").write_text(json.dumps(probe) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
