"""Images in and out over HTTP."""

from pathlib import Path

import httpx2
import pytest

from tests.support import ok
from tests.support.images import PNG


@pytest.fixture
def person(server):
    with httpx2.Client(base_url=server.address, timeout=30, trust_env=False) as client:
        link = server.link(single_use=True).partition("#link=")[2]
        token = client.post("/api/session", json={"link": link}).json()["token"]
        client.headers["authorization"] = f"Bearer {token}"
        yield client


@pytest.fixture
def folder(desk):
    """That of the draft Trip, which is inside the drafts folder."""
    ok(desk.call("create_draft", {"title": "Trip", "text": "Private."}))
    ok(desk.call("update_draft", {"draft": "Trip", "path": "essays/Trip.md"}))
    return Path(desk.call("get_settings")["drafts_folder"], "essays")


def add(person, name, content=PNG, draft="Trip"):
    return person.post("/api/images", params={"draft": draft, "name": name}, content=content)


def get(person, source, **more):
    return person.get("/api/images", params={"draft": "Trip", "source": source, **more})


def test_an_image_is_kept_once_beside_its_draft_and_replaces_no_file(person, folder):
    link = add(person, "海边 (1).jpeg").json()["link"]
    assert link.startswith("images/海边-1-")
    assert link.endswith(".png")
    assert add(person, "海边 (1).jpeg").json()["link"] == link

    (folder / link).write_bytes(PNG + b"cropped")
    second = add(person, "海边 (1).jpeg").json()["link"]
    assert [get(person, each).content for each in (link, second)] == [PNG + b"cropped", PNG]
    assert get(person, Path(link).name, wiki=True).headers["content-type"] == "image/png"


def test_a_name_cannot_choose_the_place(person, folder):
    for name in ("../../up.png", "C:\\up.png", ".hidden", "", "长" * 200):
        assert (folder / add(person, name).json()["link"]).parent == folder / "images"


def test_what_is_no_image_or_has_no_draft_is_refused_and_not_stored(person, folder):
    answers = [add(person, "a.png", b"<html>"), add(person, "a.png", b""), add(person, "a.png", draft="None")]
    assert [each.json()["error"]["code"] for each in answers] == [*["invalid_arguments"] * 2, "not_found"]
    assert [each.name for each in folder.iterdir()] == ["Trip.md"]


def test_only_images_inside_the_drafts_folder_are_given_out(person, folder, tmp_path):
    outside = tmp_path / "outside.png"
    outside.write_bytes(PNG)
    (folder / "linked.png").symlink_to(outside)
    for source in ("Trip.md", "../../../outside.png", str(outside), "linked.png", ".", "", "x" * 1_000):
        assert get(person, source).status_code == 404, source


def test_an_image_past_the_limit_is_neither_stored_nor_given_out(person, folder):
    too_large = PNG.ljust(50 * 2**20 + 1, b"\0")
    assert add(person, "pier.png", too_large).json()["error"]["details"]["limit"] == 50 * 2**20
    assert not (folder / "images").exists()
    (folder / "pier.png").write_bytes(too_large)
    assert get(person, "pier.png").status_code == 413
