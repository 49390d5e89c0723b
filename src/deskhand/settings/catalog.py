"""The settings' part of the desk's catalog."""

from deskhand.settings.values import SETTINGS
from deskhand.toolkit import Catalog

SETTINGS_CATALOG = Catalog(tables=[SETTINGS])
