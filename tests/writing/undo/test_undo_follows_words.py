"""Undo after the writer has moved, wrapped and reworked the text. `¶` stands for a blank line."""

import textwrap
from itertools import pairwise

import pytest

from tests.support import refused
from tests.support.writers import md

HISTORIES = {
    "a moved section that has lost its heading makes none of its first paragraph": (
        "# A¶One is here.¶# B¶Two is here.¶More of two.¶Yet more.¶# C¶Three.",
        "# B¶Two is here.¶More of two.¶Yet more.¶# A¶One is here.¶# C¶Three.",
        "# B¶Two is here.¶More of two.¶Yet more.¶One is here.¶# C¶Three.",
        "One is here.¶# B¶Two is here.¶More of two.¶Yet more.¶# C¶Three.",
    ),
    "a moved section takes along the heading that has replaced its own": (
        "# Spring¶One is here.¶# B¶Two is here.¶More of two.¶Yet more.¶# C¶Three.",
        "# B¶Two is here.¶More of two.¶Yet more.¶# Spring¶One is here.¶# C¶Three.",
        "# B¶Two is here.¶More of two.¶Yet more.¶# Thaw¶One is here.¶# C¶Three.",
        "# Thaw¶One is here.¶# B¶Two is here.¶More of two.¶Yet more.¶# C¶Three.",
    ),
    "a moved paragraph that has been made a quotation stays one": (
        "Anna left early.¶Ben baked bread.¶Cara wrote home.¶Dan slept late.",
        "Anna left early.¶Cara wrote home.¶Dan slept late.¶Ben baked bread.",
        "Anna left early.¶Cara wrote home.¶Dan slept late.¶> Ben baked bread.",
        "Anna left early.¶> Ben baked bread.¶Cara wrote home.¶Dan slept late.",
    ),
    "a moved list takes along the item that it has gained": (
        "Pack these.¶- Rope\n- Oars¶We left at dawn.¶Night fell.",
        "Pack these.¶We left at dawn.¶Night fell.¶- Rope\n- Oars",
        "Pack these.¶We left at dawn.¶Night fell.¶- Rope\n- Oars\n- Bread",
        "Pack these.¶- Rope\n- Oars\n- Bread¶We left at dawn.¶Night fell.",
    ),
    "a cut paragraph whose neighbour has given its longest sentence away": (
        "Ann ran. She took the dog along the river path.¶Ben baked.¶Cara wrote.¶Dan slept.",
        "Ann ran. She took the dog along the river path.¶Cara wrote.¶Dan slept.",
        "Ann ran.¶Cara wrote.¶Dan slept. She took the dog along the river path.",
        "Ann ran.¶Ben baked.¶Cara wrote.¶Dan slept. She took the dog along the river path.",
    ),
    "a sentence that crossed only a blank line": (
        "Anna left early. She took the dog.¶Ben baked bread.¶Dan slept late.",
        "Anna left early.¶She took the dog. Ben baked bread.¶Dan slept late.",
        "She took the dog. Ben baked bread.¶Dan slept late.¶Anna left early.",
        "Ben baked bread.¶Dan slept late.¶Anna left early. She took the dog.",
    ),
    "a first line of front matter, once another stands first": (
        "---\nmood: grey\ntitle: Tides\n---¶We rowed.",
        "---\ntitle: Tides\n---¶We rowed.",
        "---\nseries: Sea\ntitle: Tides\n---¶We rowed.",
        "---\nseries: Sea\nmood: grey\ntitle: Tides\n---¶We rowed.",
    ),
    "quotes that were curled far from the cut": (
        '"Go," he said.¶One.¶Two.¶Three.¶"No," she said.¶Four.¶Five.',
        '"Go," he said.¶One.¶Two.¶Three.¶Four.¶Five.',
        "“Go,” he said.¶One.¶Two.¶Three.¶Four.¶Five.",
        "“Go,” he said.¶One.¶Two.¶Three.¶“No,” she said.¶Four.¶Five.",
    ),
    "one curly quote among straight ones changes no other": (
        '"Go," he said.¶One.¶Two.¶Three.¶"No," she said.¶Four.¶Five.¶Six.¶Seven.',
        '"Go," he said.¶One.¶Two.¶Three.¶Four.¶Five.¶Six.¶Seven.',
        '"Go," he said.¶One.¶Two.¶Three.¶Four.¶Five.¶Six.¶Seven. “Pasted.”',
        '"Go," he said.¶One.¶Two.¶Three.¶"No," she said.¶Four.¶Five.¶Six.¶Seven. “Pasted.”',
    ),
    "quotes in code say nothing of those in prose": (
        '```\nsay("hi")\n```¶"No," she said.¶"Go," he said.',
        '```\nsay("hi")\n```¶"Go," he said.',
        '```\nsay("hi")\n```¶“Go,” he said.',
        '```\nsay("hi")\n```¶“No,” she said.¶“Go,” he said.',
    ),
    "a move, with writing beside its old place": (
        "Anna left.¶Ben baked.¶Cara wrote.¶Dan slept.",
        "Anna left.¶Cara wrote.¶Dan slept.¶Ben baked.",
        "Anna left. It was cold.¶Cara wrote.¶Dan slept.¶Ben baked.",
        "Anna left. It was cold.¶Ben baked.¶Cara wrote.¶Dan slept.",
    ),
    "a moved section, with edits in both": (
        "# A¶The first part is short.¶# B¶The second part is long.",
        "# B¶The second part is long.¶# A¶The first part is short.",
        "# B¶The second part is dull.¶# A¶The first part is brief.",
        "# A¶The first part is brief.¶# B¶The second part is dull.",
    ),
    "a moved section takes along what was added to it": (
        "# A¶One is here.¶# B¶Two is here.¶More of two.¶Yet more.¶# C¶Three.",
        "# B¶Two is here.¶More of two.¶Yet more.¶# A¶One is here.¶# C¶Three.",
        "# B¶Two is here.¶More of two.¶Yet more.¶# A¶One is here. Mine too.¶And mine.¶# C¶Three.",
        "# A¶One is here. Mine too.¶And mine.¶# B¶Two is here.¶More of two.¶Yet more.¶# C¶Three.",
    ),
    "a rewording in a moved paragraph": (
        "The sea was calm that day.¶We rowed out.¶Night fell.",
        "The sea lay like pewter that day.¶We rowed out.¶Night fell.",
        "We rowed out.¶Night fell.¶The sea lay like pewter that day.",
        "We rowed out.¶Night fell.¶The sea was calm that day.",
    ),
    "a rewording in a moved sentence, with another word changed": (
        "The sea was calm that day. Gulls rose.¶We rowed out.",
        "The sea was glassy that day. Gulls rose.¶We rowed out.",
        "Gulls rose.¶We rowed out. The sea was glassy that night.",
        "Gulls rose.¶We rowed out. The sea was calm that night.",
    ),
    "a cut sentence follows its paragraph": (
        "# One¶Anna left. She took the dog.¶# Two¶Ben baked bread all day long.¶Cara wrote.",
        "# One¶She took the dog.¶# Two¶Ben baked bread all day long.¶Cara wrote.",
        "# One¶# Two¶Ben baked bread all day long.¶Cara wrote.¶She took the dog.",
        "# One¶# Two¶Ben baked bread all day long.¶Cara wrote.¶Anna left. She took the dog.",
    ),
    "an addition that was joined on": (
        "Mine.¶## Next¶More.",
        "Mine.¶Theirs.¶## Next¶More.",
        "Mine. Theirs.¶## Next¶More.",
        "Mine.¶## Next¶More.",
    ),
    "additions at the end of one paragraph and the start of the next": (
        "One here.¶Two here.",
        "One here. Tail.¶Head. Two here.",
        "Mine now. Tail.¶Head. Two here.",
        "Mine now.¶Two here.",
    ),
    "a split sentence": (
        "It rained all day on the cold hills, and we left before dark.",
        "It rained all day on the grey hills, and we left before dark.",
        "It rained all day on the grey hills.¶We left before dark.",
        "It rained all day on the cold hills.¶We left before dark.",
    ),
    "a repeated sentence is the person's": (
        "Rain fell on the old roof.¶We slept.",
        "Rain fell on the tin roof.¶We slept.",
        "Rain fell on the tin roof.¶We slept. Rain fell on the tin roof.",
        "Rain fell on the old roof.¶We slept. Rain fell on the tin roof.",
    ),
    "curled quotes": (
        '"Go," she said. "It\'s late." He went.',
        '"Go," she said. He went.',
        "“Go,” she said. He went.",
        "“Go,” she said. “It’s late.” He went.",
    ),
    "an apostrophe between two changes, curled since": (
        "I tell you simply that I've lost my heart to you.",
        "I tell you again I've given my heart to you.",
        "I tell you again I’ve given my heart to you.",
        "I tell you simply that I’ve lost my heart to you.",
    ),
    "a cut item, in a renumbered and reordered list": (
        "Steps:¶1. Mix\n2. Rest\n3. Bake",
        "Steps:¶1. Mix\n3. Bake",
        "Steps:¶1. Shop\n2. Mix\n   - well\n3. Bake",
        "Steps:¶1. Shop\n2. Mix\n   - well\n2. Rest\n3. Bake",
    ),
    "a cut paragraph does not break into a list that grew": (
        "- a\n- b¶Cut me.¶End.",
        "- a\n- b¶End.",
        "- a\n- b\n- c¶End.",
        "- a\n- b\n- c¶Cut me.¶End.",
    ),
    "a cut section returns after the whole of the one before": (
        "# A¶One.¶# B¶Two.¶# C¶Three.",
        "# A¶One.¶# C¶Three.",
        "# A¶One.¶More of it.¶# C¶Three.",
        "# A¶One.¶More of it.¶# B¶Two.¶# C¶Three.",
    ),
    "rows": (
        "| a | b |\n|---|---|\n| one very big pear | 1 |\n| two | 2 |",
        "| a | b |\n|---|---|\n| one very big pear | 10 |\n| two | 2 |\n| new | 3 |",
        "| a | b |\n|---|---|\n| new | 3 |\n| two | 2 |\n| one very big fig | 10 |",
        "| a | b |\n|---|---|\n| two | 2 |\n| one very big fig | 1 |",
    ),
    "code and front matter": (
        "---\ntitle: Old\ntags: [a]\n---\n```py\nif x:\n    stop()\n    go()\n```",
        "---\ntitle: New\ntags: [a]\n---\n```py\nif x:\n    go()\n```",
        "---\ntags: [a, b]\ntitle: New\n---\nIntro.¶```py\nif x:\n    go()\nend()\n```",
        "---\ntags: [a, b]\ntitle: Old\n---\nIntro.¶```py\nif x:\n    stop()\n    go()\nend()\n```",
    ),
    "a cut paragraph, after a table that has lost its last row": (
        "| a | b |\n|---|---|\n| red cat | blue dog |¶Cut me.",
        "| a | b |\n|---|---|\n| red cat | blue dog |",
        "| a | b |\n|---|---|",
        "| a | b |\n|---|---|¶Cut me.",
    ),
    "a moved paragraph that has lost a sentence to another": (
        "Gus sang.¶Anna left. Ben baked bread all day.¶Hal read.¶Cara wrote.¶Ivy ran.¶Dan slept. Eve too.",
        "Gus sang.¶Hal read.¶Cara wrote.¶Anna left. Ben baked bread all day.¶Ivy ran.¶Dan slept. Eve too.",
        "Gus sang.¶Hal read.¶Cara wrote.¶Anna left.¶Ivy ran.¶Dan slept. Ben baked bread all day. Eve too.",
        "Gus sang.¶Anna left.¶Hal read.¶Cara wrote.¶Ivy ran.¶Dan slept. Ben baked bread all day. Eve too.",
    ),
    "a heading's level": (
        "# A¶### Part¶Text.",
        "# A¶## Part¶Text.",
        "# A¶Mine.¶## Part two¶Text.",
        "# A¶Mine.¶### Part two¶Text.",
    ),
    "Chinese": (
        "今天很冷。我们走路回家。¶晚上下雪了。",
        "今天很热。¶晚上下雪了。屋顶全白。",
        "晚上下雪了。屋顶全白。¶早上好。今天很热。",
        "晚上下雪了。¶早上好。今天很冷。我们走路回家。",
    ),
    "Hindi": (
        "राम घर गया। सीता आई।¶रात हुई।",
        "राम बाहर गया। सीता आई।¶रात हुई।",
        "सीता आई।¶रात हुई। राम बाहर गया।",
        "सीता आई।¶रात हुई। राम घर गया।",
    ),
}


@pytest.mark.parametrize("way", ["disk", "editor"])
@pytest.mark.parametrize("history", HISTORIES.values(), ids=HISTORIES)
def test_it_goes_back_wherever_it_is_and_comes_again(me, agent, write, undo, history, way):
    first, theirs, mine, expected = map(md, history)
    me.create(first)
    agent.replace(first, theirs)
    write(mine) if way == "disk" else me.save(mine)

    assert (undo()["kept"], me.text()) == ([], expected)
    assert (me.call("redo_changes")["kept"], me.text()) == ([], mine)


@pytest.mark.parametrize("target", ["Essay", "Other"])
@pytest.mark.parametrize("cuts_first", [True, False])
@pytest.mark.parametrize("undone", ["both", "the cut", "the paste"])
def test_a_move_in_two_calls_is_one_act(me, agent, undo, target, cuts_first, undone):
    me.create(md("Anna left.¶Ben baked.¶Cara wrote.¶Dan slept."))
    me.create(md("Notes."), "Other")
    calls = {
        "the cut": lambda: agent.replace("left.\n\nBen baked.", "left."),
        "the paste": lambda: agent.edit(target, append="Ben baked."),
    }
    made = {name: calls[name]() for name in list(calls)[:: 1 if cuts_first else -1]}
    me.replace("Anna left.", "Anna left. It was cold.")
    me.replace("Ben baked", "Ben baked bread", target)
    moved = me.text(), me.text("Other")

    result = undo() if undone == "both" else me.undo(made[undone])

    assert result["kept"] == []
    assert me.text() == md("Anna left. It was cold.¶Ben baked bread.¶Cara wrote.¶Dan slept.")
    assert me.text("Other") == md("Notes.")
    me.call("redo_changes")
    assert (me.text(), me.text("Other")) == moved


@pytest.mark.parametrize("second", ["a folder's move", "an edit", "an edit after my undone one"])
def test_a_passage_that_its_author_reworded_goes_as_often_as_it_comes(me, agent, undo, second):
    me.create("One.\n", "1", folder="A")
    me.create("Start here.\n")
    agent.edit(append="[[A/1]]")
    if second == "an edit after my undone one":
        me.undo(me.replace("A/1", "C/1"))
    if second == "a folder's move":
        agent.call("move_folder", folder="A", to="B")
    else:
        agent.replace("A/1", "B/1")

    for _ in range(2):
        assert (undo()["kept"], me.text()) == ([], "Start here.\n")
        assert (me.call("redo_changes")["kept"], me.text()) == ([], "Start here.\n\n[[B/1]]\n")


def test_text_that_was_moved_into_a_new_draft_returns_before_that_goes(me, agent, paths):
    me.create(md("Anna left.¶Ben baked bread all day long.¶Cara wrote."))
    agent.replace("Ben baked bread all day long.\n\n", "")
    made = agent.create(md("# Cuts¶Ben baked bread all day long."), "Cuts")

    me.undo(made)
    assert (me.text(), paths()) == (md("Anna left.¶Ben baked bread all day long.¶Cara wrote."), ["Essay.md"])
    me.call("redo_changes")
    assert (me.text(), me.text("Cuts")) == (
        md("Anna left.¶Cara wrote."),
        md("# Cuts¶Ben baked bread all day long."),
    )


@pytest.mark.parametrize(
    "texts",
    [
        [
            "One.¶The gulls came in low today.¶Two.",
            "One.¶Rain fell.¶Two.",
            "One.¶The gulls came in low today.¶Rain fell.¶Two.",
        ],
        [
            "Anna left. She took the dog.¶Ben baked.",
            "Anna left.¶Ben baked.",
            "Ben baked.¶Anna left.",
            "Ben baked.¶Anna left. She took the dog.",
        ],
    ],
)
def test_putting_text_back_where_it_was_is_no_move(me, texts):
    me.create(md(texts[0]))
    results = [me.replace(md(old), md(new)) for old, new in pairwise(texts)]

    me.undo(results[-1])
    assert me.text() == md(texts[-2])


def test_a_copy_of_which_the_source_loses_a_little_is_no_move(me, agent):
    text = md("Anna left the house early.¶Ben baked bread all day long.¶Cara wrote to her mother again.")
    me.create(text)
    agent.create(text, "Backup")
    me.undo(agent.replace("Ben baked bread all day long.\n\n", ""))

    assert (me.text(), me.text("Backup")) == (text, text)


@pytest.mark.parametrize("other", ["Another", "Zettel"])
@pytest.mark.parametrize("is_new", [True, False])
def test_a_paragraph_is_followed_into_another_file(me, agent, write, undo, other, is_new):
    me.create(md("We rowed out.¶The sea was calm that whole day. Gulls rose from it."))
    if not is_new:
        me.create(md("Notes."), other)
    agent.replace("was calm", "lay like pewter")
    write(md("We rowed out."))
    write(md("Notes.¶The sea lay like pewter that whole night. Gulls rose from it."), other)

    assert undo()["kept"] == []
    assert me.text(other) == md("Notes.¶The sea was calm that whole night. Gulls rose from it.")


def test_a_copy_that_stays_behind_is_not_taken_for_the_sentence_that_left(me, agent, write, undo):
    me.create(md("Anna left early. Ben baked.¶Dan slept on. Cara wrote to her mother. Eve counted boats."))
    agent.replace("mother", "uncle")
    write(md("Anna left early. Cara wrote to her uncle. Ben baked."))
    write(md("Dan slept on. Cara wrote to her uncle. Eve counted boats."), "Other")

    undo()
    assert ("uncle" in me.text(), "mother" in me.text("Other")) == (True, True)


@pytest.mark.parametrize(("then", "now"), [(None, 50), (72, 50), (50, None)])
def test_what_returns_is_wrapped_like_its_neighbours(me, agent, write, undo, then, now):
    cut = "Nobody on the quay had seen the harbour master since the ice came in November."
    first = [
        f"The ferry was late again that morning, and the tide had turned. {cut} We waited by the old crane.",
        "At noon a boy brought word that the engine had been mended with wire and a prayer to the saints.",
    ]

    def wrapped(paragraphs, width):
        return md("¶".join(textwrap.fill(each, width or 999) for each in paragraphs))

    theirs = [first[0].replace(f" {cut}", ""), first[1].replace("a boy", "the pilot's youngest daughter")]
    me.create(wrapped(first, then))
    agent.replace(wrapped(first, then), wrapped(theirs, then))
    write(wrapped(theirs, now))

    assert (undo()["kept"], me.text()) == ([], wrapped(first, now))


@pytest.mark.parametrize(
    "lines", ["We ambled to the pier.\nThe gulls stayed.", "the gulls stayed\nwe went home\nand so to bed"]
)
def test_short_lines_are_no_width_to_wrap_at(me, agent, write, undo, lines):
    me.create(md("The tide went out at six."))
    agent.replace("at six", "at dawn")
    write(md(f"The tide went out at dawn.¶{lines}"))

    assert (undo()["kept"], me.text()) == ([], md(f"The tide went out at six.¶{lines}"))


SPRING, AUTUMN = "# Spring¶The ice went out in April.", "# Autumn¶We hauled the boats. The geese left."


@pytest.fixture
def edited(me, agent):
    """The two parts of an essay, as an agent left them."""
    me.create(md(f"{SPRING}¶{AUTUMN}"))
    agent.replace("went out", "broke up")
    agent.replace("We hauled the boats. ", "")
    agent.replace("geese left.", "geese left. Then came the first snow.")
    return "# Spring¶The ice broke up in April.", "# Autumn¶The geese left. Then came the first snow."


@pytest.mark.parametrize("how", ["deleted", "trashed"])
def test_undo_follows_a_file_that_was_split_into_new_ones(me, write, undo, folder, edited, how):
    write(md(edited[0]), "One")
    write(md(edited[1]), "Two")
    me.call("find_drafts")
    (folder / "Essay.md").unlink() if how == "deleted" else me.call("trash_drafts", drafts=["Essay"])
    write(md(f"{edited[0]} I was glad."), "One")

    def files():
        return [(folder / name).read_text() for name in ("One.md", "Two.md")]

    for _ in range(2):
        assert (undo()["kept"], files()) == ([], [md(f"{SPRING} I was glad."), md(AUTUMN)])
        assert (me.call("redo_changes")["kept"], files()) == (
            [],
            [md(f"{edited[0]} I was glad."), md(edited[1])],
        )


@pytest.mark.parametrize("is_seen_between", [False, True])
def test_undo_follows_a_file_that_was_merged_into_another(me, write, undo, folder, edited, is_seen_between):
    write(md("# Year¶It began badly."), "Book")
    me.call("find_drafts")
    write(md(f"# Year¶It began badly.¶{edited[0]}¶{edited[1]}"), "Book")
    if is_seen_between:
        me.call("find_drafts")
    (folder / "Essay.md").unlink()
    write(md(f"# Year¶It began badly.¶{edited[0].replace('broke', 'split')}¶{edited[1]}"), "Book")

    assert [each["passage"] for each in undo()["kept"]] == ["The ice split up in April."]
    assert (folder / "Book.md").read_text() == md(
        f"# Year¶It began badly.¶# Spring¶The ice split up in April.¶{AUTUMN}"
    )


def test_undo_leaves_a_draft_that_only_shares_some_of_a_deleted_one(me, write, undo, folder, edited):
    other = md("# Autumn¶The geese left.¶" + "Nothing else here is the same as there. " * 5 + "No.")
    write(other, "Other")
    me.call("find_drafts")
    (folder / "Essay.md").unlink()

    undo()
    assert (folder / "Other.md").read_text() == other


def test_a_reworked_sentence_stays_whole_and_can_be_taken_back_anyway(me, agent, undo):
    me.create("We did not find that the drug was safe. It was cheap.")
    agent.replace(
        "did not find that the drug was safe. It was cheap", "found that the drug was unsafe. It was dear"
    )
    me.replace("unsafe", "dangerous")

    [kept] = undo()["kept"]
    assert me.text() == "We found that the drug was dangerous. It was cheap."
    assert (kept["passage"], kept["changed_by"]) == ("We found that the drug was dangerous.", "person")
    assert kept["would_be"] == "We did not find that the drug was safe."

    assert undo(anyway=[kept["passage_id"]])["kept"] == []
    assert me.text() == "We did not find that the drug was safe. It was cheap."
    me.call("redo_changes")
    assert me.text() == "We found that the drug was dangerous. It was cheap."


@pytest.mark.parametrize(
    "texts",
    [
        (
            "谁也想不到，那年田埂竟有这么粗糙的相片！",
            "谁也想不到，次日桥边竟有这么陌生的渔网！",
            "谁也想不到，次日桥边竟有这么多陌生的渔网！",
        ),
        (
            "裁缝说：“雨后别忘了去码头翻看棉袄。”",
            "邻居说：“除夕别忘了去田埂修好信件。”",
            "邻居说：“除夕别忘了去东边田埂修好信件。”",
        ),
        (
            "It was the cold wind that drove us out of the hills.",
            "It was the new mayor that talked them out of the scheme.",
            "It was the new mayor that talked them out of the whole scheme.",
        ),
    ],
    ids=["Chinese", "Chinese speech", "English"],
)
def test_a_new_sentence_in_the_frame_of_the_old_one_stays_whole(me, agent, undo, texts):
    first, theirs, mine = texts
    me.create(first)
    agent.replace(first, theirs)
    me.replace(theirs, mine)

    [kept] = undo()["kept"]
    assert (me.text(), kept["passage"], kept["would_be"]) == (mine, mine, first)


@pytest.mark.parametrize("order", [1, -1])
def test_a_sentence_that_is_kept_for_one_edit_stays_whole_for_all(me, agent, undo, order):
    me.create("We did not find that the drug was safe.")
    for old, new in [("did not find", "found"), ("safe", "unsafe")][::order]:
        agent.replace(old, new)
    me.replace("unsafe", "dangerous")

    [kept] = undo()["kept"]
    assert (me.text(), kept["changed_by"]) == ("We found that the drug was dangerous.", "person")
    undo(anyway=[kept["passage_id"]])
    assert me.text() == "We did not find that the drug was safe."


def test_taking_back_anyway_needs_the_passage_as_it_was_shown_and_the_persons_yes(
    desk, claude, me, agent, undo
):
    me.create("The day was cold.")
    agent.replace("cold", "icy")
    me.replace("icy", "raw")
    [kept] = undo(dry_run=True)["kept"]
    arguments = {"actor": "claude", "anyway": [kept["passage_id"]]}

    refused(claude("undo_changes", arguments), "approval_required")
    me.replace("raw", "raw and wet")
    refused(desk.call("undo_changes", arguments), "stale")
    assert me.text() == "The day was raw and wet."


def test_of_three_added_sentences_the_mended_one_stays(me, agent, undo):
    me.create("Mine.")
    agent.replace("Mine.", "Mine. One is here. Two came later. Three was teh last.")
    me.replace("teh", "the")

    assert [each["passage"] for each in undo()["kept"]] == ["Three was the last."]
    assert me.text() == "Mine. Three was the last."


def test_a_phrase_that_was_moved_between_sentences_is_never_lost(me, agent, undo):
    story = md(
        "We {} at dawn for the high summer pasture.¶They came back{} at dusk and would not say a word."
    )
    phrase = ", with the dog at our heels,"
    me.create(story.format(f"left{phrase}", ""))
    agent.replace(me.text(), story.format("set out", phrase))
    me.replace("set out", "went off")

    assert len(undo()["kept"]) == 2
    assert me.text() == story.format("went off", phrase)


def test_a_move_that_the_person_has_moved_on_is_kept(me, agent, undo):
    me.create(md("Anna left.¶Ben baked.¶Cara wrote.¶Dan slept.¶Eve sang.¶Finn ran."))
    agent.replace(me.text(), md("Anna left.¶Cara wrote.¶Dan slept.¶Eve sang.¶Finn ran.¶Ben baked."))
    me.save(mine := md("Anna left.¶Cara wrote.¶Dan slept.¶Ben baked.¶Eve sang.¶Finn ran."))

    [kept] = undo()["kept"]
    assert (kept["passage"], kept["changed_by"], me.text()) == ("Ben baked.", "person", mine)


def test_a_cut_with_no_neighbour_left_is_reported_with_its_text(me, agent, write, undo):
    me.create(md("Anna left.¶Ben baked.¶Cara wrote."))
    agent.replace("Ben baked.\n\n", "")
    write(unrelated := md("Minutes of the meeting.¶Nobody came."))

    [kept] = undo()["kept"]
    assert (kept["passage"], kept["changed_by"], me.text()) == ("Ben baked.", "person", unrelated)
    undo(anyway=[kept["passage_id"]])
    assert me.text() == md("Minutes of the meeting.¶Nobody came.¶Ben baked.")


def test_a_cut_that_the_person_has_put_back_is_not_there_twice(me, agent, undo):
    me.create(md("Anna left.¶Ben baked bread all day long.¶Cara wrote."))
    agent.replace("Ben baked bread all day long.\n\n", "")
    me.edit(append="Ben baked bread all day long.")

    assert [each["passage"] for each in undo()["kept"]] == ["Ben baked bread all day long."]
    assert me.text().count("Ben baked") == 1


def test_the_editor_says_which_of_two_equal_sentences_it_removed(me, agent, undo):
    me.create("Knock. Silence.")
    agent.replace("Knock.", "Knock. Knock.")
    version = me.call("read_draft", draft="Essay")["version"]
    me.call("save_draft", draft="Essay", version=version, changes=[{"start": 0, "end": 7}])

    [kept] = undo()["kept"]
    assert ("original has since been discarded" in kept["reason"], me.text()) == (True, "Knock. Silence.")


def test_a_tasks_notes_go_back_the_same_way(me, agent, undo):
    [task] = me.call("add_tasks", tasks=[{"title": "Ring", "notes": "Ask about the cold room. Pay."}])[
        "tasks"
    ]
    agent.call("update_tasks", tasks=[{"id": task["id"], "notes": "Ask about the icy room. Pay. Smile."}])
    me.call("update_tasks", tasks=[{"id": task["id"], "notes": "Smile. Pay.\n\nAsk about the icy room."}])

    undo()
    assert me.call("find_tasks", ids=[task["id"]])["tasks"][0]["notes"] == "Pay.\n\nAsk about the cold room."


def test_a_write_between_planning_and_applying_is_kept(desk, me, agent, undo, monkeypatch):
    from deskhand.toolkit.history import undo_selection

    me.create("The day was cold. We walked.")
    agent.replace("cold", "icy")
    prepare = undo_selection.prepare

    def interrupted(*arguments):
        planned = prepare(*arguments)
        me.replace("walked", "ran")
        return planned

    monkeypatch.setattr(undo_selection, "prepare", interrupted)
    undo()
    assert me.text() == "The day was cold. We ran."


def test_a_moved_paragraph_goes_back_though_each_of_its_sentences_was_replaced_in_turn(me, agent, undo):
    first = "Anna left early.¶Ben baked bread.¶Cara wrote home.¶Dan slept late."
    me.create(md(first))
    agent.replace(md(first), md("Anna left early.¶Cara wrote home.¶Dan slept late.¶Ben baked bread."))
    me.replace("bread.", "bread. Our oven smoked.")
    me.replace("Ben baked bread. ", "")

    assert undo()["kept"] == []
    assert me.text() == md("Anna left early.¶Our oven smoked.¶Cara wrote home.¶Dan slept late.")


def test_a_short_move_is_one_act_however_much_the_person_typed_between_its_halves(me, agent):
    me.create(md("Anna left.¶Ben baked.¶Cara wrote.¶Dan slept."))
    cut = agent.replace("Ben baked.\n\n", "")
    for number in range(8):
        me.replace("Anna", f"N{number} Anna")
    agent.edit(append="Ben baked.")

    me.undo(cut)

    assert me.text().endswith(md("Anna left.¶Ben baked.¶Cara wrote.¶Dan slept."))


def test_a_paragraph_is_followed_into_another_draft_though_a_sentence_of_it_was_copied_before(
    me, agent, undo
):
    first, second = (
        "The pilot came aboard at the outer buoy.",
        "He would take no coffee until we had berthed.",
    )
    me.create(md("We rowed out.¶Night fell."))
    agent.replace("out.", f"out.\n\n{first} {second}")
    me.replace("fell.", f"fell. {second}")
    me.replace("buoy. ", "buoy. I had met him before. ")
    me.replace(f"{first} I had met him before. {second}\n\n", "")
    me.create(md(f"{first} I had met him before. {second}"), "Cuttings")

    assert undo()["kept"] == []
    assert (me.text(), me.text("Cuttings")) == (
        md(f"We rowed out.¶Night fell. {second}"),
        md("I had met him before."),
    )
