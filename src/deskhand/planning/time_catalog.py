"""The tools for logged time."""

from deskhand.toolkit import Catalog

TIME_CATALOG = Catalog()
