"""From spans to a paragraph's Markdown. What is written is read back, and written more warily if need be."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

from deskhand.documents.markdown.escaping import at_line_start, code_span, escaped
from deskhand.documents.markdown.spans import CODE, TAGS, Mark, Span, spans_of
from deskhand.documents.word.reader.pieces import BREAK, CELL
from deskhand.text.markdown.source import Source
from deskhand.text.markdown.tree import read_tree

_PLAIN, _WARY, _STRICT = range(3)
_NO_MARKUP = re.compile(r"(?:^[^\W\d_]|^[\"“‘'(])(?:[^\\*_`~=<\[$%&^|#\n]|\n(?=[^\W\d_]|[\"“‘'(]))*")
_BARE_BAR = re.compile(r"(?<!\\)\|")
_ONE_LINE = ("heading", "row", "html", "caption")


class Place(NamedTuple):
    """Where the words go."""

    kind: str = "paragraph"
    """Or heading, row, caption, code or html."""
    margin: str = ""
    newline: str = "\n"


def write_inline(spans: Sequence[Span], place: Place) -> str:
    if place.kind == "code":
        return "".join(map(_as_code, spans)).replace(BREAK, " ").replace(CELL, " ")
    if place.kind == "html":
        return _written([_retagged(each, set(each.marks)) for each in spans], place, _PLAIN)
    settled = _with_opening_settled(list(_settled(spans)))
    first = _written(settled, place, _PLAIN)
    if _NO_MARKUP.fullmatch(first) or _reads_as(first, settled, place):
        return first
    # What is left of a formula that has lost a sign is only words.
    as_words = [_without_formula(each) for each in settled]
    if as_words != settled and _reads_as(written := _written(as_words, place, _WARY), as_words, place):
        return written
    every_mark = {mark for span in settled for mark in span.marks}
    for care, fragile in ((_WARY, _fragile(settled)), (_STRICT, _fragile(settled)), (_STRICT, every_mark)):
        written = _written([_retagged(each, fragile) for each in settled], place, care)
        if _reads_as(written, settled, place):
            return written
    return first  # The paragraph reads differently apart from its draft, so nothing can be told from this.


def _without_formula(span: Span) -> Span:
    """One that is whole stays."""
    marks = tuple(mark for mark in span.marks if mark.kind != "formula")
    return span if span.node or marks == span.marks else Span(span.text, None, marks, span.kind)


def _as_code(span: Span) -> str:
    return span.written if span.kind == "whole" and span.written else span.text


def _is_delimiter(mark: Mark) -> bool:
    return mark.kind in TAGS and not mark.opening.startswith("<")


def _is_space(span: Span) -> bool:
    if span.kind == "text":
        return span.text.isspace() and span.written in (None, span.text) and CODE not in span.marks
    return span.kind in ("wrap", "break")


def _settled(spans: Sequence[Span]) -> Iterator[Span]:
    """With no space at an edge of the paragraph, of a cell or of an emphasis, and no empty line."""
    groups = [list(group) for _, group in groupby(_with_spaces_apart(spans), _is_space)]
    for at, group in enumerate(groups):
        if not _is_space(group[0]):
            yield from group
            continue
        sides = [groups[at - 1][-1], groups[at + 1][0]] if 0 < at < len(groups) - 1 else []
        if not sides or any(side.kind == "bar" for side in sides):
            continue
        breaks = [each for each in group if each.kind == "break"]
        for span in breaks or [each for each in group if each.kind == "wrap"][:1] or group:
            marks = [
                mark for mark in span.marks if not _is_delimiter(mark) or all(mark in s.marks for s in sides)
            ]
            yield span if len(marks) == len(span.marks) else replace(span, marks=tuple(marks))


def _with_opening_settled(spans: list[Span]) -> list[Span]:
    """A task's box is one only at the start, and a callout's kind is its title only while it has no other."""
    settled = []
    for at, span in enumerate(spans):
        is_alone = at == 1 and _is(spans[0], "callout") and all(map(_ends_line, spans[2:3]))
        is_displaced = not is_alone if span.kind == "title" else at and _is(span, "task_box")
        settled.append(Span(span.text, None, span.marks) if is_displaced else span)
    if len(settled) > 1 and _is(marker := settled[0], "callout") and settled[1].written is None:
        settled[0] = replace(marker, written=f"{str(marker.written).rstrip()} ")
    return settled


def _is(span: Span, kind: str) -> bool:
    return span.node is not None and span.node.kind == kind


def _ends_line(span: Span) -> bool:
    return span.kind in ("wrap", "break")


def _with_spaces_apart(spans: Sequence[Span]) -> Iterator[Span]:
    for span in spans:
        text = span.text
        if span.kind != "text" or span.written not in (None, text) or CODE in span.marks or text.isspace():
            yield span
        elif text:
            edges = (0, len(text) - len(text.lstrip()), len(text.rstrip()), len(text))
            yield from (span.cut(start, end) for start, end in pairwise(edges) if start < end)


def _written(spans: Sequence[Span], place: Place, care: int) -> str:
    lines: list[str] = []
    line: list[str] = []
    opened: list[Mark] = []
    spans = list(_with_code_whole(spans, place))
    is_new_line = bool(spans) and spans[0].written is None

    def finished() -> str:
        is_guarded = (is_new_line or care) and place.kind not in _ONE_LINE
        return at_line_start("".join(line)) if is_guarded else "".join(line)

    for at, span in enumerate(spans):
        if span.marks or opened:
            kept = next((n for n, mark in enumerate(opened) if mark not in span.marks), len(opened))
            line += [mark.closing for mark in reversed(opened[kept:])]
            fresh = [mark for mark in span.marks if mark not in opened[:kept]]
            if len(fresh) > 1:  # The one that lasts longest goes outside.
                fresh.sort(key=lambda mark: -_reach(spans, at, mark))
            line += [_opening(mark, place) for mark in fresh]
            opened[kept:] = fresh
        if span.kind in ("wrap", "break"):
            lines += finished(), _line_break(span, place)
            line, is_new_line = [], at + 1 < len(spans) and spans[at + 1].written is None
        elif span.kind == "bar":
            # A row that is short of cells needs no bars for them, until one gets words.
            is_needed = span.written is None or any(each.kind != "bar" for each in spans[at:])
            line.append(span.written or " | " * is_needed if place.kind == "row" else " ")
        else:
            line.append(_text(span, place, care))
    line += [mark.closing for mark in reversed(opened)]
    return "".join([*lines, finished()])


def _opening(mark: Mark, place: Place) -> str:
    """The bar in a link to a note would end a cell."""
    return _BARE_BAR.sub(r"\\|", mark.opening) if place.kind == "row" else mark.opening


def _reach(spans: Sequence[Span], start: int, mark: Mark) -> int:
    return next((at for at in range(start, len(spans)) if mark not in spans[at].marks), len(spans))


def _with_code_whole(spans: Sequence[Span], place: Place) -> Iterator[Span]:
    for marks, group in groupby(spans, lambda span: span.marks if CODE in span.marks else None):
        members = list(group)
        if marks is None or (len(members) == 1 and members[0].written):
            yield from members
        else:
            code = "".join(each.text for each in members)
            written = code_span(code.replace("|", "\\|") if place.kind == "row" else code)
            yield Span(code, f"<code>{html.escape(code)}</code>" if place.kind == "html" else written, marks)


def _line_break(span: Span, place: Place) -> str:
    is_one_line = place.kind in ("heading", "row") or (place.kind in _ONE_LINE and span.written is None)
    if span.written and ("\n" not in span.written or (span.margin == place.margin and not is_one_line)):
        return span.written
    if is_one_line:
        return "<br>" if span.kind == "break" else " "
    return ("\\" if span.kind == "break" else "") + place.newline + place.margin


def _text(span: Span, place: Place, care: int) -> str:
    is_formula = any(mark.kind == "formula" for mark in span.marks)
    is_doubted = care == _STRICT and span.kind == "text" and span.written == span.text and not is_formula
    if span.written is not None and not (is_doubted and (not span.node or span.node.kind == "text")):
        return span.written
    if is_formula or place.kind == "html":
        return span.text if is_formula else html.escape(span.text, quote=False)
    is_in_brackets = place.kind == "caption" or any(mark.kind == "link" for mark in span.marks)
    also = "]" * is_in_brackets + "|" * (place.kind == "row")
    return escaped(span.text, also=also, is_strict=care == _STRICT)


def _fragile(spans: Sequence[Span]) -> set[Mark]:
    """The marks that Markdown may not see as such, for what stands beside them."""
    found = {mark for span in spans for mark in span.marks if mark.label}
    for left, right in pairwise(each for each in spans if each.text):
        closed, opened = set(left.marks) - set(right.marks), set(right.marks) - set(left.marks)
        for marks, inner, outer in (
            (closed, left.text[-1], right.text[0]),
            (opened, right.text[0], left.text[-1]),
        ):
            is_safe = inner.isalnum() and len(marks) == 1 and next(iter(marks)).opening[:1] in "*~"
            if (closed and opened) or (outer.isalnum() and not is_safe):
                found |= marks
    return found


def _retagged(span: Span, fragile: set[Mark]) -> Span:
    """With those marks in a form that holds anywhere."""

    def sturdy(mark: Mark) -> Mark:
        if mark.label:
            return mark._replace(closing=f"][{mark.label}]")
        if _is_delimiter(mark):
            return mark._replace(opening=f"<{TAGS[mark.kind]}>", closing=f"</{TAGS[mark.kind]}>")
        return mark

    return replace(span, marks=tuple(sturdy(mark) if mark in fragile else mark for mark in span.marks))


def _reads_as(written: str, spans: Sequence[Span], place: Place) -> bool:
    alone = re.sub(rf"\r?\n[ \t]*(?:>[ \t]*){{0,{place.margin.count('>')}}}", "\n", written)
    if place.kind == "row":
        alone = (
            f"| {alone} |\n|{'-|' * (1 + sum(each.kind == 'bar' and each.written != '' for each in spans))}"
        )
    bare = alone
    if spans and _is(spans[0], "callout"):  # These two are what they are only inside their blocks.
        alone = "> " + alone.replace("\n", "\n> ")
    elif spans and _is(spans[0], "task_box"):
        alone = "- " + alone.replace("\n", "\n  ")
    text = "\n\n".join([f"# {alone}" if place.kind == "heading" else alone, *_definitions(spans)])
    tree = read_tree(Source(text, may_have_front_matter=False))
    blocks = [each for each in tree if each.kind != "footnote"]
    while len(blocks) == 1 and blocks[0].kind in ("quote", "list", "item") and alone != bare:
        blocks = blocks[0].children
    if len(blocks) != 1 or blocks[0].kind not in ("paragraph", "heading", "table"):
        return False
    is_row = blocks[0].kind == "table"
    if is_row != (place.kind == "row") or (blocks[0].kind == "heading") != (place.kind == "heading"):
        return False
    holders = blocks[0].children[0].children if is_row else blocks
    return _meaning([span for each in holders for span in spans_of(text, each.children, 0, 0)]) == _meaning(
        spans
    )


def _definitions(spans: Sequence[Span]) -> set[str]:
    """Stand-ins for those that the paragraph relies on."""
    notes = {each.written for each in spans if each.node and each.node.kind == "footnote_mark"}
    links = {mark for each in spans for mark in each.marks if mark.kind == "link" and mark.opening == "["}
    labels = {
        f"[{mark.label}]" if mark.label else mark.closing[1:] for mark in links if mark.closing[-1] == "]"
    }
    images = (each.written or "" for each in spans if each.node and each.node.kind == "image")
    labels |= {
        each[each.rindex("[") :] for each in (i.removesuffix("[]") for i in images) if each.endswith("]")
    }
    return {f"{label}: x" for label in notes | labels}


def _meaning(spans: Sequence[Span]) -> list[tuple[frozenset[str], str]]:
    worded = (each for each in spans if each.text.strip() and each.kind != "bar")
    grouped = groupby(worded, lambda span: frozenset(mark.kind for mark in span.marks) - {"formula"})
    return [(kinds, "".join("".join(each.text for each in group).split())) for kinds, group in grouped]
