import pytest

from tests.support import ok, refused


def connect(cli, url):
    return cli("connect", "mowen", "--name", "mowen", "--url", url)


def preview(desk, **arguments):
    """Reaches no network."""
    return desk.call("connect_integration", {"kind": "mowen", "name": "mowen", "dry_run": True, **arguments})


def connections(desk):
    return ok(desk.call("list_integrations"))["connections"]


@pytest.mark.parametrize("ending", ["", "/"])
def test_an_address_replaces_the_whole_base_and_the_check_spends_no_quota(cli, mowen, ending):
    assert "did not confirm" not in connect(cli, mowen.url + ending).ok().out
    assert [(call.path, call.status) for call in mowen.calls] == [("/my/profile", 200)]


@pytest.mark.parametrize(
    ("arguments", "field"),
    [
        ({"url": "http://mowen.example/api"}, "url"),
        ({"url": "https://mowen.example/mcp/note?key=abc"}, "url"),
        ({"url": "mowen"}, "url"),
        ({"url": "https://mowen.example/api", "username": "ann"}, "username"),
    ],
)
def test_bad_arguments_are_refused_before_the_yes(desk, arguments, field):
    assert refused(preview(desk, **arguments), "invalid_arguments")["details"]["field"] == field


@pytest.mark.parametrize(
    ("answer", "words"), [("LOGIN", "refused the key"), ((200, "<html>"), "may be wrong")]
)
def test_a_bad_key_or_a_web_page_connects_nothing(cli, desk, mowen, answer, words):
    mowen.will_answer("/my/profile", answer)
    assert words in connect(cli, mowen.url).err
    assert connections(desk) == []


@pytest.mark.parametrize("answer", [(404, "404 page not found"), "PERM", (500, "")])
def test_any_other_failure_of_the_check_proves_nothing_and_says_so(cli, desk, mowen, answer):
    mowen.will_answer("/my/profile", answer)
    assert "did not confirm" in connect(cli, mowen.url).ok().out
    assert len(connections(desk)) == 1


def test_a_check_that_comes_too_fast_is_made_again(cli, mowen):
    mowen.will_answer("/my/profile", "RATELIMIT")
    assert "did not confirm" not in connect(cli, mowen.url).ok().out
