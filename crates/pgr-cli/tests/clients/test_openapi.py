"""The OpenAPI document is valid, and describes what `pgr serve` sends."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any
from urllib.request import urlopen

import pytest
from jsonschema import ValidationError, validate
from openapi_spec_validator import validate as validate_document

SPACE = Path(__file__).parents[4] / "examples" / "space.tsv"
BIKES = [{"name": "Swift", "price": "$1299"}, {"name": "Heron", "price": "$850"}]
BODIES: dict[str, object] = {
    "/v1/verify": {"claim": "Apollo 11 had four crew members and kept bees."},
    "/v1/ask": {"id": "q", "question": "Who discovered Titan?"},
    "/v1/run": {"program": "r = MATCH('Titan', 'orbits', 'Mars')\nVERIFY(r)"},
    "/v1/check": {"document": "Titan orbits Saturn. Does it?"},
    "/v1/check/stream": {"text": "Titan orbits Mars. Does it?"},
    "/v1/entities": {"name": "Swift", "data": BIKES},
    "/v1/schema": {"data": BIKES},
    "/v1/batch": {"rows": [{"claim": ""}, {"question": "How many moons orbit Mars?"}]},
}


def fetch(url: str, body: object = None) -> list[Any]:
    with urlopen(url, None if body is None else json.dumps(body).encode()) as response:
        return [json.loads(line) for line in response]


def test_each_route_keeps_to_its_schema() -> None:
    command = [os.environ.get("PGR", "pgr"), "serve", "--graph", str(SPACE), "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            origin = server.stderr.readline().split()[-1].rstrip("/")
            [document] = fetch(f"{origin}/v1/openapi.json")
            validate_document(document)

            def check(value: object, part: Any) -> None:
                [content] = part["content"].values()
                validate(value, {**content["schema"], "components": document["components"]})

            for path, methods in document["paths"].items():
                for operation in methods.values():
                    body = BODIES[path] if "requestBody" in operation else None
                    if body:
                        check(body, operation["requestBody"])
                    for reply in fetch(f"{origin}{path}?drawing=true&name=Titan", body):
                        check(reply, operation["responses"]["200"])

            verified = document["paths"]["/v1/verify"]["post"]["responses"]["200"]
            [record] = fetch(f"{origin}/v1/verify?drawing=true", BODIES["/v1/verify"])
            assert (
                record.keys() - {"claim", "data_version"}
                <= document["components"]["schemas"]["Record"]["properties"].keys()
            )
            for wrong in [{"verdict": "true"}, {"evidence": [["a", "b"]]}, {"drawing": {}}, {"data_version": 1}]:
                with pytest.raises(ValidationError):
                    check(record | wrong, verified)
        finally:
            server.terminate()
