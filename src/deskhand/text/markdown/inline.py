"""What a run of words holds that the parser does not know: highlights, tags, callouts, ids and footnotes."""

import re
from collections.abc import Iterator, Sequence
from html import unescape
from itertools import takewhile

from deskhand.text.markdown.nodes import Node, plain_text

_ESCAPE_OR_ENTITY = re.compile(r"\\[!-/:-@\[-`{-~]|&#?\w{1,32};")
_ENTITY = re.compile(r"&#?\w{1,32};")
_HIGHLIGHT = re.compile(r"(?<!=)==(?!=)")
_CALLOUT = re.compile(r"\[!(\w[^\[\]|]*+)(?:\|[^\[\]]*+)?\][+-]? *")
_BRACKET = re.compile(r"\^?\[|\]")
# A few digits alone are a power, as in `x ^2`.
_BLOCK_ID = re.compile(r"(?:^| )(\^(?![0-9]{1,5}\Z)[A-Za-z0-9-]++)\Z")
_MARK = re.compile(r"(?P<missing_footnote>\[\^[^\s\[\]]{1,100}\])|(?P<hashtag>(?<!\S)#(?!\d+\b)[\w/-]++)")


def decoded(written: str, start: int, *, is_html: bool = False) -> Iterator[Node]:
    """Each escape and entity is a text of its own, so every other character keeps its exact place."""
    whole, position = Node("text", text=written, start=start, end=start + len(written)), 0
    for found in (_ENTITY if is_html else _ESCAPE_OR_ENTITY).finditer(written):
        meant = found[0][1] if found[0][0] == "\\" else unescape(found[0])
        if len(meant) <= 2:  # If not, it only looks like an entity.
            yield from part_of(whole, position, found.start())
            yield Node("text", text=meant, start=start + found.start(), end=start + found.end())
            position = found.end()
    yield from part_of(whole, position)


def part_of(text: Node, start: int, end: int | None = None) -> list[Node]:
    """Nothing, if it would be empty."""
    words = text.text[start:end]
    if words == text.text:
        return [text] if words else []
    return (
        [Node("text", [], words, "", None, text.start + start, text.start + start + len(words))]
        if words
        else []
    )


def with_marks(text: Node) -> Iterator[Node]:
    """Divided at its hashtags, and at the marks of footnotes that are not written."""
    position = 0
    for found in _MARK.finditer(text.text):
        yield from part_of(text, position, found.start())
        [mark], position = part_of(text, *found.span()), found.end()
        mark.kind = "hashtag" if found["hashtag"] else "missing_footnote"
        yield mark
    yield from part_of(text, position)


def mark_callout(nodes: list[Node]) -> None:
    """For the paragraph that opens a quote."""
    texts = list(takewhile(lambda node: node.kind == "text", nodes))
    if texts and texts[0].text.startswith("[!") and (found := _CALLOUT.match(plain_text(texts))):
        start, length = texts[0].start, found.end()
        while length > len(nodes[0].text):  # An escape divides the text.
            length -= len(nodes.pop(0).text)
        marker = Node("callout", target=found[1].strip(), start=start, end=nodes[0].start + length)
        nodes[:1] = [marker, *part_of(nodes[0], length)]


def default_title(nodes: Sequence[Node]) -> str:
    """For the paragraph that opens a callout. With no title of its own, its kind is one."""
    has_own = len(nodes) > 1 and nodes[1].kind not in ("break", "soft_break")
    return "" if has_own else nodes[0].target.capitalize()


def mark_block_id(nodes: list[Node]) -> None:
    """Obsidian ends a block with an id when another note links to it. A table's stands alone."""
    last = nodes[-1]
    if last.kind == "text" and "^" in last.text and (found := _BLOCK_ID.search(last.text)):
        is_apart = found[0][0] == " " or len(nodes) == 1 or nodes[-2].kind in ("soft_break", "break", "embed")
        if is_apart:
            block_id = Node("block_id", target=found[1], start=last.start + found.start(), end=last.end)
            nodes[-1:] = [*part_of(last, 0, found.start()), block_id]


def block_id_under(table: Node) -> list[Node]:
    """With no blank line above it, the parser takes a table's id for one more row."""
    row = table.children[-1]
    words = [each for cell in row.children for each in cell.children]
    is_bare = row is not table.children[0] and len(words) == 1 and row.children[0].start == row.start
    if not is_bare or not _BLOCK_ID.fullmatch(words[0].text):
        return []
    mark_block_id(words)
    table.children, table.end = table.children[:-1], row.start
    return [Node("paragraph", words, start=row.start, end=row.end)]


def with_footnotes(nodes: list[Node]) -> list[Node]:
    """With each `^[footnote]` made one node."""
    done: list[Node] = []
    opened_at = depth = 0
    for node in nodes:
        position = 0
        # An escaped bracket is wider than its text, and counts for nothing.
        is_plain = node.kind == "text" and node.end - node.start == len(node.text)
        for bracket in _BRACKET.finditer(node.text) if is_plain else ():
            if depth:
                depth += -1 if bracket[0] == "]" else 1
                if not depth:
                    opening, *words = *done[opened_at:], *part_of(node, position, bracket.start())
                    position = bracket.end()
                    footnote = Node("inline_footnote", with_highlights(words))
                    footnote.start, footnote.end = opening.start, node.start + position
                    done[opened_at:] = [footnote]
            elif bracket[0] == "^[" and not node.text.startswith("]", bracket.end()):
                done += *part_of(node, position, bracket.start()), *part_of(node, *bracket.span())
                opened_at, depth, position = len(done) - 1, 1, bracket.end()
        done += part_of(node, position) if position else [node]
    return done


def with_highlights(nodes: list[Node]) -> list[Node]:
    done: list[Node] = []
    opened_at = None
    for index, node in enumerate(nodes):
        if node.kind != "text" or "==" not in node.text:
            done.append(node)
            continue
        position = 0
        for mark in _HIGHLIGHT.finditer(node.text):
            before = node.text[mark.start() - 1 : mark.start()] or _beside(nodes, index - 1)
            after = node.text[mark.end() : mark.end() + 1] or _beside(nodes, index + 1)
            done += part_of(node, position, mark.start())
            position = mark.end()
            if opened_at is not None and not before.isspace():
                start, end = done[opened_at].start, node.start + position
                done[opened_at:] = [Node("highlight", done[opened_at + 1 :], start=start, end=end)]
                opened_at = None
            else:
                is_comparison = before.isascii() and before.isalnum()
                opened_at = opened_at if after.isspace() or is_comparison else len(done)
                done += part_of(node, *mark.span())
        done += part_of(node, position)
    return done


def _beside(nodes: list[Node], index: int) -> str:
    """What a neighbouring node counts as: a space, or a mark."""
    return "*" if 0 <= index < len(nodes) and nodes[index].kind not in ("soft_break", "callout") else " "
