"""What changed between Citadels' first edition and Arclight's of 2006? Usage: editions.py FOLDER"""

import sys
from pathlib import Path

import citadels_sim as cs

folder = Path(sys.argv[1])
result = cs.compare(
    "citadels",
    "balanced,rush,builder,aggressive",
    rules=["first-edition", "arclight-2006"],
    games=1e6,
    seed=1,
)
result.plot().savefig(folder / "editions.png", dpi=90)
(folder / "editions.md").write_text(
    "# Citadels: the first edition and Arclight's of 2006\n\n"
    "`make reports` writes this page, with `analysis/editions.py`.\n\n"
    f"![The change in each figure](editions.png)\n\n```text\n{result}\n```\n",
    encoding="utf-8",
)
