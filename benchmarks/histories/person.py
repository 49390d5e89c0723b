"""What the person does, mostly where the agent has been."""

from dataclasses import replace
from itertools import pairwise

from benchmarks.histories.model import (
    PROSE,
    Block,
    Draft,
    Sentence,
    Undecided,
    Word,
    block_of,
    sections_of,
    sentences_in,
    units,
)
from benchmarks.histories.world import AGENT, PERSON, World

MAX_RETYPINGS = 2
"""With more of its words changed, a short sentence could be taken for a new one."""


def edit_nearby(world: World) -> None:
    _edit_word(world, PERSON)


def edit_inside(world: World) -> None:
    _edit_word(world, AGENT)


def _edit_word(world: World, whose: str) -> None:
    """Retype a word, delete it, or write another before it."""

    def places(sentence: Sentence) -> list[int]:
        return [at for at in world.changeable(sentence) if sentence.words[at].by == whose]

    _, sentence = world.pick_sentence(PERSON, lambda _, each: each.retypings < MAX_RETYPINGS and places(each))
    words, at = list(sentence.words), world.pick(places(sentence))
    (new,) = world.new_words(sentence, PERSON, 1)
    how = world.chance.choice(("retype", "retype", "delete", "insert"))
    # A word put among reworded ones changes none of them, and yet is not apart from them.
    if how == "insert" and (whose == PERSON or all(word.by == AGENT for word in words)):
        words.insert(at, new)
    else:
        sentence.barred.update(units(words[at].text))
        words[at : at + 1] = [] if how == "delete" else [replace(new, slot=words[at].slot)]
    sentence.words = words
    sentence.retypings += 1


def add_sentence(world: World) -> None:
    _, block = world.pick_block(PERSON, lambda block: block.form != "heading")
    world.insert_sentences(block, [world.new_sentence(block.form, PERSON)])


def add_paragraph(world: World) -> None:
    draft, block = world.pick_block(PERSON, lambda block: block.form != "front matter")
    draft.blocks.insert(draft.blocks.index(block) + 1, world.new_block("paragraph", PERSON, 2))


def cut_sentence(world: World) -> None:
    block, sentence = world.pick_loose_sentence(PERSON)
    block.sentences.remove(sentence)


def cut_paragraph(world: World) -> None:
    draft, block = world.pick_block(PERSON, lambda block: block.form in PROSE and not block.has_twin)
    if len(draft.blocks) == 1:
        raise Undecided
    draft.blocks.remove(block)


def move_sentence(world: World) -> None:
    block, sentence = world.pick_loose_sentence(PERSON)
    passed = world.move_sentence(block, sentence)
    if not passed:  # It only crossed a blank line, which is a split and a join.
        block.reshapings += 1
        block_of(world.drafts, sentence).reshapings += 1
    for each in [sentence, *(passed if _could_have_moved(passed, [sentence]) else [])]:
        each.moves += 1


def move_paragraph(world: World) -> None:
    draft, block = world.pick_body_block(PERSON)
    _move_blocks(world, draft, [block])


def move_section(world: World) -> None:
    sections = sections_of(world.chapter)
    focused = [each for each in sections if set(sentences_in(each)) & set(world.focus)]
    _move_blocks(world, world.chapter, world.pick(focused or sections))


def _move_blocks(world: World, draft: Draft, blocks: list[Block]) -> None:
    passed = world.move_blocks(draft, blocks)
    seeming = passed if _could_have_moved(sentences_in(passed), sentences_in(blocks)) else []
    for block in (blocks[0], *seeming):
        block.moves += 1
        for sentence in block.sentences if len(block.sentences) == 1 else ():
            sentence.moves += 1


def _could_have_moved(passed: list[Sentence], moved: list[Sentence]) -> bool:
    """A file does not show which of two passages of like size jumped over the other."""
    sizes = [sum(len(each.words) for each in side) for side in (passed, moved)]
    return len(passed) <= len(moved) or sizes[0] <= sizes[1]


def cut_to_draft(world: World) -> None:
    """Into the notes, or into a new file."""
    draft, block = world.pick_body_block(PERSON)
    if len(world.drafts) == 2 and world.chance.random() < 0.5:
        world.drafts.append(replace(draft, name="cuttings.md", blocks=[]))
    target = world.drafts[-1]
    if target is draft:
        raise Undecided
    world.move_to_draft(draft, block, target)
    for each in (block, *block.sentences):
        each.moves += 1


def split(world: World) -> None:
    draft, block = world.pick_block(PERSON, lambda block: _is_plain(block) and block.sentences[1:])
    at = world.chance.randrange(1, len(block.sentences))
    block.reshapings += 1
    rest = replace(block, sentences=block.sentences[at:], origins=set(block.origins))
    block.sentences = block.sentences[:at]
    draft.blocks.insert(draft.blocks.index(block) + 1, rest)


def join(world: World) -> None:
    draft, block = world.pick_block(PERSON, _is_plain)
    first, second = world.pick(
        pair for pair in pairwise(draft.blocks) if block in pair and all(map(_is_plain, pair))
    )
    first.sentences = first.sentences + second.sentences
    first.origins = first.origins | second.origins
    first.reshapings += 1
    draft.blocks.remove(second)


def _is_plain(block: Block) -> bool:
    return block.form == "paragraph" and not block.has_twin


def repeat_sentence(world: World) -> None:
    """Both stay among their neighbours from then on, since nothing else tells the copy from the original."""

    def is_settled(block: Block) -> bool:
        return block.form in PROSE and len(block.sentences) > 1 and not block.reshapings + block.has_traded

    source, sentence = world.pick_sentence(PERSON, lambda block, _: is_settled(block))
    target = world.pick(each for each in world.chapter.blocks if each is not source and is_settled(each))
    sentence.has_twin = True
    copy = Sentence([Word(word.text, word.space, PERSON) for word in sentence.words], has_twin=True)
    world.insert_sentences(target, [copy])


def wrap(world: World) -> None:
    """Wrap the files, at another width if they are wrapped, or unwrap them."""
    width = world.pick(each for each in (None, *world.language.widths) if each != world.chapter.width)
    for draft in world.drafts:
        draft.width = width


def curl_quotes(world: World) -> None:
    if world.chapter.is_curly:
        raise Undecided
    for draft in world.drafts:
        draft.is_curly = True


def change_line_endings(world: World) -> None:
    for draft in world.drafts:
        draft.ending = "\r\n" if draft.ending == "\n" else "\n"


ACTS = (
    edit_nearby,
    edit_inside,
    add_sentence,
    add_paragraph,
    cut_sentence,
    cut_paragraph,
    move_sentence,
    move_paragraph,
    move_section,
    cut_to_draft,
    split,
    join,
    repeat_sentence,
    wrap,
    curl_quotes,
    change_line_endings,
)
