"""HTML written into a draft, taken apart into words, images and bare tags."""

import re
from collections.abc import Iterator
from html import unescape
from html.parser import HTMLParser

import nh3

from deskhand.publishing.document import Node

UNSEEN = frozenset({"script", "style"})
"""Tags whose contents are not for reading."""

_TAG = re.compile(r"""</?([A-Za-z][\w:-]*+)(?:[^<>"']++|"[^"<]*+"|'[^'<]*+')*+>|<[!?][^<>]*+>""")
_SPACE = re.compile(r"[ \t\n]+")


def html_nodes(html: str) -> Iterator[Node]:
    position, in_pre = 0, False
    for tag in _TAG.finditer(html):
        yield from _words(html[position : tag.start()], in_pre)
        position, name = tag.end(), (tag[1] or "").lower()
        if name == "pre":
            in_pre = not tag[0].startswith("</")
        if name == "br":
            yield Node("break")
        elif name == "img" and (given := attributes_of(tag[0])).get("src"):
            width = given.get("width", "")
            pixels = int(width) if width.isdecimal() and len(width) < 6 else None
            yield Node("image", text=given.get("alt", ""), target=given["src"].strip(), number=pixels)
        elif name:
            yield Node("tag", text=tag[0], target=name)
    yield from _words(html[position:].rstrip("\n"), in_pre)


def is_markup(html: str) -> bool:
    """False for words in angle brackets, such as `<dawn>`, which a caption keeps."""
    name = (tag := _TAG.match(html)) and tag[1]
    return not name or name.lower() in nh3.ALLOWED_TAGS | UNSEEN


def attributes_of(tag: str) -> dict[str, str]:
    found: dict[str, str] = {}

    class Reader(HTMLParser):
        def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
            found.update((name, value or "") for name, value in attrs)

    Reader().feed(tag)
    return found


def _words(html: str, keep_spacing: bool) -> Iterator[Node]:
    if html:
        yield Node("text", text=unescape(html if keep_spacing else _SPACE.sub(" ", html)))
