"""The places in a draft that a link can name after its #: headings, blocks and anchors."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from deskhand.text.folding import name_key
from deskhand.text.markdown.nodes import Node, plain_text, walk

_OWN_ANCHOR = re.compile(r"""(?:\b(?:id|name)=["']?|\{#)([^\s"'<>}]+)""")
# Readers get these, since they may be powers. A link to one shows that it is an id.
_NUMBERED_BLOCK = re.compile(r"\^[0-9]+$")
_REPEAT_NUMBER = re.compile(r"-\d+$")


def slug(name: str) -> str:
    """Sites make anchors of headings in different ways, and all keep the letters and digits."""
    return "".join(filter(str.isalnum, name_key(name)))


def slugs_meant(name: str) -> tuple[str, str]:
    """By one part of a fragment. A site numbers a heading that occurs again."""
    return slug(name), slug(_REPEAT_NUMBER.sub("", name))


def names_heading(fragment: str, heading: str) -> bool:
    return slug(heading) in slugs_meant(_last_part(fragment))


def places_in(tree: list[Node]) -> dict[str, int]:
    """By its slug, where each begins."""
    return places_by_slug(named_places(tree))


def places_by_slug(named: Iterable[tuple[str, int]]) -> dict[str, int]:
    return {slug(name): start for name, start in reversed([("", 0), *named, ("top", 0)])}


def place_of(target: str, places: dict[str, int]) -> int | None:
    return next((places[each] for each in slugs_meant(_last_part(target)) if each in places), None)


class Places:
    """Tells apart those of one name, by the headings above them or by a site's number."""

    def __init__(self, tree: list[Node]) -> None:
        self._starts: defaultdict[str, list[int]] = defaultdict(list)
        for name, start in named_places(tree):
            self._starts[slug(name)].append(start)
        self._headings = [node for node in tree if node.kind == "heading"]

    def trail(self, target: str) -> list[int]:
        """Where each part of a link's fragment begins. Nothing, unless all are found."""
        trail: list[int] = []
        for part in map(unquote, target.split("#")[1:]):
            whole, unnumbered = slugs_meant(part)
            number = None if whole in self._starts else _REPEAT_NUMBER.search(part)
            starts = self._starts.get(unnumbered if number else whole, [])
            later = [at for at in starts if not trail or at > trail[-1]][
                int(number[0][1:9]) if number else 0 :
            ]
            if not (whole and later):
                return []
            trail.append(later[0])
        return trail

    def headings_above(self, start: int) -> list[str]:
        """The words of those that the heading there lies under, the outermost first."""
        around: list[Node] = []
        for each in (each for each in self._headings if each.start <= start):
            around = [*(other for other in around if (other.number or 1) < (each.number or 1)), each]
        is_heading = around and around[-1].start == start
        return [plain_text(each.children) for each in around[:-1]] if is_heading else []

    def numbered(self, anchor: str, start: int) -> Iterator[str]:
        """What a site may call the heading there, whose anchor was this one."""
        for name in (anchor, _REPEAT_NUMBER.sub("", anchor)):
            if start in (starts := self._starts.get(slug(unquote(name)), [])):
                yield f"{name}-{starts.index(start)}" if starts[0] != start else name


def named_places(tree: list[Node]) -> Iterator[tuple[str, int]]:
    for node in walk(tree):
        if node.kind in ("heading", "block_id"):
            yield node.target or plain_text(node.children), node.start
        if (
            node.kind == "paragraph"
            and node.children
            and (found := _NUMBERED_BLOCK.search(node.children[-1].text))
        ):
            yield found[0], node.start
        if node.kind in ("tag", "heading", "paragraph"):
            yield from (
                (name, node.start) for name in _OWN_ANCHOR.findall(node.text or plain_text(node.children))
            )


def _last_part(target: str) -> str:
    return unquote(target.rpartition("#")[2])
