"""Making the quotes of revived words curly or straight, if those around them have been made so since."""

import re
from collections.abc import Iterator
from functools import cached_property

from deskhand.text.characters import has_cjk
from deskhand.text.lineage.document import Fragment, Splice, TrackedText
from deskhand.text.lineage.ids import Ids
from deskhand.text.lineage.sentences import REACH, line_start

_KINDS = ('"“”', "'‘’")
"""Each as straight, opening and closing."""
_MARKS = [re.compile(f"[{kind}]") for kind in _KINDS]

QuoteStyle = tuple[bool | None, ...]
"""For double quotes and single ones: whether they are curly, or `None` if there are none."""


def quote_style(text: str) -> QuoteStyle:
    """Straight ones prove little, since code keeps them."""
    return tuple(
        closing in text or (False if straight in text else None)
        for straight, _, closing in map(tuple, _KINDS)
    )


class Requoting:
    def __init__(self, document: TrackedText, then: Fragment, style: QuoteStyle) -> None:
        """`then` is the text around the edit as the edit left it, and `style` that of the whole."""
        self._document = document
        self._then = then
        self._style_then = style

    def splices(self, revived: Ids) -> Iterator[Splice]:
        document, text = self._document, self._document.text
        for (near, _), span in document.spliced_spans():
            for kind, marks in enumerate(_KINDS):
                found = (each.start() for each in _MARKS[kind].finditer(text, *span))
                places = [at for at in found if self._is_old(at, revived)]
                is_curly = self._new_style(near, kind) if places else None
                for at in places if is_curly is not None else ():
                    if is_curly == (text[at] == marks[0]) and not _is_code(document, at):
                        mark = marks[0] if not is_curly else marks[1] if self._opens(at, marks) else marks[2]
                        yield Splice(at, at + 1, Fragment(mark, document.ids.cut(at, at + 1)))

    def _is_old(self, at: int, revived: Ids) -> bool:
        """A mark that the edit left between two of its changes goes back with them."""
        document, identity = self._document, self._document.ids.at(at)
        was = document.base.ids.find(identity)
        return revived.find(identity) is not None or (
            was is not None and document.base.text[was] != document.text[at]
        )

    def _new_style(self, near: int, kind: int) -> bool | None:
        """Whether quotes here have been made curly or straight since. `None` if they are as they were."""
        base, straight = self._document.base, _KINDS[kind][0]
        found = _MARKS[kind].finditer(base.text, max(near - REACH, 0), near + REACH)
        nearest = sorted((each.start() for each in found), key=lambda at: abs(at - near))
        styles = set()
        for at in (each for each in nearest if not _is_code(base, each)):
            is_curly = base.text[at] != straight
            if (then := self._then.ids.find(base.ids.at(at))) is not None:
                return None if is_curly == (self._then.text[then] != straight) else is_curly
            styles.add(is_curly)
        if None in (self._style_then[kind], self._style_now[kind]):
            kind = 1 - kind  # With none of this kind to go by, the other kind tells.
        now = self._style_now[kind]
        return now if self._style_then[kind] not in (None, now) and styles <= {now} else None

    @cached_property
    def _style_now(self) -> QuoteStyle:
        return quote_style(self._document.base.text)

    def _opens(self, at: int, marks: str) -> bool:
        text = self._document.text
        if not has_cjk(text[max(at - 2, 0) : at + 3]):
            return not at or text[at - 1].isspace() or text[at - 1] in "([{—–“‘"
        # With no spaces to go by, every other one does.
        start = self._document.block_span(at, at + 1)[0]
        return not sum(text.count(mark, start, at) for mark in marks) % 2


def _is_code(document: TrackedText, at: int) -> bool:
    text = document.text
    return bool(text.count("`", line_start(text, at), at) % 2) or document.layout.is_verbatim(at)
