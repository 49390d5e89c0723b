"""A text's sections, and which of them may hold drift.

Drift is a marker that shows. The parser writes HTML many times more quickly than it hands over events, so it
is looked for in the HTML. A section runs from one fresh start to the next, and reads the same without others.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate, compress, pairwise

from deskhand.text.markdown.parser import render
from deskhand.text.markdown.verbatim import places_of
from deskhand.text.punctuation import may_have_half_width_marks
from deskhand.text.tidying.list_items import LIKE_A_MARKER, SURE_BULLETS

# After a blank line, these end every list and quote, and every run of lines that may be items.
_FRESH_START = re.compile(r"\n\n(?=[#`<]|[^\W\d_o]|o\w|\*\*\w|\[?!\[)")
HEADING_LINE = re.compile(r"#{1,6} +[^\s#].*\n")
_PLAIN_HEADING = re.compile(r"#{1,6} |[^\W\d_]")
_WORDS = re.compile(r"(?:#{1,6} +)?[A-Za-z]")
_ITEM = r"(?:[-+*]|\d++[.)])[ \t\n]"
_WRAPPED_ITEM = re.compile(r"^( ?)(?:[-+*]|\d(\.)) \S.*+(?:\n++\1  (?(2) ).*+)++", re.MULTILINE)
_ITEM_UNDER_TEXT = re.compile(rf"^[ \t>]*+(?!{_ITEM}|#++ ).++\n[ \t>]*+{_ITEM}", re.MULTILINE)

# These are for the HTML. Each begins with a fixed character, which is looked for far more quickly.
_SIGN = "\1"
_AFTER_SIGN = re.compile(f"{_SIGN}(</p>\n)?")
_SIGNPOST = re.compile(rf"{_SIGN}</p>\n(?:<h(\d)>)?")
_CODE = re.compile(rf"<code(?: class=\"[^\"<>]*+\")?>(?!\s*[\d{SURE_BULLETS}])[^<]*+</code>")
_INNER_HEADING = re.compile(rf"<h(?<!{_SIGN}</p>\n<h)(\d)>")
_INNER_CODE = re.compile(rf"<pre>(?<!{_SIGN}</p>\n<pre>)")
_LIKE_A_HEADING = re.compile(r"(?:\n|<p>)[^\w\n<]*[#＃=]|</pre>\n<hr")
_SHOWN = (
    re.compile(rf"\n{LIKE_A_MARKER}"),
    re.compile(rf"<(?:(?:p|li|pre><code)>{LIKE_A_MARKER}|span class=\"math)"),
)
_LIST_AFTER_PARAGRAPH = re.compile("</p>\n<[uo]l")
_CONTAINERS = ("<li>", "<blockquote", '<div class="footnote')


class Sections:
    """Of a body that is ready for the parser. A section is named by its index."""

    def __init__(self, body: str) -> None:
        self._body = body
        self._html, starts = _signposted_html(body)
        signposts = list(_SIGNPOST.finditer(self._html))
        self._html_starts = [*map(re.Match.start, signposts), len(self._html)]
        self.starts = starts
        """The last is the body's end, unless a fence or HTML is still open there."""
        self.levels = {index: int(each[1]) for index, each in enumerate(signposts) if each.lastindex}
        """Of the headings that open sections."""

    def at(self, positions: Iterable[int]) -> set[int]:
        return {bisect_right(self.starts, position) - 1 for position in positions}

    def _text_of(self, index: int) -> str:
        return self._body[self.starts[index] : self.end_of(index)]

    def end_of(self, index: int) -> int:
        return self.starts[index + 1] if index + 1 < len(self.starts) else len(self._body)

    def up_to_first_words(self) -> set[int]:
        """As far as one that surely has some."""
        worded = (index for index, start in enumerate(self.starts) if _WORDS.match(self._body, start))
        return set(range(next(worded, len(self.starts) - 1) + 1))

    def odd_headings(self) -> dict[int, int]:
        """The least level, in each section, of the headings that may or may not be part of the outline.

        They come later in the section, or are underlined and begin with markup.
        """
        found = [(int(each[1]), self._shown_in(each)) for each in _INNER_HEADING.finditer(self._html)]
        for index, level in self.levels.items():
            if not _PLAIN_HEADING.match(self._body, self.starts[index]):
                found.append((level, index))
        return {index: level for level, index in sorted(found, reverse=True)}

    def may_change_headings(self, index: int) -> bool:
        """Whether a repair could make or unmake one."""
        is_underlined = index in self.levels and not HEADING_LINE.match(self._body, self.starts[index])
        return is_underlined or bool(_LIKE_A_HEADING.search(self._html_of(index)))

    def with_drift(self) -> Iterator[int]:
        """All in which a rule, other than that of headings' levels, could find something."""
        yield from {bisect_right(self._html_starts, at) - 1 for at in places_of("*", self._html)}
        for shown in _SHOWN:
            yield from self._showing(shown)
        if self.starts[-1] < len(self._body):
            yield len(self.starts) - 1
        for index in self._showing(_INNER_CODE):
            # In these, a fence can end without being closed.
            if any(map(self._html_of(index).__contains__, _CONTAINERS)):
                yield index
        for index in self._showing(_LIST_AFTER_PARAGRAPH):
            if _ITEM_UNDER_TEXT.search(_WRAPPED_ITEM.sub("- item", self._text_of(index))):
                yield index
        if may_have_half_width_marks(self._body):
            for index, (start, end) in enumerate(pairwise(self.starts)):
                if not (text := self._body[start:end]).isascii() and may_have_half_width_marks(text):
                    yield index

    def _html_of(self, index: int) -> str:
        return self._html[self._html_starts[index] : self._html_starts[index + 1]]

    def _showing(self, pattern: re.Pattern[str]) -> set[int]:
        return set(map(self._shown_in, pattern.finditer(self._html)))

    def _shown_in(self, found: re.Match[str]) -> int:
        return bisect_right(self._html_starts, found.start()) - 1


def _signposted_html(body: str) -> tuple[str, list[int]]:
    """Without the code. Before each section is a paragraph of one sign. Also gives the sections' starts."""
    pieces = [*_FRESH_START.split(body), ""]
    html = render(f"{_SIGN}\n\n" + f"\n\n{_SIGN}\n\n".join(pieces))
    is_paragraph = _AFTER_SIGN.findall(html)
    if len(is_paragraph) != len(pieces):  # The text has signs of its own, so it is one open section.
        return f"{_SIGN}</p>\n", [0]
    starts = [*accumulate([len(piece) + 2 for piece in pieces[:-2]], initial=0), len(body)]
    return _CODE.sub("<code/>", html), list(compress(starts, is_paragraph))
