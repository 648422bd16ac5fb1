"""The entry point."""

import codecs
import json
import os
from collections.abc import Iterable, Mapping
from datetime import date
from numbers import Number
from pathlib import Path
from typing import Literal

from . import _native
from ._errors import InputError
from ._records import Record, Report, record_of, records_in

StrPath = str | os.PathLike[str]


class Verifier:
    """Verifies claims, answers questions and runs programs on one graph.

    Threads may share it: every method releases the GIL while it works, and gives way to Ctrl-C.
    """

    def __init__(
        self,
        graph: StrPath | Iterable[Iterable[object]],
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
        source = os.fspath(graph) if isinstance(graph, str | os.PathLike) else _triples(graph)
        self._native = _native.Verifier(source, reading, settings)

    def verify(self, claim: str, entities: str | Iterable[str] = ()) -> Record:
        """Verifies a claim. `entities` are names that it is known to be about."""
        return record_of(self._native.verify(claim, _names(entities)))

    def verify_many(self, claims: Iterable[str | Mapping[str, object]], *, threads: int | None = None) -> list[Record]:
        """Verifies claims, or rows with a `claim` and perhaps an `id` and `entities`, on every core.

        The records are in the same order. A row that fails has the verdict `error`, and the rest go on.
        """
        if isinstance(claims, str | Mapping):
            raise TypeError("verify_many takes many claims; use verify for one, or check for a document")
        if threads is not None and not 1 <= threads <= 1024:
            raise InputError("threads must be from 1 to 1024")
        rows = [_row(claim) for claim in claims]
        return [record_of(record) for record in self._native.verify_many(rows, threads or os.cpu_count() or 1)]

    def ask(self, question: str, entities: str | Iterable[str] = ()) -> Record:
        """Answers a question."""
        return record_of(self._native.ask(question, _names(entities)))

    def check(self, document: str, question: str | None = None) -> Report:
        """Verifies each sentence, list item and table row of plain text or Markdown, which answers `question`.

        One that fails has the verdict `error`.
        """
        records = self._native.check(document, question)
        return Report(document=document, records=tuple(records_in(document, records)))

    def run(self, program: str) -> Record:
        """Runs a program, such as the one in a record."""
        return record_of(self._native.run(program))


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


def _row(claim: str | Mapping[str, object]) -> str:
    row = claim if isinstance(claim, Mapping) else {"claim": claim}
    return json.dumps({name: row[name] for name in ("id", "claim", "entities") if name in row}, default=_plain)


def _plain(value: object) -> object:
    """What JSON can hold of a set, an array, a NumPy number or a UUID."""
    if hasattr(value, "tolist"):
        return value.tolist()
    return list(value) if isinstance(value, Iterable) else str(value)


def _triples(graph: Iterable[Iterable[object]]) -> list[tuple[str, str, str]]:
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
