"""Deleting and inserting whole lines of a draft, with the blank lines and table rules that they need."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, takewhile

from deskhand.documents.importing.placing import PlacedLine
from deskhand.documents.markdown.blocks import BlockWriter, Frame, NewParagraph, Shape, shape_of
from deskhand.documents.markdown.converting import NOTE_MARGIN
from deskhand.documents.markdown.source_blocks import DraftSource, SourceBlock
from deskhand.text.markdown.nodes import Node
from deskhand.text.passages import Passage

Range = tuple[int, int]
_GAP_AFTER = re.compile(r"(?:\r\n|\r|\n)?(?:[ \t>]*(?:\r\n|\r|\n))*")
_NUMBER = re.compile(r"\d+")
_BLANK = " \t\r\n>"
_IN_BLOCK = ("row", "code")


def deletions(
    source: DraftSource, ranges: Sequence[Range], is_carried: Callable[[int], bool]
) -> Iterator[Passage]:
    """Of whole lines. A private comment in them stays, since the editor never saw it."""
    text, runs = source.text, list[Range]()
    for start, end in sorted(ranges):
        if runs and not text[runs[-1][1] : start].strip(_BLANK):
            runs[-1] = runs[-1][0], max(end, runs[-1][1])
        else:
            runs.append((start, end))
    for start, end in runs:
        comments = [text[a:b] for a, b in source.source.comments if start <= a < end and not is_carried(a)]
        if not comments:
            start, end = _with_a_gap(source, start, end)
        yield Passage(start, text[start:end], " ".join(comments))


def _with_a_gap(source: DraftSource, start: int, end: int) -> Range:
    """Of the gaps above and below, the one that parts more firmly stays."""
    text, top = source.text, len(source.source.front_matter)
    after = _GAP_AFTER.match(text, end)
    below, above = after.end() if after else end, start
    while above > top and not (line := source.line_before(above)).strip(_BLANK) and line:
        above -= len(line)
    if above <= top + 1:
        return start, below
    above -= 2 if text.endswith("\r\n", 0, above) else 1
    if below == len(text) or _firmness(text[end:below]) >= _firmness(text[above:start]):
        return above, end
    return start, below


def _firmness(gap: str) -> tuple[bool, int]:
    return gap.count("\n") > 1, -gap.count(">")


def ranges_of(source: DraftSource, blocks: Sequence[SourceBlock]) -> tuple[list[Range], list[Passage]]:
    """The lines to delete for these blocks, and what else changes if a table or list loses its head."""
    ranges, moved = [], list(_renumbered(source, blocks))
    for _, group in groupby(blocks, lambda block: id(container_of(block))):
        members = list(group)
        container, kind = container_of(members[0]), members[0].frame.kind
        if kind not in _IN_BLOCK or len(members) >= _lines_in(container):
            ranges.append(source.lines_of(container))
            continue
        ranges += [own_lines(source, each) for each in members]
        if kind == "row" and members[0].node is container.children[0]:
            start, end = rule_line(source, container)
            head_end = source.lines_of(container.children[len(members)])[1]
            ranges.append((start, end))
            moved.append(Passage(head_end, "", source.newline + source.text[start:end]))
    return ranges, moved


def _renumbered(source: DraftSource, blocks: Sequence[SourceBlock]) -> Iterator[Passage]:
    """The first item's number is the whole list's, so the next item takes it over."""
    gone = {id(block.node) for block in blocks}
    for path in (block.path for block in blocks if len(block.path) > 2):
        items, first = path[-3].children, path[-3].number
        if first is not None and path[-2] is items[0] and path[-1] is items[0].children[0]:
            left = (each for each in items if not each.children or id(each.children[0]) not in gone)
            if (item := next(left, None)) and (number := _NUMBER.search(source.text, item.start)):
                yield Passage(number.start(), number[0], str(first))


def _lines_in(container: Node) -> int:
    return len(container.children) or sum(bool(line.strip()) for line in container.text.split("\n"))


def container_of(block: SourceBlock) -> Node:
    """The table of a row, the block of a line of code, or else the paragraph itself."""
    if block.node.kind in ("inline_footnote", "image", "embed", "row"):
        return block.path[-2]
    return block.node


def _opens_callout(block: SourceBlock) -> bool:
    return any(each.kind == "callout" for each in block.node.children[:1])


def own_lines(source: DraftSource, block: SourceBlock) -> Range:
    if block.frame.kind == "code":
        return source.source.line_start(block.start), block.end
    return source.lines_of(block.node)


def rule_line(source: DraftSource, table: Node) -> Range:
    start = source.text.index("\n", source.lines_of(table.children[0])[1]) + 1
    return start, source.source.line_end(start)


class Insertion:
    """Of new paragraphs between two lines, either of which may be missing."""

    def __init__(self, source: DraftSource, neighbours: Sequence[tuple[PlacedLine, Shape]]) -> None:
        self._source = source
        self._neighbours = neighbours

    def after(self, line: PlacedLine, shape: Shape, paragraphs: Sequence[NewParagraph]) -> Iterator[Passage]:
        source, block = self._source, line.host
        container = container_of(block)
        if block.frame.kind in _IN_BLOCK:
            inside = list(takewhile(lambda each: shape_of(each.block) == shape, paragraphs))
            is_head = block.frame.kind == "row" and container.children[0] is block.node
            end = (rule_line(source, container) if is_head else own_lines(source, block))[1]
            yield Passage(end, "", self._inside(block, shape, inside))
            paragraphs = paragraphs[len(inside) :]
        if paragraphs:
            writer, end = self._writer(line), source.lines_of(container)[1]
            above = block.frame._replace(kind="paragraph") if block.frame.kind in _IN_BLOCK else block.frame
            written, _, last = writer.write(paragraphs, above)
            gap = _GAP_AFTER.match(source.text, end)
            if gap and gap[0].count("\n") == 1 and gap.end() < len(source.text):
                below = next((each.host.frame for each, _ in self._neighbours if each is not line), Frame())
                written += writer.gap(last, below).removesuffix(source.newline)
            yield Passage(end, "", written)

    def before(self, line: PlacedLine, shape: Shape, paragraphs: Sequence[NewParagraph]) -> Iterator[Passage]:
        source, block = self._source, line.host
        container, inside = container_of(block), []
        if block.frame.kind in _IN_BLOCK:
            inside = list(takewhile(lambda each: shape_of(each.block) == shape, reversed(paragraphs)))[::-1]
            paragraphs = paragraphs[: len(paragraphs) - len(inside)]
        if paragraphs:
            writer, start = self._writer(line), source.lines_of(container)[0]
            if shape in writer.known:  # The first of the new items takes this one's number.
                first = re.sub(r"\d+", lambda number: str(max(int(number[0]) - 1, 0)), block.frame.first)
                writer.known[shape] = block.frame._replace(first=first)
            written, first_frame, last = writer.write(paragraphs)
            is_close = start > len(source.source.front_matter) and source.line_before(start).strip(_BLANK)
            lead = source.newline if is_close and first_frame.kind != "item" else ""
            below = block.frame._replace(kind="paragraph") if block.frame.kind in _IN_BLOCK else block.frame
            if _opens_callout(block):  # Only a quote's first line makes it one, so they stay outside.
                below = below._replace(margin=below.margin[: below.margin.rfind(">")])
            yield Passage(start, "", lead + written + writer.gap(last, below))
        if inside:
            lines = self._inside(block, shape, inside).split(source.newline)[1:]
            if block.frame.kind == "row" and container.children[0] is block.node:
                start, end = rule_line(source, container)
                lines.insert(1, source.text[start:end])
                head_end = own_lines(source, block)[1]
                yield Passage(head_end, source.text[head_end:end], "")
            yield Passage(own_lines(source, block)[0], "", "".join(each + source.newline for each in lines))

    def _inside(self, block: SourceBlock, shape: Shape, paragraphs: Sequence[NewParagraph]) -> str:
        writer = BlockWriter(self._source.newline)
        writer.known[shape] = block.frame
        written = writer.write(paragraphs, block.frame)[0]
        # Indented, a line of backticks cannot close the block.
        return (
            re.sub(r"(?m)^([ >]*)(```|~~~)", r"\1    \2", written) if block.frame.kind == "code" else written
        )

    def _writer(self, beside: PlacedLine) -> BlockWriter:
        path = beside.host.path
        writer = BlockWriter(self._source.newline, NOTE_MARGIN if path[0].kind == "footnote" else "")
        items = [path[: at + 1] for at, node in enumerate(path) if node.kind == "item"]
        for level, item in enumerate(items, 1):
            frame = writer.items[level] = self._source.frame_of([*item, item[-1].children[0]])
            writer.known["item", level, item[-2].number is None, 0] = frame
        for line, shape in sorted(self._neighbours, key=lambda each: each[0] is beside):
            if line.host.frame.kind not in _IN_BLOCK and (line is beside or shape not in writer.known):
                writer.known[shape] = line.host.frame
        return writer
