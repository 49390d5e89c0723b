"""The first step of every reading: front matter and comments are set aside, and the rest is parsed."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from operator import itemgetter

from deskhand.text.characters import without_surrogates
from deskhand.text.markdown.comments import cuts_for, find_comments
from deskhand.text.markdown.formulas import dollars_for_brackets, escapes_for_prices, fences_for_formulas
from deskhand.text.markdown.front_matter import split_front_matter
from deskhand.text.markdown.liquid import plain_site_paths
from deskhand.text.markdown.parser import Event, Span, index_finder, parse
from deskhand.text.markdown.rewriting import Change, Rewrite

_MAX_READINGS = 10
_REST_OF_LINE = re.compile(r"[^\r\n]*")


class PreparedText:
    """A text made ready for the parser, and not yet parsed."""

    def __init__(self, text: str, *, may_have_front_matter: bool = True) -> None:
        self.text = text
        self.front_matter = split_front_matter(text)[0] if may_have_front_matter else ""
        self.body = without_surrogates(text)
        """What the parser is given: no front matter, no comments, and LF line endings."""
        self.rewrites: list[Rewrite] = []
        """Those that made the body, the last first."""
        self.comments: list[Span] = []
        """In order, with their marks."""
        self.warnings: set[str] = set()
        """Sentences on comments that are never closed."""
        self._rewrite([(0, len(self.front_matter), "")] if self.front_matter else [])
        if "\r" in self.body:
            self._rewrite((*each.span(), "") for each in re.finditer("\r(?=\n)", self.body))
            self.body = self.body.replace("\r", "\n")
        self._cut_comments()
        # Each of these may change what is code, and so bring a comment to light.
        self.has_formula_blocks = self._rewrite(fences_for_formulas(self.body))
        if self.has_formula_blocks:
            self._cut_comments()
        if self._rewrite(dollars_for_brackets(self.body)):
            self._cut_comments()
        self._rewrite(plain_site_paths(self.body))

    def end_in_text(self, index: int) -> int:
        """For an index of `body`: before anything that was cut there."""
        for rewrite in self.rewrites:
            index = rewrite.end_of(index)
        return index

    def _rewrite(self, changes: Iterable[Change]) -> bool:
        if listed := list(changes):
            self.rewrites.insert(0, Rewrite(self.body, listed))
            self.body = self.rewrites[0].text
        return bool(listed)

    def _cut_comments(self) -> None:
        for reading in range(1, _MAX_READINGS + 1):
            # In a text that never settles, it is better to cut some code than to show a comment.
            found = list(find_comments(self.body, self.warnings, spares_code=reading < _MAX_READINGS))
            if not found:
                return
            spans = found
            for rewrite in self.rewrites:
                spans = [(rewrite.start_of(start), rewrite.end_of(end)) for start, end in spans]
            earlier, self.comments = self.comments, []
            for span in sorted(earlier + spans):
                if not self.comments or span[1] > self.comments[-1][1]:
                    self.comments.append(span)
            self._rewrite(cuts_for(self.body, found))


class Source(PreparedText):
    """Takes any string. `events` count the bytes of `body`; `start_of` and `end_of` lead back to `text`."""

    def __init__(self, text: str, *, may_have_front_matter: bool = True) -> None:
        super().__init__(text, may_have_front_matter=may_have_front_matter)
        self.events = parse(self.body)
        if self._rewrite(escapes_for_prices(self.body, self.events)):
            self._cut_comments()
            self.events = parse(self.body)

    @cached_property
    def index_of(self) -> Callable[[int], int]:
        """From an event's offset to an index of `body`."""
        return index_finder(self.body)

    def start_of(self, offset: int) -> int:
        """The index in `text` for the start of an event."""
        index = self.index_of(offset)
        for rewrite in self.rewrites:
            index = rewrite.start_of(index)
        return index

    def end_of(self, offset: int) -> int:
        return self.end_in_text(self.index_of(offset))

    def spans_of(self, ranges: Sequence[Span]) -> Iterator[Span]:
        """`start_of` and `end_of`, for many events."""
        starts, ends = (map(self.index_of, map(itemgetter(side), ranges)) for side in (0, 1))
        for rewrite in self.rewrites:
            starts, ends = map(rewrite.start_of, starts), map(rewrite.end_of, ends)
        return zip(starts, ends, strict=True)

    def blocks(self) -> Iterator[list[Event]]:
        """The events of each block that no other holds."""
        first = reached = 0
        for index, (_, _, start, end) in enumerate(self.events):
            if reached <= start < end:  # The cells that a short last row lacks lie at the table's very end.
                if index:
                    yield self.events[first:index]
                first, reached = index, end
        yield from [self.events[first:]] if self.events else ()

    def without_comments(self) -> str:
        edges = [0, *(edge for comment in self.comments for edge in comment), len(self.text)]
        return "".join(self.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))

    def line_start(self, position: int) -> int:
        """Of the line of `text` that holds a position. A line break inside a comment starts no line."""
        while True:
            start = position
            while start and self.text[start - 1] not in "\r\n":
                start -= 1
            index = bisect_left(self.comments, (start, 0))
            if not index or self.comments[index - 1][1] <= start:
                return max(start, len(self.front_matter))
            position = self.comments[index - 1][0]

    def line_end(self, position: int) -> int:
        """Before its line break. One inside a comment ends no line."""
        while rest := _REST_OF_LINE.match(self.text, position):
            index = bisect_left(self.comments, (rest.end(), 0))
            if not index or self.comments[index - 1][1] <= rest.end():
                return rest.end()
            position = self.comments[index - 1][1]
        return position
