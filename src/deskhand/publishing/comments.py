"""Taking a writer's private comments out of Markdown."""

import re
from bisect import bisect_right
from typing import Any

import pyromark

from deskhand.text.syntax import OPTIONS

_CLOSINGS = {b"%%": b"%%", b"<!--": b"-->"}
_OPENING = re.compile(rb"%%|<!--")
_REST_OF_LINE = re.compile(rb"[ \t]*(?:\n|\Z)")
_MARGIN = re.compile(rb"[ \t>]*")


def without_comments(markdown: str) -> tuple[str, list[str]]:
    """The text without `%%…%%` and `<!--…-->` outside code, and each opening that is never closed."""
    source = markdown.encode(errors="replace")
    if not _OPENING.search(source):
        return markdown, []
    code = _code_ranges(source.decode())
    kept, unclosed = bytearray(), set()
    copied = position = 0
    while opening := _OPENING.search(source, position):
        mark, start, position = opening[0], opening.start(), opening.end()
        code_start, code_end = code[bisect_right(code, (start, len(source))) - 1]
        # A backtick inside an earlier comment opens no code, and so must not shelter this one.
        if mark in unclosed or copied <= code_start <= start < code_end:
            continue
        end = source.find(_CLOSINGS[mark], position if mark == b"%%" else start + len(b"<!"))
        if end < 0:
            unclosed.add(mark)
            continue
        kept += source[copied:start]
        copied = position = _close_gap(kept, source, end + len(_CLOSINGS[mark]))
    return (kept + source[copied:]).decode(), sorted(mark.decode() for mark in unclosed)


def _close_gap(kept: bytearray, source: bytes, end: int) -> int:
    """Where to go on from, so that a comment leaves neither a double space nor a blank line behind."""
    tail = kept[-200:]
    margin = tail[tail.rfind(b"\n") + 1 :]
    rest = _REST_OF_LINE.match(source, end)
    if rest and _MARGIN.fullmatch(margin):
        del kept[len(kept) - len(margin) :]
        return rest.end()
    if margin.endswith(b" ") and source[end : end + 1] in b" .,;:!?\n":
        kept.pop()
    return end


def _code_ranges(markdown: str) -> list[tuple[int, int]]:
    ranges = [(0, 0)]
    event: Any
    for event, span in pyromark.events_with_range(markdown, options=OPTIONS):
        if isinstance(event, dict) and ("Code" in event or "CodeBlock" in event.get("Start", ())):
            ranges.append((span["start"], span["end"]))
    return ranges
