"""Which changes an undo or redo means, and whether its caller may reverse them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from deskhand.store import Refusal, Transaction
from deskhand.store.change import REVERSED_BY, Change, ChangeKind
from deskhand.store.history import ChangeFilter
from deskhand.store.journal_schema import Entry
from deskhand.store.undo import Reversal, is_spent, reverse
from deskhand.text.folding import name_key
from deskhand.toolkit.agents import AGENTS, actor_named
from deskhand.toolkit.arguments import invalid
from deskhand.toolkit.caller import Grant
from deskhand.toolkit.context import Context, Session
from deskhand.toolkit.timekeeper import Timekeeper
from deskhand.toolkit.undo_report import Report, report


@dataclass(frozen=True)
class Request:
    kind: Literal["undo", "redo"]
    change_ids: Sequence[str] | None
    actor: str | None = None
    since: str | None = None


@dataclass(frozen=True)
class _Selection:
    kind: ChangeKind
    targets: list[Change]
    entries: list[Entry]


def pull_targets(session: Session, request: Request) -> None:
    """Journal what changed outside first, so that it is kept like any other later change."""
    syncs = session.runtime.catalog.syncs
    if not syncs:
        return
    with session.read() as tx:
        entries = _select(tx, session.grant, session.time, request).entries
    for sync in syncs:
        if ids := dict.fromkeys(entry.record for entry in entries if entry.table == sync.table.name):
            sync.pull(session, list(ids))


def revert(ctx: Context, request: Request) -> Report:
    selection = _select(ctx.tx, ctx.grant, ctx.time, request)
    reversal = reverse(ctx.tx, selection.kind, selection.targets, selection.entries)
    if reason := next(_reasons_to_ask(ctx, reversal), None):
        ctx.require_approval(reason)
    for effect in ctx.tx.effects:
        if effect.after and effect.table.undo_warnings and ctx.grant.holds(effect.table.read_scope):
            for warning in effect.table.undo_warnings(ctx.tx, effect.after):
                ctx.warn(warning)
    return report(ctx, selection.kind, selection.targets, reversal)


def _reasons_to_ask(ctx: Context, reversal: Reversal) -> Iterator[str]:
    for source in (step.source for step in reversal.steps):
        target, edit = ctx.tx.history.change(source.change), ctx.tx.history.change(source.edit)
        for change in (target, edit) if source.forward else (target,):
            if change.actor != ctx.grant.actor:
                yield f"It reverses a change made by {change.actor}."
        if not source.forward and edit.destructive and edit.tool not in ctx.grant.waivers:
            yield f"It does {edit.tool} again."


def _select(tx: Transaction, grant: Grant, time: Timekeeper, request: Request) -> _Selection:
    kind: ChangeKind = request.kind
    if request.change_ids and (request.actor or request.since):
        raise invalid("change_ids", "this cannot be combined with actor or since.", "Give one or the other.")
    if request.change_ids:
        kind, found = _named(tx, request.kind, request.change_ids)
    elif request.actor or request.since:
        since = time.read_past(tx, request.since, "since") if request.since else None
        found = [(change, None) for change in _edits_by(tx, request.actor or grant.actor, since)]
    else:
        found = [(change, None) for change in _last(tx, grant.actor, REVERSED_BY[kind])]
    targets = {change.number: change for change, _ in found}
    for change in targets.values():
        for table in (tx.tables[name] for name in change.tables.split()):
            grant.require(table.write_scope, f"Reversing {change.id}")
            if change.actor != grant.actor:
                grant.require(table.read_scope, f"Reversing {change.id}")
    entries = {
        (entry.change, entry.position): entry
        for change, only_edit in found
        for entry in tx.history.entries_of(change.number)
        if only_edit in (None, entry.edit)
    }
    return _Selection(
        kind, [targets[number] for number in sorted(targets, reverse=True)], list(entries.values())
    )


def _named(
    tx: Transaction, kind: ChangeKind, ids: Sequence[str]
) -> tuple[ChangeKind, list[tuple[Change, int | None]]]:
    """The changes that ids name, each with the one edit whose entries are meant, if not all."""
    named = []
    for at, given in enumerate(ids):
        if change := tx.history.change_by_id(given):
            named += tx.history.run_up_to(change)
        elif group := tx.history.matching(ChangeFilter(group=given.strip())):
            named += [each for each in group if each.kind != "undo" and each.undo != "never"] or group
        else:
            problem = f"change_ids[{at}]: no change has the id {given[:80]!r}."
            raise Refusal("not_found", problem, "Find it with list_changes.", field=f"change_ids[{at}]")
    undos = [change for change in named if change.kind == "undo"]
    if kind == "undo" and not undos:
        return "undo", [(change, None) for change in named]
    if kind == "undo" and len(undos) < len(named):
        raise invalid(
            "change_ids", f"{undos[0].id} is an undo, and the others are not.", "Give it to redo_changes."
        )
    # To undo an undo is to redo. To redo an edit is to reverse the undos that took it back.
    return "redo", [(undo, None) for undo in undos] + [
        (undo, change.number if change.kind == "edit" else None)
        for change in named
        if change.kind != "undo"
        for undo in tx.history.undos_of(change)
    ]


def _edits_by(tx: Transaction, name: str, since: datetime | None) -> list[Change]:
    actor = actor_named(tx, name)
    changes = tx.history.matching(ChangeFilter(actor=actor, since=since))
    if not changes and actor != "person" and not tx.get(AGENTS, name_key(name)):
        known = tx.history.actors()
        next_step = f"Use one of: {', '.join(known)}." if known else "There is nothing to undo yet."
        problem = f"actor: nobody named {name[:80]!r} has worked here."
        raise Refusal("not_found", problem, next_step, field="actor", candidates=known)
    return [change for change in changes if change.kind == "edit" and change.undo != "never"]


def _last(tx: Transaction, actor: str, kinds: Sequence[ChangeKind]) -> list[Change]:
    last = next((change for change in tx.history.untried(actor, kinds) if not is_spent(tx, change)), None)
    if last is None or last.group is None:
        return tx.history.run_up_to(last) if last else []
    group = tx.history.matching(ChangeFilter(actor=actor, group=last.group))
    return [change for change in group if change.kind in kinds and change.undo == "always"]
