"""`python -m tools.benchmarks [NAME …]` prints each figure beside its ceiling, and fails if one is over."""

import sys
from importlib import import_module
from pkgutil import iter_modules

from tools import benchmarks

MODULES = [
    import_module(f"tools.benchmarks.{each.name}")
    for each in iter_modules(benchmarks.__path__)
    if each.name != "__main__"
]
ALL = {each.__name__: each for module in MODULES for each in getattr(module, "BENCHMARKS", [])}

if not set(sys.argv[1:]) <= set(ALL):
    sys.exit(f"choose from: {' '.join(ALL)}")
misses = 0
for name in sys.argv[1:] or ALL:
    for what, value, unit, ceiling in ALL[name]():
        is_over = ceiling is not None and value > ceiling
        misses += is_over
        verdict = "" if ceiling is None else f"{'OVER' if is_over else 'within'} {ceiling:.3g}"
        print(f"{what:<72}{value:>8.2f} {unit:<12}{verdict}", flush=True)
sys.exit(1 if misses else 0)
