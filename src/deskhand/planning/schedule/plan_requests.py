"""What `plan_tasks` was asked, and the id from which the same plan can be worked out again.

A dry run stores nothing. So the id holds the request and a digest of the plan that it gave.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from deskhand.planning.batches import find_by_keys
from deskhand.planning.days import MINUTE, minutes_between
from deskhand.planning.schedule.backlog import Backlog, read_backlog
from deskhand.planning.schedule.later_work import with_later_work
from deskhand.planning.schedule.plans import Plan, make_plan
from deskhand.planning.schedule.ranges import MAX_RANGE
from deskhand.planning.schedule.tables import BLOCKS, Block
from deskhand.planning.schedule.workload import Work, workload
from deskhand.planning.solver import MIN_BLOCK
from deskhand.planning.tasks.search import due_between
from deskhand.planning.tasks.tables import TASKS, Task, descendants
from deskhand.text.collecting import without_collecting
from deskhand.text.short_forms import digest
from deskhand.toolkit import Message, Transaction, invalid

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_PLAN_ID = r"([po])([0-9a-f]{8})" + r"-([0-9a-f]{1,7})" * 4 + r"((?:-\w{1,20})*)"
_MISSED_WITHIN = timedelta(days=90)
_MAX_WITHOUT_ESTIMATE = 50
_MAX_TO_MOVE = 100


@dataclass(frozen=True)
class PlanRequest:
    now: datetime
    """When it was made, in whole minutes, as all its times are."""
    start: datetime
    end: datetime
    longest: int
    ids: tuple[str, ...]
    only: bool

    @classmethod
    def from_id(cls, plan_id: str) -> "PlanRequest":
        if found := re.fullmatch(_PLAN_ID, plan_id.strip()):
            now, wait, length, longest = (int(number, 16) for number in found.group(3, 4, 5, 6))
            if length * MINUTE <= MAX_RANGE and longest >= MIN_BLOCK:
                made, start, end = (_EPOCH + each * MINUTE for each in (now, now + wait, now + wait + length))
                return cls(made, start, end, longest, tuple(found[7].split("-")[1:]), found[1] == "o")
        raise invalid(
            "plan_id", "there is no such plan.", Message(agent="Pass the plan_id of a dry run, whole.")
        )

    def id_for(self, plan: Plan) -> str:
        outcome = [
            (
                work.key,
                [str(span) for span in plan.spans[work.key]],
                [str(b.start) for b in work.lifted],
            )
            for work in plan.works
            if plan.spans[work.key] or work.lifted
        ]
        times = ((_EPOCH, self.now), (self.now, self.start), (self.start, self.end))
        numbers = [f"{number:x}" for number in (*(minutes_between(*each) for each in times), self.longest)]
        return "-".join([("o" if self.only else "p") + digest(outcome)[:8], *numbers, *self.ids])

    @without_collecting()
    def plan(self, tx: Transaction) -> Plan:
        named = [task for task in find_by_keys(tx, TASKS, "id", self.ids) if task.is_open]
        moving = {each.id for task in named for each in (task, *descendants(tx, task))}
        window = (self.start, self.end)
        backlog = Backlog([], []) if self.only else read_backlog(tx, self.now, window, moving)
        tasks = named if self.only else [*named, *backlog.tasks, *self._without_an_estimate(tx)]

        def choose(also_lifted: Collection[str]) -> list[Work]:
            def lift(block: Block) -> bool:
                # A block that is under way stays, unless its work is pushed to a later range.
                can_move = block.start >= self.now or block.end <= self.start
                return block.id in also_lifted or (block.task in moving and can_move)

            works = with_later_work(tx, workload(tx, tasks, self.now, lift), window, lift)
            for work in works:
                if work.task.id not in moving and (self.only or self._can_wait(work)):
                    work.minutes, work.lacks_estimate = sum(block.minutes for block in work.lifted), False
            return works

        plan = make_plan(tx, choose, window, now=self.now, longest=self.longest)
        return replace(plan, unread=backlog.unread)

    def ids_for_a_better(self, tx: Transaction, plan: Plan) -> list[str]:
        """The `ids` with which fewer deadlines would be missed, because placed work would make room."""
        if not (late := plan.late(tx)):
            return []
        late_ids = {each.id for each in late}
        dues = [work.due for work in plan.works if work.due and work.due_for and work.due_for.id in late_ids]
        before = BLOCKS.c.start.between(self.start, max(dues))
        holding = {row.task for row in tx.values(BLOCKS, ["task"], before, off=None)} - set(self.ids)
        movable = sorted(task.id for task in find_by_keys(tx, TASKS, "id", holding) if not task.is_fixed)
        # Once this plan is applied, its own blocks must be free to move too.
        placed = [work.task.id for work in plan.works if plan.spans[work.key] and not work.task.is_fixed]
        ids = tuple(dict.fromkeys([*self.ids, *movable, *placed]))
        if not movable or len(ids) > _MAX_TO_MOVE:
            return []
        return list(ids) if len(replace(self, ids=ids).plan(tx).late(tx)) < len(late) else []

    def passes_over_some(self, tx: Transaction) -> bool:
        """Whether more tasks lack an estimate than a plan looks at."""
        no_estimate = TASKS.c.estimate_minutes.is_(None)
        found = tx.values(TASKS, ["id"], no_estimate, state="open", limit=_MAX_WITHOUT_ESTIMATE + 1)
        return not self.only and len(found) > _MAX_WITHOUT_ESTIMATE

    def _can_wait(self, work: Work) -> bool:
        """Next month's invoices are not this week's work."""
        return work.earliest >= self.end or (work.repeats and work.due is not None and work.due > self.end)

    def _without_an_estimate(self, tx: Transaction) -> list[Task]:
        """Those that were given time, and some others, so that the result can say why they were left out."""
        recent = BLOCKS.c.start.between(self.now - _MISSED_WITHIN, self.now)
        once_scheduled = {row.task for row in tx.values(BLOCKS, ["task"], recent, off=None)}
        no_estimate = TASKS.c.estimate_minutes.is_(None)
        return [
            *find_by_keys(tx, TASKS, "id", once_scheduled, no_estimate, TASKS.c.done_at.is_(None)),
            *due_between(tx, self.now, self.end, no_estimate, limit=_MAX_WITHOUT_ESTIMATE),
            *tx.find(TASKS, no_estimate, state="open", order_by=[TASKS.c.rank], limit=_MAX_WITHOUT_ESTIMATE),
        ]
