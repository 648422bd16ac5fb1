"""The OpenAPI document is valid, and describes what `pgr serve` sends."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any
from urllib.request import urlopen

from jsonschema import validate
from openapi_spec_validator import validate as validate_document

SPACE = Path(__file__).parents[4] / "examples" / "space.tsv"
BODIES: dict[str, object] = {
    "/v1/verify": {"claim": "Apollo 11 had four crew members and kept bees."},
    "/v1/ask": {"id": "q", "question": "Who discovered Titan?"},
    "/v1/run": {"program": "r = MATCH('Titan', 'orbits', 'Mars')\nVERIFY(r)"},
    "/v1/check": {"document": "Titan orbits Saturn. Does it?"},
    "/v1/batch": {"rows": [{"claim": ""}, {"question": "How many moons orbit Mars?"}]},
}


def fetch(url: str, body: object = None) -> Any:
    with urlopen(url, None if body is None else json.dumps(body).encode()) as response:
        return json.load(response)


def test_each_route_keeps_to_its_schema() -> None:
    command = [os.environ.get("PGR", "pgr"), "serve", "--graph", str(SPACE), "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            origin = server.stderr.readline().split()[-1].rstrip("/")
            document = fetch(f"{origin}/v1/openapi.json")
            validate_document(document)

            def check(value: object, part: Any) -> None:
                validate(value, {**part["content"]["application/json"]["schema"], "components": document["components"]})

            for path, methods in document["paths"].items():
                [operation] = methods.values()
                if "requestBody" in operation:
                    check(BODIES[path], operation["requestBody"])
                check(fetch(f"{origin}{path}?drawing=true&name=Titan", BODIES.get(path)), operation["responses"]["200"])
        finally:
            server.terminate()
