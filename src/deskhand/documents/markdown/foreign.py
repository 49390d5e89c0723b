"""Prose that lands in a block of code or HTML, where Markdown is not read."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence

from deskhand.documents.compiling import parts_words
from deskhand.documents.markdown.inline import write_inline
from deskhand.documents.markdown.source_blocks import SourceBlock
from deskhand.documents.markdown.spans import Mark, Span
from deskhand.documents.word.reader.pieces import IMAGE, NOTE
from deskhand.text.passages import Passage

NOT_MARKDOWN = ("code", "html")

_INLINE_ADDRESS = re.compile(r"\]\(\s*<?([^\s>]*)>?(?:\s.*)?\)", re.DOTALL)
_REPEATED_TAG = re.compile(r"p|div|li|h[1-6]|d[td]")


def needs_markdown(span: Span) -> bool:
    is_link = any(mark.kind == "link" for mark in span.marks) or (span.kind == "whole" and bool(span.text))
    return is_link or is_more_than_words(span)


def is_more_than_words(span: Span) -> bool:
    """A footnote, an image, or what no reader gets. Code would show a private comment to everyone."""
    if span.text:
        return span.text in (NOTE, IMAGE)
    is_layout = span.node is not None and span.node.kind in ("tag", "callout")
    return not is_layout and bool((span.written or "").strip(" \t\r\n>"))


def as_words(spans: Iterable[Span]) -> Iterator[Span]:
    """To be written anew, with the marks that HTML has tags for."""
    for span in (each for each in spans if each.text and not is_more_than_words(each)):
        marks = tuple(filter(None, map(_in_html, span.marks)))
        yield Span(span.text, None, marks, span.kind if span.kind in ("break", "bar") else "text")


def _in_html(mark: Mark) -> Mark | None:
    if mark.kind == "link" and not mark.opening.startswith("<"):
        found = _INLINE_ADDRESS.fullmatch(mark.closing)
        return Mark("link", f'<a href="{html.escape(html.unescape(found[1]))}">', "</a>") if found else None
    return None if mark.kind == "formula" else mark


def inserted_in_html(block: SourceBlock, offset: int, paragraphs: Iterable[Sequence[Span]]) -> Passage:
    """After the paragraph that ends at an offset of the block's words, and in the same tags if they suit."""
    placed = zip(block.spans, block.offsets, strict=False)
    tags = [(span.node, low) for span, low in placed if span.node and span.node.kind == "tag"]
    above = next((tag for tag, low in reversed(tags) if low < offset and parts_words(tag)), None)
    later = (tag for tag, low in tags if low >= offset)
    below = next((tag for tag in later if parts_words(tag) or not tag.text.startswith("</")), None)
    opening, closing = "<p>", "</p>"
    if above and below and _REPEATED_TAG.fullmatch(name := above.target) and below.text == f"</{name}>":
        opening, closing = f"</{name}>{block.place.newline}{block.place.margin}<{name}>", ""
    written = "".join(opening + write_inline(spans, block.place) + closing for spans in paragraphs)
    return Passage(below.start if below else block.end, "", written)
