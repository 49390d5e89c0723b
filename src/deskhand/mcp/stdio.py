"""Standard input and output as the transport, with nothing else on it."""

import asyncio
import os
import stat
import sys
import threading
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import IO, Any, Self

import anyio
from mcp.server import Server
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

_CHUNK_BYTES = 2**16


class _Stream(anyio.AsyncFile[str]):
    """By default each read, write and flush is handed to a thread, which takes longer than a call does.

    A write blocks only while the client is not reading, and then there is nobody else to serve.
    """

    async def __aiter__(self) -> AsyncIterator[str]:
        lines = asyncio.StreamReader(limit=sys.maxsize)
        with _feeding(lines, self.wrapped):
            while line := await lines.readline():
                yield line.decode(errors="replace")

    async def write(self, text: Any) -> int:
        return self.wrapped.write(text)

    async def flush(self) -> None:
        self.wrapped.flush()


@contextmanager
def _feeding(lines: asyncio.StreamReader, file: IO[str]) -> Iterator[None]:
    """Not by `connect_read_pipe`, which would make writes to the same socket or terminal non-blocking."""
    loop = asyncio.get_running_loop()

    def read() -> bytes:
        with suppress(OSError):
            return os.read(file.fileno(), _CHUNK_BYTES)
        return b""

    def feed(data: bytes) -> None:
        if data:
            lines.feed_data(data)
        else:
            lines.feed_eof()

    def read_all() -> None:
        with suppress(RuntimeError), file:  # The loop may have ended meanwhile.
            for data in chain(iter(read, b""), [b""]):
                loop.call_soon_threadsafe(feed, data)

    def read_some() -> None:
        if not (data := read()):
            loop.remove_reader(file)
        feed(data)

    kind = stat.S_IFMT(os.fstat(file.fileno()).st_mode)
    with ExitStack() as reading:
        # A thread costs a tenth of a call, but the loop can wait for nothing else.
        if os.name == "posix" and kind in (stat.S_IFIFO, stat.S_IFSOCK):
            was_blocking = os.get_blocking(file.fileno())
            loop.add_reader(reading.enter_context(file), read_some)
            os.set_blocking(file.fileno(), was_blocking)  # uvloop has changed it.
            reading.callback(loop.remove_reader, file)
        else:
            threading.Thread(target=read_all, daemon=True).start()
        yield


@dataclass
class _Answers:
    """Writes each message at once. The SDK's stream would first hand it to another task."""

    file: IO[str]

    async def send(self, item: SessionMessage, /) -> None:
        try:
            self.file.write(item.message.model_dump_json(by_alias=True, exclude_unset=True) + "\n")
            self.file.flush()
        except ConnectionError as error:
            raise anyio.BrokenResourceError from error

    async def aclose(self) -> None:
        pass

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        pass


async def serve_stdio(server: Server[Any]) -> None:
    with _claim_standard_input() as incoming, _claim_standard_output() as outgoing:
        async with stdio_server(_Stream(incoming), _Stream(outgoing)) as (reader, writer), writer:
            await server.run(reader, _Answers(outgoing), server.create_initialization_options())


@contextmanager
def _claim_standard_input() -> Iterator[IO[str]]:
    """Meanwhile, any code or child process that reads finds it empty. Whoever reads the file closes it."""
    original = os.dup(0)
    with Path(os.devnull).open("rb") as empty:
        os.dup2(empty.fileno(), 0)
    try:
        yield os.fdopen(os.dup(original), encoding="utf-8", errors="replace")
    finally:
        os.dup2(original, 0)
        os.close(original)


@contextmanager
def _claim_standard_output() -> Iterator[IO[str]]:
    """Meanwhile, whatever any code or child process prints goes to standard error."""
    sys.stdout.flush()
    with os.fdopen(os.dup(1), "w", encoding="utf-8", newline="\n") as stream:
        os.dup2(2, 1)
        try:
            yield stream
        finally:
            sys.stdout.flush()
            os.dup2(stream.fileno(), 1)
