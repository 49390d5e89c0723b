"""Calendars and sites are reached through the person's proxy, unless they are on this machine."""

import pytest

from tests.integrations.support import connect, titles
from tests.support import ok, refused

FEED = "https://feeds.calendar.test/private.ics"


@pytest.mark.parametrize(
    ("variable", "scheme"),
    [("https_proxy", "http://"), ("HTTPS_PROXY", ""), ("all_proxy", "socks5://"), ("ALL_PROXY", "socks://")],
)
def test_another_machine_is_reached_through_the_proxy(
    desk, tunnel, secure_server, monkeypatch, variable, scheme
):
    monkeypatch.setenv("http_proxy", "odd://unused")
    monkeypatch.setenv(variable, scheme + tunnel.address)
    ok(connect(desk, FEED))
    assert (titles(desk), tunnel.asked_for) == (["Dentist"], ["feeds.calendar.test"])


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "127.1"])
@pytest.mark.parametrize(("variable", "scheme"), [("http_proxy", "http"), ("all_proxy", "socks5")])
def test_this_machine_is_reached_directly(desk, tunnel, server, monkeypatch, host, variable, scheme):
    monkeypatch.setenv(variable, f"{scheme}://{tunnel.address}")
    ok(connect(desk, server.url.replace("127.0.0.1", host)))
    assert tunnel.asked_for == []


def test_no_proxy_is_kept_to(desk, tunnel, monkeypatch):
    monkeypatch.setenv("https_proxy", tunnel.address)
    monkeypatch.setenv("no_proxy", ".calendar.test")
    assert "proxy" not in refused(connect(desk, FEED), "unavailable")["message"]
    assert tunnel.asked_for == []


def test_a_failing_proxy_is_named_without_its_password_and_is_not_gone_around(desk, tunnel, monkeypatch):
    def failure(scheme):
        monkeypatch.setenv("https_proxy", f"{scheme}://ann:planted@{tunnel.address}")
        message = refused(connect(desk, FEED), "unavailable")["message"]
        assert "planted" not in message
        return message

    assert "The proxy for https://feeds.calendar.test refused" in failure("http")
    assert "an address that cannot be used" in failure("socks4")
    tunnel.stop()
    assert "The proxy for https://feeds.calendar.test cannot be reached" in failure("http")


def test_a_bad_certificate_is_not_blamed_on_the_proxy(desk, tunnel, secure_server, monkeypatch):
    monkeypatch.setenv("https_proxy", tunnel.address)
    connected = connect(desk, "https://other.test/a.ics")
    assert "The certificate of https://other.test" in refused(connected, "unavailable")["message"]
