"""What the desk says of a draft's posts."""

import pytest

from tests.support import ok
from tests.support.images import png


def has_changed(author):
    [post] = author.published()
    return post["changed_since_publishing"]


@pytest.mark.parametrize("text", ["![Pier](pier.png)", "![[pier.png]]"])
def test_other_bytes_in_an_image_are_a_change(author, service, text):
    author.save(text)
    author.save(png(1), "pier.png")
    ok(author.publish())
    assert not has_changed(author)
    author.save(png(2), "pier.png")
    assert has_changed(author)
    ok(author.publish())
    assert not has_changed(author)
    image = author.save(png(1), "pier.png")
    assert has_changed(author)
    image.unlink()
    assert has_changed(author)


def test_a_link_that_would_now_lead_to_a_post_is_a_change(author, mowen_service):
    author.save("Tables.", "Tides.md")
    author.save("See [[Tides]].")
    ok(author.publish())
    ok(author.publish(draft="Tides", visibility="public"))
    assert has_changed(author)


def test_a_post_is_listed_under_the_name_that_its_site_now_has(author, service, desk):
    author.save("Low tide.")
    ok(author.publish(visibility="public"))
    ok(desk.call("disconnect_integration", {"name": "blog"}))
    ok(author.connect(service.kind, service.proxy.url, service.key, service.username, name="notes"))
    assert [(each["to"], each["visibility"]) for each in author.published()] == [("notes", "public")]
