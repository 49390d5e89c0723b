"""Knowing a file again when it comes back, from a checkout, a drive, the bin or a slow save."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from deskhand.toolkit import Transaction
from deskhand.writing.drafts import DRAFTS, digest_of, live
from deskhand.writing.file_records import FILES
from deskhand.writing.working_copy.disk.files import File
from deskhand.writing.working_copy.looks import is_earlier_copy, note_saves
from deskhand.writing.working_copy.reconciling import WorkingCopy, as_last_seen, moved_to
from deskhand.writing.working_copy.same_file import resemble


class _Gone(NamedTuple):
    id: str
    path: str
    digest: str


_Fits = Callable[[_Gone, File], bool]


class Awaited:
    """The files that have gone from the folder in use."""

    def __init__(self, copy: WorkingCopy, traced: Mapping[str, str], *, are_many: bool) -> None:
        """`traced` has the ids of drafts by the paths that their files are known to have gone to.

        If the new files `are_many`, those that return with the same text share their changes.
        """
        self._are_many = are_many
        self._copy = copy
        self._traced = traced
        self._gone = self._read_gone()
        self.returned: set[str] = set()
        """The ids of the drafts that have their files again, and may owe them something."""

    def may_include(self, file: File) -> bool:
        return file.path in self._traced or file.path in self._gone or file.digest in self._gone

    def may_have_changed(self, file: File) -> bool:
        return self.may_include(file) and file.digest not in self._gone

    def bring_back(self, files: Sequence[File]) -> list[File]:
        """Gives the files that are no draft's."""
        files = [
            file
            for file in files
            if not (file.path in self._traced and self._take_back(self._traced[file.path], file))
        ]
        for fits in (_is_as_it_was, _was_renamed):
            files = self._claim(self._claim_together(files, fits) if self._are_many else files, fits)
        return self._claim(files, self._was_edited)

    def _read_gone(self) -> dict[str, list[_Gone]]:
        """By path and by digest, the most recently changed first."""
        with self._copy.session.read() as tx:
            folder, newest = self._copy.folder.id, [DRAFTS.c.revision.desc()]
            # One that was trashed at the desk too, or it would stay behind as a twin that agents can read.
            absent = ~live() & (DRAFTS.c.absence.is_not(None) | (DRAFTS.c.digest != digest_of("")))
            rows = [
                *tx.values(DRAFTS, _Gone._fields, absent, folder=folder, order_by=newest),
                *tx.values(FILES, _Gone._fields, folder=folder, missing=True),
            ]
        found = defaultdict(list)
        # Where a file has a record of its own, that counts: the draft may have changed since.
        for gone in {row.id: _Gone(*row) for row in rows}.values():
            found[gone.path].append(gone)
            found[gone.digest].append(gone)
        return dict(found)

    def _fitting(self, file: File, fits: _Fits) -> Iterator[str]:
        for gone in chain(self._gone.get(file.path, ()), self._gone.get(file.digest, ())):
            if gone.id not in self.returned and fits(gone, file):
                yield gone.id

    def _claim(self, files: Sequence[File], fits: _Fits) -> list[File]:
        """Gives those that are left."""
        return [
            file
            for file in files
            if not (self._gone and any(self._take_back(each, file) for each in self._fitting(file, fits)))
        ]

    def _claim_together(self, files: Sequence[File], fits: _Fits) -> Sequence[File]:
        """Like `_claim`, for files that are what their likeliest drafts' were when last seen."""

        def likeliest(file: File) -> str:
            return next(self._fitting(file, fits), "")

        def is_claimed(tx: Transaction, file: File) -> bool:
            known = (draft_id := likeliest(file)) and tx.get(FILES, draft_id)
            return bool(known and known.digest == file.digest and self._take_back_within(tx, draft_id, file))

        if not (self._gone and (ids := set(map(likeliest, files)) - {""})):
            return files
        with self._copy.in_one_change(ids) as tx:
            return [file for file in files if not is_claimed(tx, file)]

    def _was_edited(self, gone: _Gone, file: File) -> bool:
        if gone.path != file.path:
            return False
        with self._copy.session.read() as tx:
            draft, known = tx.get(DRAFTS, gone.id), tx.get(FILES, gone.id)
            old = as_last_seen(tx, known).text if known else draft.text if draft else ""
        # A fresh start from the same template must not be given the old text as its past.
        return draft is not None and len(file.text) * 2 >= len(old) and resemble(old, file.text)

    def _take_back(self, draft_id: str, file: File) -> bool:
        with self._copy.session.write(self._copy.origin_of(draft_id, file)) as tx:
            return self._take_back_within(tx, draft_id, file)

    def _take_back_within(self, tx: Transaction, draft_id: str, file: File) -> bool:
        draft, known = tx.get(DRAFTS, draft_id), tx.get(FILES, draft_id)
        if self._copy.draft_at(tx, file.path) or not (draft or known):
            return False
        # A call may have given it a file since it was found to have none.
        if not known.missing if known else draft and draft.is_live:
            return False
        # A file that is owed its removal is the person's own once they have given it another name.
        if known and known.path != file.path and (draft is None or draft.trashed):
            return False
        if known and is_earlier_copy(tx, self._copy.desk, known, file):
            return False
        if draft is None:  # Its creation was undone meanwhile.
            tx.update(FILES, draft_id, missing=False)
        elif known is None:
            changes = {"trashed": False, "text": file.text} | moved_to(draft, file.path)
            note_saves(tx, self._copy.desk, [(draft, file)])
            self._copy.remember(tx, tx.update(DRAFTS, draft_id, **changes), file)
        else:
            self._copy.take_in_within(tx, draft_id, file)
        self.returned.add(draft_id)
        return True


def _is_as_it_was(gone: _Gone, file: File) -> bool:
    return (gone.path, gone.digest) == (file.path, file.digest)


def _was_renamed(gone: _Gone, file: File) -> bool:
    return gone.digest == file.digest and bool(file.text.strip())
