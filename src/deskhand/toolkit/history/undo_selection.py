"""Which changes an undo or redo means, and whether its caller may reverse them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from deskhand.store import Refusal, Table, Transaction
from deskhand.store.change import REVERSED_BY, Change, ChangeFilter, ChangeKind
from deskhand.store.journal_schema import Entry
from deskhand.store.messages import Message
from deskhand.store.undo.last_copies import may_have_copied
from deskhand.store.undo.planner import Reversal, UndoPlan, is_spent, plan, reverse
from deskhand.text.folding import name_key
from deskhand.toolkit.auth.agents import AGENTS, actor_named
from deskhand.toolkit.caller import Caller, Grant
from deskhand.toolkit.context import Context, Session
from deskhand.toolkit.history.undo_parts import entries_of_parts
from deskhand.toolkit.history.undo_report import UndoReport, made_by, report
from deskhand.toolkit.schemas.arguments import invalid
from deskhand.toolkit.timekeeper import Timekeeper

_MANY_ENTRIES = 200


@dataclass(frozen=True)
class UndoRequest:
    kind: Literal["undo", "redo"]
    change_ids: Sequence[str] | None
    actor: str | None = None
    since: str | None = None
    anyway: Sequence[str] = ()


@dataclass(frozen=True)
class _Selection:
    kind: ChangeKind
    targets: list[Change]
    entries: list[Entry]
    lasting: list[Entry]
    """Of what was asked for, the acts that no undo reaches, such as a post."""


def prepare(session: Session, request: UndoRequest) -> UndoPlan | None:
    """Journal what changed outside, so that it is kept like any other later change. Then do the long work on
    text, while others can still write."""
    entries = _entries_to_pull(session, request)
    syncs = session.runtime.syncs
    for sync in syncs:
        if own := [entry.record for entry in entries if entry.table == sync.table.name]:
            sync.pull(session, list(dict.fromkeys(own)))
    with session.read() as tx:
        may_have_moved = _was_rewritten(tx, [entry for entry in entries if entry.delta is not None])
        concerns_others = may_have_moved or may_have_copied(tx, entries)
    for sync in syncs if concerns_others else ():
        sync.pull(session, None)
    if len(entries) < _MANY_ENTRIES and not any(entry.delta is not None for entry in entries):
        return None
    with session.read() as tx, session.working(f"Working out the {request.kind}"):
        return plan(
            tx, _select(tx, session.caller, session.grant, session.time, request).entries, request.anyway
        )


def _entries_to_pull(session: Session, request: UndoRequest) -> list[Entry]:
    """Those of hidden records too, which a pull may bring back into sight."""
    # A refusal is given only from what the caller can see.
    with suppress(Refusal), session.unrestricted().read() as tx:
        return _select(tx, session.caller, session.grant, session.time, request).entries
    with session.read() as tx:
        return _select(tx, session.caller, session.grant, session.time, request).entries


def _was_rewritten(tx: Transaction, sources: Sequence[Entry]) -> bool:
    """Whether any of these texts has been changed since by what is not being reversed."""
    own = {(entry.change, entry.position) for entry in sources}
    first = {(entry.table, entry.record, entry.field): min(own)[0] for entry in sources}
    return any(
        each.field == field and each.change > number and (each.change, each.position) not in own
        for (table, record, field), number in first.items()
        for each in tx.history.outline(table, record)
    )


def revert(ctx: Context, request: UndoRequest) -> UndoReport:
    selection = _select(ctx.tx, ctx.caller, ctx.grant, ctx.time, request)
    reversal = reverse(
        ctx.tx, selection.kind, selection.targets, selection.entries, request.anyway, ctx.refreshed
    )
    for table in {step.entry.table for step in reversal.steps}:
        ctx.grant.require(
            ctx.tx.tables[table].write_scope, "Reversing this, whose words have been moved since,"
        )
    if reason := next(_reasons_to_ask(ctx, request, reversal), None):
        ctx.require_approval(reason)
    for effect in ctx.tx.effects:
        if effect.after and effect.table.undo_warnings and ctx.grant.holds(effect.table.read_scope):
            for warning in effect.table.undo_warnings(ctx.tx, effect.after):
                ctx.warn(warning)
    return report(ctx, selection.kind, selection.targets, reversal, selection.lasting)


def _reasons_to_ask(ctx: Context, request: UndoRequest, reversal: Reversal) -> Iterator[str]:
    if request.anyway:
        yield "It takes back passages that were worked on since."
    for source in (step.source for step in reversal.steps):
        target, edit = ctx.tx.history.change(source.change), ctx.tx.history.change(source.edit)
        for change in (target, edit) if source.forward else (target,):
            if change.actor != ctx.grant.actor:
                yield f"It reverses a change made {made_by(change.actor)}."
        if not source.forward and edit.destructive and edit.tool not in ctx.grant.waivers:
            yield f"It does “{edit.tool.replace('_', ' ')}” again."


def _select(
    tx: Transaction, caller: Caller, grant: Grant, time: Timekeeper, request: UndoRequest
) -> _Selection:
    kind: ChangeKind = request.kind
    if request.change_ids and (request.actor or request.since):
        problem = "particular changes cannot be combined with an actor or a time."
        raise invalid("change_ids", problem, Message(agent="Give change_ids, or actor and since."))
    if request.change_ids:
        kind, found = _named(tx, request.kind, request.change_ids)
    elif request.actor or request.since:
        since = time.read_past(tx, request.since, "since") if request.since else None
        found = [(change, None) for change in _edits_by(tx, grant, request.actor or grant.actor, since)]
    else:
        found = [(change, None) for change in _last(tx, caller, grant.actor, REVERSED_BY[kind])]
    outward = [change for change, _ in found if _is_outward(tx, change)]
    # One that was not asked for by its own id is no target, and needs no scope.
    named = {each.strip().lower() for each in request.change_ids or ()}
    found = [each for each in found if each[0].undo != "never" or each[0].id in named]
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
        if only_edit in (None, entry.edit) or only_edit == tx.history.change(entry.edit).whole
    }
    entries |= {
        (each.change, each.position): each for each in entries_of_parts(tx, targets, entries.values())
    }
    lasting = [entry for change in outward for entry in tx.history.entries_of(change.number)]
    in_order = [targets[number] for number in sorted(targets, reverse=True)]
    reachable = [each for each in entries.values() if each not in lasting]
    return _Selection(
        kind, in_order, reachable, [each for each in lasting if _is_lasting(tx.tables[each.table])]
    )


def _is_outward(tx: Transaction, change: Change) -> bool:
    return change.undo == "never" and any(_is_lasting(tx.tables[name]) for name in change.tables.split())


def _is_lasting(table: Table[Any]) -> bool:
    """Posts and connections are. Settings are never undone either, but there is no act to report."""
    return table.history == "recorded" and table.label is not None


def _named(
    tx: Transaction, kind: ChangeKind, ids: Sequence[str]
) -> tuple[ChangeKind, list[tuple[Change, int | None]]]:
    """The changes that ids name, each with the one edit whose entries are meant, if not all."""
    named = []
    for at, given in enumerate(ids):
        if change := tx.history.change_by_id(given):
            named += tx.history.run_up_to(change)
        elif group := tx.history.matching(ChangeFilter(group=given.strip())):
            named += [each for each in group if each.kind != "undo"] or group
        else:
            raise no_such_change(given, f"change_ids[{at}]")
    undos = [change for change in named if change.kind == "undo"]
    if kind == "undo" and not undos:
        return "undo", [(change, None) for change in named]
    if kind == "undo" and len(undos) < len(named):
        next_step = Message(
            agent=f"Give {undos[0].id} to redo_changes.",
            terminal=f"Use `deskhand redo {undos[0].id}` for it.",
        )
        raise invalid("change_ids", "one of these changes is an undo, and the others are not.", next_step)
    # To undo an undo is to redo. To redo an edit is to reverse the undos that took it back.
    return "redo", [(undo, None) for undo in undos] + [
        (undo, change.number if change.kind == "edit" else None)
        for change in named
        if change.kind != "undo"
        for undo in tx.history.undos_of(change)
    ]


def no_such_change(given: str, field: str) -> Refusal:
    next_step = Message(
        agent=f"Nothing has the id {given[:80]!r}. Find it with list_changes.",
        terminal="`deskhand log` lists them.",
    )
    return Refusal("not_found", f"{field}: there is no such change.", next_step, field=field)


def _edits_by(tx: Transaction, grant: Grant, name: str, since: datetime | None) -> list[Change]:
    actor = actor_named(tx, name)
    changes = tx.history.matching(ChangeFilter(actor=actor, since=since))
    if not changes and actor != "person" and not tx.get(AGENTS, name_key(name)):
        for table in (each for each in tx.tables.values() if grant.holds(each.read_scope)):
            if table.explains_name and (refusal := table.explains_name(tx, name)):
                raise refusal
        known = tx.history.actors()
        next_step = f"Use one of: {', '.join(known)}." if known else "There is nothing to undo yet."
        problem = f"actor: nobody named “{name[:80]}” has worked here."
        raise Refusal("not_found", problem, next_step, field="actor", candidates=known)
    return [change for change in changes if change.kind == "edit"]


def _last(tx: Transaction, caller: Caller, actor: str, kinds: Sequence[ChangeKind]) -> list[Change]:
    with tx.unrestricted():
        last = next((change for change in tx.history.untried(actor, kinds) if not is_spent(tx, change)), None)
    # Passing over it would take back something older, which the caller does not mean.
    if last and tx.history.is_hidden(last):
        next_step = "Only the person can reverse it. For an earlier one, give its id from list_changes."
        raise Refusal("not_found", "The last change is out of agents' reach now.", Message(agent=next_step))
    if last is None or last.group is None or (caller.has_joined_group and last.group == caller.group):
        return tx.history.run_up_to(last) if last else []
    group = tx.history.matching(ChangeFilter(actor=actor, group=last.group))
    return [change for change in group if change.kind in kinds and change.undo != "when_named"]
