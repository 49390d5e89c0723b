"""Saying what an undo or redo reversed, what it kept, and why."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from deskhand.store import Effect, Table
from deskhand.text.short_forms import clip, counted
from deskhand.toolkit.context import Context
from deskhand.toolkit.models import Model
from deskhand.toolkit.wording import Wording

if TYPE_CHECKING:
    from deskhand.store.change import Change
    from deskhand.store.undo import Kept, Reversal, Step

_LONGEST_PASSAGE = 300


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


@dataclass(frozen=True)
class Report:
    reversed: list[ChangeView]
    """Each change, with a summary of what reversing it does."""
    kept: list[KeptView]
    remark: str


def change_view(ctx: Context, change: Change, summary: str) -> ChangeView:
    at = ctx.time.iso(ctx.tx, change.at)
    return ChangeView(
        id=change.id, actor=change.actor, tool=change.tool, at=at, summary=summary, group=change.group
    )


def report(ctx: Context, kind: str, targets: Sequence[Change], reversal: Reversal) -> Report:
    wording = Wording(ctx.tx, ctx.time, (step.effect for step in reversal.steps))
    steps: defaultdict[int, list[Step]] = defaultdict(list)
    for step in reversal.steps:
        steps[step.source.change].append(step)
    reversed_ = [change for change in targets if change.number in steps]
    views = [
        change_view(
            ctx, change, wording.sentence(_net(steps[change.number]), done=not ctx.dry_run) or "No effect."
        )
        for change in reversed_
    ]
    # Fields that go together, and several changes to one field, are kept for one reason: say it once.
    kept: dict[object, KeptView] = {}
    for view in (_kept_view(ctx, wording, each) for each in reversal.kept):
        kept.setdefault((view.id, view.field, view.passage, view.reason), view)
    return Report(views, list(kept.values()), _remark(ctx, kind, reversed_, len(kept)))


def _net(steps: Iterable[Step]) -> list[Effect[Any]]:
    effects: dict[tuple[str, str], Effect[Any]] = {}
    for effect in (step.effect for step in steps):
        key = (effect.table.name, effect.id)
        effects[key] = replace(effects.get(key, effect), after=effect.after)
    return [effect for effect in effects.values() if effect.changed_fields]


def _remark(ctx: Context, kind: str, changes: Sequence[Change], kept: int) -> str:
    left = f" Kept {counted(kept, 'thing')} because of later work." if kept else ""
    if not changes:
        return f"Nothing could be {kind}ne.{left}" if kept else f"There is nothing to {kind}."
    actors = " and ".join(dict.fromkeys(change.actor for change in changes))
    when = ctx.time.words(ctx.tx, changes[-1].at)
    noun = "change" if kind == "undo" else "undo"
    if len(changes) == 1:
        return f"This reverses the {noun} {changes[0].id} by {actors} at {when}.{left}"
    return f"This reverses {counted(len(changes), noun)} by {actors} since {when}.{left}"


def _kept_view(ctx: Context, wording: Wording, kept: Kept) -> KeptView:
    table = ctx.tx.tables[kept.source.table]
    readable = ctx.grant.holds(table.read_scope)
    return KeptView(
        change_id=f"c{kept.source.change}",
        kind=table.noun,
        id=kept.source.record,
        title=wording.label(table, kept.record) if kept.record and readable else None,
        field=" and ".join(_fields_to_name(table, kept)) or None,
        passage=clip(kept.conflict.current, _LONGEST_PASSAGE) or None if kept.conflict and readable else None,
        changed_by=kept.by.actor if kept.by else None,
        reason=_reason(ctx, kept),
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
    elif kept.conflict:
        did = "changed this passage"
    else:
        did = "changed this" if kept.source.field else "worked on it"
    who = "The person" if kept.by.actor == "person" else kept.by.actor
    return f"{who} {did} later, at {ctx.time.words(ctx.tx, kept.by.at)} ({kept.by.id})."
