"""Save small runs of every kind with one release, for the tests of every later one.

Run it once for each release, with that release first on the path:

    HOME=/home/ann python tests/stored/make_archive.py

It writes `VERSION.tar.xz` beside itself. An archive is never written again. The runs below are those of the newest
archive, so a release that drops an argument must edit them first.
"""

import json
import os
import shutil
import tarfile
import tempfile
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import citadels_sim as cs
from citadels_sim import kit
from citadels_sim.runner.progress import ProgressDisplay

ROOT = Path(__file__).parents[2]
TOWER, PAIR = "tower-of-doubt", "balanced,greedy"
SEVEN_CHANGES = (
    "vanished:peek_vanished=true:rounds_to_win=2:twos_win=false"
    ":equal_sums=draw:starter=trailer:level_starter=keep"
)
BOTS = """import citadels_sim as cs

@cs.strategy("tower-of-doubt", "place")
def first(view):
    return view.options[0] if view.chance(0.3) else None
"""
STUDY = """game = "tower-of-doubt"
seed = 1
defaults.games = 400
step = [
    { verb = "simulate", players = "sub/mine.toml,greedy" },
    { verb = "compare", players = "balanced,greedy", rules = ["standard", "vanished"] },
    { verb = "tournament", strategies = "balanced,greedy,random" },
    { verb = "replay", index = 3 },
    { verb = "sweep", vary = "rounds_to_win=1..2" },
]
[[finding]]
text = "Seat 0 wins {first}."
figures.first = { step = "simulate", metric = "win_rate", seat = 0, above = 0.1 }
"""
FILES = {
    "sub/mine.toml": 'extends = "base.toml"\n[params]\ntrust = -2',
    "sub/base.toml": "[params]\ncuriosity = 0",
    "~/mine.toml": 'extends = "random"',
    "~/house.toml": "rounds_to_win = 2",
    "bots.py": BOTS,
    "study.toml": STUDY,
    "deck.csv": "name,colour,cost,in deck\nLibrary,purple,6,1\n"
    + "".join(f"Hut {n},red,{n % 5 + 1},3\n" for n in range(30)),
    "mill.csv": "name,colour,cost,copies,effect\nMill,purple,3,4,build if is_red: gain 1\n",
    "pick.toml": (ROOT / "tests/positions/format-1/citadels-pick.toml").read_text(),
    "round.toml": (ROOT / "tests/positions/format-1/tower-of-doubt.toml").read_text(),
    "kuhn.py": (ROOT / "docs/adding-a-game.md").read_text().split('title="kuhn.py"\n')[1].split("```")[0],
    "tribute.py": (ROOT / "tests/kit/tribute.py").read_text(),
}


def cell(text):
    names = {"__name__": "__main__"}
    exec(compile(text, "<ipython-input-1>", "exec"), names)
    return names


def runs():
    for game, players, rules in [
        ("citadels", "rush,expert,2xbalanced", ["first-edition", "edition-2016"]),
        ("bloody-inn", "killer,expert,balanced", [None, {"name": "same"}]),
        ("gold-fortress", "balanced", [None, {"name": "same"}]),
        (TOWER, PAIR, ["standard", "vanished"]),
    ]:
        table = {"game": game, "players": players}
        yield f"simulate-{game}", cs.simulate, table | {"records": True}
        yield f"compare-{game}", cs.compare, table | {"rules": [each or {} for each in rules]}
        if game != TOWER:
            yield f"cards-{game}", cs.cards, table | {"games": 60}
    pair = {"game": TOWER, "players": PAIR}
    two = pair | {"rules": ["standard", "standard:twos_win=false:rounds_to_win=2"]}
    yield "precision", cs.simulate, pair | {"precision": 0.02, "games": None}
    yield "attribute", cs.compare, two | {"attribute": True}
    yield "sampled-attribute", cs.compare, pair | {"rules": ["standard", SEVEN_CHANGES], "attribute": True}
    yield "adapt", cs.compare, two | {"players": "balanced,random", "adapt": True, "budget": 1}
    yield "strategies", cs.compare, {"game": TOWER, "strategies": PAIR, "against": "random"}
    yield "sweep", cs.sweep, pair | {"vary": "rounds_to_win=1..3"}
    yield "tournament", cs.tournament, {"game": TOWER, "strategies": "balanced,greedy,random"}
    yield "tune", cs.tune, {"game": TOWER, "against": "greedy", "budget": 3000}
    picks = {"decision": "pick", "options": "king+thief+merchant+warlord", "budget": 4000}
    yield "priorities", cs.priorities, {"game": "citadels", "against": "random", **picks}
    yield "search", cs.simulate, {"game": TOWER, "players": "ismcts:iterations=20,greedy", "games": 40}
    yield "script", cs.simulate, {"game": TOWER, "players": "sub/mine.toml,greedy"}
    yield "home", cs.simulate, {"game": TOWER, "players": "~/mine.toml,greedy", "rules": "~/house.toml"}
    yield "misread-cards", cs.simulate, {"game": "citadels", "players": 2, "cards": "deck.csv"}
    yield "from-a-save", cs.simulate, {"game": "gold-fortress", "from_": "turn.save"}
    yield "python-file", cs.simulate, {"game": TOWER, "players": "bots.py:first,greedy"}
    yield "python-cell", cs.simulate, {"game": TOWER, "players": [cell(BOTS)["first"], "greedy"]}
    yield "game-file", cs.simulate, {"game": "kuhn.py", "players": "balanced,random"}
    yield "registered-game", cs.simulate, {"game": "kuhn", "players": "balanced,random"}
    thrift = {"game": "tribute.py", "rules": "thrift", "games": 40}
    yield "lowest-wins", cs.simulate, thrift | {"players": "ismcts:iterations=20,balanced"}
    yield from runs_with_effects_and_positions()
    yield from runs_that_learn()
    yield from runs_that_name_no_players()


def runs_with_effects_and_positions():
    four = {"game": "citadels", "players": "4xbalanced"}
    effects = ["standard", "standard:add=mill.csv", "standard:merchant.effect=turn: gain 1"]
    yield "effects", cs.compare, four | {"rules": effects}
    yield "idle-change", cs.compare, four | {"rules": ["standard", "standard:map_room.cost=2"]}
    yield "recoloured", cs.simulate, four | {"rules": "edition-2016:tavern.colour=purple"}
    yield "prices", cs.cards, four | {"rules": effects[1], "only": "mill", "costs": "2..4"}
    yield "from-a-position", cs.simulate, {"game": TOWER, "players": "2xmaster", "from_": "round.toml"}
    yield "advise", cs.advise, {"game": "citadels", "position": "pick.toml", "players": "balanced"}
    goal = {"goal": "rounds=2..3", "vary": "rounds_to_win=1..4", "budget": 4000}
    yield "balance", cs.balance, {"game": TOWER, "players": PAIR, **goal}


def runs_that_learn():
    two = {"game": TOWER, "rules": ["standard", "standard:twos_win=false"]}
    yield "learned", cs.compare, two | {"players": "learned:budget=2000:runs=2"}
    yield "usual-learned", cs.simulate, {"game": "kuhn.py", "players": "learned,random"}
    yield "levels", cs.compare, two | {"players": "learned:budget=2000:runs=2", "skill_levels": True}
    yield "learn", cs.learn, {"game": TOWER, "budget": 4000}
    yield "player-file", cs.simulate, {"game": "kuhn.py", "players": "kuhn.npz,random"}
    yield "guide", cs.guide, {"game": TOWER, "budget": 4000}


def runs_that_name_no_players():
    tower, changed = {"game": TOWER}, "standard:twos_win=false"
    yield "unnamed-simulate", cs.simulate, {"game": "citadels"}
    yield "unnamed-number", cs.simulate, {"game": "bloody-inn", "players": 3}
    yield "unnamed-compare", cs.compare, tower | {"rules": ["standard", changed]}
    yield "unnamed-strategies", cs.compare, tower | {"strategies": PAIR}
    yield "unnamed-sweep", cs.sweep, tower | {"vary": "rounds_to_win=1..2"}
    yield "unnamed-cards", cs.cards, {"game": "citadels", "only": "thief+church"}
    yield "unnamed-tournament", cs.tournament, tower
    yield "unnamed-tune", cs.tune, tower | {"budget": 3000}
    picks = {"decision": "pick", "options": "king+thief+merchant", "budget": 4000}
    yield "unnamed-priorities", cs.priorities, {"game": "citadels", **picks}
    yield (
        "unnamed-balance",
        cs.balance,
        tower | {"goal": "rounds=2..3", "vary": "rounds_to_win=1..4", "budget": 4000},
    )
    yield "unnamed-advise", cs.advise, tower | {"position": "round.toml", "rules": changed}
    yield "unnamed-game-file", cs.simulate, {"game": "kuhn.py"}


def stop_after(games, verb, /, **arguments):
    def press(progress, done, of):
        if done >= games:
            raise KeyboardInterrupt

    with patch.object(ProgressDisplay, "playing", press), suppress(cs.Interrupted):
        verb(**arguments, workers=1)
        raise AssertionError("the run was not stopped")


def save_everything():
    for name, text in FILES.items():
        Path(name).expanduser().parent.mkdir(parents=True, exist_ok=True)
        Path(name).expanduser().write_text(text)
    cs.replay("gold-fortress", seed=1, save="turn.save", at=3)
    cs.learn("kuhn.py", budget=4000, games=100, seed=1, save="kuhn.npz")
    kit.register(cell(FILES["kuhn.py"])["GAME"])
    for name, verb, own in runs():
        arguments = {"games": 300, "seed": 1, **own}
        print(name, flush=True)
        result = verb(**arguments, out=f"whole/{name}")
        stop_after(5, verb, **arguments, out=f"half/{name}")
        if verb in (cs.simulate, cs.compare):
            played = json.loads(cs.replay(f"whole/{name}", index=7).to_json())
            scores = result.records().score.tolist()
            Path(f"games/{name}.json").parent.mkdir(exist_ok=True)
            Path(f"games/{name}.json").write_text(json.dumps({"replay": played, "scores": scores}))
    cs.load("whole/registered-game").save("copied/registered-game")
    cs.solve(TOWER, gap=0.05, out="whole/solve")
    cs.run("study.toml", out="whole/study")
    stop_after(500, cs.run, study="study.toml", out="half/study")
    for picture in Path().glob("*/*/plot.png"):
        picture.unlink()


def anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


if __name__ == "__main__":
    target, folder = Path(__file__).absolute().with_name(f"{cs.__version__}.tar.xz"), tempfile.mkdtemp()
    os.chdir(folder)
    save_everything()
    with tarfile.open(target, "x:xz", preset=9) as archive:
        for name in ("whole", "half", "copied", "games", "kuhn.py"):
            archive.add(name, filter=anonymous)
    shutil.rmtree(folder)
