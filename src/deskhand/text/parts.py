"""A text in parts, so that after an edit only those that changed are looked at again."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import Any, Protocol, Self, TypeVar

from deskhand.text.caches import Shelf
from deskhand.text.facts import facts_of
from deskhand.text.markdown.nodes import Node
from deskhand.text.markdown.parser import Event
from deskhand.text.markdown.raw_html import tag_names_in
from deskhand.text.markdown.source import Source
from deskhand.text.markdown.tree import read_tree

_MAX_KEPT_CHARACTERS = 2_000_000
_BLANK_LINE = ("\n\n", "\n\r\n")


class Placed(Protocol):
    """A named tuple with a range of the text."""

    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...

    def _replace(self, *, start: int, end: int) -> Self: ...


P = TypeVar("P", bound=Placed)
T = TypeVar("T")
Finder = Callable[..., Iterable[T]]
"""Takes the source, some of its blocks and any settings. What it finds in a block depends on no other."""


@dataclass(slots=True)
class _Part:
    """The blocks from one that follows a blank line up to the next such."""

    context: tuple[str, list[Event]]
    """What the rest of the text has made of it, by a comment or a definition."""
    found: dict[Finder[Any], tuple[str, int, list[Any]]] = field(default_factory=dict)
    """With the settings, and where the part began, when it was found."""


class Parts:
    """The whole text is always parsed, which is quick beside making its tree and looking through it."""

    def __init__(self, text: str, earlier: "Parts | None" = None) -> None:
        self.text = text
        self._source = source = facts_of(text).source()
        self._tag_names = tag_names_in(source.body)
        known = earlier._by_text if earlier and earlier._tag_names == self._tag_names else {}
        self._starts, body_starts, self._events = _divided(source)
        self._parts: list[_Part] = []
        self._by_text: dict[str, _Part] = {}
        spans = pairwise([*self._starts, len(text)]), pairwise([*body_starts, len(source.body)])
        for (start, end), (first, last), events in zip(*spans, self._events, strict=True):
            written = text[start:end]
            body = written if source.body is text else source.body[first:last]
            context = "" if body == written else f"={body}", _from_zero(events) if "[" in body else []
            part = known.get(written)
            self._by_text[written] = part = part if part and part.context == context else _Part(context)
            self._parts.append(part)
        self._counters: dict[Finder[int], Callable[[int], int]] = {}
        self._last_tree: tuple[list[int], list[Node]] = [], []

    @property
    def size(self) -> int:
        """Roughly, in characters of plain prose."""
        return len(self.text) + 10 * len(self._source.events) + 1_000

    def find(self, finder: Finder[P], *settings: object) -> list[P]:
        """What the finder would give for the whole tree, part by part. Settings are told apart by `repr`."""
        return [
            each._replace(start=each.start + shift, end=each.end + shift) if shift else each
            for shift, found in self._found(finder, settings, lambda each: each.start)
            for each in found
        ]

    def counter(self, finder: Finder[int]) -> Callable[[int], int]:
        """For a finder of positions, in order: a function that says how many lie before a place."""
        if finder in self._counters:
            return self._counters[finder]
        parts = [(0, []), *self._found(finder, (), int)]
        firsts = [found[0] + shift for shift, found in parts[1:]]
        totals = list(accumulate((len(found) for _, found in parts), initial=0))

        def count_before(place: int) -> int:
            shift, found = parts[at := bisect_left(firsts, place)]
            return totals[at] + bisect_left(found, place - shift)

        return self._counters.setdefault(finder, count_before)

    def _found(
        self, finder: Finder[T], settings: tuple[object, ...], start_of: Callable[[T], int]
    ) -> Iterator[tuple[int, list[T]]]:
        """For each part, how far it has moved since, and what was found in it."""
        wanted = repr(settings)
        # A copy, since another thread may be looking with other settings.
        results = [part.found.get(finder) or ("", 0, []) for part in self._parts]
        if missing := [at for at, result in enumerate(results) if result[0] != wanted]:
            starts = [self._starts[at] for at in missing]
            found: list[list[T]] = [[] for _ in missing]
            for each in finder(self._source, self._tree(missing), *settings):
                found[bisect_right(starts, start_of(each), 1) - 1].append(each)
            for at, start, its in zip(missing, starts, found, strict=True):
                results[at] = self._parts[at].found[finder] = wanted, start, its
        return ((now - then, its) for now, (_, then, its) in zip(self._starts, results, strict=True) if its)

    def _tree(self, wanted: list[int]) -> list[Node]:
        """Most finders lack the same parts."""
        known, tree = self._last_tree
        if known != wanted:
            tree = read_tree(self._source, [event for at in wanted for event in self._events[at]])
            self._last_tree = wanted, tree
        return tree


_LAST: Shelf[list[Parts]] = Shelf(list, lambda last: last[0].size, _MAX_KEPT_CHARACTERS)


def parts_of(text: str, name: Hashable) -> Parts:
    """With all that still holds of the last text of this name, which must say whose it is."""
    with _LAST.borrow(name) as last:
        if not last or last[0].text != text:
            last[:] = [Parts(text, *last)]
        return last[0]


def _divided(source: Source) -> tuple[list[int], list[int], list[list[Event]]]:
    """Where each part begins in the text and in the body, and its events."""
    starts, body_starts = [0], [0]
    events: list[list[Event]] = [[]]
    for block in source.blocks():
        index = source.index_of(block[0][2])
        start = source.start_of(block[0][2]) if source.rewrites else index
        if events[-1] and source.text.endswith(_BLANK_LINE, 0, start):
            starts.append(start)
            body_starts.append(index)
            events.append(block)
        else:
            events[-1] += block
    return starts, body_starts, events


def _from_zero(events: list[Event]) -> list[Event]:
    zero = events[0][2] if events else 0
    return [(kind, value, start - zero, end - zero) for kind, value, start, end in events]
