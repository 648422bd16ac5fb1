"""The entry point."""

import codecs
import copy
import os
from collections.abc import Iterable, Mapping
from datetime import date
from numbers import Number
from pathlib import Path
from typing import Literal

from . import _native
from ._data import Data, DataFrame, to_json
from ._errors import InputError
from ._records import Record, Report, record_of, report_of
from ._stream import Stream

StrPath = str | os.PathLike[str]
Triples = Iterable[Iterable[object]]


class Verifier:
    """Verifies claims, answers questions and runs programs on one graph.

    Threads may share it: every method releases the GIL while it works, and gives way to Ctrl-C.
    """

    def __init__(
        self,
        graph: StrPath | Data | Triples | None = None,
        *,
        closed_world: bool = False,
        open: str | Iterable[str] = (),
        vocabulary: StrPath | None = None,
        encoder: StrPath | None = None,
        max_work: int | None = None,
        method: Literal["builtin", "llm", "auto", "paper"] = "builtin",
        llm_url: str | None = None,
        llm_model: str | None = None,
        llm_cache: StrPath | None = None,
        llm_titles_only: bool = False,
        key: str | Iterable[str] = (),
        column_type: str | Iterable[str] = (),
        missing: str | Iterable[str] | None = None,
        keep_totals: bool = False,
        columns: tuple[str, str, str] | None = None,
        header: bool | None = None,
        separator: str | None = None,
        encoding: str | None = None,
        sheet: str | None = None,
        dates: Literal["day-first", "month-first"] | None = None,
        decimal_comma: bool = False,
        label_property: str | Iterable[str] = (),
        skip_bad_lines: bool = False,
        named_graph: str | Iterable[str] = (),
        names: StrPath | None = None,
    ) -> None:
        """`graph` is a file, a folder, an index, a SPARQL or PostgreSQL URL, or (head, relation, tail) triples.

        It may also be data in memory, as `with_data` takes it. Without it, each answer brings its own `data`.
        The options are the command's flags of the same names, and read the same environment variables.
        """
        settings = {
            "method": method,
            "closed_world": closed_world,
            "open": _names(open),
            "vocabulary": "" if vocabulary is None else _read(Path(vocabulary)),
            "encoder": encoder or _variable("PGR_ENCODER"),
            "max_work": max_work,
            "llm_url": llm_url or _variable("PGR_LLM_URL") or _variable("OPENAI_BASE_URL"),
            "llm_model": llm_model or _variable("PGR_LLM_MODEL"),
            "llm_key": _variable("PGR_LLM_KEY") or _variable("OPENAI_API_KEY"),
            "llm_cache": llm_cache,
            "llm_titles_only": llm_titles_only,
        }
        reading = {
            "key": _names(key),
            "column_type": _names(column_type),
            "missing": None if missing is None else _names(missing),
            "keep_totals": keep_totals,
            "columns": columns,
            "header": header,
            "separator": separator,
            "encoding": encoding,
            "sheet": sheet,
            "dates": dates,
            "decimal_comma": decimal_comma,
            "label_property": _names(label_property),
            "skip_bad_lines": skip_bad_lines,
            "named_graph": _names(named_graph),
            "names": names,
        }
        source, data = _source(graph)
        self._native = _native.Verifier(source, reading, settings)
        self._has_graph = source is not None
        if data is not None:
            self._native, self._has_graph = self._native.with_data(to_json(data)), True

    def with_data(self, data: Data | str) -> "Verifier":
        """A verifier over `data` alone, which shares this one's models and options. It reads no file.

        `data` is a DataFrame, a dict, a list of dicts, a dict of DataFrames as related tables, or a file's text,
        alone or as `{"name", "content"}`.
        """
        verifier = copy.copy(self)
        verifier._native, verifier._has_graph = self._native.with_data(to_json(data)), True
        return verifier

    def _over(self, data: Data | str | None = None) -> _native.Verifier:
        if data is None and not self._has_graph:
            raise InputError("this verifier has no graph; give it one, or give data")
        return self._native if data is None else self.with_data(data)._native

    def verify(self, claim: str, entities: str | Iterable[str] = ()) -> Record:
        """Verifies a claim. `entities` are names that it is known to be about."""
        return record_of(self._over().verify(claim, _names(entities)))

    def verify_many(self, claims: Iterable[str | Mapping[str, object]], *, threads: int | None = None) -> list[Record]:
        """Verifies claims, or rows with a `claim` and perhaps an `id` and `entities`, on every core.

        The records are in the same order. A row that fails has the verdict `error`, and the rest go on.
        """
        if isinstance(claims, str | Mapping):
            raise TypeError("verify_many takes many claims; use verify for one, or check for a document")
        rows = [to_json(_row(claim, "claim", "entities")) for claim in claims]
        return [record_of(record) for record in self._over().verify_many(rows, _threads(threads))]

    def ask(self, question: str, entities: str | Iterable[str] = ()) -> Record:
        """Answers a question."""
        return record_of(self._over().ask(question, _names(entities)))

    def check(self, document: str, question: str | None = None, *, data: Data | str | None = None) -> Report:
        """Verifies each sentence, list item and table row of plain text or Markdown, which answers `question`.

        One that fails has the verdict `error`. With `data`, it is checked against that and not the graph.
        """
        return report_of(document, self._over(data).check(document, question))

    def check_many(self, answers: Iterable[str | Mapping[str, object]], *, threads: int | None = None) -> list[Report]:
        """Checks texts, or rows with a `text` and perhaps an `id`, a `question` and `data`, on every core.

        The reports are in the same order. A row that fails has an `error`, and the rest go on.
        """
        if isinstance(answers, str | Mapping | DataFrame):
            raise TypeError("check_many takes a list of texts or of dicts; use check for one text")
        rows = [_row(answer, "text", "question", "data") for answer in answers]
        reports = self._native.check_many([to_json(row) for row in rows], _threads(threads))
        return [report_of(str(row.get("text", "")), report) for row, report in zip(rows, reports, strict=True)]

    def stream(self, question: str | None = None, *, data: Data | str | None = None) -> Stream:
        """Begins to check an answer that is still being written."""
        return Stream(self._over(data).stream(question))

    def run(self, program: str) -> Record:
        """Runs a program, such as the one in a record."""
        return record_of(self._over().run(program))


def _variable(name: str) -> str | None:
    return os.environ.get(name, "").strip() or None


def _names(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _read(path: Path) -> str:
    try:
        content = path.read_bytes()
        is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        return content.decode("utf-16" if is_wide else "utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"cannot read {path}: {error}") from error


def _row(item: str | Mapping[str, object], text: str, *others: str) -> dict[str, object]:
    row = item if isinstance(item, Mapping) else {text: item}
    return {name: row[name] for name in ("id", text, *others) if name in row}


def _threads(threads: int | None) -> int:
    if threads is not None and not 1 <= threads <= 1024:
        raise InputError("threads must be from 1 to 1024")
    return threads or os.cpu_count() or 1


def _source(graph: StrPath | Data | Triples | None) -> tuple[str | list[tuple[str, str, str]] | None, object]:
    """A location or triples for the native verifier, or else the data to give it."""
    if isinstance(graph, str | os.PathLike):
        return os.fspath(graph), None
    if graph is None or isinstance(graph, DataFrame | Mapping):
        return None, graph
    rows = list(graph)
    return (None, rows) if rows and all(isinstance(row, Mapping) for row in rows) else (_triples(rows), None)


def _triples(graph: Triples) -> list[tuple[str, str, str]]:
    triples = []
    for number, triple in enumerate(graph, 1):
        is_row = isinstance(triple, Iterable) and not isinstance(triple, str | bytes | Mapping)
        parts = [_spelling(part) for part in triple] if is_row else []
        if len(parts) != 3 or not all(parts):
            raise InputError(
                f"triple {number} is not a head, a relation and a tail of text, numbers or dates: {triple!r}"
            )
        triples.append((parts[0], parts[1], parts[2]))
    if not triples:
        raise InputError("the graph has no triples")
    return triples


def _spelling(part: object) -> str:
    """Empty for what stands for a missing value, such as None or NaN, which must not become a fact."""
    if isinstance(part, date):
        return part.isoformat() if part == part else ""
    return str(part).strip() if isinstance(part, str | Number) and part == part else ""
