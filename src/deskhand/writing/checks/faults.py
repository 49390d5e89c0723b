"""Every check that reads a text's Markdown."""

from collections.abc import Callable, Iterator

from deskhand.text.markdown.nodes import Node, walk
from deskhand.text.markdown.prose import prose_of
from deskhand.text.markdown.searching import ProseSearch
from deskhand.text.markdown.source import Source
from deskhand.text.punctuation import half_width_marks
from deskhand.writing.checks import phrases, references
from deskhand.writing.checks.findings import Fault
from deskhand.writing.checks.reading import Reading
from deskhand.writing.checks.vault import Files
from deskhand.writing.profile import Profile


def faults_in(
    reading: Reading, profile: Profile, files: Files, incoming_links: Callable[[], list[str]]
) -> Iterator[Fault]:
    """`incoming_links` gives the targets of links from other drafts into this one."""
    yield from references.sparing_links(reading.parts.find(_in_prose, profile), reading, incoming_links)
    yield from references.broken_references(reading, files)
    yield from references.orphan_footnotes(reading)


def _in_prose(source: Source, tree: list[Node], profile: Profile) -> Iterator[Fault]:
    search = ProseSearch(prose_of(source, tree))
    # A tag would be another one if it were spelt otherwise.
    in_tags = {at for node in walk(tree) if node.kind == "hashtag" for at in range(node.start, node.end)}
    yield from phrases.banned_phrases(search, profile)
    yield from (each for each in phrases.misspellings(search, profile) if each.start not in in_tags)
    for mark in half_width_marks(source.text, search.prose):
        yield Fault("punctuation", mark.start, mark.end, f"In Chinese, write {mark.new}", None, mark.new)
    yield from phrases.placeholders(source.text, search, tree)
