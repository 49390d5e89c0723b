"""From a draft's tree to the `Document` that its readers get."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from itertools import groupby
from urllib.parse import unquote

from deskhand.text.collecting import without_collecting
from deskhand.text.markdown.document import FOR_READERS, Document
from deskhand.text.markdown.footnotes import footnote_notices, without_unused_footnotes
from deskhand.text.markdown.inline import default_title, part_of
from deskhand.text.markdown.left_out import images_left_out, words_left_out
from deskhand.text.markdown.links import caption_and_width, embed_label, link_addresses, note_label
from deskhand.text.markdown.metadata import read_front_matter
from deskhand.text.markdown.nodes import Node, plain_text, walk
from deskhand.text.markdown.source import Source
from deskhand.text.markdown.tree import read_tree
from deskhand.text.short_forms import first_names

AddressOf = Callable[[str, bool], str | None]
"""From the target of a link to another note, and whether it is a wikilink, to where anyone can read that."""

_BLANKS = re.compile(r"[ \t\n]{2,}|[\t\n]")


@without_collecting()
def compile_draft(text: str, title: str, address_of: AddressOf = lambda *_: None) -> Document:
    """Never raises. `title` is used unless the front matter gives one."""
    source = Source(text)
    tree = read_tree(source)
    notices = footnote_notices(tree)
    document = _compiled(source, tree, title, _Compiler(address_of))
    document.notices.extend(notices)
    if document.blocks and repeats_title(document.blocks[0], document.title):
        return replace(document, blocks=document.blocks[1:], title_nodes=document.blocks[0].children)
    return document


def compile_in_place(
    source: Source, tree: list[Node], title: str, address_of: AddressOf, shown: Collection[int]
) -> Document:
    """For what must lead back to the text: texts keep their own ranges, and the first heading stays.

    The embeds that start at `shown` stay too, for the caller to put their notes there.
    """
    return _compiled(source, tree, title, _Compiler(address_of, shown, joins_texts=False))


def _compiled(source: Source, tree: list[Node], title: str, compiler: "_Compiler") -> Document:
    front = read_front_matter(source.front_matter)
    blocks = compiler.compile(without_unused_footnotes(tree))
    notices = [*front.notices, *sorted(source.warnings)]
    notices += ["Formulas go as their LaTeX source."] * (compiler.has_latex or source.has_formula_blocks)
    notices += compiler.notices()
    embeds, left_out = frozenset(compiler.embeds), words_left_out(source) + images_left_out(blocks)
    return Document(front.title or title, front.tags, link_addresses(blocks), notices, [], embeds, left_out)


def repeats_title(block: Node, title: str) -> bool:
    is_plain = not any(node.kind in ("image", "link", "footnote_mark") for node in walk([block]))
    heading, title = (re.sub(r"[\s`*_]", "", each.casefold()) for each in (plain_text(block.children), title))
    return block.kind == "heading" and is_plain and heading == title


class _Compiler:
    """It uses up the tree that it is given."""

    def __init__(
        self, address_of: AddressOf, shown: Collection[int] = (), *, joins_texts: bool = True
    ) -> None:
        self._shown = shown
        self._joins_texts = joins_texts
        self.embeds: set[str] = set()
        self.has_latex = False
        self._address_of = address_of
        self._footnotes: dict[str, Node] = {}
        self._unlinked: dict[str, None] = {}
        self._not_embedded: dict[str, None] = {}

    def compile(self, tree: list[Node]) -> list[Node]:
        """Footnotes are numbered as they are met. One that nothing refers to is kept, and comes last."""
        blocks = self._all(tree)
        numbers: dict[str, int] = {}
        for node in walk([*blocks, *self._footnotes.values()]):
            if node.kind == "footnote_mark":
                node.number, node.target = numbers.setdefault(node.target.casefold(), len(numbers) + 1), ""
        for label, footnote in self._footnotes.items():
            footnote.number = numbers.setdefault(label, len(numbers) + 1)
        return blocks + sorted(self._footnotes.values(), key=lambda footnote: footnote.number or 0)

    def notices(self) -> list[str]:
        lists = {
            "Readers cannot follow these links, so only their words go": self._unlinked,
            "These embeds go as their names alone": self._not_embedded,
        }
        return [f"{what}: {first_names(list(names))}." for what, names in lists.items() if names]

    def _all(self, nodes: list[Node]) -> list[Node]:
        compiled = _unwrapped([each for node in nodes for each in self._one(node)])
        return _joined(compiled) if self._joins_texts else compiled

    def _one(self, node: Node) -> list[Node]:
        match node.kind:
            case "text" if "\n" not in node.text:
                return [node]
            case "text" | "hashtag" | "missing_footnote" | "address" | "formula":
                is_formula = node.kind == "formula"
                self.has_latex |= is_formula and (node.text.startswith("$$") or "\\" in node.text)
                return [_as_text(node, re.sub(r" *\n *", " ", node.text))]
            case "task_box":
                return [_as_text(node, "☑ " if node.number else "☐ ")]
            case "block_id":
                return []
            case "inline_footnote":
                label = f"[{node.start}"  # No written label has a bracket.
                self._one(
                    replace(node, kind="footnote", target=label, children=[replace(node, kind="paragraph")])
                )
                return [replace(node, kind="footnote_mark", target=label, children=[])]
            case "link" | "wikilink":
                return self._link(node)
            case "image" | "embed" if node.start in self._shown:
                return [replace(node, kind="embed", children=[])]
            case "image" | "embed":
                return [self._image(node)]
            case "html_block":
                node.children = list(self._html(node.children))
                node.children = _joined(node.children) if self._joins_texts else node.children
                return [node] if node.children else []
            case "paragraph" if node.children[0].kind == "callout":
                node.children = _with_bold_title(node.children)
        node.children = self._all(node.children) if node.children else []
        if node.kind == "footnote":
            first = self._footnotes.setdefault(node.target.casefold(), replace(node, target="", children=[]))
            first.children += node.children
            return []
        return [node] if node.children or node.kind != "paragraph" else []

    def _html(self, nodes: list[Node]) -> Iterator[Node]:
        is_in_pre = is_after_space = False
        compiled = [each for piece in nodes for each in ([piece] if piece.text else self._one(piece))]
        for node in _unwrapped(compiled):
            if node.kind == "tag" and node.target == "pre":
                is_in_pre = not node.text.startswith("</")
            if node.kind != "text" or is_in_pre:
                yield node
                is_after_space = False
                continue
            for piece in _reflowed(node):
                yield from part_of(piece, is_after_space and piece.text[0] == " ")
                is_after_space = piece.text[-1] == " "

    def _link(self, node: Node) -> list[Node]:
        is_wikilink, target = node.kind == "wikilink", _with_scheme(node.target)
        if is_wikilink and node.children and node.children[0].kind == "address":
            node.children[0].text = note_label(target)
        is_to_block = unquote(target).startswith("#^")  # Readers get no block ids.
        is_for_readers = not (is_wikilink or is_to_block) and target.lower().startswith(FOR_READERS)
        name = (target if is_wikilink else unquote(target)).partition("#")[0]
        address = target if is_for_readers else (name and self._address_of(target, is_wikilink)) or ""
        if not address and name:
            self._unlinked[name] = None
        words = self._all(node.children)
        return [replace(node, kind="link", children=words, target=address, title="")] if address else words

    def _image(self, node: Node) -> Node:
        if node.kind == "embed" and (label := embed_label(node)) is not None:
            self._not_embedded[node.target] = None
            return _as_text(node, label)
        if node.kind == "embed":
            node.target = node.target.partition("#")[0]  # Some themes place an image by what follows it.
            self.embeds.add(node.target)
        caption, width = caption_and_width(node)
        image = Node("image", [], caption, _with_scheme(node.target), width, node.start, node.end)
        return image if node.target else _as_text(node, caption)


def _with_bold_title(nodes: list[Node]) -> list[Node]:
    """A callout's first line."""
    marker = nodes[0]
    end = next((at for at, node in enumerate(nodes) if node.kind in ("break", "soft_break")), len(nodes))
    words = nodes[1:end] or [_as_text(marker, default_title(nodes))]
    title = Node("strong", words, start=marker.start, end=words[-1].end)
    return [title, replace(nodes[end], kind="break"), *nodes[end + 1 :]] if nodes[end:] else [title]


def _reflowed(text: Node) -> Iterator[Node]:
    """With one space for each run of blanks. The words between keep their exact ranges."""
    if text.end - text.start != len(text.text):
        yield from part_of(_as_text(text, _BLANKS.sub(" ", text.text)), 0)
        return
    position = 0
    for blanks in _BLANKS.finditer(text.text):
        yield from part_of(text, position, blanks.start())
        yield Node("text", text=" ", start=text.start + blanks.start(), end=text.start + blanks.end())
        position = blanks.end()
    yield from part_of(text, position)


def _unwrapped(nodes: list[Node]) -> list[Node]:
    """With wrapped lines run together."""
    for at, node in enumerate(nodes):
        if node.kind == "soft_break":
            around = _edge(nodes[at - 1 : at], -1), _edge(nodes[at + 1 : at + 2], 0)
            node.kind, node.text = "text", "" if all(map(_takes_no_space, around)) else " "
    return nodes


def _joined(nodes: list[Node]) -> list[Node]:
    """With neighbouring texts made one."""
    joined: list[Node] = []
    for is_text, run in groupby(nodes, lambda node: node.kind == "text"):
        members = list(run)
        if not is_text:
            joined += members
        elif text := "".join(each.text for each in members):
            joined.append(Node("text", text=text, start=members[0].start, end=members[-1].end))
    return joined


def _edge(nodes: list[Node], side: int) -> str:
    while nodes and nodes[side].children:
        nodes = nodes[side].children
    return nodes[side].text[side] if nodes and nodes[side].text else " "


def _takes_no_space(character: str) -> bool:
    """Chinese and Japanese put no space between words, but Korean does."""
    is_wide = unicodedata.east_asian_width(character) in "WF"
    return is_wide and not unicodedata.name(character, "").startswith("HANGUL")


def _as_text(node: Node, text: str) -> Node:
    return Node("text", text=text, start=node.start, end=node.end)


def _with_scheme(target: str) -> str:
    return f"https:{target}" if target.startswith("//") else target
