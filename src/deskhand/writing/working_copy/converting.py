"""Markdown files that are not UTF-8. One is converted only once the person has seen how it reads."""

from collections.abc import Iterator
from contextlib import suppress

from pydantic import BaseModel

from deskhand.text.decoding import decode
from deskhand.toolkit import Refusal, Session
from deskhand.writing.file_records import BACKUPS_FOLDER
from deskhand.writing.working_copy.disk.files import BadFile, Disk, File
from deskhand.writing.working_copy.reconciling import WorkingCopy
from deskhand.writing.working_copy.scan import Scan
from deskhand.writing.working_copy.sync import open_copy, scan_all

MAX_PREVIEW_LINES = 30
MAX_PREVIEW_LENGTH = 3_000


class Conversion(BaseModel):
    path: str
    encoding: str
    preview: str
    """The first lines that depend on the encoding, or else the first lines."""
    digest: str


class _GuessingDisk(Disk):
    encoding = ""
    """Of the file that was read last, or empty if it needs no converting."""

    def text_of(self, content: bytes, path: str) -> str:
        self.encoding = ""
        try:
            return super().text_of(content, path)
        except BadFile:
            if (found := decode(content)) is None or "\0" in found.text:
                raise
        self.encoding = found.encoding
        return found.text


def conversions(session: Session) -> list[Conversion]:
    copy = open_copy(session)
    return [
        Conversion(path=file.path, encoding=disk.encoding, preview=_preview(file.text), digest=file.digest)
        for disk, file in (_convertible(copy) if copy else ())
    ]


def convert(session: Session, path: str, digest: str) -> None:
    """Rewrite the file as UTF-8, if it is still the one that was previewed. It keeps its date."""
    copy = open_copy(session)
    for disk, file in _convertible(copy) if copy else ():
        if (file.path, file.digest) == (path, digest) and disk.write(
            path, file.text, over=file, key=digest[:16], dated=file.written_by(session.now)
        ):
            return scan_all(session)
    raise Refusal(
        "stale", "The file has changed since it was shown, and was left untouched.", "Look at it again."
    )


def _convertible(copy: WorkingCopy) -> Iterator[tuple[_GuessingDisk, File]]:
    disk = _GuessingDisk(copy.files.root, left_out=copy.desk / BACKUPS_FOLDER)
    for path in sorted(set(Scan(copy).run().values())):
        with suppress(BadFile):
            if (file := disk.read(path)) and disk.encoding:
                yield disk, file


def _preview(text: str) -> str:
    lines = text.splitlines()
    telling = [line for line in lines if not line.isascii()] or lines
    return "\n".join(telling[:MAX_PREVIEW_LINES])[:MAX_PREVIEW_LENGTH]
