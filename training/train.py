"""Trains the dependency parser's head on a CPU. See README.md beside this file."""

import argparse
import random
from collections import defaultdict
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from features import Encoder, Example
from generate import generate
from head import Head, export
from trees import fold_names, read_conllu

WORDS_PER_BATCH = 500
GENERATED = 36_000
GENERATED_PER_EPOCH = 7_000


def batches(examples: list[Example]) -> list[list[Example]]:
    """Sentences of one length go together, so that nothing is padded."""
    by_length = defaultdict(list)
    for example in examples:
        by_length[len(example.heads)].append(example)
    result = []
    for length, group in by_length.items():
        size = max(1, WORDS_PER_BATCH // length)
        result += [group[start : start + size] for start in range(0, len(group), size)]
    return result


def stack(batch: list[Example], field: str) -> Tensor:
    return torch.stack([getattr(example, field) for example in batch])


def loss(head: Head, batch: list[Example]) -> Tensor:
    states = head.read(stack(batch, "layers").float(), stack(batch, "names"))
    heads = stack(batch, "heads")
    tasks = [
        (head.arcs(states), heads),
        (head.labels(states, heads), stack(batch, "relations")),
        (head.tag(states), stack(batch, "tags")),
    ]
    losses = [
        cross_entropy(scores[:, 1:].flatten(0, 1), gold[:, 1:].flatten(), reduction="sum") for scores, gold in tasks
    ]
    return torch.stack(losses).sum() / WORDS_PER_BATCH


@torch.no_grad()
def labelled_attachment(head: Head, examples: list[Example]) -> float:
    right = total = 0
    for batch in batches(examples):
        states = head.eval().read(stack(batch, "layers").float(), stack(batch, "names"))
        heads = head.arcs(states).argmax(-1)
        labels = head.labels(states, heads).argmax(-1)
        correct = ((heads == stack(batch, "heads")) & (labels == stack(batch, "relations")))[:, 1:]
        right, total = right + int(correct.sum()), total + correct.numel()
    return 100 * right / total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", type=Path, help="UD English EWT's training split, CoNLL-U")
    parser.add_argument("dev", type=Path, help="its development split")
    parser.add_argument(
        "--output", type=Path, default=Path(__file__).parent.parent / "crates/pgr-english/data/parser.onnx"
    )
    parser.add_argument("--epochs", type=int, default=20)
    parser.add_argument("--threads", type=int, default=1)
    arguments = parser.parse_args()
    rng = random.Random(0)
    torch.manual_seed(0)
    torch.set_num_threads(arguments.threads)

    treebank = read_conllu(arguments.train)
    relations = sorted({word.relation for sentence in treebank for word in sentence})
    tags = sorted({word.tag for sentence in treebank for word in sentence})
    encoder = Encoder(arguments.threads)
    plain = encoder.examples(treebank, relations, tags)
    folded = encoder.examples([fold_names(sentence, rng) for sentence in treebank], relations, tags)
    generated = encoder.examples(generate(GENERATED, rng), relations, tags)
    dev = encoder.examples(read_conllu(arguments.dev), relations, tags)

    head = Head(len(relations), len(tags))
    optimiser = torch.optim.AdamW(head.parameters(), betas=(0.9, 0.95), weight_decay=0.02, fused=True)
    for epoch in range(arguments.epochs):
        examples = (
            rng.sample(plain, len(plain) * 6 // 10)
            + rng.sample(folded, len(folded) * 4 // 10)
            + rng.sample(generated, GENERATED_PER_EPOCH)
        )
        steps = batches(examples)
        rng.shuffle(steps)
        head.train()
        for step, batch in enumerate(steps):
            progress = (epoch + step / len(steps)) / arguments.epochs
            optimiser.param_groups[0]["lr"] = 2.5e-3 * min(progress * 100 + 0.01, 1 - progress)
            optimiser.zero_grad()
            torch.autograd.backward(loss(head, batch))
            torch.nn.utils.clip_grad_norm_(head.parameters(), 5.0)
            optimiser.step()
        print(f"epoch {epoch + 1}: LAS {labelled_attachment(head, dev):.2f}", flush=True)
        export(head, relations, tags, arguments.output)


if __name__ == "__main__":
    main()
