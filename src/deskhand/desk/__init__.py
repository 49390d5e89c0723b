"""The writing desk: every subject's tools on one store."""

from deskhand.desk.desk import Desk

__all__ = ["Desk"]
