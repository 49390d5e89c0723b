"""python -m benchmarks [NAME…] runs every module here that has a `figures` function, or the named ones."""

import compileall
import pkgutil
import sys
from importlib import import_module

import benchmarks
import deskhand

# An installed peer comes compiled. A checkout does not, where Python is told to write no bytecode.
compileall.compile_dir(deskhand.__path__[0], quiet=1)

names = sys.argv[1:] or [
    each.name for each in pkgutil.iter_modules(benchmarks.__path__) if each.name[0] != "_"
]
print("| Measure | Median | Range | Target | Met | Behind it |\n|---|---|---|---|---|---|")
for name in names:
    for figure in getattr(import_module(f"benchmarks.{name}"), "figures", list)():
        bounds = (("≥", figure.at_least), ("≤", figure.at_most))
        target = ", ".join(f"{sign} {bound:g}{figure.unit}" for sign, bound in bounds if bound is not None)
        cells = (
            figure.name,
            f"{figure.median:.3g}{figure.unit}",
            f"{min(figure.rounds):.3g} to {max(figure.rounds):.3g}" if figure.rounds[1:] else "",
            target,
            target and ("yes" if figure.is_met else "**no**"),
            figure.note,
        )
        print(f"| {' | '.join(cells)} |", flush=True)
