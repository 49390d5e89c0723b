import pytest

from tests.support import ok, refused


@pytest.mark.parametrize(
    ("answer", "problem", "next_step"),
    [
        ("LOGIN", "refused the key", "connect again"),
        ("Quota", "quota", "tomorrow"),
        ("QUOTA", "quota", "tomorrow"),
        ("PERM", "no permission", "Connect with the key"),
        ("RISKY", "risky", "Review the text"),
        ("BLOCKED", "blocked", "support"),
        ("MUTE", "muted", "support"),
        ("MAINTENANCE", "maintenance", "later"),
        ("NOT_FOUND", "did not find the account", "connect again"),
        ("PARAMS", "invalid", "log"),
        ("CODEC", "invalid", "log"),
        ("VALIDATOR", "invalid", "log"),
        ((413, "developer detail"), "too large", "Shorten"),
        ((404, "developer detail"), "not at that address", "Connect again"),
        ((301, "developer detail"), "not at that address", "Connect again"),
        ((400, {"reason": "NEW", "message": "developer detail"}), "HTTP 400", "log"),
        ((200, {"reason": "QUOTA", "message": "developer detail"}), "quota", "tomorrow"),
    ],
)
def test_a_refusal_is_put_plainly_and_is_not_retried(author, mowen, answer, problem, next_step):
    mowen.will_answer("/note/create", answer)
    result = author.publish("Low tide.")
    assert result["error"]["code"] in ("unavailable", "too_large")
    assert problem in result["error"]["message"]
    assert next_step in result["error"]["message"]
    assert "developer detail" not in str(result)
    assert "developer detail" in log_of(author.desk)
    assert len(mowen.sent_to("/note/create")) == 1
    ok(author.publish())
    assert len(mowen.notes) == 1


def test_too_fast_is_retried_and_then_told(author, mowen):
    mowen.will_answer("/note/create", "RATELIMIT", times=5)
    assert "too fast" in refused(author.publish("Low tide."), "unavailable")["message"]
    ok(author.publish())
    assert len(mowen.notes) == 1


@pytest.mark.parametrize(
    "answer", [(502, "Bad gateway"), (200, "<html>"), (200, []), (200, {"noteId": "../x"})]
)
def test_a_create_that_may_have_happened_is_never_repeated(author, mowen, answer):
    mowen.will_answer("/note/create", answer)
    refused(author.publish("Low tide."), "outcome_unknown")
    refused(author.desk.call("publish_draft", {"draft": "Walk.md"}), "outcome_unknown")
    assert len(mowen.sent_to("/note/create")) == 1


def test_an_edit_is_repeated_when_the_service_fails(author, mowen):
    ok(author.publish("Low tide."))
    mowen.will_answer("/note/edit", (502, "Bad gateway"))
    ok(author.publish("High tide."))
    assert mowen.note.lines == ["Walk", "High tide."]


def test_a_key_that_mowen_echoes_is_in_no_result_and_no_file(author, mowen):
    old_key, mowen.key = mowen.key, "a-newer-key"
    assert old_key not in str(refused(author.publish("Low tide."), "unavailable"))
    assert "not a valid key" in log_of(author.desk)
    files = [file for file in author.desk.path.rglob("*") if file.is_file()]
    assert not [file for file in files if old_key.encode() in file.read_bytes()]


def log_of(desk):
    return "".join(file.read_text(encoding="utf-8") for file in desk.path.rglob("*.log"))
