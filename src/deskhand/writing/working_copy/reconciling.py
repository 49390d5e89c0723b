"""Keeping one draft and its file in step, in both directions."""

import os
import time
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from deskhand.settings.private_folders import is_private, private_keys
from deskhand.toolkit import Origin, Session, Transaction
from deskhand.writing.drafts import (
    DRAFTS,
    MAX_BYTES,
    REPLACING_TOOL,
    TAKING_UP_TOOL,
    Draft,
    live,
    stated_title,
)
from deskhand.writing.earlier_versions import text_at
from deskhand.writing.file_records import BACKUPS_FOLDER, FILES, DraftFile
from deskhand.writing.paths import file_name_for, is_markdown, numbered, stem_of
from deskhand.writing.working_copy.disk.files import AgentDisk, BadFile, Disk, File
from deskhand.writing.working_copy.disk.lock import holding_lock
from deskhand.writing.working_copy.drafts_folder import open_folder
from deskhand.writing.working_copy.looks import note_saves
from deskhand.writing.working_copy.same_file import may_be_another

# An editor that is saving leaves no file, or an empty one, for a moment.
SAVE_GAP_SECONDS = 0.1

CHANGED_ON_DISK = Origin("person", "disk", "change_file", undo="when_named", autosave=True)
REPLACED_ON_DISK = Origin("person", "disk", REPLACING_TOOL, undo="when_named")
TAKEN_UP = Origin("person", "disk", TAKING_UP_TOOL, undo="never")
STARTED_ON_DISK = Origin("person", "disk", "take_up_new_file", undo="never")

# Taking in, giving way, moving and writing each take a round, and the disk may change between them.
_ROUNDS = 8


class WorkingCopy:
    """The drafts folder in use. Whatever may change a file or a record needs `locked`."""

    def __init__(self, session: Session, desk: Path) -> None:
        self.session = session.unrestricted()
        """Every draft is kept in step, whoever is calling."""
        self.folder, root = open_folder(self.session, desk)
        self.files = Disk(root, left_out=desk / BACKUPS_FOLDER)
        self.disk = (
            AgentDisk(root, left_out=desk / BACKUPS_FOLDER, hides=self.hides)
            if session.for_agent
            else self.files
        )
        """The folder as the caller may see it."""
        self.desk = desk
        self._for_agent = session.for_agent

    def hides(self, path: str) -> bool:
        """Whether the caller must hear nothing of this path."""
        is_hidden_note = is_markdown(path) and "/." in f"/{path}"
        return self._for_agent and (is_hidden_note or is_private(path, self.private))

    def warn(self, sentence: str, *paths: str) -> None:
        """Tell the caller something about these paths, if they may hear of them."""
        if not any(map(self.hides, paths)):
            self.session.warn(sentence)

    @cached_property
    def private(self) -> tuple[str, ...]:
        with self.session.read() as tx:
            return private_keys(tx)

    def locked(self) -> AbstractContextManager[None]:
        return holding_lock(self.desk)

    def is_in_step(self, draft_id: str) -> bool:
        """Reads the file every time: an edit need not change its size or its times."""
        with self.session.read() as tx:
            known = tx.get(FILES, draft_id)
            wanted = tx.values(DRAFTS, ["live_path", "digest"], id=draft_id)
        if known is None or [tuple(row) for row in wanted] != [(known.path, known.digest)]:
            return False
        file = self.files.read(known.path) if known.folder == self.folder.id else None
        return file is not None and (file.digest, file.read_only) == (known.digest, known.read_only)

    def reconcile(self, draft_id: str, *, has_scanned: bool = False) -> bool:
        """Take in what changed on disk, then write what is owed. False if the file may be elsewhere now."""
        for _ in range(_ROUNDS):
            with self.session.read() as tx:
                draft, known = tx.get(DRAFTS, draft_id), tx.get(FILES, draft_id)
            if (either := draft or known) is None or either.folder != self.folder.id:
                return True
            if known.missing if known else draft and draft.is_waiting:
                return self._goes_on_waiting(draft, (known or either).path)
            if known is None:
                if draft is None or draft.trashed or self._create(draft):
                    return True
            elif (file := self._read_between_saves(known)) is None:
                return False
            elif file.digest != known.digest:
                # Its inode proves nothing: Git gives the next file the one that it has just freed.
                if not has_scanned and self.origin_of(draft_id, file) is REPLACED_ON_DISK:
                    return False
                self.take_in(draft_id, file)
            elif file.read_only != known.read_only:
                with self.session.write() as tx:
                    tx.update(FILES, draft_id, read_only=file.read_only)
            elif self._write_out(draft_id, draft, file):
                return True
        problem = f"The file of the draft {draft_id} keeps changing."
        raise BadFile("unavailable", problem, "Try again in a moment.", retry=True)

    def take_in(self, draft_id: str, file: File) -> None:
        """Journal a file's new text or place as the person's, merged with anything that it is still owed."""
        with self.session.write(self.origin_of(draft_id, file)) as tx:
            self.take_in_within(tx, draft_id, file)

    @contextmanager
    def in_one_change(self, ids: Collection[str]) -> Iterator[Transaction]:
        """For many drafts' files that have moved or returned with the same text, as a folder's do."""
        with self.session.write(CHANGED_ON_DISK) as tx:
            tx.preload(DRAFTS, ids)
            tx.preload(FILES, ids)
            yield tx

    def take_in_within(self, tx: Transaction, draft_id: str, file: File) -> None:
        draft, known = tx.get(DRAFTS, draft_id), tx.get(FILES, draft_id)
        if draft is None or known is None:
            # Its creation was undone meanwhile. The file is the person's now, and stays.
            if known:
                tx.delete(FILES, draft_id)
            return
        changes: dict[str, Any] = {"absence": None} if draft.is_waiting else {}
        if file.path not in (known.path, draft.path):
            changes |= moved_to(draft, file.path)
        if file.digest != known.digest and not _is_our_write(tx, draft, known.version, file):
            changes |= {"text": self._merged(tx, draft, known, file), "trashed": False}
            if changes["text"] != draft.text:
                changes["written_at"] = file.written_by(tx.now)
                note_saves(tx, self.desk, [(draft, file)])
                # It may be another note now, which must not show the last one's title.
                if draft.title == stated_title(draft.text) and not stated_title(changes["text"]):
                    changes["title"] = stem_of(file.path)
        if changes and self.draft_at(tx, changes.get("path", draft.path)) not in (None, draft_id):
            changes["path"] = self._free_path(tx, file.path)
        self.remember(tx, tx.update(DRAFTS, draft_id, **changes), file)

    def origin_of(self, draft_id: str, file: File) -> Origin:
        """Nothing tells a rewrite from a diary that was moved out and replaced. So either stays one draft,
        with its task and its post, and what it held before is kept from agents."""
        with self.session.read() as tx:
            draft, known = tx.get(DRAFTS, draft_id), tx.get(FILES, draft_id)
            if draft is None or (known and known.digest == file.digest) or draft.text == file.text:
                return CHANGED_ON_DISK
            old = as_last_seen(tx, known) if known else replace(file, text=draft.text, inode="")
            is_replaced = may_be_another(old, file, partial(is_in_another_draft, tx, draft_id))
        return REPLACED_ON_DISK if is_replaced else CHANGED_ON_DISK

    def remember(self, tx: Transaction, draft: Draft, file: File) -> None:
        if draft.is_waiting:
            tx.update(DRAFTS, draft.id, absence=None)
        record = DraftFile(
            id=draft.id,
            folder=draft.folder,
            path=file.path,
            digest=file.digest,
            version=draft.revision,
            signature=file.signature,
            inode=file.inode,
            base=None if file.text == draft.text else file.text,
            device=self.files.device(file.path),
            read_only=file.read_only,
        )
        tx.save(FILES, record)

    def draft_at(self, tx: Transaction, path: str) -> str | None:
        # Asked for the id alone, SQLite would go through the whole of the listings' index, which has it.
        rows = tx.values(DRAFTS, ["id", "path"], live_path=path, folder=self.folder.id)
        return rows[0].id if rows else None

    def drafts_at(self, tx: Transaction, paths: Collection[str]) -> set[str]:
        """Those of these paths that a live draft has."""
        there = tx.values(DRAFTS, ["live_path", "folder"], DRAFTS.c.live_path.in_(paths))
        return {path for path, folder in there if folder == self.folder.id}

    def recorded_among(self, tx: Transaction, paths: Collection[str]) -> set[str]:
        """Those at which the file was some draft's when it was last seen."""
        # With more conditions, SQLite might not go by the paths.
        there = tx.values(FILES, ["path", "folder", "missing"], FILES.c.path.in_(paths))
        return {path for path, folder, missing in there if folder == self.folder.id and not missing}

    def _read_between_saves(self, known: DraftFile) -> File | None:
        file = self.files.read(known.path)
        if file and file.digest != known.digest and (not file.text or self.files.is_half_written(file.path)):
            time.sleep(SAVE_GAP_SECONDS)
            self.files.require_finished(known.path)
            return self.files.read(known.path)
        return file

    def _goes_on_waiting(self, draft: Draft | None, path: str) -> bool:
        """False if a file has turned up in its place, which a scan must look at."""
        if draft and not draft.is_waiting:  # Its creation was undone and redone meanwhile.
            with self.session.write() as tx:
                tx.update(DRAFTS, draft.id, absence="away")
        with self.session.read() as tx:
            is_anothers = bool(self.recorded_among(tx, [path]))
        return is_anothers or not os.path.lexists(self.files.root / path)

    def _merged(self, tx: Transaction, draft: Draft, known: DraftFile, file: File) -> str:
        if tx.count(DRAFTS, id=draft.id, digest=known.digest):
            return file.text
        from deskhand.text.lineage.merging import merge  # Slow to load, and seldom needed.

        merged = merge(as_last_seen(tx, known).text, file.text, draft.text)
        fits = len(merged.text.encode()) <= MAX_BYTES
        kept = (
            f" Where both changed a passage, the file's words stay; version {draft.revision} has the others."
            if merged.conflicts or not fits
            else ""
        )
        self.warn(
            f"{file.path} changed on disk at the same time, and the two were merged.{kept}",
            file.path,
            draft.path,
        )
        return merged.text if fits else file.text

    def _create(self, draft: Draft) -> bool:
        self._make_room(draft)
        if self.files.write(draft.path, draft.text, over=None, key=draft.id):
            return self._written(draft)
        try:
            file = self.files.read(draft.path)
        except BadFile:
            file = None
        with self.session.read() as tx:
            is_ours = file is not None and _is_our_write(tx, draft, 0, file)
        if file and is_ours:
            with self.session.write() as tx:
                self.remember(tx, draft, file)
        else:
            self._give_way(draft)
        return False

    def _write_out(self, draft_id: str, draft: Draft | None, file: File) -> bool:
        """False if the disk has changed under us, and must be looked at again."""
        if draft is None or draft.trashed:
            if is_removed := self.files.remove(file):
                with self.session.write() as tx:
                    tx.delete(FILES, draft_id)
            return is_removed
        if draft.path != file.path:
            self._make_room(draft)
            if not self._move(draft_id, file.path, draft.path):
                self._give_way(draft)
            return False
        if draft.text == file.text:
            with self.session.write() as tx:
                self.remember(tx, draft, file)
            return True
        return self.files.write(file.path, draft.text, over=file, key=draft_id) and self._written(draft)

    def _written(self, draft: Draft) -> bool:
        file = self.files.as_written(draft.path, draft.text)
        with self.session.write() as tx:
            self.remember(tx, draft, file)
        return True

    def _move(self, draft_id: str, path: str, to: str) -> bool:
        if is_moved := self.files.move(path, to):
            with self.session.write() as tx:
                tx.update(FILES, draft_id, path=to, signature=None)
        return is_moved

    def _make_room(self, draft: Draft) -> None:
        """Move aside the file of another draft that has given up this path, and has yet to be told."""
        with self.session.read() as tx:
            others = tx.find(
                FILES, FILES.c.id != draft.id, path=draft.path, folder=self.folder.id, missing=False
            )
            aside = self._free_path(tx, draft.path) if others else ""
        for other in others:
            if os.path.lexists(self.files.locate(other.path)):
                self._move(other.id, other.path, aside)
            else:
                with self.session.write() as tx:
                    tx.update(FILES, other.id, path=aside)

    def _give_way(self, draft: Draft) -> None:
        """A file that we do not know has the draft's name, so the draft takes another."""
        with self.session.write(CHANGED_ON_DISK) as tx:
            path = tx.update(DRAFTS, draft.id, path=self._free_path(tx, draft.path)).path
        self.warn(f"Another file is named {draft.path}, so “{draft.title}” is in {path}.", path)

    def _free_path(self, tx: Transaction, wanted: str) -> str:
        free = (path for path in numbered(wanted) if not self.files.is_taken(path))
        return next(path for path in free if not self.draft_at(tx, path))


def owed(tx: Transaction, folder: str, limit: int | None = None) -> Collection[str]:
    """The drafts whose files do not yet hold what the store does. By path, for few folders in a turn.

    With a `limit`, it may stop once it has found so many.
    """
    from sqlalchemy import exists

    alike = (DRAFTS.c[name] == FILES.c[name] for name in ("owner", "id", "folder", "digest"))
    has_its_like = exists().where(*alike, DRAFTS.c.live_path == FILES.c.path)
    unwritten = tx.values(DRAFTS, ["live_path", "id"], live(), ~has_its_like, limit=limit, folder=folder)
    outdated = tx.values(FILES, ["path", "id"], ~has_its_like, limit=limit, folder=folder, missing=False)
    return [*dict.fromkeys(row.id for row in (*sorted(unwritten), *sorted(outdated)))]


def as_last_seen(tx: Transaction, known: DraftFile) -> File:
    if (text := known.base) is None:
        draft = tx.get(DRAFTS, known.id)
        text = (
            draft.text if draft and draft.revision == known.version else text_at(tx, known.id, known.version)
        )
    return File(known.path, text or "", known.digest, None, known.inode)


def is_in_another_draft(tx: Transaction, draft_id: str, sentence: str) -> bool:
    holds = DRAFTS.c.text.contains(sentence, autoescape=True)
    return bool(tx.values(DRAFTS, ["id"], holds, DRAFTS.c.id != draft_id, limit=1))


def moved_to(draft: Draft, path: str) -> dict[str, Any]:
    """A title that was the file's name follows it, unless the front matter gives it too."""
    old, new = stem_of(draft.path), stem_of(path)
    follows = old != new and old in (draft.title, stem_of(file_name_for(draft.title)))
    return {
        "path": path,
        "title": new if follows and stated_title(draft.text) != draft.title else draft.title,
    }


def _is_our_write(tx: Transaction, draft: Draft, since: int, file: File) -> bool:
    """Whether the file holds a version that it was owed: then a crash came before we could note the write."""
    if file.text == draft.text:
        return True
    if draft.revision == since:
        return False
    later = (number for number in tx.past.numbers(DRAFTS, draft.id, "text") if number > since)
    return any(text_at(tx, draft.id, number) == file.text for number in later)
