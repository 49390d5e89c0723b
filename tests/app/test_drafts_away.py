from playwright.sync_api import expect

from tests.support import ok
from tests.support.browser import visit


def test_the_list_follows_a_file_that_goes_and_returns(page, desk, tmp_path):
    ok(desk.call("create_draft", {"title": "Ferry", "text": "The ferry left at dawn."}))
    visit(page, "drafts")
    link = page.get_by_role("link", name="Ferry")
    expect(link).to_be_visible()
    file, away = desk.path / "drafts/Ferry.md", tmp_path / "Ferry.md"
    for old, new, count in ((file, away, 0), (away, file, 1)):
        old.rename(new)
        ok(desk.call("find_drafts"))
        expect(link).to_have_count(count)
