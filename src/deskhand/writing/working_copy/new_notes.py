"""Files that are new to the desk: their drafts, and whether they were written today or only brought in."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from deskhand.settings.values import settings_of
from deskhand.text.batching import batches
from deskhand.toolkit import Ahead, Origin, Transaction
from deskhand.writing.drafts import DRAFTS, Draft, facts_of_text, stated_title
from deskhand.writing.file_records import FILES, Folder
from deskhand.writing.paths import stem_of
from deskhand.writing.working_copy.disk.files import File
from deskhand.writing.working_copy.looks import note_saves
from deskhand.writing.working_copy.reconciling import STARTED_ON_DISK, TAKEN_UP, WorkingCopy
from deskhand.writing.working_copy.returned_files import Awaited
from deskhand.writing.working_copy.turns import LIGHT_WORK, in_prepared_turns, shares

# More than anyone types in a day.
_MAX_WORDS = 15_000
_CHARACTERS_IN_MEMORY = 20_000_000
_CHARACTERS_IN_A_TURN = 1_500_000
_COMPARING = 13_000
"""Comparing a file with its earlier text takes as much of a turn as so many characters."""


class _NewNote(NamedTuple):
    draft: Draft
    ahead: Ahead


class _Turn(NamedTuple):
    files: Sequence[File]
    among: Sequence[File]
    """Those that were read with them."""
    ready: Mapping[str, _NewNote]


def take_in_new_files(
    copy: WorkingCopy, paths: Sequence[str], read: Callable[[Sequence[str]], Iterable[File]], awaited: Awaited
) -> None:
    """Each goes back to the draft that waits for it, or becomes a new one."""

    def effort(file: File) -> int:
        return len(file.text) + _COMPARING * awaited.may_have_changed(file)

    def prepare() -> Iterator[_Turn]:
        """Half of the work is on the texts, and needs no lock."""
        for some in shares(paths, LIGHT_WORK):
            for found in batches(read(some), lambda file: len(file.text), len(some), _CHARACTERS_IN_MEMORY):
                for files in batches(found, effort, len(found), _CHARACTERS_IN_A_TURN):
                    new = (file for file in files if not awaited.may_include(file))
                    yield _Turn(files, found, {file.path: _new_note(copy, file) for file in new})

    def take(turn: _Turn) -> int:
        with copy.session.read() as tx:
            recorded = copy.recorded_among(tx, [file.path for file in turn.files])
        files = awaited.bring_back([file for file in turn.files if file.path not in recorded])
        among = {*files, *(file for file in turn.among if not awaited.may_include(file))}
        with copy.session.read() as tx:
            started = _written_today(tx, copy.folder, files, among)
        _take_up(copy, [each for each in files if each not in started], TAKEN_UP, turn.ready)
        _take_up(copy, started, STARTED_ON_DISK, turn.ready)
        return len(turn.files)

    in_prepared_turns(copy, "Taking in notes", len(paths), prepare(), take)


def _take_up(copy: WorkingCopy, files: Sequence[File], origin: Origin, ready: Mapping[str, _NewNote]) -> None:
    if not files:
        return
    with copy.session.write(origin) as tx:
        # A draft made this instant has a claim on the path too. It will give way when it is written.
        claimed, made = copy.drafts_at(tx, [file.path for file in files]), []
        for file in (each for each in files if each.path not in claimed):
            draft, ahead = ready.get(file.path) or _new_note(copy, file)
            made.append((tx.insert(DRAFTS, draft, ahead=ahead), file))
        tx.preload(FILES, (draft.id for draft, _ in made))
        for draft, file in made:
            copy.remember(tx, draft, file)
        note_saves(tx, copy.desk, made, are_new=True)


def _new_note(copy: WorkingCopy, file: File) -> _NewNote:
    draft = Draft(
        title=stated_title(file.text) or stem_of(file.path),
        folder=copy.folder.id,
        path=file.path,
        text=file.text,
        written_at=file.written_by(copy.session.now),
    )
    return _NewNote(draft, Ahead(DRAFTS, draft))


def _written_today(
    tx: Transaction, folder: Folder, files: Sequence[File], among: Iterable[File]
) -> list[File]:
    """Of files that came `among` these. A copy, a download or a checkout bears today's date too."""
    if not tx.values(DRAFTS, ["id"], folder=folder.id, limit=1):
        return []
    zone = settings_of(tx).zone
    today = tx.now.astimezone(zone).date()
    by_second = Counter(int(file.modified or 0) for file in among)

    def is_new(file: File) -> bool:
        second, saved = int(file.modified or 0), file.written_by(tx.now)
        came_alone = sum(by_second[second + step] for step in (-1, 0, 1)) == 1
        if not (came_alone and folder.created_at < saved < tx.now) or saved.astimezone(zone).date() != today:
            return False
        facts = facts_of_text(file.text)
        is_old = facts.front.date is not None and facts.front.date < today
        return not (is_old or facts.words > _MAX_WORDS or tx.count(DRAFTS, digest=file.digest))

    return list(filter(is_new, files))
