"""What the agent does. Each act changes the model, and notes its edits for the oracle."""

from benchmarks.histories.model import PROSE, Sentence, sections_of, sentences_in, units
from benchmarks.histories.oracle import (
    Added,
    BlockPlace,
    Cut,
    MovedBlocks,
    MovedSentence,
    Reworded,
    RewroteBlock,
    SentencePlace,
    Span,
)
from benchmarks.histories.world import AGENT, World


def reword(world: World) -> None:
    _reword(world, world.pick_sentence(AGENT)[1])


def reword_paragraph(world: World) -> None:
    block, _ = world.pick_sentence(AGENT, lambda block, _: block.sentences[1:] and not block.has_twin)
    for sentence in block.sentences:
        if sentence.is_clear:
            _reword(world, sentence)


def _reword(world: World, sentence: Sentence) -> None:
    """Replace, insert or delete up to three words, in one place or two."""
    words, spans, free = sentence.words, [], world.changeable(sentence)
    free = [at for at in free if at < len(words) - 1]
    for _ in range(world.chance.choice((1, 1, 2)) if len(free) > 6 else 1):
        start = end = world.pick(free)
        removed, added = world.chance.choice(((1, 1), (1, 1), (2, 2), (1, 3), (3, 1), (2, 3), (0, 2), (1, 0)))
        while end in free and end < start + removed:
            end += 1
        new = world.new_words(sentence, AGENT, added)
        spans.append((start, end, Span(words[start:end], new, (words[start - 1].slot, words[end].slot))))
        free = [at for at in free if not start - 2 < at < end + 2]
    for start, end, span in sorted(spans, key=lambda each: -each[0]):
        sentence.barred.update(unit for word in span.old for unit in units(word.text))
        sentence.words = [*sentence.words[:start], *span.new, *sentence.words[end:]]
    world.edits.append(Reworded(sentence, [span for *_, span in spans]))
    world.focus.append(sentence)


def rewrite(world: World) -> None:
    block, sentence = world.pick_sentence(AGENT)
    new = world.new_sentence(block.form, AGENT).words
    world.edits.append(Reworded(sentence, [Span(sentence.words, new)]))
    sentence.barred.update(units(sentence.text))
    sentence.words = list(new)
    world.focus.append(sentence)


def rewrite_paragraph(world: World) -> None:
    _, block = world.pick_block(AGENT, lambda block: block.form in PROSE and not block.has_twin)
    new = world.new_block(block.form, AGENT, world.chance.randint(2, 3)).sentences
    world.edits.append(RewroteBlock(block, block.sentences, [list(each.words) for each in new]))
    block.sentences = new
    world.look_around(new)


def add_sentences(world: World) -> None:
    _, block = world.pick_block(AGENT, lambda block: block.form != "heading")
    new = [world.new_sentence(block.form, AGENT) for _ in range(world.chance.randint(1, 3))]
    world.insert_sentences(block, new)
    _note_added(world, new)


def add_paragraph(world: World) -> None:
    block = world.new_block("paragraph", AGENT, world.chance.randint(1, 3))
    world.insert_block(world.chapter, block)
    _note_added(world, block.sentences)


def _note_added(world: World, sentences: list[Sentence]) -> None:
    world.edits += [Added(sentence, list(sentence.words)) for sentence in sentences]
    world.look_around(sentences)


def cut_sentence(world: World) -> None:
    block, sentence = world.pick_loose_sentence(AGENT)
    world.look_around([sentence])
    world.edits.append(Cut(sentence, SentencePlace(block, sentence)))
    block.sentences.remove(sentence)


def cut_paragraph(world: World) -> None:
    draft, block = world.pick_body_block(AGENT)
    world.look_around(block.sentences)
    world.edits.append(Cut([block], BlockPlace(draft, [block])))
    draft.blocks.remove(block)


def move_sentence(world: World) -> None:
    block, sentence = world.pick_loose_sentence(AGENT)
    world.look_around([sentence])
    world.edits.append(MovedSentence(sentence, SentencePlace(block, sentence)))
    world.move_sentence(block, sentence)


def move_paragraph(world: World) -> None:
    draft, block = world.pick_body_block(AGENT)
    world.look_around(block.sentences)
    world.edits.append(MovedBlocks([block], BlockPlace(draft, [block])))
    world.move_blocks(draft, [block])


def move_section(world: World) -> None:
    section = world.pick(sections_of(world.chapter))
    world.look_around(sentences_in(section))
    world.edits.append(MovedBlocks(section, BlockPlace(world.chapter, section)))
    world.move_blocks(world.chapter, section)


def move_to_draft(world: World) -> None:
    draft, block = world.pick_body_block(AGENT)
    world.look_around(block.sentences)
    world.edits.append(MovedBlocks([block], BlockPlace(draft, [block])))
    world.move_to_draft(draft, block, world.drafts[1])


ACTS = (
    reword,
    reword_paragraph,
    rewrite,
    rewrite_paragraph,
    add_sentences,
    add_paragraph,
    cut_sentence,
    cut_paragraph,
    move_sentence,
    move_paragraph,
    move_section,
    move_to_draft,
)
