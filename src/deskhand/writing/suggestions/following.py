"""Finding a suggestion's passage in a text that has changed since."""

from collections.abc import Sequence
from functools import cache

from deskhand.text.outline import sections_of
from deskhand.text.passages import Passage, changed_passages
from deskhand.toolkit import Transaction
from deskhand.writing.drafts import Draft
from deskhand.writing.matching import line_end, line_ending, line_start, with_endings
from deskhand.writing.past import text_of_version
from deskhand.writing.sections import append_to, sections_named
from deskhand.writing.suggestions.tables import Suggestion


class Follower:
    """Places suggestions in one draft as it is now."""

    def __init__(self, tx: Transaction, draft: Draft) -> None:
        self.draft = draft
        self._base = cache(lambda version: text_of_version(tx, draft, version))
        self._changes = cache(lambda version: changed_passages(self._base(version), draft.text))

    def passage_for(self, suggestion: Suggestion, new: str) -> Passage | None:
        """What accepting it with this wording would do. `None` if it is stale."""
        text = self.draft.text
        if suggestion.appends:
            if suggestion.section is None:
                return append_to(text, new)
            sections = sections_named(text, suggestion.section, sections_of(text))
            return append_to(text, new, sections[0]) if len(sections) == 1 else None
        passage = Passage(suggestion.start, suggestion.old, new)
        start = _shifted(passage, self._changes(suggestion.base_version), text)
        if start is None:
            start = _moved(passage, self._base(suggestion.base_version), text)
        if start is None:
            return None
        worded = new if new == suggestion.new else with_endings(new, line_ending(text, start))
        return Passage(start, suggestion.old, worded)


def _shifted(passage: Passage, changes: Sequence[Passage], text: str) -> int | None:
    """Where the passage is, if the changes only pushed it along."""
    before = [each for each in changes if each.end <= passage.start]
    inside = [each for each in changes if each.end > passage.start and each.start < passage.end]
    if any(each.old and each.new for each in inside):
        return None
    # Words added next to it that begin as it does ("The sun rose. The cold day") may be diffed as inside it.
    places = (passage.start + _growth(before), passage.start + _growth([*before, *inside]))
    is_anchored = bool(passage.old) or not inside
    return next((at for at in places if is_anchored and at >= 0 and text.startswith(passage.old, at)), None)


def _moved(passage: Passage, base: str, text: str) -> int | None:
    """Where the passage is, if its lines were cut and pasted whole."""
    start = line_start(base, passage.start)
    lines = base[start : line_end(base, max(passage.end - 1, passage.start))].rstrip("\r")
    if not lines.strip() or base.count(lines) != 1 or text.count(lines) != 1:
        return None
    found = text.index(lines)
    is_whole = line_start(text, found) == found and line_end(text, found + len(lines)) == found + len(lines)
    place = found + passage.start - start
    return place if is_whole and text.startswith(passage.old, place) else None


def _growth(changes: Sequence[Passage]) -> int:
    return sum(len(each.new) - len(each.old) for each in changes)
