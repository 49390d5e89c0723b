"""Working out a change's lineage: where each character of the new text comes from."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from deskhand.text.alignment import Gap, align
from deskhand.text.lineage.document import TrackedText
from deskhand.text.lineage.ids import NEW, IdRun, Ids, birth
from deskhand.text.lineage.matching import Matcher, SentenceMatch, Side
from deskhand.text.lineage.regions import regions_of
from deskhand.text.lineage.sentences import Layout, Sentence, Word, plain, words_in
from deskhand.text.passages import Moved, Passage, changed_passages

# In a rewritten sentence, fewer words in a row than this are there by chance.
_MIN_PHRASE = 3
_FEW_PASSAGES = 4


class Link(NamedTuple):
    """Characters of the new text that are those of an old one."""

    new: int
    old: int
    size: int


class Trace(NamedTuple):
    pieces: list[IdRun]
    cut: list[Sentence]
    """The old text's sentences that the new one lacks."""
    added: list[Sentence]
    changed: list[Sentence]
    """The new text's sentences that have an older form."""
    strays: list[Sentence]
    """The old text's sentences that stood next to a cut one in its block, and are now in other company."""


def first_version(text: str) -> TrackedText:
    """A text that is in no journal, as if the change 1 had written it."""
    return TrackedText(text, Ids([(birth(1, 0), len(text))]))


def next_version(
    last: TrackedText, text: str, passages: Sequence[Passage] | None, change: int, position: int = 0
) -> TrackedText:
    return TrackedText(text, last.ids.after(trace(last.text, text, passages).pieces, birth(change, position)))


def trace(before: str, after: str, passages: Sequence[Passage] | None = None) -> Trace:
    """`passages` say where the change lies. Without them that is guessed too."""
    if not before:
        return Trace([IdRun(NEW, len(after))] if after else [], [], Layout(after).sentences(), [], [])
    passages = changed_passages(before, after) if passages is None else passages
    olds: list[Sentence | None] = []
    news: list[Sentence | None] = []
    known, links = [], []
    old_at = new_at = 0
    for region in regions_of(Layout(before), Layout(after), passages):
        links.append(Link(new_at, old_at, region.old_span[0] - old_at))
        if region.old_span[0]:
            olds.append(None)
            news.append(None)
        known += [(old + len(olds), new + len(news)) for old, new in region.untouched]
        olds += region.old
        news += region.new
        old_at, new_at = region.old_span[1], region.new_span[1]
    if old_at < len(before):
        links.append(Link(new_at, old_at, len(before) - old_at))
        olds.append(None)
        news.append(None)
    old, new = Side(before, olds), Side(after, news)
    if len(passages) > _FEW_PASSAGES:
        # Where much has been moved, a guess at the passages can pair a lone sentence with its double.
        pairs = set(known)
        known = [(a, b) for a, b in known if (a - 1, b - 1) in pairs or (a + 1, b + 1) in pairs]
    matcher = Matcher(old, new, known)
    matcher.equal()
    matcher.reconsider_doubles()
    unequal = set(new.free())
    matcher.similar()
    changed = unequal.intersection(new.partner)
    matcher.prefer_company()
    same = new.partner.keys() - changed
    matcher.rewritten()
    for match in matcher.matches():
        if found := list(links_in(old, new, match)):
            links += found
        else:
            matcher.part(match)
    return Trace(
        pieces_of(with_gaps(sorted(links), old, new), len(after)),
        cut=[*map(old.sentence, old.free())],
        added=[*map(new.sentence, new.free())],
        changed=[new.sentence(index) for index in sorted(new.partner.keys() - same)],
        strays=[*map(old.sentence, _strays(old, new))],
    )


def _strays(old: Side, new: Side) -> Iterator[int]:
    for at, step in product(old.free(), (1, -1)):
        if _next_in_block(old, at, step) in old.partner:
            now, beyond = old.partner[at + step], _next_in_block(old, at + step, step)
            company = {
                new.partner.get(each, -1)
                for way in (1, -1)
                if (each := _next_in_block(new, now, way)) is not None
            }
            if company and beyond not in company and _next_in_block(old, at, -step) not in company:
                yield at + step


def _next_in_block(side: Side, at: int, step: int) -> int | None:
    pair = side.sentences[max(min(at, at + step), 0) : max(at, at + step) + 1]
    return at + step if len(pair) == 2 and pair[0] and pair[1] and not pair[1].parted else None


def exact_pieces(passages: Sequence[Passage], moved: Iterable[Moved], length: int) -> list[IdRun]:
    """Those of a change that wrote all that its passages put in, but for what it `moved` within the text."""
    links = [Link(each.at, each.start, each.size) for each in moved]
    old = new = 0
    for each in passages:
        links.append(Link(new, old, each.start - old))
        old, new = each.end, new + each.start - old + len(each.new)
    links.append(Link(new, old, length - new))
    return pieces_of(sorted(each for each in links if each.size), length)


def links_in(old: Side, new: Side, match: SentenceMatch) -> Iterator[Link]:
    """The words that matched sentences share."""
    was, now = [*map(old.sentence, match.old)], [*map(new.sentence, match.new)]
    old_text, new_text = old.text[was[0].start : was[-1].end], new.text[now[0].start : now[-1].end]
    if old_text == new_text or plain(old_text) == plain(new_text):
        yield Link(now[0].start, was[0].start, len(new_text))
        return
    left = [word for each in was for word in words_in(old.text, each.start, each.end)]
    right = [word for each in now for word in words_in(new.text, each.start, each.end)]
    for first, second, count in _shared_words(left, right, match.is_rewrite):
        link = Link(right[second].start, left[first].start, 0)
        for one, other in zip(left[first : first + count], right[second : second + count], strict=True):
            # A list's marker may stand where a wrapped line's margin stood, and be just as long.
            between = old.text[link.old + link.size : one.start], new.text[link.new + link.size : other.start]
            is_parted = between[0] != between[1] and between[0].split() != between[1].split()
            if is_parted or other.start - one.start != link.new - link.old:
                yield link
                link = Link(other.start, one.start, 0)
            link = Link(link.new, link.old, other.end - link.new)
        yield link


def pieces_of(links: Iterable[Link], length: int) -> list[IdRun]:
    pieces: list[IdRun] = []
    at = 0
    for new, old, size in links:
        if new > at:
            pieces.append(IdRun(NEW, new - at))
        elif pieces and pieces[-1].first != NEW and pieces[-1].first + pieces[-1].size == old:
            pieces[-1] = IdRun(pieces[-1].first, pieces[-1].size + size)
            at += size
            continue
        if size:
            pieces.append(IdRun(old, size))
        at = new + size
    return [*pieces, IdRun(NEW, length - at)] if at < length else pieces


def _shared_words(left: list[Word], right: list[Word], is_rewrite: bool) -> list[tuple[int, int, int]]:
    """Each run of shared words: its index on either side, and its length."""
    keys = [word.key for word in left], [word.key for word in right]
    gaps = _joined(align(*keys).gaps, *keys)
    is_small = all(
        max(gap.old_end - gap.old_start, gap.new_end - gap.new_start) <= _MIN_PHRASE for gap in gaps
    )
    runs, has_words = [], False
    first = second = 0
    for gap in (*gaps, Gap(len(left), len(left), len(right), len(right))):
        words = sum(word.key[0].isalnum() for word in left[first : gap.old_start])
        is_at_an_end = first == second == 0 or (gap.old_start, gap.new_start) == (len(left), len(right))
        is_chance = is_rewrite and not (is_small and len(gaps) == 1) and words < _MIN_PHRASE
        if gap.old_start > first and (not is_chance or (is_at_an_end and words != 1)):
            runs.append((first, second, gap.old_start - first))
            has_words = has_words or words > 0
        first, second = gap.old_end, gap.new_end
    return runs if has_words or not is_rewrite else []


def _joined(gaps: list[Gap], left: list[str], right: list[str]) -> list[Gap]:
    """Words that fit on either side of what was added or cut go with the longer run, and so stay together."""
    joined: list[Gap] = []
    for gap in gaps:
        last = joined[-1] if joined else Gap(0, 0, 0, 0)
        between = gap.old_start - last.old_end
        is_pure = gap.old_start == gap.old_end or gap.new_start == gap.new_end
        is_worth_it = is_pure and (joined or gap.old_end < len(left) - 1)
        if (
            is_worth_it
            and left[gap.old_end - between : gap.old_end] == right[gap.new_end - between : gap.new_end]
        ):
            joined[-1:] = [Gap(last.old_start, gap.old_end - between, last.new_start, gap.new_end - between)]
        else:
            joined.append(gap)
    return joined


def with_gaps(links: list[Link], old_side: Side, new_side: Side) -> Iterator[Link]:
    """White space and markers keep their ids along with the word before them, which keeps the runs few."""
    before, after = old_side.text, new_side.text
    old_gaps, new_gaps = _gaps(old_side), _gaps(new_side)
    old_starts = {link.old for link in links if link.size}
    for link, following in zip(links, [*(each.new for each in links[1:]), len(after)], strict=False):
        old, new = link.old + link.size, link.new + link.size
        room = 0 if old in old_starts else min(following - new, len(before) - old)
        firm = min(old_gaps.get(old, 0), new_gaps.get(new, 0))
        size = 0
        while size < room and old + size not in old_starts:
            one, other = before[old + size], after[new + size]
            if not ((one.isspace() and other.isspace()) or (size < firm and one == other)):
                break
            size += 1
        yield Link(link.new, link.old, link.size + size)


def _gaps(side: Side) -> dict[int, int]:
    """The size of the gap that follows each sentence."""
    pairs = pairwise(side.sentences)
    return {one.end: other.start - one.end for one, other in pairs if one and other}
