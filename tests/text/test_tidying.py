import random
import re

import pytest
from markdown_it import MarkdownIt

from deskhand.text import compute_diff, count_words, normalize_markdown

REPAIRS = [
    ("##C# notes", "## C# notes"),
    ("> ##Kit", "> ## Kit"),
    ("＃＃ 标题", "## 标题"),
    ("#第一章", "# 第一章"),
    ("# A\n##B\n### C\n##### D", "# A\n## B\n### C\n#### D"),
    ("Kit:\r\n• a\n• b\r", "Kit:\r\n\r\n- a\n- b\r"),
    ("> Kit:\n> • a\n> • b", "> Kit:\n>\n> - a\n> - b"),
    ("• a\n◦ b\n▪ c\n◦ d\n• e", "- a\n  - b\n    - c\n  - d\n- e"),
    ("·\ta\no\tb\n·\tc", "- a\n  - b\n- c"),
    ("1. a\n• x\n• y\n2. b", "1. a\n   - x\n   - y\n2. b"),
    ("- a\n\u00a0\u00a0- b", "- a\n  - b"),
    ("- a\n  • x\n  • y\n- b", "- a\n  - x\n  - y\n- b"),
    ("* a\n• b", "* a\n* b"),
    ("- a\n-boots", "- a\n- boots"),
    ("- • a", "- a"),
    ("• a\n• b\nThat is all.", "- a\n- b\n\nThat is all."),
    ("1）烧水\n\n2）放茶", "1) 烧水\n\n2) 放茶"),
    ("Kit:\n– rope\n– lamp", "Kit:\n\n- rope\n- lamp"),
    ("1.**水：**烧开\n2.** 茶 **放入", "1. **水**：烧开\n2. **茶**放入"),
    ("**注意：**明天停水。", "**注意**：明天停水。"),
    ("我读了**《远行》**这本书。", "我读了《**远行**》这本书。"),
    ("**甲：**乙**丙：**丁", "**甲**：乙**丙**：丁"),
    ("他说*“好”*就走", "他说“*好*”就走"),
    ("用**`ls`**命令", "用 **`ls`** 命令"),
    ("价格$5，**注意：**另加$6", "价格$5，**注意**：另加$6"),
    ("**Note:**bring cash", "**Note:** bring cash"),
    ("| a |\n|---|\n| **b: **c |", "| a |\n|---|\n| **b:** c |"),
    ("\u200b> quote", "> quote"),
    ("\u200e## Kit\n\n\u200d- a\n\u200c- b", "## Kit\n\n- a\n- b"),
    ("#背景\n\n##现状", "# 背景\n\n## 现状"),
    ("#draft\n\n##Kit", "#draft\n\n## Kit"),
    ("#Travel\n\n# Trip\n\n##Kit", "#Travel\n\n# Trip\n\n## Kit"),
    ("##Step #1", "## Step #1"),
    ("-[ ] buy\n-[x] sell", "- [ ] buy\n- [x] sell"),
    ("▪\ufe0f a\n▪\ufe0f b", "- a\n- b"),
    ("Kit:\n-\u00a0rope\n- lamp", "Kit:\n\n- rope\n- lamp"),
    ("• a\n* b", "* a\n* b"),
    ("1。烧水\n2。放茶", "1. 烧水\n2. 放茶"),
    ("＋ 茶\n＋ 水", "- 茶\n- 水"),
    ("Kit\n\n– rope\n– lamp", "Kit\n\n- rope\n- lamp"),
    ("-Buy milk.\n-Call Tom.", "- Buy milk.\n- Call Tom."),
    ("\t•\ta\n\t\t◦\tb\n\t•\tc\n\nSo:\n\n\t1.\td\n", "- a\n  - b\n- c\n\nSo:\n\n1.\td\n"),
]
KEPT = [
    "See [[Trip notes]].",
    "Text.\n\n[^later]: Ask the archivist.\n",
    "#draft #essay\n",
    "<!-- toc -->\n- [Kit](#kit)\n\n## Kit\n\n- rope\n",
    r"**draft\_final\_two**",
    "#MeToo changed things",
    "#话题# 今天",
    "#include <stdio.h>",
    "3.5 million came\n4.5 million left",
    "It was\n1987. Then\n1988. More",
    "— Hello.\n— Who is it?",
    "– Hello.\n– Who is it?",
    "-Hello.\n-Who is it?",
    "-5 at dawn\n-3 at noon",
    "-v verbose\n-q quiet",
    "> Go.\n\n-Mark Twain",
    "• • •",
    "[English](en.md)\n • [中文](zh.md)\n • [Deutsch](de.md)",
    "*Terms apply",
    "2 ** 3 and x ** 2",
    "A 3** hotel and a 4** inn.",
    "A 3** hotel. ** Breakfast is extra.",
    "Effect 0.31** and 0.45** overall, or 0.2*** and 0.4***.",
    "系数（0.31**）和（0.45**）",
    "Here **p < .05 and **p < .01",
    "Pass **kwargs and **opts",
    "src/**/a and lib/**/b",
    "%%\n• a\n##b\n%%",
    "Kit:\n\n<!-- toc -->\n- rope",
    "$$\n-x\n-y\n$$",
    "<code>** a **</code>",
    "\\begin{align}\na\n- b\n\\end{align}",
    "Text <!-- a\n\n##b\n• c\n\n-->",
    "\t•\ta\n\tprint(a)",
    "*[HTML]: Hypertext\n*[CSS]: Styles",
    "f*** this and s*** that",
    "张**、李**等人",
    "1.a\n2.b\n\n    code",
    "\ud800 \0\r",
]


@pytest.mark.parametrize(("drifted", "repaired"), REPAIRS)
def test_drift_is_repaired(drifted, repaired):
    tidied = normalize_markdown(drifted)
    assert tidied.text == repaired
    assert tidied.repairs


@pytest.mark.parametrize("text", KEPT, ids=ascii)
def test_what_is_meant_is_kept(text):
    assert normalize_markdown(text).text == text


def test_repairs_and_doubts_have_a_rule_and_a_line():
    tidied = normalize_markdown("---\na: 1\n---\nKit:\n- rope\n\n##Route\n\n#Ideas\n")
    assert [(note.rule, note.line) for note in tidied.repairs] == [
        ("list-blank-line", 5),
        ("heading-marker", 7),
    ]
    assert [(note.rule, note.line) for note in tidied.warnings] == [("tag-or-heading", 10)]
    assert str(tidied.repairs[0]) == "Line 5: Put a blank line before the list."


@pytest.mark.parametrize(
    ("text", "rule", "line"),
    [
        ("Intro.\n\n#Ideas\n", "tag-or-heading", 3),
        ("He rang.\n\n– Hello.\n– Who is it?\n", "list-or-prose", 3),
        ("Kit.\n\n    • rope\n    • lamp\n", "list-or-code", 3),
        ("One.\nA **bold start, and no end.\n", "unpaired-bold", 2),
        ("**Bold from the start, and no end.\n", "unpaired-bold", 1),
        ("Run:\n\n```sh\nls\n", "unclosed-fence", 3),
        ("1.a\n2.b\n\n    code", "list-marker", 2),
    ],
)
def test_a_doubt_is_reported_and_left_alone(text, rule, line):
    tidied = normalize_markdown(text)
    assert (tidied.text, tidied.repairs) == (text, [])
    assert (rule, line) in [(note.rule, note.line) for note in tidied.warnings]


def test_repairs_that_do_not_settle_are_all_dropped(monkeypatch):
    monkeypatch.setattr("deskhand.text.tidying.rounds._MAX_ROUNDS", 2)
    text = "# A\n\n###B\n"  # Its level can be mended only after its marker.
    tidied = normalize_markdown(text)
    assert (tidied.text, tidied.repairs, [note.rule for note in tidied.warnings]) == (text, [], ["unsettled"])


@pytest.mark.parametrize(
    "text",
    [
        "> " * 20_000 + "• a",
        "- " * 20_000 + "a",
        "[" * 50_000,
        "**a " * 10_000,
        "*" * 50_000,
        "• 甲\n" * 3_000,
    ],
    ids=["quotes", "lists", "brackets", "unpaired", "asterisks", "every-line"],
)
def test_hostile_shapes_raise_nothing_and_lose_no_word(text):
    tidied = normalize_markdown(text).text
    assert count_words(tidied).words == count_words(text.replace("•", "-")).words
    assert 0 <= compute_diff(text, tidied).share <= 1


def test_tidying_is_idempotent_and_never_loses_a_word_or_touches_code():
    def fences(text):
        return [token.content.split() for token in parser.parse(text) if token.type == "fence"]

    parser, chance = MarkdownIt("commonmark"), random.Random(1)
    starts = ["", "", "• ", "◦", "-", "- ", "1.", "2、", "3. ", "##", "# ", "> ", "  ", "\t", "\u200b", "```"]
    words = [
        "Walk",
        "far",
        "山水",
        "：",
        "《",
        "》",
        "**",
        "**",
        "*",
        " ",
        " ",
        "`** x **`",
        "[a](b)",
        "$",
        "\0",
    ]
    for _ in range(3_000):
        ending = chance.choice(["\n", "\r\n", "\r"])
        text = "".join(
            "".join(
                chance.choices(starts, k=chance.randrange(3)) + chance.choices(words, k=chance.randrange(7))
            )
            + ending
            for _ in range(chance.randrange(1, 7))
        )
        tidied = normalize_markdown(text).text
        assert normalize_markdown(tidied).text == tidied, text
        assert re.findall(r"[^\W_]", tidied) == re.findall(r"[^\W_]", text), text
        assert fences(tidied) == fences(text), text


@pytest.mark.parametrize(
    "text",
    [
        "This is** important**",
        "This is** very important**.",
        "Bring the** red rope**, please.",
        "Note:** bring it**",
        "Ask** Ann** first.",
    ],
)
def test_bold_that_opens_a_space_too_soon_is_repaired(text):
    tidied = normalize_markdown(text)
    assert (tidied.text, list(tidied.warnings)) == (text.replace("** ", " **", 1), [])


@pytest.mark.parametrize(
    "text",
    [
        "Smith** and Jones** wrote",
        "Smith** met Jones** there",
        "Terms** apply to members**.",
        "Rooms** and meals**",
        "Up 5%** and 6%**.",
        "Inn** is **near** a pub**",
        "Inn** is **near** pubs**",
    ],
)
def test_asterisks_that_hang_on_two_words_are_left_with_a_warning(text):
    tidied = normalize_markdown(text)
    assert (tidied.text, [note.rule for note in tidied.warnings]) == (text, ["stars-or-bold"])
