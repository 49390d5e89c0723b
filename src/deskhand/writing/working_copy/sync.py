"""Reading files before a call that uses their drafts, and writing them after one that changes them."""

import os
from collections.abc import Collection, Iterable
from typing import Any

from deskhand.settings.folder import DeskFolder
from deskhand.toolkit import Session, Sync
from deskhand.writing.drafts import DRAFTS
from deskhand.writing.files import FILES, current_folder
from deskhand.writing.lookup import ids_named
from deskhand.writing.paths import is_markdown, plain_path
from deskhand.writing.working_copy.copy import WorkingCopy, owed
from deskhand.writing.working_copy.disk import BadFile, Unwritable
from deskhand.writing.working_copy.scan import Scan

_MOST_WARNINGS = 10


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
    if (copy := open_copy(session)) is None:
        return None
    with session.read() as tx:
        found = {name: ids_named(tx, name) for name in names}
    if unknown := [name for name, ids in found.items() if not ids]:
        _scan(copy)
        with session.read() as tx:
            still_unknown = [name for name in unknown if not ids_named(tx, name)]
        for name in still_unknown:
            _explain_absence(copy, name)
    for bad in _bring_in_step(copy, [draft_id for ids in found.values() for draft_id in ids]):
        if not isinstance(bad, Unwritable):
            raise bad
        session.warn(str(bad))
    return copy


def refresh_all(session: Session) -> None:
    if copy := open_copy(session):
        _warn(session, _scan(copy))


def _pull(session: Session, ids: Collection[str] | None) -> None:
    if ids is None:
        refresh_all(session)
        return
    with session.read() as tx:
        ids = [each for each in ids if tx.count(DRAFTS, id=each) or tx.count(FILES, id=each)]
    if ids and (copy := open_copy(session)):
        _warn(session, map(str, _bring_in_step(copy, ids)))


def _push(session: Session, ids: Collection[str]) -> None:
    if copy := open_copy(session):
        for bad in _bring_in_step(copy, ids):
            raise bad


def _resume(session: Session) -> None:
    with session.read() as tx:
        ids = owed(tx, current_folder(tx))
    if ids:
        _push(session, ids)


def _bring_in_step(copy: WorkingCopy, ids: Iterable[str]) -> list[BadFile]:
    """One file that cannot be used does not hold up the others."""
    problems, astray = [], False
    for draft_id in ids:
        try:
            if not copy.is_in_step(draft_id):
                with copy.locked():
                    astray |= not copy.reconcile(draft_id)
        except BadFile as bad:
            problems.append(bad)
    if astray:
        _scan(copy)
    return problems


def _scan(copy: WorkingCopy) -> list[str]:
    scan = Scan(copy)
    with copy.locked():
        scan.run()
    return list(dict.fromkeys(scan.problems))


def _explain_absence(copy: WorkingCopy, name: str) -> None:
    """Refuse a name that leads to a link or to a file that cannot be a draft, saying why."""
    if path := plain_path(name):
        path = path if is_markdown(path) else f"{path}.md"
        if os.path.lexists(copy.disk.locate(path)) and not any(part[0] == "." for part in path.split("/")):
            copy.disk.read(path)


def _warn(session: Session, problems: Iterable[str]) -> None:
    sentences = list(problems)
    for sentence in sentences[:_MOST_WARNINGS]:
        session.warn(sentence)
    if (more := len(sentences) - _MOST_WARNINGS) > 0:
        session.warn(f"{more:,} more files cannot be used; `deskhand doctor` lists them.")


DRAFT_FILES = Sync(DRAFTS, _pull, _push, _resume)
