"""The tools for imports."""

from deskhand.planning.imports.tools import import_tasks
from deskhand.toolkit import Catalog

IMPORTS_CATALOG = Catalog([import_tasks])
