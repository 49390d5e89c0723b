"""Three-way merge of prose, passage by passage."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise, product, starmap

from deskhand.text.characters import with_line_feeds
from deskhand.text.passages import Passage, apply_passages, changed_passages

_MOST_PASSAGES_TO_SEPARATE = 4
_LONGEST_SLIDE = 1_000
_FIRST_CJK = "\u2e80"


@dataclass(frozen=True)
class Conflict:
    """A passage that both sides changed. `start` is its place in the base text."""

    start: int
    base: str
    current: str
    incoming: str


@dataclass(frozen=True)
class Merged:
    text: str
    conflicts: list[Conflict]


@dataclass
class _Cluster:
    """Passages of the two sides that overlap or touch."""

    start: int
    end: int
    current: list[Passage] = field(default_factory=list)
    incoming: list[Passage] = field(default_factory=list)


def merge(base: str, current: str, incoming: str) -> Merged:
    """Carry the changes that lead from `base` to `incoming` over into `current`.

    Where both sides changed a passage in different ways, `current` keeps its words and the
    passage is listed under `conflicts`. No word is ever made up from parts of two.
    """
    if current in (base, incoming):
        return Merged(incoming, [])
    if incoming == base:
        return Merged(current, [])
    old, *endings = map(_sole_ending, (base, current, incoming))
    if old and (new := next((each for each in endings if each and each != old), None)):
        # Git or an editor has converted the file, which rewords nothing.
        sides = (with_line_feeds(side).replace("\n", old) for side in (current, incoming))
        merged = _merge_passages(base, *sides)
        return Merged(merged.text.replace(old, new), merged.conflicts)
    return _merge_passages(base, current, incoming)


def _sole_ending(text: str) -> str | None:
    feeds, returns = text.count("\n"), text.count("\r")
    if feeds and not returns:
        return "\n"
    return "\r\n" if feeds and feeds == returns == text.count("\r\n") else None


def _merge_passages(base: str, current: str, incoming: str) -> Merged:
    taken: list[Passage] = []
    conflicts = []
    for cluster in _clusters(base, changed_passages(base, current), changed_passages(base, incoming)):
        ours = apply_passages(base, cluster.current, cluster.start, cluster.end)
        theirs = apply_passages(base, cluster.incoming, cluster.start, cluster.end)
        if not cluster.current:
            taken += cluster.incoming
        elif not cluster.incoming or ours == theirs:
            taken += cluster.current
        elif separated := _separate(base, cluster):
            taken += separated
        else:
            taken += cluster.current
            conflicts.append(_conflict(base, cluster))
    return Merged(apply_passages(base, taken), conflicts)


def _conflict(base: str, cluster: _Cluster) -> Conflict:
    start = min(cluster.current[0].start, cluster.incoming[0].start)
    end = max(cluster.current[-1].end, cluster.incoming[-1].end)
    sides = (apply_passages(base, side, start, end) for side in (cluster.current, cluster.incoming))
    return Conflict(start, base[start:end], *sides)


def _clusters(base: str, current: list[Passage], incoming: list[Passage]) -> Iterator[_Cluster]:
    reaches = []
    for is_incoming, side in enumerate((current, incoming)):
        for passage in side:
            left, right = _slack(base, passage, through=bool)
            reaches.append((passage.start - left, passage.end + right, is_incoming, passage))
    cluster = None
    for start, end, is_incoming, passage in sorted(reaches):
        if cluster and start > cluster.end:
            yield _in_order(cluster)
            cluster = None
        cluster = cluster or _Cluster(start, end)
        cluster.end = max(cluster.end, end)
        (cluster.incoming if is_incoming else cluster.current).append(passage)
    if cluster:
        yield _in_order(cluster)


def _in_order(cluster: _Cluster) -> _Cluster:
    return _Cluster(cluster.start, cluster.end, sorted(cluster.current), sorted(cluster.incoming))


def _slack(base: str, passage: Passage, *, through: Callable[[str], bool]) -> tuple[int, int]:
    """How far a pure insertion or deletion can move left and right and still give the same text.

    Adding " B." after "A." is also adding "B. " before "C.". The diff picks one by chance,
    and that chance must not decide whether two changes meet.
    """
    if passage.old and passage.new:
        return 0, 0
    moved = passage.old or passage.new

    def distance(neighbours: str, repeated: str) -> int:
        for index, character in enumerate(neighbours):
            if character != repeated[index % len(repeated)] or not through(character):
                return index
        return len(neighbours)

    before = base[max(0, passage.start - _LONGEST_SLIDE) : passage.start]
    after = base[passage.end : passage.end + _LONGEST_SLIDE]
    return distance(before[::-1], moved[::-1]), distance(after, moved)


def _placements(base: str, passage: Passage) -> list[Passage]:
    slacks = (_slack(base, passage, through=kind) for kind in (_is_no_letter, str.isspace))
    moved = passage.old or passage.new
    placements = [passage]
    for shift in dict.fromkeys(shift for left, right in slacks for shift in (-left, right) if shift):
        turned = moved[shift % len(moved) :] + moved[: shift % len(moved)]
        placements.append(Passage(passage.start + shift, passage.old and turned, passage.new and turned))
    return placements


def _is_no_letter(character: str) -> bool:
    return not character.isalnum()


def _separate(base: str, cluster: _Cluster) -> list[Passage] | None:
    """Both sides' passages, if they can be placed so that none touches another."""
    passages = cluster.current + cluster.incoming
    if len(passages) > _MOST_PASSAGES_TO_SEPARATE:
        return None
    if any(_compete(*pair) for pair in product(cluster.current, cluster.incoming)):
        return None
    for placement in product(*(_placements(base, passage) for passage in passages)):
        ordered = sorted(placement)
        if all(starmap(_apart, pairwise(ordered))) and not _runs_words_together(base, ordered):
            return ordered
    return None


def _apart(first: Passage, second: Passage) -> bool:
    """Neighbours are apart too, if one of them brings its own space or full stop to where they meet."""
    if first.end != second.start:
        return first.end < second.start
    ends = [text[-1] for text in (first.old, first.new) if text]
    starts = [text[0] for text in (second.old, second.new) if text]
    return all(end.isspace() or end in "。！？" for end in ends) or all(map(str.isspace, starts))


def _runs_words_together(base: str, passages: list[Passage]) -> bool:
    pieces, at = [], max(0, passages[0].start - 1)
    for passage in passages:
        pieces += [base[at : passage.start], passage.new]
        at = passage.end
    meetings = (left[-1] + right[0] for left, right in pairwise(filter(None, [*pieces, base[at : at + 1]])))
    return any(pair.isalnum() and max(pair) < _FIRST_CJK for pair in meetings)


def _compete(first: Passage, second: Passage) -> bool:
    """Whether taking both could say a thing twice, or in an order that nobody chose."""
    if not (first.old or second.old):
        return True
    return any(
        not one.old and one.new.strip() and one.new.strip() in other.new
        for one, other in ((first, second), (second, first))
    )
