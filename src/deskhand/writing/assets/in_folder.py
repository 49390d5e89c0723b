"""The assets of a desk with a drafts folder."""

import errno
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import IO, BinaryIO

from deskhand.toolkit import new_id
from deskhand.writing.assets.base import Assets
from deskhand.writing.working_copy.disk.files import BadFile, Disk


class FolderAssets(Assets):
    """Unlike `Path`'s own, the tests in `os.path` take a name that is too long for one that is not there."""

    def __init__(self, disk: Disk) -> None:
        self._disk = disk

    def has(self, path: str) -> bool:
        return os.path.exists(self._disk.locate(path))  # noqa: PTH110

    def paths(self, *, at: str = "") -> list[str]:
        found = self._disk.walk(("",), at).files
        return [path for path, entry in found.items() if entry.is_file(follow_symlinks=False)]

    def others(self) -> list[str]:
        listing = self._disk.walk(("",))
        links = [path for path, entry in listing.files.items() if not entry.is_file(follow_symlinks=False)]
        links += listing.linked_folders
        return [*listing.problems, *(f"{path} is a link, or no ordinary file." for path in sorted(links))]

    def open(self, path: str) -> BinaryIO:
        place = self._disk.locate(path)
        if not os.path.isfile(place):  # noqa: PTH113 - Opening a pipe would wait for ever.
            raise FileNotFoundError(errno.ENOENT, "It is not a file")
        return place.open("rb")

    def add(self, path: str, content: IO[bytes]) -> bool:
        return self._disk.write(path, content, over=None, key=new_id("i"))

    def unlisted(self, folder: str) -> list[str]:
        found = []
        for place, folders, files in os.walk(self._disk.locate(folder)):
            path = Path(place).relative_to(self._disk.root).as_posix()
            found += [f"{path}/{name}" for name in (*folders, *files) if name.startswith(".")]
            found += [] if folders or files else [path]
            folders[:] = [name for name in folders if not name.startswith(".")]
        return [path for path in found if self._is_in_reach(path)]

    def move_all(self, folder: str, to: str, names: Iterable[str]) -> int:
        present = (name for name in names if self._disk.is_taken(f"{folder}/{name}"))
        stayed = sum(not self._disk.move(f"{folder}/{name}", f"{to}/{name}") for name in present)
        old, new = self._disk.locate(folder), self._disk.locate(to)
        with suppress(OSError):
            if old.samefile(new):  # Where names ignore case, it still has its old one.
                old.rename(new)
                return stayed
        for place, _, _ in os.walk(old, topdown=False):
            with suppress(OSError):  # It is not empty.
                Path(place).rmdir()
        return stayed

    def _is_in_reach(self, path: str) -> bool:
        try:
            return path.isprintable() and bool(self._disk.locate(path))
        except BadFile:
            return False
