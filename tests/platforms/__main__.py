"""Take the tour on each platform, or on those that are named, and compare what it finds with what Linux finds."""

import json
import math
import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.platforms.setups import ROOT, SETUPS, here

FOLDER = ROOT / ".platforms"
LARGE_GAMES = ["bloody-inn", "citadels"]


def tour(setup):
    print(f"\n{setup.__name__}", flush=True)
    python, variables = setup(FOLDER / setup.__name__)
    shutil.rmtree(work := FOLDER / f"{setup.__name__}-tour", ignore_errors=True)
    work.mkdir(parents=True)
    variables = {
        "CITADELS_SIM_CACHE": str(FOLDER / "compiled"),
        **os.environ,
        "PYTHONPATH": str(ROOT),
        **variables,
    }
    command = [*python, Path(__file__).with_name("tour.py"), *LARGE_GAMES]
    pipes = {
        "stdin": subprocess.PIPE,
        "stdout": subprocess.PIPE,
        "stderr": subprocess.STDOUT,
    }  # Wine needs them
    with subprocess.Popen(command, cwd=work, env=variables, **pipes) as process:
        while chunk := process.stdout.read1():
            print(chunk.decode(errors="replace"), end="", flush=True)
    return None if process.returncode else json.loads((work / "tour.json").read_text("utf-8"))


def differences(mine, linuxs, place):
    """Whole numbers and text must be equal. An interval may differ in its last digits, as libraries round them."""
    if isinstance(mine, dict) and isinstance(linuxs, dict) and mine.keys() == linuxs.keys():
        for key in mine:
            yield from differences(mine[key], linuxs[key], f"{place}/{key}")
    elif isinstance(mine, list) and isinstance(linuxs, list) and len(mine) == len(linuxs):
        for number, pair in enumerate(zip(mine, linuxs, strict=True)):
            yield from differences(*pair, f"{place}/{number}")
    elif isinstance(mine, float) and isinstance(linuxs, float):
        if not math.isclose(mine, linuxs, rel_tol=1e-7, abs_tol=1e-9):
            yield f"{place}: {mine}, and on Linux {linuxs}"
    elif mine != linuxs:
        yield f"{place}: {mine!s:.80}, and on Linux {linuxs!s:.80}"


def main(names):
    if unknown := set(names) - SETUPS.keys():
        sys.exit(f"The platforms are {', '.join(SETUPS)}, and not {', '.join(unknown)}.")
    expected, failed = tour(here) or sys.exit(1), []
    for name in names:
        found = tour(SETUPS[name])
        problems = list(differences(found, expected, name)) if found else ["The tour failed."]
        print(*problems[:20] or ["Everything is as on Linux."], sep="\n")
        failed += [name] * bool(problems)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main(sys.argv[1:] or list(SETUPS))
