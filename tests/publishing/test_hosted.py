"""Publishing from a hosted server: real workers on PostgreSQL, reached only over HTTP."""

import pytest

from tests.support import ok, refused
from tests.support.images import png
from tests.support.mowen import MowenDouble


class Member:
    """Someone with an account, whose draft Walk shows an uploaded image."""

    def __init__(self, cluster):
        self._cluster, self._session = cluster, cluster.person().session
        ok(self.call("create_draft", title="Walk", text="We walked.\n"))
        link = self._post("/api/images?draft=Walk&name=pier.png", content=png())["link"]
        ok(self.call("edit_draft", draft="Walk", edits=[{"append": f"![The pier]({link})"}]))

    def call(self, tool, /, **arguments):
        return self._cluster.call(self._session, tool, arguments)

    def send(self, tool, /, secret=None, **arguments):
        approval_id = refused(self.call(tool, **arguments), "approval_required")["details"]["approval_id"]
        result = ok(self._post(f"/api/approvals/{approval_id}/approve", json={"secret": secret}))
        assert ok(self.call("get_approval", approval_id=approval_id))["state"] == "done"
        return result

    def _post(self, path, **options):
        return self._cluster.request("POST", path, self._session, **options).json()


@pytest.fixture
def member(cluster):
    return Member(cluster)


def test_a_post_goes_to_wordpress_with_its_image_and_comes_down_again(member, wordpress):
    site = {"kind": "wordpress", "name": "blog", "url": wordpress.url, "username": "author"}
    member.send("connect_integration", wordpress.passwords["author"], **site)

    url = member.send("publish_draft", draft="Walk", visibility="public")["url"]

    [image] = wordpress.media()
    assert wordpress.visit(image["source_url"]).content == png()
    assert image["source_url"] in wordpress.visit(url).text
    member.send("unpublish_draft", draft="Walk")
    assert wordpress.visit(url).status_code == 404


def test_a_note_goes_to_mowen_with_its_image(member):
    with MowenDouble() as mowen:
        member.send("connect_integration", mowen.key, kind="mowen", name="mowen", url=mowen.url)
        member.send("publish_draft", draft="Walk")
    assert mowen.note.lines == ["Walk", "We walked.", "[image: The pier]"]
    assert [each.content for each in mowen.files.values()] == [png()]
