"""Clients of `pgr serve`, on bare sockets so that they take little of the processor."""

import asyncio
import json
from collections.abc import Iterator


def _request(port: int, claim: str) -> bytes:
    body = json.dumps({"claim": claim}).encode()
    head = f"POST /v1/verify HTTP/1.1\r\nhost: 127.0.0.1:{port}\r\ncontent-type: application/json\r\n"
    return f"{head}content-length: {len(body)}\r\n\r\n".encode() + body


async def _client(port: int, claims: Iterator[str]) -> int:
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    failures = 0
    for claim in claims:
        writer.write(_request(port, claim))
        head = await reader.readuntil(b"\r\n\r\n")
        await reader.readexactly(int(head.split(b"content-length: ")[1].split(b"\r\n")[0]))
        failures += not head.startswith(b"HTTP/1.1 200")
    writer.close()
    return failures


def failures_of(port: int, claims: list[str], clients: int) -> int:
    """Sends each claim once, each client waiting for its reply before it sends another."""

    async def everyone() -> int:
        waiting = iter(claims)
        return sum(await asyncio.gather(*(_client(port, waiting) for _ in range(clients))))

    return asyncio.run(everyone())
