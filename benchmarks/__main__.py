"""Run every benchmark, or those that are named, and write their tables into docs/performance.md."""

import re
import sys
from importlib import import_module
from pathlib import Path

from citadels_sim.runner.batches import available_cores

PAGE = Path(__file__).parents[1] / "docs" / "performance.md"
NAMES = (
    "peers",
    "tabletop",
    "games",
    "scaling",
    "starting",
    "strategies",
    "learning",
    "strength",
    "adapting",
    "answering",
    "designing",
    "pricing",
    "checkups",
    "advising",
    "verbs",
    "saving",
    "cluster",
)


def main(names):
    print(f"{available_cores()} cores. Nothing else should be running.")
    for name in names:
        module = import_module(f"{__package__}.{name}")
        headings = getattr(module, "HEADINGS", ("measure", "figure"))
        table = "\n".join(
            f"| {' | '.join(row)} |" for row in [headings, ["---"] * len(headings), *module.rows()]
        )
        print(f"\n{table}", flush=True)
        block = f"<!-- benchmark: {name} -->\n\n{table}\n\n<!-- end -->"
        pattern = f"<!-- benchmark: {name} -->.*?<!-- end -->"
        PAGE.write_text(re.sub(pattern, block, PAGE.read_text("utf-8"), flags=re.S), "utf-8")


if __name__ == "__main__":  # Dask's workers import this file too
    main(sys.argv[1:] or NAMES)
