"""The scene of `make demo`, run as a user runs it."""

import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"


def shown_lines(out):
    return [line.removeprefix("  |").strip() for line in out.splitlines() if line.startswith("  |")]


def test_undo_follows_the_words_and_redo_brings_them_back(tmp_path):
    command = [sys.executable, EXAMPLES / "undo_scene.py", tmp_path]
    out = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    mixed, rest = out.split("$ deskhand undo --actor claude")
    report, undone = rest.split("Claude's work is gone")

    original = (EXAMPLES / "undo_scene_chapter.md").read_text(encoding="utf-8")
    blocks = original.replace("was calm", "lay like hammered tin").strip().split("\n\n")
    title, quay, crossing, mother, other_side = blocks[0], blocks[1:5], blocks[5:8], blocks[8], blocks[9:]
    lines = shown_lines(undone)
    end = lines.index("# Cuttings")
    chapter, cuttings = (
        [block.replace("\n", " ") for block in "\n".join(part).split("\n\n")]
        for part in (lines[:end], lines[end:])
    )
    assert chapter == [title, *other_side, *quay, *crossing]
    assert cuttings == ["# Cuttings", mother]
    assert max(map(len, lines)) <= 72

    assert sum(line.startswith("Kept") for line in report.splitlines()) == 1
    assert "The sea lay like hammered tin" in " ".join(report.split())

    files = [
        (tmp_path / "drafts" / name).read_text(encoding="utf-8") for name in ("chapter.md", "cuttings.md")
    ]
    assert "".join(files).splitlines() == shown_lines(mixed)
    assert "indictment" in files[1]
