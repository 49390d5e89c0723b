"""Standard input and output as the wire, with nothing else on it."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import anyio
from mcp.server import Server
from mcp.server.stdio import stdio_server


class _Wire(anyio.AsyncFile[str]):
    """Writes at once. By default each write and each flush goes to a thread, which takes longer than a call.

    A write blocks only while the client is not reading, and then there is nobody else to serve.
    """

    async def write(self, text: Any) -> int:
        return self.wrapped.write(text)

    async def flush(self) -> None:
        self.wrapped.flush()


async def serve_stdio(server: Server[Any]) -> None:
    with _claim_standard_output() as wire:
        async with stdio_server(stdout=wire) as (reader, writer):
            await server.run(reader, writer, server.create_initialization_options())


@contextmanager
def _claim_standard_output() -> Iterator[_Wire]:
    """Meanwhile, whatever any code or child process prints goes to standard error."""
    sys.stdout.flush()
    with os.fdopen(os.dup(1), "w", encoding="utf-8", newline="\n") as wire:
        os.dup2(2, 1)
        try:
            yield _Wire(wire)
        finally:
            sys.stdout.flush()
            os.dup2(wire.fileno(), 1)
