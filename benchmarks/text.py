"""Tidying against mdformat with its plugins, and the diff against diff-match-patch with no timeout.

Times are CPU time. The READMEs are the Markdown ones in the metadata of the installed packages, taken in
order of name until they make 100 KB; each round has other ones. They were used for profiling. The Markdown
files under `app/node_modules` were not: they are batched likewise, by path, and about a dozen batches are
taken at even steps. The other English is Python's own reference (`pydoc_data.topics`), read as Markdown; its
later copies, to reach 1 MB, have their letters rotated so that lines stay unique. No Chinese prose is
installed, so that text is made up: the 3,755 common characters of GB 2312, drawn by Zipf's law, in sentences
and paragraphs. An edit replaces, deletes or inserts 1 to 8 tokens, until about 5% are changed.
"""

import random
import re
import statistics
import time
import tracemalloc
from functools import partial
from importlib.metadata import distributions
from pathlib import Path
from pydoc_data.topics import topics
from string import ascii_lowercase

import mdformat
from diff_match_patch import diff_match_patch

from benchmarks.harness import Figure, compare
from deskhand.text import compute_diff, normalize_markdown

formatter = partial(mdformat.text, extensions=("gfm", "frontmatter", "footnote"))


def readmes():
    found = {
        each.name.lower(): each.metadata.json.get("description", "")
        for each in distributions()
        if "markdown" in each.metadata.get("Description-Content-Type", "") and each.name != "deskhand"
    }
    return list(in_batches(text for _, text in sorted(found.items())))


def held_out():
    """Nothing, if the front end's packages are not installed."""
    paths = sorted((Path(__file__).parents[1] / "app" / "node_modules").rglob("*.md"))
    texts = dict.fromkeys(path.read_text(encoding="utf-8", errors="replace") for path in paths)
    batches = list(in_batches(texts))
    return batches[:: max(1, len(batches) // 12)]


def in_batches(texts):
    """Of 100 KB or a little more."""
    batch = []
    for text in texts:
        batch.append(text)
        if sum(map(len, batch)) >= 100_000:
            yield batch
            batch = []


def english(size):
    paragraphs = dict.fromkeys("\n\n".join(topics.values()).split("\n\n"))
    # An underline of tildes or backticks would open a code block, and hide the rest from the rules.
    prose = re.sub(r"(?m)^ *[~`]{3,}.*$", "", "\n\n".join(paragraphs))
    turns = (str.maketrans(ascii_lowercase, ascii_lowercase[n:] + ascii_lowercase[:n]) for n in range(6))
    return "\n\n".join(map(prose.translate, turns))[:size]


def chinese(size):
    chance = random.Random(1)
    common = [bytes((0xB0 + n // 94, 0xA1 + n % 94)).decode("gb2312") for n in range(3_755)]
    drawn = chance.choices(common, [1 / (rank + 3) for rank in range(3_755)], k=size // 3)
    marks = chance.choices(["", "，", "。", "。\n\n"], [900, 60, 30, 10], k=len(drawn))
    return "".join(mark or character for mark, character in zip(marks, drawn, strict=True))


def edited(text):
    chance = random.Random(2)
    tokens = re.findall(r"[A-Za-z0-9]+|\s+|.", text)
    for start in sorted(chance.sample(range(len(tokens)), len(tokens) // 90), reverse=True):
        length = chance.randint(1, 8)
        removed, added = chance.choice([(length, length), (length, 0), (0, length)])
        source = chance.randrange(len(tokens) - 8)
        tokens[start : start + removed] = tokens[source : source + added]
    return "".join(tokens)


def timed(work, *arguments):
    def measure():
        start = time.process_time()
        work(*arguments)
        return time.process_time() - start

    return measure


def peak(name, work, *arguments):
    """Python's own allocations, which leave out the parser's."""
    tracemalloc.start()
    work(*arguments)
    megabytes = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    return Figure(name, [megabytes], at_most=300, unit=" MB")


def on_readmes(name, batches):
    def side(work):
        turns = [timed(lambda texts: list(map(work, texts)), batch) for batch in batches]
        work(batches[0][0])  # Loads what it needs.
        return lambda: statistics.median(measure() for measure in [turns.pop()] * 3)

    return compare(name, side(formatter), side(normalize_markdown), rounds=len(batches), at_least=20)


def figures():
    for name, batches in (("READMEs", readmes()), ("held-out Markdown", held_out())):
        if batches:
            yield on_readmes(f"mdformat over tidying, 100 KB of {name}, one by one", batches)
            yield on_readmes("The same, joined into one text", [["\n\n".join(batch)] for batch in batches])
    small, large = english(100_000), english(1_000_000)
    tidy = timed(normalize_markdown, small)
    yield compare(
        "mdformat over tidying, 100 KB of Python's reference", timed(formatter, small), tidy, at_least=15
    )
    drifted = f"#Pasted in\n\n• one\n• two\n\nA ** bold ** claim.\n\n{small}"
    sides = timed(formatter, drifted), timed(normalize_markdown, drifted)
    yield compare("The same, when the text needs repairs", *sides, at_least=15)
    yield compare("Tidying 1 MB over 100 KB", timed(normalize_markdown, large), tidy, at_most=30)
    yield peak("Python's memory, tidying 1 MB", normalize_markdown, large)
    rival = diff_match_patch()
    rival.Diff_Timeout = 0
    for language, write, target in (("English", english, 20), ("Chinese", chinese, 10)):
        small, large = ((text, edited(text)) for text in (write(100_000), write(1_000_000)))
        ours, theirs = timed(compute_diff, *small), timed(rival.diff_main, *small)
        yield compare(f"diff-match-patch over the diff, {language}", theirs, ours, rounds=3, at_least=target)
        yield compare(
            f"Diff of 1 MB over 100 KB, {language}", timed(compute_diff, *large), ours, rounds=3, at_most=30
        )
        yield peak(f"Python's memory, diff of 1 MB, {language}", compute_diff, *large)
