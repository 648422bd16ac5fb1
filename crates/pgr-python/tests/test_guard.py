"""Reports, streams and data in memory."""

import json
import os
import pickle
import random
import subprocess
from pathlib import Path

import pandas as pd
import pytest

import pgr

PRODUCTS = Path(__file__).parents[3] / "examples" / "products.csv"
LANTERNS = [
    {"name": "Glow Max", "price_usd": 1299, "weight_g": 480},
    {"name": "Night Owl", "price_usd": 39, "weight_g": None},
]
TEXT = "Voilà! The Glow Max costs **$49**. It weighs 480 g.\n\n- The Night Owl costs $39."


@pytest.fixture(scope="module")
def bare() -> pgr.Verifier:
    return pgr.Verifier()


@pytest.mark.parametrize(
    "data", [LANTERNS, {"lanterns": LANTERNS}, pd.DataFrame(LANTERNS), pd.DataFrame(LANTERNS).set_index("name")]
)
def test_data_in_memory_is_a_graph_or_one_call_s_own(bare: pgr.Verifier, data: pgr.Data) -> None:
    report = pgr.Verifier(data).check(TEXT)
    assert (report.corrected, report.score, report.summary.refuted) == (TEXT.replace("$49", "$1,299"), 2 / 3, 1)
    replacement = report.refuted[0].findings[0].replacement
    assert (TEXT[replacement.start : replacement.end], replacement.text) == ("$49", "$1,299")
    assert bare.check(TEXT, data=data) == report == pickle.loads(pickle.dumps(report))
    assert bare.with_data(data).verify("The Night Owl weighs 310 g.").verdict == "unknown"


def test_frames_are_related_tables_with_dates_and_gaps() -> None:
    owners = pd.DataFrame({"owner_id": [1, 2], "name": ["Ada Roe", "Ben Ink"], "town": ["Ulm", "Bern"]})
    born = pd.to_datetime(["2021-03-04", "2019-11-20", None])
    pets = pd.DataFrame({"name": ["Biscuit", "Clover", "Juno"], "born": born, "owner_id": [1, 2, None]})
    report = pgr.Verifier({"owners": owners, "pets": pets}).check(
        "Biscuit's owner is Ada Roe. Clover was born in May 2020."
    )
    assert [record.verdict for record in report] == ["supported", "refuted"]
    assert report.corrected.endswith("Clover was born in November 2019.")


def test_many_answers_are_the_command_s_rows(bare: pgr.Verifier) -> None:
    rows = [
        {"id": "a", "text": TEXT, "data": LANTERNS},
        {"text": "It costs $9.", "question": "The Night Owl?", "data": LANTERNS},
    ]
    command = [os.environ.get("PGR", "pgr"), "check", "--input", "-", "--format", "json"]
    printed = subprocess.run(command, input=json.dumps(rows).encode(), capture_output=True).stdout
    *reports, failed = bare.check_many([*rows, "It has no data."])
    assert [report.to_dict() for report in reports] == [json.loads(line) for line in printed.splitlines()]
    assert (failed.id, failed.score, 'no "data"' in failed.error) == (3, None, True)


def test_a_stream_gives_the_whole_text_s_records_and_report() -> None:
    verifier, cuts = pgr.Verifier(PRODUCTS), random.Random(1)
    whole = verifier.check(TEXT)
    for count in (3, 20, len(TEXT) - 1):
        ends = [0, *sorted(cuts.sample(range(1, len(TEXT)), count)), len(TEXT)]
        stream = verifier.stream()
        early = [record for start, end in zip(ends, ends[1:], strict=False) for record in stream.push(TEXT[start:end])]
        assert (len(early), (*early, *stream.finish()), stream.report) == (3, whole.records, whole)
    with pytest.raises(pgr.InputError, match="finished"):
        stream.push("More.")


def test_what_cannot_be_data_is_refused(bare: pgr.Verifier) -> None:
    loop: dict[str, object] = {}
    loop["self"] = loop
    for data, error, cause in [
        (None, pgr.InputError, "no graph"),
        ({}, pgr.GraphError, "no facts"),
        (loop, pgr.InputError, "holds itself"),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), pgr.InputError, "several columns"),
    ]:
        with pytest.raises(error, match=cause):
            bare.check(TEXT, data=data)
