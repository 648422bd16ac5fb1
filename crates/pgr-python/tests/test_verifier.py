"""The installed package, as a user calls it."""

import doctest
import html
import json
import os
import pickle
import signal
import socket
import subprocess
import threading
from collections.abc import Iterable
from datetime import date
from pathlib import Path

import pytest

import pgr

SPACE = Path(__file__).parents[3] / "examples" / "space.tsv"
TRUE = "Neil Armstrong was born in Wapakoneta."
FALSE = "Neil Armstrong was born in Klushino."


@pytest.fixture(scope="module")
def verifier() -> pgr.Verifier:
    return pgr.Verifier(SPACE)


def test_the_example_in_the_docstring() -> None:
    assert tuple(doctest.testmod(pgr))[:2] == (0, 4)


def test_a_record_is_the_commands(verifier: pgr.Verifier) -> None:
    command = [os.environ.get("PGR", "pgr"), "verify", "--graph", str(SPACE), "--format", "json", FALSE]
    record = verifier.verify(FALSE)
    assert record.to_dict() == json.loads(subprocess.run(command, capture_output=True).stdout)
    assert (record.verdict, record.evidence[0].tail, record.steps[0].outcome) == ("refuted", "Wapakoneta", "false")
    assert verifier.run(record.program).evidence == record.evidence
    assert pickle.loads(pickle.dumps(record)) == record
    with pytest.raises(TypeError, match="verdict"):
        bool(record)


def test_a_question_and_a_document(verifier: pgr.Verifier) -> None:
    assert verifier.ask("Who discovered Titan?").answers == ("Christiaan Huygens",)
    report = verifier.check(f"# Crew\n\n{TRUE} He commanded Apollo 12.")
    assert [(record.line, record.column, record.verdict) for record in report] == [
        (3, 1, "supported"),
        (3, 40, "refuted"),
    ]
    assert report.refuted == report[1:]


def test_an_answer_has_findings_that_index_it(verifier: pgr.Verifier) -> None:
    document = "Voilà, ça va?\n\n- Orbits: Mars"
    report = verifier.check(document, question="What is Io?")
    assert [record.factual for record in report] == [False, True]
    [finding] = report.findings
    assert (document[finding.start : finding.end], finding.actual) == ("Orbits: Mars", "Jupiter")
    assert verifier.run(finding.program).verdict == finding.verdict == "refuted"


def test_a_batch_keeps_its_order_and_survives_a_bad_row(verifier: pgr.Verifier) -> None:
    rows: list[str | dict[str, object]] = [TRUE, {"id": "x", "claim": FALSE, "entities": {"Klushino"}}, "", {}]
    results = [(record.id, record.verdict) for record in verifier.verify_many(iter(rows))]
    assert results == [(1, "supported"), ("x", "refuted"), (3, "error"), (4, "error")]


def test_a_graph_of_triples() -> None:
    triples = [("Zoë Roe", "birthplace", "Ulm"), ("Zoë Roe", "birth date", date(1900, 5, 1))]
    verifier = pgr.Verifier(triple for triple in triples)
    claim = "Zoë Roe was born in Ulm in 1900."
    record = verifier.verify(claim)
    assert record.verdict == "supported"
    assert [claim[mention.start : mention.end] for mention in record.mentions] == ["Zoë Roe", "Ulm", "1900"]
    assert (
        pgr.Verifier(triples, open="all").run("r = MATCH('Zoë Roe', 'birthplace', 'Bern')\nVERIFY(r)").verdict
        == "unknown"
    )
    graphs: list[list[Iterable[object]]] = [[], ["abc"], [("a", "b")], [("a", "b", None)], [("a", "b", float("nan"))]]
    for bad in graphs:
        with pytest.raises(pgr.InputError, match="triple"):
            pgr.Verifier(bad)


def test_a_table_is_read_as_the_flags_would_say(tmp_path: Path) -> None:
    table = tmp_path / "staff.csv"
    table.write_text("name;birthplace;birth date\nAda Roe;Ulm;01/05/1900\n")
    verifier = pgr.Verifier(table, key="name", dates="day-first")
    assert verifier.verify("Ada Roe was born in Ulm on 1 May 1900.").verdict == "supported"


def test_a_column_is_typed_as_the_options_say(tmp_path: Path) -> None:
    table = tmp_path / "parts.csv"
    table.write_text("name,size\nBolt,12\nNut,-1\n")
    program = "size = SEARCH(('Nut', ['size'], None))\nVERIFY(size)"
    assert pgr.Verifier(table).run(program).verdict == "supported"
    assert pgr.Verifier(table, missing="-1", column_type="size=code").run(program).verdict != "supported"
    with pytest.raises(pgr.GraphError, match="weight"):
        pgr.Verifier(table, column_type=["weight=quantity:kg"])


def test_a_folder_is_one_graph(tmp_path: Path) -> None:
    (tmp_path / "makers.csv").write_text("id,name\n1,Oak\n2,Elm\n")
    (tmp_path / "cars.csv").write_text("id,name,maker_id,seats\n1,Zip,2,4\n")
    program = "made = MATCH(('Zip', 'maker_id', 'Elm'))\nVERIFY(made)"
    assert pgr.Verifier(tmp_path).run(program).verdict == "supported"


def test_each_failure_has_its_class(verifier: pgr.Verifier, tmp_path: Path) -> None:
    with pytest.raises(pgr.GraphError, match="absent.tsv"):
        pgr.Verifier(tmp_path / "absent.tsv")
    with pytest.raises(pgr.ModelError, match="encoder"):
        pgr.Verifier(SPACE, encoder=tmp_path).verify(TRUE)
    with pytest.raises(pgr.ProgramError, match="line 1"):
        verifier.run("import os")
    with pytest.raises(pgr.LimitError, match="10000"):
        verifier.verify("x" * 10_001)
    with pytest.raises(pgr.InputError, match="empty"):
        verifier.ask(" ")


def test_a_url_is_opened_as_an_endpoint() -> None:
    with socket.create_server(("127.0.0.1", 0)) as server:
        asked: list[bytes] = []

        def refuse() -> None:
            with server.accept()[0] as connection:
                asked.append(connection.recv(1 << 16))
                connection.sendall(b"HTTP/1.1 404 Not Found\r\ncontent-length: 0\r\nconnection: close\r\n\r\n")
                connection.recv(1 << 16)
            server.close()

        threading.Thread(target=refuse, daemon=True).start()
        with pytest.raises(pgr.GraphError):
            pgr.Verifier(f"http://127.0.0.1:{server.getsockname()[1]}/query")
    assert b" /query" in asked[0]


def test_other_threads_run_during_a_call_and_ctrl_c_ends_it() -> None:
    # A chat server that never answers. Only a thread that gets the GIL can send the signal.
    with socket.create_server(("127.0.0.1", 0)) as server:
        held: list[socket.socket] = []

        def interrupt() -> None:
            held.append(server.accept()[0])
            signal.raise_signal(signal.SIGINT)

        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Thread(target=interrupt, daemon=True).start()
        url = f"http://127.0.0.1:{server.getsockname()[1]}/v1"
        verifier = pgr.Verifier(SPACE, method="llm", llm_url=url, llm_model="m")
        with pytest.raises(KeyboardInterrupt):
            verifier.verify_many([TRUE] * 100, threads=1)
        assert verifier.run("r = MATCH('Titan', 'orbits', 'Saturn')\nVERIFY(r)").verdict == "supported"


def test_a_notebook_gets_the_whole_view_in_a_frame() -> None:
    record = pgr.Verifier([('"><b>', "is", "</script>")]).run("""r = MATCH('"><b>', 'is', '</script>')\nVERIFY(r)""")
    frame = record._repr_html_()
    assert frame.count("<") == 2
    page = html.unescape(frame.split('srcdoc="')[1].split('"')[0])
    assert page == record.to_html()
    assert "<b>" not in page and page.count("</script>") == 3
