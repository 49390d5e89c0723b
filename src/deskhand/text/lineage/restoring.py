"""Making a region that nobody has touched since exactly as it was before an edit."""

from collections.abc import Iterator

from rapidfuzz.distance import Postfix, Prefix

from deskhand.text.lineage.document import Document, Splice
from deskhand.text.lineage.edit import Scene
from deskhand.text.lineage.ids import Run


def restoring(document: Document, scene: Scene) -> Splice | None:
    """`None` unless the region is there just as the edit left it."""
    old, new = scene.old.fragment, scene.new.fragment
    known = next(document.ids.places(new.ids.runs()), None)
    offset = new.ids.find(known.first) if known else 0
    start = known.start - (offset or 0) if known else 0
    end = start + len(new.text)
    if start < 0 or (scene.new.opens and start) or (scene.new.closes and end != len(document.text)):
        return None
    if document.cut(start, end) != new:
        return None
    head = Prefix.similarity(old.text, new.text)
    head = _shared(old.ids.runs(0, head), new.ids.runs(0, head))
    tail = Postfix.similarity(old.text[head:], new.text[head:])
    if old.cut(len(old.text) - tail) != new.cut(len(new.text) - tail):
        ends = (
            [Run(-first - size, size) for first, size in side.ids.runs(len(side.text) - tail)][::-1]
            for side in (old, new)
        )
        tail = _shared(*map(iter, ends))
    return Splice(start + head, end - tail, old.cut(head, len(old.text) - tail))


def _shared(one: Iterator[Run], other: Iterator[Run]) -> int:
    """How many ids the two begin with alike."""
    count = 0
    for left, right in zip(one, other, strict=False):
        if left != right:
            return count + (min(left.size, right.size) if left.first == right.first else 0)
        count += left.size
    return count
