"""What an agent writes is no copy or move of text that it cannot see, however alike the two are."""

from collections.abc import Callable, Mapping
from itertools import islice

from deskhand.store.change import PERSON
from deskhand.store.lineage.fingerprints import Fingerprints
from deskhand.store.lineage.reading import Key
from deskhand.store.lineage.rows import Rows
from deskhand.text.lineage.document import Name

Hides = Callable[[str, str], bool]
"""Whether agents cannot see a record, given its table and id."""

_MAX_WRITERS = 50
"""A sentence that so many hidden entries wrote is a template's."""


def is_suggested(rows: Rows, key: Key, field: str) -> bool:
    """Whether the person's entry takes words from someone who may have guessed at hidden ones."""
    return rows.actor(key) == PERSON and "unseen" in rows.stored(key).get(field, {})


class Unseen:
    """For one entry. The journal does not tell what was hidden then, so the entry notes it for a rebuild."""

    def __init__(self, rows: Rows, own: Key, name: Name, hides: Hides | None) -> None:
        """Without `hides`, it goes by what was noted."""
        self._rows, self._own, self._name, self._hides = rows, own, name, hides
        self._found: dict[tuple[str, str], None] = {}

    def has(self, key: Key) -> bool:
        """Whether the text that an entry wrote is hidden."""
        if not (name := self._rows.name(key, self._name)):
            return False
        if self._hides is None:
            return [*name[:2]] in self._rows.stored(self._own).get(self._name[2], {}).get("unseen", ())
        if is_hidden := self._hides(*name[:2]):
            self._found[name[0], name[1]] = None
        return is_hidden

    def first_seen(self, index: Fingerprints, first: Mapping[int, Key]) -> dict[int, Key]:
        """`first` has each sentence's first writer. Gives the first that is not hidden, or else this one."""
        hidden = set(filter(self.has, set(first.values()) - {self._own}))
        found = dict(first)
        wanted = [each for each, key in first.items() if key in hidden]
        for each, keys in index.since(0, wanted).items() if wanted else ():
            seen = (key for key in islice(sorted(keys), _MAX_WRITERS) if not self.has(key))
            found[each] = next(seen, self._own)
        return found

    def note(self) -> None:
        if self._found and (version := self._rows.version(self._own, self._name)):
            self._rows.update(version, {"unseen": sorted(map(list, self._found))})
