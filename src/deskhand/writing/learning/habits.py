"""Finding the corrections that the writer keeps making."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from deskhand.text.characters import has_cjk
from deskhand.text.folding import search_key
from deskhand.toolkit import Transaction
from deskhand.writing.authorship.keeping import KeptFigure, from_trace
from deskhand.writing.authorship.selection import drafts_among, touched_by_agents
from deskhand.writing.authorship.trace import AuthorshipTrace
from deskhand.writing.learning.corrections import Correction, corrections_in, units_of

MIN_SENTENCES = 3
MIN_DRAFTS = 2

_ENDING = re.compile(r"(?<=[a-z]{2})(?:ing|ed|es|e|s)$")
_GRAMMAR = frozenset(
    units_of(
        "a an the and or but of to in on at by for with from as is are was were be it its this that these "
        "i we you he she they my our your his her their has have had not "
        "的了是在和与我你他她它们这那一个也就都"
    )
)
_JOINING_WORD = re.compile(r" (?:to|that|of)\b")


class CorrectedDraft(NamedTuple):
    id: str
    title: str
    genre: str | None


class Case(NamedTuple):
    draft: CorrectedDraft
    correction: Correction


@dataclass(frozen=True)
class Habit:
    id: str
    """Follows from the words alone, so that it stays the same as evidence comes and goes."""
    cases: list[Case]
    """One for each sentence."""

    def pairs(self) -> dict[str, str]:
        """Each form that was corrected and what it became, commonest first. Blank if it was cut."""
        corrections = [case.correction for case in self.cases]
        lead, trail = _shared_context(corrections)
        spellings = Counter(_as_mid_sentence(each) for each in corrections)
        forms: dict[str, tuple[str, str]] = {}
        for old, new in sorted(spellings, key=lambda pair: (-spellings[pair], not pair[0].islower())):
            forms.setdefault(old.casefold(), (lead + old + trail, (lead + new + trail).strip()))
        return dict(forms.values())


class _Evidence(NamedTuple):
    """What one draft gives."""

    corrections: list[tuple[str, Correction]]
    """Each with its `_likeness`."""
    grammar: Counter[str]
    """How often it still has each of those words."""

    @classmethod
    def of(cls, trace: AuthorshipTrace) -> "_Evidence":
        grammar = Counter(filter(_GRAMMAR.__contains__, units_of(trace.document.text.casefold())))
        return cls([(_likeness(each), each) for each in corrections_in(trace.baseline)], grammar)

    def size(self) -> int:
        """Roughly, in characters of a draft. A kept trace takes many bytes for each, and this about one."""
        return sum(300 + len(each.before) + len(each.after) for _, each in self.corrections) // 10


_EVIDENCE = KeptFigure(from_trace(_Evidence.of), _Evidence.size)


def find_habits(tx: Transaction, decided: Collection[str]) -> list[Habit]:
    """Those with most evidence first. The `decided` are among them, and keep their evidence from others."""
    alike: defaultdict[str, list[Case]] = defaultdict(list)
    remaining: list[Counter[str]] = []
    for draft in drafts_among(tx, touched_by_agents(tx)):
        source = CorrectedDraft(draft.id, draft.title, draft.genre)
        corrections, grammar = _EVIDENCE.of(tx, draft)
        for likeness, correction in corrections:
            alike[likeness].append(Case(source, correction))
        remaining.append(grammar)
    repeated = {_id_of(likeness): cases for likeness, cases in alike.items() if is_enough(cases)}
    habits = []
    explained: defaultdict[tuple[str, str], set[int]] = defaultdict(set)
    for habit_id in sorted(repeated, key=lambda each: (each not in decided, _weakness(repeated[each]))):
        cases = [case for case in repeated[habit_id] if explained[_sentence(case)].isdisjoint(_reach(case))]
        if habit_id in decided or _is_habit(_one_a_sentence(cases), remaining):
            habits.append(Habit(habit_id, _one_a_sentence(cases)))
            for case in cases:
                explained[_sentence(case)].update(_reach(case))
    return sorted((each for each in habits if each.cases), key=lambda habit: -len(habit.cases))


def is_enough(cases: Sequence[Case]) -> bool:
    return len(cases) >= MIN_SENTENCES and len({case.draft.id for case in cases}) >= MIN_DRAFTS


def _is_habit(cases: Sequence[Case], remaining: Sequence[Counter[str]]) -> bool:
    if not is_enough(cases):
        return False
    first, whole = cases[0].correction, sum(case.correction.is_whole for case in cases)
    units = units_of(first.old.casefold())
    if _GRAMMAR.issuperset(units):
        # Any revision changes "the" here and there. It is a habit only if few are left.
        return whole >= max(MIN_SENTENCES, min(sum(each[unit] for each in remaining) for unit in units))
    is_figure = all(map(str.isdigit, units))
    return not is_figure and (whole > 0 or (bool(first.new) and len(first.old) > 1))


def _likeness(correction: Correction) -> str:
    """The same for "Utilized" to "Used" as for "utilize" to "use", and for "——" as for "—"."""
    old, new = (
        " ".join(
            _ENDING.sub("", unit) if unit[0].isalnum() else unit[0] for unit in units_of(search_key(side))
        )
        for side in (correction.old, correction.new)
    )
    if old == new:
        old, new = correction.old.casefold(), correction.new.casefold()
    return f"{old}\n{new}"


def _id_of(likeness: str) -> str:
    return f"p{hashlib.sha256(likeness.encode()).hexdigest()[:8]}"


def _weakness(cases: Sequence[Case]) -> tuple[int, int, int]:
    """Of two readings of the same changes, the one that more often stands alone wins, then the longer."""
    first = cases[0].correction
    return -sum(case.correction.is_whole for case in cases), -len(cases), -len(first.old + first.new)


def _sentence(case: Case) -> tuple[str, str]:
    return case.draft.id, case.correction.before


def _reach(case: Case) -> range:
    return range(*case.correction.place)


def _one_a_sentence(cases: Iterable[Case]) -> list[Case]:
    """A sentence that was copied, to wherever, counts once."""
    first: dict[str, Case] = {}
    for case in cases:
        first.setdefault("".join(filter(str.isalnum, search_key(case.correction.before))), case)
    return list(first.values())


def _as_mid_sentence(correction: Correction) -> tuple[str, str]:
    old, new = correction.old, correction.new
    if correction.opens_sentence and old.casefold() != new.casefold():
        old, new = (side.lower() if side == side.capitalize() else side for side in (old, new))
    return old, new


def _shared_context(corrections: Sequence[Correction]) -> tuple[str, str]:
    """What always stood before or after a change that is only part of a word or an idiom.

    使用 to 用 cuts just 使, and "in order to" to "to" just "in order".
    """
    old = corrections[0].old
    leads = {each.before[: each.place.start][-1:] for each in corrections}
    trails = [each.before[each.place.end :] for each in corrections]
    if len(old) == 1 and old.isalpha() and has_cjk(old):
        if len(nexts := {trail[:1] for trail in trails}) == 1 and min(nexts).isalpha():
            return "", min(nexts)
        return (min(leads), "") if len(leads) == 1 and min(leads).isalpha() else ("", "")
    joints = {found[0] if (found := _JOINING_WORD.match(trail)) else "" for trail in trails}
    return "", min(joints) if " " in old and not corrections[0].new and len(joints) == 1 else ""
