"""A writer's private comments: `%%…%%` and `<!--…-->` outside code, over any number of paragraphs."""

import re
from collections.abc import Iterable, Iterator

from deskhand.text.markdown.parser import Span
from deskhand.text.markdown.rewriting import Change
from deskhand.text.markdown.verbatim import Verbatim, VerbatimRanges, places_of

_CLOSINGS = {"%%": "%%", "<!--": "-->"}
_REST_OF_LINE = re.compile(r"[ \t]*(\n|\Z)?")
_MARGIN = re.compile(r"[ \t>]*")
_MAX_MARGIN = 200


def find_comments(text: str, warnings: set[str], *, spares_code: bool = True) -> Iterator[Span]:
    """It may stop early, and cutting a comment may change what is code, so call it again on what is left."""
    if "%" not in text and "<" not in text:
        return
    verbatim, unclosed, position = VerbatimRanges(text, {*_CLOSINGS, *_CLOSINGS.values()}), set(), 0
    for start, mark in sorted((at, each) for each in _CLOSINGS for at in places_of(each, text)):
        if start < position:
            continue
        if spares_code and (code := verbatim.code_at(start)) and not _is_only_indented(text, code, start):
            continue
        closing = _CLOSINGS[mark]
        end = -1 if mark in unclosed else text.find(closing, start + 2)  # `<!-->` is a whole comment.
        if end < 0:
            unclosed.add(mark)
            if mark == "<!--" and (block := verbatim.at(start)) and block.kind == "html":
                warnings.add("A <!-- is never closed, so what follows it is left out.")
                position = start + len(text[start : block.end].rstrip())
                yield start, position
            else:
                warnings.add(f"A {mark} is never closed, so what follows it is not private.")
            continue
        while (code := verbatim.code_at(end)) and (later := _closing_after(text, mark, end, code)):
            end = later
        position = end + len(closing)
        yield start, position
        if code and spares_code and code.kind != "indented":
            return  # A stray backtick or fence in the comment has misled the parser about all that follows.


def cuts_for(text: str, comments: Iterable[Span]) -> list[Change]:
    """With enough around each comment that it leaves no double space, indent or blank line behind."""
    cuts: list[Change] = []
    for start, end in comments:
        if cuts and cuts[-1][1] == start and text[start - 1] != "\n":
            start = cuts.pop()[0]
        margin = text[max(start - _MAX_MARGIN, 0) : start].rpartition("\n")[2]
        if _MARGIN.fullmatch(margin) and (rest := _REST_OF_LINE.match(text, end)):
            start, end = start if rest[1] is None else start - len(margin), rest.end()
        elif margin.endswith(" ") and text[end : end + 1] in " .,;:!?\n":
            start -= 1
        cuts.append((start, end, ""))
    return cuts


def _is_only_indented(text: str, code: Verbatim, position: int) -> bool:
    """Four spaces make a line code, but a whole `%%comment%%` there is still meant to be private."""
    is_opening = code.start == position and text.startswith("%%", position)
    return is_opening and text[position + 2 : code.end].rstrip().endswith("%%")


def _closing_after(text: str, mark: str, end: int, code: Verbatim) -> int | None:
    """The next closing, if the one at `end` is part of some code that the comment holds.

    If not, it only seems to be in code because of a stray backtick or fence, and it does close the comment.
    """
    later = text.find(_CLOSINGS[mark], code.end)
    if later < 0 or code.kind == "indented":
        return None
    if mark == "<!--":
        return later if text.find(mark, end, later) < 0 else None
    written = text[code.start : code.end]
    if written.count(mark) % 2 == 0 or written.strip("` ") == mark:
        return later
    # A Mermaid diagram has remarks of its own: lines that begin with %%.
    is_remark = re.search(r"\n[ \t>]*+%% *+\S", written[: end - code.start + _MAX_MARGIN])
    return later if code.kind == "fenced" and is_remark else None
