"""A text's sections, and which of them may hold drift.

Drift is a marker that shows. The parser writes HTML many times more quickly than it hands over events, so it
is looked for in the HTML. A section runs from one fresh start to the next, and reads the same without others.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, compress, pairwise
from operator import itemgetter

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
_PROSE = r"(?=[^\W\d]|[(\"']|\[(?![ xX]\])|`(?!``)|\*\*\w)(?!.*\]:)[^\n>]++(?=\n)"
# These begin at the line break before a line, which is looked for far more quickly than a line's start.
_LAZY_ITEM = re.compile(rf"(\n( *+)(?:[-+*]|\d\.) {{1,3}}{_PROSE})(?:\n\2 *+{_PROSE})++")
_WRAPPED_ITEM = re.compile(r"\n( {0,3})(?:[-+*]|\d(\.))( {1,3})\S.*+(?:\n++\1 \3(?(2) ).*+)++")
_ITEM_UNDER_TEXT = re.compile(rf"\n[ \t>]*+(?!{_ITEM}|#++ ).++\n[ \t>]*+{_ITEM}")
_HASHES = re.compile(r"\n(?:[^\w\n#＃]|\d)*+([#＃]++)")
_CLOSED_FENCE = re.compile(r"\n( *+)```[^`\n]*+(?:\n++\1(?! *+```).*+)*+\n++\1```(?=\n)")

# These are for the HTML, in which every block starts a line. Each begins with a fixed character, which is
# looked for far more quickly.
_SIGN = "\1"
_SIGNPOST = re.compile(rf"{_SIGN}(?:(</p>\n)(?:<h(\d)>)?+)?+")
_CODE = re.compile(r'<code(?:[ ]class="[^"<>]*+")?>[^<]*+</code>')
_NOTABLE = re.compile(
    rf"""\n(?:
      <(?: (?:p|li)>(?={LIKE_A_MARKER})(?P<first_line>)
         | pre>(?: (?=<code>\s*+[\d{SURE_BULLETS}])(?P<indented>)
                 | (?:(?<!{_SIGN}</p>\n<pre>)(?P<inner_code>))?+{_CODE.pattern} )
         | h(?<!{_SIGN}</p>\n<h)(?P<inner_heading>\d)>
         | [uo]l(?<=</p>\n<.l)(?P<list_after_paragraph>) )
    | (?={LIKE_A_MARKER})(?P<line>) )""",
    re.VERBOSE,
)
"""A match is of the kind that its last group names."""
_LIKE_A_HEADING = re.compile(r"\n(?:(?:<p>)?[^\w\n<=#＃]*+(?:([#＃])|=)|(?<=</pre>\n)<hr)")
_CONTAINERS = ("<li>", "<blockquote", '<div class="footnote')
_EMPHASIS = ("*", "em>", "strong>")


class Sections:
    """Of a body that is ready for the parser. A section is named by its index."""

    def __init__(self, body: str) -> None:
        self._body = body
        self._html, signposts, starts = _signposted_html(body)
        self._html_starts = [*map(re.Match.start, signposts), len(self._html)]
        self.starts = starts
        """The last is the body's end, unless a fence or HTML is still open there."""
        self.levels = {index: int(each[2]) for index, each in enumerate(signposts) if each.lastindex == 2}
        """Of the headings that open sections."""
        self._notable: defaultdict[str, list[re.Match[str]]] = defaultdict(list)
        for found in _NOTABLE.finditer(self._html):
            if found.lastgroup:  # If not, it is code to pass over.
                self._notable[found.lastgroup].append(found)

    def holding(self, position: int) -> int:
        return bisect_right(self.starts, position) - 1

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
        inner = self._notable["inner_heading"]
        found = [(int(each["inner_heading"]), self._shown_at(each.end())) for each in inner]
        for index, level in self.levels.items():
            if not _PLAIN_HEADING.match(self._body, self.starts[index]):
                found.append((level, index))
        return {index: level for level, index in sorted(found, reverse=True)}

    def least_level_changed(self, index: int) -> int | None:
        """That of a heading which a repair could make or unmake."""
        if index in self.levels and not HEADING_LINE.match(self._body, self.starts[index]):
            return 1  # It may be underlined.
        if not (found := _LIKE_A_HEADING.findall(_CODE.sub("<code/>", self._html_of(index)))):
            return None
        hashes = _HASHES.findall(f"\n{self._text_of(index)}") if all(found) else []
        return min(map(len, hashes), default=1)

    def with_drift(self) -> Iterator[int]:
        """All in which a rule, other than that of headings' levels, could find something."""
        yield from map(self._shown_at, self._asterisks())
        for kind in ("first_line", "line", "indented"):
            yield from self._showing(kind)
        if "$" in self._body:
            yield from map(self._shown_at, places_of('<span class="math', self._html))
        if self.starts[-1] < len(self._body):
            yield len(self.starts) - 1
        yield from filter(self._may_cut_a_fence, self._showing("inner_code"))
        yield from filter(self._may_lack_a_blank_line, self._showing("list_after_paragraph"))
        if may_have_half_width_marks(self._body):
            for index, (start, end) in enumerate(pairwise(self.starts)):
                if not (text := self._body[start:end]).isascii() and may_have_half_width_marks(text):
                    yield index

    def _html_of(self, index: int) -> str:
        return self._html[self._html_starts[index] : self._html_starts[index + 1]]

    def _may_cut_a_fence(self, index: int) -> bool:
        """In a list, a quote or a footnote, a fence can end without being closed."""
        html = self._html_of(index)
        if not any(map(html.__contains__, _CONTAINERS)):
            return False
        return "```" in html or len(_CLOSED_FENCE.findall(f"\n{self._text_of(index)}")) != html.count("<pre>")

    def _may_lack_a_blank_line(self, index: int) -> bool:
        """Before a list. Text that is surely part of an item does not count."""
        text = f"\n{self._text_of(index)}"
        if not _ITEM_UNDER_TEXT.search(text):
            return False
        text = _WRAPPED_ITEM.sub("\n- item", _LAZY_ITEM.sub(itemgetter(1), text))
        return bool(_ITEM_UNDER_TEXT.search(text))

    def _asterisks(self) -> Iterator[int]:
        """Places of those that show outside code, and have another in their section or item to pair with."""
        html, passed = self._html, 0
        while (at := html.find("*", passed)) >= 0:
            code = _CODE.match(html, html.rfind("<", 0, at))
            if code and code.end() > at:
                passed = code.end()
                continue
            index = self._shown_at(at)
            start, end = self._html_starts[index : index + 2]
            start, passed = max(start, html.rfind("\n<li>", start, at)), html.find("\n<li>", at, end)
            passed = end if passed < 0 else passed
            if sum(map(_CODE.sub("", html[start:passed]).count, _EMPHASIS)) > 1:
                yield at

    def _showing(self, kind: str) -> set[int]:
        return {self._shown_at(found.start()) for found in self._notable[kind]}

    def _shown_at(self, position: int) -> int:
        return bisect_right(self._html_starts, position) - 1


def _signposted_html(body: str) -> tuple[str, list[re.Match[str]], list[int]]:
    """Before each section is a paragraph of one sign. Also gives those signs, and the sections' starts."""
    pieces = ["", *_FRESH_START.split(body), ""]
    starts = [*accumulate([len(piece) + 2 for piece in pieces[1:-2]], initial=0), len(body)]
    signposted = f"\n\n{_SIGN}\n\n".join(pieces)
    del pieces  # The less memory is in use at once, the less must be fetched from the system.
    html = render(signposted)
    signs = list(_SIGNPOST.finditer(html))
    if len(signs) != len(starts):  # The text has signs of its own, so it is one open section.
        return _SIGN, list(_SIGNPOST.finditer(_SIGN)), [0]
    is_paragraph = [each.lastindex for each in signs]
    return html, list(compress(signs, is_paragraph)), list(compress(starts, is_paragraph))
