"""Looking over the whole folder, for files that have changed, moved, gone or come."""

import os
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import timedelta
from functools import cached_property
from typing import NamedTuple

from deskhand.text.batching import batches
from deskhand.toolkit import Transaction
from deskhand.writing.drafts import DRAFTS, Draft
from deskhand.writing.files import FILES, DraftFile
from deskhand.writing.past import text_at
from deskhand.writing.paths import MARKDOWN_SUFFIXES, stem_of
from deskhand.writing.working_copy.copy import (
    CHANGED_ON_DISK,
    DELETED_ON_DISK,
    SAVE_GAP_SECONDS,
    TAKEN_UP,
    WorkingCopy,
    moved_to,
    owed,
)
from deskhand.writing.working_copy.disk import BadFile, File, Listing, signature_of
from deskhand.writing.working_copy.folders import check_folder, folder_away
from deskhand.writing.working_copy.likeness import pair_off, resemble

_SAME_SAVE = timedelta(seconds=30)
_BATCH_FILES = 1_000
_BATCH_CHARACTERS = 20_000_000


class _Look(NamedTuple):
    listing: Listing
    suspects: list[DraftFile]
    """Those whose files may have changed."""
    lost: list[DraftFile]
    new_paths: list[str]


class Scan:
    """One pass, under the working copy's lock. Files that cannot be used end up in `problems`."""

    def __init__(self, copy: WorkingCopy) -> None:
        self._copy = copy
        self._session = copy.session
        self.problems: list[str] = []

    def run(self) -> None:
        with self._session.read() as tx:
            unwritten = owed(tx, self._copy.folder.id)
        self._reconcile(unwritten, has_scanned=False)
        look = self._look()
        if look.lost:
            time.sleep(SAVE_GAP_SECONDS)
            look = self._look()
        changed = self._changed(look.suspects)
        if changed and self._follow_displaced(changed, look.listing):
            look = self._look()
        self.problems += look.listing.problems
        self._reconcile(each.id for each in changed)
        new_paths = look.new_paths
        if look.lost:
            moved = self._follow(look.lost, new_paths)
            new_paths = [path for path in new_paths if path not in moved]
        for batch in batches(self._read(new_paths), lambda file: file.text, _BATCH_FILES, _BATCH_CHARACTERS):
            self._take_up([file for file in batch if not self._bring_back(file)])

    def _look(self) -> _Look:
        listing = self._copy.disk.walk(MARKDOWN_SUFFIXES)
        if "" in listing.closed:
            raise folder_away(self._copy.disk.root, "it cannot be read")
        with self._session.read() as tx:
            check_folder(tx, self._copy.folder, self._copy.disk.root)
            known = tx.values(FILES, ["id", "path", "signature"], folder=self._copy.folder.id)
            # Nearly all are as they were, and only the others are worth a whole record.
            odd = [
                tx.require(FILES, draft_id)
                for draft_id, path, signature in known
                if not _is_unchanged(listing.files.get(path), signature)
            ]
        closed = tuple(listing.closed)
        return _Look(
            listing,
            suspects=[each for each in odd if each.path in listing.files],
            lost=[
                each for each in odd if each.path not in listing.files and not each.path.startswith(closed)
            ],
            new_paths=sorted(listing.files.keys() - {each.path for each in known}),
        )

    def _changed(self, suspects: Iterable[DraftFile]) -> dict[DraftFile, File]:
        changed, settled = {}, {}
        for known in suspects:
            for file in self._read([known.path]):
                if file.digest != known.digest:
                    changed[known] = file
                elif file.signature:
                    settled[known.id] = file
        if settled:
            with self._session.write() as tx:
                for draft_id, file in settled.items():
                    tx.update(FILES, draft_id, signature=file.signature, inode=file.inode)
        return changed

    def _follow_displaced(self, changed: Mapping[DraftFile, File], listing: Listing) -> bool:
        """Follow files that were renamed, and whose names then went to others: an archived log, a swap."""
        replaced = {known.inode: known for known, file in changed.items() if file.inode != known.inode}
        moves = {}
        for path in listing.files if replaced else ():
            if known := replaced.get(self._copy.disk.inode(path)):
                for file in self._read([path]):
                    # If the two are alike, this is only the backup that an editor kept as it saved.
                    if file.digest == known.digest and not resemble(file.text, changed[known].text):
                        moves[known.id] = file
        if not moves:
            return False
        with self._session.write(CHANGED_ON_DISK) as tx:
            if any(self._copy.draft_at(tx, file.path) not in (None, *moves) for file in moves.values()):
                return False
            for draft_id, file in moves.items():
                if draft := tx.get(DRAFTS, draft_id):
                    tx.update(DRAFTS, draft_id, **moved_to(draft, file.path))
                tx.update(FILES, draft_id, path=file.path)
        return True

    def _follow(self, lost: Sequence[DraftFile], new_paths: Sequence[str]) -> set[str]:
        """Find where lost files went, and trash the drafts of the rest. Gives the paths accounted for."""
        with self._session.read() as tx:
            live = (known for known in lost if tx.count(DRAFTS, id=known.id, trashed=False))
            last_seen = {_as_last_seen(tx, known): known.id for known in live}
        moved = {last_seen[old]: new for old, new in pair_off(list(last_seen), list(self._read(new_paths)))}
        for draft_id, file in moved.items():
            self._copy.take_in(draft_id, file)
        for gone in (known for known in lost if known.id not in moved):
            with self._session.write(DELETED_ON_DISK) as tx:
                tx.delete(FILES, gone.id)
                if tx.get(DRAFTS, gone.id):
                    tx.update(DRAFTS, gone.id, trashed=True)
        self._reconcile(moved)
        return {file.path for file in moved.values()}

    def _bring_back(self, file: File) -> bool:
        """A deleted file that returns, from a slow save, a checkout or the bin, is the same draft."""
        returning = next((each for each in self._deleted_on_disk if self._is_return(each, file)), None)
        if returning is None:
            return False
        self._deleted_on_disk.remove(returning)
        with self._session.write(CHANGED_ON_DISK) as tx:
            draft = tx.get(DRAFTS, returning.id)
            if draft is None or not draft.trashed or self._copy.draft_at(tx, file.path):
                return False
            draft = tx.update(DRAFTS, draft.id, trashed=False, text=file.text, **moved_to(draft, file.path))
            self._copy.remember(tx, draft, file)
        return True

    @cached_property
    def _deleted_on_disk(self) -> list[Draft]:
        with self._session.read() as tx:
            newest_first = [DRAFTS.c.revision.desc()]
            trashed = tx.find(DRAFTS, folder=self._copy.folder.id, trashed=True, order_by=newest_first)
            return [each for each in trashed if tx.past.change(each.revision).tool == DELETED_ON_DISK.tool]

    def _is_return(self, draft: Draft, file: File) -> bool:
        if draft.path != file.path:
            return draft.text == file.text and bool(file.text.strip())
        is_recent = self._session.now - draft.updated_at < _SAME_SAVE
        return is_recent or draft.text == file.text or resemble(draft.text, file.text)

    def _take_up(self, files: Sequence[File]) -> None:
        with self._session.write(TAKEN_UP) as tx:
            for file in files:
                # A draft made this instant has a claim on the path too. It will give way when it is written.
                if not self._copy.draft_at(tx, file.path):
                    draft = Draft(
                        title=stem_of(file.path), folder=self._copy.folder.id, path=file.path, text=file.text
                    )
                    self._copy.remember(tx, tx.insert(DRAFTS, draft), file)

    def _reconcile(self, ids: Iterable[str], *, has_scanned: bool = True) -> None:
        for draft_id in ids:
            with self._noting_problems():
                self._copy.reconcile(draft_id, has_scanned=has_scanned)

    def _read(self, paths: Iterable[str]) -> Iterator[File]:
        for path in paths:
            file = None
            with self._noting_problems():
                file = self._copy.disk.read(path)
            if file:
                yield file

    @contextmanager
    def _noting_problems(self) -> Iterator[None]:
        try:
            yield
        except BadFile as bad:
            self.problems.append(str(bad))


def _is_unchanged(entry: os.DirEntry[str] | None, signature: str | None) -> bool:
    try:
        return entry is not None and signature == signature_of(os.lstat(entry))
    except OSError:
        return False


def _as_last_seen(tx: Transaction, known: DraftFile) -> File:
    text = text_at(tx, known.id, known.version) if known.base is None else known.base
    return File(known.path, text or "", known.digest, None, known.inode)
