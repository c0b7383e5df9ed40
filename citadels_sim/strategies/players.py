"""Functions that read lists of players, choose those who are not named, and give each strategy its own label."""

import re
from collections.abc import Sequence
from dataclasses import replace
from numbers import Integral

from citadels_sim.engine.game import Game
from citadels_sim.engine.rules import Ruleset, read_rules
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.files import input_path, split_outside_files
from citadels_sim.inputs.names import narrow
from citadels_sim.inputs.snapshot import is_file
from citadels_sim.inputs.values import as_builtin
from citadels_sim.strategies.defaults import current_defaults
from citadels_sim.strategies.lookup import (
    MASTER,
    RANDOM,
    built_in_names,
    has_master,
    read_script,
    refuse_learners,
)
from citadels_sim.strategies.network.player import LEARNED
from citadels_sim.strategies.network.policy import untrained_script
from citadels_sim.strategies.scripts import DEFAULT, Script

CHALLENGER = "challenger"  # the label of the one player whose strategy or cards a verb changes
_MOST_LISTED = 100


def default_player(rulesets: Sequence[Ruleset], will_vary: bool = False) -> Script:
    """Choose who sits wherever the user names nobody: `master` under rules that it knows, and otherwise `learned`.

    `will_vary` says that the run goes on to rules that are not listed.
    """
    game, defaults = rulesets[0].game, current_defaults()
    if defaults.player is None:
        defaults.player = MASTER if has_master(game) and not will_vary and are_presets(rulesets) else LEARNED
    return untrained_script(RANDOM) if defaults.player == LEARNED else read_script(game, defaults.player)


def are_presets(rulesets: Sequence[Ruleset]) -> bool:
    game = rulesets[0].game
    presets = [read_rules(game, name).described() for name in game.presets]
    return all(each.described() in presets for each in rulesets)


def is_unnamed(players: object) -> bool:
    """Return whether the players are left out, or are only a number."""
    if isinstance(players, str):
        return bool(re.fullmatch(r"-?\d{1,9}", narrow(players)))
    return players is None or isinstance(players, Integral)


def read_players(game: Game, players: object, usual: int) -> list[Script]:
    """Read the players of a table. Any who are not named are `balanced`, until `default_player` replaces them."""
    with error_context("--players"):
        listed = usual if players is None else as_builtin(players)
        if _is_learned_alone(game, listed):
            return read_strategies(game, listed) * usual
        seats = sum(number for number, _ in groups_of(listed))
        check_seats(game, seats, f" List every player, as in {usual}x{DEFAULT}." if seats == 1 else "")
        return read_strategies(game, listed)


def _is_learned_alone(game: Game, listed: object) -> bool:
    """That one word, with no count before it, fills the usual table."""
    spec = listed[0] if isinstance(listed, list | tuple) and len(listed) == 1 else listed
    if not isinstance(spec, str) or not re.fullmatch(rf"{LEARNED}(:[^,]*)?", narrow(spec).casefold()):
        return False
    return LEARNED not in built_in_names(game)


def read_field(game: Game, against: object) -> list[Script]:
    """Read the players other than the challenger. Any who are not named are `balanced`."""
    with error_context("--against"):
        listed = game.usual_players - 1 if against is None else against
        seats = 1 + sum(number for number, _ in groups_of(listed))
        check_seats(game, seats, " List every other player, and leave out the one who is changed.")
        return read_strategies(game, listed)


def read_fixed_field(game: Game, against: object) -> list[Script]:
    field = read_field(game, against)
    with error_context("--against"):
        refuse_learners(field)
    return field


def challenge(script: Script, field: Sequence[Script]) -> list[Script]:
    """Seat `script` first as the challenger, whose results stay apart even from players with the same script."""
    others = {
        each.label: replace(each, label=f"{CHALLENGER} (2)") for each in field if each.label == CHALLENGER
    }
    return [replace(script, label=CHALLENGER), *(others.get(each.label, each) for each in field)]


def check_seats(game: Game, seats: int, hint: str = "") -> None:
    if seats not in (allowed := game.player_counts):
        span = f"{allowed[0]} to {allowed[-1]}" if len(allowed) > 1 else allowed[0]
        raise InputError(f"{game.title} is for {span} player{'s' * (allowed[-1] > 1)}, not {seats}.{hint}")


def read_strategies(game: Game, listed: object) -> list[Script]:
    groups = groups_of(listed)
    scripts = told_apart([read_script(game, spec) for _, spec in groups])
    return [
        script
        for script, (number, _) in zip(scripts, groups, strict=True)
        for _ in range(min(number, _MOST_LISTED))
    ]


def groups_of(players: object) -> list[tuple[int, object]]:
    """Split a list of players into pairs of a count and a strategy."""
    if isinstance(players, Integral | str) and is_unnamed(players):
        return [(int(players), DEFAULT)]
    if isinstance(players, str):
        return [_group(item.strip()) for item in split_outside_files(players, "[,，、]")]
    if isinstance(players, Sequence):
        return [_group(item) for item in players]
    return [_group(players)]


def _group(spec: object) -> tuple[int, object]:
    if isinstance(spec, str) and not spec:
        raise InputError("a name is missing from the list.")
    if isinstance(spec, str) and (found := re.fullmatch(r"(\d{1,9})\s*[xX×ｘＸ]\s*(.+)", spec)):
        return (1, spec) if is_file(input_path(spec)) else (int(found[1]), found[2])
    return 1, spec


def told_apart(scripts: list[Script]) -> list[Script]:
    """Players who share a label are counted as one strategy, so different scripts must not share one."""
    distinct = [script for place, script in enumerate(scripts) if script not in scripts[:place]]
    labels = numbered([script.label for script in distinct])
    return [replace(script, label=labels[distinct.index(script)]) for script in scripts]


def numbered(labels: Sequence[str]) -> list[str]:
    """Make the labels unique by numbering each repeat."""
    distinct: list[str] = []
    for label in labels:
        candidates = (label if number == 1 else f"{label} ({number})" for number in range(1, len(labels) + 2))
        distinct.append(next(each for each in candidates if each not in distinct))
    return distinct
