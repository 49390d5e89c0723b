"""Emptying the trash: the one way in which anything leaves the journal."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import Field

from deskhand.assistant import erase_conversations_mentioning
from deskhand.planning.tasks import TASKS
from deskhand.publishing.standing import erase_publications
from deskhand.text.short_forms import counted
from deskhand.toolkit import (
    PERSON_ONLY,
    PERSON_SCOPE,
    Catalog,
    Context,
    Model,
    Refusal,
    Session,
    Table,
    Transaction,
    tool,
)
from deskhand.writing.drafts import DRAFTS
from deskhand.writing.files import FILES
from deskhand.writing.working_copy import DRAFT_FILES

_Key = tuple[Table[Any], str]


class Emptied(Model):
    tasks: int
    drafts: int
    summary: str


def _finish_trashing(session: Session, arguments: Any) -> None:
    """A trashed draft whose file is still there may have been written in since."""
    if arguments.kind != "tasks":
        with session.read() as tx:
            live = tx.subquery(DRAFTS, "id", DRAFTS.c.live_path.is_not(None))
            ids = [row.id for row in tx.values(FILES, ["id"], FILES.c.id.not_in(live))]
        DRAFT_FILES.pull(session, ids)


@tool(
    effect="destructive", idempotent=True, scope=PERSON_SCOPE, audience=PERSON_ONLY, refresh=_finish_trashing
)
def empty_trash(
    ctx: Context,
    kind: Literal["tasks", "drafts"] | None = None,
    ids: Annotated[list[str] | None, Field(description="Only these")] = None,
) -> Emptied:
    """Erase what is in the trash, and drafts whose creation was undone, for good: with their history,
    whatever belongs to them (such as logged time and suggestions) and the assistant's conversations that
    mention them. This cannot be undone: try dry_run."""
    tx = ctx.tx
    tasks = [] if kind == "drafts" else [row.id for row in tx.values(TASKS, ["id"], state="trashed")]
    drafts = {} if kind == "tasks" else _discarded_drafts(tx)
    if ids:
        _require_among(ids, {*tasks, *drafts})
        tasks = [each for each in tasks if each in ids]
        drafts = {each: path for each, path in drafts.items() if each in ids}
    undone = sum(not tx.count(DRAFTS, id=each) for each in drafts)
    doomed: list[_Key] = [*((TASKS, each) for each in tasks), *((DRAFTS, each) for each in drafts)]
    _erase_with_dependants(tx, doomed)
    erase_publications(ctx, list(drafts))
    # A path that another draft has taken over would catch the conversations about that one.
    paths = [path for path in drafts.values() if not tx.count(DRAFTS, live_path=path)]
    talks = erase_conversations_mentioning(tx, [*(record_id for _, record_id in doomed), *paths])
    remarks = [
        f"Gone from the history: {counted(undone, 'draft')} whose creation was undone." if undone else "",
        f"With that goes what mentions it: {counted(talks, 'conversation')}." if talks else "",
    ]
    return Emptied(tasks=len(tasks), drafts=len(drafts), summary=" ".join(filter(None, remarks)))


def _discarded_drafts(tx: Transaction) -> dict[str, str]:
    """The path of each, by its id."""
    undone = {each: values["path"] for each, values in tx.history.removed(DRAFTS.name).items()}
    return undone | {row.id: row.path for row in tx.values(DRAFTS, ["id", "path"], trashed=True)}


def _require_among(ids: list[str], trashed: set[str]) -> None:
    for at, given in enumerate(ids):
        if given not in trashed:
            problem = f"ids[{at}]: nothing in the trash has the id {given[:80]!r}."
            raise Refusal("not_found", problem, "Trash it first.", field=f"ids[{at}]")


def _erase_with_dependants(tx: Transaction, doomed: list[_Key]) -> None:
    """A record that cannot exist without an erased one goes too. Any other just loses its link."""
    removed = cache(lambda table, name: _by_link(tx.history.removed(table.name), name))
    queue, seen = list(doomed), set(doomed)
    for target, target_id in queue:
        for table, name in _links_to(tx, target):
            users = [row.id for row in tx.values(table, ["id"], table.c[name] == target_id)]
            if table.columns[name].optional:
                for user in (each for each in users if (table, each) not in seen):
                    tx.update(table, user, **{name: None})
            else:
                # One that was deleted earlier is still in the journal, and may quote the text.
                found = {(table, user) for user in (*users, *removed(table, name).get(target_id, ()))}
                queue += found - seen
                seen |= found
    for table, record_id in queue:
        tx.erase(table, record_id)
    for target in {table for table, _ in queue}:
        for table, name in _links_to(tx, target):
            tx.journal.forget_links(table, name)


def _links_to(tx: Transaction, target: Table[Any]) -> Iterator[tuple[Table[Any], str]]:
    for table in tx.tables.values():
        yield from ((table, name) for name, linked in table.links.items() if linked == target.name)


def _by_link(records: Mapping[str, Mapping[str, Any]], name: str) -> dict[str, list[str]]:
    grouped = defaultdict(list)
    for record_id, values in records.items():
        grouped[values.get(name, "")].append(record_id)
    return grouped


TRASH_CATALOG = Catalog([empty_trash])
