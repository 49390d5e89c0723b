"""Setting the work that falls due in a stretch against the free time, earliest deadline first."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import chain, repeat
from operator import itemgetter, sub
from typing import NamedTuple

from deskhand.planning.days import MINUTE, end_of, minute_number, next_round_time
from deskhand.planning.schedule.due_work import DueRange, EarlierMinutes, other_tasks, simple_tasks
from deskhand.planning.schedule.timetable import Timetable, fixed_tasks
from deskhand.planning.schedule.views import HasDeadline, warn_of_calendars
from deskhand.planning.schedule.workload import RANKS, Work, as_jobs, family_key, workload
from deskhand.planning.solver import FreeTime, Job, shortfalls
from deskhand.planning.tasks.tables import Task
from deskhand.settings.values import settings_of
from deskhand.toolkit import Context

_MARGIN_MINUTES = 240
"""Of free time, beyond twice what the work in question needs, in which other deadlines are read at first."""

_Ranked = tuple[str, Job]
"""A job with its family, whose place decides among equally urgent jobs."""


class _Part(NamedTuple):
    """Some of the work towards one task's deadline."""

    due: datetime
    family: str
    job: str
    task: HasDeadline
    minutes_booked_late: int = 0


class CapacityCheck:
    """Work that is due from `until` on is left out."""

    def __init__(self, ctx: Context, until: datetime) -> None:
        self._ctx, self._tx = ctx, ctx.tx
        self._until = until
        self._origin = next_round_time(ctx.tx.now)
        self._first_minute = minute_number(self._origin)
        self._zone = settings_of(ctx.tx).zone

    def short_minutes(self, asked: DueRange) -> dict[str, tuple[HasDeadline, int]]:
        """Each task that has the deadline, with its minutes: by its id, and soonest first."""
        stretch, works = self._with_its_rivals(asked)
        parts, jobs = list(self._parts(works)), self._jobs(works)
        for task in simple_tasks(self._tx, stretch):
            due, family = end_of(task.deadline, self._zone), family_key(task.position, task.id)
            parts.append(_Part(due, family, task.id, task))
            job = Job(task.id, task.estimate_minutes, 0, self._minute(due), RANKS[task.priority])
            jobs.append((family, job))
        short = self._shortfalls(jobs, stretch.start, {work.family for work in works}) if jobs else {}
        found: dict[str, tuple[HasDeadline, int]] = {}
        for part in sorted(parts, key=itemgetter(0, 1)):
            if asked.holds(part.due) and (minutes := short.get(part.job, 0) + part.minutes_booked_late) > 0:
                found[part.task.id] = part.task, found.get(part.task.id, (None, 0))[1] + minutes
        return found

    def _with_its_rivals(self, asked: DueRange) -> tuple[DueRange, list[Work]]:
        """Some work competes outside the stretch that its deadline is in. Those times are read too."""
        stretch = self._whole_minutes(asked.start, asked.end - asked.end.resolution)
        works = self._works(other_tasks(self._tx, stretch))
        dues = [stretch.end - stretch.end.resolution, *self._competing_at(works, asked)]
        wider = self._whole_minutes(stretch.start and min(stretch.start, *dues), max(dues))
        return wider, works if wider == stretch else self._works(other_tasks(self._tx, wider))

    def _competing_at(self, works: Sequence[Work], asked: DueRange) -> Iterator[datetime]:
        """A fixed repeat is due after its deadline, and a subtask is as urgent as any that waits for it."""
        last_due: dict[str, datetime] = {}
        for work in works:
            assert work.due
            if work.minutes and asked.holds(self._deadline(work)):
                last_due[work.family] = max(work.due, last_due.get(work.family, work.due))
                yield work.due
            elif work.minutes and work.due < last_due.get(work.family, work.due):
                yield work.due

    def _whole_minutes(self, first: datetime | None, last: datetime) -> DueRange:
        """The solver cannot tell two deadlines of one minute apart, so they are read together."""
        end = min(last.replace(second=0, microsecond=0) + MINUTE, self._until)
        return DueRange(first and first.replace(second=0, microsecond=0), end)

    def _shortfalls(
        self, jobs: list[_Ranked], start: datetime | None, known: Collection[str]
    ) -> dict[str, int]:
        origin = self._origin
        last = origin + max(0, *(job.due for _, job in jobs)) * MINUTE
        warn_of_calendars(self._ctx, origin, last)
        edges = chain.from_iterable(Timetable(self._tx, origin, last).free(origin, last))
        minutes = list(map(sub, map(minute_number, edges), repeat(self._first_minute)))
        free = FreeTime(list(zip(minutes[::2], minutes[1::2], strict=True)))
        own, short = [job for _, job in jobs], dict[str, int]()
        for earlier in self._jobs_before(start, free, own) if start else [[]]:
            both = jobs + [(family, job) for family, job in earlier if family not in known]
            short = shortfalls([job for _, job in sorted(both, key=itemgetter(0))], free)
            if not any(job.id in short for job in own):
                break
        return short

    def _jobs_before(self, end: datetime, free: FreeTime, own: Sequence[Job]) -> Iterator[list[_Ranked]]:
        """The work due before `end`. If there may plainly be room, the worst that it could be comes first."""
        room, needed = free.until(self._minute(end)), sum(job.minutes for job in own)
        earlier = EarlierMinutes(self._tx, end)
        totals = earlier.by_deadline
        if (taken := room - 2 * needed - _MARGIN_MINUTES) > 0:
            cut = bisect_left(range(self._minute(end)), taken, key=free.until)
            read_from = self._origin + cut * MINUTE
            if not earlier.exceed(free.until(max(job.due for job in own)) - taken - needed, read_from):
                yield self._jobs_due(totals + Counter({read_from: taken + 1}), end, free)
        earlier.exceed(room)
        yield self._jobs_due(totals, end, free)

    def _jobs_due(self, totals: Mapping[datetime, int], end: datetime, free: FreeTime) -> list[_Ranked]:
        """Where simple tasks alone fill the time up to a deadline, no work due by then changes a thing."""
        counting: list[tuple[int, int]] = []
        spent, filled_until = 0, None
        for due, minutes in sorted(totals.items()):
            at = self._minute(due)
            if (spent := spent + minutes) > (available := free.until(at)):
                filled_until, spent, minutes, counting = due, available, available, []
            counting.append((minutes, at))
        simple = [("", Job(f"due {number}", minutes, 0, at)) for number, (minutes, at) in enumerate(counting)]
        stretch = DueRange(filled_until and filled_until + filled_until.resolution, end)
        fixed = self._tx.until_write(fixed_tasks) if filled_until else []
        return self._jobs(self._works([*other_tasks(self._tx, stretch), *fixed])) + simple

    def _works(self, tasks: list[Task]) -> list[Work]:
        works = workload(self._tx, tasks, self._tx.now) if tasks else []
        return [work for work in works if work.due and work.due < self._until]

    def _jobs(self, works: Sequence[Work]) -> list[_Ranked]:
        families = {work.task.id: work.family for work in works}
        return [(families[job.id], job) for job in as_jobs(works, self._origin)]

    def _parts(self, works: Sequence[Work]) -> Iterator[_Part]:
        for work in works:
            assert work.due_for
            late = work.minutes_past_due((block.start, block.end) for block in work.kept)
            yield _Part(self._deadline(work), work.family, work.task.id, work.due_for, late)

    def _deadline(self, work: Work) -> datetime:
        assert work.due_for and work.due_for.deadline
        return end_of(work.due_for.deadline, self._zone)

    def _minute(self, moment: datetime) -> int:
        return minute_number(moment) - self._first_minute
