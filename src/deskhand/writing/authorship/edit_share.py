"""How much of the agents' text the writer changed."""

import re
from collections.abc import Hashable

from deskhand.text.counting import word_starts_in
from deskhand.text.diffing import changed_stretches, comparable, hunks_in
from deskhand.text.markdown.front_matter import split_front_matter
from deskhand.text.parts import parts_of
from deskhand.writing.authorship.baseline import OWN, Baseline
from deskhand.writing.authorship.figures import EditShare
from deskhand.writing.authorship.rounds import Rounds

_OWN, _NOT_OWN = re.compile(f"{OWN}{OWN}*"), re.compile(f"{OWN}*+([^{OWN}]*+)")


class EditShares:
    """Those of one draft, as it changes."""

    def __init__(self, name: Hashable) -> None:
        self._name = name
        self._changed, self._overwritten = Rounds(_changed), Rounds(_overwritten)
        self._uncorrected = Rounds(_uncorrected)  # A correction leaves it as it is.

    def of(self, baseline: Baseline) -> EditShare | None:
        text, size, has_words = self._uncorrected.next()(*baseline.uncorrected())
        if not (has_words or any(each.agents_text.strip() for each in baseline.overwritten)):
            return None
        in_stretch, in_sentence = self._changed.next(), self._overwritten.next()
        changed = sum(
            in_stretch(old, new) for _, old, new in changed_stretches(text, comparable(baseline.text))
        )
        for more_changed, more_size in (in_sentence(*each) for each in baseline.overwritten):
            changed, size = changed + more_changed, size + more_size
        total = max(1, size - baseline.counted_twice)
        return EditShare(
            share=min(1.0, changed / total),
            changed_characters=changed,
            agent_characters=total,
            own_words=self._own_words(baseline) if OWN in baseline.mask else 0,
        )

    def _own_words(self, baseline: Baseline) -> int:
        before = parts_of(baseline.text, self._name).counter(word_starts_in)
        return sum(before(run.end()) - before(run.start()) for run in _OWN.finditer(baseline.mask))


def _uncorrected(text: str, mask: str) -> tuple[str, int, bool]:
    """The text as it is compared, the size of the agents' passages, and whether they say anything."""
    agents = [text[slice(*run.span(1))] for run in _NOT_OWN.finditer(mask, len(split_front_matter(text)[0]))]
    return comparable(text), _size(*agents), any(map(str.strip, agents))


def _overwritten(before: str, after: str, agents_text: str) -> tuple[int, int]:
    stretches = changed_stretches(comparable(before), comparable(after))
    return sum(_changed(old, new) for _, old, new in stretches), _size(agents_text)


def _changed(old: str, new: str) -> int:
    return sum(max(len(hunk.old), len(hunk.new)) for hunk in hunks_in(old, new)[0])


def _size(*passages: str) -> int:
    # A space keeps each apart, and one that begins with a rule from being read as front matter.
    return len(comparable(" ".join(["", *passages]))) - len(passages)
