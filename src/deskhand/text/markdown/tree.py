"""A text as a tree of what is written in it, each node with its range."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby, pairwise
from typing import Any, get_args

from deskhand.text.collecting import without_collecting
from deskhand.text.markdown.inline import (
    block_id_under,
    decoded,
    mark_block_id,
    mark_callout,
    part_of,
    with_footnotes,
    with_highlights,
    with_marks,
)
from deskhand.text.markdown.nodes import MAX_DEPTH, BlockKind, InlineKind, Node
from deskhand.text.markdown.parser import Event, Span
from deskhand.text.markdown.raw_html import html_nodes, tag_names_in, without_scripts
from deskhand.text.markdown.rewriting import Rewrite
from deskhand.text.markdown.source import Source

_ELEMENTS: dict[str, BlockKind | InlineKind] = {
    "Paragraph": "paragraph",
    "Heading": "heading",
    "BlockQuote": "quote",
    "CodeBlock": "code_block",
    "List": "list",
    "Item": "item",
    "Table": "table",
    "TableHead": "row",
    "TableRow": "row",
    "TableCell": "cell",
    "HtmlBlock": "html_block",
    "FootnoteDefinition": "footnote",
    "Strong": "strong",
    "Emphasis": "emphasis",
    "Strikethrough": "strikethrough",
    "Link": "link",
    "Image": "image",
}
_BLOCKS = frozenset(get_args(BlockKind))
_WORDS = ("text", "hashtag")
_HOLD_BLOCKS = frozenset({"quote", "item", "footnote"})
_NESTING = frozenset({*_HOLD_BLOCKS, "list", *get_args(InlineKind)})


@without_collecting()
def read_tree(
    source: Source, events: Iterable[Event] | None = None, *, has_ranges: bool = True
) -> list[Node]:
    """The blocks of the text, or of some of its events. It is quicker if the ranges need not be right."""
    blocks = _Builder(source).build(source.events if events is None else events, has_ranges=has_ranges)
    for rewrite in source.rewrites if has_ranges else ():
        blocks = list(moved_back(blocks, rewrite))
    return blocks


class _Builder:
    """Its ranges are indexes of the source's body."""

    def __init__(self, source: Source) -> None:
        self._body = source.body
        self._source = source
        self._open = [Node("item")]  # Only to hold the blocks.
        self._is_flattened: list[bool] = []
        self._alignments: tuple[str, ...] = ()
        self._has_html = False
        self._may_highlight = False
        self._may_have_footnote = False

    def build(self, events: Iterable[Event], *, has_ranges: bool) -> list[Node]:
        source, parent = self._source, self._open[0]
        # Without ranges, few texts need it made at all.
        index_of = source.index_of if has_ranges else lambda at: source.index_of(at)
        place = index_of if has_ranges else int
        for kind, value, start, end in events:
            if kind == "Text":
                # Without these signs, none of the marks of `inline` can be in it.
                if (
                    has_ranges
                    or "#" in value
                    or "^" in value
                    or "==" in value
                    or "[" in value
                    or "]" in value
                ):
                    self._add_text(parent, value, index_of(start), index_of(end))
                elif value:
                    parent.children.append(Node("text", [], value))
            elif kind == "SoftBreak":
                parent.children.append(Node("soft_break", [], "", "", None, place(start), place(end)))
            elif kind == "End":
                self._close()
                parent = self._open[-1]
            elif kind in _ELEMENTS:
                self._start(Node(_ELEMENTS[kind], [], "", "", None, place(start), place(end)), value)
                parent = self._open[-1]
            elif kind == "InlineHtml":
                parent.children += self._html(
                    _lines_of_tag(self._body, value, index_of(start), index_of(end))
                )
            else:
                parent.children.append(_leaf(kind, value, index_of(start), index_of(end)))
        return self._in_paragraphs(parent.children)

    def _add_text(self, parent: Node, text: str, start: int, end: int) -> None:
        nodes: Iterable[Node] = [Node("text", [], text, "", None, start, end)] if text else []
        if text and parent.kind not in ("code_block", "html_block") and not parent.text:
            if start and self._body[start - 1] == "\\":  # The parser leaves out an opening escape.
                start -= 1
            if end - start != len(text):
                nodes = decoded(self._body[start:end], start)
            if "#" in text or "^" in text:
                nodes = (piece for each in nodes for piece in with_marks(each))
                self._may_have_footnote |= "^[" in text
            self._may_highlight |= "==" in text
        parent.children += nodes

    def _start(self, node: Node, details: Any) -> None:
        kind, parent = node.kind, self._open[-1]
        if len(self._open) > MAX_DEPTH and _is_left_out_if_deep(node, parent):
            self._is_flattened.append(True)
            parent.children += [Node("paragraph")] if kind in _BLOCKS else []
            return
        if kind == "heading":
            node.number = int(details["level"][1])
        elif kind == "list":
            node.number = details
        elif kind == "footnote":
            node.target = details
        elif kind == "code_block" and details != "Indented":
            node.target = next(iter(details["Fenced"].split()), "")
        elif kind == "table":
            self._alignments = details
        elif kind == "cell":
            node.target = self._alignments[len(parent.children)].lower().removeprefix("none")
        elif kind == "link" or kind == "image":
            _describe_link(node, details)
        parent.children.append(node)
        self._open.append(node)
        self._is_flattened.append(False)

    def _close(self) -> None:
        if self._is_flattened.pop():
            return
        node = self._open.pop()
        kind, children = node.kind, node.children
        parent = self._open[-1]
        if kind == "paragraph" or kind == "heading":
            if kind == "paragraph" and parent.kind == "quote" and len(parent.children) == 1:
                mark_callout(children)
            elif children and children[0].kind == "task_box":  # The parser starts a loose item's after it.
                node.start = children[0].start
            self._finish_block(node)
        elif kind in _HOLD_BLOCKS:
            node.children = self._in_paragraphs(children)
        elif kind == "code_block":
            node.text, node.children = "".join(each.text for each in children).removesuffix("\n"), []
        elif kind == "html_block":
            node.children = self._finished(self._html(_lines_of_block(self._body, children)))
        elif node.text:  # A link that has no words but its target.
            start, end = (children[0].start, children[-1].end) if children else (node.end, node.end)
            node.text, node.children = "", [Node("address", text=node.text, start=start, end=end)]
        elif kind == "table":
            parent.children += block_id_under(node)
        elif kind not in ("list", "row"):
            node.children = self._finished(children, is_caption=kind == "image")
        if len(self._open) == 1:
            self._has_html = self._may_highlight = self._may_have_footnote = False

    def _in_paragraphs(self, nodes: list[Node]) -> list[Node]:
        """The parser gives a tight list's text with no paragraph around it."""
        blocks: list[Node] = []
        for are_blocks, run in groupby(nodes, lambda node: node.kind in _BLOCKS):
            members = list(run)
            if are_blocks:
                blocks += (each for each in members if each.children or each.kind != "paragraph")
            else:
                blocks.append(Node("paragraph", members, start=members[0].start, end=members[-1].end))
                self._finish_block(blocks[-1])
        return blocks

    def _finish_block(self, block: Node) -> None:
        block.children = self._finished(block.children)
        if block.children:
            mark_block_id(block.children)

    def _finished(self, nodes: list[Node], *, is_caption: bool = False) -> list[Node]:
        nodes = without_scripts(nodes) if self._has_html else nodes
        nodes = with_footnotes(nodes) if self._may_have_footnote and not is_caption else nodes
        return with_highlights(nodes) if self._may_highlight else nodes

    def _html(self, lines: list[Span]) -> list[Node]:
        """Between its lines lie the markers of the quotes and items that hold it."""
        start = lines[0][0]
        margins = [(above[1] - start, below[0] - start, "") for above, below in pairwise(lines)]
        html = Rewrite(self._body[start : lines[-1][1]], [each for each in margins if each[0] < each[1]])
        self._has_html = True
        self._may_highlight |= "==" in html.text
        nodes = list(moved_back(html_nodes(html.text, self._tag_names), html))
        for node in nodes:
            node.start, node.end = node.start + start, node.end + start
        return nodes

    @cached_property
    def _tag_names(self) -> set[str]:
        return tag_names_in(self._body)


def _is_left_out_if_deep(node: Node, parent: Node) -> bool:
    """Its contents stay."""
    if node.kind == "image":
        return parent.kind in ("image", "embed")
    return node.kind in _NESTING and parent.kind != "list"


def _lines_of_block(body: str, pieces: list[Node]) -> list[Span]:
    """The parser gives the block's indent as a piece with an empty range."""
    (start, end), *rest = [(each.start, each.end) for each in pieces if each.start < each.end]
    is_indented = pieces[0].start == pieces[0].end and body.endswith(pieces[0].text, 0, start)
    return [(start - len(pieces[0].text) if is_indented else start, end), *rest]


def _lines_of_tag(body: str, html: str, start: int, end: int) -> list[Span]:
    """The parser gives one range for all its lines, with the margins between them."""
    lines = []
    for written, meant in zip(body[start:end].split("\n"), html.split("\n"), strict=False):
        line_end = start + len(written)
        lines.append((max(start, line_end - len(meant)), min(line_end + 1, end)))
        start = line_end + 1
    return lines


def _describe_link(node: Node, details: dict[str, Any]) -> None:
    kind, target = details["link_type"], details["dest_url"]
    node.target, node.title = ("mailto:" if kind == "Email" else "") + target.strip(), details["title"]
    if isinstance(kind, dict):
        node.kind = "wikilink" if node.kind == "link" else "embed"
        node.target = node.target.removesuffix("\\")  # In a table, the bar is escaped.
    if kind in ("Autolink", "Email", {"WikiLink": {"has_pothole": False}}):
        node.text = target


def _leaf(kind: str, value: Any, start: int, end: int) -> Node:
    match kind:
        case "Code":
            node = Node("code", text=value)
        case "InlineMath":
            node = Node("formula", text=f"${value}$")
        case "DisplayMath":
            node = Node("formula", text=value if value.startswith(("\\(", "\\[")) else f"$${value}$$")
        case "HardBreak":
            node = Node("break")
        case "Rule":
            node = Node("rule")
        case "FootnoteReference":
            node = Node("footnote_mark", target=value)
        case "TaskListMarker":
            node = Node("task_box", number=int(value))
        case _:  # A line of a block of HTML.
            node = Node("text", text=value)
    node.start, node.end = start, end
    return node


def moved_back(nodes: Iterable[Node], rewrite: Rewrite) -> Iterator[Node]:
    """With the ranges that they had before a rewrite. A text is divided wherever something was cut."""
    for node in nodes:
        pieces = [node]
        if node.children:
            node.children = list(moved_back(node.children, rewrite))
        elif node.kind in _WORDS and (seams := rewrite.seams(node.start, node.start + len(node.text))):
            edges = [0, *(seam - node.start for seam in seams), len(node.text)]
            pieces = [piece for span in pairwise(edges) for piece in part_of(node, *span)]
        for piece in pieces:
            piece.start = rewrite.start_of(start := piece.start)
            piece.end = rewrite.end_of(piece.end) if piece.end > start else piece.start
            yield piece
