"""pyromark, which knows CommonMark and most additions to it, but neither comments nor blocks of formulas."""

from collections.abc import Callable
from itertools import accumulate, repeat
from typing import Any

from pyromark import Options, events_with_range, html, reference_definitions

Span = tuple[int, int]
Event = tuple[str, Any, int, int]
"""A kind, its details, and a range of UTF-8 bytes. Not a class, since making thousands would be slow.

An element has an event of its own kind, such as `Heading`, then those of its contents, then an `End`.
"""

_OPTIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_WIKILINKS
    | Options.ENABLE_MATH
)
_PROBE = "\2"
_CHUNK_BYTES = 256
_IS_CONTINUATION = bytes(0x80 <= byte < 0xC0 for byte in range(256))


def parse(text: str) -> list[Event]:
    events: list[Event] = []
    event: Any
    for event, span in events_with_range(text, options=_OPTIONS, merge_text=True):
        if type(event) is str:
            kind, value = event, None
        else:
            kind, value = event.popitem()
            if kind == "Start":
                kind, value = (value, None) if type(value) is str else value.popitem()
        events.append((kind, value, span["start"], span["end"]))
    return events


def render(text: str) -> str:
    """The parser's own HTML, which is not fit for readers. It is many times quicker than `parse`."""
    return html(text, options=_OPTIONS)


def leaves_open(blocks: str) -> bool:
    """Whether a fence or HTML may run on past the blank line that ends them."""
    # Definitions are found with the blocks, so the words need not be read.
    return _PROBE in blocks or _PROBE not in reference_definitions(f"{blocks}[{_PROBE}]: x", options=_OPTIONS)


def index_finder(text: str) -> Callable[[int], int]:
    """Turns the parser's offsets into indexes of the text, in constant time."""
    if text.isascii():
        return int
    extra = text.encode().translate(_IS_CONTINUATION)
    edges = range(0, len(extra) + _CHUNK_BYTES, _CHUNK_BYTES)
    before = list(accumulate(map(extra.count, repeat(1), edges, edges[1:]), initial=0))
    before.append(before[-1])

    def index_of(at: int) -> int:
        chunk = at // _CHUNK_BYTES
        skipped = before[chunk]
        if skipped == before[chunk + 1]:  # The chunk is all ASCII.
            return at - skipped
        return at - skipped - extra.count(1, chunk * _CHUNK_BYTES, at)

    return index_of
