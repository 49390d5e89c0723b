import gc
import sys
from types import FunctionType, ModuleType

import pytest

from deskhand.text import caches
from tests.calendars.support import eventually
from tests.support import ok
from tests.support.writers import Writer

NAME = "quillfeather"


def is_held(word):
    """By anything that one of the package's modules keeps."""
    modules = [each for name, each in list(sys.modules.items()) if name.startswith("deskhand.")]
    waiting, seen = [value for each in modules for value in vars(each).values()], set()
    while waiting:
        value = waiting.pop()
        if isinstance(value, str) and word in value.lower():
            return True
        if id(value) not in seen and not isinstance(value, ModuleType | type | FunctionType):
            seen.add(id(value))
            waiting += [*gc.get_referents(value), *(value if isinstance(value, dict) else ())]
    return False


@pytest.fixture
def used(desk):
    """Has a draft that names someone written, corrected, checked and listed."""
    text = f"---\nsource: {NAME}\n---\n# Walk\n\nWe met {NAME} at the pier. It rained.\n"
    Writer(desk, "claude").create(text)
    ok(desk.call("edit_draft", {"draft": "Essay", "edits": [{"find": "We met", "replace": "We saw"}]}))
    for tool in ("check_draft", "get_authorship"):
        ok(desk.call(tool, {"draft": "Essay"}))
    for tool in ("get_writing_report", "browse_drafts"):
        ok(desk.call(tool))
    assert is_held(NAME)


def test_no_cache_holds_a_draft_that_is_erased(desk, used):
    ok(desk.call("trash_drafts", {"drafts": ["Essay"]}))
    ok(desk.call("empty_trash"))

    assert not is_held(NAME)


def test_no_cache_holds_a_past_that_is_erased(desk, used):
    edits = [{"find": f"source: {NAME}", "replace": "source: me"}, {"find": f"{NAME} at", "replace": "at"}]
    ok(desk.call("edit_draft", {"draft": "Essay", "edits": edits}))
    ok(desk.call("erase_past", {"draft": "Essay"}))
    ok(desk.call("check_draft", {"draft": "Essay"}))

    assert not is_held(NAME)


def test_a_process_that_hears_of_no_erasure_lets_go_by_itself(desk, used, monkeypatch):
    caches.forget_texts()
    monkeypatch.setattr(caches, "LIFETIME_SECONDS", 0.01)
    ok(desk.call("check_draft", {"draft": "Essay"}))

    eventually(lambda: is_held(NAME), False)


def test_a_shelf_drops_what_is_oldest_too_large_unfinished_or_erased_meanwhile():
    shelf = caches.Shelf(list, len, max_size=4)

    def add(key, count=0):
        with shelf.borrow(key) as work:
            work += [key] * count
            return len(work)

    assert [add("a", 2), add("b", 2), add("a"), add("c", 1), add("huge", 5)] == [2, 2, 2, 1, 5]
    assert [add(key) for key in ("a", "b", "c", "huge")] == [2, 0, 1, 0]
    with pytest.raises(KeyError), shelf.borrow("a"):
        raise KeyError
    assert add("a") == 0
    with shelf.borrow("c"):
        caches.forget_texts()
    assert add("c") == 0
