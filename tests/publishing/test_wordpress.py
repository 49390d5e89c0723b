"""Publishing to a real WordPress, and what its visitors see."""

import html
import json
import re

import pytest

from tests.publishing.support import Proxy, Request, answer, lose_answer, lose_request
from tests.support import ok, refused
from tests.support.images import png
from tests.support.wordpress import LOGIN_PASSWORD

ESSAY = """---
mood: calm  # keep
tags: [sea, R&D]
---
# Walk

The tide was **low**,
and the *mud* ==shone==.[^mud] %%ask Ana%% <!-- cut? --> See [[Notes/Tides|the tables]].

![Pier at <dawn>](pier.png)

## Gear
• Boots
• A flask

> Never turn
> your back.

```
[gallery]
https://example.org/alone
```

| Tide | Height |
|---|--:|
| Low | 0.4 |

<script>alert("boo")</script>

<details onclick="alert(1)"><summary>More</summary><a href="javascript:alert(2)">Later</a></details>

[^mud]: Mostly clay.
"""


def article(wordpress, url):
    page = wordpress.visit(url)
    assert page.status_code == 200
    return re.search(r'<div class="[^"]*entry-content.*?</main>', page.text, re.DOTALL)[0], page.text


@pytest.mark.parametrize("role", ["administrator", "author"])
def test_a_visitor_sees_the_essay_and_nothing_private(author, wordpress, role):
    ok(author.connect("wordpress", wordpress.url, wordpress.passwords[role], role))
    file = author.save(ESSAY)
    author.save(png(), "pier.png")

    sent = ok(author.publish(visibility="public"))

    body, page = article(wordpress, sent["url"])
    assert "The tide was <strong>low</strong>, and the <em>mud</em> <mark>shone</mark>." in body
    assert "See the tables." in body
    assert re.search(r"<ul>\s*<li>Boots</li>\s*<li>A flask</li>", body)
    assert "<p>Never turn your back.</p>" in body
    assert "<code>[gallery]\nhttps://example.org/alone</code>" in html.unescape(body)
    assert 'data-align="right">0.4</td>' in body
    assert '<li id="footnote-1">Mostly clay.' in body
    assert "<details><summary>More</summary><a>Later</a></details>" in body
    assert ">Pier at &lt;dawn&gt;</figcaption>" in body
    assert wordpress.visit(re.search(r'<img[^>]* src="([^"]+)"', body)[1]).content == png()
    assert "<h1" not in body
    for private in ("mood", "calm", "ask Ana", "cut?", "Notes/", "alert(", "deskhand"):
        assert private not in page
    post = wordpress.post
    assert (post["title"]["raw"], post["slug"]) == ("Walk", "walk")
    assert {tag["name"] for tag in wordpress.api("GET", "tags", post=post["id"])} == {"sea", "R&amp;D"}
    assert file.read_bytes() == ESSAY.encode()
    author.save(ESSAY.replace("Boots", "Waders"))
    ok(author.publish())
    assert "Waders" in article(wordpress, sent["url"])[0]


def test_a_post_is_private_until_made_public_and_again_when_unpublished(author, wordpress, blog):
    author.save("Low tide.")
    assert wordpress.visit(ok(author.publish())["url"]).status_code == 404
    wordpress.api("POST", f"posts/{wordpress.post['id']}", {"date_gmt": "2020-01-01T00:00:00"})

    url = ok(author.publish(visibility="public"))["url"]
    assert "Low tide." in article(wordpress, url)[0]
    assert not wordpress.post["date_gmt"].startswith("2020")

    assert ok(author.unpublish())["visibility"] == "private"
    assert wordpress.visit(url).status_code == 404
    assert author.preview()["visibility"] == "private"


def test_an_embed_is_found_anywhere_and_its_number_is_a_width(author, wordpress, blog):
    author.save("![[pier.png]]\n\n![[pier.png|300]]")
    author.save(png(), "attachments/pier.png")
    ok(author.publish())
    [media], content = wordpress.media(), wordpress.post["content"]["raw"]
    assert content.count(f'/{media["source_url"].rpartition("/")[2]}"') == 2
    assert content.count('width="300"') == 1
    assert "figcaption" not in content


def test_an_image_is_found_from_the_drafts_own_folder(author, wordpress, blog):
    author.save("![Pier](Media/pier.png)", "trips/walk.md")
    assert "Media/pier.png is missing" in refused(author.ask(draft="trips/walk.md"), "conflict")["message"]
    author.save(png(), "trips/Media/pier.png")
    ok(author.publish(draft="trips/walk.md"))
    [media] = wordpress.media()
    assert (media["alt_text"], media["caption"]["raw"]) == ("Pier", "Pier")


def test_spaces_and_chinese_in_an_images_name_are_no_obstacle(author, wordpress, blog):
    author.save("![](low%20tide.png)\n\n![](<low tide.png>)\n\n![码头](码头.jpg)")
    author.save(png(), "low tide.png")
    author.save(png(9), "码头.jpg")
    ok(author.publish())
    assert [each["mime_type"] for each in wordpress.media()] == ["image/png"] * 2
    assert wordpress.post["content"]["raw"].count("/wp-content/uploads/") == 3


def test_an_image_deleted_from_the_library_is_uploaded_again(author, wordpress, blog):
    author.save("Low ![Pier](pier.png)")
    author.save(png(), "pier.png")
    ok(author.publish())
    wordpress.api("DELETE", f"media/{wordpress.media()[0]['id']}", force="true")
    author.save("High ![Pier](pier.png)")
    ok(author.publish())
    [media] = wordpress.media()
    assert f"wp-image-{media['id']}" in wordpress.post["content"]["raw"]


def test_tags_added_on_the_site_stay_until_the_drafts_own_change(author, wordpress, blog):
    author.save("Low tide.")
    ok(author.publish())
    tag = wordpress.api("POST", "tags", {"name": "added there"})["id"]
    wordpress.api("POST", f"posts/{wordpress.post['id']}", {"tags": [tag]})
    author.save("High tide.")
    ok(author.publish())
    assert wordpress.post["tags"] == [tag]
    author.save("---\ntags: harbour\n---\nHigh tide.")
    ok(author.publish())
    assert [each["name"] for each in wordpress.api("GET", "tags", post=wordpress.post["id"])] == ["harbour"]


def test_a_link_to_another_draft_leads_to_its_post_once_that_is_public(author, wordpress, blog):
    author.save("Tables.", "Tides.md")
    author.save("See [[Tides]] and [this](Tides.md).")
    ok(author.publish(draft="Tides"))
    assert "Tides" in author.preview()["cannot_show"][0]
    url = ok(author.publish(draft="Tides", visibility="public"))["url"]
    body = article(wordpress, ok(author.publish(visibility="public"))["url"])[0]
    assert body.count(f'href="{url}"') == 2


@pytest.mark.parametrize(
    ("method", "change", "shown"),
    [
        ("POST", {"body": {"content": "Edited there."}}, "Edited there"),
        ("POST", {"body": {"title": "Retitled"}}, "Retitled"),
        ("POST", {"body": {"status": "publish"}}, "made public there"),
        ("DELETE", {}, "in the trash there"),
        ("DELETE", {"force": "true"}, "deleted there"),
    ],
)
def test_a_change_on_the_site_is_shown_before_it_is_overwritten(
    author, wordpress, blog, method, change, shown
):
    author.save("Low tide.")
    ok(author.publish())
    wordpress.api(method, f"posts/{wordpress.post['id']}", **change)
    author.save("High tide.")
    blog.mend()

    refused(author.publish(), "stale")
    assert not blog.writes
    assert shown in json.dumps(preview := author.preview())

    ok(author.publish())
    post = wordpress.post
    assert "High tide." in post["content"]["raw"]
    assert post["status"] == {"public": "publish", "private": "private"}[preview["visibility"]]
    assert author.preview()["action"] == "none"


def test_a_yes_to_one_edit_on_the_site_does_not_cover_the_next(author, wordpress, blog):
    author.save("Low tide.")
    ok(author.publish())
    for text in ("One edit.", "Another."):
        wordpress.api("POST", f"posts/{wordpress.post['id']}", {"content": text})
        refused(author.publish(), "stale")
    assert wordpress.post["content"]["raw"] == "Another."


def test_unpublishing_neither_hides_an_edit_nor_empties_the_sites_trash(author, wordpress, blog):
    author.save("Low tide.")
    ok(author.publish(visibility="public"))
    route = f"posts/{wordpress.post['id']}"
    wordpress.api("POST", route, {"content": "Edited there."})
    ok(author.unpublish())
    refused(author.publish(), "stale")
    wordpress.api("DELETE", route)
    assert "trash" in ok(author.unpublish())["summary"]
    assert wordpress.post["status"] == "trash"


def test_a_create_whose_answer_was_lost_is_found(author, wordpress, blog):
    author.save("Low tide.")
    blog.on(Request.is_create, lose_answer)
    ok(author.publish(visibility="public"))
    assert (wordpress.post["status"], wordpress.post["slug"]) == ("publish", "walk")


@pytest.mark.parametrize("fault", [lose_answer, lose_request])
def test_a_create_that_cannot_be_found_at_once_is_looked_for_next_time(author, wordpress, blog, fault):
    author.save("Low tide.")
    blog.on(Request.is_create, fault)
    blog.on(lambda request: "slug=" in request.path, answer(503), times=3)
    refused(author.publish(), "outcome_unknown")
    assert author.published() == [{"to": "blog", "state": "outcome_unknown"}]
    author.save("High tide.")
    assert "An earlier send" in author.preview()["notices"][0]
    ok(author.publish())
    assert "High tide." in wordpress.post["content"]["raw"]


@pytest.mark.parametrize(("status", "code"), [(301, "unavailable"), (200, "outcome_unknown")])
def test_a_redirected_create_never_takes_over_another_post(author, wordpress, blog, status, code):
    old = wordpress.api("POST", "posts", {"title": "old", "slug": "old", "status": "publish"})
    author.save("Low tide.")
    blog.on(Request.is_create, answer(status, json.dumps([old]), Location="/?rest_route=/wp/v2/posts"))
    blog.on(lambda request: "/wp/v2/posts" in request.path, answer(200, json.dumps([old])))
    assert "site's address" in refused(author.publish(), code)["message"]
    blog.mend()
    ok(author.publish())
    assert sorted(post["title"]["raw"] for post in wordpress.posts()) == ["Walk", "old"]


def test_any_address_on_the_site_leads_to_the_same_post(author, wordpress):
    pages = ("/2024/05/walk/", "", "/", "/wp-admin/edit.php")
    for ending in (*pages, "/wp-json/wp/v2/posts", "/index.php?rest_route=/"):
        ok(author.connect("wordpress", wordpress.url + ending, wordpress.passwords["author"], "author"))
        author.save(f"Sent by way of {ending}")
        ok(author.publish())
    assert "rest_route" in wordpress.post["content"]["raw"]


@pytest.mark.parametrize(
    ("home", "kept"),
    [("{}/notes", "/notes/"), ("{}/not", "/notes/walk/"), ("http:", "/notes/walk/"), ("", "/notes/walk/")],
)
def test_a_site_in_a_subfolder_is_known_by_its_front_page(author, wordpress, home, kept):
    with Proxy(wordpress.url) as proxy:
        proxy.on(lambda _: True, answer(200, f'{{"id": 1, "home": "{home.format(proxy.url)}"}}'), times=3)
        ok(author.connect("wordpress", f"{proxy.url}/notes/walk", "any application password", "author"))
    author.save("Low tide.")
    assert author.preview()["destination"] == f"blog (WordPress at {proxy.url}{kept})"


@pytest.mark.parametrize("root", ["/index.php/wp-json/", "/wp-json/", "/advertised/"])
def test_the_api_is_found_wherever_it_is(author, wordpress, root):
    def serve(request, forward):
        if request.path.startswith(f"{root}wp/v2/users/me"):
            return 200, {}, b'{"id": 1}'
        link = f'<{proxy.url}/advertised/>; rel="https://api.w.org/"'
        return 200, {"Link": link} if root == "/advertised/" else {}, b"<html>Front page</html>"

    with Proxy(wordpress.url) as proxy:
        proxy.on(lambda _: True, serve, times=9)
        ok(author.connect("wordpress", proxy.url, "any application password", "author"))


def test_each_reason_for_not_connecting_has_its_own_message(author, wordpress):
    def reason(url, password, user="author"):
        return refused(author.connect("wordpress", url, password, user), "unavailable")["message"]

    assert "refused the user name or the application password" in reason(wordpress.url, LOGIN_PASSWORD)
    assert "may not write posts" in reason(wordpress.url, wordpress.passwords["subscriber"], "subscriber")
    with Proxy(wordpress.url) as proxy:
        proxy.on(lambda _: True, answer(404, "Nothing here"), times=7)
        assert "API was not found" in reason(proxy.url, wordpress.passwords["author"])
        proxy.on(lambda request: "authentication" in request.path, answer(200, '{"authentication": []}'))
        assert "turned off" in reason(proxy.url, LOGIN_PASSWORD)
    assert "cannot be reached" in reason(proxy.url, wordpress.passwords["author"])
    assert ok(author.desk.call("list_integrations"))["connections"] == []


def test_a_contributor_can_send_privately_and_is_told_why_not_publicly(author, wordpress):
    connected = author.connect("wordpress", wordpress.url, wordpress.passwords["contributor"], "contributor")
    assert "may not make a post public or upload images" in connected["summary"]
    author.save("Low tide.")
    ok(author.publish())
    assert (
        "may not make a post public" in refused(author.publish(visibility="public"), "unavailable")["message"]
    )
    assert wordpress.post["status"] == "draft"
    assert author.published()[0]["visibility"] == "private"


@pytest.mark.parametrize(
    ("fault", "code", "words", "tries"),
    [
        (answer(413), "too_large", "too large", 1),
        (answer(429), "unavailable", "too fast", 3),
        (answer(503), "unavailable", "down", 1),
        (answer(500, '{"code": "rest_upload_sideload_error"}'), "unavailable", "would not take", 1),
        (answer(400, '{"code": "rest_upload_limited_space"}'), "unavailable", "space", 1),
        (answer(403, "Blocked by the host"), "unavailable", "firewall", 1),
    ],
)
def test_a_failed_upload_is_named_in_plain_words(author, wordpress, blog, fault, code, words, tries):
    author.save("![Pier](pier.png)")
    author.save(png(), "pier.png")
    blog.on(Request.is_upload, fault, times=9)
    message = refused(author.publish(), code)["message"]
    assert message.startswith("pier.png was not uploaded.")
    assert words in message
    assert len(blog.writes) == tries
    assert author.published() == []


def test_a_post_made_some_other_way_can_be_taken_over(author, wordpress, blog):
    existing = wordpress.api(
        "POST", "posts", {"title": "Walk", "content": "Typed there.", "status": "publish"}
    )
    author.save("Low tide.")
    refused(author.ask("resolve_publication", post=f"{blog.url}/walk/"), "invalid_arguments")
    ok(
        author.ask(
            "resolve_publication", post=f"{blog.url}/wp-admin/post.php?post={existing['id']}&action=edit"
        )
    )
    preview = author.preview()
    assert (preview["overwrites"], "changed" in preview) == (["Walk Typed there."], False)
    assert preview["summary"].endswith("This replaces all that the post holds.")
    assert ok(author.publish())["visibility"] == "public"
    assert "Low tide." in wordpress.post["content"]["raw"]
    author.save("Other.", "Other.md")
    refused(author.ask("resolve_publication", "Other", post=str(existing["id"])), "conflict")


def test_a_mistyped_id_is_refused_and_the_drafts_own_post_is_kept(author, wordpress, blog):
    author.save("Low tide.")
    url = ok(author.publish())["url"]
    error = refused(author.ask("resolve_publication", post="987654"), "not_found")
    assert "has no post with the id 987654" in error["message"]
    assert author.published()[0]["url"] == url


def test_the_post_that_is_taken_over_is_named_and_a_later_edit_is_still_shown(author, wordpress, blog):
    other = wordpress.api("POST", "posts", {"title": "Rope & tar", "content": "Typed there."})
    author.save("Low tide.")
    assert "“Rope & tar”" in ok(author.ask("resolve_publication", post=str(other["id"])))["summary"]
    wordpress.api("POST", f"posts/{other['id']}", {"content": "Typed later."})
    assert "last sent" not in refused(author.publish(), "stale")["message"]
    assert "Typed later." in author.preview()["overwrites"][0]


def test_a_private_posts_images_are_neither_listed_nor_to_be_guessed(author, wordpress):
    def listed():
        return wordpress.visit("/?rest_route=/wp/v2/media").json()

    ok(author.connect("wordpress", wordpress.url, wordpress.passwords["author"], "author"))
    for number, text in enumerate(["![Pier](pier.png)", "Again ![Pier](pier.png)"]):
        author.save(text)
        author.save(png(number + 1), "pier.png")
        ok(author.publish())
        assert listed() == []
    assert [bool(re.search(r"/pier-\w{24}\.png", each["source_url"])) for each in wordpress.media()] == [
        True
    ] * 2
    for each in wordpress.media():
        assert wordpress.visit(f"/?attachment_id={each['id']}").status_code == 404
    body = article(wordpress, ok(author.publish(visibility="public"))["url"])[0]
    assert wordpress.visit(re.search(r'<img[^>]* src="([^"]+)"', body)[1]).content == png(2)
    assert len(listed()) == 2


def test_an_image_is_not_listed_when_its_private_post_could_not_be_made(author, wordpress, blog):
    author.save("![Pier](pier.png)")
    author.save(png(), "pier.png")
    blog.on(Request.is_create, answer(403))
    refused(author.publish(), "unavailable")
    assert wordpress.visit("/?rest_route=/wp/v2/media").json() == []
    ok(author.publish())
    assert [each["post"] for each in wordpress.media()] == [wordpress.post["id"]]


@pytest.mark.parametrize(("chosen", "expected"), [(None, "harbour"), ("by-hand", "by-hand")])
def test_a_working_title_does_not_go_public_in_the_address(author, wordpress, blog, chosen, expected):
    def publish(title, visibility):
        author.save(f"---\ntitle: {title}\n---\nLow tide.")
        ok(author.publish(draft="Walk.md", visibility=visibility))

    publish("Rant about Bo", "private")
    if chosen:
        wordpress.api("POST", f"posts/{wordpress.post['id']}", {"slug": chosen})
    publish("Harbour", "public")
    assert wordpress.post["slug"] == expected
    publish("Quay", "private")
    assert wordpress.post["slug"] == expected


def without_authorization(request, forward):
    request.headers.pop("Authorization", None)
    return forward()


def test_a_host_that_strips_the_authorization_header_is_named(author, wordpress):
    with Proxy(wordpress.url) as proxy:
        proxy.on(lambda _: True, without_authorization, times=20)
        connected = author.connect("wordpress", proxy.url, wordpress.passwords["author"], "author")
    assert "takes the Authorization header off" in refused(connected, "unavailable")["message"]
    wrong = author.connect("wordpress", wordpress.url, LOGIN_PASSWORD, "author")
    assert "Authorization" not in refused(wrong, "unavailable")["message"]


@pytest.mark.parametrize(
    "block",
    [
        answer(401, '{"code": "rest_user_cannot_view"}'),
        answer(403, '{"code": "rest_forbidden"}'),
        answer(403, "Blocked"),
        answer(404, '{"code": "rest_no_route"}'),
        answer(302, Location="/"),
        answer(500, "No"),
    ],
)
def test_a_site_that_hides_its_users_can_be_published_to(author, wordpress, block):
    def connect(role, password=None):
        return author.connect("wordpress", proxy.url, password or wordpress.passwords[role], role)

    with Proxy(wordpress.url) as proxy:
        proxy.on(lambda request: "/wp/v2/users" in request.path, block, times=20)
        assert "refused the user name" in refused(connect("author", LOGIN_PASSWORD), "unavailable")["message"]
        assert "may not write posts" in refused(connect("subscriber"), "unavailable")["message"]
        ok(connect("author"))
        author.save("Low tide.")
        ok(author.publish(visibility="public"))
    assert wordpress.post["status"] == "publish"
