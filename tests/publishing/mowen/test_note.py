"""The converter, as the pure function that it is."""

import pytest

from deskhand.publishing.mowen.note import markdown_to_note_atoms
from deskhand.publishing.mowen.validation import problems_in
from tests.support.mowen import flaws_in, lines_of

FILE_IDS = {"pier.png": "Ab3dEf6hIj9lMn2pQr5tU-TMP"}
PIER = "![Pier](pier.png)"


def converted(markdown, title=""):
    note = markdown_to_note_atoms(markdown, title, FILE_IDS)
    assert problems_in(note) == flaws_in(note, FILE_IDS.values()) == []
    return note


def styles(markdown):
    """Each text with its marks, a link as its address."""
    return [
        (text["text"], *(mark.get("attrs", {}).get("href", mark["type"]) for mark in text.get("marks", ())))
        for block in converted(markdown)["content"]
        for text in block.get("content", ())
    ]


def test_a_note_has_a_bold_title_and_one_spacer_between_blocks():
    markdown = (
        f"# Harbour walk\n\n\n\n{PIER}\n\n> [Tides](https://example.org/)\n\n```Python\na = 1\n\n  b\n```"
    )
    link = {"type": "link", "attrs": {"href": "https://example.org/"}}
    assert converted(markdown, "Harbour walk")["content"] == [
        {
            "type": "paragraph",
            "content": [{"type": "text", "text": "Harbour walk", "marks": [{"type": "bold"}]}],
        },
        {"type": "paragraph"},
        {"type": "image", "attrs": {"uuid": FILE_IDS["pier.png"], "alt": "Pier", "align": "center"}},
        {"type": "paragraph"},
        {"type": "quote", "content": [{"type": "text", "text": "Tides", "marks": [link]}]},
        {"type": "paragraph"},
        {
            "type": "codeblock",
            "attrs": {"language": "python"},
            "content": [{"type": "text", "text": "a = 1\n\n  b"}],
        },
    ]


@pytest.mark.parametrize(
    ("markdown", "lines"),
    [
        ("- a\n  - b\n    - c\n- d", ["• a", "　◦ b", "　　▪ c", "• d"]),
        ("7. a\n\n   more\n8. b", ["7. a", "　more", "8. b"]),
        ("0. a\n1.\n2. - b", ["0. a", "1.", "2.", "　◦ b"]),
        ("- [ ] a\n- [x] b\n\n1. [x] c", ["☐ a", "☑ b", "1. ☑ c"]),
        ("| a | b |\n|---|---|\n| 1 | 2 |\n|   | 3 |", ["a | b", "1 | 2", "| 3"]),
        ("b[^y] a[^x]\n\n[^x]: One\n[^y]: Two", ["b[1] a[2]", "[1] Two", "[2] One"]),
        ("Not ~~this~~.", ["Not ~~this~~."]),
        ("a\n\n---\n\nb", ["a", "* * *", "b"]),
        ("> a\n> > b\n>\n> - c\n\n> d", ["a\n> b\n• c", "d"]),
        ("- > a", ["• a"]),
        ("> a\n> ```\n> code\n> ```\n> b", ["a", "code", "b"]),
        ("one  \ntwo\nthree", ["one\ntwo three"]),
        ("　　低潮\n时分", ["　　低潮时分"]),
        ("a\n\n```\n```\n\n&nbsp;\n\n#\n\n>\n\nb", ["a", "b"]),
        (r"So $a*b*c$ and $$x \\ \{y\}$$, for $5 or $6.", [r"So $a*b*c$ and $$x \\ \{y\}$$, for $5 or $6."]),
        ("<div><p>a</p>\n<p>b<br>c</p></div>", ["a", "b\nc"]),
        ("<ul>\n<li><p>a</p></li>\n<li> b</li></ul>", ["• a", "• b"]),
        ("<table><tr><th>a</th> <th>b</th></tr>\n<tr><td>1</td><td>2</td></tr></table>", ["a | b", "1 | 2"]),
        ("x<sup>2</sup> <del>no</del> <ruby>潮<rt>cháo</rt></ruby>", ["x^2 ~~no~~ 潮(cháo)"]),
        ("<pre>  a\n    b</pre>", ["  a\n    b"]),
        ("<script>alert(1)</script>\n\na <!-- private -->", ["a"]),
        ('<iframe src="https://example.org/v"></iframe>', ["https://example.org/v"]),
    ],
)
def test_what_mowen_lacks_stays_readable(markdown, lines):
    assert lines_of(converted(markdown)) == lines


@pytest.mark.parametrize(
    ("markdown", "lines"),
    [
        (f"Before {PIER} after.", ["Before", "[image: Pier]", "after."]),
        (f"- {PIER}\n- a {PIER}", ["[image: Pier]", "• a", "[image: Pier]"]),
        (f"1. {PIER}", ["1.", "[image: Pier]"]),
        (f"> a\n> {PIER}\n> b", ["a", "[image: Pier]", "b"]),
        (f"## a **{PIER}**", ["a", "[image: Pier]"]),
        (f"| a | b |\n|---|---|\n| {PIER} 1 | 2 |", ["a | b", "1 | 2", "[image: Pier]"]),
        (f"| a | b |\n|---|---|\n| {PIER} | {PIER} |", ["a | b", "[image: Pier]", "[image: Pier]"]),
        (f"[{PIER}](https://example.org/)", ["[image: Pier]", "https://example.org/"]),
        (f"[{PIER} more](https://example.org/)", ["[image: Pier]", "more"]),
        (f"a[^1]\n\n[^1]: b {PIER}", ["a[1]", "[1] b", "[image: Pier]"]),
        ('<figure><img src="pier.png" alt="Pier"><figcaption>May</figcaption>', ["[image: Pier]", "May"]),
        ("![[pier.png|300]] ![IMG_2041.JPG](pier.png)", ["[image: ]", "[image: ]"]),
        ("![Low *tide*](unknown.png)", ["Low tide"]),
    ],
)
def test_images_are_lifted_to_the_top_with_their_captions(markdown, lines):
    assert lines_of(converted(markdown)) == lines


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("**a `b`**", [("a ", "bold"), ("b", "code")]),
        (
            "*a* ==b== ***c***",
            [("a", "highlight"), (" ",), ("b", "highlight"), (" ",), ("c", "bold", "highlight")],
        ),
        ("# a **b**", [("a b", "bold")]),
        (
            "[**a** `b`](https://example.org/)",
            [("a", "bold", "https://example.org/"), (" b", "https://example.org/")],
        ),
        ("[a](#end) [b](javascript:x) <a href='file:///c'>c</a>", [("a b c",)]),
        ("<a href='mailto:a@example.org'><b>a</b></a>", [("a", "bold", "mailto:a@example.org")]),
        ("</b>a <b>b\n\nc", [("a ",), ("b", "bold"), ("c",)]),
        ("| a |\n|---|\n| b |", [("a", "bold"), ("b",)]),
    ],
)
def test_marks_are_stacked_as_far_as_mowen_allows(markdown, expected):
    assert styles(markdown) == expected


@pytest.mark.parametrize(
    ("info", "attrs"), [("", None), ("{r}", {"language": "r"}), ("c++ x", {"language": "c++"})]
)
def test_a_code_block_names_its_language_alone(info, attrs):
    assert converted(f"```{info}\na\n```")["content"][0].get("attrs") == attrs


@pytest.mark.parametrize("nesting", ["> ", "- ", "1. > ", "<b>"])
def test_the_deepest_nesting_keeps_its_words(nesting):
    assert "bottom" in lines_of(converted(nesting * 2_000 + "bottom"))[-1]
