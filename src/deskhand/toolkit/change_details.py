"""The tool that opens one change of the history to its diff."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field

from deskhand.store import Effect, Refusal, Transaction
from deskhand.text.passages import changed_passages
from deskhand.text.short_forms import clip
from deskhand.toolkit.agents import PERSON_SCOPE
from deskhand.toolkit.context import Context
from deskhand.toolkit.models import Model, Synonyms
from deskhand.toolkit.tool import PERSON_ONLY, tool
from deskhand.toolkit.wording import Wording

if TYPE_CHECKING:
    from deskhand.store.change import Change

MOST_RECORDS = 200
MOST_PASSAGES = 200
_CONTEXT = 60
_LONGEST_WORD = 20


class ChangeDetails(Model):
    kind: Literal["edit", "undo", "redo"]
    standing: Literal["stands", "partly", "gone"]
    is_reversible: bool
    changes: list[dict[str, Any]]
    total: int


@tool(effect="read", idempotent=True, scope=PERSON_SCOPE, audience=PERSON_ONLY)
def read_change(
    ctx: Context,
    change_id: Annotated[str, Field(description="A change's id, or a group's"), Synonyms("id", "group")],
    limit: Annotated[int, Field(ge=0, le=MOST_RECORDS, description="How many records")] = MOST_RECORDS,
) -> ChangeDetails:
    """See what one change, or a whole turn of the assistant, did to each record, in the shape of a preview,
    and whether it stands, or is partly or wholly gone by undo. Find ids with list_changes."""
    from deskhand.toolkit.past_effects import effect_of, entries_by_record, standing_of

    tx = ctx.tx
    runs = _runs_named(tx, change_id)
    # A turn's changes are shown one by one: their sum would take in what others wrote between them.
    records = [entries for run in runs for entries in entries_by_record(tx, run)]
    effects = [effect_of(tx, entries) for entries in records[:limit]]
    changes = [change for run in runs for change in run]
    kinds = {change.kind for change in changes}
    # As in undo_changes, a group that holds both stands for its edits and not for its undos.
    meant = {each.number: each for each in changes if each.kind != "undo" or kinds == {"undo"}}
    own = [entries for entries in records if entries[0].change in meant]
    wording = Wording(tx, ctx.time)
    return ChangeDetails(
        kind=kinds.pop() if len(kinds) == 1 else "edit",
        standing=standing_of(tx, list(meant.values()), own),
        is_reversible=bool(own) and any(each.undo != "never" for each in meant.values()),
        changes=[_with_context(wording, effect) for effect in effects if effect.changed_fields],
        total=len(records),
    )


def _runs_named(tx: Transaction, given: str) -> list[list[Change]]:
    from deskhand.store.history import ChangeFilter

    if change := tx.history.change_by_id(given):
        return [tx.history.run_up_to(change)]
    if group := tx.history.matching(ChangeFilter(group=given.strip())):
        return [[each] for each in reversed(group)]
    problem = f"change_id: no change has the id {given[:80]!r}."
    raise Refusal("not_found", problem, "Find it with list_changes.", field="change_id")


def _with_context(wording: Wording, effect: Effect[Any]) -> dict[str, Any]:
    [preview] = wording.preview([effect])
    for name, field in preview["fields"].items():
        if "passages" in field:
            passages = _passages(getattr(effect.before, name), getattr(effect.after, name))
            field["passages"] = passages[:MOST_PASSAGES]
            if passages[MOST_PASSAGES:]:
                field["more_passages"] = len(passages) - MOST_PASSAGES
    return preview


def _passages(before: str, after: str) -> list[dict[str, Any]]:
    """Each has the words that `lead` to it and `trail` it. One that `continues` the last needs no lead."""
    shown: list[dict[str, Any]] = []
    end = 0
    for passage in changed_passages(before, after):
        between = before[end : passage.start]
        view: dict[str, Any] = {"before": clip(passage.old), "after": clip(passage.new)}
        if shown and len(between) <= 2 * _CONTEXT:
            shown[-1]["trail"], view["continues"] = between, True
        else:
            view["lead"] = _near(between[-_CONTEXT - 1 :][::-1])[::-1]
        end = passage.end
        shown.append(view | {"trail": _near(before[end : end + _CONTEXT + 1])})
    return shown


def _near(text: str) -> str:
    """The start of a text, within its line and ending with a whole word."""
    line = text.partition("\n")[0].rstrip("\r")
    if len(line) <= _CONTEXT:
        return line
    space = line.rfind(" ", _CONTEXT - _LONGEST_WORD)
    return f"{line[: space if space > 0 else _CONTEXT]}…"
