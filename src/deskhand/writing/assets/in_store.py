"""The assets of a hosted desk, and another desk's images of undone imports.

An image is stored in blocks, so that none has to be in memory whole.
"""

import errno
import io
import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from typing import IO, BinaryIO

from deskhand.settings.private_folders import is_private, key_of, private_keys
from deskhand.toolkit import Record, Refusal, Table, Transaction
from deskhand.writing.assets.base import Assets
from deskhand.writing.assets.block_stream import BlockStream
from deskhand.writing.drafts import DRAFTS, live
from deskhand.writing.working_copy.disk.files import out_of_reach

MAX_BYTES_A_DESK = 2**30

_BLOCK_BYTES = 2**19

Begin = Callable[[], AbstractContextManager[Transaction]]


class ImageRecord(Record):
    """Its content never changes, so its blocks may be read in different transactions."""

    path: str
    size: int


class ImageChunk(Record):
    """Its id is the image's and its own number."""

    content: bytes


IMAGES = Table(ImageRecord, name="images", history="operational", noun="image", unique=[["path"]])
BLOCKS = Table(ImageChunk, name="image_blocks", history="operational")


class StoredAssets(Assets):
    def __init__(self, read: Begin, write: Begin, *, for_agent: bool = False) -> None:
        self._read = read
        self._write = write
        self._for_agent = for_agent

    def has(self, path: str) -> bool:
        with self._read() as tx:
            self._require_in_reach(tx, path)
            return _has(tx, path)

    def paths(self, *, at: str = "") -> list[str]:
        key = key_of(at) if at else ""
        with self._read() as tx:
            is_there = (DRAFTS.c.path_key + "/").startswith(key, autoescape=True)
            rows = [row for row in tx.values(IMAGES, ["path"]) if key_of(row.path).startswith(key)]
            rows += tx.values(DRAFTS, ["path"], live(), is_there)
            return [row.path for row in rows if not self._hides(tx, row.path)]

    def others(self) -> list[str]:
        return []

    def open(self, path: str) -> BinaryIO:
        with self._read() as tx:
            self._require_in_reach(tx, path)
            found = tx.find(IMAGES, path=path)
        if not found:
            raise FileNotFoundError(errno.ENOENT, "It is not an image")
        return io.BufferedReader(BlockStream(partial(self._block, found[0]), _BLOCK_BYTES, found[0].size))

    def add(self, path: str, content: IO[bytes]) -> bool:
        with self._write() as tx:
            self._require_in_reach(tx, path)
            if _has(tx, path):
                return False
            room = MAX_BYTES_A_DESK - sum(row.size for row in tx.values(IMAGES, ["size"]))
            image_id, size = IMAGES.new_id(), 0
            while block := _next_block(content):
                block_id, size = _block_id(image_id, size // _BLOCK_BYTES), size + len(block)
                if size > room:
                    problem = f"A hosted desk holds at most {MAX_BYTES_A_DESK // 2**20:,} MB of images."
                    next_step = (
                        "Link to one on the web, or erase old drafts from the trash, with their images."
                    )
                    raise Refusal("too_large", problem, next_step, limit=MAX_BYTES_A_DESK)
                tx.insert(BLOCKS, ImageChunk(id=block_id, content=block))
                tx.let_go(BLOCKS, block_id)
            tx.insert(IMAGES, ImageRecord(id=image_id, path=path, size=size))
        return True

    def unlisted(self, folder: str) -> list[str]:
        return []

    def move_all(self, folder: str, to: str, names: Iterable[str]) -> int:
        stayed = 0
        with self._write() as tx:
            for name in names:
                for image in tx.find(IMAGES, path=f"{folder}/{name}"):
                    if _has(tx, f"{to}/{name}"):
                        stayed += 1
                    else:
                        tx.update(IMAGES, image.id, path=f"{to}/{name}")
        return stayed

    def _hides(self, tx: Transaction, path: str) -> bool:
        return self._for_agent and is_private(path, private_keys(tx))

    def _require_in_reach(self, tx: Transaction, path: str) -> None:
        """Whether or not there is such an image, so that the answer tells nothing."""
        if self._hides(tx, path):
            raise out_of_reach(path)

    def _block(self, image: ImageRecord, number: int) -> bytes:
        with self._read() as tx:
            block = tx.get(BLOCKS, _block_id(image.id, number))
        if block is None or len(block.content) != _block_size(image, number):
            raise FileNotFoundError(errno.ENOENT, "Some of it is lost, or it has been erased")
        return block.content


def damaged_images(tx: Transaction) -> Iterator[str]:
    """A sentence for each. Images are not journaled, so no replay would miss one."""
    unclaimed = {row.id for row in tx.values(BLOCKS, ["id"])}
    for image in tx.find(IMAGES, order_by=[IMAGES.c.path]):
        is_whole = True
        for number in _block_numbers(image):
            unclaimed.discard(block_id := _block_id(image.id, number))
            sizes = [len(row.content) for row in tx.values(BLOCKS, ["content"], id=block_id)]
            is_whole &= sizes == [_block_size(image, number)]
        if not is_whole:
            yield f"The image {image.path} has lost some of its content."
    for image_id in sorted({block_id.partition(".")[0] for block_id in unclaimed}):
        yield f"The record of the image {image_id} is lost, or tells of less content than is stored."


def erase_image(tx: Transaction, image: ImageRecord) -> None:
    for number in _block_numbers(image):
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


def _block_numbers(image: ImageRecord) -> range:
    return range(math.ceil(image.size / _BLOCK_BYTES))


def _block_size(image: ImageRecord, number: int) -> int:
    return min(image.size - number * _BLOCK_BYTES, _BLOCK_BYTES)


def _block_id(image_id: str, number: int) -> str:
    return f"{image_id}.{number}"
