"""What has happened to some texts since the changes that are to be reversed."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from copy import copy
from functools import cache, cached_property

from deskhand.store.journal_schema import Entry
from deskhand.store.lineage.reading import Key, Lineage, key_of
from deskhand.store.transaction import Transaction
from deskhand.store.undo.discarded import Heirs, heirs_of
from deskhand.store.undo.touches import Touch, TouchIndex
from deskhand.text.lineage.document import Fragment, Name, TrackedText
from deskhand.text.lineage.edit import PastEdit
from deskhand.text.lineage.following_blocks import followed
from deskhand.text.lineage.ids import Ids
from deskhand.text.lineage.text_set import TextSet


class TextHistory:
    """The sources' texts, and all that their words have gone to or come from."""

    def __init__(self, tx: Transaction, sources: Collection[tuple[Entry, Name]]) -> None:
        self._history = tx.history
        self._lineage = cache(lambda name: Lineage(tx.history, *name))
        self.documents: dict[Name, TrackedText] = {}
        """As they are now or, for a record that is gone and may come back, as they last were."""
        self._edits: dict[Key, PastEdit] = {}
        self._acts: dict[Key, PastEdit] = {}
        self._links: dict[Key, list[tuple[Key, Name]]] = {}
        self._originals_cut: dict[Key, list[Key]] = {}
        """The later entries that made a move of a copy, whoever's they are."""
        self._touches: list[Touch] = []
        self._followed: dict[object, Ids] = {}
        self.heirs: dict[Name, Heirs] = {}
        """Of each discarded record that lives on in others."""
        self._tied: set[Name] = set()
        """Those that have exchanged words with another."""
        wanted = {key_of(each): name for each, name in sources}
        names, first = list(dict.fromkeys(wanted.values())), min(wanted)
        known = set(names)

        def reach(others: Iterable[Name]) -> None:
            names.extend(new := [each for each in dict.fromkeys(others) if each not in known])
            known.update(new)

        for name in names:
            lineage, table = self._lineage(name), tx.tables[name[0]]
            for version in lineage.since(first):
                key, linked = key_of(version.entry), version.linked("to")
                if key in wanted:
                    self._edits[key] = version.edit()
                    self._originals_cut[key] = [each for each, _ in version.linked("from") if each > key]
                    linked = self._links[key] = [*linked, *version.linked("from")]
                reach(other for _, other in linked if _is_prose(tx, other))
                if others := {other for _, other in (*linked, *version.linked("from"))} - {name}:
                    self._tied |= {name, *others}
                self._touches.append(Touch(version))
            if lineage.entries:
                self.documents[name] = lineage.last_known()
            if table.is_discarded and (found := tx.get(table, name[1])) and table.is_discarded(found):
                last = max((key for key in wanted if wanted[key] == name), default=max(wanted))
                heirs = self.heirs[name] = heirs_of(tx, table, found, name[2], last[0])
                reach(heirs.names)
                self._tied |= {name, *heirs.names}
        self._touches.sort(key=lambda each: key_of(each.entry))

    def divided(self) -> dict[Name | None, "TextHistory"]:
        """One for each text that kept to itself, and under `None` one for the rest.

        Every step looks through all the texts of its history, and a change may have been made to thousands.
        """
        parts = {each: copy(self) for each in (None, *self.documents) if each not in self._tied}
        for key, part in parts.items():
            part.documents, part._touches, part.heirs = {}, [], {} if key else self.heirs
        for name, document in self.documents.items():
            parts.get(name, parts[None]).documents[name] = document
        for touch in self._touches:
            parts.get(touch.name, parts[None])._touches.append(touch)
        return parts

    def edit(self, source: Entry) -> PastEdit:
        """With what the same actor did to complete a move, which is one act with it."""
        key = key_of(source)
        if key not in self._acts:
            siblings = [self._edits[each] for each, _ in self.siblings(source)]
            edit = self._acts[key] = self._edits[key].together_with(siblings)
            for other, name in self._links[key]:
                actors = {self._history.change(number).actor for number in (source.change, other[0])}
                is_one_act = len(actors) == 1 or other in self._originals_cut[key]
                if other[0] != source.change and is_one_act and (partner := self._partner(other, name)):
                    edit.join(partner)
        return self._acts[key]

    def siblings(self, source: Entry) -> list[tuple[Key, Name]]:
        """The same change's entries for the texts that it moved words to or from."""
        linked = dict.fromkeys(self._links[key_of(source)])
        return [(key, name) for key, name in linked if key[0] == source.change and key in self._links]

    def come_back(self, name: Name, text: str) -> TrackedText:
        """The text of a record that an earlier step of the same undo has brought back."""
        found = self._lineage(name).when_removed(text)
        return found or TrackedText(text, Fragment.filler(text).ids)

    def reworked(self) -> Ids:
        """The sentences, as they are now, from which a later change has taken words of a source's."""
        gone = Ids.joined(each.removed for each in self._touches if key_of(each.entry) not in self._links)
        # What a source took last comes back with it, whoever took it before and was undone.
        gone = gone.without(
            Ids.joined(each.removed for each in self._touches if key_of(each.entry) in self._links)
        )
        for document in self.documents.values():
            gone = gone.without(document.ids)
        world = TextSet(self.documents)
        found: list[Ids] = []
        for touch in (each for each in self._touches if key_of(each.entry) in self._links):
            if gone.overlaps(touch.placed) and not self.done(touch.entry):
                spots = (
                    spot
                    for part in self.edit(touch.entry).parts
                    if part.has_lost(gone)
                    for spot in world.spots(part.ids)
                )
                found += (world.fragment([spot]).ids for spot in spots)
        return Ids.joined(found)

    def done(self, source: Entry) -> Ids:
        """What earlier attempts have reversed of an entry."""
        done = Ids()
        for touch in self._by_edit[source.edit]:
            if touch.entry.change <= source.change:
                continue
            ids = Ids.joined([touch.removed, touch.placed.without(touch.removed)])
            if touch.entry.forward != source.forward:
                done = Ids.joined([done.without(ids), ids])
            else:
                done = done.without(ids) if touch.entry.standing == "partly" else Ids()
        return done

    def was_moved(self, source: Entry, ids: Ids) -> bool:
        """Whether any entry since has moved most of these characters, or pasted them."""
        # The other half of a move in two changes is no later move, nor is what is being reversed too.
        own = {key for key, _ in self._links[key_of(source)]}.union(self._links)
        return any(
            2 * len(ids.without(found)) < len(ids)
            for touch in self._touches
            if touch.entry.change > source.change and key_of(touch.entry) not in own
            for found in (touch.moved, touch.placed)
            if found.overlaps(ids)
        )

    def has(self, ids: Ids) -> bool:
        """Whether these words are in any of the texts, before anything is reversed."""
        return bool(self._as_they_are.home(ids, by_words=True))

    def follow(self, own: Ids, change: int) -> Ids:
        """What makes up some blocks now, given what did after that change."""
        key = (change, *own.runs())
        if key not in self._followed:
            last: Key = change + 1, -1
            while touch := next(
                (each for each in self._near.touching(own) if key_of(each.entry) > last), None
            ):
                last = key_of(touch.entry)
                if version := self._lineage(touch.name).version(last):
                    own = followed(own, change, version.before, version.after)
            self._followed[key] = own
        return self._followed[key]

    def touching(self, ids: Ids, source: Entry) -> list[Entry]:
        """The entries since that touched any of these characters, newest first."""
        return [each.entry for each in self._changed.touching(ids)[::-1] if each.entry.change > source.change]

    def entries_since(self, source: Entry) -> Iterator[Entry]:
        """Newest first."""
        return (each.entry for each in reversed(self._touches) if each.entry.change > source.change)

    def _partner(self, key: Key, name: Name) -> PastEdit | None:
        if key not in self._edits and (found := self._lineage(name).version(key)):
            self._edits[key] = found.edit()
        return self._edits.get(key)

    @cached_property
    def _as_they_are(self) -> TextSet:
        return TextSet(self.documents)

    @cached_property
    def returned(self) -> Ids:
        """What undos have brought back."""
        undos = (each for each in self._touches if not each.entry.forward)
        return Ids.joined(each.placed.without(each.removed) for each in undos)

    @cached_property
    def _by_edit(self) -> defaultdict[int, list[Touch]]:
        found = defaultdict(list)
        for touch in self._touches:
            if touch.entry.delta is not None:
                found[touch.entry.edit].append(touch)
        return found

    @cached_property
    def _changed(self) -> TouchIndex:
        return TouchIndex((each, each.changed()) for each in self._touches)

    @cached_property
    def _near(self) -> TouchIndex:
        """What is being reversed is left out."""
        standing = (each for each in self._touches if key_of(each.entry) not in self._links)
        return TouchIndex((each, Ids.joined([each.near, each.placed])) for each in standing)


def _is_prose(tx: Transaction, name: Name) -> bool:
    """A link can outlive a plugin's table."""
    return name[0] in tx.tables and name[2] in tx.tables[name[0]].prose
