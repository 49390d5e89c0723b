"""Looking over the whole folder, for files that have changed, moved, gone or come."""

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import ExitStack, suppress
from itertools import chain
from operator import attrgetter
from os import DirEntry
from typing import NamedTuple

from deskhand.text.collecting import without_collecting
from deskhand.toolkit import Refusal, Transaction
from deskhand.writing.books.moves import follow_moves, moves_since, paths_in_books
from deskhand.writing.drafts import DRAFTS, Absence, live
from deskhand.writing.file_records import FILES, FOLDERS, DraftFile
from deskhand.writing.paths import MARKDOWN_SUFFIXES, PACKAGES_FOLDER, place_in_packages
from deskhand.writing.working_copy.disk.files import BadFile, File, has_signature
from deskhand.writing.working_copy.disk.git import Checkouts
from deskhand.writing.working_copy.disk.listing import Listing
from deskhand.writing.working_copy.disk.lock import SCAN_LOCK_FILE, holding_lock
from deskhand.writing.working_copy.drafts_folder import check_folder, folder_away
from deskhand.writing.working_copy.looks import is_earlier_copy, note_look_at_folder
from deskhand.writing.working_copy.many_files import write_many
from deskhand.writing.working_copy.missing_files import note_missing
from deskhand.writing.working_copy.moved_files import moved_with_folders, not_written_since, take_in_moves
from deskhand.writing.working_copy.new_notes import take_in_new_files
from deskhand.writing.working_copy.private_folders import keep_private
from deskhand.writing.working_copy.reconciling import (
    CHANGED_ON_DISK,
    REPLACED_ON_DISK,
    SAVE_GAP_SECONDS,
    WorkingCopy,
    as_last_seen,
    is_in_another_draft,
    owed,
)
from deskhand.writing.working_copy.returned_files import Awaited
from deskhand.writing.working_copy.same_file import pair_off
from deskhand.writing.working_copy.turns import (
    LIGHT_WORK,
    fit_one_turn,
    in_turns,
    more_than_a_turn,
)


class _Differences(NamedTuple):
    listing: Listing
    suspects: list[DraftFile]
    """Those whose files may have changed."""
    lost: list[DraftFile]
    new_paths: list[str]
    has_strange_placeholder: bool
    """One that stands for no known file or folder. It may be a lost one's, renamed."""


class _TooLong(Exception):
    pass


class Scan:
    """One pass, beside which no other runs. Files that cannot be used end up in `problems`.

    It holds the working copy's lock only in turns, so a file's record may change between two of its steps.
    """

    def __init__(self, copy: WorkingCopy) -> None:
        self._copy = copy
        self._session = copy.session
        self._checkouts = Checkouts(copy.files.root, copy.folder.reflog_size)
        self._traced: dict[str, str] = {}
        """The ids of displaced drafts, by the paths that their files have gone to."""
        self.problems: dict[str, str] = {}
        """Sentences, each with the path that it is about."""

    def run(self) -> dict[str, str]:
        """Gives the `problems`."""
        with (
            self._session.working("Looking over the drafts folder"),
            holding_lock(self._copy.desk, SCAN_LOCK_FILE),
        ):
            self._run()
        return self.problems

    def run_if_brief(self) -> bool:
        """Unless another is running, or it finds more to do than fits one turn."""
        with ExitStack() as held, suppress(_TooLong):
            try:
                held.enter_context(holding_lock(self._copy.desk, SCAN_LOCK_FILE, waits=False))
            except Refusal:
                return False
            self._run(is_brief=True)
            return True
        return False

    def _run(self, *, is_brief: bool = False) -> None:
        with self._session.read() as tx:
            unwritten = owed(tx, self._copy.folder.id, more_than_a_turn() if is_brief else None)
            last_change = tx.change_number - 1
        if is_brief and not fit_one_turn(unwritten):
            raise _TooLong
        self._reconcile(write_many(self._copy, unwritten), has_scanned=False)
        look = self._look(is_brief=is_brief)
        if look.lost:
            time.sleep(SAVE_GAP_SECONDS)
            look = self._look()
        changed = self._changed(look.suspects)
        if displaced := self._displaced(changed, look):
            self._await(displaced, look)
            look = self._look()
        keep_private(self._copy, [*look.lost, *changed], look.new_paths, look.listing.folders)
        self.problems |= look.listing.warnings
        self._reconcile([each.id for each in self._cuts_first(changed) if each not in displaced])
        with self._session.read() as tx:
            in_books = paths_in_books(tx) if look.new_paths else {}
        moved = self._follow(look) if look.lost else set()
        self._take_in([path for path in look.new_paths if path not in moved])
        if in_books:
            with self._session.write(CHANGED_ON_DISK) as tx:
                follow_moves(tx, moves_since(tx, in_books), look.new_paths)
        if self._checkouts.reflog_size != self._copy.folder.reflog_size:
            with self._session.write() as tx:
                tx.update(FOLDERS, self._copy.folder.id, reflog_size=self._checkouts.reflog_size)
        note_look_at_folder(self._copy.desk, self._copy.folder.id, last_change)

    @without_collecting()
    def _look(self, *, is_brief: bool = False) -> _Differences:
        # The listing and the records must be of one moment, but comparing them need hold nobody up.
        with ExitStack() as snapshot:
            with self._copy.locked():
                listing = self._copy.files.walk(MARKDOWN_SUFFIXES, with_packages=False)
                if "" in listing.closed:
                    raise folder_away(self._copy.files.root, "it cannot be read")
                tx = snapshot.enter_context(self._session.read())
                check_folder(tx, self._copy.folder, self._copy.files.root)
                if listing.has_passed_over_packages:
                    listing.files |= self._drafts_in_packages(tx)
            known = tx.values(FILES, ["id", "path", "signature"], folder=self._copy.folder.id, missing=False)
            paths = {each.path for each in known}
            new_paths = sorted(listing.files.keys() - paths)
            # Nearly all are as they were, and only the others are worth a whole record.
            odd_ids = []
            for draft_id, path, signature in known:
                if not has_signature(listing.files.get(path), signature):
                    odd_ids.append(draft_id)
                    if is_brief and not fit_one_turn(odd_ids):
                        raise _TooLong
            tx.preload(FILES, odd_ids)
            odd = [tx.require(FILES, each) for each in odd_ids]
        if is_brief and not fit_one_turn(new_paths):
            raise _TooLong
        closed = tuple(listing.closed)
        lost = [
            each
            for each in odd
            if listing.is_linked(each.path)
            or not (each.path in listing.files or each.path.startswith(closed))
        ]
        return _Differences(
            listing,
            suspects=[
                each for each in odd if each.path in listing.files and not listing.is_linked(each.path)
            ],
            lost=lost,
            new_paths=new_paths,
            has_strange_placeholder=bool(lost)
            and any(
                not any(path.startswith(each) for path in paths) if each.endswith("/") else each not in paths
                for each in listing.evicted
            ),
        )

    def _drafts_in_packages(self, tx: Transaction) -> dict[str, DirEntry[str]]:
        """The files of those that the desk has already, even if a folder around them was renamed."""
        is_there = FILES.c.path.contains(f"{PACKAGES_FOLDER}/", autoescape=True)
        rows = tx.values(FILES, ["path"], is_there, folder=self._copy.folder.id)
        known = set(map(place_in_packages, (row.path for row in rows))) - {""}
        files = self._copy.files.walk(MARKDOWN_SUFFIXES).files if known else {}
        return {path: entry for path, entry in files.items() if place_in_packages(path) in known}

    def _changed(self, suspects: Sequence[DraftFile]) -> dict[DraftFile, File]:
        changed = {}

        def compare(some: Sequence[DraftFile]) -> None:
            with self._session.read() as tx:
                tx.preload(FILES, (each.id for each in some))
                records = [known for each in some if (known := tx.get(FILES, each.id)) and not known.missing]
            settled = {}
            for known in records:
                for file in self._read([known.path]):
                    if file.digest != known.digest:
                        changed[known] = file
                    elif file.signature or file.read_only != known.read_only:
                        settled[known.id] = file
            if settled:
                self._note_unchanged(settled)

        in_turns(self._copy, "Reading files", suspects, compare)
        return changed

    def _note_unchanged(self, files: Mapping[str, File]) -> None:
        with self._session.write() as tx:
            tx.preload(FILES, files)
            for draft_id, file in files.items():
                tx.update(
                    FILES,
                    draft_id,
                    signature=file.signature,
                    inode=file.inode,
                    device=self._copy.files.device(file.path),
                    read_only=file.read_only,
                )

    def _cuts_first(self, changed: Mapping[DraftFile, File]) -> list[DraftFile]:
        """A paste of part of what was cut is known as one only if it follows the cut."""
        if len(changed) < 2 or not fit_one_turn(changed):
            return list(changed)
        with self._session.read() as tx:
            return sorted(
                changed, key=lambda each: len(changed[each].text) - len(as_last_seen(tx, each).text)
            )

    def _displaced(self, changed: Mapping[DraftFile, File], look: _Differences) -> list[DraftFile]:
        """Those whose names have gone to other files: an archived log, a swap, chapters numbered anew."""
        if not changed:
            return []
        moved = self._moved_on(changed, look.new_paths)
        nameless = {each.digest for each in (*moved, *look.lost)}
        with self._session.read() as tx:
            gone = tx.values(FILES, ["path", "digest"], folder=self._copy.folder.id, missing=True)
        awaited = set(map(tuple, gone))

        def is_anothers(file: File) -> bool:
            return bool(file.text.strip()) and (
                file.digest in nameless or (file.path, file.digest) in awaited
            )

        return [known for known, file in changed.items() if known in moved or is_anothers(file)]

    def _moved_on(self, changed: Mapping[DraftFile, File], new_paths: Sequence[str]) -> set[DraftFile]:
        """Those whose old text now stands under another name."""
        # If the two are alike, a copy of the old one is only the backup that an editor kept.
        unlike = [
            known
            for known, file in changed.items()
            if (file.text.strip() or file.inode != known.inode)
            and self._copy.origin_of(known.id, file) is REPLACED_ON_DISK
        ]
        with self._session.read() as tx:
            replaced = {as_last_seen(tx, known): known for known in unlike}
        found = list(self._read(new_paths if replaced else ()))
        present = {file.digest for file in chain(changed.values(), found)}
        edited = {old: known for old, known in replaced.items() if known.digest not in present}
        traced = {new.path: known for known, new in self._pair_off(edited, found).items()}
        self._traced = {path: known.id for path, known in traced.items()}
        steps = {(known.digest, file.digest) for known, file in changed.items()}
        swapped = {known for known, file in changed.items() if (file.digest, known.digest) in steps}
        return {*swapped, *traced.values(), *(each for each in replaced.values() if each.digest in present)}

    def _pair_off(self, last_seen: Mapping[File, DraftFile], found: Sequence[File]) -> dict[DraftFile, File]:
        with self._session.read() as tx:

            def is_elsewhere(file: File, sentence: str) -> bool:
                return is_in_another_draft(tx, last_seen[file].id, sentence)

            pairs = ((last_seen[old], new) for old, new in pair_off(list(last_seen), found, is_elsewhere))
            return {
                known: new for known, new in pairs if not is_earlier_copy(tx, self._copy.desk, known, new)
            }

    def _follow(self, look: _Differences) -> set[str]:
        """Find where lost files went, and wait for the rest. Gives the paths accounted for."""
        with self._session.read() as tx:
            ids = {row.id for row in tx.values(DRAFTS, ["id"], live(), folder=self._copy.folder.id)}
        wanted = [known for known in look.lost if known.id in ids]
        moved = moved_with_folders(wanted, {path: look.listing.files[path] for path in look.new_paths})
        taken = {file.path for file in moved.values()}
        if found := list(self._read(path for path in look.new_paths if path not in taken)):
            with self._session.read() as tx:
                last_seen = {as_last_seen(tx, known): known for known in wanted if known not in moved}
            moved |= self._pair_off(last_seen, found)
        take_in_moves(self._copy, moved)
        self._await([known for known in look.lost if known not in moved], look)
        self._write_owed({known.id for known in moved})
        return {file.path for file in moved.values()}

    def _await(self, lost: Sequence[DraftFile], look: _Differences) -> None:
        absences = {known.id: self._why_gone(known, look) for known in lost}

        def note(some: Sequence[DraftFile]) -> None:
            with self._session.write() as tx:
                tx.preload(DRAFTS, (each.id for each in some))
                for known in not_written_since(tx, some):
                    note_missing(tx, known.id, absences[known.id])

        by_path = sorted(lost, key=attrgetter("path"))
        in_turns(self._copy, "Noting files that have gone", by_path, note, times=LIGHT_WORK)

    def _why_gone(self, known: DraftFile, look: _Differences) -> Absence:
        if look.has_strange_placeholder:
            return "away"
        files = self._copy.files
        is_elsewhere = known.device not in ("", files.device(known.path)) or files.has_link(known.path)
        return "away" if is_elsewhere or self._checkouts.may_have_taken(known.path) else "deleted"

    def _take_in(self, new_paths: Sequence[str]) -> None:
        if new_paths:
            awaited = Awaited(self._copy, self._traced, are_many=not fit_one_turn(new_paths))
            take_in_new_files(self._copy, new_paths, self._read, awaited)
            self._write_owed(awaited.returned)

    def _write_owed(self, ids: Set[str]) -> None:
        """To those of these drafts that changed while their files were elsewhere."""
        if ids:
            with self._session.read() as tx:
                due = [each for each in owed(tx, self._copy.folder.id) if each in ids]
            self._reconcile(due)

    def _reconcile(self, ids: Sequence[str], *, has_scanned: bool = True) -> None:
        def reconcile(some: Sequence[str]) -> None:
            for draft_id in some:
                try:
                    self._copy.reconcile(draft_id, has_scanned=has_scanned)
                except BadFile as bad:
                    with self._session.read() as tx:
                        either = tx.get(FILES, draft_id) or tx.require(DRAFTS, draft_id)
                    self.problems[bad.message] = either.path

        in_turns(self._copy, "Taking in changes", ids, reconcile)

    def _read(self, paths: Iterable[str]) -> Iterator[File]:
        for path in paths:
            try:
                if file := self._copy.files.read(path):
                    yield file
            except BadFile as bad:
                self.problems[bad.message] = path
