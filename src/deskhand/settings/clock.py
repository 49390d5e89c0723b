"""Times as the desk reads and shows them: in its own zone."""

from datetime import UTC, datetime, tzinfo

from deskhand.settings.phrases import read_moment
from deskhand.settings.values import settings_of
from deskhand.settings.zones import day_start
from deskhand.toolkit import Timekeeper, Transaction


class DeskTime(Timekeeper):
    def zone(self, tx: Transaction) -> tzinfo:
        return settings_of(tx).zone

    def read_past(self, tx: Transaction, text: str, field: str) -> datetime:
        """A plain date stands for the start of that day."""
        zone = settings_of(tx).zone
        moment = read_moment(text, now=tx.now, zone=zone, field=field, past=True)
        return moment.astimezone(UTC) if isinstance(moment, datetime) else day_start(moment, zone)
