"""Records what a released binary gives: `python record.py PATH_TO_PGR`, with a binary built from commit 3720f54.

It writes `results.jsonl`, and the indexes, prompts and reply cache in `files/`.
"""

import json
import re
import shutil
import sys
import tempfile
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from calls import CHAT_COMMANDS, COMMANDS, HERE, ROUTES, TOOLS, Pgr

WRITTEN = ["space.pgr", "rivers.pgr", "replies.sqlite", "prompts/paper-claim.txt", "prompts/llm-settle.txt"]
SUBCOMMANDS = "verify ask run check serve mcp eval index info show prompts completions".split()
# A value for each flag that takes neither any text nor the number 1.
VALUES = {"--columns": "1,2,3", "--header": "yes", "--memory": "1G", "--listen": "127.0.0.1:0"}

PROGRAMS = {
    "Titan circles": "result_1 = MATCH(('Titan', 'circles', 'Saturn'))\npredicted = VERIFY(result_1)",
    "Vostok 1 was": "entity_1 = SEARCH(('Vostok 1', 'led by', None))\n"
    "result_1 = MATCH((entity_1, 'from', 'Wapakoneta'))\npredicted = VERIFY(result_1)",
    "What circles": "entity_1 = SEARCH((None, 'circles', 'Jupiter'))\npredicted = ANSWER(entity_1)",
}


class ScriptedModel(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        task, stops = request["messages"][-1]["content"].split("\n\n")[-1], request["stop"]
        if "return predicted" in stops:
            reply = next(program for words, program in PROGRAMS.items() if words in task)
        elif "\nTriples:" in stops:
            reply = json.dumps(json.loads(re.findall("Triples: (.*)", task)[-1])[:1])
        else:
            reply = '["Vostok 1", "Wapakoneta"]' if "\nText:" in stops else "True"
        self.send_response(200)
        self.end_headers()
        choice = {"message": {"content": reply}, "finish_reason": "stop"}
        self.wfile.write(json.dumps({"choices": [choice]}).encode())


def flags(pgr: Pgr, subcommand: str) -> Iterator[str]:
    """Each flag in the help, by both of its names, and with each value that it lists."""
    for entry in re.split(r"\n +(?=-\w, --|--\w\S*(?: <|  ))", pgr.run(f"{subcommand} -h")[1])[1:]:
        [(short, name, value)] = re.findall(r"\A(?:(-\w), )?(--\S+)( <)?", entry)
        listed = re.findall(r"possible values: (.*?)]", " ".join(entry.split()))
        values = listed[0].split(", ") if listed else [VALUES.get(name, "1") if value else ""]
        yield from (f"{name} {own}".strip() for own in values)
        if short:
            yield f"{short} {values[0]}".strip()


def results(pgr: Pgr, url: str) -> Iterator[tuple[str, object]]:
    for name in ("space.tsv", "rivers.ttl"):
        pgr.run(f"index {name} --output {Path(name).stem}.pgr")
    pgr.run("prompts prompts")
    yield "url", url
    yield from ((f"flags of {name}", list(flags(pgr, name))) for name in SUBCOMMANDS)
    yield from ((line + stdin, pgr.command(line, stdin)) for line, stdin in COMMANDS)
    for line, stdin in CHAT_COMMANDS:
        # The first run fills the cache, and the second is the replay that a later release must give too.
        pgr.chat_command(line, stdin, url)
        yield line + stdin, pgr.chat_command(line, stdin, url, "--max-calls 0")
    yield from zip(map(json.dumps, [*ROUTES, *TOOLS]), pgr.routes() + pgr.tools(), strict=True)


def main() -> None:
    model = HTTPServer(("127.0.0.1", 0), ScriptedModel)
    threading.Thread(target=model.serve_forever, daemon=True).start()
    for name in WRITTEN:
        (HERE / "files" / name).unlink(missing_ok=True)
    with tempfile.TemporaryDirectory() as temporary:
        folder = shutil.copytree(HERE / "files", Path(temporary) / "files")
        found = results(Pgr(str(Path(sys.argv[1]).resolve()), folder), f"http://127.0.0.1:{model.server_port}/v1")
        (HERE / "results.jsonl").write_text("".join(json.dumps(pair) + "\n" for pair in found))
        (HERE / "files" / "prompts").mkdir(exist_ok=True)
        for name in WRITTEN:
            shutil.copy(folder / name, HERE / "files" / name)


if __name__ == "__main__":
    main()
