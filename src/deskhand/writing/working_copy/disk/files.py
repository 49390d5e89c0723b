"""The files of one drafts folder. Paths are relative to it, and none is followed through a link."""

import hashlib
import io
import os
import posixpath
import stat
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import IO, NamedTuple

from deskhand.text.folding import name_key
from deskhand.toolkit import Refusal, invalid
from deskhand.writing.drafts import MAX_BYTES, digest_of
from deskhand.writing.paths import folders_around, stem_of
from deskhand.writing.working_copy.disk.hard_links import has_hard_links, overwrite, write_all
from deskhand.writing.working_copy.disk.listing import Listing, is_link, list_folder
from deskhand.writing.working_copy.disk.open_files import is_open_for_writing, looks_unfinished
from deskhand.writing.working_copy.disk.placeholders import holds_placeholders, is_evicted, real_name
from deskhand.writing.working_copy.disk.staging import Staged, flush_folder, flushed, set_date

# FAT keeps times to two seconds. A file newer than this can change again without its times showing it.
_SETTLES_IN_NS = 2_500_000_000
_FLUSHERS = 8


class BadFile(Refusal):
    """One file cannot be used. It is left as it is, and the rest of the folder goes on working."""


class Unwritable(BadFile):
    """A file could not be changed. Its draft can still be used, and the write stays owed."""


@dataclass(frozen=True)
class File:
    path: str
    text: str
    digest: str
    signature: str | None
    inode: str
    read_only: bool = False
    """Locked by itself. Where its folder is read-only too, a change waits as it does for a full disk."""
    modified: float | None = field(default=None, compare=False)

    def written_by(self, now: datetime) -> datetime:
        """When it was last written. A clock that was wrong may have left any time on it."""
        is_past = self.modified is not None and 0 < self.modified < now.timestamp()
        return datetime.fromtimestamp(self.modified or 0, UTC) if is_past else now


class Write(NamedTuple):
    """One file for `Disk.write_many`. The fields are those of `Disk.write`."""

    path: str
    text: str | IO[bytes]
    over: File | None
    key: str
    dated: datetime | None = None
    """The time that the file is to bear, if not the present."""


def signature_of(status: os.stat_result) -> str:
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}:{status.st_ino}"


def signature_at(place: os.DirEntry[str] | str) -> str | None:
    try:
        return signature_of(os.lstat(place))
    except OSError:
        return None


def has_signature(entry: os.DirEntry[str] | None, signature: str | None) -> bool:
    return entry is not None and signature is not None and signature == signature_at(entry)


class Disk:
    def __init__(self, root: Path, *, left_out: Path) -> None:
        self.root = root
        self._left_out = left_out
        self._may_hold_placeholders: Callable[[str], bool] = lambda folder: True

    @contextmanager
    def for_many_files(self) -> Iterator[None]:
        """Meanwhile each folder is listed once for placeholders, instead of six guesses for each file."""
        usual, self._may_hold_placeholders = self._may_hold_placeholders, cache(holds_placeholders)
        try:
            yield
        finally:
            self._may_hold_placeholders = usual

    def read(self, path: str) -> File | None:
        """`None` if there is no such file."""
        with self._reporting(path, "read"):
            try:
                place = self._place(path)
                status = os.stat(place)
                if not stat.S_ISREG(status.st_mode):
                    return None
                if status.st_size > MAX_BYTES:
                    problem = f"The file {path} is larger than {MAX_BYTES:,} bytes, and was left untouched."
                    raise BadFile("too_large", problem, "Split it.", field="draft", limit=MAX_BYTES)
                is_settled = time.time_ns() - max(status.st_mtime_ns, status.st_ctime_ns) > _SETTLES_IN_NS
                with io.FileIO(place) as stream:
                    content = stream.readall()
                is_locked = _is_read_only(status) and not _is_read_only(Path(place).parent.stat())
            except (FileNotFoundError, NotADirectoryError):
                if is_evicted(self.root, path):
                    raise _evicted(path) from None
                return None
        signature = signature_of(status) if is_settled else None
        digest = hashlib.sha256(content).hexdigest()
        return File(
            path,
            self.text_of(content, path),
            digest,
            signature,
            str(status.st_ino),
            is_locked,
            status.st_mtime,
        )

    def text_of(self, content: bytes, path: str) -> str:
        try:
            if b"\0" not in content:
                return content.decode("utf-8")
        except UnicodeDecodeError:
            pass
        problem = f"The file {path} is not UTF-8 text, and was left untouched."
        raise BadFile("invalid_arguments", problem, "Save it as UTF-8, with no NUL bytes.", field="draft")

    def require_finished(self, path: str) -> None:
        """Refuse a file that has changed, if another program is still writing it."""
        if self.is_half_written(path):
            raise _being_written(path)

    def is_half_written(self, path: str) -> bool:
        place = self.root / path
        is_open = is_open_for_writing(place, self.root)
        return looks_unfinished(place) if is_open is None else is_open

    def write(
        self, path: str, text: str | IO[bytes], *, over: File | None, key: str, dated: datetime | None = None
    ) -> bool:
        """Put the text in place atomically, unless the file is no longer `over`, or is there unexpectedly.

        `key` names the temporary file.
        """
        with self._reporting(path, "written", Unwritable), ExitStack() as stack:
            target = self._place(path)
            if over and isinstance(text, str) and has_hard_links(Path(target)):
                if is_free := self._may_replace(over):
                    overwrite(Path(target), text.encode())
                    set_date(target, dated)
                return is_free
            write = Write(path, text, over, key, dated)
            staged = self._stage(write, target, stack)
            staged.flush()
            if is_written := self._put_in_place(write, staged):
                self.flush_names([posixpath.dirname(path)])
        return is_written

    def write_many(self, writes: Iterable[Write]) -> list[Write]:
        """Gives those that were made, for `flush_names`. `write` can say what is wrong with the others."""
        made = []
        with ExitStack() as stack, ThreadPoolExecutor(_FLUSHERS) as flushers:
            for staged, write in flushed(self._stage_each(writes, stack), flushers):
                with suppress(OSError, BadFile):
                    made += [write] if self._put_in_place(write, staged) else []
        return made

    def flush_names(self, folders: Iterable[str]) -> None:
        for folder in folders:
            flush_folder(f"{self.root}/{folder}")

    def fill(self, texts: Mapping[str, str]) -> Iterator[tuple[str, os.stat_result]]:
        """Make many files that can be made again, with no flush. One that cannot be made is passed over.

        They are dated back, so that their signatures hold at once.
        """
        settled = time.time_ns() - _SETTLES_IN_NS
        folders = set()
        for path, text in texts.items():
            with suppress(OSError, BadFile):
                if (folder := path.rpartition("/")[0]) not in folders:
                    self.locate(path)
                    self._make_parents(path)
                    folders.add(folder)
                place = f"{self.root}/{path}"
                with open(place, "xb", buffering=0) as stream:
                    write_all(stream, text.encode())
                os.utime(place, ns=(settled, settled))
                yield path, os.lstat(place)

    def move(self, path: str, to: str, *, flushes_name: bool = True) -> bool:
        """Rename a file, unless another has that name."""
        with self._reporting(path, "moved", Unwritable):
            source, target = self._place(path), self._place(to)
            # Where names ignore case, a change of case alone finds the file itself in the way.
            if self.is_taken(to) and not (
                name_key(path) == name_key(to) and os.path.exists(target) and os.path.samefile(source, target)
            ):
                return False
            self._make_parents(to)
            os.replace(source, target)
            if flushes_name:
                self.flush_names([posixpath.dirname(to)])
        return True

    def remove(self, file: File) -> bool:
        """Delete a file, unless it has changed since it was read."""
        with self._reporting(file.path, "removed", Unwritable):
            if is_unchanged := self._may_replace(file):
                os.unlink(self._place(file.path))
                self.flush_names([posixpath.dirname(file.path)])
        return is_unchanged

    def remove_empty(self, folders: Iterable[str]) -> None:
        for folder in folders:
            with suppress(OSError, BadFile):  # Such as one that is not empty.
                os.rmdir(self._place(folder))

    def locate(self, path: str, field: str = "draft") -> Path:
        return Path(self._place(path, field))

    def _place(self, path: str, field: str = "draft") -> str:
        if ".." in path.replace(os.sep, "/").split("/"):  # A restored history can hold any path.
            raise BadFile(
                "invalid_arguments", f"The path {path} leaves the drafts folder.", "Rename the draft."
            )
        if self.has_link(path):
            problem = f"The path {path} goes through a link, which may leave the drafts folder."
            raise BadFile(
                "invalid_arguments", problem, "Use a file that is in the folder itself.", field=field
            )
        return f"{self.root}/{path}"  # On Windows, `root / "C:notes"` would start afresh.

    def inode(self, path: str) -> str:
        try:
            return str(os.stat(f"{self.root}/{path}").st_ino)
        except OSError:
            return ""

    def as_written(self, path: str, text: str, *, is_old: bool = False) -> File:
        """One that was just given this text or name. If its date is old, a write shows in its signature."""
        digest = digest_of(text)
        try:
            status = os.lstat(f"{self.root}/{path}")
        except OSError:
            return File(path, text, digest, None, "")
        is_settled = is_old and time.time_ns() - status.st_mtime_ns > _SETTLES_IN_NS
        return File(path, text, digest, signature_of(status) if is_settled else None, str(status.st_ino))

    def device(self, path: str) -> str:
        """Of the nearest folder around this path that exists."""
        parent = path.rpartition("/")[0]
        try:
            return str(os.stat(f"{self.root}/{parent}").st_dev)
        except OSError:
            return self.device(parent) if parent else ""

    def has_link(self, path: str) -> bool:
        place = str(self.root)
        return any(is_link(place := f"{place}/{name}") for name in path.split("/"))

    def is_taken(self, path: str) -> bool:
        place = f"{self.root}/{path}"
        if os.path.lexists(place):
            return True
        with suppress(OSError):  # The folder itself may be evicted.
            if not self._may_hold_placeholders(place.rpartition("/")[0]):
                return False
        return is_evicted(self.root, path)

    def check_room_for(self, path: str, field: str) -> None:
        """Refuse a path that passes through a link, or through a file."""
        self.locate(path, field)
        for parent in folders_around(path):
            if os.path.isfile(self.root / parent):
                raise invalid(field, f"{parent} is a file, not a folder.", "Choose another path.")

    def paths_like(self, path: str) -> list[str]:
        """Those in the same folder that may be this one or a numbered form of it, in any letter case."""
        folder, stem = posixpath.dirname(path), name_key(stem_of(path))
        with self._reporting(folder, "listed"):
            try:
                names = os.listdir(self.root / folder)
            except FileNotFoundError:
                return []
        # Folded in one go, which matters in a folder of thousands.
        keyed = zip(names, name_key("\0".join(names)).split("\0"), strict=False)
        return [posixpath.join(folder, real_name(name)) for name, key in keyed if stem in key]

    def walk(self, suffixes: tuple[str, ...], at: str = "", *, with_packages: bool = True) -> Listing:
        return list_folder(self.root, suffixes, self._left_out, at, with_packages=with_packages)

    def _stage(self, write: Write, target: str, stack: ExitStack) -> Staged:
        try:
            staged = Staged(target, write.key, write.dated)
        except (FileNotFoundError, NotADirectoryError):
            if write.over:
                raise
            self._make_parents(write.path)
            staged = Staged(target, write.key, write.dated)
        stack.enter_context(staged).fill(write.text, is_replacing=bool(write.over))
        return staged

    def _stage_each(self, writes: Iterable[Write], stack: ExitStack) -> Iterator[tuple[Staged, Write]]:
        for each in writes:
            with suppress(OSError, BadFile):
                target = self._place(each.path)
                if not (each.over and has_hard_links(Path(target))):
                    yield self._stage(each, target, stack), each

    def _put_in_place(self, write: Write, staged: Staged) -> bool:
        """Flushing is the slow part, so the last look comes after it."""
        if is_free := self._may_replace(write.over) if write.over else not self.is_taken(write.path):
            staged.put_in_place()
        return is_free

    def _may_replace(self, file: File) -> bool:
        """False if it has changed since it was read."""
        now = self.read(file.path)
        if now is None or now.digest != file.digest:
            return False
        if _is_read_only((self.root / file.path).stat()):
            problem = f"The file {file.path} is read-only."
            raise Unwritable("unavailable", problem, "It takes the change once it is writable.", retry=True)
        # That program would go on writing into a file that no longer has a name.
        if is_open_for_writing(self.root / file.path, self.root):
            raise _being_written(file.path)
        return True

    def _make_parents(self, path: str) -> None:
        if os.path.isdir(f"{self.root}/{posixpath.dirname(path)}"):
            return
        # One by one, so that a drafts folder that has just gone missing is never made anew.
        for parent in folders_around(path):
            (self.root / parent).mkdir(exist_ok=True)

    @contextmanager
    def _reporting(self, path: str, done: str, kind: type[BadFile] = BadFile) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            problem = f"The file {path} cannot be {done} ({error.strerror})."
            next_step = "Check its permissions and its disk, then try again."
            raise kind("unavailable", problem, next_step, retry=True) from error


class AgentDisk(Disk):
    """The folder without what is closed to agents, whether or not such a file exists."""

    def __init__(self, root: Path, *, left_out: Path, hides: Callable[[str], bool]) -> None:
        super().__init__(root, left_out=left_out)
        self._hides = hides

    def _place(self, path: str, field: str = "draft") -> str:
        if self._hides(path):
            raise out_of_reach(path, field)
        return super()._place(path, field)

    def walk(self, suffixes: tuple[str, ...], at: str = "", *, with_packages: bool = True) -> Listing:
        found = super().walk(suffixes, at, with_packages=with_packages).files
        return Listing({path: entry for path, entry in found.items() if not self._hides(path)})


def out_of_reach(path: str, field: str = "draft") -> BadFile:
    return BadFile("forbidden", f"The path {path} is out of agents' reach.", "Use another.", field=field)


def _evicted(path: str) -> Unwritable:
    problem = f"The file {path} is in the cloud alone, and may be newer than its draft."
    return Unwritable("unavailable", problem, "It takes any changes once it is downloaded.", retry=True)


def _being_written(path: str) -> Unwritable:
    problem = f"Another program is writing the file {path}."
    return Unwritable("unavailable", problem, "The two are merged once it has finished.", retry=True)


def _is_read_only(status: os.stat_result) -> bool:
    return not status.st_mode & stat.S_IWUSR
