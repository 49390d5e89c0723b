"""Moving a draft or a folder never breaks a link."""

import shutil

import pytest

from deskhand.writing.images import read_image, store_image
from deskhand.writing.links import carrying_out, moving
from deskhand.writing.working_copy import sync
from tests.support import ok, refused
from tests.support.agent_folders import authors_of_words, files_in, open_folder, replace_in, write
from tests.support.hosted import new_person
from tests.support.images import PNG

EVERY_FORM = """\ufeff---\r
up: "[[{wiki}]]"\r
also: ['[[{quoted}|it]]']\r
---\r
[[{wiki}]] ![[{wiki}#Part|words]] [[{wiki}.md#^id]] `[[Old]]` \\[\\[Old]] [[Older]]\r
[a]({bare}#part "Old.md") [b](<{spaced}>) [![c](c.png)]({bare}) [d][] <a href="{html}">e</a>\r
%% [[{wiki}]] %% [web](https://example.org/Old.md)[^1]\r
\r
| x |\r
|---|\r
| [[{wiki}\\|cell]] |\r
\r
```\r
[[Old]]\r
```\r
\r
[d]: {bare}\r
[^1]: See [[{wiki}]].\r
"""


@pytest.fixture
def move(claude):
    return lambda draft, path, **more: claude("update_draft", {"draft": draft, "path": path, **more})


def test_every_form_of_link_follows_and_one_undo_brings_all_back(claude, folder, vault, text_of, move):
    old = dict.fromkeys(["bare", "spaced", "html"], "Old.md") | {"wiki": "Old", "quoted": "Old"}
    vault({"Old.md": "Text.", "Older.md": "", "From.md": EVERY_FORM.format(**old)})
    before = files_in(folder)

    moved = ok(move("Old", "a/Ann's (new).md"))

    assert text_of("From.md") == EVERY_FORM.format(
        wiki="Ann's (new)",
        quoted="Ann''s (new)",
        bare="a/Ann's%20%28new%29.md",
        spaced="a/Ann's (new).md",
        html="a/Ann&#x27;s%20%28new%29.md",
    )
    assert moved["summary"].endswith("The links in 1 draft follow.")
    ok(claude("undo_changes", {"change_ids": [moved["change_id"]]}))
    assert files_in(folder) == before


@pytest.mark.parametrize(
    ("settings", "before", "after"),
    [
        ({}, "[[Old]] [[a/Old]] [[../a/Old]] [[/a/Old]]", "[[New]] [[c/New]] [[../c/New]] [[/c/New]]"),
        ({"newLinkFormat": "relative"}, "[[Old]]", "[[../c/New]]"),
        ({"newLinkFormat": "absolute"}, "[[Old]] [o](a/Old.md)", "[[c/New]] [o](c/New.md)"),
        ({"useMarkdownLinks": True}, "[o](Old.md) [o](../a/Old)", "[o](New.md) [o](../c/New)"),
    ],
)
def test_links_keep_the_style_of_their_vault(vault, text_of, move, settings, before, after):
    vault({"a/Old.md": "---\ntitle: Old\n---\n", "b/From.md": before}, settings)

    ok(move("Old", "c/New.md"))

    assert text_of("b/From.md") == after


def test_its_own_links_and_images_follow(desk, vault, text_of, move):
    text = (
        "---\ncover: {0}art/a.png\n---\n![a]({1}art/a.png?raw=1) ![[a.png]] [n]({1}Next.md) [[Next]] "
        "[h](#top) [gone](gone.md) [out]({2}../../out.pdf) ![h]({1}.hidden/h.png) "
        "[d]({2}../Journal/Diary.md) [me]({3}.md)"
    )
    files = {"a/art/a.png": PNG, "a/Next.md": "[[Old]]", "Journal/Diary.md": ""}
    vault(files | {"a/Old.md": text.format("./", "", "", "Old")})
    ok(desk.call("update_settings", {"private_folders": ["Journal"]}))

    ok(move("Old", "a/b/New.md"))

    assert text_of("a/b/New.md") == text.format("../", "../", "../", "New")


def test_a_link_typed_on_disk_a_moment_ago_follows(folder, vault, text_of, move):
    vault({"Old.md": "Text."})
    write(folder / "Late.md", "[[Old]]")

    ok(move("Old", "New.md"))

    assert text_of("Late.md") == "[[New]]"


@pytest.mark.parametrize(
    ("tool", "arguments", "late"),
    [
        ("edit_draft", {"draft": "Late", "edits": [{"append": "[[a/One]]"}]}, "[[a/Three]]\n\n[[b/One]]"),
        ("create_draft", {"title": "Three", "folder": "a"}, "[[b/Three]]"),
    ],
)
def test_what_changes_while_a_large_folders_links_are_read_follows_too(
    desk, vault, text_of, monkeypatch, tool, arguments, late
):
    def then_change(*given):
        found = survey(*given)
        ok(desk.call(tool, arguments))
        return found

    survey = moving.survey
    monkeypatch.setattr(moving, "survey", then_change)
    monkeypatch.setattr("deskhand.writing.folder_tools._MANY_DRAFTS", 1)
    vault({"a/One.md": "[[Two]]", "a/Two.md": "[[a/One]]", "Late.md": "[[a/Three]]"})

    ok(desk.call("move_folder", {"folder": "a", "to": "b"}))

    assert [text_of(each).strip() for each in ("b/One.md", "b/Two.md", "Late.md")] == [
        "[[Two]]",
        "[[b/One]]",
        late,
    ]


def test_a_namesake_takes_no_link(claude, vault, text_of, move):
    vault({"a/Plan.md": "A.", "b/Map.md": "B.", "c/Other.md": "C.", "From.md": "[[Plan]] [[Map]] [[Other]]"})

    ok(claude("create_draft", {"title": "Plan"}))
    ok(move("Other", "c/Map.md"))

    assert text_of("From.md") == "[[a/Plan]] [[b/Map]] [[c/Map]]"


def test_a_name_that_no_wikilink_can_hold_is_refused(folder, vault, move):
    vault({"Old.md": "Text.", "From.md": "[[Old]]"})
    before = files_in(folder)

    assert "C# notes" in refused(move("Old", "C# notes.md"), "invalid_arguments")["message"]
    assert files_in(folder) == before


def test_the_words_stay_the_persons(desk, vault, move):
    vault({"Old.md": "Text.", "From.md": "I wrote of it in [[Old]], and [there](Old.md) too."})

    ok(move("Old", "a/The new name.md"))

    assert {actor for _, actor in authors_of_words(desk)} == {"person"}
    assert "edit_share" not in ok(desk.call("check_draft", {"draft": "From"}))


def test_what_is_not_rewritten_is_said(desk, folder, vault, text_of, move):
    vault({"Old.md": "Text."} | dict.fromkeys(["Careful.md", "Locked.md", "Journal/Diary.md"], "[[Old]]"))
    ok(desk.call("update_settings", {"private_folders": ["Journal"]}))
    ok(desk.call("set_edit_mode", {"draft": "Careful", "mode": "suggest"}))
    (folder / "Locked.md").chmod(0o444)

    moved = ok(move("Old", "New.md"))

    assert moved["warnings"] == [
        "Links were not rewritten in 1 draft, where the change is only suggested: Careful.md.",
        "Links were not rewritten in 1 draft, being read-only: Locked.md.",
        "Links in private folders, if there are any, were not rewritten.",
    ]
    assert {text_of(path) for path in ("Careful.md", "Locked.md", "Journal/Diary.md")} == {"[[Old]]"}
    [suggestion] = ok(desk.call("find_suggestions"))["suggestions"]
    ok(desk.call("resolve_suggestions", {"suggestions": [{"id": suggestion["id"], "action": "accept"}]}))
    assert text_of("Careful.md") == "[[New]]"
    assert {actor for _, actor in authors_of_words(desk)} == {"person"}


def test_an_agent_that_must_suggest_asks_once_for_all(desk, vault, text_of, move):
    vault({"Old.md": "Text.", "From.md": "[[Old]]"})
    ok(move("Old", "Old.md"))
    ok(desk.call("set_edit_mode", {"agent": "claude", "mode": "suggest"}))

    asked = refused(move("Old", "New.md"), "approval_required")

    assert text_of("From.md") == "[[Old]]"
    ok(desk.executor.approve(asked["details"]["approval_id"], by="person"))
    assert text_of("From.md") == "[[New]]"


def test_links_written_since_a_move_follow_its_undo_and_redo(desk, claude, vault, text_of, move):
    vault({"Old.md": "Text.", "From.md": "[[Old]] [[New]]", "a/pier.png": PNG})
    moved = ok(move("Old", "a/New.md"))
    vault({"Later.md": "[[New]] [x](a/New.md)", "a/New.md": "Text.\n\n![p](pier.png)"})

    undone = ok(claude("undo_changes", {"change_ids": [moved["change_id"]]}))

    assert "Later.md" in undone["warnings"][0]
    assert text_of("Later.md") == "[[Old]] [x](Old.md)"
    assert text_of("Old.md") == "Text.\n\n![p](a/pier.png)"
    assert text_of("From.md") == "[[Old]] [[New]]"
    assert "claude" not in {each["author"] for each in ok(claude("get_report", {}))["words"]}
    ok(claude("redo_changes", {}))
    assert text_of("Later.md") == "[[New]] [x](a/New.md)"
    assert text_of("a/New.md") == "Text.\n\n![p](pier.png)"
    ok(claude("undo_changes", {}))
    assert text_of("Later.md") == "[[Old]] [x](Old.md)"


def test_an_undone_folder_move_takes_later_links_to_its_images_along(desk, vault, text_of):
    vault({"A/One.md": "One.", "A/pier.png": PNG})
    ok(desk.call("move_folder", {"folder": "A", "to": "B"}))
    vault({"Later.md": "![p](B/pier.png) [[B/One]]"})
    ok(desk.call("undo_changes", {}))
    assert text_of("Later.md") == "![p](A/pier.png) [[A/One]]"


def test_an_undone_folder_move_removes_only_the_folders_that_it_made(desk, folder, vault):
    vault({"A/One.md": "One."})
    (folder / "Shelf").mkdir()
    ok(desk.call("move_folder", {"folder": "A", "to": "Shelf/2026/Old/A"}))
    ok(desk.call("undo_changes", {}))
    left = sorted(each.relative_to(folder).as_posix() for each in folder.rglob("*"))
    assert left == ["A", "A/One.md", "Shelf"]


def test_a_draft_that_took_the_name_meanwhile_does_not_get_the_links(claude, vault, text_of, move):
    vault({"People/Anna.md": "Her.", "From.md": "[[Anna]]"})
    ok(move("Anna", "People/Mira.md"))
    vault({"Anna.md": "Another.", "Later.md": "[[Anna]]"})
    ok(claude("undo_changes", {}))
    assert (text_of("From.md"), text_of("Later.md")) == ("[[People/Anna]]", "[[Anna]]")


def test_an_agents_link_does_not_lead_the_person_to_a_private_twin(desk, vault, text_of, move):
    vault({"J/Ideas.md": "Secret.", "Notes/Old.md": "Open.", "From.md": "![[Old]]", "J/Day.md": "[[Ideas]]"})
    ok(desk.call("update_settings", {"private_folders": ["J"]}))
    moved = ok(move("Old", "Notes/Ideas.md"))

    def reached(draft):
        return ok(desk.call("follow_link", {"draft": draft, "target": "Ideas", "is_wiki": True}))["id"]

    assert text_of("From.md") == "![[Ideas]]"
    assert reached("From") == moved["id"] != reached("Day")


def test_hugos_refs_follow(desk, vault, text_of, move):
    text = '[a]({{< ref "%s" >}}) [b]({{< relref "/posts/%s#x" >}}) `{{< ref "two.md" >}}` [c](../three/)'
    vault({"content/posts/one.md": text % ("two.md", "two"), "content/posts/two.md": "Two."})
    ok(move("two", "content/posts/2nd.md"))
    assert text_of("content/posts/one.md") == text % ("2nd.md", "2nd.md")
    findings = ok(desk.call("check_draft", {"draft": "one"}))["findings"]
    assert "broken_link" not in {each["kind"] for each in findings}


def test_a_draft_is_made_in_a_folder_as_one_change(desk, claude, folder, vault):
    vault({"Novel/One.md": "One.", "J/Day.md": "Secret."})
    ok(desk.call("update_settings", {"private_folders": ["J"]}))
    before = files_in(folder)
    assert ok(claude("create_draft", {"title": "One", "folder": "Novel/"}))["path"] == "Novel/One 2.md"
    ok(claude("undo_changes", {}))
    for closed in ("J", "j/new", "../out", ".obsidian", "Novel/One.md"):
        assert "error" in claude("create_draft", {"title": "Day", "folder": closed})
    assert files_in(folder) == before


def test_odd_notes(vault, text_of, move):
    toml = "+++\nup = '[[{}]]'\n[[Old]]\nname = 'a'\n+++\n"
    many = "[[Nowhere]]\n\n" * 5_001
    vault({"Old.md": "![[Old]] ![[Toml]]", "Toml.md": toml.format("Old"), "Many.md": f"{many}[[ Old ]]"})

    ok(move("Old", "New.md"))

    assert text_of("New.md") == "![[New]] ![[Toml]]"
    assert text_of("Toml.md") == toml.format("New")
    assert text_of("Many.md") == f"{many}[[ New ]]"


def test_many_files_are_written_and_one_changed_meanwhile_is_merged(
    claude, folder, vault, text_of, monkeypatch
):
    vault({"Old.md": "Text."} | {f"{number}.md": "See [[Old]].\n\nEnd.\n" for number in range(6)})
    write_many = sync.write_many

    def after_a_save(copy, ids):
        write(folder / "3.md", "See [[Old]].\n\nEnd.\n\nMore.\n")
        return write_many(copy, ids)

    monkeypatch.setattr(sync, "write_many", after_a_save)
    ok(claude("update_draft", {"draft": "Old", "path": "New.md"}))

    assert [text_of(f"{number}.md") for number in range(6)] == [
        "See [[New]].\n\nEnd.\n" + "\nMore.\n" * (number == 3) for number in range(6)
    ]


def test_a_rename_on_disk_changes_no_other_file(desk, folder, vault, text_of):
    vault({"Old.md": "Some words to know it by.", "From.md": "[[Old]]"})

    (folder / "Old.md").rename(folder / "New.md")
    ok(desk.call("find_drafts"))

    assert text_of("From.md") == "[[Old]]"


BOOK = {
    "Book/One.md": "![p](art/p.png) [two](Two.md) [up](../Index.md) ![h](.hidden/h.png)",
    "Book/Two.md": "[[One]]",
    "Book/art/p.png": PNG,
    "Book/.hidden/h.png": PNG,
    "Index.md": "[[Book/One]] ![p](Book/art/p.png) ![[p.png]]",
}


def test_a_folder_moves_with_its_files_and_comes_back(desk, claude, folder, vault, text_of):
    vault(BOOK)
    (folder / "Book/empty").mkdir()
    before = files_in(folder)
    arguments = {"folder": "Book", "to": "Done/Novel"}
    ok(claude("move_folder", arguments | {"dry_run": True}))
    assert files_in(folder) == before

    moved = ok(claude("move_folder", arguments))

    after = files_in(folder)
    assert moved["summary"] == (
        "Moved the folder “Book” to “Done/Novel”; changed 3 drafts: “One”, “Two”, “Index”. "
        "The links in 2 drafts follow."
    )
    assert after.keys() == {path.replace("Book/", "Done/Novel/") for path in before}
    assert text_of("Done/Novel/One.md") == BOOK["Book/One.md"].replace("../", "../../")
    assert text_of("Index.md") == BOOK["Index.md"].replace("Book/", "Done/Novel/")
    assert not (folder / "Book").exists()
    ok(claude("undo_changes", {"change_ids": [moved["change_id"]]}))
    assert files_in(folder) == before
    assert (folder / "Book/empty").is_dir()
    assert not (folder / "Done/Novel").exists()
    ok(claude("redo_changes", {"change_ids": [moved["change_id"]]}))
    assert files_in(folder) == after


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("Book", "art", "conflict"),
        ("Book", "Book/Part", "invalid_arguments"),
        ("Book", "../Book", "invalid_arguments"),
        ("Book", "Index.md", "invalid_arguments"),
        ("Book", "Journal/Book", "forbidden"),
        (".", "All", "invalid_arguments"),
        ("Journal", "Open", "not_found"),
    ],
)
def test_a_folder_that_cannot_move_stays(desk, claude, folder, vault, old, new, code):
    vault(BOOK | {"art/a.png": PNG, "Journal/Diary.md": "Secret."})
    ok(desk.call("update_settings", {"private_folders": ["Journal"]}))
    before = files_in(folder)

    refused(claude("move_folder", {"folder": old, "to": new}), code)

    assert files_in(folder) == before


def test_a_private_folder_stays_private(desk, claude, folder, vault):
    vault({"Work/Open.md": "Open.", "Work/Sources/Secret.md": "Secret.", "Work/Sources/face.png": PNG})
    ok(desk.call("update_settings", {"private_folders": ["Work/Sources"]}))

    def seen():
        calls = ("find_drafts", {}), ("find_drafts", {"kind": "images"}), ("list_changes", {})
        return str([ok(claude(*call)) for call in calls])

    mine = ok(desk.call("move_folder", {"folder": "Work", "to": "Job"}))
    assert (folder / "Job/Sources/face.png").exists()
    seen_after_move = seen()
    ok(desk.call("undo_changes", {"change_ids": [mine["change_id"]]}))
    ok(claude("move_folder", {"folder": "Work", "to": "Office"}))

    assert files_in(folder).keys() == {"Office/Open.md", "Work/Sources/Secret.md", "Work/Sources/face.png"}
    assert not any(word in seen_after_move + seen() for word in ("Secret", "face", "Sources"))


@pytest.mark.parametrize("at_once", [500, 1])
@pytest.mark.parametrize(
    ("before", "to", "after"),
    [("A", "B", "B"), ("A/Sub", "B", "B/Sub"), ("A,Safe", "Safe/B", "Safe"), ("Safe", "B", "B")],
)
def test_it_stays_private_through_undo_and_redo(desk, claude, vault, monkeypatch, at_once, before, to, after):
    monkeypatch.setattr(carrying_out, "DRAFTS_AT_ONCE", at_once)
    vault({"A/Sub/Secret.md": "Secret.", "A/Sub/More.md": "More.", "Safe/Day.md": "Day."})
    ok(desk.call("update_settings", {"private_folders": before.split(",")}))
    moved = ok(desk.call("move_folder", {"folder": "A", "to": to}))
    ok(desk.call("update_settings", {"private_folders": [after]}))

    undone = ok(desk.call("undo_changes", {"change_ids": [moved["change_id"]]}))
    assert "Secret" not in str(ok(claude("find_drafts")))
    assert "stays private" in str(undone["warnings"])

    ok(desk.call("update_settings", {"private_folders": ["A"]}))
    ok(desk.call("redo_changes", {"change_ids": [undone["change_id"]]}))
    assert "Secret" not in str(ok(claude("find_drafts")))


def test_undoing_a_move_into_a_private_folder_opens_it_again(desk, claude, vault):
    vault({"A/Open.md": "Open.", "Safe/Day.md": "Day."})
    ok(desk.call("update_settings", {"private_folders": ["Safe"]}))
    ok(desk.call("move_folder", {"folder": "A", "to": "Safe/A"}))
    ok(desk.call("undo_changes", {}))
    assert [each["path"] for each in ok(claude("find_drafts"))["drafts"]] == ["A/Open.md"]


def test_a_hosted_folder_moves_with_its_images(hosted):
    desk = new_person(hosted).desk
    ok(desk.call("save_file", {"path": "Book/One.md", "text": "One."}))
    link = store_image(desk.session(), "One", "pier.png", PNG)
    ok(desk.call("create_draft", {"title": "Index", "text": f"[[Book/One]] ![p](Book/{link})"}))

    moved = ok(desk.call("move_folder", {"folder": "Book", "to": "Novel"}))

    assert ok(desk.call("read_draft", {"draft": "Index"}))["text"] == f"[[Novel/One]] ![p](Novel/{link})"
    assert [each["title"] for each in ok(desk.call("read_draft", {"draft": "One"}))["backlinks"]] == ["Index"]
    assert read_image(desk.session(), "One", link).content == PNG
    ok(desk.call("undo_changes", {"change_ids": [moved["change_id"]]}))
    assert read_image(desk.session(), "Index", f"Book/{link}").content == PNG


CHAPTERS = {
    "book/1.md": "The harbour lay still under a low grey sky. Next: [[2]].",
    "book/2.md": "Nobody spoke of the letter, or of its sender. Back: [one](1.md).",
    "Index.md": "Begin with [[1]], and end with [[2]].\n",
}


@pytest.mark.parametrize(
    ("renames", "one", "two", "rewrites"),
    [("1x 21 x2", "2", "1", False), ("23 12", "2", "3", False), ("23 12", "2", "3", True)],
)
def test_an_agent_numbers_chapters_anew_in_its_folder(desk, folder, vault, renames, one, two, rewrites):
    vault(CHAPTERS)
    agent = open_folder(desk)
    for old, new in renames.split():
        shutil.move(agent.root / f"book/{old}.md", agent.root / f"book/{new}.md")
    if rewrites:
        write(agent.root / "Index.md", f"Begin with [[book/{one}]], and end with [[./book/{two}]].\n")
        replace_in(agent.root / f"book/{one}.md", "[[2]]", f"[[{two}]]")
        replace_in(agent.root / f"book/{two}.md", "1.md", f"{one}.md")
    replace_in(agent.root / "Index.md", "Begin", "Start")

    agent.sync()

    assert files_in(folder) == {
        f"book/{one}.md": CHAPTERS["book/1.md"].replace("[[2]]", f"[[{two}]]"),
        f"book/{two}.md": CHAPTERS["book/2.md"].replace("1.md", f"{one}.md"),
        "Index.md": f"Start with [[{one}]], and end with [[{two}]].\n",
    }
    assert files_in(agent.root) == files_in(folder)
    assert ok(desk.call("find_suggestions"))["suggestions"] == []
