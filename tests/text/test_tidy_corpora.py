import json

from markdown_it import MarkdownIt

from deskhand.text import normalize_markdown
from tests.support import corpus

render = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render


def cases(name):
    return json.loads(corpus(name).read_text(encoding="utf-8"))


def test_drift_is_repaired_and_what_is_meant_is_kept():
    drift = cases("drift.json")
    assert drift
    for case in drift:
        text = normalize_markdown(case["input"]).text
        if "expected_html" in case:
            assert render(text) == case["expected_html"], case["name"]
        assert all(part in text for part in case.get("must_contain", ())), case["name"]
        assert text == case["input"] or case["name"].startswith("repair/"), case["name"]


def test_the_commonmark_examples_render_as_before_but_for_skipped_levels_and_spaced_bold():
    changed = []
    for case in cases("commonmark.json"):
        text = normalize_markdown(case["markdown"]).text
        assert normalize_markdown(text).text == text, case["example"]
        if render(text) != render(case["markdown"]):
            changed.append(case["example"])
    assert changed == [72, 79, 381, 393]
