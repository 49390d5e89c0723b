"""The product's validator and the double's are written apart, and must agree."""

import pytest

from deskhand.publishing.mowen.validation import problems_in
from tests.support.mowen import flaws_in

SPACER = {"type": "paragraph"}
IMAGE = {"type": "image", "attrs": {"uuid": "f1-TMP", "alt": "Pier", "align": "center"}}


def text(words="a", *marks):
    return {"type": "text", "text": words, "marks": [{"type": mark} for mark in marks]}


def block(kind, *content):
    return {"type": kind, "content": list(content)}


def image(**attrs):
    return {"type": "image", "attrs": IMAGE["attrs"] | attrs}


WORDS = block("paragraph", text())


@pytest.mark.parametrize(
    ("blocks", "problem"),
    [
        ([block("paragraph", IMAGE)], "paragraph holds something other than text"),
        ([block("quote", WORDS)], "quote holds something other than text"),
        ([block("paragraph", text("a", "code", "bold"))], "Code shares"),
        ([{"type": "codeblock", "content": "a"}], "content is unknown or of the wrong type"),
        ([block("codeblock", text(), text())], "exactly one plain text"),
        ([block("codeblock", text("a", "bold"))], "exactly one plain text"),
        ([WORDS, WORDS], "one empty paragraph apart"),
        ([SPACER, WORDS], "one empty paragraph apart"),
        ([WORDS, SPACER], "one empty paragraph apart"),
        ([WORDS, SPACER, SPACER, WORDS], "one empty paragraph apart"),
        ([image(uuid="https://example.org/pier.png")], "no id"),
        ([image(align="middle")], "alignment"),
        ([image(width=300)], "not a string"),
        ([IMAGE | {"content": [text()]}], "has content"),
        ([block("paragraph", text(""))], "text is empty"),
        ([block("heading", text())], "no block of type heading"),
        ([block("paragraph", text("a", "italic"))], "unknown or repeated"),
        ([block("paragraph", text("a", "bold", "bold"))], "unknown or repeated"),
        ([block("paragraph", text("a", "link"))], "no address"),
        ([{"text": "a"}], "no type"),
    ],
)
def test_each_broken_rule_is_found(blocks, problem):
    [found] = problems_in(block("doc", *blocks))
    assert problem in found
    assert flaws_in(block("doc", *blocks), ["f1-TMP"])


def test_a_caption_is_no_file_name_and_the_root_is_a_doc():
    assert problems_in(block("doc", image(alt="pier.png"))) == ["A caption is a file's name."]
    assert problems_in(WORDS) == ["The root is not a doc."]


def test_every_documented_node_is_accepted():
    audio = {"type": "audio", "attrs": {"audio-uuid": "a1", "show-note": ""}}
    others = [{"type": kind, "attrs": {"uuid": "n1"}} for kind in ("pdf", "note")]
    for each in (
        IMAGE,
        audio,
        *others,
        block("quote", text("a", "bold", "highlight")),
        block("codeblock", text()),
    ):
        assert problems_in(block("doc", WORDS, SPACER, each)) == []
