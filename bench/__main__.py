"""`python -m bench [NAME]...` runs `measure()` of every bench/speed_NAME.py, and fails if a target is missed."""

import importlib
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bench.harness import DATA

# These read the wall clock, and need an idle machine. The others count work or CPU time, so two run at once.
_ALONE = {"citations", "concurrency", "documents", "report", "workers"}


def main() -> int:
    known = sorted(path.stem.removeprefix("speed_") for path in Path(__file__).parent.glob("speed_*.py"))
    names = sys.argv[1:] or known
    if unknown := set(names) - set(known):
        sys.exit(f"Unknown measurement {', '.join(sorted(unknown))}. Choose from: {', '.join(known)}.")
    if not DATA.is_dir():
        sys.exit(f"The measurements read real data from {DATA}, which is absent.")
    if len(names) == 1:
        return _measure(names[0])
    started = time.perf_counter()
    with ThreadPoolExecutor(2) as pair:
        failed = list(filter(None, pair.map(_in_a_process, (name for name in names if name not in _ALONE))))
    failed += filter(None, (_in_a_process(name) for name in names if name in _ALONE))
    minutes = (time.perf_counter() - started) / 60
    print(f"All took {minutes:.1f} minutes. Missed or failed: {', '.join(failed) or 'none'}.")
    return int(bool(failed))


def _in_a_process(name: str) -> str | None:
    """Gives the name if it failed. The memory and threads that one measurement leaves would count for the next."""
    environment = os.environ | ({} if name in _ALONE else {"OMP_NUM_THREADS": "1"})
    done = subprocess.run([sys.executable, "-m", "bench", name], env=environment, capture_output=True, text=True)
    print(done.stdout + (done.stderr if done.returncode else ""), end="", flush=True)
    return name if done.returncode else None


def _measure(name: str) -> int:
    started = time.perf_counter()
    module, all_met = importlib.import_module(f"bench.speed_{name}"), True
    print(f"{name}: {module.__doc__}", flush=True)
    for figure in module.measure():
        print(figure, flush=True)
        all_met &= figure.met
    print(f"  It took {time.perf_counter() - started:.0f} s.")
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
