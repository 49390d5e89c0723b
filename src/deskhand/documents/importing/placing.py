"""Where a line of the sent text is written in its draft."""

from collections.abc import Callable
from functools import cache, cached_property

from deskhand.documents.importing.sent import Line, SentText
from deskhand.documents.markdown.converting import Converter
from deskhand.documents.markdown.source_blocks import DraftSource, SourceBlock
from deskhand.documents.markdown.spans import Span
from deskhand.documents.parts import Part
from deskhand.documents.word.reader.pieces import CELL, IMAGE, Image, LeftOut


class NoPlace(Exception):
    """The words are not in any draft: Deskhand made them up, as it does a title page."""


class Target:
    """A draft as it was when it went out."""

    def __init__(self, part: Part, link_to: Callable[[Image], str | None], left_out: LeftOut) -> None:
        self.part = part
        self._link_to = link_to
        self._left_out = left_out

    @cached_property
    def source(self) -> DraftSource:
        return DraftSource(self.part.text)

    @cached_property
    def converter(self) -> Converter:
        return Converter(self._link_to, self._left_out, self.part.text, self.source.newline)


class PlacedLine:
    def __init__(self, line: Line, target: Target) -> None:
        self.line = line
        self.target = target
        position = line.first_run.start
        block = target.source.block_at(position, is_caption=line.style == "Caption")
        host = target.source.block_at(position) if line.style == "Caption" else block
        if block is None or host is None:
            raise NoPlace
        self.block: SourceBlock = block
        self.host: SourceBlock = host
        """For a caption, the paragraph that has its image."""

    def offset(self, sent: int, *, is_end: bool = False) -> int:
        """From an offset of the sent text to one of the block's words."""
        line, block = self.line, self.block
        if block.text == line.text:
            return sent - line.start
        is_after = sent == line.end or (is_end and sent > line.start)
        if (position := line.position(sent - is_after)) is None:
            bars = [at for at, character in enumerate(block.text) if character == CELL]
            return bars[line.text.count(CELL, 0, sent - is_after - line.start)] + is_after
        run = position.run
        for span, low in zip(block.spans, block.offsets, strict=False):
            if span.kind == "title" and position.start < span.start:
                return low + position.within + is_after
            if span.text and position.start < span.end:
                if position.start < span.start:
                    break
                if span.text == span.written and run.is_exact:
                    return low + position.start - span.start + is_after
                if span.text == span.written and run.text == " ":  # For some blanks of HTML.
                    return low + min((run.end if is_after else run.start) - span.start, len(span.text))
                if is_after and position.within == len(run.text) - 1:
                    return low + len(span.text)
                return low + min(position.within + is_after, len(span.text))
        if run.start == run.end:  # A space that tidying put in.
            return next(
                (n for span, n in zip(block.spans, block.offsets, strict=False) if span.end > run.end), 0
            )
        raise NoPlace

    def spans(self, start: int, end: int) -> list[Span]:
        """Those of a range of the sent text. The last words take along what no reader gets after them."""
        low, high = self.offset(start), self.offset(end, is_end=True)
        if self.block.place.kind == "html":  # Its layout stays where it is.
            return [each for each in self.block.cut(low, high) if each.text]
        if end == self.line.end and self.block.closing and not self.block.text[high:].strip():
            return [*self.block.cut(low, len(self.block.text)), *self.block.closing]
        return self.block.cut(low, high)

    @property
    def is_whole(self) -> bool:
        """Whether it has its lines of the draft to itself."""
        block = self.block
        if block.place.kind in ("caption", "html") or self.opens_note:
            return False
        if block.text == self.line.text:
            return True
        rest = block.text[: self.offset(self.line.start)] + block.text[self.offset(self.line.end) :]
        return not any(character.isalnum() or character == IMAGE for character in rest)

    @property
    def opens_note(self) -> bool:
        path = self.block.path
        return len(path) > 1 and path[-2].kind == "footnote" and path[-2].children[0] is path[-1]


class Targets:
    """The drafts that went into a file."""

    def __init__(
        self, parts: list[Part], link_to: Callable[[Part, Image], str | None], left_out: LeftOut
    ) -> None:
        self.parts = parts
        self._first = {part.draft: part for part in reversed(parts)}
        self._of_draft = cache(
            lambda draft: Target(
                self._first[draft], lambda image: link_to(self._first[draft], image), left_out
            )
        )

    def of_part(self, index: int | None) -> Target:
        if index is None or self.parts[index].is_lost:
            raise NoPlace
        return self._of_draft(self.parts[index].draft)

    def place(self, line: Line) -> PlacedLine:
        return PlacedLine(line, self.of_part(line.part))

    def spans_in(self, sent: SentText, words: range) -> list[Span]:
        """Of a range within one line."""
        line = sent.line_at(words.start)
        return self.place(line).spans(words.start, words.stop) if line else []

    def place_if_any(self, line: Line | None) -> PlacedLine | None:
        try:
            return self.place(line) if line else None
        except NoPlace:
            return None
