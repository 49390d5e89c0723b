"""What links and images say: captions, widths, the names of notes, and addresses that stand bare."""

import re
from dataclasses import replace
from typing import NamedTuple

from deskhand.text.image_names import is_image
from deskhand.text.markdown.inline import part_of
from deskhand.text.markdown.nodes import Node, plain_text, walk

_WIDTH = re.compile(r"(?:^|\|) ?([0-9]{1,5})(?:x[0-9]{1,5})?$")
_LIKELY_WIDTHS = range(16, 1_601)
"""Any other number that is an image's whole caption is taken for a figure's, or a year."""
_ADDRESS = re.compile(r"(?<![A-Za-z0-9])https?://[A-Za-z0-9][!#-;=?-Z_a-z~]*")


class Reference(NamedTuple):
    """An image or a link. `target` is as written, apart from Markdown's own escapes."""

    start: int
    end: int
    target: str
    is_embed: bool
    is_wiki: bool
    caption: str


def references_in(tree: list[Node]) -> list[Reference]:
    found = []
    for node in walk(tree):
        if node.kind in ("link", "image", "wikilink", "embed"):
            is_embed, is_wiki = node.kind in ("image", "embed"), node.kind in ("wikilink", "embed")
            caption = caption_and_width(node)[0] if is_embed else ""
            found.append(Reference(node.start, node.end, node.target, is_embed, is_wiki, caption))
    return found


def caption_and_width(image: Node) -> tuple[str, int | None]:
    """Of an image or embed in a tree."""
    caption = plain_text(each for each in image.children if each.kind != "address").strip()
    width = _WIDTH.search(caption)
    if width and (image.kind == "embed" or not width[0].isdecimal() or int(width[1]) in _LIKELY_WIDTHS):
        return caption[: width.start()].strip() or image.title, int(width[1])
    return caption or image.title, image.number


def embed_label(embed: Node) -> str | None:
    """What readers get for an embed that is not shown. `None` for an image's."""
    if is_image(embed.target.partition("#")[0]):
        return None
    words = plain_text(each for each in embed.children if each.kind != "address").strip()
    return words or note_label(embed.target)


def note_label(target: str) -> str:
    """The folders that a note is filed in are the writer's business."""
    note, *places = target.split("#")
    parts = [note.rpartition("/")[2].removesuffix(".md"), *(each for each in places if each[:1] != "^")]
    return " › ".join(filter(None, parts)) or target.lstrip("#^")


def link_addresses(nodes: list[Node]) -> list[Node]:
    """With each web address that stands bare in the text made a link."""
    linked: list[Node] = []
    is_in_tag = False
    for node in nodes:
        if node.kind == "tag" and node.target in ("a", "code", "pre"):
            is_in_tag = not node.text.startswith("</")
        if node.children and node.kind != "link" and not is_in_tag:
            node.children = link_addresses(node.children)
        linked += _split_at_addresses(node) if node.kind == "text" and not is_in_tag else [node]
    return linked


def _split_at_addresses(node: Node) -> list[Node]:
    """Unless the text is as long as its range, each piece has the range of the whole."""
    if "://" not in node.text:
        return [node] if node.text else []

    def text(start: int, end: int) -> list[Node]:
        if node.end - node.start == len(node.text):
            return part_of(node, start, end)
        return [replace(node, text=node.text[start:end])] if start < end else []

    nodes, position = [], 0
    for found in _ADDRESS.finditer(node.text):
        address = found[0].rstrip(".,;:!?'*_~" + ("" if "(" in found[0] else ")"))
        [words] = text(found.start(), found.start() + len(address))
        link = Node("link", [words], target=address, start=words.start, end=words.end)
        nodes += [*text(position, found.start()), link]
        position = found.start() + len(address)
    return nodes + text(position, len(node.text))


def anchors_of(heading: Node) -> set[str]:
    """What may follow the # of a link to it: its words, or GitHub's form of them."""
    words = plain_text(heading.children).strip()
    return {words, re.sub(r"[^\w -]", "", words.lower()).replace(" ", "-")}
