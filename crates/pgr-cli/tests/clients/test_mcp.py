"""`pgr mcp`, through the protocol's official client."""

import asyncio
import json
import os
import subprocess
from pathlib import Path
from typing import Any

import pytest
from mcp import Client, MCPError, StdioServerParameters
from mcp.types import TextContent

PGR = os.environ.get("PGR", "pgr")
GRAPH = ["--graph", str(Path(__file__).parents[4] / "examples" / "space.tsv")]
FALSE = "Neil Armstrong was born in Klushino."


async def call(client: Client, tool: str, *, fails: bool = False, **arguments: object) -> Any:
    result = await client.call_tool(tool, arguments)
    [text] = result.content
    assert isinstance(text, TextContent)
    assert (result.is_error, json.loads(text.text)) == (fails, result.structured_content)
    return result.structured_content


async def use_each_tool(mode: str) -> None:
    server = StdioServerParameters(command=PGR, args=["mcp", *GRAPH], env=dict(os.environ))
    async with Client(server, mode=mode) as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert {name: tool.input_schema.get("required", []) for name, tool in tools.items()} == {
            "verify": ["claim"],
            "check": ["document"],
            "ask": ["question"],
            "run": ["program"],
            "find_entity": ["name"],
            "schema": [],
        }

        printed = subprocess.run([PGR, "verify", *GRAPH, "--format", "json", FALSE], capture_output=True).stdout
        schema = await call(client, "schema")
        assert "orbits" in [relation["spelling"] for relation in schema["relations"]]
        version = {"data_version": schema["data_version"]}
        assert await call(client, "verify", claim=FALSE) == json.loads(printed) | version
        assert (await call(client, "ask", question="Who discovered Titan?"))["answers"] == ["Christiaan Huygens"]
        checked = await call(client, "check", document=f"Titan orbits Saturn.\n\n{FALSE}")
        assert [(record["line"], record["verdict"]) for record in checked["records"]] == [
            (1, "supported"),
            (3, "refuted"),
        ]
        answer = await call(client, "check", question="What is Io?", document="It orbits Mars.")
        assert answer["records"][0]["findings"][0]["actual"] == "Jupiter"

        [entity] = (await call(client, "find_entity", name="armstrong"))["entities"]
        program = f"r = MATCH({tuple(entity['facts'][0])})\nVERIFY(r)"
        assert (await call(client, "run", program=program))["verdict"] == "supported"
        example = (tools["run"].description or "").rpartition(":\n")[2]
        assert "VERIFY(child and not born)" in (await call(client, "run", program=example))["program"]

        assert "line 1" in (await call(client, "run", program="import os", fails=True))["error"]
        assert "claim" in (await call(client, "verify", fails=True))["error"]
        assert "limit" in (await call(client, "find_entity", name="Io", limit=-1, fails=True))["error"]
        with pytest.raises(MCPError, match="no such tool"):
            await client.call_tool("forget", {})


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_each_tool(mode: str) -> None:
    asyncio.run(use_each_tool(mode))


def test_the_server_ends_with_its_input() -> None:
    ran = subprocess.run([PGR, "mcp", *GRAPH], input=b"", capture_output=True)
    assert (ran.returncode, ran.stdout) == (0, b"")


def test_a_server_without_a_graph_takes_each_calls_data() -> None:
    async def use() -> None:
        async with Client(StdioServerParameters(command=PGR, args=["mcp"], env=dict(os.environ))) as client:
            data = {"name": "bikes.csv", "content": "name,price\nSwift,$1299\nHeron,$850\n"}
            report = await call(client, "check", document="The Swift costs $1299.", data=data)
            assert (report["score"], report["data_version"]) == (1, "request")
            [table] = (await call(client, "schema", data=data))["tables"]
            assert [(column["title"], column["type"]) for column in table["columns"]][1] == ("price", "quantity")
            assert "--graph" in (await call(client, "check", document="Hello.", fails=True))["error"]

    asyncio.run(use())


def test_the_server_follows_its_file(tmp_path: Path) -> None:
    facts = tmp_path / "facts.tsv"
    facts.write_text("Io\torbits\tMars\n")

    async def use() -> None:
        server = StdioServerParameters(command=PGR, args=["mcp", "--graph", str(facts)], env=dict(os.environ))
        async with Client(server) as client:
            old = new = await call(client, "find_entity", name="Io")
            facts.write_text("Io\torbits\tJupiter\n")
            while new["data_version"] == old["data_version"]:
                await asyncio.sleep(0.05)
                new = await call(client, "find_entity", name="Io")
            assert new["entities"][0]["facts"] == [["Io", "orbits", "Jupiter"]]
            facts.write_text("")
            while "data_problem" not in (kept := await call(client, "find_entity", name="Io")):
                await asyncio.sleep(0.05)
            assert kept["entities"] == new["entities"]

    asyncio.run(asyncio.wait_for(use(), 120))


def test_each_bad_request_is_answered_with_its_id() -> None:
    ping = b'{"jsonrpc": "2.0", "id": 9, "method": "ping"}'
    cases = [
        (b'{"jsonrpc": "2.0", "id": 1, "meth', (None, -32700)),
        (b"\xff", (None, -32700)),
        (b'{"jsonrpc": "2.0", "id": 2}', (2, -32600)),
        (b'{"id": "three", "method": "ping"}', ("three", -32600)),
        (b'{"jsonrpc": "2.0", "id": {}, "method": "ping"}', (None, -32600)),
        (b"[%s]" % ping, (None, -32600)),
        (b'{"jsonrpc": "2.0", "id": 4, "method": "tools/call", "params": 7}', (4, -32602)),
        (b'{"jsonrpc": "2.0", "id": 5, "method": "ping", "params": "%s"}' % (b"x" * (16 << 20)), (5, -32600)),
        (b'{"jsonrpc": "2.0", "method": "notifications/unheard", "params": 7}', None),
        (b'{"jsonrpc": "2.0", "id": null, "error": {"code": -32700, "message": "an echo"}}', None),
        (b"", None),
        (ping, (9, None)),
    ]
    ran = subprocess.run([PGR, "mcp", *GRAPH], input=b"\n".join(line for line, _ in cases), capture_output=True)
    replies = [json.loads(line) for line in ran.stdout.splitlines()]
    assert [(reply["id"], reply.get("error", {}).get("code")) for reply in replies] == [
        expected for _, expected in cases if expected
    ]
