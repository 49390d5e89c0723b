"""Reading files before a call that uses their drafts, and writing them after one that changes them."""

import time
from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import Any

from deskhand.settings.desk_folder import DeskFolder
from deskhand.settings.private_folders import key_of, private_keys
from deskhand.settings.values import SETTINGS
from deskhand.toolkit import Message, Session, Sync
from deskhand.writing.drafts import DRAFTS
from deskhand.writing.file_records import FILES, current_folder
from deskhand.writing.lookup import ids_named
from deskhand.writing.paths import is_markdown, plain_path
from deskhand.writing.working_copy.disk.drives import drive_warnings
from deskhand.writing.working_copy.disk.files import BadFile, Unwritable
from deskhand.writing.working_copy.looks import note_look_at_drafts, note_look_at_folder
from deskhand.writing.working_copy.many_files import write_many
from deskhand.writing.working_copy.older_drafts import complete_older_drafts
from deskhand.writing.working_copy.reconciling import WorkingCopy, owed
from deskhand.writing.working_copy.scan import Scan
from deskhand.writing.working_copy.watch import FolderWatch, watch_of

_MAX_WARNINGS = 10
_RESTS_PER_ATTEMPT = 20
_LATEST_DRAFTS = 8


def open_copy(session: Session) -> WorkingCopy | None:
    """`None` on a desk that has no folder, and so keeps its drafts in the store alone."""
    try:
        desk = session.service(DeskFolder)
    except LookupError:
        return None
    return WorkingCopy(session, desk.path)


def refresh_draft(session: Session, arguments: Any) -> None:
    """The refresh of a tool that takes a `draft`."""
    refresh_named(session, [arguments.draft])


def refresh_named(session: Session, names: Iterable[str]) -> WorkingCopy | None:
    """Bring in what changed in these drafts' files. The folder is scanned only for one that is not found."""
    copy = open_copy(session)
    complete_older_drafts(session, copy)
    if copy is None:
        return None
    with session.read() as tx:
        found = {name: ids_named(tx, name) for name in names}
    ids = [draft_id for each in found.values() for draft_id in each]
    if unknown := [name for name, each in found.items() if not each]:
        # A task may point at a draft that the caller cannot see, and that is no reason to scan.
        hidden = _known(copy.session, unknown)
        ids += hidden
        _look_for(session, copy, [name for name in unknown if name not in hidden])
    for bad in _bring_in_step(session, copy, ids):
        if not isinstance(bad, Unwritable):
            raise bad
        session.warn(bad.message)
    return copy


def refresh_before_writing(session: Session, arguments: Any) -> None:
    """The refresh of a tool that writes words into a `draft`."""
    catch_up(session, refresh_named(session, [arguments.draft]))


def catch_up(session: Session, copy: WorkingCopy | None) -> None:
    """Before an agent writes, bring in what the person wrote on disk, so that there is no doubt of who had a
    word first. No write may grow with the folder, so without a watch only the latest drafts' files are read.

    The look holds for the change that is about to be made, too.
    """
    if not (copy and session.for_agent):
        return
    if (watch := watch_of(session)) and watch.is_at_hand() and _follow(copy, watch, if_brief=True):
        note_look_at_folder(copy.desk, copy.folder.id, _next_change(copy))
        return
    with copy.session.read() as tx:
        latest = [tx.get(FILES, each) for each in tx.past.latest_ids(DRAFTS)[:_LATEST_DRAFTS]]
        number = tx.change_number
    seen = []
    for known in (each for each in latest if each and not each.missing):
        with suppress(BadFile):  # It is reported to the call that needs it.
            if (file := copy.files.read(known.path)) and file.digest != known.digest:
                if not _took_edit(copy, known.id):
                    continue
                number = _next_change(copy)
            seen.append(known)
    note_look_at_drafts(copy.desk, copy.files.root, seen, number)


def _next_change(copy: WorkingCopy) -> int:
    with copy.session.read() as tx:
        return tx.change_number


def refresh_all(
    session: Session, about: str | None = ".", *, to_the_moment: bool = False, names_links: bool = True
) -> None:
    """Bring in what changed anywhere in the folder. A server that watches it reads only those files.
    Of files that never became drafts, the caller hears only in the folder that its call is `about`.
    A symbolic link is no fault, so only a call that `names_links` tells of one.
    The system takes a moment to tell of a save, which is waited for only `to_the_moment`."""
    copy = open_copy(session)
    complete_older_drafts(session, copy)
    if copy:
        if watch := watch_of(session):
            if to_the_moment:
                watch.await_events()
            last_change = _next_change(copy) - 1
            _follow(copy, watch)
            note_look_at_folder(copy.desk, copy.folder.id, last_change)
        _warn_of_folder(
            session, copy, watch.problems if watch else Scan(copy).run(), about, names_links=names_links
        )


def scan_all(session: Session, about: str | None = ".") -> None:
    """Like `refresh_all`, but it always looks at every file."""
    if copy := open_copy(session):
        _warn_of_folder(session, copy, Scan(copy).run(), about)


def follow_private_folders(session: Session) -> None:
    """Note what they are, and where they are now. Nothing is read if there are none."""
    with session.read() as tx:
        has_any = bool(private_keys(tx))
    if has_any:
        session.refresh_visibility()


def _pull(session: Session, ids: Collection[str] | None) -> None:
    if ids is None:
        scan_all(session, about=None)
    elif (ids := _known(session.unrestricted(), ids)) and (copy := open_copy(session)):
        _warn(session, (bad.message for bad in _bring_in_step(session, copy, ids)))


def _push(session: Session, ids: Collection[str]) -> None:
    if copy := open_copy(session):
        for bad in _bring_in_step(session, copy, write_many(copy, ids)):
            raise bad


def _resume(session: Session) -> None:
    with session.read() as tx:
        ids = owed(tx, current_folder(tx))
    if ids:
        _push(session, ids)


def _known(session: Session, ids: Iterable[str]) -> list[str]:
    with session.read() as tx:
        return [each for each in ids if tx.count(DRAFTS, id=each) or tx.count(FILES, id=each)]


def _bring_in_step(session: Session, copy: WorkingCopy, ids: Iterable[str]) -> list[BadFile]:
    """One file that cannot be used does not hold up the others. Gives what the caller may hear of."""
    problems, must_scan = {}, False
    for draft_id in ids:
        try:
            if not copy.is_in_step(draft_id):
                with copy.locked():
                    must_scan |= not copy.reconcile(draft_id)
        except BadFile as bad:
            problems[draft_id] = bad
    if must_scan:
        Scan(copy).run()
    if not problems:
        return []
    with session.read() as tx:
        return [bad for draft_id, bad in problems.items() if not tx.hides(DRAFTS, draft_id)]


def _follow(copy: WorkingCopy, watch: FolderWatch, *, if_brief: bool = False) -> bool:
    """Like a scan, which it falls back on for anything but edits of known files. False if it gave that up."""
    began = time.monotonic()
    with watch.held():
        if watch.accounts_for(copy) and all(_took_edit(copy, each) for each in watch.touched):
            watch.touched.clear()
            return True
        watch.begin_scan(copy)
        scan = Scan(copy)
        if not if_brief:
            scan.run()
        elif not scan.run_if_brief():
            # In a large folder, finding that out is too dear for every write.
            watch.rest(_RESTS_PER_ATTEMPT * (time.monotonic() - began))
            return False
        watch.end_scan(copy, scan.problems)
        return True


def _took_edit(copy: WorkingCopy, draft_id: str) -> bool:
    try:
        if copy.is_in_step(draft_id):
            return True
        with copy.locked():
            return copy.reconcile(draft_id)
    except BadFile:
        return False


def _warn_of_folder(
    session: Session,
    copy: WorkingCopy,
    problems: dict[str, str],
    about: str | None,
    *,
    names_links: bool = True,
) -> None:
    def matters(path: str) -> bool:
        is_within = about is not None and (
            not about.strip("./") or key_of(f"/{about.strip('/')}") in key_of(f"/{path}")
        )
        if is_within and (names_links or not copy.files.has_link(path)):
            return True
        with session.read() as tx:
            return bool(tx.count(DRAFTS, path=path))

    of_files = [sentence for sentence, path in problems.items() if not copy.hides(path) and matters(path)]
    _warn(session, [*([] if session.for_agent else drive_warnings(copy.desk)), *of_files])


def _look_for(session: Session, copy: WorkingCopy, names: Collection[str]) -> None:
    if names:
        Scan(copy).run()
        with session.read() as tx:
            still_unknown = [name for name in names if not ids_named(tx, name)]
        for name in still_unknown:
            _explain_absence(copy, name)


def _explain_absence(copy: WorkingCopy, name: str) -> None:
    """Refuse a name that leads to a link or to a file that cannot be a draft, saying why."""
    if path := plain_path(name):
        path = path if is_markdown(path) else f"{path}.md"
        if "/." not in f"/{path}" and not copy.hides(path):
            copy.disk.locate(path)
            if copy.disk.is_taken(path):
                copy.disk.read(path)


def _warn(session: Session, problems: Iterable[str]) -> None:
    sentences = list(problems)
    for sentence in sentences[:_MAX_WARNINGS]:
        session.warn(sentence)
    if (more := len(sentences) - _MAX_WARNINGS) > 0:
        listed = "`deskhand doctor` lists them."
        session.warn(Message(f"{more:,} more files cannot be used.", agent=listed, terminal=listed))


DRAFT_FILES = Sync(DRAFTS, _pull, _push, _resume, glance=lambda session: refresh_all(session, about=None))
PRIVATE_FOLDERS = Sync(
    SETTINGS, lambda session, ids: None, lambda session, ids: follow_private_folders(session)
)
"""They are looked at as soon as they are named, since they may be renamed before the next call."""
