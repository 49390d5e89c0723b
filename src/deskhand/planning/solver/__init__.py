"""Placing work in free time. Pure and deterministic: whole minutes in, whole minutes out."""

from deskhand.planning.solver.model import SHORTEST_BLOCK, FreeTime, Job, Piece, Slot
from deskhand.planning.solver.solve import Solution, shortfalls, solve

__all__ = ["SHORTEST_BLOCK", "FreeTime", "Job", "Piece", "Slot", "Solution", "shortfalls", "solve"]
