"""Whatever is moved, every link leads to the same file, and undo restores every byte."""

import posixpath
import random
import re
from urllib.parse import quote, unquote

import pytest

from tests.support import ok
from tests.support.agent_folders import files_in

FOLDERS = ["", "a", "b", "a/b", "b/c d", "章"]
NAMES = ["One", "one two", "Two", "v1.2", "Zoë (old)", "一"]
SETTINGS = [
    None,
    {},
    {"newLinkFormat": "relative"},
    {"newLinkFormat": "absolute"},
    {"useMarkdownLinks": True},
]
LINK = re.compile(r"^(\d+): !?(?:\[\[([^#|]*)[^\]]*?\]\]|\[x\]\((?:<([^#>]*)|([^#\s]*?)(?:#Part)?\)$))", re.M)


def follow(files, settings, source, name, *, is_wiki):
    """The rules, in code that the desk does not share. `None` if the link is broken or doubtful."""
    name = name if name.endswith((".md", ".png")) else f"{name}.md"
    beside = posixpath.normpath(posixpath.join(posixpath.dirname(source), name))
    stated = settings or {}
    if name.startswith(("./", "../")):
        places = [beside]
    elif stated.get("newLinkFormat") == "relative" or not (is_wiki or stated):
        places = [beside, name]
    else:
        places = [name]
    named = [path for path in files if path.endswith(f"/{name}") and (is_wiki or settings is not None)]
    return next((path for path in places if path in files), named[0] if len(named) == 1 else None)


def random_link(rng, files, settings, source, target):
    relative = posixpath.relpath(f"/{target}", f"/{posixpath.dirname(source)}")
    is_wiki = rng.random() < 0.5
    names = [posixpath.basename(target), target, relative, f"./{relative}"]
    name = rng.choice(
        [each for each in names if follow(files, settings, source, each, is_wiki=is_wiki) == target]
    )
    embed, fragment = "!" * target.endswith(".png"), rng.choice(["", "#Part"])
    if is_wiki:
        return f"{embed}[[{name.removesuffix('.md')}{fragment}|x]]"
    return f"{embed}[x]({rng.choice([f'<{name}{fragment}>', quote(name) + fragment])})"


def random_vault(rng, settings):
    """Each file begins with its number, and each link has that of its target before it."""
    paths = [posixpath.join(folder, name) for folder in FOLDERS for name in NAMES]
    files = [f"{each}.md" for each in rng.sample(paths, 10)] + [
        f"{each}.png" for each in rng.sample(paths, 4)
    ]
    return {
        path: f"file {at}\n\n"
        + "".join(
            f"{files.index(target)}: {random_link(rng, files, settings, path, target)}\n"
            for target in (rng.sample(files, 5) if path.endswith(".md") else ())
        )
        for at, path in enumerate(files)
    }


def assert_links_hold(folder, settings):
    files = {path: text.encode("latin-1").decode() for path, text in files_in(folder).items()}
    links = [(source, *found) for source, text in files.items() for found in LINK.findall(text)]
    assert len(links) == 50
    for source, number, wiki, bracketed, bare in links:
        target = follow(files, settings, source, wiki or unquote(bracketed or bare), is_wiki=bool(wiki))
        assert target, (source, wiki or bracketed or bare, sorted(files))
        assert files[target].startswith(f"file {number}\n")


def random_call(rng, paths):
    folders = sorted({posixpath.dirname(path) for path in paths} - {""})
    chance = rng.random()
    if chance < 0.3:
        to = posixpath.join(rng.choice(FOLDERS), rng.choice(["a", "b", "e", "f g"]))
        return "move_folder", {"folder": rng.choice(folders or ["a"]), "to": to}
    if chance < 0.4:
        return "create_draft", {"title": rng.choice(NAMES), "text": "New."}
    path = posixpath.join(rng.choice(FOLDERS), rng.choice(NAMES))
    return "update_draft", {"draft": rng.choice(paths), "path": f"{path}.md"}


@pytest.mark.parametrize("seed", range(10))
def test_random_moves(claude, folder, vault, monkeypatch, seed):
    if seed % 4 > 1:  # Folders then count as large, and move in parts.
        monkeypatch.setattr("deskhand.writing.links.carrying_out.DRAFTS_AT_ONCE", 1)
        monkeypatch.setattr("deskhand.writing.links.carrying_out.TEXTS_AT_ONCE", 4)
        monkeypatch.setattr("deskhand.writing.folder_tools._MANY_DRAFTS", 1)
    rng, settings = random.Random(seed), SETTINGS[seed % len(SETTINGS)]
    vault(random_vault(rng, settings), settings)
    assert_links_hold(folder, settings)
    history = []
    while len(history) < 8:
        before = files_in(folder)
        result = claude(*random_call(rng, sorted(path for path in before if path.endswith(".md"))))
        assert result.get("error", {}).get("code") in (None, "conflict", "invalid_arguments"), result
        if "change_id" in result:
            history.append((result["change_id"], before))
        assert_links_hold(folder, settings)

    if seed % 2:
        last = files_in(folder)
        ok(claude("undo_changes", {"change_ids": [change for change, _ in history]}))
        assert files_in(folder) == history[0][1]
        ok(claude("redo_changes", {}))
        assert files_in(folder) == last
        ok(claude("undo_changes", {}))
    else:
        for change, before in reversed(history):
            ok(claude("undo_changes", {"change_ids": [change]}))
            assert files_in(folder) == before
    assert files_in(folder) == history[0][1]
