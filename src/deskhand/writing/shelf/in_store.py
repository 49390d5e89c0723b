"""The shelf of a hosted desk. An image is stored in blocks, so that none has to be in memory whole."""

import errno
import io
import math
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from typing import IO, BinaryIO

from deskhand.toolkit import Record, Refusal, Table, Transaction
from deskhand.writing.drafts import DRAFTS
from deskhand.writing.shelf.block_stream import BlockStream
from deskhand.writing.shelf.shelf import Shelf

MOST_BYTES_A_DESK = 2**30

_BLOCK_BYTES = 2**19

Begin = Callable[[], AbstractContextManager[Transaction]]


class StoredImage(Record):
    """Never changed once it is stored, so its blocks may be read in different transactions."""

    path: str
    size: int


class Block(Record):
    """Its id is the image's and its own number."""

    content: bytes


IMAGES = Table(StoredImage, name="images", history="operational", noun="image", unique=[["path"]])
BLOCKS = Table(Block, name="image_blocks", history="operational")


class StoredShelf(Shelf):
    def __init__(self, read: Begin, write: Begin) -> None:
        self._read = read
        self._write = write

    def has(self, path: str) -> bool:
        with self._read() as tx:
            return _has(tx, path)

    def paths(self) -> list[str]:
        with self._read() as tx:
            rows = [*tx.values(IMAGES, ["path"]), *tx.values(DRAFTS, ["path"], trashed=False)]
        return [row.path for row in rows]

    def open(self, path: str) -> BinaryIO:
        with self._read() as tx:
            found = tx.find(IMAGES, path=path)
        if not found:
            raise FileNotFoundError(errno.ENOENT, "It is not an image")
        return io.BufferedReader(BlockStream(partial(self._block, found[0].id), _BLOCK_BYTES, found[0].size))

    def add(self, path: str, content: IO[bytes]) -> bool:
        with self._write() as tx:
            if _has(tx, path):
                return False
            room = MOST_BYTES_A_DESK - sum(row.size for row in tx.values(IMAGES, ["size"]))
            image_id, size = IMAGES.new_id(), 0
            while block := _next_block(content):
                block_id, size = _block_id(image_id, size // _BLOCK_BYTES), size + len(block)
                if size > room:
                    problem = f"A hosted desk holds at most {MOST_BYTES_A_DESK // 2**20:,} MB of images."
                    next_step = (
                        "Link to one on the web, or erase old drafts from the trash, with their images."
                    )
                    raise Refusal("too_large", problem, next_step, limit=MOST_BYTES_A_DESK)
                tx.insert(BLOCKS, Block(id=block_id, content=block))
                tx.let_go(BLOCKS, block_id)
            tx.insert(IMAGES, StoredImage(id=image_id, path=path, size=size))
        return True

    def _block(self, image_id: str, number: int) -> bytes:
        with self._read() as tx:
            block = tx.get(BLOCKS, _block_id(image_id, number))
        if block is None:
            raise FileNotFoundError(errno.ENOENT, "It has been erased")
        return block.content


def erase_image(tx: Transaction, image: StoredImage) -> None:
    for number in range(math.ceil(image.size / _BLOCK_BYTES)):
        tx.delete(BLOCKS, block_id := _block_id(image.id, number))
        tx.let_go(BLOCKS, block_id)
    tx.delete(IMAGES, image.id)


def _has(tx: Transaction, path: str) -> bool:
    return bool(tx.count(IMAGES, path=path) or tx.count(DRAFTS, live_path=path))


def _next_block(content: IO[bytes]) -> bytes:
    """A stream may give less than it is asked for, and only the last block may be short."""
    block = b""
    while len(block) < _BLOCK_BYTES and (more := content.read(_BLOCK_BYTES - len(block))):
        block += more
    return block


def _block_id(image_id: str, number: int) -> str:
    return f"{image_id}.{number}"
