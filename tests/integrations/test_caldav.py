"""CalDAV, against a real Radicale on loopback."""

import subprocess
import sys
import time
from contextlib import suppress

import httpx2
import pytest

from tests.integrations.support import DENTIST, INTERVIEW, calendar, connect, event, starts, titles, warnings
from tests.support import ok, refused
from tests.support.ports import free_port

PASSWORD = "pässword of ann"
ONLY_TASKS = """<c:mkcalendar xmlns:d="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav"><d:set><d:prop>
<c:supported-calendar-component-set><c:comp name="VTODO"/></c:supported-calendar-component-set>
</d:prop></d:set></c:mkcalendar>"""


@pytest.fixture(scope="module")
def radicale(tmp_path_factory):
    """A client for Ann, who has two calendars and a list of tasks."""
    folder = tmp_path_factory.mktemp("radicale")
    (folder / "users").write_text(f"ann:{PASSWORD}\n", encoding="utf-8")
    host = f"127.0.0.1:{free_port()}"
    options = {
        "config": "",
        "server-hosts": host,
        "auth-type": "htpasswd",
        "auth-htpasswd-filename": folder / "users",
        "auth-htpasswd-encryption": "plain",
        "auth-delay": 0,
        "storage-filesystem-folder": folder / "store",
        "logging-level": "error",
    }
    command = [sys.executable, "-m", "radicale", *(f"--{name}={value}" for name, value in options.items())]
    client = httpx2.Client(base_url=f"http://{host}", auth=("ann", PASSWORD), trust_env=False, timeout=60)
    with subprocess.Popen(command) as process, client:
        try:
            while process.poll() is None:
                with suppress(httpx2.ConnectError):
                    client.request("PROPFIND", "/ann/")
                    break
                time.sleep(0.05)
            for name, body in (("home", ""), ("work", ""), ("tasks", ONLY_TASKS)):
                client.request("MKCALENDAR", f"/ann/{name}/", content=body).raise_for_status()
            client.put("/ann/home/a.ics", content=calendar(DENTIST)).raise_for_status()
            client.put("/ann/work/b.ics", content=calendar(INTERVIEW)).raise_for_status()
            yield client
        finally:
            process.terminate()


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("", ["Dentist", "Interview"]),
        ("/.well-known/caldav", ["Dentist", "Interview"]),
        ("/ann/", ["Dentist", "Interview"]),
        ("/ann/work/", ["Interview"]),
        ("/ann/home", ["Dentist"]),
    ],
)
def test_calendars_are_found_from_any_address(desk, cli, radicale, monkeypatch, path, expected):
    monkeypatch.setenv("DESKHAND_SECRET_WORK", PASSWORD)
    cli(
        "connect", "caldav", "--name", "work", "--url", f"{radicale.base_url}{path}", "--username", "ann"
    ).ok()
    assert (titles(desk), warnings(desk)) == (expected, "")


def test_changes_on_the_server_arrive_when_due(desk, radicale, system_keyring, clock):
    ok(connect(desk, radicale.base_url, kind="caldav", username="ann", secret=PASSWORD))
    weekly = ("DTSTART;TZID=Europe/Berlin:20270322T090000", "DURATION:PT1H", "RRULE:FREQ=WEEKLY;COUNT=2")
    radicale.put("/ann/work/c.ics", content=calendar(event("Call", *weekly))).raise_for_status()
    clock.advance(minutes=5)
    assert starts(desk, "2027-03-22", "2027-03-31") == ["2027-03-22 08:00", "2027-03-29 07:00"]
    radicale.delete("/ann/work/c.ics").raise_for_status()
    clock.advance(minutes=5)
    assert starts(desk, "2027-03-22", "2027-03-31") == []


def test_a_wrong_password_or_address_stores_nothing(desk, radicale, system_keyring):
    wrong = connect(desk, radicale.base_url, kind="caldav", username="ann", secret="wrong")
    assert "refused access" in refused(wrong, "unavailable")["message"]
    lost = connect(desk, f"{radicale.base_url}/ann/none/", kind="caldav", username="ann", secret=PASSWORD)
    refused(lost, "invalid_arguments")
    assert (ok(desk.call("list_integrations"))["connections"], system_keyring.kept) == ([], {})


def multistatus(href, properties):
    return (
        '<multistatus xmlns="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav"><response>'
        f"<href>{href}</href><propstat><prop>{properties}</prop></propstat></response></multistatus>"
    )


A_CALENDAR = multistatus("/dav/", "<resourcetype><c:calendar/></resourcetype>")


def test_a_root_that_is_a_website_leads_on_by_the_well_known_address(desk, server):
    def answer(request):
        if request.path == "/.well-known/caldav":
            request.reply(status=301, Location="/dav/")
        elif request.command == "REPORT":
            request.reply(
                multistatus("/dav/a.ics", f"<c:calendar-data>{calendar(DENTIST)}</c:calendar-data>"), 207
            )
        else:
            request.reply(A_CALENDAR, 207 if request.path == "/dav/" else 405)

    server.answer = answer
    ok(connect(desk, server.origin, kind="caldav"))
    assert titles(desk) == ["Dentist"]


def test_a_link_to_another_origin_gets_no_request(desk, server, other_server):
    server.serve(
        multistatus("/", f"<c:calendar-home-set><href>{other_server.url}</href></c:calendar-home-set>"), 207
    )
    error = refused(connect(desk, server.origin, kind="caldav", username="ann", secret="key"), "unavailable")
    assert (other_server.origin in error["message"], other_server.requests) == (True, [])


@pytest.mark.parametrize("body", ['<!DOCTYPE a [<!ENTITY b "c">]>' + A_CALENDAR, A_CALENDAR[:-9], "<html/>"])
def test_xml_that_is_broken_or_defines_entities_is_refused(desk, server, body):
    server.serve(body, 207)
    assert "CalDAV" in refused(connect(desk, server.url, kind="caldav"), "invalid_arguments")["message"]
