"""Lines that are, or look like, list items."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from deskhand.text.characters import INVISIBLE, ODD_SPACES
from deskhand.text.tidying.structure import SourceLine, Structure

# The private-use characters are Word's bullets, from its Symbol and Wingdings fonts.
SURE_BULLETS = "•◦▪‣⁃\uf0b7\uf0a7\uf0d8\uf0fc\uf076"
LIKELY_BULLETS = "·∙・･●○■□▫◆◇❖►▶▸➢➤"
_BLANK = rf"[ \t{ODD_SPACES}{INVISIBLE}]"
_BULLETS = f"-+*－＋＊–{SURE_BULLETS}{LIKELY_BULLETS}"
_DELIMITERS = ".)．、。）"
LIKE_A_MARKER = rf"[ \t{ODD_SPACES}]*+(?:[{_BULLETS}§#＃{INVISIBLE}]|\d++(?!\.\d\d?\b)[{_DELIMITERS}]|o\b)"
"""How every line begins whose marker a rule could mend."""
_DRIFTED = re.compile(
    rf"""{_BLANK}*+
    (?P<marker> (?P<number>[0-9０-９]{{1,3}})(?P<delimiter>[{_DELIMITERS}])
              | [{_BULLETS}][\ufe0e\ufe0f]?+
              | [o§](?=\t|{_BLANK}{{2}}) )
    (?P<gap>{_BLANK}*+)(?=[^\n])""",
    re.VERBOSE,
)
_WELL_FORMED = re.compile(r"[ \t\n>]*+(?P<marker>(?P<number>[0-9]+)(?P<delimiter>[.)])|[-+*])(?P<gap>[ \t]*)")
_MARGIN = re.compile(rf"((?:[ \t]*+>)++[ ]?|)({_BLANK}*+)")
_WIDTHS = {"\t": "    ", "\u3000": "  ", "\u2003": "  ", **dict.fromkeys(INVISIBLE, "")}
_AS_SPACES = str.maketrans(_WIDTHS)
_PLAIN_DELIMITERS = str.maketrans("．、。）", "...)")


@dataclass(slots=True)
class ListItemLine:
    line_start: int
    quote: str
    """The `>` markers that the line begins with."""
    indent: int
    marker: str
    number: int | None
    gap: str
    text_start: int
    text: str
    line: SourceLine | None
    """What the parser made of it, if not an item."""

    @property
    def plain_marker(self) -> str:
        if self.number is not None:
            return f"{self.number}{self.marker[-1].translate(_PLAIN_DELIMITERS)}"
        return self.marker if self.marker in "+*" else "-"

    @property
    def is_spaced(self) -> bool:
        return bool(self.gap.strip(INVISIBLE))


def drifted_items(document: Structure) -> Iterator[ListItemLine]:
    """Lines of text that begin like an item. Whether they are one depends on their neighbours."""
    for line in document.marked_lines:
        found = _DRIFTED.match(document.masked, line.start)
        if found and line.block != "TableCell" and found.start("marker") not in document.emphasis_markers:
            item = _item(document, found, line)
            if item and _could_be_item(item):
                yield item


def parsed_items(document: Structure) -> Iterator[ListItemLine]:
    """The first item on each line that the parser found one on."""
    line_end = -1
    for start in document.items:
        found = _WELL_FORMED.match(document.masked, start) if start >= line_end else None
        if found:
            line_end = document.end_of_line(found.end())
            if item := _item(document, found, None):
                yield item


def _item(document: Structure, found: re.Match[str], line: SourceLine | None) -> ListItemLine | None:
    line_start = document.start_of_line(found.start("marker"))
    margin = _MARGIN.fullmatch(document.masked, line_start, found.start("marker"))
    if not margin:
        return None
    return ListItemLine(
        line_start=line_start,
        quote=margin[1],
        indent=len(margin[2].translate(_AS_SPACES)),
        marker=found["marker"].rstrip("\ufe0e\ufe0f"),
        number=int(found["number"]) if found["number"] else None,
        gap=found["gap"],
        text_start=found.end(),
        text=document.text[found.end() : document.end_of_line(found.end())].rstrip(),
        line=line,
    )


def _could_be_item(item: ListItemLine) -> bool:
    text, marker = item.text, item.marker
    if not text or text[0] == marker or not text.strip(f"{marker} "):
        return False  # A divider, or a doubled dash.
    if item.number is not None:
        # 3.5 and 1、2、3 are numbers, but 1.2024年 starts with a year.
        is_number = re.match(r"\d+[、．]" if marker[-1] in "、）)" else r"(?!\d{4}\s?年)\d|[.,]", text)
        return item.is_spaced or not is_number
    if marker in SURE_BULLETS + LIKELY_BULLETS:
        return not text.endswith(marker)
    if marker in "*＊" and text.count(marker) % 2:
        return False  # Emphasis that did not render.
    if re.match(r"\[[^]]*\]:", text):
        return False  # The definition of an abbreviation.
    # Not -5, -$5, -> or the option -v.
    return item.is_spaced or bool(re.match(r"(?![b-z]\b|[B-HJ-Z]\b)[^\W\d]|\*\*|[\[`\"“‘《「【（(]", text))
