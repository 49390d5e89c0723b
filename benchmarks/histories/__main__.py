"""Play generated histories, and print how many of each kind end exactly right."""

import argparse
from collections import Counter, defaultdict
from fnmatch import fnmatch

from benchmarks.histories.describing import describe
from benchmarks.histories.generator import KINDS, generate
from benchmarks.histories.peers import PEERS, undo_with
from benchmarks.histories.running import run
from benchmarks.histories.scoring import FAULTS, WRONG, is_right


def seed_range(text: str) -> range:
    first, _, last = text.partition("-")
    return range(int(first), int(last or first) + 1)


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.histories", description=__doc__)
    parser.add_argument("--seeds", type=seed_range, default="0-11", help="N or FIRST-LAST (default: 0-11)")
    parser.add_argument("--kind", nargs="+", default=["*"], help=f"names or patterns, of: {' '.join(KINDS)}")
    parser.add_argument("--failures", action="store_true", help="print each history that has a fault")
    parser.add_argument("--peers", action="store_true", help=f"also undo with {' and '.join(PEERS)}")
    options = parser.parse_args()
    kinds = [kind for kind in KINDS if any(fnmatch(kind, pattern) for pattern in options.kind)]
    if not kinds or not options.seeds:
        parser.error("no history has this kind and these seeds")
    peers = PEERS if options.peers else {}

    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for result in run(generate(kind, seed) for kind in kinds for seed in options.seeds):
        history = result.history
        right = [name for name, peer in peers.items() if is_right(history, undo_with(peer, history))]
        for row in (history.kind, history.way, history.language, "all"):
            counts[row].update(["histories", *result.faults, *right])
        if result.faults and options.failures:
            print(describe(history, result.played, result.faults), end="\n\n", flush=True)

    columns = ["histories", "   right", *FAULTS, *peers]
    print(f"{'':26}", *columns, sep="  ")
    for row in [*kinds, *sorted(counts.keys() - {*kinds, "all"}), "all"]:
        count, total = counts[row], counts[row]["histories"]
        cells = [total, f"{1 - count[WRONG] / total:.1%}", *(count[fault] or "." for fault in FAULTS)]
        cells += [f"{count[name] / total:.1%}" for name in peers]
        print(
            f"{row:26}",
            *(f"{cell:>{len(name)}}" for cell, name in zip(cells, columns, strict=True)),
            sep="  ",
        )
    return any(counts["all"][fault] for fault in FAULTS)


raise SystemExit(main())
