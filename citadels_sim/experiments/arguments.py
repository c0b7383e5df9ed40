"""The arguments that the verbs share. All are checked before anything is compiled or played."""

import os
import re
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from pathlib import Path

from citadels_sim.engine.game import Game
from citadels_sim.engine.rulesets import RulesSpec, read_rules
from citadels_sim.experiments.saves import read_from
from citadels_sim.inputs import values
from citadels_sim.inputs.errors import InputError, blaming
from citadels_sim.inputs.files import user_path
from citadels_sim.inputs.names import look_up, narrow, spelling
from citadels_sim.reporting.files import check_folder
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.threads import available_cores
from citadels_sim.strategies.model import DEFAULT, Script
from citadels_sim.strategies.scripts import StrategySpec, read_script

Players = int | StrategySpec | Sequence[StrategySpec] | None
PathLike = str | os.PathLike[str]

DEFAULT_GAMES = 100_000
MAX_GAMES = 10**12
_MAX_WORKERS = 1024


def read_plan(
    game: Game,
    rules: Sequence[RulesSpec | None],
    players: Players,
    cards: PathLike | None,
    seed: object,
    seating: object,
    games: object = 1,
    from_: PathLike | None = None,
) -> Plan:
    scripts = _read_players(game, players)
    rulesets = [read_rules(game, each, cards) for each in rules]
    labels = _numbered([ruleset.label for ruleset in rulesets])
    save = None if from_ is None else read_from(game, from_)
    with blaming("--rules"):
        variants = [Variant(label, each, scripts, save) for label, each in zip(labels, rulesets, strict=True)]
    return Plan(variants, _read_seed(seed), _read_seating(seating), _read_games(games))


def _read_players(game: Game, players: Players) -> list[Script]:
    with blaming("--players"):
        groups = _groups(game.usual_players if players is None else players)
        seats, allowed = sum(number for number, _ in groups), game.player_counts
        if seats not in allowed:
            span = f"{allowed[0]} to {allowed[-1]}" if len(allowed) > 1 else allowed[0]
            hint = f" List every player, as in {game.usual_players}x{DEFAULT}." if seats == 1 else ""
            raise InputError(
                f"{game.title} is for {span} player{'s' * (allowed[-1] > 1)}, not {seats}.{hint}"
            )
        scripts = _told_apart([read_script(game, spec) for _, spec in groups])
        return [script for script, (number, _) in zip(scripts, groups, strict=True) for _ in range(number)]


def _groups(players: object) -> list[tuple[int, object]]:
    """How many there are of each listed strategy."""
    if isinstance(players, Integral) or (
        isinstance(players, str) and re.fullmatch(r"-?\d{1,9}", narrow(players))
    ):
        return [(int(players), DEFAULT)]
    if isinstance(players, str):
        return [_group(item.strip()) for item in re.split("[,，、]", players)]
    if isinstance(players, Sequence):
        return [_group(item) for item in players]
    return [_group(players)]


def _group(spec: object) -> tuple[int, object]:
    if spec == "":
        raise InputError("a name is missing from the list.")
    if isinstance(spec, str) and (found := re.fullmatch(r"(\d{1,9})\s*[xX×ｘＸ]\s*(.+)", spec)):
        return (1, spec) if os.path.isfile(spec) else (int(found[1]), found[2])  # noqa: PTH113  (it never raises)
    return 1, spec


def _told_apart(scripts: list[Script]) -> list[Script]:
    """Players who share a label are counted as one strategy, so different scripts must not share one."""
    distinct = [script for place, script in enumerate(scripts) if script not in scripts[:place]]
    labels = _numbered([script.label for script in distinct])
    return [replace(script, label=labels[distinct.index(script)]) for script in scripts]


def _numbered(labels: Sequence[str]) -> list[str]:
    """The labels, with a number after each repeat."""
    distinct: list[str] = []
    for label in labels:
        candidates = (label if number == 1 else f"{label} ({number})" for number in range(1, len(labels) + 2))
        distinct.append(next(each for each in candidates if each not in distinct))
    return distinct


def _read_games(games: object) -> int:
    with blaming("--games"):
        return values.whole_number(games, "the number of games", 1, MAX_GAMES)


def _read_seed(seed: object) -> int:
    with blaming("--seed"):
        return (
            secrets.randbelow(10**9) if seed is None else values.whole_number(seed, "the seed", 0, 2**63 - 1)
        )


def _read_seating(seating: object) -> bool:
    """Whether it is random."""
    with blaming("--seating"):
        return look_up(seating, {"balanced": True, "fixed": False}, "seating")


def read_confidence(confidence: object) -> float:
    with blaming("--confidence"):
        return values.real_number(confidence, "the confidence", 0.5, 0.999999)


def read_workers(workers: object) -> int:
    with blaming("--workers"):
        return (
            available_cores() if workers is None else values.whole_number(workers, "workers", 1, _MAX_WORKERS)
        )


def read_out(out: object) -> Path:
    with blaming("--out"):
        if not isinstance(out, str | os.PathLike) or out == "":
            raise InputError(f"expected the name of a folder, not {values.shown(out)}.")
        folder = user_path(out)
        check_folder(folder)
        return folder


def read_margins(game: Game, margin: Mapping[str, float] | Sequence[str] | str | None) -> dict[str, float]:
    """Every metric's margin: its own, or the user's."""
    margins = {name: metric.margin for name, metric in game.metrics.by_name.items()}
    with blaming("--margin"):
        given: list[tuple[object, object]]
        if isinstance(margin, Mapping):
            given = list(margin.items())
        else:
            items = margin if isinstance(margin, list | tuple) else [] if margin is None else [margin]
            given = [narrow(str(item)).partition("=")[::2] for item in items]
        for key, value in given:
            name = spelling(key, margins, "metric", "Write METRIC=SIZE.")
            highest = 1 if game.metrics.by_name[name].is_rate else 1e6
            margins[name] = values.real_number(value, f"the margin of {name}", 1e-9, highest)
    return margins
