"""The same undo by other means: each of the agent's edits is reversed on its file, the newest first."""

import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from diff_match_patch import diff_match_patch

from benchmarks.histories.changes import apply
from benchmarks.histories.generator import History
from benchmarks.histories.world import AGENT


def fuzzy_patch(now: str, after: str, before: str) -> str:
    patcher = diff_match_patch()
    return patcher.patch_apply(patcher.patch_make(after, before), now)[0]


def merge_file(now: str, after: str, before: str) -> str:
    """In a conflict the present text stays."""
    with tempfile.TemporaryDirectory() as scratch:
        files = [Path(scratch) / name for name in ("now", "after", "before")]
        for file, text in zip(files, (now, after, before), strict=True):
            file.write_bytes(text.encode())
        command = ["git", "merge-file", "--stdout", "--ours", *files]
        return subprocess.run(command, capture_output=True, check=True).stdout.decode()


PEERS = {"diff-match-patch": fuzzy_patch, "git merge-file": merge_file}


def undo_with(peer: Callable[[str, str, str], str], history: History) -> dict[str, str]:
    texts, edits = dict(history.start), []
    for step in history.steps:
        for name, changes in step.changes.items():
            before = texts.get(name, "")
            texts[name] = apply(before, changes)
            if step.by == AGENT:
                edits.append((name, texts[name], before))
    for name, after, before in reversed(edits):
        texts[name] = peer(texts[name], after, before)
    return texts
