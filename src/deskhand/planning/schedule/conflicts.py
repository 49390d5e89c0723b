"""Saying what is in the way of a block or a repeat, and where there is room instead."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import datetime, timedelta

from deskhand.planning.days import Span, iso, next_round_time, span_words
from deskhand.planning.schedule.tables import BLOCKS, MAX_BLOCK
from deskhand.planning.schedule.timetable import Busy, Timetable, later_occurrences
from deskhand.planning.schedule.views import BlockView, tasks_of, title_of, view_blocks, view_span
from deskhand.planning.tasks.tables import TASKS, Task, TaskList
from deskhand.text.short_forms import counted
from deskhand.toolkit import Context, Message, Refusal, Transaction

_LOOK_AHEAD = (timedelta(days=7), timedelta(days=366))
_REPEATS_CHECKED_AHEAD = timedelta(days=35)
_MAX_NAMED = 3
_MAX_LISTED = 20
_KINDS = {"block": "the block", "repeat": "the repeat", "blocked": "the blocked range", "event": "the event"}


def later_overlaps(tx: Transaction, task: Task) -> list[str]:
    """A fixed repeat is not refused for an occurrence that lies further on, but nor is that kept quiet."""
    if not (task.is_open and task.is_fixed):
        return []
    horizon = tx.now + _REPEATS_CHECKED_AHEAD
    far = tx.values(BLOCKS, ["start", "end"], BLOCKS.c.start > horizon - MAX_BLOCK, off=None)
    spans = [
        (tx.now, horizon),
        *sorted(each[:2] for row in far for each in later_occurrences(tx, task, *row)),
    ]
    clashing = {
        each: timetable
        for timetable in (Timetable(tx, *span) for span in spans)
        for each in timetable.busy
        if each.kind == "repeat" and each.task == task.id and timetable.in_the_way(each)
    }
    return _clashes(tx, clashing)


def later_overlaps_in_list(tx: Transaction, task_list: TaskList) -> Iterator[str]:
    """The repeats of a list hold their time again once it is out of the archive."""
    for task in tx.find(TASKS, list=task_list.id, open_fixed="yes"):
        yield from later_overlaps(tx, task)


def view_work(ctx: Context, timetable: Timetable) -> list[BlockView]:
    """All of a timetable's work, with a warning of the occurrences that are left out."""
    for warning in _clashes(ctx.tx, dict.fromkeys(timetable.giving_way, timetable)):
        ctx.warn(warning)
    return view_blocks(ctx.tx, timetable.work, timetable)


def _clashes(tx: Transaction, clashing: Mapping[Busy, Timetable]) -> list[str]:
    named = [_clash(tx, clashing[each], each) for each in list(clashing)[:_MAX_NAMED]]
    if more := len(clashing) - len(named):
        named.append(f"Time is also taken for {counted(more, 'more occurrence')}.")
    return named


def _clash(tx: Transaction, timetable: Timetable, occurrence: Busy) -> str:
    which, when = f"A later “{occurrence.title}”", span_words(tx, *occurrence[:2])
    if holders := timetable.giving_way.get(occurrence):
        clash = f"{which} does not get {when}, because of {describe(tx, holders)}."
    else:
        clash = f"{which}, {when}, overlaps {describe(tx, timetable.in_the_way(occurrence))}."
    return Message(clash, agent=f"Its id is {occurrence.id}.")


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
        {"kind": each.kind, "id": each.id, "task": each.task, "title": title_of(tx, each, tasks)}
        | {"start": iso(tx, each.start), "end": iso(tx, each.end)}
        for each in others[:_MAX_LISTED]
    ]
    offer = f"The next free slot is {span_words(tx, *slot)}." if slot else "Choose another time."
    overlap = "Give schedule_tasks a time and allow_conflict only if the person asks for the overlap."
    return Refusal(
        "conflict",
        f"{problem}, because of {describe(tx, others)}." if others else f"{problem}.",
        Message(offer, agent=f"Offer that. {overlap}" if slot else overlap),
        task=task_id,
        blocks=[{name: value for name, value in each.items() if value} for each in listed],
        next_free=view_span(tx, *slot).model_dump() if slot else None,
        **details,
    )


def describe(tx: Transaction, others: Sequence[Busy]) -> str:
    tasks = tasks_of(tx, others[:_MAX_NAMED])
    named = " and ".join(
        f"{_KINDS[each.kind]} “{title_of(tx, each, tasks)}” ({span_words(tx, each.start, each.end)})"
        for each in others[:_MAX_NAMED]
    )
    return named + (f" and {len(others) - _MAX_NAMED} more" if len(others) > _MAX_NAMED else "")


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
