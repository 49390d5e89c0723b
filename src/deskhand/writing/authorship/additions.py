"""Telling the writer's new sentences from their changes to the ones that were there."""

import re
from collections.abc import Callable, Iterator, Sequence

from deskhand.text.lineage.edit import PastEdit
from deskhand.text.lineage.parts import new_of
from deskhand.text.lineage.text_set import TextSet
from deskhand.text.lineage.tracing import first_version, next_version
from deskhand.text.passages import Passage, apply_passages
from deskhand.writing.authorship.spans import Span

_FEW_WORDS = re.compile(r"[\w ,'’-]{0,30}")
_WITHIN_SENTENCE = re.compile(r"[^\W\d_],? ?\Z")
_WORD_FOLLOWS = re.compile(r"[^\W\d_]")
_BLANK_LINE = re.compile(r"\n\s*\n")


def additions(
    before: str, after: str, passages: Sequence[Passage], is_own: Callable[[Span], bool]
) -> list[Passage]:
    """The passages that take the writer's new sentences out of `after` again, each leaving white space.

    The `passages` given lead from `before` to `after`. `is_own` says whether the writer was the first to
    write a stretch of `after`.
    """
    # Pairing sentences is slow, and most corrected paragraphs can have no new one.
    if rewordings := list(_rewordings(before, passages)):
        before = apply_passages(before, rewordings)
        passages = list(_others(passages, set(rewordings)))
    if not passages:
        return []
    then = first_version(before)
    now = next_version(then, after, passages, 2)
    texts, parts = TextSet({(): now}), PastEdit.of((), 2, then, now, passages).parts
    spots = (spot for part in parts if not part.old for spot in texts.spots(new_of(part).fragment.ids))
    texts.remove([spot for spot in spots if is_own(Span(*spot.sentence[:2]))])
    return [_with_old_edge(each, before, after) for each in texts.documents[()].passages()]


def _rewordings(text: str, passages: Sequence[Passage]) -> Iterator[Passage]:
    """Those of each paragraph in which all change only a few words within a sentence."""
    paragraphs: list[list[Passage]] = []
    for each in passages:
        if not paragraphs or _BLANK_LINE.search(text, paragraphs[-1][-1].end, each.start):
            paragraphs.append([])
        paragraphs[-1].append(each)
    for paragraph in paragraphs:
        if all(
            _FEW_WORDS.fullmatch(old)
            and _FEW_WORDS.fullmatch(new)
            and (
                _WITHIN_SENTENCE.search(text, max(start - 3, 0), start)
                or (not old and _WORD_FOLLOWS.match(text, start))
            )
            for start, old, new in paragraph
        ):
            yield from paragraph


def _others(passages: Sequence[Passage], made: set[Passage]) -> Iterator[Passage]:
    """Counted in the text that those which are `made` leave."""
    growth = 0
    for each in passages:
        if each in made:
            growth += len(each.new) - len(each.old)
        else:
            yield each._replace(start=each.start + growth)


def _with_old_edge(cut: Passage, before: str, after: str) -> Passage:
    """So that making room at either end is not taken for a change."""
    if cut.end == len(after):
        return cut._replace(new=before[len(before.rstrip()) :])
    return (
        cut
        if cut.start or cut.new.strip()
        else cut._replace(new=before[: len(before) - len(before.lstrip())])
    )
