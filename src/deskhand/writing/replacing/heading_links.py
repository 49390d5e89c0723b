"""Keeping the links to a heading true when its words are replaced."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from deskhand.text.markdown.link_targets import LinkTarget, link_targets
from deskhand.text.markdown.source import Source
from deskhand.text.markdown.tree import read_tree
from deskhand.text.outline import Section, sections_of
from deskhand.text.passages import Passage, apply_passages
from deskhand.toolkit import Transaction
from deskhand.writing.drafts import Draft
from deskhand.writing.links.backlinks import backlinks
from deskhand.writing.links.places import Places, slug
from deskhand.writing.links.spelling import heading_name
from deskhand.writing.links.vaults import vault_in

Reworded = tuple[Section, str]
"""A section as it is, and its new title."""


def reworded_headings(draft: Draft, passages: Sequence[Passage]) -> list[Reworded]:
    old, new = sections_of(draft.text), sections_of(apply_passages(draft.text, passages))
    pairs = zip(old, new, strict=True) if len(old) == len(new) else ()
    return [(was, now.title) for was, now in pairs if slug(was.title) != slug(now.title) != ""]


def heading_links(
    tx: Transaction, draft: Draft, reworded: Sequence[Reworded]
) -> Iterator[tuple[str, Passage]]:
    """The edits, each with its draft's id, that are due once these headings of this draft have changed."""
    places, vault = Places(read_tree(Source(draft.text))), vault_in(tx)
    own = [
        link
        for link in link_targets(draft.text)
        if vault.find(link.target, draft.path, is_wiki=link.is_wiki).path == draft.path
    ]
    for other, links in ((draft, own), *backlinks(tx, draft)):
        for link in links:
            parts = re.compile("(?<=#)[^#]+").finditer(other.text, link.start, link.end)
            for part, place in zip(parts, places.trail(link.target), strict=False):
                for was, title in reworded:
                    spelt = was.start <= place < was.body_start and _spelt_like(
                        part[0], was.title, title, link
                    )
                    if spelt:
                        yield other.id, Passage(part.start(), part[0], spelt)


def _spelt_like(written: str, old: str, new: str, link: LinkTarget) -> str | None:
    """As Obsidian spells a heading, or as a site does. `None` for an id that the heading has besides."""
    number = "" if slug(unquote(written)) == slug(old) else "".join(re.findall(r"-\d+$", written))
    if slug(unquote(written.removesuffix(number))) != slug(old):
        return None
    return heading_name(new, link, written) + number
