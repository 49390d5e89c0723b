"""A Word file that went out comes back with an editor's changes."""

import re

import pytest

from tests.support import refused
from tests.support.images import PNG
from tests.support.word_desk import WordDesk
from tests.support.word_files import Markup, p, run, unzipped, word_file, zipped
from tests.support.writers import md

ESSAY = md(
    "# Essay¶The ferry left at seven under a *grey* sky, and nobody on the quay\nwaved or looked up "
    "from their nets.¶By noon the islands were behind us, low and brown as loaves."
    "¶We ate what we had brought and spoke very little."
)
TABLE = "| Port | Tide |\n|:--|--:|\n| Oslo   | 2 m |\n| Bergen |     |"

# The draft, what the editor does, and the draft once that is accepted.
CASES = {
    "in emphasis": ("A _grey old_ sky.", ["[grey|pewter]"], "A _pewter old_ sky."),
    "all of an emphasis": ("A __grey__ sky.", ["A [grey |]sky"], "A sky."),
    "the end of an emphasis": ("A **grey old** sky.", ["grey [old |]sky"], "A **grey** sky."),
    "across an emphasis' edge": ("A *grey old* wet sky.", ["grey[ old wet|] sky"], "A *grey* sky."),
    "after an emphasis": ("A *grey* sky.", ["grey[|ish]"], "A *greyish* sky."),
    "in a link": (
        'See [the old map](https://a.org "Map").',
        ["[old|new]"],
        'See [the new map](https://a.org "Map").',
    ),
    "a link's label": (
        "See [maps].¶[maps]: https://a.org",
        ["[maps|charts]"],
        "See [charts][maps].¶[maps]: https://a.org",
    ),
    "a note's name": ("See [[Old map]] now.", ["[Old|New]"], "See [[Old map|New map]] now."),
    "in code": ("Run `a_b c` now.", ["[c|*`d]"], "Run ``a_b *`d`` now."),
    "in a formula": ("So $a_1 + b$ holds.", ["[b|c_2]"], "So $a_1 + c_2$ holds."),
    "an entity": ("Salt &amp; oil &copy; me.", ["[oil|tar]"], "Salt &amp; tar &copy; me."),
    "Markdown's signs": (
        "A sky.",
        ["A [|*b* [c] <d> `e` #f ]sky"],
        "A \\*b\\* \\[c] \\<d> \\`e\\` \\#f sky.",
    ),
    "a list's sign": ("So - it goes.", ["[So |]-"], "\\- it goes."),
    "across wrapped lines": ("> one two\n> three four", ["[two three|2 3]"], "> one 2 3 four"),
    "a whole wrapped line": ("one\ntwo\nthree", ["[two|]"], "one\nthree"),
    "around a private comment": (
        "one two %%mine%% three four",
        ["one [two three|2] four"],
        "one 2 %%mine%% four",
    ),
    "split": ("One *two. Three* four.", ["two.[ |\n]Three"], "One *two.*¶*Three* four."),
    "split item": ("* a\n* b c\n* d", ["b[ |\n]c"], "* a\n* b\n* c\n* d"),
    "split quote": ("> a b", ["a[ |\n]b"], "> a\n>\n> b"),
    "split heading": ("x¶A b\n---¶c", ["A[ |\n]b"], "x¶A\n---¶## b¶c"),
    "join": ("One.¶Two\nthree.¶Four.", ["One.[\n| ]Two"], "One. Two\nthree.¶Four."),
    "join over a definition": ("A[^n]¶[^n]: Note.¶B¶C", ["[\n| ]B"], "A[^n] B¶[^n]: Note.¶C"),
    "join items": ("1. a\n2. b\n3. c", ["a[\n| ]b"], "1. a b\n3. c"),
    "paragraph added": ("A¶B", ["A[|\nNew]"], "A¶New¶B"),
    "item added": ("1) a\n2) b¶C", ["b[|\nc]"], "1) a\n2) b\n3) c¶C"),
    "first item added": ("A¶- b", ["[|a\n]b"], "A¶- a\n- b"),
    "paragraph deleted": ("A¶B %%mine%%¶C¶D", ["[B\nC\n|]D"], "A¶%%mine%%¶D"),
    "last item deleted": ("- a\n- b¶C", ["a[\nb|]"], "- a¶C"),
    "first number deleted": ("- a\n  1. b\n  2. c", ["[b\n|]c"], "- a\n  1. c"),
    "words and a paragraph added": ("A", ["\n[|x\ny ]A"], "x¶y A"),
    "block id": ("A b ^id1", ["b[| c]"], "A b c ^id1"),
    "task": ("- [ ] buy rope", ["[rope|tar]"], "- [ ] buy tar"),
    "cell": (TABLE, ["[Oslo|a|b]"], TABLE.replace("Oslo", "a\\|b")),
    "empty cell": (TABLE, ["Bergen\n[|1 m]"], TABLE.replace("|     |", "| 1 m    |")),
    "code line": ("```py\na = 1\nb = 2\n```", ["= [1|*x*\nc]"], "```py\na = *x*\nc\nb = 2\n```"),
    "caption": ("![A quay](quay.png)", ["[quay|pier]"], "![A pier](quay.png)"),
    "image deleted": ("A¶![A quay](quay.png)¶B", ["[\ufffc\nA quay\n|]B"], "A¶B"),
    "image without its caption": ("A¶![A quay](quay.png)¶B", ["[\ufffc\n|]A quay"], "A¶A quay¶B"),
    "callout": ("> [!note] Mind\n> the gap", ["[gap|step]"], "> [!note] Mind\n> the step"),
    "callout with no title": ("> [!tip]\n> Mind the gap", ["the [gap|*]"], "> [!tip]\n> Mind the \\*"),
    "a callout's unwritten title": ("> [!tip]\n> Mind", ["Tip[|s]"], "> [!tip] Tips\n> Mind"),
    "signs in a callout": ("> [!tip] See\n> a [b](c:d)", ["a[ |!]b"], "> [!tip] See\n> a\\![b](c:d)"),
    "a comment that opens a line": ("> a\n> %%mine%% b", ["a[ |\n]b"], "> a\n>\n> %%mine%% b"),
    "loose task": ("- [ ] buy rope¶- [x] row", ["[rope|tar]"], "- [ ] buy tar¶- [x] row"),
    "before a task's box": ("- [x] row", ["[|so ]☑"], "- so ☑ row"),
    "an embed's name": ("See ![[tides.pdf]] now.", ["tides[.pdf|] now"], "See tides now."),
    "beside an embed's name": ("See ![[tides.pdf]] now.", ["pdf[ now|]."], "See ![[tides.pdf]]."),
    "a note's name in a cell": ("| [[Old map]] |\n|-|", ["[Old|New]"], "| [[Old map\\|New map]] |\n|-|"),
    "a break in a cell": ("| a b | c |\n|-|-|", ["a[ |\n]b"], "| a<br>b | c |\n|-|-|"),
    "a break in a cell's formula": ("| $a + b$ |\n|-|", ["a[ |\n]+"], "| \\$a<br>+ b\\$ |\n|-|"),
    "half a formula": ("- [ ] So \\(n^2\\) is", ["n[^2\\)|] is"], "- [ ] So \\\\(n is"),
    "HTML": ("<div>a <b>bold</b> one</div>", ["[bold|x < y]"], "<div>a <b>x &lt; y</b> one</div>"),
    "lines of HTML": (
        "<p>\n  Salt &amp; oil\n  were sold\n</p>",
        ["S[al|o]t", "oil[ were|] sold"],
        "<p>\n  Sot &amp; oil sold\n</p>",
    ),
    "two words of a note's name": ("[[Old map]]", ["[Old|New]", "[map|chart]"], "[[Old map|New chart]]"),
    "prose joined to HTML": ("<p>a</p>¶`b` \\* 1<2", ["a[\n| ]b"], "<p>a <code>b</code> * 1&lt;2</p>"),
    "more than HTML can hold": (
        "<p>a</p>\n<p>b</p>¶[[Map]]",
        ["b[\n| ]Map"],
        "<p>a</p>\n<p></p>¶b [[Map]]",
    ),
    "split HTML": (
        "<ul><li>a b</li>\n<li>c</li></ul>",
        ["a[ |\n]b"],
        "<ul><li>a</li>\n<li>b</li>\n<li>c</li></ul>",
    ),
    "added in a cell of HTML": ("<td>a</td><td>b</td>", ["a[|\nnew]"], "<td>a<p>new</p></td><td>b</td>"),
    "a join out of HTML, and its end": ("a¶<p>b c</p>", ["a[\n| ]b", "c[|d]"], "a b cd¶<p></p>"),
    "before a callout": ("A¶> [!note] Mind", ["[|New\n]Mind"], "A¶> New¶> [!note] Mind"),
    "before an inner callout": ("> > [!tip]\n> > a", ["[|New\n]Tip"], "> > New\n>\n> > [!tip]\n> > a"),
    "Chinese": ("明天**下雨**，\n带伞。", ["[下雨|刮风]", "[伞|帽]"], "明天**刮风**，\n带帽。"),
}


@pytest.fixture
def me(desk):
    return WordDesk(desk)


@pytest.mark.parametrize("author", ["Maya", None])
def test_accepting_changes_only_its_own_bytes(me, author):
    (me.folder / "quay.png").write_bytes(PNG)
    found, wanted = {}, {}
    for number, (name, (text, edits, accepted)) in enumerate(CASES.items()):
        # Half of them have Windows' line endings.
        text, wanted[name] = (
            md(each).replace("\n", "\r\n" if number % 2 else "\n") for each in (text, accepted)
        )
        draft = me.create(text, title=str(number + 1000))["id"]
        markup = Markup(me.send(draft))
        for edit in edits:
            markup.edit(edit, author)
        result = me.take(markup)
        assert (result["id"], result["left_out"], me.text(draft)) == (draft, [], text), name
        assert result["untracked"] == (0 if author else result["suggestions"]), name
        me.accept()
        found[name] = me.text(draft)
    assert {name: each for name, each in found.items() if each != wanted[name]} == {}


def test_links_that_are_joined_to_a_caption_leave_its_image_whole(me):
    (me.folder / "quay.png").write_bytes(PNG)
    me.create(md("![A](quay.png)¶[[Map]] [b](https://a.org)"))
    me.take(Markup(me.send()).edit("A[\n| ]Map"))
    me.accept()
    assert me.text() == "![A Map b](quay.png)\n"


@pytest.mark.parametrize(
    ("prose", "accepted"),
    [
        ("*c* \\*", "```\na\nb c *\n```"),
        ("c[^n] %%mine%%¶[^n]: Note.", "```\na\n```¶b c[^n] %%mine%%¶[^n]: Note."),
    ],
)
def test_prose_that_is_joined_to_code_loses_and_shows_nothing(me, prose, accepted):
    me.create(md(f"```\na\nb\n```¶{prose}"))
    me.take(Markup(me.send()).edit("b[\n| ]c"))
    me.accept()
    assert me.text() == md(accepted)


@pytest.mark.parametrize(
    ("block", "accepted"),
    [
        ("```\na\nb\n```", "```\na\nSee this\nb\n```"),
        ("<p>a</p>\n<p>b</p>", '<p>a</p>\n<p>See <a href="https://a.org">this</a></p>\n<p>b</p>'),
    ],
)
def test_what_code_or_html_cannot_hold_of_a_moved_paragraph_follows_it(me, block, accepted):
    me.create(md(f"See [this](https://a.org) %%mine%%¶Stays.¶{block}"))
    markup = Markup(me.send())
    _, prose, _, _, second = markup.root.findall(".//{*}body/{*}p")
    markup.move_paragraph(prose, second)
    me.take(markup)
    me.accept()
    assert me.text() == md(f"Stays.¶{accepted}¶%%mine%%")


def test_a_private_comment_parts_no_word_that_closes_over_it(me):
    me.create("a b %%mine%% cd\n")
    me.take(Markup(me.send()).edit("a [b c|x]d"))
    me.accept()
    assert me.text() == "a x%%mine%%d\n"


def test_changes_land_though_the_writer_has_rewritten_since(me):
    me.create(ESSAY)
    markup = (
        Markup(me.send())
        .edit("[grey|pewter]")
        .edit("[brown|round]", "Omar")
        .edit("spoke [very |]little", None)
    )
    title, first, second, third = ESSAY.strip().split("\n\n")
    me.save(mine := md(f"{title}¶{third}¶A new thought.¶{first.replace('seven', 'six')}¶{second}"))
    result = me.take(markup, author="Maya")
    assert (result["suggestions"], result["untracked"], me.text()) == (3, 1, mine)
    assert {
        (each["author"], each["before"], each["after"], each.get("untracked", False)) for each in me.waiting()
    } == {
        ("Maya", "grey", "pewter", False),
        ("Omar", "brown", "round", False),
        ("Maya", "very ", "", True),
    }
    me.undo(result)
    assert me.waiting() == []
    me.take(markup)
    me.accept()
    assert me.text() == mine.replace("grey", "pewter").replace("brown", "round").replace("very ", "")
    assert "change_id" not in me.take(markup)
    assert me.take(markup.edit("[noon|one]"))["suggestions"] == 1


def test_splits_joins_and_additions_follow_their_words_and_go_in_one_by_one(me):
    me.create(ESSAY)
    markup = Markup(me.send()).edit("sky,[ a|\nA]nd").edit("nets.[\n| ]By").edit("low [|flat ]and")
    markup.edit("little.[|\nThen it rained.]").edit("we had[|,] brought").edit("fer[r|]y")
    mine = (
        ESSAY.replace("at seven", "at\nsix")
        .replace("We ate", "Hungry, we\nate")
        .replace("behind", "far behind")
    )
    me.save(mine := mine.replace("# Essay\n", "# Essay\n\nA new opening.\n"))
    me.take(markup)
    assert "Joins two paragraphs." in [each["reason"] for each in me.waiting()]
    for each in reversed(me.waiting()):
        me.accept([each])
    for old, new in [
        ("sky, and", "sky,\n\nAnd"),
        ("nets.\n\nBy", "nets. By"),
        ("low and", "low flat and"),
        ("little.", "little.\n\nThen it rained."),
        ("we had", "we had,"),
        ("ferry", "fery"),
    ]:
        mine = mine.replace(old, new)
    assert me.text() == mine


def test_emphasis_that_was_changed_with_tracking_off_is_told_of(me):
    me.create(ESSAY)
    markup = Markup(me.send())
    for each in markup.root.findall(".//{*}r/{*}rPr"):
        each.clear()
    assert me.take(markup)["left_out"] == [
        "Formatting and links that were changed with tracking off: “grey”."
    ]


def test_changes_go_in_together_though_their_spaces_now_end_wrapped_lines(me):
    me.create("One two three four five. Six seven eight nine ten.\n")
    markup = Markup(me.send()).edit("[two |2 ]").edit("three [|new ]").edit("five.[ |\n]").edit("[eight |]")
    me.save("One two\nthree\nfour five.\nSix seven eight\nnine ten.\n")
    me.take(markup)
    me.accept()
    assert me.text() == "One 2\nthree\nnew four five.\n\nSix seven nine ten.\n"


def test_a_move_is_accepted_whole_and_keeps_its_markdown(me):
    moved = "A [[Map|map]] and a note[^1], which are *moved* together. %%mine%%"
    me.create(md(f"{moved}¶Stays.¶Last.¶[^1]: The note."))
    markup = Markup(me.send())
    source = next(each for each in markup.root.iter("{*}p") if "moved" in "".join(each.itertext()))
    markup.move_paragraph(source, before=source.getnext().getnext())
    me.take(markup)
    me.accept(me.waiting()[:1])
    assert me.text() == md(f"Stays.¶{moved}¶Last.¶[^1]: The note.")


def test_a_change_in_a_footnote_goes_to_its_definition(me):
    me.create(md("A[^a] b^[Short one.]¶[^a]: First *line*\n    goes on.¶    Second."))
    markup = Markup(me.send(), "word/footnotes.xml").edit("[line goes|went]").edit("Second.[|\nThird.]")
    me.take(markup.edit("[Short|Brief]", None))
    me.accept()
    assert me.text() == md("A[^a] b^[Brief one.]¶[^a]: First *went* on.¶    Second.¶    Third.")


@pytest.mark.parametrize("is_marked", [True, False])
def test_a_books_changes_go_to_their_chapters(me, is_marked):
    (me.folder / "Novel").mkdir()
    texts = {
        f"Novel/{n}.md": ESSAY.replace("# Essay", f"# Part {n}").replace(" the ", f" the {n} ")
        for n in (1, 2, 3)
    }
    for path, text in texts.items():
        (me.folder / path).write_text(text, encoding="utf-8")
    markup = Markup(me.send(folder="Novel", look="manuscript", author="Ann"))
    markup.edit("little.[|\nThe end of one.]").edit("the 3 [islands|rocks]").edit("by [Ann|Anne]")
    result = me.take(markup if is_marked else markup.without_mark())
    assert [(each["title"], each["suggestions"]) for each in result["drafts"]] == [
        ("1", 1),
        ("3", 1),
    ]
    assert result["left_out"] == ["Changes to words that are in no draft, such as a title page's: “Anne”."]
    again = me.take(markup)
    assert again["summary"] == "The file has nothing new for its 3 chapters."
    me.accept()
    assert [me.text(path) for path in texts] == [
        texts["Novel/1.md"] + "\nThe end of one.\n",
        texts["Novel/2.md"],
        texts["Novel/3.md"].replace("islands", "rocks"),
    ]


def test_a_trashed_chapter_does_not_spill_into_its_neighbour(me):
    (me.folder / "Novel").mkdir()
    for n in (1, 2):
        (me.folder / f"Novel/{n}.md").write_text(md(f"# Part {n}¶Words of part {n}."), encoding="utf-8")
    markup = Markup(me.send(folder="Novel")).edit("[Words|Tales] of part 1").edit("[Words|Songs] of part 2")
    me.call("trash_drafts", drafts=["Novel/2.md"])
    assert me.take(markup)["left_out"] == ["The changes to 1 chapter that the desk no longer has."]
    assert [each["after"] for each in me.waiting()] == ["Tales"]


def test_a_file_that_another_program_made_finds_its_draft_and_version(me):
    me.create(md("Something else, which also has a ferry that left at seven."), title="Other")
    me.create(ESSAY.replace("nets", "crew's nets"))
    me.replace("loaves", "seals")
    lines = me.text().replace("*", "").replace("'", "’").strip().split("\n\n")[1:]
    markup = Markup(word_file(*(p(each.replace("\n", " ")) for each in lines)))
    me.replace("We ate", "They ate")
    result = me.take(markup.edit("[grey|pewter]").edit("[noon|one]", None))
    assert (result["created"], result["untracked"]) == (False, 1)
    assert [(each["title"], each["after"]) for each in me.waiting()] == [
        ("Essay", "pewter"),
        ("Essay", "one"),
    ]


def test_of_two_drafts_with_its_text_one_must_be_named(me, desk):
    ids = [me.create(ESSAY, title=title)["id"] for title in ("One", "Two")]
    content = word_file(*(p(each) for each in ESSAY.replace("*", "").removeprefix("# ").split("\n\n")))
    error = refused(desk.call("import_document", {"path": me.put(content)}), "ambiguous")
    assert sorted(each["id"] for each in error["details"]["candidates"]) == sorted(ids)
    assert me.take(Markup(content).edit("[grey|pewter]"), into="Two")["id"] == ids[1]


def test_a_marked_file_that_now_holds_another_piece_is_a_new_draft(me):
    me.create(ESSAY * 2 + " ".join(f"old{n}" for n in range(60)))
    other = word_file(p(" ".join(f"new{n}" for n in range(60))))
    assert me.take(zipped(unzipped(me.send()) | {"word/document.xml": unzipped(other)["word/document.xml"]}))[
        "created"
    ]


@pytest.mark.parametrize("is_marked", [True, False])
def test_what_deskhand_sent_does_not_come_back_as_new(me, claude, is_marked):
    me.create(ESSAY)
    me.send()
    me.replace("low and brown", "flat and very dark")
    me.replace("We ate", "A fresh paragraph.\n\nWe ate")
    claude("add_comments", {"draft": "Essay", "comments": [{"quote": "ferry", "text": "Which one?"}]})
    me.call(
        "add_comments", draft="Essay", comments=[{"reply_to": me.comments()[0]["id"], "text": "The old one."}]
    )
    markup = Markup(me.send(since="last copy", comments=True))
    markup = markup if is_marked else markup.without_mark()
    assert "change_id" not in me.take(markup)
    result = me.take(markup.edit("and [very |]dark"))
    assert (result["suggestions"], result["untracked"], result["comments"]) == (1, 0, 0)
    assert me.waiting()[0]["before"] == "very "


def test_an_editor_answers_and_resolves_the_comments_that_went_out(me):
    me.create(ESSAY)
    asked = [{"quote": "ferry", "text": "Which one?"}, {"quote": "loaves", "text": "Too much?"}]
    me.call("add_comments", draft="Essay", comments=asked)
    files = unzipped(me.send(comments=True))
    first, second = (each.decode() for each in re.findall(rb'paraId="(\w+)"', files["word/comments.xml"]))
    answer = (
        f'<w:comment w:id="9" w:author="Maya"><w:p w14:paraId="09">{run("The old one.")}</w:p></w:comment>'
    )
    states = (
        f'<w15:commentEx w15:paraId="09" w15:paraIdParent="{first}"/><w15:commentEx w15:paraId="{second}" '
    )
    for part, more in (("comments", answer), ("commentsExtended", f'{states}w15:done="1"/>')):
        start, _, end = files[f"word/{part}.xml"].decode().rpartition("</")
        files[f"word/{part}.xml"] = f"{start}{more}</{end}"
    assert me.take(zipped(files))["comments"] == 1
    [thread] = me.comments()
    assert (thread["quote"], [each["text"] for each in thread["replies"]]) == ("ferry", ["The old one."])
    assert "change_id" not in me.take(zipped(files))


def test_an_agent_reaches_no_private_file_or_draft(me, claude):
    (me.folder / "Diary").mkdir()
    (me.folder / "Diary/Essay.md").write_text(ESSAY, encoding="utf-8")
    markup = Markup(me.send()).edit("[grey|pewter]")
    me.call("update_settings", private_folders=["Diary"])
    hidden = refused(claude("import_document", {"path": me.put(markup, "Diary/a.docx")}), "not_found")
    absent = refused(claude("import_document", {"path": "Diary/b.docx"}), "not_found")
    assert hidden["message"] == absent["message"].replace("b.docx", "a.docx")
    assert claude("import_document", {"path": me.put(markup)})["created"]
    assert me.waiting("Diary/Essay.md") == []
