"""python -m benchmarks [NAME…] runs every module here that has a `figures` function, or the named ones."""

import pkgutil
import sys
from importlib import import_module

import benchmarks

names = sys.argv[1:] or [
    each.name for each in pkgutil.iter_modules(benchmarks.__path__) if each.name[0] != "_"
]
print("| Measure | Median | Range | Target | Met | Behind it |\n|---|---|---|---|---|---|")
for name in names:
    for figure in getattr(import_module(f"benchmarks.{name}"), "figures", list)():
        target = f"≤ {figure.at_most:g}" if figure.at_most is not None else f"≥ {figure.at_least:g}"
        cells = (
            figure.name,
            f"{figure.median:.3g}{figure.unit}",
            f"{min(figure.rounds):.3g} to {max(figure.rounds):.3g}",
            target + figure.unit,
            "yes" if figure.is_met else "**no**",
            figure.note,
        )
        print(f"| {' | '.join(cells)} |", flush=True)
