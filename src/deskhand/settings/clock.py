"""Times as the desk reads and shows them: in its own zone."""

from datetime import tzinfo

from deskhand.settings.values import settings_of
from deskhand.toolkit import Timekeeper, Transaction


class DeskTime(Timekeeper):
    def zone(self, tx: Transaction) -> tzinfo:
        return settings_of(tx).zone
