"""One reading of a draft's text, which all the checks share."""

from collections.abc import Iterator
from typing import NamedTuple

from deskhand.text.characters import with_line_feeds
from deskhand.text.folding import name_key
from deskhand.text.markdown.links import Reference, references_in
from deskhand.text.markdown.nodes import Node, plain_text, walk
from deskhand.text.markdown.source import Source
from deskhand.text.parts import parts_of
from deskhand.writing.links.places import named_places, places_by_slug, slug


class Named(NamedTuple):
    start: int
    end: int
    name: str
    kind: str = ""


class Reading:
    """Only the parts that differ from the draft's last reading are looked at."""

    def __init__(self, written: str, name: tuple[str, str]) -> None:
        """`name` is the owner, and the draft's id or path."""
        self.written = written
        self.text = with_line_feeds(written)
        """As edit_draft sees it, which gives a fix the file's own endings."""
        self.parts = parts_of(self.text, name if self.text == written else (name, "LF"))
        self.references = self.parts.find(_references)

    def places(self) -> dict[str, int]:
        """Like `places_in`."""
        return places_by_slug((each.name, each.start) for each in self.parts.find(_places))

    def footnotes(self) -> list[Named]:
        """With their marks, each under the key of its label."""
        return self.parts.find(_footnotes)

    def link_names(self) -> list[Named]:
        """Words by which a link may find its way: headings, under their slugs, and links' own labels."""
        return self.parts.find(_link_names)


def _references(source: Source, tree: list[Node]) -> list[Reference]:
    return references_in(tree)


def _places(source: Source, tree: list[Node]) -> Iterator[Named]:
    return (Named(start, start, name) for name, start in named_places(tree))


def _footnotes(source: Source, tree: list[Node]) -> Iterator[Named]:
    nodes = (node for node in walk(tree) if node.kind in ("footnote", "footnote_mark", "missing_footnote"))
    return (Named(node.start, node.end, name_key(node.target), node.kind) for node in nodes)


def _link_names(source: Source, tree: list[Node]) -> Iterator[Named]:
    for node in walk(tree):
        if node.kind == "heading":
            yield Named(node.start, node.end, slug(plain_text(node.children)), node.kind)
        elif node.kind in ("link", "image") and _is_own_label(source.text, node):
            yield Named(node.start, node.end, "", node.kind)


def _is_own_label(text: str, node: Node) -> bool:
    """As in `[colour]`, whose address is on a line `[colour]: …`."""
    return bool(node.children) and text[node.children[-1].end : node.end] in ("]", "][]")
