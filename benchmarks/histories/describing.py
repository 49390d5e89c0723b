"""A failed history, short enough to read."""

import re
from difflib import SequenceMatcher

from benchmarks.histories.changes import apply
from benchmarks.histories.generator import History
from benchmarks.histories.playing import Played
from benchmarks.histories.scoring import REDO, WRAPPING, nearest_outcome, unwrapped

MAX_CHANGES = 4
_CONTEXT = 30
_TOKEN = re.compile(r"[A-Za-z]+ ?|.", re.DOTALL)


def describe(history: History, played: Played | str, faults: list[str]) -> str:
    """`played` is the error's message, if there was one."""
    lines = [f"{history.kind} {history.seed} ({history.language}, {history.way}): {', '.join(faults)}"]
    texts = dict(history.start)
    for number, step in enumerate(history.steps, 1):
        for name, changes in step.changes.items():
            text = texts.get(name, "")
            lines.append(f"  {number}. {step.name} in {name}")
            shown = [each for each in changes if (text[each.start : each.end] + each.text).strip("> \r\n")]
            if not step.name.endswith(("wrap", "quotes", "endings")):
                lines += [f"       {_marked(text, *change)}" for change in (shown or changes)[:MAX_CHANGES]]
            texts[name] = apply(text, changes)
    if isinstance(played, str):
        return "\n".join([*lines, f"  {played}"])
    outcome = nearest_outcome(history, played.undone)
    for draft in outcome.drafts:
        pairs = {"undo": (draft.text, played.undone.get(draft.name, ""))}
        if REDO in faults:
            pairs["redo"] = (history.end[draft.name], played.redone.get(draft.name, ""))
        for what, pair in pairs.items():
            expected, got = pair if WRAPPING in faults else (unwrapped(draft, each) for each in pair)
            if expected != got:
                lines += [f"  {what} in {draft.name}, as [-expected-]{{+got+}}", *_differences(expected, got)]
    lines += [f"  must be kept: {_short(kept[0].text)}" for kept in outcome.kept]
    lines += [
        f"  kept: {_short(each.get('passage') or '(no passage)')} | {each['reason']}" for each in played.kept
    ]
    return "\n".join(lines)


def _differences(expected: str, got: str) -> list[str]:
    old, new = _TOKEN.findall(expected), _TOKEN.findall(got)
    lines = []
    for group in SequenceMatcher(None, old, new, autojunk=False).get_grouped_opcodes(4):
        changed = [each for each in group if each[0] != "equal"]
        start, end = (len("".join(old[:at])) for at in (changed[0][1], changed[-1][2]))
        lines.append(f"       {_marked(expected, start, end, ''.join(new[changed[0][3] : changed[-1][4]]))}")
    return lines


def _marked(text: str, start: int, end: int, new: str) -> str:
    removed = f"[-{_short(text[start:end])}-]" if end > start else ""
    added = f"{{+{_short(new)}+}}" if new else ""
    before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
    return _short(before) + removed + added + _short(after)


def _short(text: str) -> str:
    text = text.replace("\r", "␍").replace("\n\n", "¶").replace("\n", "↵")
    return text if len(text) <= 170 else f"{text[:100]} … {text[-60:]}"
