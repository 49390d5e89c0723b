"""Putting a file in place whole: it is written under another name, flushed, and then renamed."""

import os
import shutil
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import suppress
from datetime import datetime
from io import FileIO
from itertools import islice
from pathlib import Path
from typing import IO, TypeVar

from deskhand.writing.working_copy.disk.attributes import copy_attributes
from deskhand.writing.working_copy.disk.hard_links import write_all

T = TypeVar("T")

_IN_A_SHARE, _SHARES_OPEN = 10, 10


class Staged:
    """The temporary file beside a target. Unless it has taken that place, leaving removes it."""

    def __init__(self, target: str, key: str, dated: datetime | None) -> None:
        """With the same `key`, the next attempt picks up the file that a crash left."""
        self._target, self._dated = target, dated
        self._temporary = f"{target.rpartition('/')[0]}/.deskhand-{key}.tmp"
        self._is_in_place = False
        try:
            self._stream = FileIO(self._temporary, "x")
        except FileExistsError:
            os.unlink(self._temporary)
            self._stream = FileIO(self._temporary, "x")

    def __enter__(self) -> "Staged":
        return self

    def __exit__(self, *_: object) -> None:
        if not self._is_in_place:
            with suppress(OSError):
                self._stream.close()
            with suppress(OSError):
                os.unlink(self._temporary)

    def fill(self, content: str | IO[bytes], *, is_replacing: bool) -> None:
        if is_replacing:
            copy_attributes(Path(self._target), Path(self._temporary))
        if isinstance(content, str):
            write_all(self._stream, content.encode())
        else:
            with open(self._stream.fileno(), "wb", closefd=False) as buffered:
                shutil.copyfileobj(content, buffered)

    def flush(self) -> None:
        os.fsync(self._stream.fileno())
        self._stream.close()
        set_date(self._temporary, self._dated)

    def put_in_place(self) -> None:
        os.replace(self._temporary, self._target)
        self._is_in_place = True


def flushed(files: Iterator[tuple[Staged, T]], flushers: Executor) -> Iterator[tuple[Staged, T]]:
    """Gives those that are on the disk, which flushes several at once while the next are being written."""
    begun: deque[Future[list[tuple[Staged, T]]]] = deque()
    while share := list(islice(files, _IN_A_SHARE)):
        begun.append(flushers.submit(_flush_each, share))
        if len(begun) > _SHARES_OPEN:
            yield from begun.popleft().result()
    for each in begun:
        yield from each.result()


def _flush_each(files: Iterable[tuple[Staged, T]]) -> list[tuple[Staged, T]]:
    done = []
    for staged, label in files:
        with suppress(OSError):
            staged.flush()
            done.append((staged, label))
    return done


def set_date(place: str, moment: datetime | None) -> None:
    if moment:
        os.utime(place, (moment.timestamp(),) * 2)


def flush_folder(place: str) -> None:
    """Make a rename or a removal outlast a power cut. Windows and some network drives cannot."""
    with suppress(OSError):
        descriptor = os.open(place, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
