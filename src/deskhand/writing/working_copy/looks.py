"""Up to which change the files have been seen, which tells later whose words came first.

It is kept in plain files with no flush, so that an agent's write need not wait for a second commit. Losing
them only makes an undo keep more.
"""

import json
import time
from collections.abc import Iterable
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from deskhand.toolkit import PERSON, Transaction
from deskhand.writing.drafts import DRAFTS, Draft
from deskhand.writing.file_records import DraftFile
from deskhand.writing.working_copy.disk.files import File

_OF_FOLDER, _OF_DRAFTS = "folder.seen", "drafts.seen"
_SAME_CLOCK_SECONDS = 600
_COARSEST_SECONDS = 2
"""FAT keeps times no finer."""


def note_look_at_folder(desk: Path, folder: str, number: int) -> None:
    _write(desk / _OF_FOLDER, [folder], number)


def note_look_at_drafts(desk: Path, ids: Iterable[str], number: int) -> None:
    _write(desk / _OF_DRAFTS, ids, number)


def note_saves(
    tx: Transaction, desk: Path, saves: Iterable[tuple[Draft, File]], *, are_new: bool = False
) -> None:
    """Of files whose texts this transaction takes in, each with its draft as that was."""
    seen = _read(desk / _OF_FOLDER, tx.change_number) | _read(desk / _OF_DRAFTS, tx.change_number)
    for draft, file in saves:
        at, number = file.written_by(tx.now), max(seen.get(draft.folder, 0), seen.get(draft.id, 0))
        if not are_new:  # The file was read for the draft's own last change.
            at, number = max(at, draft.updated_at), max(number, draft.revision)
        tx.set_saved(DRAFTS, draft.id, "text", at if _has_systems_clock(tx) else tx.now, seen=number)


def is_earlier_copy(tx: Transaction, known: DraftFile, file: File) -> bool:
    """Whether a file, though it is like a draft's that has gone, was saved before an agent wrote in that.

    Then it is the person's own, and not the draft's under another name.
    """
    if file.path == known.path or file.inode == known.inode or not _has_systems_clock(tx):
        return False
    saved = file.written_by(tx.now).timestamp()
    saved += _COARSEST_SECONDS if saved.is_integer() else 0
    numbers = (each for each in reversed(tx.past.numbers(DRAFTS, known.id, "text")) if each <= known.version)
    later = takewhile(lambda change: change.at.timestamp() > saved, map(tx.past.change, numbers))
    return any(change.actor != PERSON for change in later)


def _has_systems_clock(tx: Transaction) -> bool:
    """A desk can be given a clock of its own, with which no file's time compares."""
    return abs(tx.now.timestamp() - time.time()) < _SAME_CLOCK_SECONDS


def _write(file: Path, ids: Iterable[str], number: int) -> None:
    with suppress(OSError):
        file.write_text(json.dumps(dict.fromkeys(ids, number)))


def _read(file: Path, newest: int) -> dict[str, int]:
    """A number past the newest is from before the store was put back from a backup."""
    with suppress(OSError, ValueError, TypeError, AttributeError):
        return {key: number for key, number in json.loads(file.read_bytes()).items() if number <= newest}
    return {}
