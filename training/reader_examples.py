"""Marked domains as the reader's inputs and targets. pgr-english's `reader/pairs.rs` makes the same features."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from random import Random

from tokenizers import Tokenizer

from marks import CONDITIONS, OPERATIONS, Domain, Mark, Unit

UNKNOWN, START, END = 100, 101, 102
PIECES_PER_WORD = 8
TITLE_PIECES, SAMPLE_PIECES = 12, 6
KINDS = ["sentence", "item", "row", "heading", "question", "ask"]
# Outside any span; the first and a later word of a fact; the same of a name.
TAGS = 5
ONE, SEVERAL, SET = range(3)
UNLINKED, WITHIN, HAVING = range(3)
IGNORED = -100
# What may stand between two spans.
STOPS = ", ; : ( ) – —".split()
CONTRASTS = "while whereas but versus vs compared against than unlike though although".split()
PRONOUNS = "it its he his she her they their".split()
# Each feature of a pair is a choice among so many.
PLACE_SIZES = [15, 9, len(KINDS), 2, 3, 2, 3, 2, 2]
SUBJECT_SIZES = [*PLACE_SIZES, 2, 2, 2, 2, 3, 4, 4, 3, 2]
SCOPE_SIZES = [*PLACE_SIZES, 3, 3, 2, 2, 2, len(OPERATIONS) + 1]


@dataclass
class Text:
    """A unit's pieces, framed. `shapes` tells capitals and digits, which the pieces lose."""

    kind: int
    pieces: list[int]
    shapes: list[int]
    tags: list[int]
    context: int | None
    previous: int | None
    # Each word in lower case, with its pieces.
    words: list[tuple[str, range]] = field(default_factory=list)


@dataclass
class Span:
    mark: Mark
    text: int
    words: str
    start: int
    end: int
    # The share of readings in which the linker has found these words as a row's name.
    linked: float

    @property
    def number(self) -> int:
        return [SET, ONE, SEVERAL][min(len(self.mark.subject), 2)]

    @property
    def is_condition(self) -> bool:
        return self.mark.operation in CONDITIONS and self.mark.column is not None


@dataclass
class Pair:
    source: int
    target: int
    features: list[int]
    label: int


@dataclass
class Choice:
    """A fact's rows: for each, its pairs and whether it is the subject or the row compared with."""

    fact: int
    pairs: list[list[int]]
    subject: list[bool]
    other: list[bool]


@dataclass
class Example:
    domain: Domain
    texts: list[Text] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    subjects: list[Pair] = field(default_factory=list)
    choices: list[Choice] = field(default_factory=list)
    scopes: list[Pair] = field(default_factory=list)


class Pieces:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        self.known: dict[str, list[int]] = {}

    def of_word(self, word: str) -> list[int]:
        if word not in self.known:
            self.known[word] = self.tokenizer.encode(word, add_special_tokens=False).ids[:PIECES_PER_WORD] or [UNKNOWN]
        return self.known[word]

    def of_text(self, text: str) -> list[int]:
        return [piece for word in words_of(text) for piece in self.of_word(word[0])]

    def of_column(self, title: str, samples: list[str]) -> tuple[list[int], int]:
        """The pieces of "title: sample; sample", and how many are the title's."""
        humps = r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|[^\w%$€£]|_"
        named = self.of_text(re.sub(humps, " ", title))[:TITLE_PIECES] or [UNKNOWN]
        pieces = [START, *named]
        for mark, sample in zip(":;;", samples, strict=False):
            pieces += self.of_word(mark) + self.of_text(sample)[:SAMPLE_PIECES]
        return [*pieces, END], len(named)


def words_of(text: str) -> list[re.Match[str]]:
    return list(re.finditer(r"[^\W_]+|\S", text))


def offsets(sizes: list[int], values: list[int]) -> list[int]:
    return [sum(sizes[:at]) + min(value, size - 1) for at, (size, value) in enumerate(zip(sizes, values, strict=True))]


def add_text(example: Example, unit: Unit, pieces: Pieces, names: set[str], context: int | None, first: int) -> None:
    number = len(example.texts)
    text = Text(KINDS.index(unit.kind), [START], [0], [IGNORED], context, number - 1 if number > first else None)
    words, starts = words_of(unit.text), []
    for word in words:
        starts.append(len(text.pieces))
        own = pieces.of_word(word[0])
        text.words.append((word[0].lower(), range(len(text.pieces), len(text.pieces) + len(own))))
        text.pieces += own
        text.shapes += [2 if word[0][0].isnumeric() else int(word[0][0].isupper())] * len(own)
        text.tags += [0, *[IGNORED] * (len(own) - 1)]
    starts.append(len(text.pieces))
    for mark in unit.marks:
        inside = [at for at, word in enumerate(words) if word.start() < mark.end and mark.start < word.end()]
        for at in inside:
            text.tags[starts[at]] = (1 if mark.operation else 3) + (at != inside[0])
        said = unit.text[mark.start : mark.end]
        linked = 0.7 if said in names else 0.0
        if inside:
            example.spans.append(Span(mark, number, said.lower(), starts[inside[0]], starts[inside[-1] + 1], linked))
    text.pieces.append(END)
    text.shapes.append(0)
    text.tags.append(IGNORED)
    if unit.kind == "question" and not example.domain.has_links:
        text.tags = [IGNORED] * len(text.tags)
    example.texts.append(text)


def place(example: Example, source: Span, target: Span, peers: list[Span]) -> list[int]:
    """Where `target` stands from `source`, and among the `peers` of its own text."""
    beside = [peer for peer in peers if peer.text == target.text]
    if source.text != target.text:
        order, gap = 8 + min(source.text - target.text, 7) - 1, 8
    else:
        low, high = sorted([source.start, target.start])
        between = min(sum(low < peer.start < high for peer in beside), 3)
        order = between if target.start < source.start else 4 + between
        gap = bisect_right([1, 2, 3, 5, 8, 12, 20], max(target.start - source.end, source.start - target.end))
    own = example.texts[source.text]
    stretch = range(min(source.end, target.end), max(source.start, target.start))
    stretch = stretch if source.text == target.text else range(source.start)
    words = [word for word, pieces in own.words if pieces.start in stretch]
    return [
        *(order, gap, example.texts[target.text].kind, own.context == target.text),
        *(beside.index(target), target is beside[-1]),
        *(sum(word in kind for word in words) for kind in (STOPS, CONTRASTS, PRONOUNS)),
    ]


def add_subjects(example: Example, at: int, seen: list[int]) -> None:
    spans, fact = example.spans, example.spans[at]
    names = [name for name in seen if spans[name].mark.operation is None]
    peers = [spans[name] for name in names]
    rows = list(dict.fromkeys(name.mark.subject[0] for name in peers))
    facts = [spans[other] for other in seen if spans[other].mark.operation]
    earlier = [other for other in facts if other.text < fact.text and other.mark.subject]
    opening = next((other for other in earlier if other.text == earlier[-1].text), None)
    twins = [
        other
        for other in facts
        if other.text == fact.text and other.mark.column == fact.mark.column and fact.mark.column
    ]
    before = [other for other in facts if other.text == fact.text and other.start < fact.start and other.mark.subject]
    is_new_named = bool(before) and any(p.text == fact.text and before[-1].start < p.start < fact.start for p in peers)
    pairs: list[list[int]] = [[] for _ in rows]
    for name in names:
        row = spans[name].mark.subject[0]
        texts = [peer.text for peer in peers if peer.mark.subject == [row]]
        features = [
            *place(example, fact, spans[name], peers),
            bool(earlier) and row in earlier[-1].mark.subject,
            opening is not None and row in opening.mark.subject,
            fact.text in texts,
            KINDS[example.texts[texts[0]].kind] == "question",
            rows.index(row),
            len(rows) - 1,
            twins.index(fact) + 1 if len(twins) > 1 else 0,
            1 + (row in before[-1].mark.subject) if before else 0,
            is_new_named,
        ]
        pairs[rows.index(row)].append(len(example.subjects))
        example.subjects.append(Pair(at, name, offsets(SUBJECT_SIZES, features), IGNORED))
    if (fact.mark.subject or fact.mark.other) and {*fact.mark.subject} <= {*rows}:
        subject, other = ([row in gold for row in rows] for gold in (fact.mark.subject, fact.mark.other))
        example.choices.append(Choice(at, pairs, subject, other))


def link_of(source: Span, condition: Span, conditions: list[Span]) -> int:
    mark = source.mark
    if condition.mark.number in mark.within:
        return WITHIN
    if condition.mark.number in mark.having:
        return HAVING
    # A condition that is said twice is linked once, and the other saying is as good.
    for linked in conditions:
        is_alike = linked.mark.operation in ("yes", "no") or any(
            word[:4] in condition.words for word in linked.words.split()
        )
        is_same = (linked.mark.column, linked.mark.operation) == (condition.mark.column, condition.mark.operation)
        if linked.mark.number in [*mark.within, *mark.having] and is_same and is_alike:
            return IGNORED
    return UNLINKED


def add_scopes(example: Example, at: int, seen: list[int]) -> None:
    spans, source = example.spans, example.spans[at]
    conditions = [other for other in seen if spans[other].is_condition]
    peers = [spans[other] for other in conditions]
    used = {
        number
        for other in seen
        if spans[other].text < source.text
        for number in (*spans[other].mark.within, *spans[other].mark.having)
    }
    for other in conditions:
        condition = spans[other]
        if other != at:
            features = [
                *place(example, source, condition, peers),
                source.number,
                condition.number,
                bool({*source.mark.subject} & {*condition.mark.subject}),
                source.mark.column == condition.mark.column,
                condition.mark.number in used,
                OPERATIONS.index(source.mark.operation) if source.mark.operation else len(OPERATIONS),
            ]
            example.scopes.append(Pair(at, other, offsets(SCOPE_SIZES, features), link_of(source, condition, peers)))


def naming_columns(domain: Domain) -> list[str]:
    """The first column of each table."""
    is_related = all("." in title for title in domain.columns)
    return list({title.partition(".")[0] if is_related else "": title for title in reversed(domain.columns)}.values())


def example_of(domain: Domain, pieces: Pieces) -> Example:
    example = Example(domain)
    units = [unit for answer in domain.answers for unit in answer]
    names = {unit.text[mark.start : mark.end] for unit in units for mark in unit.marks if not mark.operation}
    # The linker finds whole names. Shortened ones are left to the tagger.
    names = {name for name in names if not any(name != other and name in other for other in names)}
    names |= {name for title in naming_columns(domain) for name in domain.columns[title]}
    for answer in domain.answers:
        first, first_span = len(example.texts), len(example.spans)
        heading = lead_in = first
        for number, unit in enumerate(answer, first):
            is_listed, own = unit.kind in ("item", "row"), len(example.spans)
            add_text(
                example, unit, pieces, names, None if number == first else lead_in if is_listed else heading, first
            )
            heading = number if unit.kind == "heading" else heading
            lead_in = lead_in if is_listed else number
            seen = list(range(first_span, len(example.spans)))
            for at in range(own, len(example.spans)):
                if example.spans[at].mark.operation:
                    add_subjects(example, at, seen)
                if domain.has_links and unit.kind != "question":
                    add_scopes(example, at, seen)
    return example


def cells_in(example: Example, chance: Random) -> list[list[float]]:
    """For each piece, whether the linker has found its word as a cell. The domains have no rows, so the samples
    and most short values in the text stand in for their cells."""
    naming = naming_columns(example.domain)
    columns = {title: values for title, values in example.domain.columns.items() if title not in naming}
    worded = [title for title, values in columns.items() if not any(map(str.isdigit, values[0]))]
    said = [s.words for s in example.spans if s.mark.column in worded and s.mark.operation in ("is", "not")]
    samples = [item.strip().lower() for title in worded for value in columns[title] for item in re.split("[,;]", value)]
    cells = {tuple(word[0].removesuffix("s") for word in words_of(cell)) for cell in said + samples}
    cells = {cell for cell in cells if len(cell) <= 3 and len("".join(cell)) > 2 and "".join(cell).isalpha()}
    cells = {cell for cell in sorted(cells) if chance.random() < 0.8}
    found = []
    for text in example.texts:
        words, flags = [word.removesuffix("s") for word, _ in text.words], [0.0] * len(text.pieces)
        for start, end in ((start, start + length) for length in (1, 2, 3) for start in range(len(words) - length + 1)):
            if tuple(words[start:end]) in cells:
                first, last = text.words[start][1].start, text.words[end - 1][1].stop
                flags[first:last] = [1.0] * (last - first)
        found.append(flags)
    return found
