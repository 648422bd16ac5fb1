"""A script that was written against the first release (commit 3720f54), and passes there too.

Do not change it to make it pass: that would break users' scripts too.
"""

import dataclasses
import inspect
import typing
from collections.abc import Sequence
from datetime import date
from pathlib import Path

import pytest

import pgr

FILES = Path(__file__).parents[2] / "pgr-cli" / "tests" / "released" / "files"
OPTIONS = {
    "closed_world": False, "open": (), "vocabulary": None, "encoder": None, "max_work": None, "method": "builtin",
    "llm_url": None, "llm_model": None, "llm_cache": None, "key": (), "columns": None, "header": None,
    "separator": None, "encoding": None, "sheet": None, "dates": None, "decimal_comma": False, "label_property": (),
    "skip_bad_lines": False, "named_graph": (), "names": None,
}  # fmt: skip
RECORD_FIELDS = "id claim question verdict answers reason error program evidence unchecked assumed steps mentions \
    hints method line column _json".split()


@pytest.fixture(scope="module")
def verifier():
    return pgr.Verifier(graph=FILES / "space.pgr", **OPTIONS)


def test_each_option_keeps_its_default():
    parameters = inspect.signature(pgr.Verifier).parameters
    assert {name: parameters[name].default for name in OPTIONS} == OPTIONS
    assert typing.get_args(pgr.Verdict) == ("supported", "refuted", "unknown", "error")
    assert pgr.__version__.count(".") == 2


def test_a_record(verifier):
    record = verifier.verify(claim="He was born in Klushino.", entities="Neil Armstrong")
    assert (record.id, record.verdict, record.method, record.unchecked) == (1, "refuted", "builtin", ())
    assert (record.question, record.answers, record.reason, record.error, record.line, record.column) == (None,) * 6
    [(head, relation, tail)] = record.evidence
    assert record.evidence == (pgr.Fact(head=head, relation="birthplace", tail="Wapakoneta"),)
    assert pgr.Mention(text="Klushino", start=15, end=23, nodes=("Klushino",)) in record.mentions
    assert record.assumed and record.hints == () and record.to_dict()["evidence"] == [[head, relation, tail]]
    assert "Wapakoneta" in record.to_html() and record._repr_html_().startswith("<iframe")
    assert verifier.run(program=record.program).verdict == "refuted"
    assert pgr.Record(**{name: getattr(record, name) for name in RECORD_FIELDS}).claim == record.claim
    assert dataclasses.replace(record, id="own").id == "own"
    with pytest.raises(TypeError):
        bool(record)


def test_a_step(verifier):
    [step] = verifier.run("r = MATCH(('Io', 'orbits', 'Jupiter'))  # circles\nVERIFY(r)").steps
    fact = pgr.Fact("Io", "orbits", "Jupiter")
    assert step == pgr.Step(
        name="r", phrase="circles", relations=(("orbits",),), outcome="true", count=None, triples=(fact,), more=False
    )


def test_questions_batches_and_documents(verifier):
    assert verifier.ask(question="Who discovered it?", entities=["Titan"]).answers == ("Christiaan Huygens",)
    records = verifier.verify_many(claims=["Io orbits Jupiter.", {"id": "b", "claim": ""}], threads=2)
    assert [(record.id, record.verdict) for record in records] == [(1, "supported"), ("b", "error")]
    document = (FILES / "notes.md").read_text()
    report = verifier.check(document=document)
    assert isinstance(report, Sequence) and len(report) == 3 and report[1:2] == report.refuted
    assert [(record.line, record.column) for record in report] == [(3, 1), (3, 22), (5, 3)]
    assert report.document == document and "Mine" in report.to_html(title="Mine")
    assert pgr.Report(document=document, records=report.records).refuted == report.refuted


@pytest.mark.parametrize(
    ("graph", "options", "triple", "verdict"),
    [
        ([("Io", "found", date(1610, 1, 8))], {}, "'Io', 'found', 1610", "supported"),
        ("space.tsv", {"open": "orbits"}, "'Io', 'orbits', 'Saturn'", "unknown"),
        ("space.tsv", {"closed_world": True}, "'Saturn', 'orbits', 'Io'", "refuted"),
        ("space.tsv", {"vocabulary": FILES / "vocabulary.txt"}, "'Io', 'waltzes with', 'Jupiter'", "supported"),
        ("rivers.ttl", {"label_property": "http://example.org/nick"}, "'Ister', 'mouth', 'Black Sea'", "supported"),
        ("staff.csv", {"key": "name", "dates": "month-first"}, "'Ada Roe', 'hired', '2019-06-07'", "supported"),
        ("staff.csv", {"key": ["name"], "decimal_comma": True}, "'Ada Roe', 'salary', 1234.5", "supported"),
        (
            "odd.txt",
            {"separator": ";", "columns": ("4", "3", "1"), "header": False, "skip_bad_lines": True},
            "'Titan', 'orbits', 'Saturn'",
            "supported",
        ),
    ],
)
def test_options(graph, options, triple, verdict):
    verifier = pgr.Verifier(str(FILES / graph) if isinstance(graph, str) else graph, **options)
    assert verifier.run(f"r = MATCH(({triple}))\nVERIFY(r)").verdict == verdict


def test_errors(verifier):
    space = FILES / "space.tsv"
    for kind, call in [
        (pgr.InputError, lambda: verifier.verify("")),
        (pgr.ProgramError, lambda: verifier.run("VERIFY(nothing)")),
        (pgr.LimitError, lambda: pgr.Verifier(space, max_work=1).verify("Io orbits Saturn.")),
        (pgr.GraphError, lambda: pgr.Verifier(FILES / "absent.tsv")),
        (pgr.ModelError, lambda: pgr.Verifier(space, encoder=FILES / "absent").verify("Io orbits Saturn.")),
    ]:
        with pytest.raises(kind):
            call()
        assert issubclass(kind, pgr.Error)
    assert issubclass(pgr.InputError, ValueError) and issubclass(pgr.ProgramError, ValueError)
