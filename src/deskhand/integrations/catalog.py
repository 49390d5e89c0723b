"""The integrations' part of the desk's catalog."""

from deskhand.toolkit import Catalog

INTEGRATIONS_CATALOG = Catalog()
