"""All the checks, run on one text."""

from collections.abc import Iterator
from typing import NamedTuple

from deskhand.text.short_forms import counted
from deskhand.toolkit import Transaction
from deskhand.writing.checks.findings import Fault, Finding, as_findings
from deskhand.writing.checks.vault import Surroundings, links_into
from deskhand.writing.drafts import Draft, facts_of
from deskhand.writing.profile import Profile, resolve
from deskhand.writing.profile.values import Length


class CheckedText(NamedTuple):
    words: int
    findings: list[Finding]
    left_out: int
    """How many more findings there are."""


def run_checks(tx: Transaction, draft: Draft, around: Surroundings | None = None) -> CheckedText:
    """`around` is what `look_at_files` gave in the call's refresh. Without it, no file is missed."""
    from deskhand.writing.checks.faults import faults_in  # Slow to load, and few commands check a draft.
    from deskhand.writing.checks.reading import Reading

    # It may have been saved again since the refresh.
    is_read = around and around.reading.written == draft.text
    reading = around.reading if around and is_read else Reading(draft.text, (tx.owner, draft.id))
    words, profile = facts_of(draft).words, resolve(tx, draft.genre)
    faults = [
        *faults_in(reading, profile, around.files if around else {}, lambda: links_into(tx, draft)),
        *_wrong_length(words, len(reading.text.rstrip()), profile, draft.target_words),
    ]
    return CheckedText(words, *as_findings(draft.text, faults))


def _wrong_length(words: int, end: int, profile: Profile, target: int | None) -> Iterator[Fault]:
    """A draft's own target takes the place of its genre's length and of a preference, but not of a limit."""
    rules = [each for each in profile.rules if each.rule.layer == "limit" or not target]
    lengths = [(each.rule, each.length) for each in rules if each.length]
    has = f"The draft has {counted(words, 'word')}"
    for rule, length in lengths:
        if not length.allows(words):
            yield Fault("length", end, end, f"{has}, and the {rule.layer} rule is {length}.", rule.id)
            return
    if target is None or any(length.rules_out(Length.about(target)) for _, length in lengths):
        return
    if not Length.about(target).allows(words):
        off = f"{abs(words - target):,} {'over' if words > target else 'under'}"
        yield Fault("length", end, end, f"{has}, {off} its target of {target:,}.")
