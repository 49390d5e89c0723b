"""What is kept of a text at every write, from one reading of it."""

from functools import cached_property

from deskhand.text.caches import text_cache
from deskhand.text.counting import words_in
from deskhand.text.markdown.front_matter import split_front_matter
from deskhand.text.markdown.metadata import read_front_matter
from deskhand.text.markdown.nodes import walk
from deskhand.text.markdown.source import Source
from deskhand.text.markdown.tree import read_tree

_MAX_KEPT_SOURCE = 500_000


class Facts:
    """The prose is parsed only if something is asked that needs it."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._source: Source | None = None
        self.front = read_front_matter(split_front_matter(text)[0])

    @property
    def words(self) -> int:
        return self._of_prose[0]

    @property
    def tags(self) -> list[str]:
        """Those of the front matter, then those of the prose, without their #."""
        return [*self.front.tags, *(self._of_prose[1] if "#" in self._text else ())]

    def source(self) -> Source:
        """A check follows most saves, and need not parse the text again."""
        source = self._source or Source(self._text)
        self._source = source if len(self._text) <= _MAX_KEPT_SOURCE else None
        return source

    @cached_property
    def _of_prose(self) -> tuple[int, list[str]]:
        tree = read_tree(self.source(), has_ranges=False)
        nodes = walk(tree) if "#" in self._text else ()
        return words_in(tree), [node.text[1:] for node in nodes if node.kind == "hashtag"]


@text_cache(maxsize=2)
def facts_of(text: str) -> Facts:
    return Facts(text)
