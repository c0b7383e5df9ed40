"""Readers for the arguments that verbs share. Every argument is checked before anything is compiled or played."""

import os
import re
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from citadels_sim.catalogue import find_game
from citadels_sim.engine.cards import CardSource, Columns
from citadels_sim.engine.game import Game
from citadels_sim.engine.hooks import SaveFile
from citadels_sim.engine.idle_changes import refuse_idle_changes
from citadels_sim.engine.positions import Position, refuse_unreachable, rules_in, seats_in
from citadels_sim.engine.rules import Ruleset, RulesSpec, read_rules
from citadels_sim.inputs import values
from citadels_sim.inputs.documents import Document, Place, split_spec
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.files import (
    input_path,
    read_text,
    split_outside_files,
    user_path,
)
from citadels_sim.inputs.names import look_up, narrow, normal, spelling
from citadels_sim.inputs.outputs import check_folder, check_new_file
from citadels_sim.runner.batches import available_cores
from citadels_sim.runner.plan import MAX_GAMES, Plan, Variant, default_metric
from citadels_sim.runner.runner import Amount
from citadels_sim.store.specs import as_saved, saved_metrics
from citadels_sim.strategies.defaults import current_defaults
from citadels_sim.strategies.lookup import StrategySpec
from citadels_sim.strategies.players import check_seats, default_player, is_unnamed, numbered, read_players

Players = int | StrategySpec | Sequence[StrategySpec] | None
PathLike = str | os.PathLike[str]
Number = float | str
PositionSpec = PathLike | Mapping[str, Any]
Margins = Mapping[str, float] | Sequence[str] | str | None

ENDING = ".toml"  # of a position's file
_DEFAULT_GAMES, _DEFAULT_CAP = 100_000, 100_000_000
_MAX_WORKERS = 1024


@dataclass(frozen=True)
class Sampling:
    amount: Amount
    confidence: float
    margins: Mapping[str, float]


@dataclass(frozen=True)
class Setup:
    """The game, and the other arguments that verbs share. They become a plan, and say how much of it to play."""

    game: Game
    rules: RulesSpec | None = None
    seed: Number | None = None
    seating: str = "balanced"
    cards: PathLike | None = None
    columns: Columns = None
    powers_by_name: bool = True
    from_: PositionSpec | None = None
    games: Number | None = None
    precision: Number | None = None
    confidence: Number = 0.95
    margin: Margins = None

    @classmethod
    def of(cls, given: Mapping[str, Any], **fixed: Any) -> "Setup":
        """Pick the shared arguments out of a public function's `locals()`. Its signature spells them out for users."""
        shared: dict[str, Any] = {
            each.name: given[each.name] for each in fields(cls) if each.name in given
        } | fixed
        return cls(find_game(shared.pop("game")), **shared)

    @cached_property
    def _start(self) -> SaveFile | Document | None:
        return None if self.from_ is None else read_from(self.game, self.from_)

    @cached_property
    def usual_seats(self) -> int:
        """The number of players in any position, or else the game's usual number."""
        if not isinstance(self._start, Document):
            return self.game.usual_players
        with error_context(self._start.place):
            check_seats(self.game, seats := seats_in(self.game, self._start) or self.game.usual_players)
        return seats

    def plan(
        self,
        players: Players = None,
        rules: Sequence[RulesSpec | None] = (),
        will_vary: bool = False,  # whether the run goes on to other rules than these
        may_be_idle: bool = False,
    ) -> Plan:
        """Read a plan, with the default player in any seats that are not named."""
        plan = self.table(players, rules, may_be_idle)
        if not is_unnamed(players):
            return plan
        player = default_player([each.ruleset for each in plan.variants], will_vary)
        return plan.with_players([player] * plan.seats)

    def table(
        self,
        players: Players = None,
        rules: Sequence[RulesSpec | None] = (),  # one for each variant, in place of the setup's own
        may_be_idle: bool = False,  # if so, the caller refuses idle changes, once it has every variant
    ) -> Plan:
        """Read a plan for a caller that seats its own players.

        A position gives the number of players and the rules, unless the arguments do.
        """
        scripts = read_players(self.game, players, self.usual_seats)
        rulesets = [self._ruleset(each, number) for number, each in enumerate(rules or [self.rules])]
        labelled = zip(numbered([each.label for each in rulesets]), rulesets, strict=True)
        with error_context("--rules"):
            variants = [Variant(label, each, scripts, self._start) for label, each in labelled]
        if isinstance(self._start, Document) and isinstance(position := variants[0].loaded, Position):
            refuse_unreachable(self._start, position, rulesets, len(scripts))
        if not may_be_idle:
            refuse_idle_changes((each.ruleset, len(scripts)) for each in variants)
        seed = read_seed(self.seed)
        with error_context("--seating"):
            is_random = look_up(self.seating, {"balanced": True, "fixed": False}, "seating")
        return Plan(
            variants, seed, is_random, infers=current_defaults().infers, known_metrics=saved_metrics()
        )

    def _ruleset(self, spec: RulesSpec | None, number: int) -> Ruleset:
        cards = CardSource(self.cards, self.columns, self.powers_by_name)
        if spec is None and isinstance(self._start, Document):
            return as_saved(self.game, partial(rules_in, self.game, self._start, cards), cards, number)
        return as_saved(self.game, partial(read_rules, self.game, spec, cards), cards, number)

    def sampling(self) -> Sampling:
        amount = read_amount(self.games, self.precision)
        with error_context("--confidence"):
            level = values.real_number(self.confidence, "the confidence", 0.5, 0.999999)
        return Sampling(amount, level, _read_margins(self.game, self.margin))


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


def file_name(name: object) -> str:
    if not isinstance(name, str | os.PathLike) or name == "":
        raise InputError(f"expected the name of a file, not {values.shown(name)}.")
    return str(os.fspath(name))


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
        check_new_file(path := user_path(file_name(name)))
        return path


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


def read_axes(vary: object, most: int) -> dict[str, list[Any]]:
    """Read `--vary NAME=VALUES`. A list of more than `most` is cut to one more, for the caller to refuse."""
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
