"""Writing's part of the desk's catalog."""

from deskhand.toolkit import Catalog

WRITING_CATALOG = Catalog()
