"""Links, unique fields and guards, checked on the state that a transaction leaves.

They are checked here and not by the database, so that a call may pass through a state that breaks them
(two records swapping names), and so that undo learns which record to keep instead of failing whole.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache, partial
from typing import Any, NamedTuple, cast

from deskhand.store.effects import Effect
from deskhand.store.errors import Misuse, Refusal
from deskhand.store.messages import Message
from deskhand.store.plugins.stand_ins import StandIn
from deskhand.store.read_transaction import ReadTransaction
from deskhand.store.table import Record, Table

_LEAVE_IT = Message(agent="Leave it to the person.")

_Exists = Callable[[Table[Any], str], bool]


class Violation(NamedTuple):
    effect: Effect[Any]
    fields: Collection[str]
    refusal: Refusal
    because_of: Record | None = None


def violations(tx: ReadTransaction, effects: Iterable[Effect[Any]]) -> list[Violation]:
    effects = list(effects)
    # A rule holds among all records, whichever of them the caller can see.
    with tx.unrestricted():
        exists: _Exists = partial(_exists, tx)
        if len(effects) > 1:  # Thousands of new records may link to the same few.
            exists = cache(exists)
        broken = [violation for effect in effects for violation in _broken_by(tx, effect, exists)]
    if not tx.for_agent:
        return broken
    unseen = (each for effect in effects for each in _links_to_hidden(tx, effect))
    return [*_made_hidden(tx, effects), *unseen, *(_without_hidden(tx, each) for each in broken)]


def needing_plugins(effects: Iterable[Effect[Any]]) -> Iterator[Violation]:
    """What an undo leaves alone while a plugin is not loaded."""
    for effect in effects:
        if isinstance(effect.table, StandIn) and effect.changed_fields:
            yield Violation(effect, effect.changed_fields if effect.after else [], effect.table.refusal())


def would_be_hidden(table: Table[Any]) -> Refusal:
    return Refusal("forbidden", f"The {table.noun} would be out of agents' reach.", _LEAVE_IT)


def label_of(tx: ReadTransaction, table: Table[Any], record: Record) -> str:
    """What a reader calls this record."""
    name = table.label or "id"
    value = getattr(record, name)
    if name in table.links and value:
        target = tx.tables[table.links[name]]
        if linked := tx.last_known(target, value):
            return label_of(tx, target, linked)
    return str(value).replace("_", " ") if table.label_is_key else str(value or "")


def _broken_by(tx: ReadTransaction, effect: Effect[Any], exists: _Exists) -> Iterator[Violation]:
    changed = set(effect.changed_fields)
    if effect.after is not None:
        yield from _dangling_links(tx, effect, changed, exists)
        yield from _duplicates(tx, effect, changed)
        yield from _broken_guards(tx, effect, changed)
    elif changed:
        yield from _still_linked(tx, effect)


def _made_hidden(tx: ReadTransaction, effects: Iterable[Effect[Any]]) -> Iterator[Violation]:
    """An agent could not take back a change to a record that it no longer sees."""
    for effect in (each for each in effects if each.table.agents_see and each.after):
        fields = [name for name in effect.changed_fields if name not in effect.table.prose]
        if fields and not tx.count(effect.table, id=effect.id):
            yield Violation(effect, fields, would_be_hidden(effect.table))


def _links_to_hidden(tx: ReadTransaction, effect: Effect[Any]) -> Iterator[Violation]:
    """A record that another cannot exist without is refused alike whether it is hidden or unknown."""
    needed = {name for name, target in effect.table.required_links.items() if tx.tables[target].agents_see}
    if needed and effect.after:
        yield from _dangling_links(
            tx, effect, needed.intersection(effect.changed_fields), partial(_exists, tx)
        )


def _without_hidden(tx: ReadTransaction, violation: Violation) -> Violation:
    other = violation.because_of
    if other and any(tx.hides(each, other.id) for each in tx.tables.values() if each.record is type(other)):
        refusal = Refusal("conflict", "Something out of agents' reach is in the way.", _LEAVE_IT)
        return violation._replace(refusal=refusal, because_of=None)
    return violation


def _dangling_links(
    tx: ReadTransaction, effect: Effect[Any], changed: set[str], exists: _Exists
) -> Iterator[Violation]:
    for name, target_name in effect.table.links.items():
        target, value = tx.tables[target_name], getattr(effect.after, name)
        if name in changed and value is not None and not exists(target, value):
            problem = Message(
                agent=f"Its {name}, the {target.noun} {value}, does not exist.",
                person=f"Its {target.noun} does not exist.",
            )
            yield Violation(effect, [name], Refusal("not_found", problem, "Name one that does.", field=name))


def _exists(tx: ReadTransaction, table: Table[Any], record_id: str) -> bool:
    """A long text is not read again for each of a thousand records that link to it."""
    return bool(tx.count(table, id=record_id) if table.prose else tx.get(table, record_id))


def _still_linked(tx: ReadTransaction, effect: Effect[Any]) -> Iterator[Violation]:
    for table in tx.tables.values():
        for name, target in table.links.items():
            linking: dict[str, Any] = {name: effect.id}
            if target == effect.table.name and tx.count(table, **linking):
                (user,) = tx.find(table, limit=1, **linking)
                problem = f"The {table.noun} “{label_of(tx, table, user)}” depends on it."
                yield Violation(effect, [], Refusal("conflict", problem, "Remove that first."), user)
                return


def _duplicates(tx: ReadTransaction, effect: Effect[Any], changed: set[str]) -> Iterator[Violation]:
    table = effect.table

    def values(record: Record, names: Iterable[str]) -> dict[str, Any]:
        return {n: table.derived[n](record) if n in table.derived else getattr(record, n) for n in names}

    for names in table.unique:
        key = values(effect.record, names)
        if None in key.values() or (effect.before and values(effect.before, names) == key):
            continue
        if tx.count(table, **key) > 1:
            others = tx.find(table, table.c.id != effect.id, limit=1, **key)
            refusal = _taken(tx, table, names, others[0])
            yield Violation(effect, _sources(effect, names, changed), refusal, others[0])


def _taken(tx: ReadTransaction, table: Table[Any], names: Collection[str], other: Record) -> Refusal:
    holder = f"The {table.noun} “{label_of(tx, table, other)}”"
    # A derived column is a form of the name, and means nothing to a reader.
    if any(name in table.derived for name in names):
        return Refusal("conflict", f"{holder} exists already.", "Choose another name.", id=other.id)
    return Refusal("conflict", f"{holder} has the same {' and '.join(names)}.", "Give another.", id=other.id)


def _sources(effect: Effect[Any], names: Iterable[str], changed: set[str]) -> list[str]:
    """The changed fields behind these columns, some of which may be derived."""
    if effect.before is None:
        return list(changed)
    sources = [name for name in names if name in changed]
    for derive in (effect.table.derived[name] for name in names if name in effect.table.derived):
        for name in changed:
            without = effect.table.record(**vars(effect.after) | {name: getattr(effect.before, name)})
            if derive(without) != derive(effect.after):
                sources.append(name)
    return sources or list(changed)


def _broken_guards(tx: ReadTransaction, effect: Effect[Any], changed: set[str]) -> Iterator[Violation]:
    for guard in effect.table.guards:
        if changed.intersection(guard.fields):
            try:
                answer = cast("Callable[..., object]", guard.check)(tx, effect.after)
            except Refusal as refusal:
                yield Violation(effect, guard.fields, refusal)
            else:
                # Otherwise a guard written as a predicate would let everything through.
                if answer is not None:
                    name = effect.table.name
                    raise Misuse(f"A guard of {name} returns a value. Have it raise a Refusal to say no.")
