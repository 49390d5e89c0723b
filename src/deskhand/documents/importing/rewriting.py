"""From one edit of the sent text to the passages of Markdown that make it.

The edit is widened to whole lines, whose untouched words keep their Markdown. Those lines are written anew,
and what comes out as it was is trimmed away. So splits, joins and moves need no code of their own.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from deskhand.documents.importing.comparing import Comparison
from deskhand.documents.importing.line_edits import Insertion, deletions, ranges_of, rule_line
from deskhand.documents.importing.placing import NoPlace, PlacedLine, Target, Targets
from deskhand.documents.importing.returned import Edit
from deskhand.documents.importing.sent import Line
from deskhand.documents.importing.trimming import joined, trimmed
from deskhand.documents.importing.wording import Wording, kept_pieces
from deskhand.documents.markdown.blocks import BlockWriter, NewParagraph, Shape, rule_under, shape_of
from deskhand.documents.markdown.converting import block_of, is_blank, without_blanks
from deskhand.documents.markdown.foreign import (
    NOT_MARKDOWN,
    as_words,
    inserted_in_html,
    is_more_than_words,
    needs_markdown,
)
from deskhand.documents.markdown.inline import write_inline
from deskhand.documents.markdown.spans import Span
from deskhand.documents.word.reader.pieces import CELL, END, IMAGE, Block, Image, Piece, lines_of, text_of
from deskhand.text.passages import Passage

Passages = dict[Target, list[Passage]]


class Rewrite:
    """Raises `NoPlace`."""

    def __init__(self, comparison: Comparison, targets: Targets, edit: Edit, moved: Sequence[range]) -> None:
        """`moved` has the ranges that other edits put back elsewhere."""
        self._comparison, self._sent, self._targets, self._edit = comparison, comparison.sent, targets, edit
        self._passages: Passages = defaultdict(list)
        self._carried = list(moved)
        self._wording = Wording(comparison, targets, edit)

    def passages(self) -> Passages:
        edit, sent = self._edit, self._sent
        first, last = sent.line_at(edit.start), sent.line_at(edit.end)
        number = first.number if first else len(sent.lines)
        lines = sent.lines[number : last.number + 1 if last else None]
        head = list(kept_pieces(self._comparison, first.start, edit.start)) if first else []
        tail = list(kept_pieces(self._comparison, edit.end, last.end)) if last else []
        pieces = edit.pieces
        if caption := self._caption_without_image(last):
            pieces = [_captioned(each, caption) for each in pieces]
            # If no other image takes the place, its words become a paragraph.
            if not any(isinstance(each.holds, Image) for each in pieces):
                lines = [each for each in lines if each is not caption]
                pieces, tail = [*pieces, *kept_pieces(self._comparison, edit.end, caption.end)], []
        self._carried += [each.kept for each in (*head, *pieces, *tail) if each.kept]
        rows = list(lines_of([*head, *pieces, *tail, *([Piece(END)] if last else [])]))
        if len(lines) == len(rows) == 1 and CELL in lines[0].text:  # An emptied row is still there.
            self._reword(lines.pop(), rows.pop())
        is_leaving = bool(head and rows) and self._leaves_its_block(lines, rows[0])
        if head and lines and rows and not is_leaving:
            self._reword(lines.pop(0), rows.pop(0))
            number += 1
        ending = (lines.pop(), rows.pop()) if tail and lines and rows[is_leaving:] else None
        if is_leaving:
            self._exchange(number, lines, [_restyled(rows[0], Block()), *rows[1:]])
        else:
            self._replace(number, lines, rows)
        if ending:
            self._reword(*ending)
        return {target: list(joined(target.source.text, found)) for target, found in self._passages.items()}

    def _caption_without_image(self, last: Line | None) -> Line | None:
        """In Markdown it is a part of the image, and would go with it."""
        for line in (last, last and self._sent.line(last.number + 1)):
            if (
                line
                and line.style == "Caption"
                and self._edit.start <= line.start - 2 < self._edit.end < line.end
            ):
                return line
        return None

    def _leaves_its_block(self, lines: Sequence[Line], row: Sequence[Piece]) -> bool:
        """A line of code or HTML becomes a paragraph, if the prose that is joined to it needs to be one."""
        if len(lines) < 2 or (placed := self._targets.place(lines[0])).block.place.kind not in NOT_MARKDOWN:
            return False
        if _are_in_one_block(placed, self._targets.place_if_any(lines[-1])):
            return False
        prose = (each.kept for each in row if each.kept and self._kind_at(each.kept) not in NOT_MARKDOWN)
        return any(
            needs_markdown(span) for each in prose for span in self._targets.spans_in(self._sent, each)
        )

    def _replace(self, number: int, lines: list[Line], rows: list[list[Piece]]) -> None:
        """Whole lines, of which the first has this number."""
        while lines and rows:
            if is_blank(text_of(rows[0])):
                rows.pop(0)
            elif self._shape(lines[0]) == shape_of(block_of(rows[0])):
                self._reword(lines.pop(0), rows.pop(0))
                number += 1
            else:
                break
        self._exchange(number, lines, rows)

    def _exchange(self, number: int, lines: list[Line], rows: list[list[Piece]]) -> None:
        self._delete(lines)
        if not all(is_blank(text_of(row)) for row in rows):
            self._insert(self._sent.line(number - 1), self._sent.line(number + len(lines)), rows, lines)

    def _reword(self, line: Line, row: list[Piece]) -> None:
        new = [piece for piece in row if piece.text != END]
        if [piece.kept for piece in new] == [range(line.start, line.end)]:
            return
        placed = self._targets.place(line)
        block, target = placed.block, placed.target
        start, end = line.start, line.end
        if new and (kept := new[0].kept) and kept.start == start:
            start, new = kept.stop, new[1:]
        if new and (kept := new[-1].kept) and kept.stop == end:
            end, new = kept.start, new[:-1]
        low = placed.offset(start, is_end=start == end)
        high = max(low, placed.offset(end, is_end=True)) if start < end else low
        before, gone, after = block.cut(0, low), block.cut(low, high), block.cut(high, len(block.text))
        if start == line.start:  # The tags that open a cell of HTML stay in front of its words.
            following = gone or after
            while following and not following[0].text:
                before.append(following.pop(0))
        # What no reader gets stays, unless it goes along with the words around it.
        unseen = [each for each in gone if not each.text and not self._is_carried(target, each.start)]
        if after and after[0].text[:1].strip():  # Within a word, the space before a comment would show.
            unseen = [replace(each, written=each.written and each.written.lstrip(" ")) for each in unseen]
        closing = [
            each
            for each in block.closing
            if end < line.end or start == end or not self._is_carried(target, each.start)
        ]
        inserted = [*self._spans_for(placed, new), *(replace(each, marks=()) for each in unseen)]
        if block.node.kind in ("image", "embed"):
            inserted = list(map(_unlinked, inserted))
        spans = [*block.opening, *before, *inserted, *after, *closing]
        if sum(bool(each.text.strip()) for each in spans) > 1:  # Beside words, a rule is only its stars.
            spans = [Span(each.text) if each.node and each.node.kind == "rule" else each for each in spans]
        written = write_inline(spans, block.place)
        self._add(
            target, trimmed(Passage(block.start, target.source.text[block.start : block.end], written), gone)
        )
        self._drop_notes(target, gone)
        if added := text_of(new).count(CELL) - sum(each.kind == "bar" for each in gone):
            self._change_columns(placed, block.text.count(CELL, 0, low) + bool(low), added)

    def _change_columns(self, placed: PlacedLine, column: int, added: int) -> None:
        if placed.block.frame.kind != "row":
            return
        table, source = placed.block.path[-2], placed.target.source
        self._edit.groups.add((placed.target, table.start))
        if table.children[0] is placed.block.node:
            alignments = [cell.target for cell in placed.block.node.children]
            alignments[column : column - min(added, 0)] = [""] * added
            start, end = rule_line(source, table)
            rule = placed.block.frame.margin + rule_under(len(placed.block.node.children) + added, alignments)
            self._add(placed.target, Passage(start, source.text[start:end], rule))

    def _delete(self, lines: Sequence[Line]) -> None:
        whole: dict[Target, list[PlacedLine]] = defaultdict(list)
        placed = [self._targets.place(line) for line in lines]
        for each in placed:
            if each.is_whole or self._is_all_in(each, placed):
                whole[each.target].append(each)
            else:
                self._reword(each.line, [])
        for target, members in whole.items():
            blocks = list({id(each.host): each.host for each in members}.values())
            ranges, moved = ranges_of(target.source, blocks)
            self._add(target, *moved, *deletions(target.source, ranges, partial(self._is_carried, target)))
            self._drop_notes(target, [span for block in blocks for span in block.spans])

    def _is_all_in(self, line: PlacedLine, deleted: Sequence[PlacedLine]) -> bool:
        """For one of the lines that a paragraph with an image makes: whether the others go too."""
        if line.opens_note or line.host.place.kind in ("caption", "html"):
            return False
        numbers = [each.line.number for each in deleted if each.host is line.host]
        sides = (self._targets.place_if_any(self._sent.line(n)) for n in (numbers[0] - 1, numbers[-1] + 1))
        return not any(side and side.host is line.host for side in sides)

    def _insert(
        self, above: Line | None, below: Line | None, rows: list[list[Piece]], gone: list[Line]
    ) -> None:
        upper, lower = self._targets.place_if_any(above), self._targets.place_if_any(below)
        if upper and _are_in_one_block(upper, lower):
            self._insert_in_block(upper, rows)
            return
        shapes = [shape_of(block_of(row)) for row in rows if not is_blank(text_of(row))]
        if upper and lower and not lower.opens_note:
            joins_lower = self._shape(lower.line) == shapes[-1] and self._shape(upper.line) != shapes[0]
            is_lower = joins_lower and shapes[-1][0] in ("item", "row", "code", "quote")
        else:
            is_lower = not upper
        if (beside := lower if is_lower else upper) is None:
            self._insert_alone(rows, gone)
            return
        target = beside.target
        if beside.block.node.kind == "inline_footnote" or (is_lower and beside.opens_note):
            self._insert_within(beside, rows, is_before=is_lower)
            return
        sides = [(each, self._shape(each.line)) for each in (upper, lower) if each and each.target is target]
        insertion = Insertion(target.source, sides)
        write = insertion.before if is_lower else insertion.after
        self._add(target, *write(beside, self._shape(beside.line), self._paragraphs(target, rows)))

    def _insert_in_block(self, upper: PlacedLine, rows: list[list[Piece]]) -> None:
        """Between two lines of code or HTML, they become the same."""
        if upper.host.place.kind == "html":
            worded = (self._spans_for(upper, row) for row in rows if not is_blank(text_of(row)))
            end = (
                upper.offset(upper.line.end, is_end=True)
                if upper.block is upper.host
                else len(upper.host.text)
            )
            self._add(upper.target, inserted_in_html(upper.host, end, worded))
        else:
            block = self._comparison.piece_at(upper.line.start).block
            self._put_after(upper, self._paragraphs(upper.target, [_restyled(row, block) for row in rows]))

    def _put_after(self, placed: PlacedLine, paragraphs: Sequence[NewParagraph]) -> None:
        insertion = Insertion(placed.target.source, [])
        self._add(placed.target, *insertion.after(placed, self._shape(placed.line), paragraphs))

    def _insert_within(self, beside: PlacedLine, rows: list[list[Piece]], *, is_before: bool) -> None:
        """Where there is room for no other paragraph, as before a footnote's first."""
        own = list(kept_pieces(self._comparison, beside.line.start, beside.line.end))
        new = [Piece(" ") if piece.text == END else piece for row in rows for piece in row]
        self._reword(beside.line, [*new, *own] if is_before else [*own, Piece(" "), *new])

    def _insert_alone(self, rows: list[list[Piece]], gone: list[Line]) -> None:
        """In a draft that has no other words."""
        if len(self._targets.parts) > 1 and not gone:
            raise NoPlace
        target = self._targets.of_part(gone[0].part if gone else 0)
        text, newline = target.source.text, target.source.newline
        written = BlockWriter(newline).write(self._paragraphs(target, rows))[0] + newline
        at = min((each.start for each in self._passages[target]), default=len(text))
        self._add(target, Passage(at, "", newline + written if at == len(text) > 0 else written))

    def _paragraphs(self, target: Target, rows: list[list[Piece]]) -> list[NewParagraph]:
        """What their code cannot hold comes last."""
        made, rest = [], list[Span]()
        for row in rows:
            block, spans = block_of(row), self._spans(target, row)
            if block.kind == "code":
                rest += filter(is_more_than_words, spans)
                spans = list(as_words(spans))
            made.append(NewParagraph(block, spans))
        return [*without_blanks(made), *_set_apart(rest)]

    def _spans_for(self, placed: PlacedLine, pieces: Sequence[Piece]) -> list[Span]:
        """To go in that line's block. What code or HTML cannot hold is put after it."""
        if (kind := placed.block.place.kind) not in NOT_MARKDOWN:
            return self._spans(placed.target, pieces)
        held, rest = list[Span](), list[Span]()
        for piece in pieces:
            spans = self._spans(placed.target, [piece])
            if piece.kept and self._kind_at(piece.kept) == kind == "html":
                held += spans
            else:
                held += as_words(spans)
                rest += filter(is_more_than_words, spans)
        self._put_after(placed, _set_apart(rest))
        return held

    def _kind_at(self, words: range) -> str | None:
        placed = self._targets.place_if_any(self._sent.line_at(words.start))
        return placed.block.place.kind if placed else None

    def _spans(self, target: Target, pieces: Sequence[Piece]) -> list[Span]:
        spans = list(self._wording.spans(target, pieces))
        text, newline = target.source.text, target.source.newline
        while target.converter.notes:
            lead = newline if text.endswith("\n") else newline * 2
            self._add(target, Passage(len(text), "", lead + target.converter.notes.pop(0) + newline))
        return spans

    def _drop_notes(self, target: Target, spans: Sequence[Span]) -> None:
        marks = (each.node for each in spans if each.node and each.node.kind == "footnote_mark")
        for mark in (each for each in marks if not self._is_carried(target, each.start)):
            if definition := target.source.only_definition(mark.target):
                self._add(
                    target, *deletions(target.source, [target.source.lines_of(definition)], lambda _: False)
                )

    def _is_carried(self, target: Target, position: int) -> bool:
        """Whether what is written there goes along with words that stay or move."""
        for each in self._carried:
            placed = self._targets.place_if_any(self._sent.line_at(each.start))
            spans = placed.spans(each.start, each.stop) if placed and placed.target is target else []
            if any(span.start <= position < span.end for span in spans):
                return True
        return False

    def _shape(self, line: Line) -> Shape:
        return shape_of(self._comparison.piece_at(line.start).block)

    def _add(self, target: Target, *passages: Passage) -> None:
        self._passages[target] += [each for each in passages if each.old != each.new]


def _are_in_one_block(one: PlacedLine, other: PlacedLine | None) -> bool:
    """Of code or HTML."""
    return other is not None and one.host.node is other.host.node and one.host.place.kind in NOT_MARKDOWN


def _restyled(row: Sequence[Piece], block: Block) -> list[Piece]:
    return [replace(each, block=block) for each in row]


def _set_apart(spans: Sequence[Span]) -> list[NewParagraph]:
    bare = [replace(each, marks=(), written=each.written and each.written.strip()) for each in spans]
    return [NewParagraph(Block(), bare)] if bare else []


def _unlinked(span: Span) -> Span:
    """A link in a caption would undo its image."""
    if span.node and span.node.kind in ("link", "wikilink", "embed") and span.text != IMAGE:
        span = Span(span.text, None, span.marks)
    return replace(span, marks=tuple(mark for mark in span.marks if mark.kind != "link"))


def _captioned(piece: Piece, caption: Line) -> Piece:
    image = piece.holds
    return (
        replace(piece, holds=image._replace(description=caption.text)) if isinstance(image, Image) else piece
    )
