"""The files of one drafts folder. Paths are relative to it, and none is followed through a link."""

import hashlib
import io
import os
import posixpath
import shutil
import stat
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import chain, islice
from pathlib import Path
from typing import IO, NamedTuple

from deskhand.text.folding import name_key
from deskhand.toolkit import Refusal, invalid
from deskhand.writing.drafts import MAX_BYTES, digest_of
from deskhand.writing.paths import folders_around, stem_of
from deskhand.writing.working_copy.disk.attributes import copy_attributes
from deskhand.writing.working_copy.disk.hard_links import has_hard_links, overwrite, write_all
from deskhand.writing.working_copy.disk.listing import Listing, is_link, list_folder
from deskhand.writing.working_copy.disk.open_files import is_open_for_writing, looks_unfinished
from deskhand.writing.working_copy.disk.placeholders import is_evicted, real_name

# FAT keeps times to two seconds. A file newer than this can change again without its times showing it.
_SETTLES_IN_NS = 2_500_000_000
_FLUSHERS, _OPEN_AT_ONCE = 8, 50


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


class _Staged(NamedTuple):
    write: Write
    stream: IO[bytes]
    temporary: Path
    target: Path


def signature_of(status: os.stat_result) -> str:
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}:{status.st_ino}"


def has_signature(entry: os.DirEntry[str] | None, signature: str | None) -> bool:
    try:
        return entry is not None and signature == signature_of(os.lstat(entry))
    except OSError:
        return False


class Disk:
    def __init__(self, root: Path, *, left_out: Path) -> None:
        self.root = root
        self._left_out = left_out

    def read(self, path: str) -> File | None:
        """`None` if there is no such file."""
        with self._reporting(path, "read"):
            try:
                place = self.locate(path)
                status = place.stat()
                if not stat.S_ISREG(status.st_mode):
                    return None
                if status.st_size > MAX_BYTES:
                    problem = f"The file {path} is larger than {MAX_BYTES:,} bytes, and was left untouched."
                    raise BadFile("too_large", problem, "Split it.", field="draft", limit=MAX_BYTES)
                is_settled = time.time_ns() - max(status.st_mtime_ns, status.st_ctime_ns) > _SETTLES_IN_NS
                with io.FileIO(place) as stream:
                    content = stream.readall()
                is_locked = _is_read_only(status) and not _is_read_only(place.parent.stat())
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

        `key` names the temporary file, so that the next attempt picks up one that a crash left.
        """
        with self._reporting(path, "written", Unwritable):
            target = self.locate(path)
            if over and isinstance(text, str) and has_hard_links(target):
                if is_free := self._may_replace(over):
                    overwrite(target, text.encode())
                    _date(target, dated)
                return is_free
            with self._staged(Write(path, text, over, key, dated), target) as staged:
                _flush(staged)
                if is_written := self._put_in_place(staged):
                    _flush_folder(target.parent)
        return is_written

    def write_many(self, writes: Iterable[Write]) -> Iterator[Write]:
        """Gives those that were made, for `flush_names`. `write` can say what is wrong with the others."""
        left = iter(writes)
        # Most of the time goes in waiting for the disk, which can flush several files at once.
        with ThreadPoolExecutor(_FLUSHERS) as flushers:
            while some := list(islice(left, _OPEN_AT_ONCE)):
                with ExitStack() as stack:
                    staged = []
                    for each in some:
                        with suppress(OSError, BadFile):
                            target = self.locate(each.path)
                            if not (each.over and has_hard_links(target)):
                                staged.append(stack.enter_context(self._staged(each, target)))
                    shares = (staged[at::_FLUSHERS] for at in range(_FLUSHERS))
                    for flushed in [*chain.from_iterable(flushers.map(_flush_each, shares))]:
                        with suppress(OSError, BadFile):
                            yield from [flushed.write] if self._put_in_place(flushed) else ()

    def flush_names(self, folders: Iterable[str]) -> None:
        for folder in folders:
            _flush_folder(self.root / folder)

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
                with open(place, "xb", buffering=0) as stream:  # noqa: PTH123 - `Path` is slow.
                    write_all(stream, text.encode())
                os.utime(place, ns=(settled, settled))
                yield path, os.lstat(place)

    def move(self, path: str, to: str, *, flushes_name: bool = True) -> bool:
        """Rename a file, unless another has that name."""
        with self._reporting(path, "moved", Unwritable):
            source, target = self.locate(path), self.locate(to)
            # Where names ignore case, a change of case alone finds the file itself in the way.
            is_itself = name_key(path) == name_key(to) and target.exists() and source.samefile(target)
            if self.is_taken(to) and not is_itself:
                return False
            self._make_parents(to)
            source.replace(target)
            if flushes_name:
                _flush_folder(target.parent)
        return True

    def remove(self, file: File) -> bool:
        """Delete a file, unless it has changed since it was read."""
        with self._reporting(file.path, "removed", Unwritable):
            if is_unchanged := self._may_replace(file):
                place = self.locate(file.path)
                place.unlink()
                _flush_folder(place.parent)
        return is_unchanged

    def locate(self, path: str, field: str = "draft") -> Path:
        if ".." in path.replace(os.sep, "/").split("/"):  # A restored history can hold any path.
            raise BadFile(
                "invalid_arguments", f"The path {path} leaves the drafts folder.", "Rename the draft."
            )
        if self.has_link(path):
            problem = f"The path {path} goes through a link, which may leave the drafts folder."
            raise BadFile(
                "invalid_arguments", problem, "Use a file that is in the folder itself.", field=field
            )
        return Path(f"{self.root}/{path}")  # On Windows, `root / "C:notes"` would start afresh.

    def inode(self, path: str) -> str:
        try:
            return str(os.stat(f"{self.root}/{path}").st_ino)  # noqa: PTH116 - `Path` is slow.
        except OSError:
            return ""

    def as_written(self, path: str, text: str, *, is_dated: bool = False) -> File:
        """One that was just given this text. If it was dated back, a later write shows in its signature."""
        file = File(path, text, digest_of(text), None, "")
        try:
            status = os.lstat(f"{self.root}/{path}")
        except OSError:
            return file
        is_settled = is_dated and time.time_ns() - status.st_mtime_ns > _SETTLES_IN_NS
        return replace(file, signature=signature_of(status) if is_settled else None, inode=str(status.st_ino))

    def device(self, path: str) -> str:
        """Of the nearest folder around this path that exists."""
        for parent in reversed(["", *folders_around(path)]):
            with suppress(OSError):
                return str(os.stat(f"{self.root}/{parent}").st_dev)  # noqa: PTH116 - `Path` is slow.
        return ""

    def has_link(self, path: str) -> bool:
        return any(is_link(f"{self.root}/{each}") for each in (*folders_around(path), path))

    def is_taken(self, path: str) -> bool:
        return os.path.lexists(f"{self.root}/{path}") or is_evicted(self.root, path)

    def check_room_for(self, path: str, field: str) -> None:
        """Refuse a path that passes through a link, or through a file."""
        self.locate(path, field)
        for parent in folders_around(path):
            if os.path.isfile(self.root / parent):  # noqa: PTH113
                raise invalid(field, f"{parent} is a file, not a folder.", "Choose another path.")

    def paths_like(self, path: str) -> list[str]:
        """Those in the same folder that may be this one or a numbered form of it, in any letter case."""
        folder, stem = posixpath.dirname(path), name_key(stem_of(path))
        with self._reporting(folder, "listed"):
            try:
                names = os.listdir(self.root / folder)  # noqa: PTH208
            except FileNotFoundError:
                return []
        # Folded in one go, which matters in a folder of thousands.
        keyed = zip(names, name_key("\0".join(names)).split("\0"), strict=False)
        return [posixpath.join(folder, real_name(name)) for name, key in keyed if stem in key]

    def walk(self, suffixes: tuple[str, ...], at: str = "") -> Listing:
        return list_folder(self.root, suffixes, self._left_out, at)

    @contextmanager
    def _staged(self, write: Write, target: Path) -> Iterator[_Staged]:
        if not write.over:
            self._make_parents(write.path)
        temporary = target.with_name(f".deskhand-{write.key}.tmp")
        try:
            with _made_anew(temporary) as stream:
                if write.over:
                    copy_attributes(target, temporary)
                text = write.text
                shutil.copyfileobj(io.BytesIO(text.encode()) if isinstance(text, str) else text, stream)
                stream.flush()
                yield _Staged(write, stream, temporary, target)
        finally:
            with suppress(OSError):
                temporary.unlink()

    def _put_in_place(self, staged: _Staged) -> bool:
        """Flushing is the slow part, so the last look comes after it."""
        path, _, over, _, dated = staged.write
        _date(staged.temporary, dated)
        if is_free := self._may_replace(over) if over else not self.is_taken(path):
            staged.temporary.replace(staged.target)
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
        if os.path.isdir(f"{self.root}/{posixpath.dirname(path)}"):  # noqa: PTH112 - `Path` is slow.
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

    def locate(self, path: str, field: str = "draft") -> Path:
        if self._hides(path):
            raise out_of_reach(path, field)
        return super().locate(path, field)

    def walk(self, suffixes: tuple[str, ...], at: str = "") -> Listing:
        found = super().walk(suffixes, at).files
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


def _made_anew(file: Path) -> IO[bytes]:
    try:
        return file.open("xb")
    except FileExistsError:
        file.unlink()
        return file.open("xb")


def _date(file: Path, moment: datetime | None) -> None:
    if moment:
        os.utime(file, (moment.timestamp(),) * 2)


def _flush(staged: _Staged) -> None:
    os.fsync(staged.stream.fileno())
    staged.stream.close()


def _flush_each(staged: Iterable[_Staged]) -> list[_Staged]:
    """Gives those that are on the disk."""
    flushed = []
    for each in staged:
        with suppress(OSError):
            _flush(each)
            flushed.append(each)
    return flushed


def _flush_folder(folder: Path) -> None:
    """Make a rename or a removal outlast a power cut. Windows and some network drives cannot."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
