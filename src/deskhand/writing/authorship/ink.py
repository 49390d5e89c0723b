"""Following each character of a draft back to whoever first wrote it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from rapidfuzz import fuzz, process

from deskhand.text.front_matter import split_front_matter
from deskhand.text.passages import Passage, apply_passages, changed_passages, invert_passages
from deskhand.writing.authorship.spans import Span, commonest, runs_in, sentences_touching, words_in
from deskhand.writing.authorship.steps import Step

_ALIKE = 75
_MOST_COMPARED = 500


class Hand(NamedTuple):
    actor: str
    day: date


class Ink:
    """A text, and a mask whose marks stand for the hands that wrote it."""

    def __init__(self) -> None:
        self.text = ""
        self.mask = ""
        self.hands: dict[str, Hand] = {}
        self._marks: dict[Hand, str] = {}
        self._past_sentences: dict[str, str] = {}
        self._removed: defaultdict[tuple[int, bool], list[tuple[str, str]]] = defaultdict(list)
        """By edit, and by whether it was being taken back: the texts that went, with their masks."""

    def take(self, step: Step, day: date) -> None:
        mark = self._marks.setdefault(Hand(step.actor, day), chr(len(self._marks)))
        self.hands[mark] = Hand(step.actor, day)
        painted = [Passage(each.start, each.old, self._mask_for(each, step, mark)) for each in step.passages]
        touched = self._remember(step)
        self.text, self.mask = step.after, apply_passages(self.mask, painted)
        self.mask = apply_passages(self.mask, self._returned_sentences(step, touched, mark))

    def passages(self) -> list[tuple[Span, str]]:
        """The text, whole, in stretches of one actor each. Mere white space goes with its neighbour."""
        found: list[tuple[Span, str]] = []
        for span, mark in runs_in(self.mask):
            actor, is_blank = self.hands[mark].actor, span.of(self.text).isspace()
            if found and (is_blank or actor == found[-1][1]):
                found[-1] = (Span(found[-1][0].start, span.end), found[-1][1])
            elif not is_blank:
                found.append((Span(span.start if found else 0, span.end), actor))
        return found

    def words(self) -> Counter[Hand]:
        """A word belongs to the hand that wrote its first letter."""
        body = Span(len(split_front_matter(self.text)[0]), len(self.text))
        marks = Counter(self.mask[word.start()] for word in words_in(self.text, body))
        return Counter({self.hands[mark]: count for mark, count in marks.items()})

    def _mask_for(self, passage: Passage, step: Step, mark: str) -> str:
        replaced = self.mask[passage.start : passage.end]
        if step.is_tidying:
            mark = commonest(replaced or self.mask[max(passage.start - 1, 0) : passage.start + 1] or mark)
        elif step.change.kind != "edit" and passage.new:
            return self._brought_back(passage.new, step) or commonest(replaced or mark) * len(passage.new)
        return mark * len(passage.new)

    def _brought_back(self, text: str, step: Step) -> str | None:
        """An undo brings back what its edit removed, and a redo what the undo did."""
        removed = self._removed[step.edit, step.change.kind == "redo"]
        for was, mask in sorted(removed, key=lambda each: each[0] != text):
            if (start := was.find(text)) >= 0:
                return mask[start : start + len(text)]
        return commonest("".join(mask for _, mask in removed)) * len(text) if removed else None

    def _remember(self, step: Step) -> list[str]:
        """Gives the sentences that the step changes or removes."""
        spans = [Span(each.start, each.end) for each in step.passages]
        gone = [(span.of(self.text), span.of(self.mask)) for span in spans if span.start < span.end]
        self._removed[step.edit, step.change.kind == "undo"] += gone
        touched = {each.of(self.text): each.of(self.mask) for each in sentences_touching(self.text, spans)}
        self._past_sentences |= touched
        return list(touched)

    def _returned_sentences(self, step: Step, touched: list[str], mark: str) -> Iterator[Passage]:
        """A sentence that was here before has been moved, restored or typed again, and is as it was."""
        spans = (Span(each.start, each.end) for each in invert_passages(step.passages))
        # Looking for near likenesses compares every pair, and only matters if the text was another's.
        is_worth_it = len(touched) <= _MOST_COMPARED and any(
            self._past_sentences[each].strip(mark) for each in touched
        )
        for span in sentences_touching(self.text, spans):
            sentence, mask = span.of(self.text), self._past_sentences.get(span.of(self.text))
            if not mask and is_worth_it and span.of(self.mask).count(mark) * 2 > len(sentence):
                mask = self._touched_up(sentence, touched, mark)
            if mask:
                yield Passage(span.start, mask, mask)

    def _touched_up(self, sentence: str, touched: list[str], mark: str) -> str | None:
        """The mask of a sentence that was moved and changed a little in one step."""
        if (match := process.extractOne(sentence, touched, scorer=fuzz.ratio, score_cutoff=_ALIKE)) is None:
            return None
        changes = (each._replace(new=mark * len(each.new)) for each in changed_passages(match[0], sentence))
        return apply_passages(self._past_sentences[match[0]], changes)
