"""Dependency trees: reading CoNLL-U, and folding names as pgr's linker does."""

import gzip
import random
from dataclasses import dataclass
from pathlib import Path

# pgr-english shows the encoder the same stand-ins for folded names.
STAND_INS = (Path(__file__).parent.parent / "crates/pgr-english/data/stand-ins.txt").read_text().split()
PARTICIPLE_TAGS = {"VBN", "VBG"}


@dataclass(eq=False)
class Word:
    form: str
    tag: str
    head: "Word | None" = None
    relation: str = "root"
    is_name: bool = False


Sentence = list[Word]


def read_conllu(path: Path) -> list[Sentence]:
    """Reads a treebank. Participles keep their own tags, since lowering needs the voice."""
    data = path.read_bytes()
    text = (gzip.decompress(data) if path.suffix == ".gz" else data).decode()
    sentences = []
    for block in text.strip().split("\n\n"):
        rows = [line.split("\t") for line in block.splitlines()]
        rows = [row for row in rows if row[0].isdigit()]
        words = [
            Word(row[1], row[4] if row[3] == "VERB" and row[4] in PARTICIPLE_TAGS else row[3], None, row[7])
            for row in rows
        ]
        for word, row in zip(words, rows, strict=True):
            word.head = words[int(row[6]) - 1] if row[6] != "0" else None
        sentences.append(words)
    return sentences


def fold_names(sentence: Sentence, rng: random.Random) -> Sentence:
    """Replaces each proper name by one stand-in, and some nouns too: graphs name classes as well."""
    inside = {
        word
        for word in sentence
        if word.head is not None
        and word.head.tag == "PROPN"
        and word.tag == "PROPN"
        and word.relation in ("flat", "compound", "nmod:desc")
    }
    copies = {word: Word(word.form, word.tag, None, word.relation) for word in sentence if word not in inside}
    for word, copy in copies.items():
        head = word.head
        while head is not None and head in inside:
            head = head.head
        copy.head = copies[head] if head is not None else None
        if word.tag == "PROPN" or (word.tag == "NOUN" and rng.random() < 0.08):
            copy.form, copy.tag, copy.is_name = rng.choice(STAND_INS), "PROPN", True
    return list(copies.values())
