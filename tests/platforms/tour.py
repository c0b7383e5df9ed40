"""Use every verb once in the working folder, and write what each found in tour.json.

It needs only the package and its extra `rl`, so that it runs wherever they do. Its arguments name
further games for `master` to play.
"""

import contextlib
import io
import itertools
import json
import os
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path
from unittest.mock import patch

import citadels_sim as cs
from citadels_sim.verbs import VERBS

TOWER, GOLD = "tower-of-doubt", "gold-fortress"  # these two compile soonest, which matters under emulation
FEW = {"games": 400, "seed": 1}
STUDY = f"""
game = "{TOWER}"
seed = 1
[[step]]
name = "usual"
verb = "simulate"
games = 200
"""


def tables(result):
    return json.loads(result.to_json())["tables"]


def games_of(result):
    return result.decisions()[["index", "seat", "action", "final_score"]].to_csv(lineterminator=" ")


def in_the_shell(line, **variables):
    command = [sys.executable, "-m", "citadels_sim", *line.split()]
    return subprocess.run(command, capture_output=True, stdin=subprocess.PIPE, env=os.environ | variables)


@cs.strategy(TOWER, "place")
def leftmost(view):
    return view.options[0]


def played_by_hand():
    with patch("builtins.input", return_value="1"), contextlib.redirect_stdout(io.StringIO()) as told:
        cs.play(TOWER, "you,balanced", rules="standard:rounds_to_win=1", seed=1)
    return told.getvalue().split("\n\n")[:3]


def verbs():
    yield (
        "simulate",
        tables(cs.simulate(TOWER, "greedy,ismcts:iterations=20", **FEW, out="a run", records=True)),
    )
    yield "compare", tables(cs.compare(TOWER, [leftmost, "balanced"], rules=["standard", "vanished"], **FEW))
    yield "checkup", tables(cs.checkup(TOWER, **FEW))
    yield "sweep", tables(cs.sweep(TOWER, vary="rounds_to_win=1..3", **FEW))
    yield "tournament", tables(cs.tournament(TOWER, "balanced,greedy,random", **FEW))
    yield "cards", tables(cs.cards(GOLD, **FEW))
    yield "balance", tables(cs.balance(TOWER, goal="rounds=1..2", vary="rounds_to_win=1..3", **FEW))
    yield "priorities", tables(cs.priorities(TOWER, decision="look", budget=2000, **FEW))
    yield "tune", tables(cs.tune(TOWER, budget=20_000, **FEW))
    yield "solve", tables(cs.solve(TOWER))
    learned = cs.learn(TOWER, budget=3000, **FEW)
    yield "learn", [learned.player.digest, tables(learned)]
    yield "replay", cs.replay(TOWER, "2xmaster", seed=1, at=5, save="position.toml").events
    yield "advise", tables(cs.advise(TOWER, "position.toml", **FEW))
    yield "guide", tables(cs.guide(TOWER, budget=2000, **FEW))
    yield "play", played_by_hand()
    yield "new", cs.new("game", "leduc", "mine.py")[0].read_text("utf-8")


def the_rest():
    yield "resume", [tables(extended := cs.resume("a run", games=600)), extended.records().score.tolist()]
    Path("study.toml").write_text(STUDY, "utf-8")
    yield "run", tables((study := cs.run("study.toml")).steps["usual"])
    yield "report", [path.name for path in cs.report(study.folder)]
    yield "a game of one's own", tables(cs.simulate("mine.py", **FEW))
    many = cs.vector_env("mine.py", 8)
    many.reset(seed=1)
    yield "vector_env", many.step([1] * 8)[0].tolist()
    for game in (TOWER, GOLD, *sys.argv[1:]):
        players = "master" if game == GOLD else "2xmaster"
        yield f"master at {game}", games_of(cs.simulate(game, players, games=50, seed=1))


def check_the_shell():
    missing = in_the_shell("simulate")
    assert (missing.returncode, b"Traceback" in missing.stderr) == (2, False), missing.stderr
    line = f"compare {TOWER} --rules standard --rules standard:rounds_to_win=1 --games 400 --seed 1"
    redirected = in_the_shell(line, PYTHONIOENCODING="cp1252").stdout.decode("cp1252")
    assert " -" in redirected
    assert "?" not in redirected


def check_windows():
    before = Path("a run/seats.csv").read_bytes()
    with Path("a run/seats.csv").open():
        try:
            cs.resume("a run", games=800)
        except cs.InputError as error:
            problem = error.problem
    assert "open in another program" in problem
    assert Path("a run/seats.csv").read_bytes() == before
    with tempfile.TemporaryDirectory() as elsewhere:
        assert Path(elsewhere).drive != Path.cwd().drive
        (study,) = cs.new("study", "mine.py", Path(elsewhere) / "study.toml")
        assert Path("mine.py").absolute().as_posix() in study.read_text("utf-8")


if __name__ == "__main__":
    libraries = (f"{name} {version(name)}" for name in ("numba", "numpy", "pandas", "typer"))
    print(f"Python {sys.version.split()[0]} on {sys.platform}, with {', '.join(libraries)}", flush=True)
    found = {}
    for name, outcome in itertools.chain(verbs(), the_rest()):
        found[name] = outcome
        print(name, end=", ", flush=True)
    assert found.keys() >= VERBS.keys()
    check_the_shell()
    if sys.platform == "win32":
        check_windows()
    print("and the shell.")
    Path("tour.json").write_text(json.dumps(found), "utf-8")
