"""A page of a draft fits into a result, with its escapes, its outline and its brief."""

import json

import pytest

from tests.support import ok, refused

LINES = 'She said, "Low tide."\n' * 6_000
HEADINGS = "".join(f"## {'Long heading ' * 30}{number}\n\nText.\n\n" for number in range(400))


def pages_of(read, **arguments):
    pages = [read(**arguments)]
    while cursor := pages[-1].get("next_cursor"):
        pages.append(read(cursor=cursor))
    assert max(len(json.dumps(page, ensure_ascii=False)) for page in pages) <= 45_000
    return pages


@pytest.mark.parametrize("text", [LINES, HEADINGS, '"\\' * 40_000], ids=["lines", "headings", "escapes"])
def test_the_pages_fit_and_add_up_to_the_text(desk, essay, read, text):
    essay(text)
    ok(desk.call("update_draft", {"draft": read()["id"], "brief": "Be brief.\n" * 1_900}))
    assert "".join(page["text"] for page in pages_of(read)) == text


def test_the_pages_of_a_section_end_with_it(essay, read):
    essay(f"# One\n{LINES}# Two\nHigh tide.\n")
    assert "".join(page["text"] for page in pages_of(read, section="One")) == LINES


def test_an_outline_that_is_cut_says_so(essay, read):
    essay(HEADINGS)
    first = read()
    assert f"the first {len(first['outline'])} of 400 headings" in first["warnings"][0]


@pytest.mark.parametrize("place", ["", ":5", ":5:2", ":5:999", ":1:2:3", ":x:4"])
def test_a_cursor_that_was_never_given_is_refused(desk, essay, read, place):
    essay("Low tide.\n")
    first = read()
    arguments = {"draft": first["id"], "cursor": f"{first['version']}{place}"}
    refused(desk.call("read_draft", arguments), "invalid_arguments")
