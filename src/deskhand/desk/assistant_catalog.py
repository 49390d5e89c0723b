"""The assistant's part of the desk's catalog."""

from deskhand.toolkit import Catalog

ASSISTANT_CATALOG = Catalog()
