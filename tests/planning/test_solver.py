"""The solver against brute force, on cases small enough to try every plan."""

import random
from collections import Counter
from functools import cache
from itertools import pairwise

import pytest

from deskhand.planning.solver import MIN_BLOCK, FreeTime, Job, shortfalls, solve

END = 240


def small_case(rng, grid):
    """Nearly full, since those are the cases that a planner gets wrong."""
    edges = sorted(rng.sample(range(0, END + 1, grid), rng.choice([2, 4, 6, 8])))
    slots = list(zip(edges[::2], edges[1::2], strict=True))
    count = rng.randint(1, 4)
    share = max(1, sum(end - start for start, end in slots) * 3 // 2 // count // grid)
    jobs = []
    for number in range(count):
        earliest = rng.choice([0, 0, rng.randrange(0, END // 2, grid)])
        due = rng.choice([END, rng.randrange(END // 2, END + 1, grid)])
        after = jobs[-1].id if jobs and rng.random() < 0.3 else None
        jobs.append(Job(str(number), grid * rng.randint(1, share), earliest, due, rng.randrange(3), after))
    return jobs, slots


def can_meet_every_deadline(jobs, slots, grid, longest):
    @cache
    def possible(time, left):
        if not any(left) or time >= END:
            return not any(left)
        room = next((end - time for start, end in slots if start <= time < end), 0)
        for at, job in enumerate(jobs):
            if job.earliest <= time and not (job.after and left[int(job.after)]):
                for length in range(grid, min(left[at], room, longest, job.due - time) + 1, grid):
                    is_sensible = length >= MIN_BLOCK or length == job.minutes
                    if is_sensible and possible(
                        time + length, (*left[:at], left[at] - length, *left[at + 1 :])
                    ):
                        return True
        return possible(time + grid, left)

    return possible(0, tuple(job.minutes for job in jobs))


def check_rules(jobs, slots, pieces, longest):
    assert all(first.end <= second.start for first, second in pairwise(pieces))
    done = Counter()
    for piece in pieces:
        job = jobs[int(piece.job)]
        assert any(start <= piece.start < piece.end <= end for start, end in slots)
        assert min(MIN_BLOCK, job.minutes) <= piece.end - piece.start <= longest
        assert piece.start >= job.earliest
        assert not job.after or done[job.after] == jobs[int(job.after)].minutes
        done[job.id] += piece.end - piece.start
        assert done[job.id] <= job.minutes


def meets_every_deadline(jobs, pieces):
    return all(
        sum(piece.end - piece.start for piece in pieces if piece.job == job.id and piece.end <= job.due)
        == job.minutes
        for job in jobs
    )


@pytest.mark.parametrize("grid", [MIN_BLOCK, 5])
def test_every_deadline_is_met_whenever_brute_force_can(grid):
    outcomes = Counter()
    for seed in range(500):
        rng = random.Random(seed)
        (jobs, slots), longest = small_case(rng, grid), rng.choice([30, 60, 120])
        solution = solve(jobs, slots, end=END, longest=longest)
        check_rules(jobs, slots, solution.pieces, longest)
        assert solution == solve(jobs, slots, end=END, longest=longest)
        met = meets_every_deadline(jobs, solution.pieces)
        assert met == can_meet_every_deadline(jobs, slots, grid, longest), seed
        assert not (met and (solution.gave_up or shortfalls(jobs, FreeTime(slots)))), seed
        outcomes[met] += 1
    assert min(outcomes[True], outcomes[False]) > 100


def test_nothing_falls_short_exactly_when_freely_split_work_fits():
    for seed in range(300):
        jobs, slots = small_case(random.Random(seed), MIN_BLOCK)
        assert can_meet_every_deadline(jobs, slots, MIN_BLOCK, END) == (
            not shortfalls(jobs, FreeTime(slots))
        ), seed


def test_the_search_finds_what_plain_filling_misses():
    jobs = [Job("0", 15, due=100), Job("1", 25, due=100), Job("2", 30, after="1")]
    solution = solve(jobs, [(0, 25), (50, 65), (200, 230)], end=END, longest=120)
    assert solution.pieces == [("1", 0, 25), ("0", 50, 65), ("2", 200, 230)]
