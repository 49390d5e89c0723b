"""One parse of a text, kept as the places that the rules ask about."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from operator import itemgetter
from typing import Any, NamedTuple

from deskhand.text.markdown.nodes import CODE_TAGS
from deskhand.text.markdown.parser import Event, Span
from deskhand.text.markdown.source import Source

MASK = "\0"

_BLOCKS = frozenset(
    ("Paragraph", "Heading", "BlockQuote", "CodeBlock", "HtmlBlock", "List", "Item", "FootnoteDefinition")
) | {"Table", "TableHead", "TableRow", "TableCell"}
_BREAKS = frozenset(("SoftBreak", "HardBreak", "Rule"))
_NOT_INLINE = _BLOCKS | _BREAKS | {"TaskListMarker"}
_OTHER_INLINE = ("Strong", "Emphasis", "Strikethrough", "Image")
_MARKER_WIDTHS = {"Emphasis": 1, "Strong": 2}
_FREE_TEXT = ("Inline", "Reference")
"""The kinds of link whose words may change."""
_CODE_TAG = re.compile(rf"<(/?)(?:{'|'.join(CODE_TAGS)})\b")
# How a list arrives from Apple's apps. The parser takes it for code.
_TABBED_LIST = re.compile(r"(?:\t++(?:[•◦▪⁃]|\d++\.)\t[^\n]++\n*+)++")
# Prose to the reader, but TeX or a template to some other program, which a repair could break.
FOREIGN = (("$$", "$$"), ("\\[\n", "\\]"), ("\\begin{", "\\end{"), ("{%", "%}"))
_PATTERNS = (
    ("\\", re.compile(r"\\[!-/:-@\[-`{-~]")),
    ("/", re.compile(r"://[!-)+-~]+")),
)
"""Each with a character that it needs, which is far quicker to look for."""


class SourceLine(NamedTuple):
    """Where a line's text begins, after any markers. A table has one for each cell."""

    start: int
    block: str
    """`Paragraph`, `Item`, `Heading` or `TableCell`."""
    is_first: bool
    is_in_list: bool


class Structure:
    """The text must have LF line endings and no front matter. Every place is an index into it."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.marked_lines: list[SourceLine] = []
        """The few lines that could begin with a marker. The only letter that is one is Word's `o`."""
        self._line_offsets: list[int] = []
        self._item_offsets: list[int] = []
        self.lists_after_paragraphs: list[int] = []
        self.headings: list[int] = []
        self.outline: list[tuple[int, int]] = []
        """The start and level of each heading that is not inside a quote or list."""
        self.emphasis_markers: set[int] = set()
        self.protected: list[Span] = []
        self.code_blocks: list[tuple[Span, bool]] = []
        """Each with whether it is fenced."""
        self.tabbed_lists: list[Span] = []
        self.tables: list[Span] = []
        self.source = source = Source(text, may_have_front_matter=False)
        self._comments, self._start_of = source.comments, cache(source.start_of)
        self._read(source)

    @cached_property
    def items(self) -> list[int]:
        return list(map(self.source.start_of, self._item_offsets))

    @cached_property
    def masked(self) -> str:
        """The text with `MASK` over everything that no rule may change."""
        text = _mask(self.text, sorted(self.protected + self._comments, key=itemgetter(0)))
        for opening, closing in FOREIGN:
            text = _mask(text, _enclosed(text, opening, closing)) if opening[0] in text else text
        for sign, pattern in _PATTERNS:
            text = _mask(text, (found.span() for found in pattern.finditer(text))) if sign in text else text
        return text

    def is_first_line(self, line: SourceLine) -> bool:
        return line.start == self._start_of(self._line_offsets[0])

    def text_span(self, position: int) -> Span:
        """The last line or cell of text that starts by `position`. It may have ended before it."""
        index = bisect_right(self._line_offsets, position, key=self._start_of)
        if not index:
            return 0, 0
        start, limit, *_ = *map(self._start_of, self._line_offsets[index - 1 : index + 1]), len(self.text)
        end = self.text.find("\n", start, limit)
        return start, limit if end < 0 else end

    def start_of_line(self, position: int) -> int:
        return self.text.rfind("\n", 0, position) + 1

    def end_of_line(self, position: int) -> int:
        end = self.text.find("\n", position)
        return len(self.text) if end < 0 else end

    def line_above(self, position: int) -> str:
        end = max(0, self.start_of_line(position) - 1)
        return self.text[self.start_of_line(end) : end]

    def is_comment_above(self, position: int) -> bool:
        """Whether the line above holds only a comment, or the end of one."""
        end = self.start_of_line(position) - 1
        start, index = self.start_of_line(end), bisect_right(self._comments, (end, 0))
        is_blank = not self.masked[start:end].strip(f" \t>{MASK}")
        return is_blank and index > 0 and self._comments[index - 1][1] > start

    def _read(self, source: Source) -> None:
        # This loop is most of the cost of tidying, hence one flat pass, with the commonest events first.
        start_of, end_of = (source.start_of, source.end_of) if source.rewrites else [source.index_of] * 2
        events = iter(source.events)
        blocks: list[str] = []
        protected: list[Span] = []
        list_depth, starts_line, is_first = 0, False, False
        previous: Event = ("", None, 0, 0)
        code_from = None
        for event in events:
            kind, value, start, end = event
            if kind == "Text":
                if starts_line:
                    self._line_offsets.append(start)
                    if not value[:1].isalpha() or value[0] == "o":
                        line = SourceLine(start_of(start), blocks[-1], is_first, list_depth > 0)
                        self.marked_lines.append(line)
                    starts_line = False
            elif kind == "End":
                if value == "Link":
                    protected.append((previous[3], end))
                elif value not in _OTHER_INLINE:
                    list_depth -= blocks.pop() == "List"
                    starts_line = is_first = True
                    code_from = None
            elif kind not in _NOT_INLINE:
                if starts_line:
                    self._line_offsets.append(start)
                    starts_line = False
                if kind in _MARKER_WIDTHS:
                    self._add_emphasis(start_of(start), end_of(end), _MARKER_WIDTHS[kind])
                elif kind == "InlineHtml" and (tag := _CODE_TAG.match(value)):
                    start = code_from if tag[1] and code_from is not None else start
                    code_from = None if tag[1] else start
                    protected.append((start, end))
                elif kind != "Strikethrough" and (kind != "Link" or value["link_type"] not in _FREE_TEXT):
                    protected.append((start, end))
            elif kind in _BREAKS:
                starts_line, is_first = True, kind == "Rule"
            elif kind == "CodeBlock" or kind == "HtmlBlock":
                self._add_verbatim(kind, value, (start_of(start), end_of(end)), is_nested=bool(blocks))
                while event[0] != "End":
                    event = next(events)
                starts_line = is_first = True
            elif kind in _BLOCKS:
                starts_line = is_first = True
                if kind == "Item":
                    self._item_offsets.append(start)
                elif kind == "List":
                    if not list_depth and previous[:2] == ("End", "Paragraph"):
                        self.lists_after_paragraphs.append(start_of(start))
                    list_depth += 1
                elif kind == "Heading":
                    self.headings.append(start_of(start))
                    if not blocks:
                        self.outline.append((self.headings[-1], int(value["level"][1])))
                elif kind == "Table":
                    self.tables.append((start_of(start), end_of(end)))
                blocks.append(kind)
            previous = event
        self.protected += source.spans_of(protected)

    def _add_verbatim(self, kind: str, details: Any, span: Span, *, is_nested: bool) -> None:
        start, end = span
        if details == "Indented" and not is_nested and _TABBED_LIST.fullmatch(self.text, start - 1, end):
            self.tabbed_lists.append((start - 1, end))
            return
        self.protected.append(span)
        if kind == "CodeBlock" and not self.text.startswith(("$$", "\\["), start):
            self.code_blocks.append((span, details != "Indented"))

    def _add_emphasis(self, start: int, end: int, width: int) -> None:
        self.emphasis_markers.update((start, start + width - 1, end - width, end - 1))


def _enclosed(text: str, opening: str, closing: str) -> Iterator[Span]:
    """Each stretch from an opening to the next closing, with both."""
    end = 0
    while (start := text.find(opening, end)) >= 0 and (end := text.find(closing, start + len(opening))) >= 0:
        end += len(closing)
        yield start, end


def _mask(text: str, spans: Iterable[Span]) -> str:
    pieces: list[str] = []
    position = 0
    for start, end in spans:
        if end > position:
            pieces.append(text[position:start].ljust(end - position, MASK))
            position = end
    return "".join(pieces) + text[position:]
