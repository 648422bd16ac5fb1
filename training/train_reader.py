"""Trains the reader on marked/, scores it on domains that are held out, and writes its weights."""

import argparse
import copy
import functools
import random
import time
import zlib
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from marks import OPERATIONS, read_domains
from reader_examples import IGNORED, ONE, SEVERAL, Example, Pieces, cells_in, example_of
from reader_network import PARTS, Found, Lower, Reader, Scores, export, exported

HERE = Path(__file__).parent
REPOSITORY = "sentence-transformers/all-MiniLM-L6-v2"
ENCODER_RATE, HEAD_RATE = 1.2e-4, 1e-3
# One domain in so many is held out, by its name.
HELD_OUT = 16
RANGING = ("above", "below", "max", "min", "count", "share", "sum", "avg", "median", "most", "fewest")


@dataclass
class Task:
    """Logits, with a row for each decision, and the right choices."""

    scores: Tensor
    gold: Tensor
    weight: float = 1.0


def load_encoder() -> tuple[dict[str, Tensor], Pieces]:
    tokenizer = Tokenizer.from_file(hf_hub_download(REPOSITORY, "tokenizer.json"))
    tokenizer.no_padding()
    return load_file(hf_hub_download(REPOSITORY, "model.safetensors")), Pieces(tokenizer)


@functools.cache
def other_titles() -> dict[str, list[str]]:
    """A column under another title is one that cannot have been learned by heart."""
    lines = (HERE / "titles.tsv").read_text(encoding="utf-8").splitlines()
    return {title: others for title, *others in (line.split("\t") for line in lines)}


def read_examples(folder: Path, pieces: Pieces) -> tuple[list[Example], list[Example]]:
    domains = [domain for path in sorted(folder.rglob("*.txt")) for domain in read_domains(path, [])]
    splits: tuple[list[Example], list[Example]] = ([], [])
    for domain in domains:
        if (example := example_of(domain, pieces)).spans:
            splits[zlib.crc32(domain.name.encode()) % HELD_OUT == 0].append(example)
    return splits


def row_tasks(example: Example, scores: Scores, chance: random.Random) -> dict[str, Task]:
    """A row's score gathers those of its names."""
    choices = [choice for choice in example.choices if len(choice.pairs) > 1]
    if not choices:
        return {}
    rows = max(len(choice.pairs) for choice in choices)
    names = max(len(pairs) for choice in choices for pairs in choice.pairs)
    places = [[[*pairs, *[-1] * names][:names] for pairs in [*c.pairs, *[[]] * rows][:rows]] for c in choices]
    gathered = functional.pad(scores.subjects, (0, 0, 0, 1), value=-1e4)[torch.tensor(places)].logsumexp(2)
    numbers = [example.spans[choice.fact].number for choice in choices]
    one = [c.subject.index(True) if number == ONE else IGNORED for c, number in zip(choices, numbers, strict=True)]
    # Of several others, each is as right as the next.
    others = [[at for at, is_other in enumerate(choice.other) if is_other] for choice in choices]
    other = [chance.choice(own) if own else IGNORED for own in others]
    several = [
        [*(map(int, choice.subject) if number == SEVERAL else []), *[IGNORED] * rows][:rows]
        for choice, number in zip(choices, numbers, strict=True)
    ]
    return {
        "subject, of several rows": Task(gathered[..., 0], torch.tensor(one)),
        "row compared with": Task(gathered[..., 1], torch.tensor(other)),
        "one of the subjects": Task(
            functional.pad(gathered[..., 2:], (1, 0)).flatten(0, 1), torch.tensor(several).flatten()
        ),
    }


def tasks_of(reader: Reader, lower: Lower, example: Example, pieces: Pieces, chance: random.Random) -> dict[str, Task]:
    titles = list(example.domain.columns)
    if reader.training and len(titles) > 5 and chance.random() < 0.35:
        # Its facts become details that no column holds.
        titles.pop(chance.randrange(1, len(titles)))
    samples = [example.domain.columns[title] for title in titles]
    if reader.training:
        samples = [chance.sample(values, min(len(values), chance.choice([1, 2, 3, 3]))) for values in samples]
    shown = [chance.choice([title, *other_titles().get(title, [])]) if reader.training else title for title in titles]
    columns = [pieces.of_column(title, values) for title, values in zip(shown, samples, strict=True)]
    found = Found([float(chance.random() < span.linked) for span in example.spans], cells_in(example, chance))
    scores: Scores = reader(lower, example, columns, found)

    facts = [at for at, span in enumerate(example.spans) if span.mark.operation]
    marks = [example.spans[at].mark for at in facts]
    column = [titles.index(mark.column) if mark.column in titles else len(titles) for mark in marks]
    # A detail that no column holds is marked with no operation.
    operation = [OPERATIONS.index(mark.operation or "") if mark.column else IGNORED for mark in marks]
    is_scoped = example.domain.has_links
    among = [int("named" in mark.within) if is_scoped and mark.operation in RANGING else IGNORED for mark in marks]
    tasks = {
        "tag": (scores.tags, [tag for text in example.texts for tag in text.tags], 0.5),
        "column": (scores.columns[facts], column, 1.0),
        "operation": (scores.operations[facts, column], operation, 1.0),
        "row, rows or set": (scores.numbers[facts], [example.spans[at].number for at in facts], 0.7),
        "among named rows": (functional.pad(scores.among_named[facts, None], (1, 0)), among, 0.7),
        "link": (scores.scopes, [pair.label for pair in example.scopes], 0.7),
    }
    made = {
        name: Task(logits, torch.tensor(gold, dtype=torch.long), weight)
        for name, (logits, gold, weight) in tasks.items()
    }
    return made | row_tasks(example, scores, chance)


def runs(tags: list[int]) -> list[tuple[int, int]]:
    """The words of each fact."""
    found: list[tuple[int, int]] = []
    for at, tag in enumerate(tags):
        if tag == 2 and found and found[-1][1] == at:
            found[-1] = (found[-1][0], at + 1)
        elif tag in (1, 2):
            found.append((at, at + 1))
    return found


def calibrated(reader: Reader, scored: list[dict[str, Task]]) -> Reader:
    """A copy that is no surer of itself than the held-out domains bear out."""
    softened = copy.deepcopy(reader)
    for part in PARTS:
        tasks = [own[part] for own in scored if part in own]
        losses = {
            temperature: sum(
                float(functional.cross_entropy(t.scores / temperature, t.gold, reduction="sum")) for t in tasks
            )
            for temperature in (1 + step / 10 for step in range(16))
        }
        softened.soften(part, min(losses, key=losses.__getitem__))
    return softened


def blended(reader: Reader, start: Reader, keep: float) -> Reader:
    """The mean of two stages' weights reads new domains better than either."""
    theirs = start.state_dict()
    reader.load_state_dict({name: own.lerp(theirs[name], keep) for name, own in reader.state_dict().items()})
    return reader


def report(examples: list[Example], scored: list[dict[str, Task]]) -> str:
    """Each decision is scored on the marked spans, given the right answers to the others."""
    hits: dict[str, list[bool]] = defaultdict(list)
    for example, tasks in zip(examples, scored, strict=True):
        for name, task in tasks.items():
            best, gold = task.scores.argmax(-1), task.gold
            right, counted = best == gold, gold != IGNORED
            if name == "tag":
                lengths = [len(text.tags) for text in example.texts]
                for said, marked in zip(best.split(lengths), gold.split(lengths), strict=True):
                    found, facts = (runs(tags[marked != IGNORED].tolist()) for tags in (said, marked))
                    hits["facts found"] += [any(a < end and start < b for a, b in found) for start, end in facts]
                    hits["facts found, to the word"] += [fact in found for fact in facts]
                    hits["filler left alone"] += [not found] * (not facts and bool((marked != IGNORED).any()))
            elif name == "link":
                hits["links found"] += (best > 0)[gold > 0].tolist()
                hits["links right"] += (gold > 0)[counted & (best > 0)].tolist()
            elif name == "column":
                is_none = gold == task.scores.shape[1] - 1
                hits["column"] += right[~is_none].tolist()
                hits["column, of three"] += (task.scores.topk(3).indices == gold[:, None]).any(1)[~is_none].tolist()
                hits["no column"] += right[is_none].tolist()
            else:
                hits[name] += right[counted].tolist()
    return "; ".join(f"{name} {100 * sum(own) / len(own):.1f} of {len(own)}" for name, own in hits.items() if own)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--marked", type=Path, default=HERE / "marked")
    parser.add_argument("--output", type=Path, default=HERE.parent / "crates/pgr-english/data/reader.onnx")
    parser.add_argument("--start", type=Path, help="weights to go on from, such as the shipped ones")
    parser.add_argument("--known", default="", help="the first letters of the files that those have learned")
    parser.add_argument("--revised", type=float, default=0.35, help="the share of those that each epoch goes over")
    parser.add_argument("--rate", type=float, default=1.0, help="scales the learning rates")
    parser.add_argument("--keep", type=float, default=0.0, help="the share of the starting weights in those written")
    parser.add_argument("--epochs", type=int, default=5)
    parser.add_argument("--threads", type=int, default=1)
    arguments = parser.parse_args()
    torch.set_num_threads(arguments.threads)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    chance = random.Random(0)

    encoder, pieces = load_encoder()
    lower, reader = Lower(encoder), Reader()
    reader.load_state_dict(exported(arguments.start) if arguments.start else encoder, strict=bool(arguments.start))
    start = copy.deepcopy(reader)
    head = [weight for name, weight in reader.named_parameters() if not name.startswith("encoder")]
    groups = [{"params": list(reader.encoder.parameters())}, {"params": head}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    began = time.monotonic()
    for epoch in range(arguments.epochs):
        # Text may be added while this runs.
        training, held_out = read_examples(arguments.marked, pieces)
        known, revised = arguments.known, arguments.revised
        training = [own for own in training if own.domain.file[0] not in known or chance.random() < revised]
        other_titles.cache_clear()
        reader.train()
        for step, example in enumerate(chance.sample(training, len(training))):
            progress = (epoch + step / len(training)) / arguments.epochs
            for group, rate in zip(optimiser.param_groups, (ENCODER_RATE, HEAD_RATE), strict=True):
                group["lr"] = arguments.rate * rate * min(progress / 0.015, 1, (1 - progress) / 0.7)
            tasks = tasks_of(reader, lower, example, pieces, chance).values()
            losses = [task.weight * functional.cross_entropy(task.scores, task.gold, reduction="sum") for task in tasks]
            optimiser.zero_grad()
            torch.autograd.backward(torch.stack(losses).sum() / 80)
            torch.nn.utils.clip_grad_norm_(reader.parameters(), 2.0, foreach=True)
            optimiser.step()
        reader.eval()
        with torch.no_grad():
            scored = [tasks_of(reader, lower, example, pieces, random.Random(0)) for example in held_out]
        export(blended(calibrated(reader, scored), start, arguments.keep), arguments.output)
        minutes = (time.monotonic() - began) / 60
        print(f"epoch {epoch + 1}, {minutes:.0f} min, {len(training)} domains, {len(held_out)} held out:")
        print(report(held_out, scored), flush=True)


if __name__ == "__main__":
    main()
