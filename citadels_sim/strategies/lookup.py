"""The lookup of a strategy by a built-in name, a file, a mapping, a function or `BASE:key=value`."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from citadels_sim.engine.game import Game
from citadels_sim.engine.rules import check_game, descend
from citadels_sim.inputs import values
from citadels_sim.inputs.documents import Document, Place, Setting, split_spec
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.files import input_path, looks_like_a_file, read_bytes
from citadels_sim.inputs.names import find, spelling
from citadels_sim.inputs.snapshot import is_reading_a_saved_run
from citadels_sim.strategies.advisor import Advisor
from citadels_sim.strategies.agents import Agent, AgentPolicy, is_agent, name_of
from citadels_sim.strategies.ismcts import TreeSearch
from citadels_sim.strategies.network import policy as untrained
from citadels_sim.strategies.network.player import ENDING, LEARNED, LearnedPlayer, check_inputs, read_player
from citadels_sim.strategies.network.policy import NetworkPolicy
from citadels_sim.strategies.python.decorator import Declared, load_strategy
from citadels_sim.strategies.python.policy import PythonPolicy
from citadels_sim.strategies.scripts import DEFAULT, Parameter, Rule, Script, names_of, read_document
from citadels_sim.strategies.solver import Optimal

StrategySpec = str | os.PathLike[str] | Mapping[str, Any] | Declared | LearnedPlayer | Agent

RANDOM = Script("random", "Takes any legal option, each as likely as the next.", built_in="random")
OPTIMAL = Script(
    "optimal", "Plays the equilibrium that `solve` finds, in every round.", RANDOM, policy=Optimal()
)
SEARCH, ADVISOR, MASTER = "ismcts", "advisor", "master"
_ITERATIONS = Parameter(1000, 1, 1_000_000, is_budget=True)
_NO_SCRIPT = 'summary = "The same as random, since this game has no script of this name."'


def script_names(game: Game) -> list[str]:
    files = (game.folder / "strategies").glob("*.toml") if game.folder else ()
    return sorted({*game.scripts, *(path.stem for path in files)})


def built_in_names(game: Game) -> list[str]:
    others = [name for name in script_names(game) if name != DEFAULT]
    strongest = [
        *([OPTIMAL.label] if game.solver else []),
        *([MASTER, ADVISOR] if _master_file(game) else []),
    ]
    return [DEFAULT, *others, *strongest, SEARCH, RANDOM.label]


def _master_file(game: Game) -> Path | None:
    path = game.folder and game.folder / "strategies" / f"{MASTER}{ENDING}"
    return path if path and path.is_file() else None


def has_master(game: Game) -> bool:
    return _master_file(game) is not None


def learned_script(game: Game, player: LearnedPlayer, label: str) -> Script:
    check_game(game, Setting("game", player.game, Place(label)))
    return Script(label, player.summary, RANDOM, policy=NetworkPolicy(player, label))


def _from_player_file(game: Game, path: Path) -> Script:
    content = read_bytes(path)
    with error_context(path):
        player = read_player(content)
    return _saved_player(game, player, path.stem, str(path))


def _saved_player(game: Game, player: LearnedPlayer, label: str, place: str) -> Script:
    check_game(game, Setting("game", player.game, Place(place)))
    if not is_reading_a_saved_run():
        with error_context(place):
            check_inputs(player, game)
    return learned_script(game, player, label)


def has_default_script(game: Game) -> bool:
    """Return whether the game has a `balanced` script. If not, `balanced` plays at random."""
    return DEFAULT in script_names(game)


def best_script(game: Game) -> Script:
    """Return `expert` if the game has it, or else `balanced`, or else `random`."""
    names = built_in_names(game)
    return (
        read_script(game, "expert" if "expert" in names else DEFAULT) if has_default_script(game) else RANDOM
    )


def best_player(game: Game) -> Script:
    """Return `master` if the game has one, or else its best script."""
    return read_script(game, MASTER) if _master_file(game) else best_script(game)


def adapts(script: Script) -> bool:
    """Return whether its play follows from the rules in force, as a script's and a finished network's does not."""
    return any(isinstance(each.policy, untrained.Untrained | TreeSearch | Optimal) for each in script.lineage)


def read_fixed_script(game: Game, spec: object) -> Script:
    """Read a strategy for a verb that needs one particular player."""
    refuse_learners([script := read_script(game, spec)])
    return script


def refuse_learners(scripts: Iterable[Script]) -> None:
    if any(map(untrained.learners_in, scripts)):
        raise InputError(
            f"this needs one player, and {LEARNED} stands for several. Make one with `learn --save FILE.npz`."
        )


def read_script(game: Game, spec: object) -> Script:
    if isinstance(spec, Script):
        return spec
    if isinstance(spec, Declared):
        return _from_function(game, spec)
    if isinstance(spec, str) and (
        found := re.fullmatch(r"(.+\.py)(?:[:：]([^:：=]*))?([:：].*)?", spec.strip())
    ):
        script = read_script(game, load_strategy(input_path(found[1]), found[2], is_agent))
        return changed(game, script, split_spec(found[3] or "")[1])
    if callable(spec) and is_agent(spec):
        return Script(name_of(spec), "", RANDOM, policy=AgentPolicy(spec))
    if callable(spec):
        raise InputError(
            f'put @citadels_sim.strategy("{game.name}") above the function, to make it a strategy. '
            "Or make it an agent, which takes an observation and a mask."
        )
    return _read(game, spec, Path(), ())


def _from_function(game: Game, declared: Declared) -> Script:
    policy, parent = PythonPolicy(game, declared), read_script(game, declared.parent)
    return Script(declared.function.__name__, "", parent, parent.parameters, policy=policy)


def _read(game: Game, spec: object, folder: Path, trail: tuple[Path, ...]) -> Script:
    """Read any strategy but a Python one, which no script may bring in."""
    if isinstance(spec, LearnedPlayer):
        return _saved_player(game, spec, LEARNED, LEARNED)
    if isinstance(spec, Mapping):
        return _from_document(game, Document(spec, Place("--players")), "custom", trail)
    if not isinstance(spec, str | os.PathLike):
        raise InputError(f"a strategy is a name, a file or a mapping, not {values.shown(spec)}.")
    if re.search(r"\.py([:：]|$)", os.fspath(spec)):
        raise InputError("a script cannot use Python. A Python strategy can have a script as its `parent`.")
    base, changes = split_spec(spec, folder) if isinstance(spec, str) else (os.fspath(spec), {})
    if looks_like_a_file(base):
        path = input_path(base, folder)
        if path.suffix.lower() == ENDING:
            return changed(game, _from_player_file(game, path), changes)
        return changed(
            game, _from_document(game, Document.read(path), path.stem, descend(trail, path)), changes
        )
    names = built_in_names(game)
    name = spelling(
        base,
        dict.fromkeys([*names, LEARNED, ADVISOR]),
        "strategy",
        f"See `citadels-sim strategies {game.argument}`.",
    )
    if name == ADVISOR and name not in game.scripts:  # a game's own script may have this name, or the next
        key = find("rollout", changes)
        script = _advising(
            _read(game, changes.pop(key), folder, trail) if key else best_player(game), bool(key)
        )
    elif name not in names:
        script = untrained.untrained_script(RANDOM)
    elif name == SEARCH:
        key = find("rollout", changes)
        script = _searching(_read(game, changes.pop(key) if key else DEFAULT, folder, trail))
    elif name == MASTER and (master := _master_file(game)):
        script = replace(_from_player_file(game, master), built_in=MASTER)
    elif name in (RANDOM.label, OPTIMAL.label):
        script = RANDOM if name == RANDOM.label else OPTIMAL
    else:
        script = replace(_built_in(game, name, trail), built_in=name)
    return changed(game, script, changes)


def _built_in(game: Game, name: str, trail: tuple[Path, ...]) -> Script:
    path = (game.folder or Path(f"<{game.name}>")) / "strategies" / f"{name}.toml"
    if name not in game.scripts and name in script_names(game):
        document = Document.read(path, path.name)
    else:
        document = Document.parse(game.scripts.get(name, _NO_SCRIPT), path.name)
    if name == DEFAULT:  # every other script extends it, unless it says otherwise
        document = replace(document, content={"extends": RANDOM.label, **document.content})
    built_in_trail = tuple(each for each in trail if each.parent == path.parent.resolve())
    return _from_document(game, document, name, descend(built_in_trail, path))


def _from_document(game: Game, document: Document, label: str, trail: tuple[Path, ...]) -> Script:
    return read_document(game, document, label, lambda parent: _read(game, parent, document.folder, trail))


def _check_rollout(search: str, rollout: Script) -> None:
    if rollout.searches:
        raise InputError(f"the rollout of {search} cannot search too.")
    if "iterations" in rollout.parameters:
        raise InputError(f"the rollout of {search} cannot have a parameter of its own named iterations.")


def _advising(base: Script, is_named: bool) -> Script:
    _check_rollout(ADVISOR, base)
    refuse_learners([base])
    critic = next((each.policy for each in base.lineage if isinstance(each.policy, NetworkPolicy)), None)
    return Script(
        f"{ADVISOR}:rollout={base.label}" if is_named else ADVISOR,
        "Tries master's likeliest choices in rollouts, as `advise` does. The strongest, and very slow.",
        base,
        {**base.parameters, "iterations": _ITERATIONS},
        policy=Advisor(critic),
    )


def _searching(rollout: Script) -> Script:
    _check_rollout(SEARCH, rollout)
    return Script(
        SEARCH if rollout.label == DEFAULT else f"{SEARCH}:rollout={rollout.label}",
        "Searches: tries each option in many imagined games. Strong, and very slow.",
        rollout,
        {**rollout.parameters, "iterations": _ITERATIONS},
        policy=TreeSearch(),
    )


def changed(game: Game, script: Script, changes: Mapping[str, Any]) -> Script:
    """Return a child of the script with other parameters, or with priority lists to try first."""
    if not changes:
        return script
    parameters, rules, label = dict(script.parameters), {}, script.label
    for key, value in changes.items():
        name = spelling(key, [*parameters, *game.decisions], "parameter or decision")
        if name in parameters:
            parameters[name] = parameters[name].set_to(value, name)
            label += f":{name}={parameters[name].value:.12g}"
        else:
            names = names_of(value, name)
            label += f":{name}={'+'.join(each.casefold() for each in names)}"
            rules[name] = (Rule(Place(f"{name}={'+'.join(names)}"), names, Place("--players")),)
    return replace(
        script, label=label, parent=script, parameters=parameters, rules=rules, policy=None, built_in=None
    )
