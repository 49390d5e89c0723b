"""What a check or a report keeps for the next one never shows in a result."""

import random
from contextlib import contextmanager, nullcontext

import pytest

from deskhand.text.caches import Shelf
from deskhand.text.counting import word_starts, word_starts_in
from deskhand.text.markdown.links import references_in
from deskhand.text.markdown.prose import prose_of
from deskhand.text.markdown.searching import ProseSearch
from deskhand.text.markdown.source import Source
from deskhand.text.markdown.tree import read_tree
from deskhand.text.parts import Parts
from deskhand.toolkit import Caller
from deskhand.writing.authorship.trace import AuthorshipTrace
from deskhand.writing.checks import faults
from deskhand.writing.checks.findings import Fault
from deskhand.writing.checks.phrases import placeholders
from tests.support import ok
from tests.support.editors import mark_up
from tests.support.hosted import new_person
from tests.support.writers import Writer
from tests.text.markdown.test_agreement import BLOCKS, NOISE

WORDS = ["colour", "grey", "utilize", "tide", "pier", "gull", "rope", "kind of", "salt", "dawn", "mud", "TK"]
MARKUP = [
    *("## The colour", "[[Note]]", "[[Note#Sources]]", "![](pier.png)", "[up](#the-colour)", "[grey]", "%%"),
    *("[grey]: Note.md", "Yes[^1].", "[^1]: A note.", "```", "<x>grey", "</x>", "今天,很好", "- one\n- two"),
]
AT_A_DISTANCE = [
    *("[a]", "[a]: x.md", "[a]: y.md", "P[^1]", "[^1]: P", "<x>P", "</x>"),
    *("TK", "[add P]", "> [add]", "---\na: b\n---", "![P](a.png)"),
]


def links(source, tree):
    return references_in(tree)


def prose(source, tree):
    search = ProseSearch(prose_of(source, tree))
    yield from placeholders(source.text, search, tree)
    yield from (Fault("spelling", *span, "") for span in search.whole_word_places("P"))


def edit_in_parts(seed, edits):
    chance, parts = random.Random(seed), None
    pieces = [f"{each}\n\n" for each in chance.choices(BLOCKS + AT_A_DISTANCE * 3, k=12)]
    for _ in range(edits):
        at = chance.randrange(len(pieces) + 1)
        new = chance.choice([f"{chance.choice(BLOCKS + AT_A_DISTANCE * 3)}\n\n", chance.choice(NOISE), ""])
        pieces[at : at + chance.randrange(2)] = [new]
        source = Source(text := "".join(pieces))
        parts, tree = Parts(text, parts), read_tree(source)
        for finder in chance.sample([links, prose], chance.randint(1, 2)):
            assert sorted(parts.find(finder)) == sorted(finder(source, tree)), text
        count_before = parts.counter(word_starts_in)
        counted = [at for at in range(len(text)) for _ in range(count_before(at + 1) - count_before(at))]
        assert counted == word_starts(text), text


def test_a_text_read_in_parts_gives_what_the_whole_does():
    for seed in range(10):
        edit_in_parts(seed, 20)


class Session:
    """Anything that may happen to two drafts. A call that is refused is as good as any."""

    def __init__(self, desk, seed):
        self.desk, self.chance = desk, random.Random(seed)
        self.folder, self.changes = desk.path / "drafts", []
        self.ids = [
            Writer(desk, "claude").create("\n\n".join(self.sentences(2) for _ in range(5)), title)["id"]
            for title in ("Essay", "Other")
        ]
        self.call(None, "update_settings", private_folders=["Diary"])
        self.call(None, "update_folder", target_words=1_000)

    def sentences(self, count=1):
        return " ".join(" ".join(self.chance.sample(WORDS, 5)).capitalize() + "." for _ in range(count))

    def call(self, name, tool, **arguments):
        result = self.desk.executor.call(Caller.agent(name) if name else Caller.person(), tool, arguments)
        self.changes += [result["change_id"]] if result.get("change_id") else []
        return result

    def results(self):
        found = [self.call(by, "check_draft", draft=each) for each in self.ids for by in (None, "claude")]
        found.append(self.call(None, "get_authorship", draft=self.ids[0]))
        return found + [
            self.call(None, each) for each in ("get_writing_report", "find_rule_proposals", "browse_drafts")
        ]

    def act(self):
        self.draft, self.other = self.ids[:: self.chance.choice([1, 1, -1])]
        read = self.call(None, "read_draft", draft=self.draft)
        self.version, self.blocks = read["version"], read["text"].split("\n\n")
        self.at = self.chance.randrange(len(self.blocks))
        self.who = self.chance.choice([None, None, None, "claude", "Ada"])
        often = [self.reword, self.reword, self.add, self.suggest, self.undo, self.change_files]
        seldom = [self.move, self.move_out, self.change_rules, self.hide, self.erase, self.travel, self.tidy]
        self.chance.choice(often * 2 + seldom)()
        self.desk.executor.store.clock.advance(hours=self.chance.choice([0, 0, 0, 9]))

    def save(self):
        self.call(None, "save_draft", draft=self.draft, text="\n\n".join(self.blocks), version=self.version)

    def reworded(self):
        return self.blocks[self.at].replace("utilize", "use").replace(*self.chance.sample(WORDS, 2), 1)

    def reword(self):
        edit = {"find": self.blocks[self.at], "replace": self.reworded()}
        self.call(self.who, "edit_draft", draft=self.draft, edits=[edit])

    def add(self):
        self.blocks[self.at] += self.chance.choice(
            [f" {self.sentences()}", f"\n\n{self.chance.choice(MARKUP)}"]
        )
        self.save()

    def move(self):
        self.blocks.insert(self.chance.randrange(len(self.blocks)), self.blocks.pop(self.at))
        self.save()

    def move_out(self):
        self.call(self.who, "move_text", draft=self.draft, find=self.blocks[self.at], to=self.other)

    def suggest(self):
        old, new = self.blocks[self.at], f"{self.reworded()} {self.sentences()}"
        if self.who == "Ada" and old:
            mark_up(self.desk, self.draft, [(old, new, "Ada")])
        else:
            self.call(
                "codex", "edit_draft", draft=self.draft, edits=[{"find": old, "replace": new}], suggest=True
            )
        for each in self.call(None, "find_suggestions").get("suggestions", ()):
            self.call(None, "resolve_suggestions", suggestions=[{"id": each["id"], "action": "accept"}])

    def undo(self):
        self.call(None, "undo_changes", change_ids=[self.chance.choice(self.changes[-4:])])

    def tidy(self):
        self.call(self.who, "tidy_draft", draft=self.draft)

    def change_files(self):
        file = self.folder / self.chance.choice(["Note.md", "pier.png", "Diary/Note.md"])
        file.parent.mkdir(exist_ok=True)
        if file.exists() and self.chance.random() < 0.5:
            file.unlink()
        else:
            file.write_text(self.chance.choice(["## Sources\n", "## Others\n"]), encoding="utf-8")

    def change_rules(self):
        spelling = self.chance.choice(["colour -> color", "grey -> gray"])
        key, value = self.chance.choice(
            [("banned_phrases", self.chance.choice(WORDS)), ("spellings", spelling)]
        )
        self.call(None, "update_profile", rules=[{"key": key, "value": value, "layer": "limit"}])

    def hide(self):
        self.call(
            None, "update_draft", draft=self.ids[1], path=self.chance.choice(["Diary/Other.md", "Other.md"])
        )

    def erase(self):
        """As another process would, of which this one's caches hear nothing."""
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("deskhand.store.store.forget_texts", lambda: None)
            self.call(None, "erase_past", draft=self.draft)

    def travel(self):
        self.call(None, "update_settings", timezone=self.chance.choice(["Pacific/Honolulu", "Asia/Tokyo"]))


@contextmanager
def from_nothing():
    """What is kept is neither used nor disturbed."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Shelf, "borrow", lambda shelf, key: nullcontext([]))
        yield


def compare(session):
    carried_on = session.results()
    with from_nothing():
        assert carried_on == session.results()


@pytest.mark.parametrize("seed", range(2))
def test_after_any_history_the_results_are_those_of_a_first_call(desk, seed, request):
    session = Session(desk, 100 * request.config.getoption("seed") + seed)
    for _ in range(12 * request.config.getoption("fuzz")):
        for _ in range(session.chance.randint(1, 3)):
            session.act()
        compare(session)


@pytest.mark.parametrize("loss", ["hidden", "erased"])
@pytest.mark.parametrize("author", ["Ada", "codex"])
def test_what_becomes_of_the_draft_that_words_came_from_shows_at_once(desk, loss, author):
    session = Session(desk, 0)
    session.draft, session.other = session.ids[::-1]
    session.blocks, session.at, session.who = Writer(desk).text("Other").split("\n\n"), 1, author
    session.suggest()
    session.blocks, session.who = Writer(desk).text("Other").split("\n\n"), None
    session.move_out()
    before = session.results()[1]["authorship"]["authors"]

    if loss == "hidden":
        Writer(desk).call("update_draft", draft="Other", path="Diary/Other.md")
    else:
        session.erase()

    compare(session)
    assert author in [each["actor"] for each in before]
    assert author not in [each["actor"] for each in session.results()[1]["authorship"]["authors"]]


@pytest.mark.parametrize("to", ["Essay", "Other"])
def test_a_cut_that_makes_a_move_of_an_earlier_paste_shows_at_once(desk, to):
    old = "The harbour lay still under the first frost. Nobody had come down to the boats that morning."
    me = Writer(desk)
    Writer(desk, "claude").create(f"It was late.\n\n{old}\n\nWe went home.\n")
    me.create("Dan slept.\n", "Other")
    me.edit(to, append=old.replace("first", "first hard").replace("boats", "ships"))

    def results():
        return me.call("get_authorship", draft=to), me.call("get_writing_report")

    results()
    me.replace(f"\n\n{old}", "")

    carried_on = results()
    with from_nothing():
        assert carried_on == results()
    assert carried_on[0]["authors"][0]["actor"] == "claude"


def test_on_a_server_each_owner_carries_on_from_their_own(hosted):
    people = [new_person(hosted).desk for _ in range(2)]
    for desk, heading in zip(people, ("Sources", "Others"), strict=True):
        ok(desk.call("create_draft", {"title": "Note", "text": f"## {heading}\n"}))
        ok(desk.call("create_draft", {"title": "Essay", "text": "It is cold.\n\nSee [[Note#Sources]].\n"}))
    for word in ("icy", "raw"):
        for desk in people:
            ok(desk.call("edit_draft", {"draft": "Essay", "edits": [{"append": word}]}))
        found = [ok(desk.call("check_draft", {"draft": "Essay"})) for desk in people]
        with from_nothing():
            assert found == [desk.call("check_draft", {"draft": "Essay"}) for desk in people]
        assert [len(each["findings"]) for each in found] == [0, 1]


def test_after_a_small_edit_one_step_is_taken_and_one_paragraph_read(desk, monkeypatch):
    me, work = Writer(desk), []
    Writer(desk, "claude").create("".join(f"Paragraph {number} is cold.\n\n" for number in range(20)))
    me.replace("3 is cold.\n\nParagraph 4", "3 is icy.\n\nParagraph 4")
    me.call("check_draft", draft="Essay")
    take = AuthorshipTrace._take
    monkeypatch.setattr(AuthorshipTrace, "_take", lambda *given: work.append("step") or take(*given))
    monkeypatch.setattr(
        faults, "prose_of", lambda source, tree: work.append(len(tree)) or prose_of(source, tree)
    )

    me.replace("Paragraph 9 is cold", "Paragraph 9 is TK")

    assert [each["line"] for each in me.call("check_draft", draft="Essay")["findings"]] == [19]
    assert work == [1, "step"]
