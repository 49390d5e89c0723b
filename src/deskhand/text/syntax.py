"""The Markdown that is read: CommonMark with GitHub's additions, and what the parser does not know."""

import re
from collections.abc import Iterator

from pyromark import Options

OPTIONS = (
    Options.ENABLE_TABLES | Options.ENABLE_FOOTNOTES | Options.ENABLE_STRIKETHROUGH | Options.ENABLE_TASKLISTS
)
WIKILINK = re.compile(r"\[\[([^\[\]\n]+)\]\]")

Span = tuple[int, int]


def enclosed(text: str, opening: str, closing: str) -> Iterator[Span]:
    """Each stretch from an opening to the next closing, with both. One that never closes is plain text."""
    end = 0
    while (start := text.find(opening, end)) >= 0 and (end := text.find(closing, start + len(opening))) >= 0:
        end += len(closing)
        yield start, end


def without_enclosed(text: str, opening: str, closing: str) -> str:
    pieces, position = [], 0
    for start, end in enclosed(text, opening, closing):
        pieces.append(text[position:start])
        position = end
    return "".join(pieces) + text[position:]
