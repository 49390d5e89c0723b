"""Up to which change the files have been seen, which tells later whose words came first.

It is kept in plain files with no flush, so that an agent's write need not wait for a second commit. Losing
them only makes an undo keep more.
"""

import json
import os
import posixpath
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import islice, takewhile
from pathlib import Path
from zlib import crc32

from deskhand.toolkit import PERSON, Transaction
from deskhand.writing.drafts import DRAFTS, Draft
from deskhand.writing.file_records import DraftFile
from deskhand.writing.working_copy.disk.files import File

_OF_FOLDER, _OF_DRAFTS = "folder.seen", "drafts.seen"
_MAX_BESIDE = 100
_SAME_CLOCK_SECONDS = 600
_COARSEST_SECONDS = 2
"""FAT keeps times no finer."""


def note_look_at_folder(desk: Path, folder: str, number: int) -> None:
    _write(desk / _OF_FOLDER, {folder: number})


def note_look_at_drafts(desk: Path, root: Path, read: Sequence[DraftFile], number: int) -> None:
    """And which files stand beside them, if those are few. One that turns up there later was not made yet."""
    before, seen = _read(desk / _OF_DRAFTS, number), {each.id: number for each in read}
    paths, left = {each.path for each in read}, _MAX_BESIDE
    for folder, within in dict.fromkeys((each.folder, posixpath.dirname(each.path)) for each in read):
        with suppress(OSError), os.scandir(root / within) as listing:
            entries = list(islice(listing, left + 1))
            if (left := left - len(entries)) < 0:
                break
            place = _place(folder, within)
            others = (each for each in entries if posixpath.join(within, each.name) not in paths)
            for key in (key for each in others for key in _keys(place, each.name, each.inode())):
                seen[key] = before.get(key, before.get(place, 0))
            seen[place] = number
    _write(desk / _OF_DRAFTS, seen)


def _place(folder: str, within: str) -> str:
    """Names are kept only as hashes, since a file may be private or be erased."""
    return f"{crc32(os.fsencode(f'{folder}/{within}')):x}"


def _keys(place: str, name: str, inode: int | str) -> tuple[str, str]:
    """A file may be given another name, or be saved as another inode."""
    return f"{place}/{crc32(os.fsencode(name)):x}", f"{place}:{inode}"


def _absent_until(seen: Mapping[str, int], folder: str, file: File) -> int:
    within, name = posixpath.split(file.path)
    place = _place(folder, within)
    return min(seen.get(key, seen.get(place, 0)) for key in _keys(place, name, file.inode))


def note_saves(
    tx: Transaction, desk: Path, saves: Iterable[tuple[Draft, File]], *, are_new: bool = False
) -> None:
    """Of files whose texts this transaction takes in, each with its draft as that was."""
    seen = _read(desk / _OF_FOLDER, tx.change_number) | _read(desk / _OF_DRAFTS, tx.change_number)
    for draft, file in saves:
        at, number = file.written_by(tx.now), max(seen.get(draft.folder, 0), seen.get(draft.id, 0))
        if are_new:
            number = max(number, _absent_until(seen, draft.folder, file))
        else:  # The file was read for the draft's own last change.
            at, number = max(at, draft.updated_at), max(number, draft.revision)
        tx.set_saved(DRAFTS, draft.id, "text", at if _has_systems_clock(tx) else tx.now, seen=number)


def is_earlier_copy(tx: Transaction, desk: Path, known: DraftFile, file: File) -> bool:
    """Whether a file, though it is like a draft's that has gone, was there before an agent wrote in that.

    Then it is the person's own, and not the draft's under another name.
    """
    if file.path == known.path or file.inode == known.inode:
        return False
    seen, (within, name) = _read(desk / _OF_DRAFTS, tx.change_number), posixpath.split(file.path)
    if known.id in seen and _keys(_place(known.folder, within), name, file.inode)[0] in seen:
        return True
    if not _has_systems_clock(tx):
        return False
    saved = file.written_by(tx.now).timestamp()
    saved += _COARSEST_SECONDS if saved.is_integer() else 0
    numbers = (each for each in reversed(tx.past.numbers(DRAFTS, known.id, "text")) if each <= known.version)
    later = takewhile(lambda change: change.at.timestamp() > saved, map(tx.past.change, numbers))
    return any(change.actor != PERSON for change in later)


def _has_systems_clock(tx: Transaction) -> bool:
    """A desk can be given a clock of its own, with which no file's time compares."""
    return abs(tx.now.timestamp() - time.time()) < _SAME_CLOCK_SECONDS


def _write(file: Path, seen: Mapping[str, int]) -> None:
    # ext4 flushes a file that is emptied and written anew, so it is cut to its length afterwards.
    with suppress(OSError), os.fdopen(os.open(file, os.O_WRONLY | os.O_CREAT, 0o600), "wb") as stream:
        stream.truncate(stream.write(json.dumps(seen).encode()))


def _read(file: Path, newest: int) -> dict[str, int]:
    """A number past the newest is from before the store was put back from a backup."""
    with suppress(OSError, ValueError, TypeError, AttributeError):
        return {key: number for key, number in json.loads(file.read_bytes()).items() if number <= newest}
    return {}
