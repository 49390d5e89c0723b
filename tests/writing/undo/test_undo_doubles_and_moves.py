"""Undo where a sentence stands twice, or a moved paragraph has since traded text with others."""

import pytest

from tests.support.writers import md

PILOT, COFFEE, MATE = (
    "The pilot came aboard at the outer buoy.",
    "He would take no coffee until we had berthed.",
    "The mate thought the worse of him for it.",
)


@pytest.mark.parametrize("other", ["Another", "Zettel"])
def test_a_paragraph_is_followed_though_copies_of_its_sentences_stay_behind(me, agent, write, undo, other):
    me.create(md("We rowed out.¶Gulls rose.¶Night fell."))
    me.create(md("Notes."), other)
    agent.replace("rose.", f"rose.\n\n{PILOT} {COFFEE} {MATE}")
    write(md(f"Notes.¶{PILOT} {COFFEE} {MATE}"), other)
    write(mine := md(f"{COFFEE} We rowed out.¶Gulls rose.¶Night fell. {MATE}"))

    assert (undo()["kept"], me.text(), me.text(other)) == ([], mine, md("Notes."))


def test_a_whole_paragraph_is_the_one_that_was_cut_though_a_sentence_was_pasted_first(me, agent, undo):
    me.create(md("We rowed out.¶Night fell."))
    agent.replace("out.", f"out.\n\n{PILOT} {COFFEE}")
    me.save(md("We rowed out.¶Night fell."))
    me.save(mine := md(f"We rowed out.¶Night fell. {COFFEE}"))
    me.create(md(f"Notes.¶{PILOT} {COFFEE}"), "Cuttings")

    assert (undo()["kept"], me.text(), me.text("Cuttings")) == ([], mine, md("Notes."))


def test_of_two_equal_sentences_the_original_is_beside_its_reworded_neighbour(me, agent, write, undo):
    me.create(md('She looked at my "new" dress and hat. "You came dancing," she added.¶"Meet Ben," he said.'))
    agent.replace("dancing", "running")
    mine = "She looked at my “new” coat and hat. “You came {},” she added.¶We sat.¶{}“Meet Ben,” he said."
    copy = "“You came running,” she added. "
    write(md(mine.format("running", copy)))

    assert (undo()["kept"], me.text()) == ([], md(mine.format("dancing", copy)))


def test_a_moved_paragraph_goes_back_though_its_longer_sentence_has_gone_ahead(me, agent, undo):
    me.create(first := md(f"Anna left.¶Ben baked.¶Cara wrote.¶Dan slept.¶We hove to. {PILOT}¶Eve sang."))
    agent.replace(first, md(f"Anna left.¶We hove to. {PILOT}¶Ben baked.¶Cara wrote.¶Dan slept.¶Eve sang."))
    me.save(md(f"Anna left.¶We hove to.¶Ben baked.¶Cara wrote.¶Dan slept.¶{PILOT} Eve sang."))

    assert undo()["kept"] == []
    assert me.text() == md(f"Anna left.¶Ben baked.¶Cara wrote.¶Dan slept.¶We hove to.¶{PILOT} Eve sang.")


def test_a_paragraph_that_the_agent_lent_a_sentence_does_not_go_back_with_the_lender(me, agent, undo):
    rest = "Ben baked.¶Cara wrote.¶Dan slept.¶Eve sang."
    me.create(first := md(f"Anna left.¶{PILOT} We hove to.¶{rest}¶{COFFEE} {MATE}"))
    agent.replace(first, moved := md(f"Anna left.¶{rest}¶{COFFEE} {MATE}¶{PILOT} We hove to."))
    agent.replace(moved, md(f"Anna left.¶{rest}¶We hove to. {COFFEE} {MATE}¶{PILOT}"))
    me.replace("We hove to.", "It was late. We hove to.")

    assert undo()["kept"] == []
    assert me.text() == md(f"Anna left.¶{PILOT} We hove to.¶{rest}¶It was late. {COFFEE} {MATE}")


def test_a_cut_sentence_that_returns_to_another_paragraph_does_not_carry_that_off(me, agent, undo):
    own, host = f"We came in on the tide. It was six. {COFFEE}", f"Dan slept. {MATE} {PILOT}"
    me.create(first := md(f"Anna left.¶{own}¶Ben baked.¶Cara wrote.¶Eve sang.¶Gus ran.¶{host}"))
    agent.replace(first, md(f"Anna left.¶Ben baked.¶Cara wrote.¶Eve sang.¶Gus ran.¶{own}¶{host}"))
    agent.replace(f" {COFFEE}", "")
    me.replace(" It was six.", "")
    me.replace(MATE, f"{MATE} It was six.")

    assert undo()["kept"] == []
    assert me.text() == md(
        "Anna left.¶We came in on the tide.¶Ben baked.¶Cara wrote.¶Eve sang.¶Gus ran.¶"
        f"Dan slept. {MATE} It was six. {COFFEE} {PILOT}"
    )


@pytest.mark.parametrize("moved", ["Ben baked.", PILOT], ids=["shorter", "longer"])
def test_a_moved_paragraph_that_was_joined_to_its_new_neighbour_is_kept(me, agent, undo, moved):
    me.create(first := md(f"Anna left.¶{moved}¶Cara wrote.¶Eve ran.¶Dan slept until noon."))
    agent.replace(first, md(f"Anna left.¶Cara wrote.¶Eve ran.¶Dan slept until noon.¶{moved}"))
    me.replace("noon.\n\n", "noon. ")
    mine = me.text()

    [kept] = undo()["kept"]
    assert (kept["passage"], kept["changed_by"], me.text()) == (moved, "person", mine)
    undo(anyway=[kept["passage_id"]])
    assert me.text() == first


def test_a_paragraph_is_followed_though_two_of_its_sentences_were_pasted_into_one_other(me, agent, undo):
    me.create(md("We rowed out.¶Night fell."))
    agent.replace("out.", f"out.\n\n{PILOT} {COFFEE} {MATE}")
    me.save(md("We rowed out.¶Night fell."))
    me.save(mine := md(f"We rowed out.¶{MATE} Night fell. {COFFEE}"))
    me.create(md(f"Notes.¶{PILOT} {COFFEE} {MATE}"), "Cuttings")

    assert (undo()["kept"], me.text(), me.text("Cuttings")) == ([], mine, md("Notes."))


def test_a_new_paragraph_is_no_part_of_a_moved_one_for_resembling_a_sentence_that_is_cut(me, agent, undo):
    rest, mine = "Ben baked.¶Cara wrote.¶Dan slept.", "The pilot came aboard at the inner steps. It was cold."
    me.create(first := md(f"Anna left.¶{COFFEE} {PILOT}¶{rest}"))
    agent.replace(first, md(f"Anna left.¶{rest}¶{COFFEE} {PILOT}"))
    me.replace("slept.", f"slept.\n\n{mine}")
    me.replace(f" {PILOT}", "")

    assert (undo()["kept"], me.text()) == ([], md(f"Anna left.¶{COFFEE}¶{rest}¶{mine}"))


def test_a_cut_paragraph_does_not_follow_the_last_scrap_of_its_neighbour(me, agent, undo):
    me.create(md(f"We hove to. {COFFEE} {MATE}¶Ben baked.¶Cara wrote.¶Dan slept.¶Eve sang all night long."))
    agent.replace("Ben baked.\n\n", "")
    me.save(md(mine := "Cara wrote.¶Dan slept.¶Eve sang all night long. We hove to."))

    assert (undo()["kept"], me.text()) == ([], md(f"Ben baked.¶{mine}"))


def test_a_cut_paragraph_returns_after_both_halves_of_its_neighbour(me, agent, undo):
    me.create(md(f"{PILOT} We hove to.¶Ben baked.¶Cara wrote."))
    agent.replace("Ben baked.\n\n", "")
    me.replace("to.", f"to.\n\n{COFFEE}")
    me.replace("buoy. ", "buoy.\n\n")
    me.replace("to.\n\n", "to. ")

    assert (undo()["kept"], me.text()) == ([], md(f"{PILOT}¶We hove to. {COFFEE}¶Ben baked.¶Cara wrote."))


def test_a_moved_paragraph_that_is_gone_is_reported(me, agent, undo):
    me.create(first := md(f"Anna left.¶{PILOT}¶Cara wrote.¶Eve ran.¶Dan slept."))
    agent.replace(first, md(f"Anna left.¶Cara wrote.¶Eve ran.¶Dan slept.¶{PILOT}"))
    me.replace(PILOT, "Night fell.")

    assert [(each["passage"], each["changed_by"]) for each in undo()["kept"]] == [(PILOT, "person")]


def test_a_move_that_is_kept_is_reported_as_the_undo_leaves_it(me, agent, undo):
    me.create(md(f"Anna left.¶{PILOT}¶Cara wrote.¶Eve ran.¶Dan slept."))
    agent.replace("outer", "red")
    red = PILOT.replace("outer", "red")
    agent.replace(me.text(), md(f"Anna left.¶Cara wrote.¶Eve ran.¶Dan slept.¶{red}"))
    me.save(md(f"{red}¶Anna left.¶Cara wrote.¶Eve ran.¶Dan slept."))

    assert [each["passage"] for each in undo()["kept"]] == [PILOT]
    assert me.text().startswith(PILOT)


def test_a_word_added_to_the_original_after_its_paste_does_not_travel_back_in_time(desk, me, agent, undo):
    red = PILOT.replace("outer", "red outer")
    me.create(md(f"Anna left.¶{PILOT} {COFFEE}¶Cara wrote."))
    me.create("Dan slept.", "Other")
    me.edit("Other", append=f"{red} {COFFEE}")
    agent.replace("outer", "red outer")
    me.replace(f"{red} {COFFEE}\n\n", "")
    undo()

    assert (desk.executor.store.check(), red in me.text("Other")) == ([], True)


@pytest.mark.parametrize(
    ("head", "line"), [("", "- {}\n"), ("| What |\n| --- |\n", "| {} |\n")], ids=["list", "table"]
)
def test_an_item_that_was_moved_to_the_end_goes_back_without_its_new_neighbours(me, agent, undo, head, line):
    def text(*items):
        return f"Anna left.\n\n{head}{''.join(map(line.format, items))}\nEve sang.\n"

    me.create(text(PILOT, COFFEE, MATE))
    agent.replace(me.text(), text(COFFEE, MATE, PILOT))
    me.save(text(COFFEE, MATE, "Ben baked.", PILOT, "Dan slept."))

    assert (undo()["kept"], me.text()) == ([], text(PILOT, COFFEE, MATE, "Ben baked.", "Dan slept."))


def test_a_cut_paragraph_returns_after_its_neighbours_end_though_that_was_joined_on(me, agent, undo):
    me.create(md(f"{PILOT} We hove to.¶Ben baked.¶{COFFEE}¶Cara wrote."))
    agent.replace("Ben baked.\n\n", "")
    me.replace("buoy. ", "buoy.\n\n")
    me.replace("to.\n\n", "to. ")

    assert (undo()["kept"], me.text()) == ([], md(f"{PILOT}¶We hove to. {COFFEE}¶Ben baked.¶Cara wrote."))


def test_a_reworded_paragraph_is_followed_though_it_was_cut_along_with_a_longer_one(me, agent, undo):
    me.create(md(f"Anna left.¶{COFFEE} {MATE}¶{PILOT}"))
    agent.replace("outer", "red")
    me.save(md("Anna left."))
    me.create(md(PILOT.replace("outer", "red").replace("pilot", "old pilot")), "Cuttings")

    assert (undo()["kept"], me.text("Cuttings")) == ([], md(PILOT.replace("pilot", "old pilot")))


def test_a_cut_paragraph_returns_before_the_whole_list_that_followed_it(me, agent, undo):
    me.create(md(f"Anna left.¶{MATE}¶Ben baked.¶- {PILOT}\n- {COFFEE}"))
    agent.replace("Ben baked.\n\n", "")
    me.replace(f"{MATE}\n\n", "")
    me.replace(f"- {PILOT}", f"- Dan slept.\n- {PILOT}")

    assert (undo()["kept"], me.text()) == (
        [],
        md(f"Anna left.¶Ben baked.¶- Dan slept.\n- {PILOT}\n- {COFFEE}"),
    )


def test_a_paragraph_is_followed_though_all_of_it_that_is_unchanged_has_a_copy(me, agent, write, undo):
    me.create(md(f"We rowed out.¶{PILOT} Oh, these dark nights!¶Night fell."))
    me.create(md("Notes."), "Other")
    agent.replace("outer", "red")
    red = PILOT.replace("outer", "red")
    write(mine := md(f"We rowed out. {red}¶Night fell."))
    write(md(f"Notes.¶{red} Oh, these nights!"), "Other")

    assert (undo()["kept"], me.text()) == ([], mine)
    assert me.text("Other") == md(f"Notes.¶{PILOT} Oh, these nights!")


def test_a_rewritten_sentence_that_was_moved_on_is_reported_as_it_reads_now(me, agent, undo):
    me.create(md(f"Anna left. {PILOT}¶Ben baked.¶Cara wrote.¶Dan slept."))
    agent.replace(PILOT, COFFEE)
    for writer, end in ((agent, "Ben baked."), (me, "Dan slept.")):
        edits = [{"find": f" {COFFEE}", "replace": ""}, {"find": end, "replace": f"{end} {COFFEE}"}]
        writer.call("edit_draft", draft="Essay", edits=edits)

    assert [each["passage"] for each in undo()["kept"]] == [PILOT]
    assert me.text() == md(f"Anna left.¶Ben baked.¶Cara wrote.¶Dan slept. {PILOT}")


def test_a_cut_returns_beside_a_rewriting_that_is_kept(me, agent, undo):
    me.create(md(f"Anna left.¶{PILOT}¶{MATE}"))
    agent.replace(f"\n\n{MATE}", "")
    agent.replace(PILOT, COFFEE)
    me.replace("coffee", "tea")

    assert [each["passage"] for each in undo()["kept"]] == [tea := COFFEE.replace("coffee", "tea")]
    assert me.text() == md(f"Anna left.¶{tea}¶{MATE}")


def test_two_edits_that_quote_one_paragraph_do_not_move_it(me, agent, undo):
    both = f"- {PILOT}\n- {COFFEE}\n- {MATE}"
    me.create(md(f"Anna left.¶Almost.¶{both}¶Cara wrote.¶Dan slept.¶Eve sang."))
    paste = {"find": "left.\n\nAlmost.", "replace": f"left.\n\n{both}\n\nAlmost."}
    agent.call(
        "edit_draft", draft="Essay", edits=[paste, {"find": f"Almost.\n\n{both}", "replace": "Almost."}]
    )
    me.save(md(f"Anna left.¶{both}¶Cara wrote.¶Dan slept.¶Almost.¶Eve sang."))

    assert undo()["kept"] == []
    assert me.text() == md(f"Anna left.¶Cara wrote.¶Dan slept.¶Almost.¶{both}¶Eve sang.")


def test_a_moved_paragraph_goes_back_with_the_last_sentence_of_its_neighbour(me, agent, undo):
    long = f"{PILOT} {COFFEE} {MATE}"
    me.create(md(f"{long}¶Ben baked. Cara wrote. Dan slept.¶Eve sang.¶Night fell.¶We hove to at the bar."))
    agent.call(
        "edit_draft",
        draft="Essay",
        edits=[
            {"find": "\n\nWe hove to at the bar.", "replace": ""},
            {"find": "Dan slept.", "replace": "Dan slept.\n\nWe hove to at the bar."},
        ],
    )
    me.replace("\n\nBen", " Ben")
    me.save(md(f"{long} Cara wrote. Dan slept.¶We hove to at the bar. Ben baked.¶Eve sang.¶Night fell."))
    me.replace(f"{long} Cara wrote. Dan slept.\n\n", "")

    assert undo()["kept"] == []
    assert me.text() == md("Eve sang.¶Night fell.¶We hove to at the bar. Ben baked.")


def test_a_paragraph_that_was_given_a_moved_sentence_is_no_part_of_the_move(me, agent, write, undo):
    own = "Ben baked bread for the whole crew. Cara wrote home about the weather."
    me.create(md(f"Anna left.¶{PILOT} {COFFEE} {MATE}¶Dan slept."))
    me.create(md(f"Notes.¶{own}"), "Other")
    agent.replace(f"{PILOT} {COFFEE} {MATE}\n\n", "")
    agent.edit("Other", append=f"{PILOT} {COFFEE} {MATE}")
    me.save(md("Notes."), "Other")
    write(mine := md(f"{PILOT} {COFFEE}¶{MATE} {own}"), "Cuttings")

    assert [each["passage"] for each in undo()["kept"]] == [f"{PILOT} {COFFEE}"]
    assert me.text("Cuttings") == mine


def test_a_paragraph_that_the_agent_moved_twice_goes_home_though_its_stop_has_closed_up(me, agent, undo):
    me.create(md(f"Anna left.¶{PILOT}¶Ben baked.¶Cara wrote.¶Dan slept.¶Eve sang.¶Night fell."))
    for end in ("Cara wrote.", "Night fell."):
        edits = [{"find": f"\n\n{PILOT}", "replace": ""}, {"find": end, "replace": f"{end}\n\n{PILOT}"}]
        agent.call("edit_draft", draft="Essay", edits=edits)
    me.replace("wrote.\n\nDan", "wrote. Dan")

    assert undo()["kept"] == []
    assert me.text() == md(f"Anna left.¶{PILOT}¶Ben baked.¶Cara wrote. Dan slept.¶Eve sang.¶Night fell.")


@pytest.mark.parametrize(("home", "other"), [("Essay", "Other"), ("Other", "Essay")])
def test_of_two_files_that_changed_together_the_cut_comes_first(me, agent, write, undo, home, other):
    for title in ("Essay", "Other"):
        me.create(md(f"This is the {title}."), title)
    agent.edit(home, append=f"{PILOT} {COFFEE} {MATE}")
    write(md(f"This is the {home}."), home)
    write(md(f"This is the {other}.¶{COFFEE}"), other)
    me.call("find_drafts")
    undo()

    assert me.text(other) == md(f"This is the {other}.")
