"""What undo must give: each kind of edit, and how it goes back in the model.

Where the rules leave a result open, this raises `Undecided`, and the history is drawn again.
"""

from collections import Counter
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import product

from benchmarks.histories.model import (
    Block,
    Draft,
    Sentence,
    Undecided,
    Word,
    block_of,
    blocks_in,
    draft_of,
    remove_sentence,
    sentences_in,
)

MAX_OPEN_MOVES = 3


@dataclass
class Outcome:
    drafts: list[Draft]
    kept: list[list[Sentence]] = field(default_factory=list)
    """The passages that stay, and must be reported."""
    wordings: list[str] = field(default_factory=list)
    """What sentences read as on the way back."""
    moved: list[Block] = field(default_factory=list)


class SentencePlace:
    """After the sentence before, wherever that now is; failing that, before the one after."""

    def __init__(self, block: Block, sentence: Sentence) -> None:
        padded = [None, *block.sentences, None]
        at = padded.index(sentence)
        self.before, self.after = padded[at - 1], padded[at + 1]

    def put(self, drafts: list[Draft], sentence: Sentence) -> None:
        for neighbour, offset in ((self.before, 1), (self.after, 0)):
            if block := block_of(drafts, neighbour):
                block.sentences.insert(block.sentences.index(neighbour) + offset, sentence)
                return
        raise Undecided


class BlockPlace:
    """After the block that stood before; failing that, before the next."""

    def __init__(self, draft: Draft, blocks: list[Block]) -> None:
        start = draft.blocks.index(blocks[0])
        sides = ((start - 1, 1), (start + len(blocks), 0))
        self.neighbours = [
            (set(block.origins), list(block.sentences), block.moves, offset)
            for at, offset in sides
            for block in draft.blocks[max(at, 0) : at + 1]
        ]

    def put(self, drafts: list[Draft], blocks: list[Block]) -> None:
        for origins, sentences, moves, offset in self.neighbours:
            heirs = [block for block in blocks_in(drafts) if origins <= block.origins]
            standing = [each for each in sentences if block_of(drafts, each)]
            if not heirs and not standing:
                continue
            heirs = [block for block in heirs if set(standing) & set(block.sentences)]
            if 2 * len(set(standing) & set(sentences_in(heirs))) <= len(standing):
                raise Undecided  # Half of the block or more now lives in others.
            draft = draft_of(drafts, heirs[0])
            at = draft.blocks.index(heirs[0])
            if heirs[1:] and (not _is_run(draft, heirs) or any(each.moves != moves for each in heirs)):
                raise Undecided  # It was split, and its parts went different ways.
            at += offset * len(heirs)
            draft.blocks[at:at] = blocks
            _require_whole_section(draft, blocks)
            return
        raise Undecided


@dataclass
class Span:
    """New words in place of old ones, between two slots."""

    old: list[Word]
    new: list[Word]
    between: tuple[int, int] | None = None


@dataclass
class Reworded:
    sentence: Sentence
    spans: list[Span]

    def undo(self, outcome: Outcome) -> None:
        if not block_of(outcome.drafts, self.sentence):
            return
        words = list(self.sentence.words)
        for span in self.spans:
            if (at := _start_of(span, words)) is None:
                if not span.old and not {word.slot for word in span.new} & {word.slot for word in words}:
                    raise Undecided  # The person took it back by hand.
                outcome.kept.append([self.sentence])
                return
            words[at : at + len(span.new)] = span.old
        self.sentence.words = words
        outcome.wordings.append(self.sentence.text)


@dataclass
class Added:
    sentence: Sentence
    words: list[Word]

    def undo(self, outcome: Outcome) -> None:
        if not block_of(outcome.drafts, self.sentence):
            return
        if self.sentence.words == self.words:
            remove_sentence(outcome.drafts, self.sentence)
        else:
            outcome.kept.append([self.sentence])


@dataclass
class RewroteBlock:
    """No sentence answers to an old one, so the rules say only what becomes of the block as a whole."""

    block: Block
    old: list[Sentence]
    new: list[list[Word]]

    def undo(self, outcome: Outcome) -> None:
        is_whole = [sentence.words for sentence in self.block.sentences] == self.new
        if not is_whole or not draft_of(outcome.drafts, self.block):
            raise Undecided
        self.block.sentences = self.old


@dataclass
class Cut:
    what: Sentence | list[Block]
    place: SentencePlace | BlockPlace

    def undo(self, outcome: Outcome) -> None:
        self.place.put(outcome.drafts, self.what)


class MovedSentence:
    def __init__(self, sentence: Sentence, place: SentencePlace) -> None:
        self.sentences, self.place, self._moves = [sentence], place, sentence.moves

    @property
    def was_moved_again(self) -> bool:
        return self.sentences[0].moves != self._moves

    def undo(self, outcome: Outcome) -> None:
        if block_of(outcome.drafts, self.sentences[0]):
            remove_sentence(outcome.drafts, self.sentences[0])
            self.place.put(outcome.drafts, self.sentences[0])


class MovedBlocks:
    def __init__(self, blocks: list[Block], place: BlockPlace) -> None:
        self.blocks, self.place, self.sentences = blocks, place, sentences_in(blocks)
        self._moves, self._reshapings = self._count_moves(), [block.reshapings for block in blocks]

    def _count_moves(self) -> int:
        """To move one of its sentences is to move a part of it on."""
        return self.blocks[0].moves + sum(sentence.moves for sentence in self.sentences)

    @property
    def was_moved_again(self) -> bool:
        return self._count_moves() != self._moves

    def undo(self, outcome: Outcome) -> None:
        draft = draft_of(outcome.drafts, self.blocks[0])
        is_reshaped = [block.reshapings for block in self.blocks] != self._reshapings
        if not draft or is_reshaped or not _is_run(draft, self.blocks):
            raise Undecided
        _require_whole_section(draft, self.blocks)
        draft.blocks = [block for block in draft.blocks if block not in self.blocks]
        self.place.put(outcome.drafts, self.blocks)
        outcome.moved += self.blocks


Edit = Reworded | Added | RewroteBlock | Cut | MovedSentence | MovedBlocks


def outcomes(drafts: list[Draft], edits: list[Edit]) -> list[Outcome]:
    """Every right result. There is one, but for a move that the person moved on: it may go back, or stay."""
    open_moves = [at for at, edit in enumerate(edits) if getattr(edit, "was_moved_again", False)]
    if len(open_moves) > MAX_OPEN_MOVES:
        raise Undecided
    return [
        _undo(*deepcopy((drafts, edits)), {at for at, stays in zip(open_moves, choice, strict=True) if stays})
        for choice in product((False, True), repeat=len(open_moves))
    ]


def _undo(drafts: list[Draft], edits: list[Edit], staying: set[int]) -> Outcome:
    outcome = Outcome(drafts)
    for at, edit in reversed(list(enumerate(edits))):
        if at in staying:
            outcome.kept.append(edit.sentences)
        else:
            edit.undo(outcome)
    # A sentence that stays whole for one edit's sake may or may not hold back the agent's other edits of it.
    touches = Counter(edit.sentence for edit in edits if isinstance(edit, Reworded | Added))
    if any(touches[passage[0]] > 1 for passage in outcome.kept):
        raise Undecided
    return outcome


def _start_of(span: Span, words: list[Word]) -> int | None:
    if span.new:
        starts = (at for at in range(len(words)) if words[at : at + len(span.new)] == span.new)
        return next(starts, None)
    for at in range(1, len(words)):
        if (words[at - 1].slot, words[at].slot) == span.between:
            return at
    raise Undecided


def _is_run(draft: Draft, blocks: list[Block]) -> bool:
    start = draft.blocks.index(blocks[0])
    return draft.blocks[start : start + len(blocks)] == blocks


def _require_whole_section(draft: Draft, blocks: list[Block]) -> None:
    """A paragraph that has come to follow a moved section may belong to it or not."""
    following = draft.blocks[draft.blocks.index(blocks[-1]) + 1 :]
    if blocks[0].form == "heading" and following and following[0].form != "heading":
        raise Undecided
