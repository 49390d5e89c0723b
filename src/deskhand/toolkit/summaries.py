"""Saying what a transaction does, in a sentence and as a preview, from its effects alone."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from deskhand.store import Effect, Record, Table, Transaction, Verb
from deskhand.store.columns import moment_to_text
from deskhand.store.constraints import label_of
from deskhand.text.field_names import MINUTES, field_name
from deskhand.text.passages import changed_passages
from deskhand.text.short_forms import clip, counted, digest, duration_words
from deskhand.toolkit.timekeeper import Timekeeper

ADD, REMOVE, CHANGE = Verb("add", "added"), Verb("remove", "removed"), Verb("change", "changed")
ERASE = Verb("erase", "erased")

_INCIDENTAL = frozenset({"position", "occurrence", "exceptions", "follows"})
"""Quiet fields that change along with others, and are named only when nothing else did."""
_ONE_THING = re.compile(r"(\w+) an? (\w+)")
"""In a verb such as `accept a suggestion for`."""
_MAX_NAMED = 5
_MAX_PHRASED_IN_FULL = 2
_MAX_LOOKED_AT = 50
_MAX_LENGTH_IN_SENTENCE = 80
_MAX_PASSAGE_LENGTH_IN_SENTENCE = 40
_MAX_LENGTH_OF_PARTICULARS = 120


class Summarizer:
    def __init__(self, tx: Transaction, time: Timekeeper, passing: Iterable[Effect[Any]] = ()) -> None:
        """`passing` names records that came and went within the transaction, which it does not know."""
        self._tx = tx
        self._time = time
        self._passing = {(each.table.name, each.id): each.record for each in passing}

    def sentence(self, effects: Sequence[Effect[Any]], *, done: bool = True) -> str:
        """Such as `Added task “Proofs”.`, or `Add task “Proofs”.` for what is not `done` yet."""
        groups: defaultdict[tuple[Verb, str, bool], list[Effect[Any]]] = defaultdict(list)
        for effect in effects:
            if effect.table.label is None and effect.before is None:
                effect = replace(effect, before=effect.table.record())
            is_erased = (effect.table.name, effect.id) in self._tx.journal.erased
            phrase = None if is_erased else self._phrase(effect)
            verb = ERASE if is_erased else phrase[0] if phrase else _verb(effect)
            groups[verb, effect.table.noun, bool(phrase)].append(effect)
        text = "; ".join(self._clause(*kind, alike, done) for kind, alike in groups.items())
        return f"{text[0].upper()}{text[1:]}." if text else ""

    def preview(self, effects: Sequence[Effect[Any]]) -> list[dict[str, Any]]:
        return [self._preview(effect) for effect in effects]

    def fingerprint(self, effects: Sequence[Effect[Any]]) -> str:
        """The same for two runs that do the same, whatever ids they draw and whenever they run."""
        facts = []
        for effect in effects:
            fields = [name for name in effect.changed_fields if name not in effect.table.quiet]
            values = {name: _exact_change(effect, name) for name in fields}
            facts.append([effect.table.name, effect.id, self.label(effect.table, effect.record), values])
        text = json.dumps(facts).replace(moment_to_text(self._tx.now), "now")
        fresh = {
            json.dumps(effect.id): f'"new {at}"' for at, effect in enumerate(effects) if not effect.before
        }
        for fresh_id, placeholder in fresh.items():
            text = text.replace(fresh_id, placeholder)
        return digest(text)

    def label(self, table: Table[Any], record: Record) -> str:
        name = table.label or "id"
        if name in table.links and (key := (table.links[name], getattr(record, name))) in self._passing:
            target = self._tx.tables[key[0]]
            if not self._tx.last_known(target, key[1]):
                return self.label(target, self._passing[key])
        return clip(" ".join(label_of(self._tx, table, record).split()), _MAX_LENGTH_IN_SENTENCE)

    def _phrase(self, effect: Effect[Any]) -> tuple[Verb, str] | None:
        phrase = effect.table.phrase
        return phrase(self._tx, effect.before, effect.after) if phrase else None

    def _tail(self, verb: Verb, is_phrased: bool, effect: Effect[Any]) -> str:
        """What follows a record's name."""
        if is_phrased and (phrase := self._phrase(effect)):
            return phrase[1]
        return self._particulars(effect) if verb is CHANGE else ""

    def _clause(
        self, verb: Verb, noun: str, is_phrased: bool, effects: Sequence[Effect[Any]], done: bool
    ) -> str:
        if verb is ERASE and done:  # This sentence is journaled, and must not bring the names back.
            return f"{verb.past} {counted(len(effects), noun)}"
        if effects[0].table.label is None:
            return f"{verb.past if done else verb.plain} the {noun}{self._particulars(effects[0])}"
        are_many = len(effects) > _MAX_PHRASED_IN_FULL
        said = self._mentions(verb, is_phrased, effects, is_brief=is_phrased and are_many)
        # Such as the links that a move rewrites, which would bury the move itself.
        is_long = are_many and sum(len(tail) for _, tail in said) > _MAX_LENGTH_OF_PARTICULARS
        if done and is_long and any(map(_changes_prose, effects)):
            said = self._mentions(verb, is_phrased, effects, is_brief=True)
        action, is_counted = verb.past if done else verb.plain, False
        if effects[1:] and (thing := _ONE_THING.match(action)):
            action = f"{thing[1]} {counted(len(effects), thing[2])}{action[thing.end() :]}"
            is_counted = len(effects) == max(said.values())
        named = [
            f"“{name}”{tail}" + (f" ({counted(count, noun)})" if count > 1 and not is_counted else "")
            for (name, tail), count in said.items()
        ]
        rest = f" and {len(effects) - said.total():,} more" if len(effects) > said.total() else ""
        what = "" if is_phrased else f"{noun} " if len(effects) == 1 else f"{counted(len(effects), noun)}: "
        return f"{action} {what}{', '.join(named)}{rest}"

    def _mentions(
        self, verb: Verb, is_phrased: bool, effects: Sequence[Effect[Any]], *, is_brief: bool
    ) -> Counter[tuple[str, str]]:
        """The first few names, each with what follows it."""
        said: Counter[tuple[str, str]] = Counter()
        for each in effects[:_MAX_LOOKED_AT]:
            tail = "" if is_brief else self._tail(verb, is_phrased, each)
            mention = self.label(each.table, each.record), tail
            if mention in said or len(said) < _MAX_NAMED:
                said[mention] += 1
        return said

    def _particulars(self, effect: Effect[Any]) -> str:
        parts = []
        incidental = _INCIDENTAL.intersection(effect.table.quiet)
        names = [each for each in effect.changed_fields if each not in incidental]
        for name in names or effect.changed_fields:
            said = field_name(name)
            if name in effect.table.prose:
                parts.append(f"{said}: {_passages_in_brief(_exact_change(effect, name))}")
            elif name in effect.table.quiet:
                parts.append(said)
            else:
                before, after = (
                    self._words(effect.table, each, name) for each in (effect.before, effect.after)
                )
                parts.append(f"{said}: {before} → {after}")
        return f" ({', '.join(parts)})"

    def _words(self, table: Table[Any], record: Record | None, name: str) -> str:
        value = getattr(record, name)
        if isinstance(value, date):
            return self._time.words(self._tx, value)
        if isinstance(value, bool):
            return "yes" if value else "no"
        if value in (None, "", ()):
            return "none"
        if isinstance(value, int) and name.endswith(MINUTES):
            return duration_words(value)
        if table.columns[name].choices:
            return str(value).replace("_", " ")
        if name in table.links and (table.links[name], value) in self._tx.journal.erased:
            return "erased"
        shown = self._shown(table, record, name)
        text = ", ".join(map(str, shown)) if isinstance(shown, list) else str(shown)
        return clip(" ".join(text.split()), _MAX_LENGTH_IN_SENTENCE)

    def _shown(self, table: Table[Any], record: Record | None, name: str) -> Any:
        value = getattr(record, name, None)
        if value is not None and name in table.links:
            target = self._tx.tables[table.links[name]]
            linked = self._tx.last_known(target, value)
            return self.label(target, linked) if linked else value
        if isinstance(value, date):
            return self._time.iso(self._tx, value)
        if isinstance(value, str | tuple):
            return (clip(value) if isinstance(value, str) else list(value)) or None
        return value

    def _preview(self, effect: Effect[Any]) -> dict[str, Any]:
        table = effect.table
        fields: dict[str, Any] = {}
        for name in effect.changed_fields:
            if name in table.prose and effect.before and effect.after:
                passages = _exact_change(effect, name)
                fields[name] = {
                    "passages": [{"before": clip(old), "after": clip(new)} for old, new in passages]
                }
            elif name not in table.quiet:
                sides = {
                    side: self._shown(table, getattr(effect, side), name) for side in ("before", "after")
                }
                if any(value is not None and value is not False for value in sides.values()):
                    fields[name] = {side: value for side, value in sides.items() if value is not None}
        title = self.label(table, effect.record)
        return {
            "action": _verb(effect).plain,
            "kind": table.noun,
            "id": effect.id,
            "title": title,
            "fields": fields,
        }


def _verb(effect: Effect[Any]) -> Verb:
    if effect.before is None or effect.after is None:
        adding, removing = effect.table.verbs.get("id", (ADD, REMOVE))
        return adding if effect.after else removing
    for name, (setting, clearing) in effect.table.verbs.items():
        if bool(getattr(effect.before, name)) != (is_set := bool(getattr(effect.after, name))):
            return setting if is_set else clearing
    return CHANGE


def _changes_prose(effect: Effect[Any]) -> bool:
    return any(name in effect.table.prose for name in effect.changed_fields)


def _passages_in_brief(passages: Sequence[tuple[str, str]]) -> str:
    old, new = (clip(" ".join(text.split()), _MAX_PASSAGE_LENGTH_IN_SENTENCE) for text in passages[0])
    if old == new:
        first = "spacing" if len(passages[0][0]) < _MAX_PASSAGE_LENGTH_IN_SENTENCE else f"“{old}” rewritten"
    else:
        first = f"“{old}” → “{new}”" if old and new else f"“{old or new}” {'cut' if old else 'added'}"
    return f"{first}, and {counted(len(passages) - 1, 'more passage')}" if passages[1:] else first


def _exact_change(effect: Effect[Any], name: str) -> list[Any]:
    """A field's values before and after; for prose, its passages without their places, which others shift."""
    before, after = (getattr(record, name, None) for record in (effect.before, effect.after))
    if name in effect.table.prose and effect.before and effect.after:
        return [(passage.old, passage.new) for passage in changed_passages(before or "", after or "")]
    return [effect.table.columns[name].to_json(value) for value in (before, after)]
