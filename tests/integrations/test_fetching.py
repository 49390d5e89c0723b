"""When a calendar is read again, and what happens when that goes wrong."""

import gzip
import re
import threading
from functools import partial

import pytest
from httpx2 import URL, HTTPTransport

from deskhand import Desk
from deskhand.integrations import http
from deskhand.integrations.http import HttpClient, HttpLimits
from deskhand.toolkit import Caller, Refusal
from tests.calendars.support import eventually
from tests.integrations.support import DENTIST, INTERVIEW, agenda, calendar, connect, event, titles, warnings
from tests.support import ok, refused


def states(desk):
    return [each["state"] for each in ok(desk.call("list_integrations"))["connections"]]


def test_a_changed_file_counts_at_once_and_a_missing_one_keeps_its_events(desk, connect_events, tmp_path):
    connect_events(DENTIST)
    path = tmp_path / "work.ics"
    path.write_text(calendar(INTERVIEW), encoding="utf-8")
    assert titles(desk) == ["Interview"]
    path.unlink()
    assert titles(desk) == ["Interview"]
    assert "work.ics cannot be read: there is no such file" in warnings(desk)
    path.write_text(calendar(), encoding="utf-8")
    assert (titles(desk), warnings(desk)) == ([], "")


def test_a_feed_is_fetched_only_when_due_and_only_if_changed(desk, server, clock):
    server.serve(calendar(DENTIST), ETag='"1"')
    ok(connect(desk, server.url.replace("http", "webcal")))
    server.serve(status=304)
    assert (titles(desk), titles(desk, "2040-01-01", "2040-01-02"), len(server.requests)) == (
        ["Dentist"],
        [],
        1,
    )
    clock.advance(minutes=5)
    assert (titles(desk), warnings(desk), len(server.requests)) == (["Dentist"], "", 2)
    assert server.requests[1].headers["If-None-Match"] == '"1"'
    server.serve(calendar(INTERVIEW))
    ok(desk.call("refresh_integrations"))
    assert titles(desk) == ["Interview"]


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ({"status": 500}, "HTTP 500"),
        ({"status": 403}, "refused access"),
        ({"body": "<!doctype html><html>Sign in</html>"}, "a web page"),
        ({"body": ""}, "an empty file"),
        ({"body": calendar(INTERVIEW)[:-20]}, "cut short"),
        ({"body": calendar(INTERVIEW), "Content_Length": 9999}, "broke off"),
        ({"status": 302, "Location": "/again"}, "redirects more than 5 times"),
        ({"status": 302, "Location": "file:///cal.ics"}, "not secure"),
    ],
)
def test_a_failing_feed_keeps_its_events_warns_and_is_left_alone_for_a_while(
    desk, server, clock, answer, said
):
    ok(connect(desk, server.url))
    server.serve(**answer)
    clock.advance(hours=1)
    assert titles(desk) == ["Dentist"]
    tried = len(server.requests)
    assert said in warnings(desk)
    assert "as of Mon 10 May 09:00" in warnings(desk)
    assert (states(desk), len(server.requests)) == (["failing"], tried)
    server.serve(calendar(INTERVIEW))
    clock.advance(minutes=2)
    assert (titles(desk), warnings(desk), states(desk)) == (["Interview"], "", ["connected"])


def test_a_server_goes_on_without_a_slow_feed_and_takes_its_events_when_they_come(
    desk, server, clock, monkeypatch
):
    ok(connect(desk, server.url))
    desk.expect_many_calls()
    server.serve(calendar(INTERVIEW))
    answer, may_answer = server.answer, threading.Event()
    server.answer = lambda request: may_answer.wait(60) and answer(request)
    monkeypatch.setattr("deskhand.calendars.ics.MAX_SECONDS", 60)
    monkeypatch.setattr("deskhand.calendars.plan.status.CATCH_UP_SECONDS", 0)
    clock.advance(minutes=5)
    assert titles(desk) == ["Dentist"]
    assert "slow to answer, so its events are as of Mon 10 May 09:00" in warnings(desk)
    may_answer.set()
    eventually(lambda: (titles(desk), warnings(desk)), (["Interview"], ""))
    monkeypatch.setattr("deskhand.calendars.plan.status.CATCH_UP_SECONDS", 60)
    eventually(lambda: [each for each in threading.enumerate() if each.name == "deskhand-read"], [])
    server.serve(calendar(DENTIST))
    clock.advance(minutes=5)
    assert (titles(desk), warnings(desk)) == (["Dentist"], "")


def test_a_command_waits_once_for_a_feed_that_hangs_and_leaves_it_to_another_process(
    desk, server, clock, monkeypatch, cli
):
    ok(connect(desk, server.url))
    server.serve(calendar(INTERVIEW))
    answer, may_answer, handed = server.answer, threading.Event(), []
    server.answer = lambda request: may_answer.wait(60) and answer(request)
    monkeypatch.setattr("deskhand.calendars.ics.MAX_SECONDS", 60)
    clock.advance(minutes=5)

    def as_a_command(patience):
        monkeypatch.setattr("deskhand.calendars.plan.status.CATCH_UP_SECONDS", patience)
        with Desk(desk.path, clock=clock) as own:
            own.readings.hand_over = lambda: handed.append(1)
            found = agenda(own)
        return [each["title"] for each in found["events"]], "slow" in str(found["warnings"]), len(handed)

    assert [as_a_command(0), as_a_command(180)] == [(["Dentist"], True, 1), (["Dentist"], True, 2)]
    server.answer = answer  # The first request still hangs.
    eventually(lambda: len(server.requests), 2)
    cli("sync", "--unread").ok()
    assert as_a_command(180) == (["Interview"], False, 2)
    may_answer.set()
    eventually(lambda: [each for each in threading.enumerate() if each.name == "deskhand-read"], [])
    server.serve(calendar(DENTIST))
    clock.advance(minutes=5)
    assert as_a_command(180) == (["Dentist"], False, 2)


def test_an_agent_that_may_only_write_tasks_learns_nothing_of_a_calendar(desk, server, clock, monkeypatch):
    server.serve(calendar(DENTIST, event("Dentist's bill", "DTSTART:soon", uid="bill")))
    ok(connect(desk, server.url, name="clinic"))
    agent, said = Caller.agent("claude").narrowed(["tasks:write", "history"]), []

    def call(tool, **arguments):
        said.append(desk.executor.call(agent, tool, arguments))
        return said[-1]

    new = [
        {"title": "Essay", "deadline": "Friday", "estimate_minutes": 60},
        {"title": "Tea", "deadline": "Tue 11-12"},
    ]
    call("add_tasks", tasks=[new[1], {"title": "Gym", "repeat": "every day at 11", "estimate_minutes": 30}])
    item = {"id": ok(call("add_tasks", tasks=new[:1]))["tasks"][0]["id"], "start": "Tuesday 11:30"}
    refused(call("schedule_tasks", items=[item | {"minutes": 20}]), "conflict")
    call("schedule_tasks", items=[item], allow_conflict=True, dry_run=True)
    ok(call("schedule_tasks", items=[item], allow_conflict=True))
    call("schedule_tasks", items=[item | {"start": "Tuesday 11:40"}], allow_conflict=True, dry_run=True)
    assert ok(call("block_time", start="Tuesday", dry_run=True))["events"][0]["title"] == "Busy"
    call("undo_changes", dry_run=True)
    desk.expect_many_calls()
    server.answer = lambda request: server.stopping.wait()
    monkeypatch.setattr("deskhand.calendars.plan.status.CATCH_UP_SECONDS", 0)
    clock.advance(minutes=5)
    assert "may be out of date" in ok(call("plan_tasks"))["warnings"][0]
    assert not re.findall(".{0,80}(?:Dentist|clinic)", str(said))
    assert "“clinic” is slow" in warnings(desk)


def test_a_feed_that_hangs_holds_up_no_other(desk, server, clock, monkeypatch):
    ok(connect(desk, server.url))
    ok(connect(desk, f"{server.origin}/home.ics", name="home"))
    desk.expect_many_calls()
    may_answer, first = threading.Event(), threading.Lock()

    def answer(request):
        if first.acquire(blocking=False):
            may_answer.wait(60)
        request.reply(calendar(INTERVIEW))

    server.answer = answer
    monkeypatch.setattr("deskhand.calendars.ics.MAX_SECONDS", 60)
    monkeypatch.setattr("deskhand.calendars.plan.status.CATCH_UP_SECONDS", 0)
    clock.advance(minutes=5)
    eventually(lambda: (titles(desk), warnings(desk).count("slow")), (["Dentist", "Interview"], 1))
    may_answer.set()
    eventually(lambda: (titles(desk), warnings(desk)), (["Interview"] * 2, ""))


def test_a_server_that_is_gone_cannot_be_connected(desk, server):
    server.stop()
    assert "cannot be reached" in refused(connect(desk, server.url), "unavailable")["message"]
    assert states(desk) == []


@pytest.mark.parametrize("opening", [None, b"HTTP/1.1 200 OK\r\nX-Slow: ", b"HTTP/1.1 200 OK\r\n\r\n"])
def test_a_server_that_hangs_or_drips_meets_the_time_limit(desk, server, monkeypatch, opening):
    def drip(request):
        request.wfile.write(opening or b"")
        while not server.stopping.wait(0.02):
            request.wfile.write(b"x" if opening else b"")

    monkeypatch.setattr("deskhand.calendars.ics.MAX_SECONDS", 0.3)
    server.answer = drip
    assert "the limit of 0.3 seconds" in refused(connect(desk, server.url), "unavailable")["message"]


def test_size_is_limited_after_decompression(desk, server):
    server.serve(gzip.compress(b" " * 2**20) * 1000, Content_Encoding="gzip")
    assert "25 MB" in refused(connect(desk, server.url), "too_large")["message"]


def test_an_endless_feed_meets_the_size_limit(desk, server):
    def flood(request):
        request.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        while not server.stopping.is_set():
            request.wfile.write(b"x" * 2**20)

    server.answer = flood
    refused(connect(desk, server.url), "too_large")


def test_a_file_must_be_a_file_within_the_limit(desk, tmp_path):
    assert "it is not a file" in refused(connect(desk, tmp_path), "not_found")["message"]
    with (tmp_path / "big.ics").open("wb") as file:
        file.truncate(26 * 2**20)
    refused(connect(desk, tmp_path / "big.ics"), "too_large")


def test_a_feed_with_no_key_may_move_and_its_old_address_stays_behind(desk, server, other_server):
    server.serve(status=301, Location=other_server.url, Set_Cookie="session=private")
    ok(connect(desk, f"{server.origin}/private.ics"))
    assert titles(desk) == ["Dentist"]
    assert "private" not in str(other_server.requests[0].headers)


@pytest.mark.parametrize(
    ("link", "said"),
    [
        ("http://feeds.example/a", "not secure"),
        *(
            (f"https://{host}/a", "this machine")
            for host in ("127.0.0.1", "127.1", "0.0.0.0", "a.localhost.", "[::ffff:127.0.0.1]")
        ),
    ],
)
def test_a_link_leads_neither_to_plain_http_nor_from_outside_to_this_machine(link, said):
    with pytest.raises(Refusal, match=said):
        HttpClient(HttpLimits(1, 1), None, None).follow(URL("https://feeds.example/"), link)


def test_a_connection_that_opens_after_its_caller_has_given_up_is_closed(server, monkeypatch):
    class LateTransport(HTTPTransport):
        def __init__(self, url):
            assert has_left.wait(60)
            super().__init__()

        def close(self):
            super().close()
            is_closed.set()

    has_left, is_closed = threading.Event(), threading.Event()
    monkeypatch.setattr(http, "transport_to", LateTransport)
    with HttpClient(HttpLimits(0.3, 1), None, None) as client, pytest.raises(Refusal, match="took longer"):
        client.request("GET", server.url)
    has_left.set()
    assert is_closed.wait(20)


def as_microsoft_365(request, is_shared=True):
    """Some tenants turn away every user agent that does not name a browser."""
    if request.path.startswith("/owa/auth/errorfe.aspx"):
        request.reply("<html>Something went wrong</html>", 500)
    elif is_shared and re.match(r"Mozilla/5\.0 \(.+\).* Chrome/\d+", request.headers["User-Agent"]):
        request.reply(calendar(INTERVIEW))
    else:
        request.reply(status=302, Location="/owa/auth/errorfe.aspx?httpCode=500")


def test_a_calendar_that_is_given_only_to_browsers_is_read(desk, server, clock):
    server.answer = as_microsoft_365
    ok(connect(desk, server.url))
    clock.advance(hours=1)
    assert (titles(desk), warnings(desk)) == (["Interview"], "")
    assert all("Deskhand/" in each.headers["User-Agent"] for each in server.requests)
    server.answer = partial(as_microsoft_365, is_shared=False)
    clock.advance(hours=1)
    assert "still shared" in warnings(desk)
