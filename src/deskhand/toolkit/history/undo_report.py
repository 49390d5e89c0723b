"""Saying what an undo or redo reversed, what it kept, and why."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, Any

from deskhand.store import Effect, Table
from deskhand.store.change import PERSON
from deskhand.text.short_forms import clip, counted
from deskhand.toolkit.context import Context
from deskhand.toolkit.schemas.models import Model
from deskhand.toolkit.summaries import Summarizer

if TYPE_CHECKING:
    from deskhand.store.change import Change
    from deskhand.store.journal_schema import Entry
    from deskhand.store.undo.planner import Kept, Reversal

_MAX_PASSAGE = 1_000
_DID = {
    "reworked": "changed this passage",
    "moved": "moved this passage again",
    "taken": "moved this passage here",
    "put back": "put this passage back",
    "removed": "removed this passage",
    "no place": "removed the text around this passage",
}


class ChangeView(Model):
    id: str
    actor: str
    tool: str
    at: str
    summary: str
    group: str | None = None


class KeptView(Model):
    change_id: str
    kind: str
    id: str
    title: str | None
    field: str | None
    passage: str | None
    changed_by: str | None
    reason: str
    would_be: str | None = None
    passage_id: str | None = None
    record: dict[str, Any] | None = None


@dataclass(frozen=True)
class UndoReport:
    reversed: list[ChangeView]
    """Each change, with a summary of what reversing it does."""
    kept: list[KeptView]
    remark: str


def change_view(ctx: Context, change: Change, summary: str) -> ChangeView:
    at = ctx.time.iso(ctx.tx, change.at)
    return ChangeView(
        id=change.id, actor=change.actor, tool=change.tool, at=at, summary=summary, group=change.group
    )


def made_by(actor: str) -> str:
    """For a sentence that the person and agents both read, where neither "you" nor "the person" would do."""
    return {PERSON: "by hand", "assistant": "by the assistant"}.get(actor, f"by {actor}")


def report(
    ctx: Context, kind: str, targets: Sequence[Change], reversal: Reversal, lasting: Sequence[Entry]
) -> UndoReport:
    effects: defaultdict[int, list[Effect[Any]]] = defaultdict(list)
    for number, by_record in reversal.effects.items():
        effects[ctx.tx.history.change(number).whole] += by_record.values()
    wording = Summarizer(ctx.tx, ctx.time, chain.from_iterable(effects.values()))
    reversed_ = [change for change in targets if change.number in effects]
    views = []
    for change in reversed_:
        own = [effect for effect in effects[change.number] if effect.changed_fields]
        views.append(change_view(ctx, change, wording.sentence(own, done=not ctx.dry_run) or "No effect."))
    # Fields that go together, and several changes to one field, are kept for one reason: say it once.
    kept: dict[object, KeptView] = {}
    for each in reversal.kept:
        view = _kept_view(ctx, wording, each)
        if each.passage and (same := kept.get(each.passage.id)):
            view = same.model_copy(update={"would_be": view.would_be})  # The oldest edit goes back furthest.
        kept[each.passage.id if each.passage else (view.id, view.field, view.reason)] = view
    acts = list({entry.record: _lasting_view(ctx, wording, entry) for entry in lasting[::-1]}.values())
    remark = _remark(ctx, kind, reversed_, len(kept)) if reversed_ or kept or not acts else ""
    if acts:
        outcome = f"Partly {kind}ne" if reversed_ else f"Not {kind}ne"
        remark = f"{remark} {outcome}: {' '.join(dict.fromkeys(each.reason for each in acts))}".strip()
    return UndoReport(views, [*kept.values(), *acts], remark)


def _lasting_view(ctx: Context, wording: Summarizer, entry: Entry) -> KeptView:
    """An act outside the desk. Its table's `undo_warnings` say how it stands."""
    table = ctx.tx.tables[entry.table]
    record = ctx.tx.get(table, entry.record) if ctx.grant.holds(table.read_scope) else None
    warnings = table.undo_warnings(ctx.tx, record) if record and table.undo_warnings else ()
    return KeptView(
        change_id=f"c{entry.change}",
        kind=table.noun,
        id=entry.record,
        title=record and wording.label(table, record),
        field=None,
        passage=None,
        changed_by=None,
        reason=" ".join(warnings) or f"What was done to a {table.noun} cannot be undone.",
        record=table.to_json(record) if record and ctx.caller.role == "person" else None,
    )


def _remark(ctx: Context, kind: str, changes: Sequence[Change], kept: int) -> str:
    left = f" Kept {counted(kept, 'thing')} that cannot go back." if kept else ""
    if not changes:
        return f"Nothing could be {kind}ne.{left}" if kept else f"There is nothing to {kind}."
    whose = " and ".join(dict.fromkeys(made_by(change.actor) for change in changes))
    when = ctx.time.words(ctx.tx, changes[-1].at)
    noun = "change" if kind == "undo" else "undo"
    if len(changes) == 1:
        return f"This reverses the {noun} made {whose} on {when}.{left}"
    return f"This reverses {counted(len(changes), noun)} made {whose} since {when}.{left}"


def _kept_view(ctx: Context, wording: Summarizer, kept: Kept) -> KeptView:
    table = ctx.tx.tables[kept.passage.table if kept.passage else kept.source.table]
    readable = ctx.grant.holds(table.read_scope)
    passage = kept.passage if readable else None
    return KeptView(
        change_id=f"c{kept.source.change}",
        kind=table.noun,
        id=kept.passage.record if kept.passage else kept.source.record,
        title=wording.label(table, kept.record) if kept.record and readable else None,
        field=kept.passage.field if kept.passage else " and ".join(_fields_to_name(table, kept)) or None,
        passage=passage and clip(passage.text, _MAX_PASSAGE),
        changed_by=kept.by.actor if kept.by else None,
        reason=_reason(ctx, kept),
        would_be=passage and clip(passage.old, _MAX_PASSAGE),
        passage_id=passage.id if passage and passage.why != "removed" else None,
    )


def _fields_to_name(table: Table[Any], kept: Kept) -> Sequence[str]:
    """Of fields that go together, those that mean something to a reader and hold a value."""
    fields = table.with_companions([kept.source.field])
    spoken = [name for name in fields if name not in table.quiet] or fields
    return [name for name in spoken if getattr(kept.record, name, None) is not None] or spoken


def _reason(ctx: Context, kept: Kept) -> str:
    if kept.problem:
        return kept.problem
    if kept.by is None:
        return "It has been changed since." if kept.record else "It no longer exists."
    if kept.record is None:
        did = "removed it"
    elif kept.passage:
        did = _DID[kept.passage.why]
    else:
        did = "changed this" if kept.source.field else "worked on it"
    actor, what = kept.by.actor, f"{did} later, on {ctx.time.words(ctx.tx, kept.by.at)}"
    who = "The assistant" if actor == "assistant" else actor
    if ctx.caller.role == "person":
        return f"{'You' if actor == PERSON else who} {what}."
    return f"{'The person' if actor == PERSON else who} {what} ({kept.by.id})."
