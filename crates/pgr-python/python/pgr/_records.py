"""Results, with types."""

from __future__ import annotations

import html
import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, NamedTuple, overload

from . import _native

Verdict = Literal["supported", "refuted", "unknown", "error"]


class Fact(NamedTuple):
    """A triple as the graph stores and spells it."""

    head: str
    relation: str
    tail: str


@dataclass(frozen=True, kw_only=True)
class Mention:
    """A name or a value in the text, which `text[start:end]` gives. It has no nodes if the graph lacks it."""

    text: str
    start: int
    end: int
    nodes: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Replacement:
    """What to write in place of `document[start:end]`."""

    start: int
    end: int
    text: str


@dataclass(frozen=True, kw_only=True)
class Finding:
    """One fact with its own proof. `start` and `end` index the document in a `Report`, and else the claim."""

    text: str
    start: int
    end: int
    verdict: Verdict
    program: str
    evidence: tuple[Fact, ...]
    actual: str | None
    reason: str | None
    replacement: Replacement | None = None
    not_replaced: str | None = None
    confidence: float | None = None


@dataclass(frozen=True, kw_only=True)
class Inference:
    """A triple of a step that is not stored, and the stored ones that it follows from."""

    fact: Fact
    grounds: tuple[Fact, ...]


@dataclass(frozen=True, kw_only=True)
class Step:
    """How one step of the program came out. The outcome is None if the run never came to it."""

    name: str
    phrase: str | None
    relations: tuple[tuple[str, ...], ...] | None
    outcome: Literal["true", "false", "unknown"] | None
    count: int | None
    triples: tuple[Fact, ...]
    more: bool
    value: str | None = None
    inferred: tuple[Inference, ...] = ()


@dataclass(frozen=True, kw_only=True, repr=False)
class Record:
    """The result for one claim, question or program. A notebook displays it with its proof."""

    id: object
    claim: str | None
    question: str | None
    verdict: Verdict | None
    answers: tuple[str, ...] | None
    reason: str | None
    error: str | None
    program: str
    evidence: tuple[Fact, ...]
    unchecked: tuple[str, ...]
    assumed: tuple[str, ...]
    steps: tuple[Step, ...]
    mentions: tuple[Mention, ...]
    hints: tuple[str, ...]
    method: str | None
    line: int | None
    column: int | None
    factual: bool = True
    findings: tuple[Finding, ...] = ()
    _json: str = field(compare=False)

    def to_dict(self) -> dict[str, Any]:
        """The record as `--format json` prints it."""
        fields: dict[str, Any] = json.loads(self._json)
        del fields["drawing"]
        return fields

    def to_html(self) -> str:
        """A page that shows the proof and needs no other file."""
        return _native.html(self.claim or self.question or "pgr", None, None, f"[{self._json}]")

    def _repr_html_(self) -> str:
        return _framed(self.to_html())

    def __repr__(self) -> str:
        names = ["claim", "question", "verdict", "answers", "reason", "error"]
        shown = (f"{name}={getattr(self, name)!r}" for name in names if getattr(self, name) is not None)
        return f"<pgr.Record {' '.join(shown)}>"

    def __bool__(self) -> bool:
        # `if verifier.verify(claim):` would otherwise pass every claim.
        raise TypeError("a record is neither true nor false; test record.verdict == 'supported'")


@dataclass(frozen=True, kw_only=True)
class Summary:
    """How many of a document's sentences have each verdict."""

    supported: int = 0
    refuted: int = 0
    unknown: int = 0
    error: int = 0
    no_fact: int = 0


@dataclass(frozen=True, kw_only=True)
class Report(Sequence[Record]):
    """The records of a document's sentences, in order.

    `score` is the share of its facts that are supported, and None if it states none. `corrected` is the document
    with the data's values in place of wrong ones. `error` says why it, or a part of it, could not be checked.
    """

    document: str = field(repr=False)
    records: tuple[Record, ...]
    id: object = 1
    score: float | None = None
    summary: Summary = Summary()
    corrected: str | None = field(default=None, repr=False)
    error: str | None = None

    @property
    def refuted(self) -> tuple[Record, ...]:
        """The sentences that the graph contradicts."""
        return tuple(record for record in self.records if record.verdict == "refuted")

    @property
    def findings(self) -> tuple[Finding, ...]:
        """Every fact of the document, in order."""
        return tuple(finding for record in self.records for finding in record.findings)

    def to_dict(self) -> dict[str, Any]:
        """The report as `pgr check --input` prints it."""
        records = [record.to_dict() for record in self.records]
        fields = {"id": self.id, "score": self.score, "summary": asdict(self.summary), "records": records}
        return fields | {"corrected": self.corrected} | ({"error": self.error} if self.error else {})

    def to_html(self, title: str = "Document") -> str:
        """The report of `pgr check --format html`."""
        records = ",".join(record._json for record in self.records)
        return _native.html(title, self.document, self.corrected, f"[{records}]")

    def _repr_html_(self) -> str:
        return _framed(self.to_html())

    @overload
    def __getitem__(self, index: int) -> Record: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Record, ...]: ...
    def __getitem__(self, index: int | slice) -> Record | tuple[Record, ...]:
        return self.records[index]

    def __len__(self) -> int:
        return len(self.records)


def _framed(page: str) -> str:
    """A frame keeps the page's styles and the notebook's apart. The page sets its height."""
    return f'<iframe title="Proof" style="width:100%;height:560px;border:0" srcdoc="{html.escape(page)}"></iframe>'


class Offsets:
    """Turns offsets in bytes into indexes. Each is counted from the last, so a long document is read once."""

    def __init__(self, text: bytes = b"") -> None:
        self.text = bytearray(text)
        self._at = self._index = 0

    def __call__(self, offset: int) -> int:
        ahead, behind = self.text[self._at : offset], self.text[offset : self._at]
        self._index += len(ahead.decode(errors="ignore")) - len(behind.decode(errors="ignore"))
        self._at = offset
        return self._index


def report_of(document: str, source: tuple[str, list[str]]) -> Report:
    """Reads the JSON of a report, and of each of its records."""
    fields, index_of = json.loads(source[0]), Offsets(document.encode(errors="replace"))
    return Report(
        document=document,
        records=tuple(record_of(record, index_of) for record in source[1]),
        id=fields["id"],
        score=fields["score"],
        summary=Summary(**fields["summary"]),
        corrected=fields["corrected"],
        error=fields.get("error"),
    )


def record_of(source: str, index_in_document: Callable[[int], int] | None = None) -> Record:
    """Reads the JSON that the native module gives."""
    fields = json.loads(source)
    text = (fields.get("claim") or fields.get("question") or "").encode()
    index_of = index_in_document or Offsets(text)
    return Record(
        id=fields["id"],
        claim=fields.get("claim"),
        question=fields.get("question"),
        verdict=fields.get("verdict"),
        answers=tuple(fields["answers"]) if "answers" in fields else None,
        reason=fields.get("reason"),
        error=fields.get("error"),
        program=fields["program"],
        evidence=tuple(map(Fact._make, fields["evidence"])),
        unchecked=tuple(fields["unchecked"]),
        assumed=tuple(fields["assumed"]),
        steps=tuple(map(_step, fields["steps"])),
        mentions=tuple(_mention(mention, text) for mention in fields["mentions"]),
        hints=tuple(fields.get("hints", ())),
        method=fields.get("method"),
        line=fields.get("line"),
        column=fields.get("column"),
        factual=fields["factual"],
        findings=tuple(_finding(finding, index_of) for finding in fields["findings"]),
        _json=source,
    )


def _finding(fields: dict[str, Any], index_of: Callable[[int], int]) -> Finding:
    start, end = map(index_of, fields["span"])
    return Finding(
        text=fields["text"],
        start=start,
        end=end,
        verdict=fields["verdict"],
        program=fields["program"],
        evidence=tuple(map(Fact._make, fields["evidence"])),
        actual=fields.get("actual"),
        reason=fields.get("reason"),
        replacement=_replacement(fields["replacement"], index_of) if "replacement" in fields else None,
        not_replaced=fields.get("not_replaced"),
        confidence=fields.get("confidence"),
    )


def _replacement(fields: dict[str, Any], index_of: Callable[[int], int]) -> Replacement:
    start, end = map(index_of, fields["span"])
    return Replacement(start=start, end=end, text=fields["text"])


def _step(fields: dict[str, Any]) -> Step:
    return Step(
        name=fields["name"],
        phrase=fields.get("phrase"),
        relations=tuple(map(tuple, fields["relations"])) if "relations" in fields else None,
        outcome=fields["outcome"],
        count=fields.get("count"),
        triples=tuple(map(Fact._make, fields["triples"])),
        more=fields.get("more", False),
        value=fields.get("value"),
        inferred=tuple(map(_inference, fields.get("inferred", ()))),
    )


def _inference(fields: dict[str, Any]) -> Inference:
    return Inference(fact=Fact._make(fields["fact"]), grounds=tuple(map(Fact._make, fields["grounds"])))


def _mention(fields: dict[str, Any], text: bytes) -> Mention:
    # Records count bytes, and Python counts characters.
    start, end = (len(text[:offset].decode(errors="ignore")) for offset in fields["span"])
    return Mention(text=fields["text"], start=start, end=end, nodes=tuple(fields["nodes"]))
