"""Choosing a plan.

Earliest deadline first meets every deadline whenever any order can, provided that work may be cut
anywhere. So that run says whether the deadlines are possible, and the rest is about sensible blocks
and, when they are not possible, about which work should be the late one.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from heapq import heappop, heappush

from deskhand.planning.solver.filling import fill
from deskhand.planning.solver.model import MIN_BLOCK, NEVER, BlockRules, FreeTime, Job, Placed, Slot
from deskhand.planning.solver.search import search

_ROOMY_BLOCK = 60
_COMFORTABLE_BLOCK = 30
_PAUSE = 15
_MAX_POSTPONEMENTS = 4
_MAX_CUTTINGS = 4
_MAX_RUSHES = 4
_CUT_ANYWHERE = BlockRules(shortest=1, longest=NEVER)


@dataclass(frozen=True)
class Solution:
    pieces: list[Placed]
    gave_up: bool = False
    """A deadline is missed although there are enough minutes: some plan that meets all may exist."""
    departs: bool = False
    """What is late, or by how much, is not what `shortfalls` says."""


def solve(
    jobs: Sequence[Job],
    slots: Sequence[Slot],
    *,
    end: int,
    longest: int,
    stretch: int | None = None,
    booked: Sequence[Slot] = (),
) -> Solution:
    """Jobs that are equally urgent go in the order given.

    Args:
        end: A deadline after it cannot be missed yet.
        longest: For one piece.
        stretch: The most work without a pause, by default `longest`. Work that is `booked` already counts.
    """
    urgent = _by_urgency(jobs)
    binding = [job for job in urgent if job.due <= end]
    comfortable = BlockRules(min(_COMFORTABLE_BLOCK, longest // 2), longest, _PAUSE, stretch or longest)
    dense = BlockRules(min(MIN_BLOCK, longest // 2), longest)
    is_possible = not _missed(binding, fill(binding, slots, _CUT_ANYWHERE))
    least = {} if is_possible else shortfalls(binding, FreeTime(slots))
    orders = [urgent] if is_possible else _triaged(urgent, binding, slots, dense)
    plans = [(fill(order, slots, dense), order) for order in orders]
    if not is_possible:
        plans.append((_excess_last(urgent, least, slots, dense, end), urgent))
    with_deadlines = [job for job in jobs if job.due <= end]
    cost = partial(_cost, jobs, with_deadlines)
    best, order = min(plans, key=lambda plan: cost(plan[0]))
    # The densest plan says what can be had. The first easier one that loses none of that is taken instead.
    can_be_had = cost(best)
    easier = _easier_plans(order, slots, comfortable, dense, booked, end)
    best = next((pieces for pieces in easier if cost(pieces) <= can_be_had), best)
    short = {job.id: minutes for job, minutes in _missed(with_deadlines, best).items()}
    if not is_possible or not short:
        return Solution(best, departs=short != least)
    if found := search(binding, FreeTime(slots), dense):
        return Solution(_completed(found, urgent, slots, dense))
    return Solution(best, gave_up=True)


def shortfalls(jobs: Sequence[Job], free: FreeTime) -> dict[str, int]:
    """The minutes of each job that do not fit before it is due, when the earliest deadline goes first.

    What comes too late takes no time from the others, so that each missing minute is counted once.
    """
    urgent, free_until = _by_urgency(jobs), cache(free.until)  # Most jobs share their times with others.
    arrivals = sorted(((free_until(job.earliest), rank) for rank, job in enumerate(urgent)), reverse=True)
    left = {job.id: job.minutes for job in urgent}
    ready: list[int] = []
    spent = 0
    while arrivals or ready:
        if not ready:
            spent = max(spent, arrivals[-1][0])
        while arrivals and arrivals[-1][0] <= spent:
            heappush(ready, arrivals.pop()[1])
        job, next_arrival = urgent[ready[0]], arrivals[-1][0] if arrivals else NEVER
        room = free_until(job.due)
        worked = max(0, min(left[job.id], room - spent, next_arrival - spent))
        left[job.id] -= worked
        spent += worked
        if not left[job.id] or spent >= room:
            heappop(ready)
    return {job: minutes for job, minutes in left.items() if minutes}


def _easier_plans(
    order: Sequence[Job],
    slots: Sequence[Slot],
    comfortable: BlockRules,
    dense: BlockRules,
    booked: Sequence[Slot],
    end: int,
) -> Iterator[list[Placed]]:
    """The easiest first: no small pieces, short jobs whole, those cut that need it, no pauses for a while."""
    if sum(job.minutes for job in order) <= sum(stop - start for start, stop in slots):
        roomy = replace(comfortable, shortest=min(_ROOMY_BLOCK, comfortable.longest // 2))
        short = {job.id for job in order if job.minutes <= roomy.longest}
        if not _missed(order, pieces := fill(order, slots, roomy, booked=booked, whole=short)):
            yield pieces
    rush_until = 0
    for rushes_left in reversed(range(_MAX_RUSHES)):
        whole = {job.id for job in order if job.minutes <= comfortable.longest and job.due > rush_until}
        for attempt in range(_MAX_CUTTINGS):
            pieces = fill(order, slots, comfortable, booked=booked, whole=whole, rush=(rush_until, dense))
            failed = _missed(order, pieces)
            if not (overtaken := whole & _overtaken(order, failed, pieces)):
                yield pieces
            missed = [job.due for job in failed if rush_until < job.due <= end]
            last_missed = max(missed, default=0)
            ahead_of_them = {job.id for job in order if job.due <= last_missed}
            to_cut = overtaken or whole & {job.id for job in failed} or whole & ahead_of_them or whole
            if not to_cut:
                break
            whole = whole - to_cut if attempt < _MAX_CUTTINGS - 2 else set()
        if not missed:
            return
        rush_until = min(missed) if rushes_left > 1 else last_missed


def _overtaken(order: Sequence[Job], failed: Collection[Job], pieces: Sequence[Placed]) -> set[str]:
    """The jobs that were left out while less urgent work was placed."""
    placed = {piece.job for piece in pieces}
    least_urgent = max(((job.due, job.priority) for job in order if job.id in placed), default=(0, 0))
    return {job.id for job in failed if job.id not in placed and (job.due, job.priority) < least_urgent}


def _by_urgency(jobs: Sequence[Job]) -> list[Job]:
    """A job is as urgent as any that waits for it, and cannot start before the one that it waits for."""
    by_id = {job.id: job for job in jobs}
    for job in jobs:
        if first := by_id.get(job.after or ""):
            by_id[job.id] = job._replace(earliest=max(job.earliest, first.earliest))
    for job in reversed(jobs):
        if first := by_id.get(job.after or ""):
            then = by_id[job.id]
            by_id[first.id] = first._replace(
                due=min(first.due, then.due), priority=min(first.priority, then.priority)
            )
    return sorted(by_id.values(), key=lambda job: (job.due, job.priority))


def _triaged(
    urgent: Sequence[Job], binding: Sequence[Job], slots: Sequence[Slot], rules: BlockRules
) -> Iterator[Sequence[Job]]:
    """Orders to try, in which the work that must be late steps back until it makes no other work late."""
    late = _let_be_late(binding, FreeTime(slots))
    on_time = [job for job in binding if job.id not in late]
    order = urgent
    for attempt in range(1, _MAX_POSTPONEMENTS + 1):
        yield order
        missed = _missed(on_time, fill(order, slots, rules))
        if not missed:
            return
        behind = max(job.due for job in (missed if attempt < _MAX_POSTPONEMENTS else on_time))
        order = sorted(urgent, key=lambda job: (max(job.due, behind), 1) if job.id in late else (job.due, 0))
    yield order


def _excess_last(
    urgent: Sequence[Job], short: Mapping[str, int], slots: Sequence[Slot], rules: BlockRules, end: int
) -> list[Placed]:
    """Each job does what it can before it is due, and only its excess steps back."""
    unfinished: set[str] = set()
    in_time = []
    for job in urgent:
        if job.due > end or job.after in unfinished:
            unfinished.add(job.id)
        elif job.id in short:
            unfinished.add(job.id)
            if (minutes := job.minutes - max(short[job.id], rules.shortest)) >= rules.shortest:
                in_time.append(job._replace(minutes=minutes))
        else:
            in_time.append(job)
    return _completed(fill(in_time, slots, rules), urgent, slots, rules)


def _completed(
    pieces: Sequence[Placed], urgent: Sequence[Job], slots: Sequence[Slot], rules: BlockRules
) -> list[Placed]:
    """These pieces, and the rest of the work in the time that they leave."""
    placed, ends = (
        _in_time(pieces, {job.id: NEVER for job in urgent}),
        {each.job: each.end for each in pieces},
    )
    rest = [
        job._replace(
            minutes=job.minutes - placed[job.id],
            earliest=max(job.earliest, ends.get(job.id, 0), ends.get(job.after or "", 0)),
        )
        for job in urgent
        if placed[job.id] < job.minutes
    ]
    return sorted([*pieces, *fill(rest, _without(slots, pieces), rules)], key=lambda piece: piece.start)


def _let_be_late(binding: Sequence[Job], free: FreeTime) -> set[str]:
    """Wherever the work outgrows the time, the least important job that is big enough to help gives way."""
    late: set[str] = set()
    kept: list[Job] = []
    needed = 0
    for job in binding:
        if job.after in late or job.minutes > free.until(job.due) - free.until(job.earliest):
            late.add(job.id)
            continue
        kept.append(job)
        needed += job.minutes
        if (excess := needed - free.until(job.due)) > 0:
            awaited = {each.after for each in kept}
            able = [each for each in reversed(kept) if each.minutes >= excess and each.id not in awaited]
            giving_way = max(able or [job], key=lambda each: (each.priority, each.minutes))
            kept.remove(giving_way)
            needed -= giving_way.minutes
            late.add(giving_way.id)
    return late


def _in_time(pieces: Sequence[Placed], due: Mapping[str, int]) -> Counter[str]:
    minutes: Counter[str] = Counter()
    for piece in pieces:
        minutes[piece.job] += max(0, min(piece.end, due.get(piece.job, 0)) - piece.start)
    return minutes


def _missed(jobs: Collection[Job], pieces: Sequence[Placed]) -> dict[Job, int]:
    """With the minutes that each is short."""
    in_time = _in_time(pieces, {job.id: job.due for job in jobs})
    return {job: short for job in jobs if (short := job.minutes - in_time.get(job.id, 0)) > 0}


def _cost(jobs: Sequence[Job], with_deadlines: Sequence[Job], pieces: Sequence[Placed]) -> tuple[object, ...]:
    """Missed deadlines, the most important first; then by how much; then whether anything is left out."""
    short = _missed(with_deadlines, pieces)
    missed = Counter(job.priority for job in short)
    priorities = sorted({job.priority for job in with_deadlines})
    is_short = sum(piece.end - piece.start for piece in pieces) < sum(job.minutes for job in jobs)
    return (*(missed[priority] for priority in priorities), sum(short.values()), is_short)


def _without(slots: Sequence[Slot], pieces: Sequence[Placed]) -> list[Slot]:
    """Each piece lies within a slot, so their edges, in order, pair up as what remains."""
    edges = sorted(
        [
            *(edge for slot in slots for edge in slot),
            *(edge for piece in pieces for edge in (piece.start, piece.end)),
        ]
    )
    return [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]
