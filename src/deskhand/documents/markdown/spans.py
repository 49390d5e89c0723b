"""A paragraph's Markdown as a flat list of spans, each with the marks around it.

Written out again, they give the same bytes. So a paragraph is changed by changing the list.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from deskhand.documents.word.reader.pieces import BREAK, IMAGE, NOTE, SCENE_BREAK
from deskhand.text.markdown.inline import default_title
from deskhand.text.markdown.links import embed_label, note_label
from deskhand.text.markdown.nodes import Node

TAGS = {
    "strong": "strong",
    "emphasis": "em",
    "strikethrough": "del",
    "highlight": "mark",
    "underline": "u",
    "superscript": "sup",
    "subscript": "sub",
}
_KINDS_OF_TAGS = {tag: kind for kind, tag in TAGS.items()} | {"b": "strong", "i": "emphasis", "a": "link"}
_MARGIN = " \t\r>"
_WRAPPERS = ("strong", "emphasis", "strikethrough", "highlight", "link", "wikilink")
_STAND_INS = {
    "image": IMAGE,
    "embed": IMAGE,
    "footnote_mark": NOTE,
    "inline_footnote": NOTE,
    "rule": SCENE_BREAK,
}


class Mark(NamedTuple):
    kind: str
    opening: str = ""
    closing: str = ""
    at: int = -1
    """Where it opens in the draft, unless it is new."""
    label: str = ""
    """Of a link whose own words name its definition."""


CODE, FORMULA = Mark("code"), Mark("formula")


@dataclass(slots=True)
class Span:
    text: str
    """As it reads. Empty for what no reader gets, such as a private comment."""
    written: str | None = None
    """`None` if it is new, and so has yet to be escaped."""
    marks: tuple[Mark, ...] = ()
    kind: Literal["text", "wrap", "break", "bar", "whole", "title"] = "text"
    """`wrap` ends a wrapped line, `bar` parts two cells, and `title` is a callout's unwritten one."""
    start: int = -1
    margin: str = ""
    """What the line after a wrap or a break began with."""
    node: Node | None = None

    @property
    def end(self) -> int:
        return self.start + len(self.written or "")

    def cut(self, start: int, end: int) -> "Span":
        if start == 0 and end == len(self.text):
            return self
        text = self.text[start:end]
        if self.text == self.written:
            return Span(text, text, self.marks, start=self.start + start)
        marks = self.marks
        if self.node and self.node.kind == "wikilink":  # Its words are no longer its target.
            marks = (*marks, Mark("link", f"[[{self.node.target}|", "]]", self.start))
        return Span(text, None, marks)


def spans_of(text: str, nodes: Sequence[Node], start: int, end: int, margin: str = "") -> list[Span]:
    """For the inline nodes that are written from `start` to `end`."""
    spans: list[Span] = []
    for span in _spans(text, nodes, start, end, ()):
        last = spans[-1] if spans and spans[-1].end == span.start else None
        span.margin = margin
        # The spaces at the end of a line, and the next one's margin, go wherever the line break goes.
        is_box = last and last.node and last.node.kind == "task_box"
        if last and (is_box or last.kind in ("wrap", "break")) and not (span.text or span.node):
            rest = (written := span.written or "").lstrip(_MARGIN)  # A private comment may follow.
            last.written = f"{last.written}{written.removesuffix(rest)}"
            spans += [replace(span, written=rest, start=last.end)] if rest else []
        elif last and span.kind in ("wrap", "break") and _is_margin(last):
            spans[-1] = replace(span, written=f"{last.written}{span.written}", start=last.start)
        else:
            spans.append(span)
    return spans


def _is_margin(span: Span) -> bool:
    return not span.text and not (span.written or "").strip(_MARGIN)


def _spans(text: str, nodes: Sequence[Node], at: int, end: int, marks: tuple[Mark, ...]) -> Iterator[Span]:
    index = 0
    while index < len(nodes):
        node = last = nodes[index]
        if at < node.start:
            yield Span("", text[at : node.start], marks, "whole", at)
        if (closer := _closing_tag(nodes, index)) > index + 1:
            last = nodes[closer]
            kind = _KINDS_OF_TAGS[node.target]
            mark = Mark(kind, text[node.start : node.end], text[last.start : last.end], node.start)
            yield from _spans(text, nodes[index + 1 : closer], node.end, last.start, (*marks, mark))
            index = closer
        elif node.kind in _WRAPPERS and node.children and node.children[0].kind != "address":
            low, high = node.children[0].start, node.children[-1].end
            last = replace(node, end=node.end + 2) if text[high : node.end + 2] == "][]" else node
            closing = text[high : last.end]
            label = text[low:high] if closing in ("]", "][]") else ""
            mark = Mark(node.kind.removeprefix("wiki"), text[node.start : low], closing, node.start, label)
            yield from _spans(text, node.children, low, high, (*marks, mark))
        else:
            yield _leaf(node, text[max(at, node.start) : node.end], marks)
            if node.kind == "callout" and (title := default_title(nodes)):
                yield Span(title, "", marks, "title", node.end)
        at, index = max(at, last.end), index + 1
    if at < end:
        yield Span("", text[at:end], marks, "whole", at)


def _closing_tag(nodes: Sequence[Node], index: int) -> int:
    opening = nodes[index]
    if opening.kind == "tag" and opening.target in _KINDS_OF_TAGS and not opening.text.startswith("</"):
        for at in range(index + 1, len(nodes)):
            if nodes[at].kind == "tag" and nodes[at].target == opening.target:
                return at if nodes[at].text.startswith("</") else index
    return index


def _leaf(node: Node, written: str, marks: tuple[Mark, ...]) -> Span:
    span = Span(node.text, written, marks, "text", node.end - len(written), node=node)
    match node.kind:
        case "text" | "hashtag" | "missing_footnote":
            pass
        case "code":
            span.marks = (*marks, CODE)
        case "formula":
            span.marks = (*marks, FORMULA._replace(at=node.start))
        case "soft_break":
            span.text, span.kind = " ", "wrap"
        case "break":
            span.text, span.kind = BREAK, "break"
        case "task_box":
            span.text, span.kind = "☑ " if node.number else "☐ ", "whole"
        case "link" | "wikilink" if node.children:
            address = node.children[0].text
            span.text, span.kind = note_label(address) if node.kind == "wikilink" else address, "whole"
        case "embed" if label := embed_label(node):
            span.text, span.kind = label, "whole"
        case kind:
            span.text, span.kind = _STAND_INS.get(kind, ""), "whole"
    return span
