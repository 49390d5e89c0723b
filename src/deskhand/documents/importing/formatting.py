"""Formatting and links that were changed with tracking off. They are told of, as tracked formatting is."""

import re
from collections.abc import Iterator
from itertools import groupby
from urllib.parse import unquote

from deskhand.documents.compiling import valid_address
from deskhand.documents.importing.comparing import Comparison
from deskhand.documents.importing.sent import Line
from deskhand.documents.word.form import Paragraph, Run
from deskhand.documents.word.reader.pieces import END, Block, Look
from deskhand.documents.word.reader.styles import block_named
from deskhand.text.caches import text_cache

_MARKS = frozenset({"strong", "emphasis", "strikethrough", "highlight", "superscript", "subscript"})
# Some programs write the bold of a heading, or the italics of a quotation, into each run.
_OF_STYLES = frozenset({"strong", "emphasis"})
_PLAIN_STYLES = ("Body Text", "List Paragraph", "Footnote Text", "Table Text")
_WORD = re.compile(r"\S+\s*")
_OPENING_LENGTH = 12
_MAX_LEVEL = 9


def reformatted(comparison: Comparison) -> Iterator[str]:
    """The words of each such change."""
    for line in comparison.sent.lines:
        if line.part is not None and _is_restyled(comparison, line):
            yield line.text
        for is_changed, words in groupby(_looks(comparison, line), lambda each: each[1]):
            if is_changed and (changed := "".join(text for text, _ in words)).strip():
                yield changed


def _is_restyled(comparison: Comparison, line: Line) -> bool:
    start, text = comparison.returned_offset(line.start), comparison.returned.text
    is_same_paragraph = text[start - 1 : start] in ("", END) and text.startswith(
        line.text[:_OPENING_LENGTH], start
    )
    return is_same_paragraph and _form(comparison.returned.piece_at(start).block) != _form(
        _block_of(line.cells[0])
    )


def _block_of(paragraph: Paragraph) -> Block:
    """As it is read back, if nobody changes it."""
    named, item = block_named(paragraph.style.lower()) or Block(), paragraph.item
    if paragraph.cell:
        return Block("row")
    if item and named.kind not in ("heading", "code"):
        return Block("item", item.level + 1, item.first)
    return named


def _form(block: Block) -> tuple[str, int, bool]:
    level = min(block.level, _MAX_LEVEL) if block.kind in ("heading", "item") else 0
    return block.kind, level, block.number is None


def _looks(comparison: Comparison, line: Line) -> Iterator[tuple[str, bool]]:
    """Each stretch of the words that came back, and whether it looks different now."""
    returned = comparison.returned
    low, high = map(comparison.returned_offset, (line.start, line.end))
    is_plain = not any(run.marks or run.link for cell in line.cells for run in cell.runs)
    if is_plain and not any(any(piece.look) for piece in returned.pieces_at(low, high)):
        return  # As most of a book is.
    marks = _MARKS if line.style in _PLAIN_STYLES else _MARKS - _OF_STYLES
    for offset, run in line.runs():
        for start, text in _unchanged(comparison, offset, run.text) if run.kind == "text" else ():
            for piece in returned.between(start, start + len(text)):
                if not piece.deleted:
                    yield piece.text, _differ(run, piece.look, marks)


def _unchanged(comparison: Comparison, offset: int, text: str) -> Iterator[tuple[int, str]]:
    """All of some sent text, or else those of its words that are still there, with their places now."""
    returned = comparison.returned.text
    if returned.startswith(text, start := comparison.returned_offset(offset)):
        yield start, text
        return
    for word in _WORD.finditer(text):
        if returned.startswith(word[0], start := comparison.returned_offset(offset + word.start())):
            yield start, word[0]


def _differ(run: Run, look: Look, marks: frozenset[str]) -> bool:
    marks |= set() if run.link or look.link else {"underline"}
    return bool((run.marks ^ look.marks) & marks) or _plain_address(run.link) != _plain_address(look.link)


@text_cache(maxsize=256)
def _plain_address(link: str) -> str:
    """Programs differ in how they spell one. One that Word would refuse goes out as plain words."""
    address = link.lower().startswith(("http", "mailto:")) and valid_address(link)
    return unquote(address or "").partition("#")[0].rstrip("/").lower()
