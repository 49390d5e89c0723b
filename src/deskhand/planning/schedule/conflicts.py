"""The guard against double booking. It is the tables' own, so it holds for every call, undo and redo."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta

from deskhand.planning.days import Span, iso, next_round_time, span_words
from deskhand.planning.schedule.blocks import BLOCKED, BLOCKS, Block, BlockedRange
from deskhand.planning.schedule.timetable import Busy, Timetable
from deskhand.planning.schedule.views import BlockView, tasks_of, title_of, view_blocks, view_span
from deskhand.planning.tasks import Task
from deskhand.text.short_forms import counted
from deskhand.toolkit import Context, Refusal, Transaction

_LOOK_AHEAD = (timedelta(days=7), timedelta(days=366))
_REPEATS_CHECKED_AHEAD = timedelta(days=35)
_MOST_NAMED = 3
_MOST_LISTED = 20
_KINDS = {"block": "the block", "repeat": "the repeat", "blocked": "the blocked range", "event": "the event"}


def refuse_overlap(tx: Transaction, record: Block | BlockedRange) -> None:
    if isinstance(record, Block) and record.off:
        return
    own = Busy.of(record)
    others = tx.until_write(_timetable_of_changes).in_the_way(own)
    if isinstance(record, BlockedRange):
        # Blocking time is about work still to come. An event or another range may share it.
        others = [each for each in others if each.kind == "block" and each.end > tx.now]
    if others:
        slot = next_free(tx, own.start, own.end - own.start, [own.id]) if own.task else None
        raise conflict(tx, f"{span_words(tx, own.start, own.end)} is not free", others, slot, own.task)


def later_overlaps(tx: Transaction, task: Task) -> list[str]:
    """A fixed repeat is not refused for an occurrence that lies further on, but nor is that kept quiet."""
    if not (task.is_open and task.is_fixed):
        return []
    timetable = Timetable(tx, tx.now, tx.now + _REPEATS_CHECKED_AHEAD)
    own = [each for each in timetable.busy if each.kind == "repeat" and each.task == task.id]
    clashing = [each for each in own if timetable.in_the_way(each)]
    return [_clash(tx, timetable, each) for each in clashing[:_MOST_NAMED]]


def view_work(ctx: Context, timetable: Timetable) -> list[BlockView]:
    """All of a timetable's work, with a warning of the occurrences that are left out."""
    for each in list(timetable.giving_way)[:_MOST_NAMED]:
        ctx.warn(_clash(ctx.tx, timetable, each))
    if (more := len(timetable.giving_way) - _MOST_NAMED) > 0:
        ctx.warn(f"The same holds for {counted(more, 'more occurrence')}.")
    return view_blocks(ctx.tx, timetable.work, timetable)


def _clash(tx: Transaction, timetable: Timetable, occurrence: Busy) -> str:
    which, when = f"A later “{occurrence.title}” ({occurrence.id})", span_words(tx, *occurrence[:2])
    if holders := timetable.giving_way.get(occurrence):
        return f"{which} does not get {when}, because of {describe(tx, holders)}."
    return f"{which}, {when}, overlaps {describe(tx, timetable.in_the_way(occurrence))}."


def conflict(
    tx: Transaction,
    problem: str,
    others: Sequence[Busy],
    slot: Span | None,
    task_id: str | None,
    **details: str,
) -> Refusal:
    tasks = tasks_of(tx, others)
    listed = [
        {"kind": each.kind, "id": each.id, "task": each.task, "title": title_of(each, tasks)}
        | {"start": iso(tx, each.start), "end": iso(tx, each.end)}
        for each in others[:_MOST_LISTED]
    ]
    offer = f"The next free slot is {span_words(tx, *slot)}. Offer that" if slot else "Choose another time"
    return Refusal(
        "conflict",
        f"{problem}, because of {describe(tx, others)}." if others else f"{problem}.",
        f"{offer}; use allow_conflict with a time only if the person asks for the overlap.",
        task=task_id,
        blocks=[{name: value for name, value in each.items() if value} for each in listed],
        next_free=view_span(tx, *slot).model_dump() if slot else None,
        **details,
    )


def describe(tx: Transaction, others: Sequence[Busy]) -> str:
    tasks = tasks_of(tx, others[:_MOST_NAMED])
    named = " and ".join(
        f"{_KINDS[each.kind]} “{title_of(each, tasks)}” ({span_words(tx, each.start, each.end)})"
        for each in others[:_MOST_NAMED]
    )
    return named + (f" and {len(others) - _MOST_NAMED} more" if len(others) > _MOST_NAMED else "")


def next_free(
    tx: Transaction, after: datetime, length: timedelta, ignoring: Collection[str | None]
) -> Span | None:
    """The first slot in working hours. What is longer than any stretch of them need only start in one."""
    after = max(after, next_round_time(tx.now))
    for reach in _LOOK_AHEAD:
        timetable = Timetable(tx, after, after + reach + length)
        can_fit = any(end - start >= length for start, end in timetable.working(after, after + reach))
        for start, end in timetable.free(after, after + reach, ignoring):
            if end - start >= length or not (can_fit or timetable.during(start, start + length, ignoring)):
                return start, start + length
    return None


def _timetable_of_changes(tx: Transaction) -> Timetable:
    """Read once for all the blocks of a plan."""
    changed = [each.after for each in tx.effects if each.table in (BLOCKS, BLOCKED) and each.after]
    return Timetable(tx, min(each.start for each in changed), max(each.end for each in changed))
