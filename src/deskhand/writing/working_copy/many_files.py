"""Writing what many drafts are owed, with one transaction and one flush of a folder for each turn."""

import posixpath
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

from deskhand.text.folding import name_key
from deskhand.writing.drafts import DRAFTS, Draft, digest_of
from deskhand.writing.file_records import FILES, DraftFile
from deskhand.writing.working_copy.disk.files import BadFile, Disk, File, Write, signature_at
from deskhand.writing.working_copy.reconciling import WorkingCopy
from deskhand.writing.working_copy.turns import in_turns

_FEW_FILES = 3

_Owed = tuple[Draft, DraftFile | None]


def write_many(copy: WorkingCopy, ids: Collection[str]) -> list[str]:
    """Make, move and rewrite the files where nothing is in the way. Gives the drafts that need reconciling.

    After a crash, a file that was written but not noted is known by its text, as a single one is.
    """
    done: set[str] = set()

    @copy.files.for_many_files()
    def write(some: Sequence[str]) -> None:
        owed = _unhindered(copy, some)
        if moved := _moved(copy.files, owed):
            done.update(_note(copy, moved))
            owed = _unhindered(copy, [each for each in some if each not in done])
        if written := _written(copy.files, owed):
            done.update(_note(copy, written))

    if len(ids) > _FEW_FILES:
        in_turns(copy, "Writing files", list(ids), write, times=3)
    return [each for each in ids if each not in done]


def _note(copy: WorkingCopy, changed: Sequence[tuple[Draft, File]]) -> list[str]:
    """Gives the drafts that are now in step."""
    copy.files.flush_names({posixpath.dirname(file.path) for _, file in changed})
    with copy.session.write() as tx:
        tx.preload(FILES, (draft.id for draft, _ in changed))
        for draft, file in changed:
            if file.text == draft.text:
                copy.remember(tx, draft, file)
            else:
                tx.update(FILES, draft.id, path=file.path, signature=None)
    return [draft.id for draft, file in changed if file.text == draft.text]


def _unhindered(copy: WorkingCopy, ids: Sequence[str]) -> list[_Owed]:
    """The live drafts whose paths no other draft's file has."""
    if not ids:
        return []
    with copy.session.read() as tx:
        drafts = {each.id: each for each in tx.find(DRAFTS, DRAFTS.c.id.in_(ids))}
        taken = copy.recorded_among(tx, [each.path for each in drafts.values()])
        files = {each.id: each for each in tx.find(FILES, FILES.c.id.in_(ids))}
        owed = [(drafts[each], files.get(each)) for each in ids if each in drafts and drafts[each].is_live]
        return [
            (draft, known)
            for draft, known in owed
            if draft.folder == copy.folder.id
            and not (known and known.missing)
            and ((known and known.path == draft.path) or draft.path not in taken)
        ]


def _moved(disk: Disk, owed: Sequence[_Owed]) -> list[tuple[Draft, File]]:
    moved = []
    for draft, known in owed:
        with suppress(BadFile):
            file = _as_known(disk, draft, known) if known and known.path != draft.path else None
            if file and disk.move(file.path, draft.path, flushes_name=False):
                there = disk.as_written(draft.path, file.text, is_old=bool(file.signature))
                moved.append((draft, replace(there, read_only=True) if file.read_only else there))
    return moved


def _as_known(disk: Disk, draft: Draft, known: DraftFile) -> File | None:
    """Unless it has changed. As in a scan, one that has its signature is not read."""
    is_untouched = known.signature and known.signature == signature_at(f"{disk.root}/{known.path}")
    if is_untouched and known.digest == digest_of(draft.text):
        return File(known.path, draft.text, known.digest, known.signature, known.inode, known.read_only)
    file = disk.read(known.path)
    return file if file and (file.digest, file.read_only) == (known.digest, known.read_only) else None


def _written(disk: Disk, owed: Sequence[_Owed]) -> list[tuple[Draft, File]]:
    due = {}
    for draft, known in reversed(owed):
        if not known or (known.path == draft.path and known.digest != digest_of(draft.text)):
            last_seen = File(known.path, "", known.digest, None, known.inode) if known else None
            # Some disks take two spellings for one name, and then the first draft is to have it.
            dated = None if known else draft.written_at
            due[name_key(draft.path)] = Write(draft.path, draft.text, last_seen, draft.id, dated)
    drafts = {draft.id: draft for draft, _ in owed}
    return [
        (draft := drafts[each.key], disk.as_written(draft.path, draft.text, is_old=bool(each.dated)))
        for each in disk.write_many(due.values())
    ]
