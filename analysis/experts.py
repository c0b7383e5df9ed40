"""Make each game's `expert` script with `tune`, and check it against every other shipped script.

Usage: python analysis/experts.py [GAME …]
"""

import sys
from pathlib import Path

import citadels_sim as cs

# A mixed field, so that it cannot merely learn one opponent.
FIELDS = {
    "citadels": "balanced,rush,richard",
    "tower-of-doubt": "optimal",
    "bloody-inn": "killer,random,random",  # among good builders it learns to dig no graves of its own
    "gold-fortress": None,
}
GAMES_FOLDER = Path(cs.__file__).parent / "games"

for game in sys.argv[1:] or FIELDS:
    tuned = cs.tune(game, "balanced", against=FIELDS[game], budget=8e6, seed=1)
    print(tuned, end="\n\n")
    script = GAMES_FOLDER / game.replace("-", "_") / "strategies" / "expert.toml"
    script.write_text(f"# analysis/experts.py writes this file.\n{tuned.run['script']}", encoding="utf-8")

    names = cs.list_strategies(game).tables["strategies"].strategy
    rivals = len(tuned.run["players"]) - 1
    for rival in names[~names.isin(["expert", "master", "ismcts", "advisor"])] if rivals else ["balanced"]:
        result = cs.compare(
            game, strategies="balanced,expert", against=f"{rivals}x{rival}", games=5e4, seed=2
        )
        gain = result.tables["effects"].query("subject == 'challenger' and metric == 'win_rate'").iloc[0]
        print(
            f"{game}, against {rivals} × {rival}: {gain.estimate:+.4f} ({gain.low:+.4f} to {gain.high:+.4f})"
        )
