"""Calls to the `pgr` command, its server and its MCP tools, as a user of the first release made them."""

import contextlib
import csv
import json
import os
import shlex
import subprocess
import urllib.error
import urllib.request
from collections.abc import Iterator
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
COUNT = "m = SEARCH((None, 'orbits', 'Jupiter'))\nn = COUNT(m)\nr = COMPARE(n, '>=', 3)\nVERIFY(r)"
PATH = "r = MATCH(('Apollo 11', [('commander', 'birthplace')], 'Wapakoneta'))\nu = UNCHECKED('bees')\nVERIFY(r and u)"

# Each is a command line, and perhaps its standard input. The release wrote `space.pgr` and `rivers.pgr`.
COMMANDS = [
    ("verify --graph space.tsv --format json 'Titan orbits Saturn.'", ""),
    ("verify -g space.pgr --format json 'Yuri Gagarin was born in Wapakoneta.'", ""),
    ("verify -g space.pgr --format json 'Yuri Gagarn was born in 1934.'", ""),
    ("verify -g space.tsv --format json 'He was born in Klushino.' --entity 'Yuri Gagarin'", ""),
    ("verify -g space.tsv --format json 'Europa was discovered by Galileo Galilei.'", ""),
    ("verify -g space.tsv --format json --closed-world 'Europa was discovered by Galileo Galilei.'", ""),
    ("verify -g space.tsv --format json --open orbits 'Titan orbits Jupiter.'", ""),
    ("verify -g space.tsv --format json --vocabulary vocabulary.txt 'Io waltzes with Jupiter.'", ""),
    ("verify -g space.tsv --format json --input claims.jsonl --threads 2", ""),
    ("verify -g space.tsv --format json --input -", '{"claim": "Io orbits Jupiter."}\n{"id": 7}\n'),
    ("verify -g space.tsv --format csv --input claims.jsonl", ""),
    ("verify -g space.tsv -g rivers.ttl --format json 'The mouth of the Danube is the Black Sea.'", ""),
    ("verify -g staff.csv --key name --format json 'The department of Ada Roe is Finance.'", ""),
    ("verify -g absent.tsv --format json 'Io orbits Jupiter.'", ""),
    ("ask -g space.pgr --format json 'Where was the commander of Apollo 11 born?'", ""),
    ("ask -g space.tsv --format json --input questions.jsonl", ""),
    ("run -g space.pgr --format json -", COUNT),
    ("run -g space.tsv --format json -", PATH),
    ("run -g space.tsv --format json --max-work 1 -", COUNT),
    ("run -g space.tsv --format json -", "VERIFY(nothing)"),
    ("run -g rivers.pgr --format json -", "n = SEARCH(('Danube', 'length', None))\nANSWER(n)"),
    (
        "run -g rivers.ttl --graph-format turtle --label-property http://example.org/nick --format json -",
        "r = MATCH(('Ister', 'mouth', 'Black Sea'))\nVERIFY(r)",
    ),
    (
        "run -g staff.csv --key name --dates day-first --decimal-comma --format json -",
        "d = MATCH(('Ada Roe', 'hired', '2019-07-06'))\ns = MATCH(('Ada Roe', 'salary', 1234.5))\nVERIFY(d and s)",
    ),
    (
        "run -g odd.txt --separator ';' --columns 4,3,1 --header no --encoding utf-8 --skip-bad-lines --format json -",
        "m = SEARCH((None, 'orbits', 'Saturn'))\nANSWER(m)",
    ),
    ("check -g space.tsv --format json notes.md", ""),
    ("check -g space.tsv --format json --strict -", "Europa was discovered by Galileo Galilei."),
    ("eval -g space.tsv --format json --input claims.jsonl", ""),
    ("eval -g space.tsv --format json --input questions.jsonl --limit 1 --ignore-entities", ""),
    ("index space.tsv rivers.ttl --memory 100M --output both.pgr --format json", ""),
    ("info -g space.pgr --format json --limit 2", ""),
    ("info -g rivers.ttl --format json", ""),
    ("show -g space.pgr --format json 'neil armstrong'", ""),
]

# The replies to these are in `replies.sqlite`, which the release wrote.
CHAT_COMMANDS = [
    ("verify --method paper --input paper.jsonl", ""),
    ("ask --method paper 'What circles [Jupiter]?'", ""),
    ("run --method paper -", "r = MATCH(('Io', 'circles', 'Jupiter'))\nVERIFY(r)"),
    ("eval --method claim-only --input paper.jsonl", ""),
    ("verify --method paper --prompts prompts 'Titan circles Saturn.' --entity Titan", ""),
]

ROUTES = [
    ("/v1/verify", {"id": 3, "claim": "He was born in Klushino.", "entities": ["Neil Armstrong"]}),
    ("/v1/verify?drawing=true", {"claim": "Titan orbits Jupiter."}),
    ("/v1/verify", {}),
    ("/v1/ask", {"question": "Who discovered Titan?"}),
    ("/v1/run", {"program": COUNT}),
    ("/v1/run", {"program": "VERIFY(nothing)"}),
    ("/v1/check", {"document": "Titan orbits Saturn. Io orbits Saturn."}),
    ("/v1/batch", {"rows": [{"claim": "Io orbits Jupiter."}, {"question": "Who discovered Io?"}, {}]}),
    ("/v1/entities?name=titan&limit=1&facts=5", None),
    ("/v1/examples", None),
    ("/v1/health", None),
    ("/v1/absent", None),
]

TOOLS = [
    ("verify", {"claim": "He was born in Klushino.", "entities": ["Yuri Gagarin"]}),
    ("check", {"document": "Titan orbits Saturn. Io orbits Saturn."}),
    ("ask", {"question": "Who discovered Titan?"}),
    ("run", {"program": COUNT}),
    ("run", {"program": "VERIFY(nothing)"}),
    ("find_entity", {"name": "gagarin", "limit": 1, "facts": 5}),
]


class Pgr:
    """One binary, which is run in a copy of `files/`."""

    def __init__(self, binary: str, folder: Path) -> None:
        self.binary = binary
        self.folder = folder
        self.environment = {**os.environ, "PGR_CACHE_DIR": str(folder / "cache")}

    def start(self, line: str) -> subprocess.Popen[str]:
        pipe = subprocess.PIPE
        arguments = [self.binary, *shlex.split(line)]
        return subprocess.Popen(
            arguments, cwd=self.folder, env=self.environment, stdin=pipe, stdout=pipe, stderr=pipe, encoding="utf-8"
        )

    def run(self, line: str, stdin: str = "") -> tuple[int, str]:
        process = self.start(line)
        printed, _ = process.communicate(stdin)
        return process.returncode, printed

    def command(self, line: str, stdin: str) -> dict[str, Any]:
        status, printed = self.run(line, stdin)
        lines = printed.splitlines(keepends=True)
        rows = csv.DictReader(lines) if "--format csv" in line else map(json.loads, lines)
        return {"status": status, "printed": list(rows)}

    def chat_command(self, line: str, stdin: str, url: str, flags: str = "") -> dict[str, Any]:
        chat = f"--llm-url {url} --llm-model scripted --llm-cache replies.sqlite {flags}"
        return self.command(f"{line} -g space.tsv --format json {chat}", stdin)

    @contextlib.contextmanager
    def running(self, line: str) -> Iterator[subprocess.Popen[str]]:
        with self.start(line) as process:
            try:
                yield process
            finally:
                process.kill()

    def routes(self) -> list[dict[str, Any]]:
        with self.running("serve -g space.pgr --listen 127.0.0.1:0 --token-file token.txt") as server:
            assert server.stderr
            url = server.stderr.readline().split()[-1].rstrip("/")
            token = (self.folder / "token.txt").read_text().strip()
            return [request(url + path, body, token) for path, body in ROUTES]

    def tools(self) -> list[dict[str, Any]]:
        with self.running("mcp -g space.pgr") as server:

            def send(message: dict[str, Any]) -> Any:
                assert server.stdin and server.stdout
                print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
                return json.loads(server.stdout.readline())["result"] if "id" in message else None

            hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}}
            send({"id": 0, "method": "initialize", "params": hello})
            send({"method": "notifications/initialized"})
            results = [
                send({"id": number, "method": "tools/call", "params": {"name": name, "arguments": arguments}})
                for number, (name, arguments) in enumerate(TOOLS, 1)
            ]
            return [{"isError": own.get("isError", False), "content": own["structuredContent"]} for own in results]


def request(url: str, body: object, token: str) -> dict[str, Any]:
    data = None if body is None else json.dumps(body).encode()
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        reply = direct.open(urllib.request.Request(url, data, {"Authorization": f"Bearer {token}"}))
    except urllib.error.HTTPError as failure:
        reply = failure
    with reply:
        return {"status": reply.status, "body": json.load(reply)}
