import random

import pytest

from deskhand.text import compute_diff
from deskhand.text.passages import apply_passages


@pytest.mark.parametrize(
    ("before", "after", "share", "inserted", "deleted"),
    [
        ("The cat sat.", "The dog sat.", 3 / 12, 3, 3),
        ("The cat sat.", "The cats sat.", 4 / 12, 4, 3),
        ("今天天气很好。", "今天天气不错。", 2 / 7, 2, 2),
        ("我用Python写", "我用Rust写", 6 / 9, 4, 6),
        ("one two", "one two three", 6 / 7, 6, 0),
        ("one", "one two three", 1, 10, 0),
        ("", "Hi", 1, 2, 0),
        ("Hi", "", 1, 0, 2),
        ("", "", 0, 0, 0),
        ("\ufeff---\na: 1\n---\ncafe\u0301\r\n", "café\n", 0, 0, 0),
        ("a \ud800", "a \0", 1 / 3, 1, 1),
    ],
)
def test_the_share_is_how_much_of_the_earlier_text_changed(before, after, share, inserted, deleted):
    diff = compute_diff(before, after)
    assert (diff.share, diff.inserted, diff.deleted, diff.approximate) == (share, inserted, deleted, False)


def test_a_moved_paragraph_is_a_deletion_and_an_insertion():
    first, second, third = (f"{word * 8}\n" for word in ("one", "two", "six"))
    diff = compute_diff(first + second + third, second + third + first)
    assert (diff.inserted, diff.deleted, len(diff.hunks)) == (25, 25, 2)


def test_the_hunks_lead_from_one_text_to_the_other():
    chance = random.Random(1)
    pieces = [
        "walk",
        " ",
        "\n",
        "山",
        "水",
        "。",
        *(f"\nA line long enough to be anchor {n}\n" for n in range(6)),
    ]
    for _ in range(500):
        before, after = ("".join(chance.choices(pieces, k=chance.randrange(20))) for _ in range(2))
        assert apply_passages(before, compute_diff(before, after).hunks) == after


def test_a_long_text_with_every_line_changed_is_still_measured_closely():
    chance = random.Random(2)
    lines = [" ".join(f"w{chance.randrange(900)}" for _ in range(12)) for _ in range(2_000)]
    before, after = ".\n".join(lines), "!\n".join(lines)
    diff = compute_diff(before, after)
    assert (diff.inserted, diff.deleted, diff.approximate) == (1_999, 1_999, True)
    assert apply_passages(before, diff.hunks) == after
