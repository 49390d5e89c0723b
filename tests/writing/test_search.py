"""Searching on the index, on both databases."""

import random
import sqlite3
from contextlib import closing

import pytest

from deskhand.desk.catalog import CATALOG
from deskhand.store.index.indexer import Indexer
from deskhand.text.folding import search_key
from deskhand.text.search_tokens import parts_of
from deskhand.toolkit import Caller, Executor, Refusal
from tests.calendars.support import eventually
from tests.support import ok, refused


@pytest.fixture
def executor(location, clock):
    with Executor(CATALOG, location, clock=clock) as executor:
        yield executor
        assert executor.store.check() == []


@pytest.fixture
def call(executor):
    return lambda tool, /, **given: Refusal.raise_from(executor.call(Caller.person(), tool, given))


@pytest.fixture
def all_waits(monkeypatch):
    """As after a large write, and until `finish_indexing`."""
    monkeypatch.setattr("deskhand.store.index.backlog._INDEXED_AT_ONCE", 0)
    monkeypatch.setattr(Indexer, "wake", lambda indexer, owner: None)


def titles(call, **arguments):
    return [each["title"] for each in call("find_drafts", **arguments)["drafts"]]


def test_titles_then_whole_words_then_parts_come_first(call):
    best_first = {
        "Garden": "Nothing.",
        "The garden wall": "Nothing.",
        "Often": "A garden, my garden, your garden, our garden.",
        "Short": "A garden.",
        "Long": "A garden. " + "And so on. " * 900,
        "Gardeners": "Nothing.",
        "Part": "The gardeners and gardens, gardens, gardens.",
    }
    for title, text in {**best_first, "Other": "A guard."}.items():
        call("create_draft", title=title, text=text)
    assert titles(call, query="garden") == list(best_first)


def test_the_index_finds_exactly_what_reading_every_text_would(call):
    chance = random.Random(7)
    letters = "aabbcdeé1  \n-'天气好のжя한글कि😀"
    texts = {f"{n}{n}": "".join(chance.choices(letters, k=chance.choice([8, 90, 9_000]))) for n in "qrstuvw"}
    texts["xx"] = "".join(chance.choices("abcde", k=60))
    for title, text in texts.items():
        call("create_draft", title=title, text=text)
    for _ in range(4):
        title = chance.choice(list(texts))
        texts[title] = texts[title][5:] + "".join(chance.choices(letters, k=9))
        call("save_draft", draft=title, text=texts[title], version=call("read_draft", draft=title)["version"])
    for _ in range(70):
        text = chance.choice(list(texts.values()))
        start = chance.randrange(len(text))
        piece = text[start : start + chance.choice([1, 2, 2, 3, 4, 6, 25])]
        if (term := search_key(piece)) and term != "d":  # Which every path holds.
            holders = [title for title, each in texts.items() if term in search_key(each)]
            assert sorted(titles(call, query=f'"{piece}"')) == holders, piece


def test_a_new_name_is_found_with_the_old_text_and_so_is_the_old_name_after_an_undo(call):
    call("create_draft", title="Map", text="")
    text = "".join(f"Tide {number} came in. " for number in range(2_000)) + "Harbour. #sea [[Map]]"
    draft = call("create_draft", title="Winter", text=text)["id"]
    call("update_draft", draft=draft, title="Spring", path="Coast road/Spring.md")
    assert titles(call, query='spring "coast road" harbour', tag="sea", links_to="Map") == ["Spring"]
    assert titles(call, query="winter") == []
    call("undo_changes")
    assert [titles(call, query=each) for each in ("winter harbour", "coast")] == [["Winter"], []]


def test_answers_are_the_same_while_records_wait_for_the_index(executor, call, all_waits):
    chance = random.Random(3)
    words = ["garden", "gardens", "the", "old", "prince", "天气好", "жар", "a" * 16, "a" * 20, "so.", "!!"]
    queries = [*words, "arde", "天", '"the old"', "garden old", "new", "zebra"]

    def some(most):
        return " ".join(chance.choices(words, k=chance.randint(1, most)))

    def answers():
        tasks = call("find_tasks", query="arde")["tasks"]
        return [call("find_drafts", query=each) for each in queries], tasks

    ids = [
        call("create_draft", title=some(2), folder=str(number), text=some(most))["id"]
        for number, most in enumerate([3, 9, 40, 2_500] * 2)
    ]
    call("add_tasks", tasks=[{"title": "Gardening"}, {"title": "Proofs"}])
    for draft in ids[:2]:  # At first none has tokens, and then some have old ones.
        waiting = answers()
        executor.store.finish_indexing("local")
        assert answers() == waiting
        assert waiting[0][0]["total"] and len(waiting[1]) == 1
        call("update_draft", draft=draft, title="New", path=f"{draft}.md")
        call("save_draft", draft=ids[3], text=some(30), version=call("read_draft", draft=ids[3])["version"])


def test_many_new_notes_are_indexed_in_the_background(desk, folder, monkeypatch):
    def waiting():
        with closing(sqlite3.connect(desk.path / "deskhand.db")) as store:
            return store.execute("SELECT count(waiting), count() FROM store_index_records").fetchone()

    monkeypatch.setattr("deskhand.store.store._INDEXING_SECONDS", 0)
    monkeypatch.setattr("deskhand.store.index.indexer._IDLE_SECONDS", 0)
    for number in range(15):
        (folder / f"{number}.md").write_text(f"Harbour {number}.", encoding="utf-8")
    assert ok(desk.call("find_drafts", {"query": "harbour"}))["total"] == 15
    eventually(waiting, (0, 15))


@pytest.mark.parametrize("mark", [" ", ". "])
def test_a_phrase_is_found_across_the_parts_of_a_long_text(call, mark):
    text = "".join(f"tide{number}{mark}" for number in range(2_000))
    call("create_draft", title="Long", text=text)
    end = len(next(parts_of(text)).text)
    assert titles(call, query=f'"{text[end - 14 : end + 14]}"') == ["Long"]


def test_a_text_too_varied_to_index_is_still_searched(call):
    noise = random.Random(1).randbytes(250_000).hex()
    call("create_draft", title="Dump", text=f"{noise} harbour")
    assert [titles(call, query=each) for each in (noise[900:912], "harbour", "garden")] == [
        ["Dump"],
        ["Dump"],
        [],
    ]


def test_filters_narrow_the_drafts_and_their_words(call):
    for path, text in {
        "Posts/2021/a.md": "---\ndate: 2021-12-31\ntags: [Garden/Roses]\n---\nOne two.",
        "Posts/b.md": "---\ndate: 2022-01-01\n---\nOne two #garden",
        "Posts old/c.md": "One #gardening [[b]]",
    }.items():
        call("update_draft", draft=call("create_draft", title=path[-4], text=text)["id"], path=path)
    for filters, found in [
        ({"folder": "posts/"}, "ab"),
        ({"links_to": "b"}, "c"),
        ({"links_to": "a", "query": "one"}, ""),
        ({"folder": "2021"}, "a"),
        ({"tag": "#GARDEN"}, "ab"),
        ({"tag": "garden/roses", "query": "two"}, "a"),
        ({"since": "2021", "until": "2021"}, "a"),
        ({"since": "2022-01"}, "bc"),
        ({"until": "2022-01-01"}, "ab"),
        ({"since": "2027-05-10", "until": "2027-05-10"}, "c"),
        ({"since": "2030-01-01"}, ""),
    ]:
        assert "".join(sorted(titles(call, **filters))) == found, filters
    page = call("find_drafts", query="one", limit=1)
    assert (page["total"], page["total_words"]) == (3, 8)
    assert "Did you mean garden" in call("find_drafts", tag="gardn")["warnings"][0]
    for wrong in ({"folder": "Post"}, {"since": "whenever"}, {"since": "2022", "until": "2021"}):
        with pytest.raises(Refusal):
            call("find_drafts", **wrong)


def test_a_match_is_the_whole_word_as_it_is_spelled_on_its_line(desk, essay):
    essay("---\r\ntags: [cafe]\r\n---\r\nCafeteria.\r\n\r\nAt the CAFE in Łódź, **by** night.")
    for query, match in (("cafe", "CAFE"), ("lodz", "Łódź"), ('"by night"', "night")):
        [found] = ok(desk.call("find_drafts", {"query": query}))["drafts"]
        assert (found["match"], found["line"]) == (match, 6)


def test_private_drafts_change_nothing_that_an_agent_is_told(desk, folder, claude):
    (folder / "Diary").mkdir()
    ok(desk.call("update_settings", {"private_folders": ["Diary"]}))
    (folder / "a.md").write_text("Oak oak oak elm.")
    (folder / "b.md").write_text("Elm elm elm oak.")
    asked = [{"query": "oak elm"}, {"tag": "secret"}, {"tag": "secrets"}, {"folder": "Diary"}, {}]

    def answers():
        return [*(claude("find_drafts", each) for each in asked), claude("read_draft", {"draft": "Hush"})]

    before = answers()
    for number in range(9):
        (folder / f"Diary/{number}.md").write_text(
            f"---\naliases: [Hush]\ndate: no\n---\nOak #secret {number}"
        )
    assert answers() == before
    assert ok(desk.call("find_drafts", {"tag": "secret"}))["total"] == 9


@pytest.mark.parametrize("later_writes_wait", [False, True])
def test_erased_words_leave_the_database_file(desk, request, later_writes_wait):
    def traces():
        stored = b"".join(file.read_bytes() for file in desk.path.glob("deskhand.db*"))
        return [word for word in (b"qzyxwv", b"jkqvzz", b"xxqjwp") if word in stored]

    ok(desk.call("create_draft", {"title": "Cut", "text": "Met aqzyxwv today. #bqzyxwv"}))
    ok(desk.call("create_draft", {"title": "Gone", "text": "---\naliases: [ajkqvzz]\n---\nSo."}))
    task = ok(desk.call("add_tasks", {"tasks": [{"title": "Ring axxqjwp"}]}))["tasks"][0]["id"]
    desk.executor.store.finish_indexing(desk.owner)
    if later_writes_wait:
        request.getfixturevalue("all_waits")
    ok(
        desk.call(
            "edit_draft", {"draft": "Cut", "edits": [{"find": "aqzyxwv today. #bqzyxwv", "replace": "her."}]}
        )
    )
    ok(desk.call("trash_drafts", {"drafts": ["Gone"]}))
    ok(desk.call("trash_tasks", {"ids": [task]}))
    assert len(traces()) == 3
    ok(desk.call("erase_past", {"draft": "Cut"}))
    assert b"qzyxwv" not in traces()
    ok(desk.call("empty_trash"))
    assert traces() == []
    assert ok(desk.call("find_drafts", {"query": "her"}))["total"] == 1


def test_so_do_those_of_records_that_left_the_index_earlier(desk):
    texts = [f"Met aqzyxwv{letter}." for letter in "abcdefgh"]
    made = [ok(desk.call("create_draft", {"title": f"N{n}", "text": each})) for n, each in enumerate(texts)]
    made.append(ok(desk.call("add_tasks", {"tasks": [{"title": each} for each in texts]})))
    desk.executor.store.finish_indexing(desk.owner)
    ok(desk.call("undo_changes", {"change_ids": [each["change_id"] for each in made]}))
    ok(desk.call("empty_trash"))
    assert not any(b"qzyxwv" in file.read_bytes() for file in desk.path.glob("deskhand.db*"))


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM {shard}",
        "DELETE FROM store_index_keys",
        "INSERT INTO {shard}(rowid, tokens) VALUES (99999, 'stray')",
        "DELETE FROM {shard}_data WHERE id > 10",
    ],
)
def test_doctor_finds_a_damaged_index_and_rebuilds_it(desk, essay, cli, paths, damage):
    essay("The harbour. #sea")
    desk.executor.store.close()
    with closing(sqlite3.connect(desk.path / "deskhand.db")) as store, store:
        shards = ["store_tokens", *(f"store_tokens_{number}" for number in range(1, 12))]
        (shard,) = (each for each in shards if store.execute(f"SELECT 1 FROM {each}").fetchone())
        store.execute(damage.format(shard=shard))
    assert "--rebuild-index" in cli("doctor").err
    assert cli("doctor", "--rebuild-index").status == 0
    assert paths(query="harbour", tag="sea") == ["Essay.md"]


def test_a_rebuild_names_an_unreadable_row_and_indexes_the_rest(desk, essay, cli, paths):
    essay("The harbour.")
    bad = ok(desk.call("create_draft", {"title": "Bad", "text": "The harbour too."}))["id"]
    desk.executor.store.close()

    def change(value):
        with closing(sqlite3.connect(desk.path / "deskhand.db")) as store, store:
            store.execute(f"UPDATE drafts SET updated_at = {value} WHERE id = ?", [bad])

    change("'x' || updated_at")
    rebuilt = cli("doctor", "--rebuild-index")
    assert (rebuilt.status, f"draft {bad}" in rebuilt.err) == (1, True)
    desk.executor.store.finish_indexing(desk.owner)
    assert paths(query="harbour") == ["Essay.md"]

    change("substr(updated_at, 2)")
    assert cli("doctor", "--rebuild-index").status == 0
    assert paths(query="harbour") == ["Bad.md", "Essay.md"]


def test_a_query_is_only_ever_text(desk, essay, paths):
    essay("Near the harbour, or not.")
    for query, found in (("NEAR OR NOT", 1), ("harb*", 0), ("tokens:near", 0), ("·", 0), ("^near", 0)):
        assert len(paths(query=query)) == found, query
    refused(desk.call("find_drafts", {"query": "x" * 501}), "too_large")
