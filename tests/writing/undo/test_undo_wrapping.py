"""What an undo brings back is wrapped as the file now is."""

import textwrap

import pytest

from tests.support.writers import md

FERRY = "The ferry was late again that morning, and the tide had turned before we had loaded the last crate."
MASTER = "Nobody on the quay had seen the harbour master since the ice came in, and nobody cared to ask."
BOY = "At noon a boy brought word that the engine had been mended with wire and a prayer to the saints."
CRANE = "We waited by the old crane."
CODE = "```\nload()\nwait()\nsail()\n```"


def wrapped(width, *blocks):
    return md("¶".join(each if each == CODE else textwrap.fill(each, width or 999) for each in blocks))


@pytest.mark.parametrize(("then", "now"), [(None, 49), (80, 49), (49, None)])
@pytest.mark.parametrize("beside", [["It rained.", "We ate."], ["It rained.", CODE]], ids=["short", "code"])
def test_neighbours_that_show_no_width_are_looked_past(me, agent, undo, then, now, beside):
    first = [FERRY, "# Noon", *beside, MASTER, "Night fell.", "We slept.", "# Dawn", BOY]
    theirs = [each for each in first if each != MASTER]
    me.create(wrapped(then, *first))
    agent.replace(wrapped(then, *first), wrapped(then, *theirs))
    me.save(wrapped(now, *theirs))

    assert (undo()["kept"], me.text()) == ([], wrapped(now, *first))


def test_the_only_wrapped_paragraph_returns_as_it_was(me, agent, undo):
    first = md(f"{FERRY}¶{textwrap.fill(MASTER, 49)}¶{BOY}")
    me.create(first)
    agent.replace(first, md(f"{FERRY}¶{BOY}"))
    me.replace("a boy", "a girl")

    assert (undo()["kept"], me.text()) == ([], first.replace("a boy", "a girl"))


def test_old_breaks_do_not_return_without_the_sentence_that_they_were_made_for(me, agent, undo):
    first = wrapped(49, f"{CRANE} {FERRY}", MASTER, BOY)
    me.create(first)
    agent.replace(first, wrapped(49, FERRY, MASTER, f"{BOY} {CRANE}"))
    me.save(mine := wrapped(49, FERRY, MASTER))

    undo()
    assert me.text() == mine


def test_old_breaks_make_no_verse_of_a_short_paragraph(me, agent, undo):
    rest = "At last the passenger carriages rolled in, oscillating before coming to a standstill."
    start = "Behind the engine came the luggage van, with a dog {} in it."
    first = wrapped(80, FERRY, f"{start.format('whining')} {rest}", BOY)
    me.create(first)
    agent.replace(first, wrapped(80, FERRY, f"{start.format('barking its head off')} {rest}", BOY))
    me.save(wrapped(80, FERRY, start.format("barking its head off"), rest, BOY))

    assert (undo()["kept"], me.text()) == ([], wrapped(80, FERRY, start.format("whining"), rest, BOY))


def test_a_sentence_that_returns_to_another_draft_is_wrapped_like_that(me, agent, undo):
    me.create(md(f"{CRANE} {MASTER}¶{FERRY}"))
    agent.replace(f" {MASTER}", "")
    me.save(md(FERRY))
    me.create(wrapped(49, CRANE, BOY), "Other")

    assert (undo()["kept"], me.text("Other")) == ([], wrapped(49, f"{CRANE} {MASTER}", BOY))


def test_chinese_that_is_broken_between_words_keeps_its_lines(me, agent, undo):
    moved, last = "外婆走了。", "那年井旁有一张渔网。"
    first = md(f"{moved}等到钟声飘落，\n房东才认真收起怀表，\n心里十分疲倦。¶{last}")
    mine = "等到钟声飘落，房东才\n认真收起怀表，心里十分\n疲倦。"
    me.create(first)
    agent.replace(first, md(f"{mine}¶{last}\n{moved}"))
    me.save(md(mine))

    undo()
    assert me.text() == md(mine)


def test_new_breaks_have_the_files_line_ending(me, agent, write, undo):
    first = [FERRY, "# Noon", "It rained.", "We ate.", MASTER, "Night fell.", "We slept.", "# Dawn", BOY]
    write(wrapped(None, *first).replace("\n", "\r\n"))
    me.call("find_drafts")
    agent.replace(f"{MASTER}\r\n\r\n", "")
    write(wrapped(49, *(each for each in first if each != MASTER)).replace("\n", "\r\n"))

    assert (undo()["kept"], me.text()) == ([], wrapped(49, *first).replace("\n", "\r\n"))
