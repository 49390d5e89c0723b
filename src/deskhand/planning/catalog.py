"""Planning's part of the desk's catalog."""

from deskhand.toolkit import Catalog

PLANNING_CATALOG = Catalog()
