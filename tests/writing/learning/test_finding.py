import pytest

from deskhand.writing.authorship import trace
from tests.support.writers import Writer

HABITS = {
    "a word in any case": (
        ("spellings", "utilize -> use"),
        "Utilize tools.|Use tools.",
        "We utilize maps.|We use maps.",
        "DO NOT UTILIZE IT.|DO NOT USE IT.",
    ),
    "its forms": (
        ("spellings", "utilize -> use, utilized -> used, utilizing -> using"),
        "We utilize the maps.|We use the maps.",
        "She utilized the pen.|She used the pen.",
        "Try utilizing the car.|Try using the car.",
    ),
    "among other changes": (
        ("spellings", "utilize -> use"),
        "We utilize big tools.|We use small tools.",
        "Men often utilize old maps at sea.|Women seldom use new charts at night.",
        "They utilize a great many pens.|They use two pens.",
    ),
    "a phrase": (
        ("spellings", "delve into -> explore"),
        "We delve into rocks.|We explore rocks.",
        "Let us delve into it.|Let us explore it.",
        "Delve into caves.|Explore caves.",
    ),
    "an idiom": (
        ("spellings", "in order to -> to"),
        "We ran in order to win.|We ran to win.",
        "In order to see, look.|To see, look.",
        "Eat in order to live.|Eat to live.",
    ),
    "a name's capitals": (
        ("spellings", "Github -> GitHub"),
        "Github is down.|GitHub is down.",
        "I like Github.|I like GitHub.",
        "See Github today.|See GitHub today.",
    ),
    "a filler": (
        ("banned_phrases", "basically"),
        "Basically, we left.|We left.",
        "It is basically done.|It is done.",
        "He was, basically, tired out.|He was worn out.",
    ),
    "a filler next to another change": (
        ("banned_phrases", "really"),
        "It is really cold.|It is cold.",
        "A really big dog.|A huge dog.",
        "I really liked it.|I loved it.",
    ),
    "em dashes": (
        ("banned_phrases", "—"),
        "It rained — hard.|It rained, hard.",
        "We left—they stayed.|We left. They stayed.",
        "One thing—a key—was lost.|One thing (a key) was lost.",
    ),
    "Chinese": (
        ("spellings", "非常 -> 很"),
        "今天非常冷。|今天很冷。",
        "这本书非常好看，我读了两遍。|这本书很好看，我读了三遍。",
        "她非常漂亮。|她很美。",
    ),
    "half a Chinese word": (
        ("spellings", "使用 -> 用"),
        "我们使用地图。|我们用地图。",
        "请使用铅笔。|请用铅笔。",
        "他使用电脑写作。|他用电脑写作。",
    ),
    "a Chinese filler": (
        ("banned_phrases", "其实"),
        "其实，我不想去。|我不想去。",
        "他其实很累。|他很累。",
        "这其实不难。|这不难。",
    ),
    "Chinese dashes": (
        ("banned_phrases", "——"),
        "下雨了——很大。|下雨了，很大。",
        "他走了——没回头。|他走了，没回头。",
        "只有一点——快。|只有一点：快。",
    ),
}
NO_HABITS = {
    "one-offs": ("A red car.|A blue car.", "A big dog.|A small dog.", "We ran.|We walked."),
    "two only": ("We utilize it.|We use it.", "A red car.|A blue car.", "I utilize maps.|I use maps."),
    "one sentence": ("We utilize it.|We use it.", "I utilize maps.|I use maps.", "we utilize it!|we use it!"),
    "figures": ("In 2023 we met.|In 2024 we met.", "By 2023.|By 2024.", "Since 2023 on.|Since 2024 on."),
    "grammar": (
        "See the cat on the mat by the door.|See a cat on the mat by the door.",
        "Take the bus to the end of the line.|Take a bus to the end of the line.",
        "Find the key.|Find a key.",
    ),
}


def in_two_drafts(correct, sentences):
    *first, last = (each.split("|") for each in sentences)
    correct(*first)
    correct(last)


@pytest.mark.parametrize("name", HABITS)
def test_three_like_corrections_in_two_drafts_make_one_proposal(correct, proposals, name):
    rule, *sentences = HABITS[name]
    in_two_drafts(correct, sentences)

    assert [(each["key"], each["value"]) for each in proposals()] == [rule]


@pytest.mark.parametrize("name", NO_HABITS)
def test_these_make_none(correct, proposals, name):
    in_two_drafts(correct, NO_HABITS[name])

    assert proposals() == []


def test_a_proposal_shows_its_evidence(utilize, proposals):
    (proposal,) = proposals()

    assert proposal["rule"] == "Write “use”, not “utilize”."
    assert (proposal["sentences"], proposal["drafts"], proposal["worded_by"]) == (3, 2, "code")
    assert [(each["title"], each["before"], each["after"]) for each in proposal["evidence"]] == [
        ("Draft 1", "We utilize tools.", "We use tools."),
        ("Draft 1", "Utilize less.", "Use less."),
        ("Draft 2", "They utilize maps.", "They use maps."),
    ]


def test_one_draft_is_not_enough_nor_is_its_copy(correct, proposals):
    pairs = [(f"We utilize {thing}.", f"We use {thing}.") for thing in ("maps", "pens", "cars")]
    correct(*pairs)
    correct(*pairs)

    assert proposals() == []


def test_changes_to_the_writers_own_text_are_no_evidence(desk, me, proposals):
    for title, things in (("One", ("maps", "pens")), ("Two", ("cars", "ink"))):
        me.create(" ".join(f"We utilize {thing}." for thing in things), title)
        Writer(desk, "claude").edit(title, append="An agent was here.")
        me.save(me.text(title).replace("utilize", "use"), title)

    assert proposals() == []


def test_corrections_on_disk_count_and_one_that_is_taken_back_does_not(desk, folder, proposals):
    for title, text in (("One", "We utilize maps. I utilize pens.\n"), ("Two", "All utilize ink.\n")):
        Writer(desk, "claude").create(text, title)
        (folder / f"{title}.md").write_bytes(text.replace("utilize", "use").replace("\n", "\r\n").encode())
    assert [each["value"] for each in proposals()] == ["utilize -> use"]

    (folder / "Two.md").write_text("All utilize ink.\n", encoding="utf-8")
    assert proposals() == []


def test_a_correction_counts_though_it_was_typed_in_steps_and_an_agent_wrote_over_it(
    desk, me, correct, proposals
):
    correct(("We utilize maps.", "We use maps."), ("I utilize pens.", "I use pens."))
    agent = Writer(desk, "claude")
    agent.create("All utilize ink.")
    for text in ("All  ink.", "All u ink.", "All use ink."):
        me.save(text)
    agent.replace("All use ink.", "Nobody writes by hand.")

    assert proposals()[0]["evidence"][-1]["after"] == "All use ink."


def test_drafts_that_no_agent_touched_are_not_read(me, utilize, proposals, monkeypatch):
    me.create("My diary.", "Diary")
    read, own_beginning = [], trace.own_beginning
    monkeypatch.setattr(
        trace, "own_beginning", lambda tx, draft: read.append(draft.title) or own_beginning(tx, draft)
    )

    proposals()

    assert read == ["Draft 1", "Draft 2"]
