"""Image files: what they are, and reading exactly the bytes that were approved."""

import hashlib
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO

from deskhand.toolkit import Refusal

_BLOCK = 2**18
_SIGNATURES = {
    "image/png": rb"\x89PNG\r\n\x1a\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"RIFF....WEBP",
    "image/avif": rb"....ftypavi[fs]",
    "image/heic": rb"....ftyp(?:hei[cx]|mif1)",
    "image/tiff": rb"II\*\0|MM\0\*",
    "image/bmp": rb"BM....\0\0\0\0",
    "image/svg+xml": rb"[\xef\xbb\xbf\s]*+(?=<).{0,2000}?<svg[\s>]",
}


@dataclass(frozen=True)
class ImageFile:
    path: str
    """Within the drafts folder."""
    place: Path
    size: int
    media_type: str | None
    """`None` if it is no image at all."""
    digest: str
    block_digests: tuple[bytes, ...]

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name

    @property
    def stand_in(self) -> str:
        """An address that holds the image's place in a page until it has a real one."""
        return f"https://{self.digest}.invalid/"

    @property
    def changed(self) -> Refusal:
        problem = f"The image {self.path} has changed since it was approved, so it was not sent."
        return Refusal("stale", problem, "Publish again for a new preview.", sent=False)

    @contextmanager
    def opened(self) -> Iterator[BinaryIO]:
        try:
            file = self.place.open("rb")
        except OSError:
            raise self.changed from None
        with file:
            yield io.BufferedReader(_Checked(file, self))


def measure(path: str, place: Path) -> ImageFile:
    """May raise `OSError`."""
    whole, blocks, size, media_type = hashlib.sha256(), [], 0, None
    if not place.is_file():  # Opening a pipe would wait for ever.
        return ImageFile(path, place, 0, None, "", ())
    with place.open("rb") as file:
        while block := file.read(_BLOCK):
            media_type = media_type if size else _type_of(block)
            whole.update(block)
            blocks.append(hashlib.sha256(block).digest())
            size += len(block)
    return ImageFile(path, place, size, media_type, whole.hexdigest(), tuple(blocks))


def in_words(size: int) -> str:
    return f"{size / 1e6:,.1f} MB" if size >= 1e6 else f"{max(round(size / 1e3), 1)} KB"


def _type_of(start: bytes) -> str | None:
    return next((name for name, mark in _SIGNATURES.items() if re.match(mark, start, re.DOTALL)), None)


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
