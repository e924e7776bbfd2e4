"""`python -m bench [NAME]...` runs `measure()` of every bench/speed_NAME.py, and fails if a target is missed."""

import importlib
import subprocess
import sys
from pathlib import Path

from bench.harness import DATA


def main() -> int:
    known = sorted(path.stem.removeprefix("speed_") for path in Path(__file__).parent.glob("speed_*.py"))
    names = sys.argv[1:] or known
    if unknown := set(names) - set(known):
        sys.exit(f"Unknown measurement {', '.join(sorted(unknown))}. Choose from: {', '.join(known)}.")
    if not DATA.is_dir():
        sys.exit(f"The measurements read real data from {DATA}, which is absent.")
    if len(names) > 1:
        # A process for each, since the memory and threads that one leaves behind would count for the next.
        statuses = [subprocess.call([sys.executable, "-m", "bench", name]) for name in names]
        return int(any(statuses))
    module, all_met = importlib.import_module(f"bench.speed_{names[0]}"), True
    print(f"{names[0]}: {module.__doc__}", flush=True)
    for figure in module.measure():
        print(figure, flush=True)
        all_met &= figure.met
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
