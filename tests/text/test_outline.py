import json

import pytest

from deskhand.text.outline import sections_of
from tests.support import corpus


def outline(text):
    return [(each.level, each.title, text[each.body_start : each.end]) for each in sections_of(text)]


def test_a_section_runs_to_the_next_heading_of_its_level_or_above():
    text = "Intro\n# 旅行 🙂\né\n### Deep\nx\n  ## *Food* `and` drink ##\ny\n# End"
    assert outline(text) == [
        (1, "旅行 🙂", "é\n### Deep\nx\n  ## *Food* `and` drink ##\ny\n"),
        (3, "Deep", "x\n"),
        (2, "Food and drink", "y\n"),
        (1, "End", ""),
    ]
    assert sections_of(text)[2].parents == ("旅行 🙂",)


@pytest.mark.parametrize(
    "opening", ["", "\ufeff", "---\r\n# comment\r\ntitle: x\r\n---\r\n", "\ufeff+++\r\n# c\r\n+++\r\n"]
)
def test_setext_headings_are_found_after_any_opening(opening):
    assert outline(f"{opening}One\r\n===\r\n\r\nText\r\n") == [(1, "One", "\r\nText\r\n")]


@pytest.mark.parametrize(
    "text",
    ["```\n# code\n```", "~~~\n# open", "    # code", "> # quote", "- # item", "<!--\n# note\n-->", "#tag"],
)
def test_what_only_looks_like_a_heading_starts_no_section(text):
    assert sections_of(text) == []


@pytest.mark.parametrize(
    "body", ["é %%\n## Cut\n%%\n", "$$\r\nx\r\n=\r\ny\r\n$$\r\n", "Price: $$\n", "`%%`\n", "```\n%%\n```\n"]
)
def test_a_section_holds_its_comments_and_formulas_whole(body):
    assert outline(f"## A\n{body}## B\n{body}") == [(2, "A", body), (2, "B", body)]


def test_every_example_of_the_specification_gives_ranges_in_order():
    examples = json.loads(corpus("commonmark.json").read_text(encoding="utf-8"))
    for text in (f"é\n\n{example['markdown']}" for example in examples):
        for each in sections_of(text):
            assert text[each.start - 1] == "\n"
            assert each.start < each.body_start <= each.end <= len(text)
