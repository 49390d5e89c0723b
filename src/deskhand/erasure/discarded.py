"""Erasing tasks and drafts with all that belongs to them. Many go in parts, so that no other writer waits.

The call's own change has the first part, and notes the others as owed. A crash leaves them for next time.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from deskhand.documents.copies import erase_copies
from deskhand.erasure.comments import erase_comments
from deskhand.erasure.conversations import erase_conversations
from deskhand.planning.tasks.tables import TASKS
from deskhand.publishing.status import erase_publications
from deskhand.toolkit import (
    Context,
    Record,
    Refusal,
    Session,
    Sync,
    Table,
    Transaction,
    erase_with_dependants,
)
from deskhand.writing.books.tables import BOOKS, emptied_books
from deskhand.writing.drafts import DRAFTS, in_trash, live
from deskhand.writing.file_records import current_folder
from deskhand.writing.working_copy.missing_files import forget_file
from deskhand.writing.working_copy.turns import let_others_in

AT_ONCE = 50
_LOCK_SECONDS = 600


class Part(NamedTuple):
    tasks: Sequence[str]
    drafts: Mapping[str, str]
    """The path of each, by its id."""


class OwedErasure(Record):
    change: int
    position: int
    tasks: tuple[str, ...]
    drafts: dict[str, str]


OWED_ERASURES = Table(OwedErasure, name="owed_erasures", history="operational")


def set_aside(tx: Transaction) -> Any:
    """A condition on a draft that is not in the trash."""
    elsewhere = live() & (DRAFTS.c.folder != current_folder(tx))
    return elsewhere | (~live() & (DRAFTS.c.absence == "away"))


def in_parts(tasks: Sequence[str], drafts: Mapping[str, str], urgent: Collection[str]) -> list[Part]:
    """At least one. The first has all that are `urgent`, however many."""
    ids = sorted([*tasks, *drafts], key=lambda each: each not in urgent)
    size = max(len(urgent), AT_ONCE)
    parts = [ids[:size], *(ids[at : at + AT_ONCE] for at in range(size, len(ids), AT_ONCE))]
    return [
        Part(
            [each for each in part if each not in drafts],
            {each: drafts[each] for each in part if each in drafts},
        )
        for part in parts
    ]


def erase_part(ctx: Context, part: Part) -> int:
    """Gives the number of conversations that go with it."""
    tx, (tasks, drafts) = ctx.tx, part
    records: list[tuple[Table[Any], str]] = [(TASKS, each) for each in tasks]
    records += ((DRAFTS, each) for each in drafts)
    comments = erase_comments(ctx, drafts) if drafts else []
    erase_with_dependants(tx, records)
    erase_with_dependants(tx, [(BOOKS, book.id) for book in emptied_books(tx, drafts.values())])
    for draft_id in drafts:
        forget_file(tx, draft_id)
    erase_copies(tx, drafts)
    erase_publications(tx, drafts)
    # A path that another draft has taken over would catch the conversations about that one.
    paths = [path for path in drafts.values() if not tx.count(DRAFTS, live_path=path)]
    return erase_conversations(tx, [*tasks, *drafts, *paths, *comments])


def owe(ctx: Context, parts: Sequence[Part]) -> None:
    """They are erased once the call is committed, and before it returns."""
    for position, (tasks, drafts) in enumerate(parts):
        owed = OwedErasure(
            change=ctx.tx.change_number, position=position, tasks=tuple(tasks), drafts=dict(drafts)
        )
        ctx.tx.insert(OWED_ERASURES, owed)
    if parts:
        ctx.afterwards(finish_erasing)


def finish_erasing(session: Session) -> None:
    try:
        _work_off(session, _LOCK_SECONDS)
    except TimeoutError:
        problem = "Another program has been erasing for too long."
        raise Refusal("unavailable", problem, "Try again in a minute.", retry=True) from None


def _resume(session: Session) -> None:
    """A start does not wait for a program that is still at it."""
    with suppress(TimeoutError):
        _work_off(session, wait_seconds=0)


def _work_off(session: Session, wait_seconds: float) -> None:
    with session.read() as tx:
        if not tx.count(OWED_ERASURES):
            return
    with session.erasing(wait_seconds):
        with session.read() as tx:
            owed = sorted(tx.find(OWED_ERASURES), key=lambda each: (each.change, each.position))
        with session.working("Erasing", sum(len(each.tasks) + len(each.drafts) for each in owed)) as job:
            for each in owed:
                let_others_in()
                _erase(session, each)
                job.done += len(each.tasks) + len(each.drafts)


def _erase(session: Session, owed: OwedErasure) -> None:
    changed = defaultdict[Table[Any], list[str]](list)
    with session.continuing(owed.change) as tx:
        tx.delete(OWED_ERASURES, owed.id)
        kept = _back_in_use(tx, TASKS, owed.tasks, TASKS.c.state == "trashed", owed.change)
        kept |= _back_in_use(tx, DRAFTS, owed.drafts, in_trash() | set_aside(tx), owed.change)
        tasks = [each for each in owed.tasks if each not in kept]
        drafts = {each: path for each, path in owed.drafts.items() if each not in kept}
        # The call has given the warnings.
        erase_part(
            Context(session.runtime, session.caller, session.grant, [], tx, False, None), Part(tasks, drafts)
        )
        for effect in tx.effects:
            changed[effect.table].append(effect.id)
    if kept:
        session.warn("What was brought back or changed meanwhile is not erased.")
    for table, ids in changed.items():
        session.pass_on(table, ids)


def _back_in_use(
    tx: Transaction, table: Table[Any], ids: Collection[str], is_discarded: Any, change: int
) -> set[str]:
    """Or changed since the erasure began, other than by its own parts."""
    is_one = table.c.id.in_(list(ids))
    discarded = {row.id for row in tx.values(table, ["id"], is_one, is_discarded)}
    return {
        row.id
        for row in tx.values(table, ["id", "revision"], is_one)
        if row.id not in discarded or (row.revision > change and tx.past.change(row.revision).run != change)
    }


UNFINISHED_ERASURES = Sync(OWED_ERASURES, lambda session, ids: None, resume=_resume)
