"""The tool that opens one change of the history to its diff."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field

from deskhand.store import Transaction
from deskhand.store.change import Change, ChangeFilter
from deskhand.toolkit.auth.agents import PERSON_SCOPE
from deskhand.toolkit.context import Context
from deskhand.toolkit.schemas.models import Model, Synonyms
from deskhand.toolkit.summaries import Summarizer
from deskhand.toolkit.tool import PERSON_ONLY, tool

if TYPE_CHECKING:
    from deskhand.store.journal_schema import Entry

MAX_RECORDS = 200


class ChangeDetails(Model):
    kind: Literal["edit", "undo", "redo"]
    standing: Literal["stands", "partly", "gone"]
    is_reversible: bool
    lasting: list[str]
    """How each of its acts stands that no undo reaches, such as a post."""
    changes: list[dict[str, Any]]
    total: int


@tool(effect="read", idempotent=True, scope=PERSON_SCOPE, audience=PERSON_ONLY)
def read_change(
    ctx: Context,
    change_id: Annotated[str, Field(description="A change's id, or a group's"), Synonyms("id", "group")],
    limit: Annotated[int, Field(ge=0, le=MAX_RECORDS, description="How many records")] = MAX_RECORDS,
) -> ChangeDetails:
    """See what one change, or a whole turn of the assistant, did to each record, in the shape of a preview,
    and whether it stands, or is partly or wholly gone by undo. Find ids with list_changes."""
    from deskhand.toolkit.history.past_effects import effect_of, entries_by_record, status_of
    from deskhand.toolkit.history.previews import previews_in_context

    tx = ctx.tx
    runs = [[*run, *_parts_of(tx, run[0])] for run in _runs_named(tx, change_id)]
    # A turn's changes are shown one by one: their sum would take in what others wrote between them.
    records = [entries for run in runs for entries in entries_by_record(tx, run)]
    effects = [effect_of(tx, entries) for entries in records[:limit]]
    changes = [change for run in runs for change in run]
    kinds = {change.kind for change in changes}
    # As in undo_changes, a group that holds both stands for its edits and not for its undos.
    meant = {each.number: each for each in changes if each.kind != "undo" or kinds == {"undo"}}
    own = [entries for entries in records if entries[0].change in meant]
    status, lasting = status_of(tx, list(meant.values()), own), list(dict.fromkeys(_lasting(tx, own)))
    return ChangeDetails(
        kind=kinds.pop() if len(kinds) == 1 else "edit",
        standing="partly" if lasting and status == "gone" else status,
        is_reversible=bool(own) and any(each.undo != "never" for each in meant.values()),
        lasting=lasting,
        changes=previews_in_context(
            Summarizer(tx, ctx.time), [each for each in effects if each.changed_fields]
        ),
        total=len(records),
    )


def _runs_named(tx: Transaction, change_id: str) -> list[list[Change]]:
    from deskhand.toolkit.history.undo_selection import no_such_change

    if change := tx.history.change_by_id(change_id):
        return [tx.history.run_up_to(change)]
    if group := tx.history.matching(ChangeFilter(group=change_id.strip())):
        return [[each] for each in reversed(group)]
    raise no_such_change(change_id, "change_id")


def _parts_of(tx: Transaction, change: Change) -> list[Change]:
    """Those that an undo takes with it."""
    return [each for each in tx.past.parts_of(change.number) if change.kind == "edit" and not each.group]


def _lasting(tx: Transaction, records: list[list[Entry]]) -> Iterator[str]:
    for entry, *_ in records:
        table = tx.tables[entry.table]
        if table.history == "recorded" and table.undo_warnings and (record := tx.get(table, entry.record)):
            yield from table.undo_warnings(tx, record)
