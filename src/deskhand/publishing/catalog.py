"""Publishing's part of the desk's catalog."""

from deskhand.publishing.destination import destinations
from deskhand.toolkit import Catalog

PUBLISHING_CATALOG = Catalog(
    tables=[table for destination in destinations().values() for table in destination.tables],
)
