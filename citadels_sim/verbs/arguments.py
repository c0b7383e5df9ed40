"""Readers for the arguments that verbs share. Every argument is checked before anything is compiled or played."""

import os
import re
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from citadels_sim.engine.cards import CardSource
from citadels_sim.engine.game import Game
from citadels_sim.engine.hooks import Known, SaveFile, SaveFormat
from citadels_sim.engine.idle_changes import refuse_idle_changes
from citadels_sim.engine.play import MAX_STEPS
from citadels_sim.engine.positions import Position, position_text, refuse_unreachable, rules_in, seats_in
from citadels_sim.engine.rules import Ruleset, RulesSpec, read_rules
from citadels_sim.inputs import values
from citadels_sim.inputs.documents import Document, Place, split_spec
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.files import (
    check_ending,
    input_path,
    read_text,
    split_outside_files,
    user_path,
    write_new_file,
)
from citadels_sim.inputs.names import look_up, narrow, normal, spelling
from citadels_sim.inputs.outputs import check_folder, check_new_file
from citadels_sim.runner.batches import available_cores
from citadels_sim.runner.plan import MAX_GAMES, Plan, Variant, default_metric
from citadels_sim.runner.playthrough import Playthrough
from citadels_sim.runner.runner import Amount
from citadels_sim.store.specs import as_saved, saved_metrics
from citadels_sim.strategies.defaults import current_defaults
from citadels_sim.strategies.lookup import StrategySpec
from citadels_sim.strategies.players import check_seats, default_player, is_unnamed, numbered, read_players

# The handling of `--from` and `--save`. A .toml file is a position, and any other is a game's own kind of save.


PositionSpec = str | os.PathLike[str] | Mapping[str, Any]
ENDING = ".toml"


def read_from(game: Game, spec: object, flag: str = "--from") -> SaveFile | Document:
    """Read a mapping, a position's file, or a saved game as `FILE` or `FILE:shuffle=false`."""
    if isinstance(spec, Mapping):
        return Document(values.as_builtin(spec), Place("the position"))
    with error_context(flag):
        name, changes = split_spec(spec) if isinstance(spec, str) else (spec, {})
        path, is_shuffled = input_path(file_name(name)), True
        for key, value in changes.items():
            is_shuffled = values.switch(value, spelling(key, ["shuffle"], "setting"))
        text = read_text(path)
        # A saved game may have any name, so the content counts too.
        if game.saves and not (path.suffix.lower() == ENDING and re.search(r"^[^#\n]*=", text, re.MULTILINE)):
            return SaveFile(str(path), text, is_shuffled)
        if not is_shuffled:
            raise InputError("a position does not hold what is hidden, so that is always drawn afresh.")
        return Document.parse(text, str(path), path.parent)


@dataclass(frozen=True)
class SaveRequest:
    path: Path
    at: int
    format: SaveFormat | None  # None for a position

    def carry_out(self, game: Playthrough) -> None:
        """Play a new game up to the moment that was asked for, and write it."""
        with error_context("--at"):
            text = self._saved_game(game, self.format) if self.format else self._position(game)
        with error_context("--save"):
            write_new_file(self.path, text)

    def _saved_game(self, game: Playthrough, saves: SaveFormat) -> str:
        latest = 0
        while (turn := saves.turn(game.state)) != self.at:
            latest = turn or latest
            if game.is_over:
                raise InputError(f"this game has no turn {self.at}: its last is turn {latest}.")
            game.advance()
        return saves.write(game.state, game.rules, game.variant.ruleset.vocabularies)

    def _position(self, game: Playthrough) -> str:
        for made in range(1, self.at):
            game.advance()
            if game.is_over:
                raise InputError(f"this game has no decision {self.at}: its last is decision {made}.")
        remark = (
            f"What seat {game.table.seat} knows before decision {self.at} of a game of {game.game.title}."
        )
        return position_text(Known.of(game.state), game.variant.ruleset, len(game.players), remark)


def read_save(game: Game, save: object, at: object) -> SaveRequest | None:
    if save is None and at is None:
        return None
    with error_context("--at" if save is None else "--save"):
        if save is None or at is None:
            raise InputError("--save FILE and --at N go together: say where to save, and when.")
        path = user_path(file_name(save))
        saves = None if path.suffix.lower() == ENDING else game.saves
        if not saves:
            check_ending(path, ENDING)
        check_new_file(path)
    with error_context("--at"):
        return SaveRequest(
            path, values.whole_number(at, "the turn" if saves else "the decision", 1, MAX_STEPS), saves
        )


def file_name(name: object) -> str:
    if not isinstance(name, str | os.PathLike) or name == "":
        raise InputError(f"expected the name of a file, not {values.shown(name)}.")
    return str(os.fspath(name))


# Readers for the arguments that verbs share. Every argument is checked before anything is compiled or played.


Players = int | StrategySpec | Sequence[StrategySpec] | None
PathLike = str | os.PathLike[str]
Number = float | str
Margins = Mapping[str, float] | Sequence[str] | str | None

_DEFAULT_GAMES, _DEFAULT_CAP = 100_000, 100_000_000
_MAX_WORKERS = 1024


def read_plan(
    game: Game,
    rules: Sequence[RulesSpec | None],
    players: Players,
    cards: CardSource | None,
    seed: object,
    seating: object = "balanced",
    from_: PositionSpec | None = None,
    will_vary: bool = False,  # whether the run goes on to other rules than these
    may_be_idle: bool = False,
) -> Plan:
    """Read a plan, with the default player in any seats that are not named."""
    plan = read_table(game, rules, players, cards, seed, seating, from_, may_be_idle)
    if not is_unnamed(players):
        return plan
    player = default_player([each.ruleset for each in plan.variants], [plan.seats], will_vary)
    return plan.with_players([player] * plan.seats)


def read_table(
    game: Game,
    rules: Sequence[RulesSpec | None],
    players: Players,
    cards: CardSource | None,
    seed: object,
    seating: object = "balanced",
    from_: PositionSpec | None = None,
    may_be_idle: bool = False,  # if so, the caller refuses idle changes, once it has every variant
) -> Plan:
    """Read a plan for a caller that seats its own players.

    A position gives the number of players and the rules, unless the arguments do.
    """
    save = None if from_ is None else read_from(game, from_)
    position = save if isinstance(save, Document) else None
    seats = seats_at(game, position)

    def ruleset_of(spec: RulesSpec | None, cards: CardSource) -> Ruleset:
        if position and spec is None:
            return rules_in(game, position, cards)
        return read_rules(game, spec, cards)

    scripts = read_players(game, players, seats)
    rulesets = [
        as_saved(game, partial(ruleset_of, each, cards or CardSource()), cards or CardSource(), number)
        for number, each in enumerate(rules)
    ]
    labels = numbered([ruleset.label for ruleset in rulesets])
    with error_context("--rules"):
        variants = [Variant(label, each, scripts, save) for label, each in zip(labels, rulesets, strict=True)]
    if position and isinstance(start := variants[0].loaded, Position):
        refuse_unreachable(position, start, rulesets, len(scripts))
    if not may_be_idle:
        refuse_idle_changes((each.ruleset, len(scripts)) for each in variants)
    return Plan(
        variants,
        read_seed(seed),
        _read_seating(seating),
        infers=current_defaults().infers,
        known_metrics=saved_metrics(),
    )


def seats_at(game: Game, position: SaveFile | Document | None) -> int:
    """Return the number of players in a position, or else the usual number."""
    if not isinstance(position, Document):
        return game.usual_players
    with error_context(position.place):
        check_seats(game, seats := seats_in(game, position) or game.usual_players)
    return seats


@dataclass(frozen=True)
class Sampling:
    amount: Amount
    confidence: float
    margins: Mapping[str, float]


def read_sampling(
    game: Game, games: object, precision: object, confidence: object, margin: Margins = None
) -> Sampling:
    amount = read_amount(games, precision)
    with error_context("--confidence"):
        level = values.real_number(confidence, "the confidence", 0.5, 0.999999)
    return Sampling(amount, level, _read_margins(game, margin))


def read_amount(games: object, precision: object) -> Amount:
    with error_context("--precision"):
        width = None if precision is None else values.real_number(precision, "the precision", 1e-6, 0.5)
    if games is None:
        return Amount(_DEFAULT_CAP if width else _DEFAULT_GAMES, width)
    with error_context("--games"):
        return Amount(values.whole_number(games, "the number of games", 1, MAX_GAMES), width)


def read_budget(budget: object) -> int:
    with error_context("--budget"):
        return values.whole_number(budget, "the budget", 1, MAX_GAMES)


def read_seats(game: Game, seats: object, flag: str = "--seats") -> int:
    with error_context(flag):
        number = (
            game.usual_players
            if seats is None
            else values.whole_number(seats, "the number of players", 1, 99)
        )
        check_seats(game, number)
        return number


def read_aim(plan: Plan, metric: object) -> str:
    with error_context("--metric"):
        return default_metric(plan) if metric is None else spelling(metric, ["win_rate", "score"], "metric")


def read_seed(seed: object) -> int:
    with error_context("--seed"):
        return (
            secrets.randbelow(10**9) if seed is None else values.whole_number(seed, "the seed", 0, 2**63 - 1)
        )


def _read_seating(seating: object) -> bool:
    """Return whether the seating is random."""
    with error_context("--seating"):
        return look_up(seating, {"balanced": True, "fixed": False}, "seating")


def read_workers(workers: object) -> int:
    with error_context("--workers"):
        return (
            available_cores() if workers is None else values.whole_number(workers, "workers", 1, _MAX_WORKERS)
        )


def read_out(out: object) -> Path:
    with error_context("--out"):
        folder = read_folder(out)
        check_folder(folder)
        return folder


def read_folder(name: object) -> Path:
    if not isinstance(name, str | os.PathLike) or name == "":
        raise InputError(f"expected the name of a folder, not {values.shown(name)}.")
    return user_path(name)


def read_new_file(name: object, flag: str) -> Path:
    with error_context(flag):
        if not isinstance(name, str | os.PathLike) or name == "":
            raise InputError(f"expected the name of a file, not {values.shown(name)}.")
        check_new_file(user_path(name))
        return user_path(name)


def _read_margins(game: Game, margin: Margins) -> dict[str, float]:
    """Return each metric's margin, which is the game's own unless the user gave one."""
    margins = {name: metric.margin for name, metric in game.metrics.by_name.items()}
    with error_context("--margin"):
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


# The reading of `--vary NAME=VALUES`.


def read_axes(vary: object, most: int) -> dict[str, list[Any]]:
    """Return the values by name. A list of more than `most` is cut to one more, for the caller to refuse."""
    if isinstance(vary, Mapping):
        pairs = [(str(name), listed) for name, listed in vary.items()]
    else:
        pairs = [
            narrow(str(each)).partition("=")[::2]
            for each in (vary if isinstance(vary, list | tuple) else [vary])
        ]
    if len({normal(name) for name, _ in pairs}) < len(pairs):
        raise InputError("one thing is varied twice. Vary different ones, each as NAME=V1,V2.")
    return {name.strip(): read_values(listed, most) for name, listed in pairs}


def read_values(listed: object, most: int) -> list[Any]:
    if not isinstance(listed, str):
        return list(listed[: most + 1]) if isinstance(listed, list | range) else []
    if found := re.fullmatch(r"\s*(-?\d{1,9})\s*\.\.\s*(-?\d{1,9})\s*", listed):
        return read_values(range(int(found[1]), int(found[2]) + 1), most)
    return [each.strip() for each in split_outside_files(listed, ",")]
