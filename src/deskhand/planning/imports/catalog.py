"""The tools for importing."""

from deskhand.toolkit import Catalog

IMPORTS_CATALOG = Catalog()
