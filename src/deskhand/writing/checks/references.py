"""Faults in what a draft refers to: images, links and footnotes."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from urllib.parse import unquote

from deskhand.text.image_names import is_image
from deskhand.text.markdown.links import Reference
from deskhand.text.short_forms import clip
from deskhand.writing.checks.findings import Fault, Kind
from deskhand.writing.checks.reading import Reading
from deskhand.writing.checks.vault import Files
from deskhand.writing.link_names import site_prefix
from deskhand.writing.links.places import place_of, slugs_meant
from deskhand.writing.links.resolving import Located
from deskhand.writing.links.spelling import encoded

_HREF = re.compile(r"""\bhref=["']?(#[^"'<>]+)""")
_RELATIVE_PAGE = re.compile(r"\.\./[^#]*/(?:#|$)")
_MAX_NAME_LENGTH = 200
_WORDING = ("spelling", "punctuation")


def broken_references(reading: Reading, files: Files) -> Iterator[Fault]:
    """A target that `files` lacks was not looked for, and passes."""
    text, references = reading.text, reading.references
    own_places = reading.places() if any(each.target[:1] == "#" for each in references) else {}
    for each in references:
        shows_image = each.is_embed and (not each.is_wiki or is_image(each.target.partition("#")[0]))
        kind: Kind = "missing_image" if shows_image else "broken_link"
        located, places = files.get((each.target, each.is_wiki), (None, None))
        is_address = site_prefix(each.target) or _RELATIVE_PAGE.match(each.target)
        is_page_of_a_site = bool(is_address) and not (shows_image or each.is_wiki)
        if not each.target:
            yield Fault(kind, each.start, each.end, "It has no address.")
        elif each.target.startswith("#") and place_of(each.target, own_places) is None:
            yield Fault(kind, each.start, each.end, "The draft has no such heading.")
        elif located and not located.path and not is_page_of_a_site:
            yield _not_found(kind, text, each, located)
        elif located and places and "#" in each.target and place_of(each.target, places) is None:
            what = "block" if "#^" in each.target else "heading"
            yield Fault(kind, each.start, each.end, f"{located.path} has no such {what}.")
        if shows_image and not each.caption:
            how = "![[file|caption]]" if each.is_wiki else "![caption](path)"
            yield Fault("missing_caption", each.start, each.end, f"This image has no caption, as in {how}.")


def orphan_footnotes(reading: Reading) -> Iterator[Fault]:
    nodes = reading.footnotes()
    cited = {node.name for node in nodes if node.kind == "footnote_mark"}
    for node in nodes:
        if node.kind == "missing_footnote":
            message = "This refers to a footnote that is not written."
            yield Fault("orphan_footnote", node.start, node.end, message)
        elif node.name not in cited:
            yield Fault("orphan_footnote", node.start, node.end, "Nothing refers to this footnote.")


def sparing_links(
    faults: list[Fault], reading: Reading, incoming_links: Callable[[], list[str]]
) -> Iterator[Fault]:
    """Without the fixes that would change a name by which a link finds its way."""

    @cache
    def linked_headings() -> set[str]:
        targets = [each.target for each in reading.references if each.target.startswith("#")]
        targets += _HREF.findall(reading.text)
        names = (name for target in targets + incoming_links() for name in unquote(target).split("#")[1:])
        return {each for name in names for each in slugs_meant(name)}

    named = reading.link_names() if any(fault.kind in _WORDING for fault in faults) else []
    holders = {at: node for node in named for at in range(node.start, node.end)}
    for fault in faults:
        node = holders.get(fault.start) if fault.kind in _WORDING else None
        if node and (node.kind != "heading" or node.name in linked_headings()):
            message = f"{fault.message} A link depends on these words, so change it along with them."
            yield fault._replace(message=message, replacement=None)
        else:
            yield fault


def _not_found(kind: Kind, text: str, reference: Reference, located: Located) -> Fault:
    start, end, name = reference.start, reference.end, clip(reference.target, _MAX_NAME_LENGTH)
    if located.is_outside:
        return Fault(kind, start, end, f"{name} is not in the drafts folder itself. Copy the file into it.")
    if not located.elsewhere:
        return Fault(kind, start, end, f"There is no file {name}.")
    message = f"There is no file {name}, but there is {located.elsewhere}."
    _, mark, anchor = reference.target.partition("#")
    address = encoded(located.elsewhere) + mark + anchor
    before, old, after = text[start:end].rpartition(reference.target)
    is_inline = old and before.endswith(("(", "<", '"'))
    return Fault(kind, start, end, message, replacement=before + address + after if is_inline else None)
