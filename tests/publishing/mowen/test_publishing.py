"""Notes, through `publish_draft` and the person's yes."""

import pytest

from deskhand.publishing.mowen.fallbacks import Fallback
from tests.support import ok, refused

BOLD, CODE = [{"type": "bold"}], [{"type": "code"}]


def test_publishing_twice_makes_one_note_with_the_new_text(author, mowen):
    first, second = ok(author.publish("Low tide.")), ok(author.publish("High tide."))
    [note_id] = mowen.notes
    assert first["url"] == second["url"] == f"https://note.mowen.cn/detail/{note_id}"
    assert mowen.note.lines == ["Walk", "High tide."]


def test_quoted_paragraphs_are_texts_of_one_quote(author, mowen):
    ok(author.publish("> One\n>\n> Two"))
    texts = [{"type": "text", "text": text} for text in ("One", "\n", "Two")]
    assert mowen.note.body["content"][2:] == [{"type": "quote", "content": texts}]


@pytest.mark.parametrize("text", ["# Using `grep`\n\nText.", "Text.\n\n# Using `grep`", "**Using `grep`**"])
def test_code_in_a_heading_or_in_bold_is_only_code(author, mowen, text):
    ok(author.publish(text))
    texts = [
        {"type": "text", "text": "Using ", "marks": BOLD},
        {"type": "text", "text": "grep", "marks": CODE},
    ]
    assert {"type": "paragraph", "content": texts} in mowen.note.body["content"]
    assert sum("grep" in line for line in mowen.note.lines) == 1


@pytest.mark.parametrize("visibility", ["private", "public"])
def test_a_note_is_created_private_and_then_given_its_visibility(author, mowen, visibility):
    assert ok(author.publish("Low tide.", visibility=visibility))["visibility"] == visibility
    _, create, privacy = mowen.calls
    assert create.json["settings"]["autoPublish"] is False
    assert privacy.json["settings"] == {"privacy": {"type": visibility}}
    assert mowen.note.privacy == visibility


def test_a_failed_privacy_call_is_a_failure_and_trying_again_makes_no_second_note(author, mowen):
    mowen.will_answer("/note/set", "PARAMS")
    assert "private" in refused(author.publish("Low tide.", visibility="private"), "unavailable")["message"]
    ok(author.publish())
    assert (len(mowen.notes), mowen.calls[-1].path, mowen.calls[-1].status) == (1, "/note/set", 200)


def test_unpublishing_makes_the_note_private(author, mowen):
    ok(author.publish("Low tide.", visibility="public"))
    ok(author.unpublish())
    assert mowen.note.privacy == "private"


def test_what_cannot_be_shown_is_told_before_anything_is_sent(author, mowen):
    author.write(
        "*a* ~~b~~ **`c`** [d](#e) <b>f</b>[^1]\n\n## g\n\n***\n\n> > h\n\n| i |\n|---|\n\n"
        "- [![a.png|300](a.png)](https://example.org/)\n\n<video src='a.mp4'></video>\n\n[^1]: j",
        images=["a.png"],
    )
    told = author.preview()["cannot_show"]
    assert set(told) >= {each.value for each in Fallback if each is not Fallback.NOT_UPLOADED}
    assert [call.path for call in mowen.calls] == ["/my/profile"]


def test_what_can_be_shown_draws_no_warning(author):
    author.write(
        "# Walk\n\n**a** `b` ==c== [d](https://example.org/)\n\n> e\n\n![f](a.png)", images=["a.png"]
    )
    assert "cannot_show" not in author.preview()


def test_tags_past_the_limits_are_named_and_left_out(author, mowen):
    tags = ["潮" * 30, "x" * 31, *(f"t{number}" for number in range(10))]
    author.write(f"---\ntags: [{', '.join(tags)}]\n---\nLow tide.")
    asked = author.ask()
    assert author.preview()["cannot_show"][0].endswith(f"left out: {'x' * 31}, t9.")
    ok(author.approve(asked))
    assert mowen.note.tags == [tags[0], *tags[2:11]]


def test_a_draft_far_past_the_length_limit_is_refused_unread(author, mowen):
    author.write("潮" * 200_001)
    error = refused(author.desk.call("publish_draft", {"draft": "Walk.md"}), "too_large")
    assert error["details"]["limit"] == 200_000
    assert not mowen.notes


def test_a_note_past_the_length_limit_is_refused_before_the_yes(author, mowen):
    author.write("潮" * (20_001 - len("Walk")))
    assert (
        "20,001" in refused(author.desk.call("publish_draft", {"draft": "Walk.md"}), "too_large")["message"]
    )
    ok(author.publish("潮" * (20_000 - len("Walk"))))
    assert len(mowen.notes) == 1


@pytest.mark.parametrize(
    "form", ["{}", "https://note.mowen.cn/detail/{}?from=share", "note.mowen.cn/editor/{}"]
)
def test_a_create_with_no_usable_answer_is_settled_by_the_person(author, mowen, form):
    ok(author.publish("Low tide."))
    [note_id] = mowen.notes
    ok(author.desk.call("resolve_publication", {"draft": "Walk.md", "absent": True}))
    mowen.will_answer("/note/create", (200, {}))
    refused(author.publish("High tide."), "outcome_unknown")
    ok(author.desk.call("resolve_publication", {"draft": "Walk.md", "post": form.format(note_id)}))
    ok(author.publish())
    assert mowen.note.lines == ["Walk", "High tide."]
