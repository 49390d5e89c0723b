"""Reading an archive that may come from anywhere. Nothing is ever unpacked to a path that it names."""

import io
import json
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PureWindowsPath
from typing import IO, TypeVar, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from pydantic import ValidationError

from deskhand.archive import layout
from deskhand.store.transfer import Row
from deskhand.text.short_forms import clip
from deskhand.toolkit import Message, Record, Refusal, Store, Table

MAX_FILES = 200_000
MAX_LINE_BYTES = 64 * 2**20

_MAX_DIRECTORY_BYTES = 128 * 2**20
_DIRECTORY_ENTRY = b"PK\x01\x02"
_SPARE_BLANK_LINES = 100
_BUFFER_BYTES = 2**18  # An archive's own lines are slow to read.

R = TypeVar("R", bound=Record)


def unusable(problem: str) -> Refusal:
    return Refusal(
        "invalid_arguments", f"{problem} Nothing was restored.", "Export the desk again.", field="file"
    )


@contextmanager
def refusing_bad_rows(name: str) -> Iterator[None]:
    """Makes a refusal of whatever a bad row raises."""
    try:
        yield
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError) as error:
        raise unusable(f"{name} has a row that cannot be read ({clip(str(error), 200)}).") from None
    except MemoryError:
        raise unusable(f"{name} has a row that does not fit in memory.") from None


def escapes(path: str) -> bool:
    """On any system: a Windows path has both separators, and drives too."""
    on_windows = PureWindowsPath(path)
    return ".." in on_windows.parts or path.startswith(("/", "\\")) or on_windows.is_absolute()


class _Counting(io.BufferedReader):
    """`zipfile` reads the directory in one piece, and builds every entry before they can be counted."""

    def read(self, size: int | None = -1, /) -> bytes:
        if (size or 0) <= _MAX_DIRECTORY_BYTES:
            data = super().read(size)
            if data.count(_DIRECTORY_ENTRY) <= MAX_FILES:
                return data
        raise _too_large(f"The archive holds more than {MAX_FILES:,} files.", MAX_FILES)


@contextmanager
def open_archive(file: Path, store: Store, max_bytes: int) -> Iterator["Archive"]:
    with ExitStack() as stack:
        zipped = _unzipped(file, stack)
        try:
            _check_members(zipped, max_bytes)
            yield Archive(zipped, store)
        except (BadZipFile, EOFError, zlib.error) as error:
            raise unusable(f"The archive is damaged ({error}).") from None


def _unzipped(file: Path, stack: ExitStack) -> ZipFile:
    try:
        stream = stack.enter_context(_Counting(io.FileIO(file)))
        # `zip` and Finder write UTF-8 names without saying so.
        return stack.enter_context(ZipFile(stream, metadata_encoding="utf-8"))
    except UnicodeDecodeError:
        raise unusable(f"{file} holds a file whose name is not UTF-8.") from None
    except OSError as error:
        problem = f"{file} cannot be read ({error.strerror})."
        raise Refusal(
            "invalid_arguments", problem, "Name a file that Deskhand exported.", field="file"
        ) from None
    except (BadZipFile, NotImplementedError, ValueError):
        raise unusable(f"{file} is not a ZIP archive, or is cut short.") from None


class Archive:
    def __init__(self, zipped: ZipFile, store: Store) -> None:
        self._zipped = zipped
        # One that was unpacked and packed again has gained a folder at its top, and other spellings.
        named = {each.filename: each for each in zipped.infolist()}
        self._members = {_plain(name): each for name, each in named.items()} | named
        found = [name for name in self._members if name.rpartition("/")[2] == layout.MANIFEST]
        self._top = min(found, key=len, default=layout.MANIFEST).removesuffix(layout.MANIFEST)
        self.manifest = self._read_manifest(store)

    @property
    def fingerprint(self) -> str:
        """Tells one export from another, however it has been packed since."""
        return self.manifest.model_dump_json()

    def open(self, name: str, max_bytes: int | None = None) -> IO[bytes]:
        path = self._top + name
        if (member := self._members.get(path) or self._members.get(_plain(path))) is None:
            raise unusable(f"The archive has no {clip(name, 200)}.")
        if max_bytes and member.file_size > max_bytes:
            raise _too_large(f"{clip(name, 200)} is larger than {max_bytes:,} bytes.", max_bytes)
        return self._zipped.open(member)

    def rows(self, name: str) -> Iterator[Row]:
        """None, for a table that is newer than the archive."""
        if name not in self.manifest.rows:
            return
        count = blank = 0
        with io.BufferedReader(cast("io.RawIOBase", self.open(name)), _BUFFER_BYTES) as stream:
            while line := stream.readline(MAX_LINE_BYTES):
                if len(line) == MAX_LINE_BYTES:
                    raise _too_large(
                        f"{name} has a line of {MAX_LINE_BYTES:,} bytes or more.", MAX_LINE_BYTES
                    )
                if line.strip():
                    count += 1
                    yield json.loads(line)
                elif (blank := blank + 1) > count + _SPARE_BLANK_LINES:
                    raise unusable(f"{name} has more blank lines than rows.")
        if count != self.manifest.rows[name]:
            raise unusable(f"{name} has {count:,} rows, and the manifest says {self.manifest.rows[name]:,}.")

    def records(self, table: Table[R]) -> list[R]:
        """Of a small table that holds no bytes."""
        with refusing_bad_rows(name := layout.records_file(table)):
            return [
                table.record(**{field: table.columns[field].from_json(row[field]) for field in row})
                for row in self.rows(name)
            ]

    def _read_manifest(self, store: Store) -> layout.ArchiveManifest:
        with self.open(layout.MANIFEST, MAX_LINE_BYTES) as stream:
            try:
                manifest = layout.ArchiveManifest.model_validate_json(stream.read())
            except ValidationError:
                raise unusable(f"The archive's {layout.MANIFEST} is not one of Deskhand's.") from None
        known = {(history.name, revision) for history in store.migrations for revision in history.revisions}
        if manifest.version > layout.VERSION or not known.issuperset(manifest.schemas.items()):
            problem = f"This archive is from a newer version of Deskhand ({clip(manifest.deskhand, 40)})."
            raise Refusal("unavailable", problem, "Upgrade Deskhand to restore it.", retry=False)
        return manifest


def _plain(name: str) -> str:
    """Windows may have written backslashes, and macOS each accent apart from its letter."""
    return unicodedata.normalize("NFC", name).replace("\\", "/")


def _check_members(zipped: ZipFile, max_bytes: int) -> None:
    """The stated sizes can be trusted, since `zipfile` reads no further than they say."""
    members = zipped.infolist()
    if (size := sum(member.file_size for member in members)) > max_bytes:
        problem = f"The archive unpacks to {size:,} bytes, more than the limit of {max_bytes:,}."
        raise _too_large(
            problem, max_bytes, Message(terminal="If you trust it, raise the limit with --limit.")
        )
    uses = Counter(member.filename for member in members)
    for member in members:
        name = clip(member.filename, 200)
        if escapes(member.filename):
            raise unusable(f"The path {name} leads out of the archive.")
        if uses[member.filename] > 1:
            raise unusable(f"The archive holds {name} twice.")
        if member.flag_bits & 1 or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise unusable(f"{name} is encrypted, or compressed with something other than Deflate.")


def _too_large(problem: str, limit: int, next_step: str = "Export the desk again.") -> Refusal:
    return Refusal("too_large", f"{problem} Nothing was restored.", next_step, field="file", limit=limit)
