"""Image files: what they are, and reading exactly the bytes that were approved."""

import hashlib
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any, BinaryIO

from deskhand.publishing.destination import Upload
from deskhand.toolkit import Refusal
from deskhand.writing.images import media_type_of
from deskhand.writing.shelf import Shelf

_BLOCK = 2**18


@dataclass(frozen=True)
class ImageFile:
    shelf: Shelf
    path: str
    size: int
    media_type: str | None
    """`None` if it is no image at all."""
    digest: str
    block_digests: tuple[bytes, ...]

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name

    @property
    def changed(self) -> Refusal:
        problem = f"The image {self.path} has changed meanwhile, so it was not sent."
        return Refusal("stale", problem, "Try again.", sent=False)

    @contextmanager
    def opened(self) -> Iterator[BinaryIO]:
        try:
            file = self.shelf.open(self.path)
        except OSError:
            raise self.changed from None
        with file:
            yield io.BufferedReader(_Checked(file, self))


def measure(shelf: Shelf, path: str) -> ImageFile:
    """May raise `OSError`."""
    whole, blocks, size, media_type = hashlib.sha256(), [], 0, None
    with shelf.open(path) as file:
        while block := file.read(_BLOCK):
            media_type = media_type if size else media_type_of(block)
            whole.update(block)
            blocks.append(hashlib.sha256(block).digest())
            size += len(block)
    return ImageFile(shelf, path, size, media_type, whole.hexdigest(), tuple(blocks))


def stand_in_for(digest: str) -> Upload:
    """Holds an image's place in a post until it has a real id and address."""
    return Upload(digest, f"https://{digest}.invalid/")


def in_words(size: int) -> str:
    return f"{size / 1e6:,.1f} MB" if size >= 1e6 else f"{max(round(size / 1e3), 1)} KB"


class _Checked(io.RawIOBase):
    """Each block is checked before any of it is given out, so no byte leaves that was not approved."""

    def __init__(self, file: BinaryIO, image: ImageFile) -> None:
        self._file = file
        self._image = image
        self._position = 0
        self._held = (-1, b"")

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        self._position = offset + (0, self._position, self._image.size)[whence]
        return self._position

    def readinto(self, buffer: Any, /) -> int:
        if self._position >= self._image.size:
            return 0
        index, start = divmod(self._position, _BLOCK)
        if self._held[0] != index:
            self._file.seek(index * _BLOCK)
            block = self._file.read(_BLOCK)
            if hashlib.sha256(block).digest() != self._image.block_digests[index]:
                raise self._image.changed
            self._held = index, block
        piece = self._held[1][start : start + len(buffer)]
        buffer[: len(piece)] = piece
        self._position += len(piece)
        return len(piece)
