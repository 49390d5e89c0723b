"""The settings' part of the desk's catalog."""

from deskhand.settings.tools import get_settings, update_settings
from deskhand.settings.values import SETTINGS
from deskhand.toolkit import Catalog

SETTINGS_CATALOG = Catalog([get_settings, update_settings], tables=[SETTINGS])
