"""Which rules hold for a genre. Every reader of the profile goes through `resolve`."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import get_args

from deskhand.text.caches import text_cache
from deskhand.toolkit import Transaction
from deskhand.writing.profile import values
from deskhand.writing.profile.keys import BANNED, LENGTHS, SPELLINGS, folded
from deskhand.writing.profile.rules import Layer, Rule, all_rules
from deskhand.writing.profile.values import Length, Spelling

_read_spellings = text_cache(maxsize=16)(values.read_spellings)  # It compares each pair with all others.


@dataclass
class InForce:
    """A rule that holds, with what code can check of it."""

    rule: Rule
    banned: list[str] = field(default_factory=list)
    spellings: list[Spelling] = field(default_factory=list)
    length: Length | None = None
    overrode: list[Rule] = field(default_factory=list)

    @property
    def is_checked(self) -> bool:
        return bool(self.banned or self.spellings or self.length)


@dataclass(frozen=True)
class Profile:
    genre: str | None
    rules: list[InForce]
    """Strongest first."""

    def as_text(self) -> str:
        """For a model's instructions. Blank if there are no rules."""
        headings = {
            "limit": "Hard limits, which nothing overrides:",
            "genre": f"Rules for the genre {self.genre}:",
            "preference": "General preferences:",
        }
        lines = []
        for layer, heading in headings.items():
            if rules := [each for each in self.rules if each.rule.layer == layer]:
                lines += [heading, *map(_line, rules)]
        return "\n".join(lines)


def resolve(tx: Transaction, genre: str | None = None) -> Profile:
    """A limit overrides a genre's rule on the same topic, which overrides a preference.

    Lists add up instead: every layer's banned phrases hold, and its spellings unless a stronger layer
    contradicts them. Lengths under different keys all hold, unless no draft could meet both.
    """
    wanted = (None, folded(genre or ""))
    rules = [rule for rule in all_rules(tx).values() if (rule.genre and folded(rule.genre)) in wanted]
    holding: list[InForce] = []
    for rule in sorted(rules, key=lambda rule: get_args(Layer).index(rule.layer)):
        candidate = read_rule(rule)
        if candidate.spellings:
            holding += _uncontradicted(candidate, holding)
        elif winner := next((each for each in holding if _overrides(each, candidate)), None):
            winner.overrode.append(rule)
        else:
            holding.append(candidate)
    return Profile(next((rule.genre for rule in rules if rule.genre), genre), holding)


def read_rule(rule: Rule) -> InForce:
    with suppress(ValueError):  # It was saved as free text.
        if rule.topic == BANNED:
            return InForce(rule, banned=values.read_phrases(rule.value))
        if rule.topic == SPELLINGS:
            return InForce(rule, spellings=list(_read_spellings(rule.value)))
        if rule.topic in LENGTHS:
            return InForce(rule, length=values.read_length(rule.value, rule.topic))
    return InForce(rule)


def _overrides(stronger: InForce, weaker: InForce) -> bool:
    if stronger.length and weaker.length and stronger.length.rules_out(weaker.length):
        return True
    return stronger.rule.topic == weaker.rule.topic and not (stronger.banned or stronger.spellings)


def _uncontradicted(candidate: InForce, holding: list[InForce]) -> list[InForce]:
    """What is left of a list of spellings, if anything, once stronger lists have had their say."""
    pairs = candidate.spellings
    for stronger in holding:
        lost = [pair for pair in pairs if any(values.contradicts(each, pair) for each in stronger.spellings)]
        if lost:
            stronger.overrode.append(replace(candidate.rule, value=values.write_spellings(lost)))
            pairs = [pair for pair in pairs if pair not in lost]
    rule = replace(candidate.rule, value=values.write_spellings(pairs))
    return [InForce(rule, spellings=pairs)] if pairs else []


def _line(each: InForce) -> str:
    if each.banned:
        return f"- Never write: {each.rule.value}"
    if each.spellings:
        return f"- Write what follows each arrow, not what precedes it: {each.rule.value}"
    return f"- {each.rule.key}: {each.length or each.rule.value}".replace("\n", "\n  ")
