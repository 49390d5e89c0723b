"""Tidying parses only the sections that may have drifted, and must decide as if it had read them all."""

import random

from deskhand.text import normalize_markdown
from deskhand.text.tidying.excerpt import Excerpt, excerpt_of

SOUND = [
    "Plain words.",
    "Kit:",
    "# One",
    "## Two",
    "### Three",
    "Title\n===",
    "`a` b\n---",
    "```\n\nA *\n```",
]
ODD = [
    *(
        "#Title",
        "##Sub",
        "#### Four",
        "• c",
        "o\tx",
        "\t•\td",
        "    • f",
        "- a",
        "  - b",
        "2. b",
        "1.a",
        "-x",
    ),
    *(
        "> q",
        "> - a",
        "**a **",
        "**a",
        "中文,好",
        "\u200b> q",
        "```",
        "  ```",
        "<pre>",
        "</pre>",
        "<h3>",
        "&#1;",
    ),
    *("%%", "<!--", "-->", "$$", "\\(x^2\\)", "\\(2\\)", "$5 *a* $6", "{%", "%}", "[a]: /u", "[** b **][a]"),
    *(
        "[A *b]: /v",
        "[c][a *B] d*",
        "*e* f*",
        "* g *",
        "lazy",
        "- h\n  ```\n  i",
        "-   wide",
        "###\u00a0Three",
    ),
]


def test_the_result_is_that_of_reading_the_whole_text(monkeypatch):
    chance = random.Random(1)
    texts = [
        "".join(
            chance.choice(chance.choice([SOUND, ODD])) + chance.choice(["\n\n", "\n\n", "\n"])
            for _ in range(chance.randint(3, 16))
        )
        for _ in range(1_000)
    ]
    texts.append("#Title\n\n##Sub\n\n## Two\n\n# One\n\nThe end.\n")
    assert sum(excerpt_of(text)[0] != text for text in texts) > 300
    in_parts = list(map(normalize_markdown, texts))
    monkeypatch.setattr(
        "deskhand.text.tidying.rounds.excerpt_of",
        lambda text: Excerpt(text, list(range(text.count("\n") + 1)), [(0, len(text), 0)]),
    )
    for text, tidied in zip(texts, in_parts, strict=True):
        assert tidied == normalize_markdown(text), text


def test_a_repair_in_a_long_text_reads_little_else_and_keeps_lines_and_endings():
    sound = "## Day\r\n\r\nA **fine** [walk](a), with `*`.\r\n\r\n- rope\r\n- lamp\r\n\r\n" * 100
    text = f"# Log\r\n\r\n{sound}Kit:\r\n• a\r\n• b\r\n\r\n{sound}A **start.\r\n"
    tidied = normalize_markdown(text)
    assert tidied.text == text.replace("Kit:\r\n• a\r\n• b", "Kit:\r\n\r\n- a\r\n- b")
    assert [note.line for note in tidied.repairs] == [704, 704, 705]
    assert [(note.rule, note.line) for note in tidied.warnings] == [("unpaired-bold", 1408)]
    assert len(excerpt_of(text.replace("\r", ""))[0]) < 100
