"""Drawing a history from its kind and seed."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from random import Random

from benchmarks.histories import agent, person
from benchmarks.histories.changes import Change, changes_between
from benchmarks.histories.chinese import Chinese
from benchmarks.histories.english import English
from benchmarks.histories.model import Undecided, blocks_in, sentences_in, units
from benchmarks.histories.oracle import Outcome, outcomes
from benchmarks.histories.world import AGENT, PERSON, World

Act = Callable[[World], None]

WAYS = ("disk", "watched", "editor")
"""The person writes files, which Deskhand sees only when it must or after each step; or saves in the app."""
FORMS = ("list", "table", "quote", "code", "front matter")
MAX_DRAWS = 5_000


@dataclass(frozen=True)
class Kind:
    agent_acts: Sequence[Act] = agent.ACTS
    person_acts: Sequence[Act] = person.ACTS
    form: str | None = None
    """The block that the agent works in."""
    is_mixed: bool = False


def _name(by: str, act: Act) -> str:
    return f"{by}-{act.__name__.replace('_', '-')}"


_IN_A_BLOCK = [act for act in agent.ACTS if act not in (agent.add_paragraph, agent.move_section)]
KINDS = {
    **{_name(AGENT, act): Kind(agent_acts=[act]) for act in agent.ACTS},
    **{_name(PERSON, act): Kind(person_acts=[act]) for act in person.ACTS},
    **{form.replace(" ", "-"): Kind(_IN_A_BLOCK, form=form) for form in FORMS},
    "mixed": Kind(is_mixed=True),
}


@dataclass(frozen=True)
class Step:
    by: str
    name: str
    changes: dict[str, list[Change]]
    """For each draft that it changes, in the order of the saves."""
    by_block: bool


@dataclass(frozen=True)
class History:
    kind: str
    seed: int
    way: str
    language: str
    start: dict[str, str]
    steps: list[Step]
    end: dict[str, str]
    outcomes: list[Outcome]
    wordings: list[set[str]]
    """For each sentence, all that it has read as."""
    persons_words: Counter[str]
    """Those that stand at the end."""


def generate(
    kind: str, seed: int, languages: Sequence[type] = (English, English, English, Chinese)
) -> History:
    """Seeds take the ways and the languages in turn, so twelve in a row cover every pair."""
    chance = Random(f"{kind} {seed}")
    language = _load(languages[seed % len(languages)])
    for _ in range(MAX_DRAWS):
        try:
            return _draw(kind, seed, chance, language)
        except Undecided:
            continue
    raise RuntimeError(f"No history of the kind {kind} could be drawn from the seed {seed}.")


@cache
def _load(language: type) -> English | Chinese:
    return language()


def _draw(name: str, seed: int, chance: Random, language: English | Chinese) -> History:
    kind = KINDS[name]
    forms = [form for form in FORMS if form == kind.form or (kind.is_mixed and chance.random() < 0.25)]
    world = World(chance, language, forms)
    world.only_form = kind.form
    turns = [AGENT, PERSON]
    if kind.is_mixed:
        turns = [AGENT, *chance.choices((AGENT, PERSON), (1, 2), k=chance.randint(6, 14)), PERSON]
    acts = {AGENT: kind.agent_acts, PERSON: kind.person_acts}
    first_acts = [chance.choice(acts[by]) for by in turns]
    is_straight = person.curl_quotes in first_acts
    width = chance.choice(language.widths) if person.wrap in first_acts and chance.random() < 0.4 else None
    for draft in world.drafts:
        draft.is_curly, draft.width = not is_straight, width

    start, steps, wordings = _texts(world), [], defaultdict(set)
    for by, act in zip(turns, first_acts, strict=True):
        _note_wordings(world, wordings)
        world, step = _first_decided(world, by, [act, *chance.choices(acts[by], k=8 * kind.is_mixed)])
        steps.append(step)
    _note_wordings(world, wordings)
    right = outcomes(world.drafts, world.edits)
    if is_straight:
        _require_quotes_to_follow(world, right[0])
    standing = (word for each in sentences_in(blocks_in(world.drafts)) for word in each.words)
    words = Counter(unit for word in standing if word.by == PERSON for unit in units(word.text))
    way = WAYS[seed % len(WAYS)]
    return History(
        name, seed, way, language.name, start, steps, _texts(world), right, [*wordings.values()], words
    )


def _first_decided(world: World, by: str, acts: list[Act]) -> tuple[World, Step]:
    """In a long run one step is drawn again, not the whole, which would favour the runs that try least."""
    for act in acts[:-1]:
        with suppress(Undecided):
            trial = world.copy()
            step = _step(trial, by, act)
            outcomes(trial.drafts, trial.edits)
            return trial, step
    return world, _step(world, by, acts[-1])


def _step(world: World, by: str, act: Act) -> Step:
    before = {draft.name: draft.pieces() for draft in world.drafts}
    world.moved = []
    act(world)
    moved = {word.id for sentence in world.moved for word in sentence.words}
    for block in blocks_in(world.drafts):
        if set(block.sentences) <= set(world.moved):
            moved.update(block.fence_ids)
    changes = [
        (draft.name, found)
        for draft in world.drafts
        if (found := changes_between(before.get(draft.name, []), draft.pieces(), moved))
    ]
    if not changes:
        raise Undecided
    world.chance.shuffle(changes)  # Text that goes to another draft may be saved there first, or last.
    return Step(by, _name(by, act), dict(changes), by_block=not moved and world.chance.random() < 0.5)


def _texts(world: World) -> dict[str, str]:
    return {draft.name: draft.text for draft in world.drafts}


def _note_wordings(world: World, wordings: dict[int, set[str]]) -> None:
    for sentence in sentences_in(blocks_in(world.drafts)):
        wordings[sentence.id].add(sentence.text)


def _require_quotes_to_follow(world: World, outcome: Outcome) -> None:
    """What comes back can take the style of the quotes around it only if there are some."""
    for now, then in zip(world.drafts, outcome.drafts, strict=True):
        for marks in ({"“", "”"}, {"‘", "’"}):
            if marks & set(then.text) and not marks & set(now.text):
                raise Undecided
