"""What a measurement rests on that may change while its draft does not."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import tzinfo
from functools import cache

from deskhand.settings.values import settings_of
from deskhand.toolkit import PERSON, Transaction
from deskhand.writing.editors import is_editor
from deskhand.writing.suggestions.tables import SUGGESTIONS


@dataclass
class Assumptions:
    """Each is noted as it is asked for."""

    zone: tzinfo
    draft_id: str | None
    """The one that is measured, if the work is to be kept."""
    _last_change: int
    """As of which they are known to hold."""
    _times_rewritten: int
    _agents: dict[str, bool] = field(default_factory=dict)
    _suggestions: dict[int, set[str]] = field(default_factory=dict)

    @classmethod
    def of(cls, tx: Transaction, draft_id: str | None = None) -> "Assumptions":
        return cls(tx.once(_zone), draft_id, tx.change_number - 1, tx.once(_times_rewritten))

    def is_agent(self, tx: Transaction, actor: str) -> bool:
        if actor not in self._agents:
            self._agents[actor] = tx.once(_agents)(actor)
        return self._agents[actor]

    def note_suggestions(self, tx: Transaction, change: int) -> None:
        """Those that a change resolved for another draft, which may be hidden or erased by itself."""
        self._suggestions[change] = _resolved(tx, change)

    def hold(self, tx: Transaction) -> bool:
        """What rests on them must be dropped if they do not."""
        since, self._last_change = self._last_change, tx.change_number - 1
        return (
            self.zone == tx.once(_zone)
            and self._times_rewritten == tx.once(_times_rewritten)
            and (since == self._last_change or self.draft_id not in tx.once(_retraced)(since))
            and all(tx.once(_agents)(actor) == was for actor, was in self._agents.items())
            and all(_resolved(tx, change) == ids for change, ids in self._suggestions.items())
        )

    def copy(self) -> "Assumptions":
        return replace(self, _agents=dict(self._agents), _suggestions=dict(self._suggestions))


def _zone(tx: Transaction) -> tzinfo:
    return settings_of(tx).zone


def _times_rewritten(tx: Transaction) -> int:
    return tx.past.times_rewritten()


def _retraced(tx: Transaction) -> Callable[[int], set[str]]:
    return cache(tx.past.retraced_since)


def _agents(tx: Transaction) -> Callable[[str], bool]:
    return cache(lambda actor: actor != PERSON and not is_editor(tx, actor))


def _resolved(tx: Transaction, change: int) -> set[str]:
    return set(tx.past.values_set(SUGGESTIONS, "outcome", change))
