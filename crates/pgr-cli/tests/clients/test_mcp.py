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
        assert {name: tool.input_schema["required"] for name, tool in tools.items()} == {
            "verify": ["claim"],
            "check": ["document"],
            "ask": ["question"],
            "run": ["program"],
            "find_entity": ["name"],
        }

        printed = subprocess.run([PGR, "verify", *GRAPH, "--format", "json", FALSE], capture_output=True).stdout
        assert await call(client, "verify", claim=FALSE) == json.loads(printed)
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
