"""The command that follows each check. It is a `balance` wherever some option or number might mend the fault."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from citadels_sim.engine.cards import Card
from citadels_sim.engine.options import Switch
from citadels_sim.engine.rules import with_setting
from citadels_sim.engine.score_direction import score_sign
from citadels_sim.inputs.errors import InputError
from citadels_sim.inputs.schemas import Row
from citadels_sim.reporting.document import Hint
from citadels_sim.runner.plan import Variant
from citadels_sim.strategies.network.player import LEARNED
from citadels_sim.verbs import VERBS
from citadels_sim.verbs.hints import Request
from citadels_sim.verbs.simulate.run import remedies

_POINTS = ("points", "value", "score", "vp", "victory_points", "worth")
_MOST_SWITCHES = 3
_BEYOND = 2  # the deck's highest cost, that a card's may go
_VALUES = 3  # of a card's number. `balance` has so many finalists, and only those are learned


def is_nameable(name: str) -> bool:
    """Return whether a flag's value can hold the name."""
    return not re.search("[:,+=：，、]", name)


def span(low: float = -math.inf, high: float = math.inf) -> str:
    return "..".join(f"{end:.3g}" if math.isfinite(end) else "" for end in (low, high))


class Remedies:
    def __init__(self, request: Request, variant: Variant) -> None:
        self._request, self._variant, self._game = request, variant, variant.ruleset.game
        self._seats = len(variant.players)

    def ask(self, purpose: str, verb: str, **arguments: Any) -> Hint:
        table = "players" if "players" in VERBS[verb].parameters else "seats"
        return self._request.then(purpose, VERBS[verb], **{table: self._seats, **arguments})

    def look(self, purpose: str, players: str | None = None) -> Hint:
        return self.ask(purpose, "simulate", players=players or self._seats)

    def watch(self, purpose: str) -> Hint:
        return self.ask(purpose, "replay", players=f"{self._seats}xrandom")

    def mend(
        self, purpose: str, goal: str, otherwise: Hint, players: str | None = None, seats: Sequence[Row] = ()
    ) -> Hint:
        """`seats` are their win rates, if a handicap for the weakest might help."""
        if not (vary := [*remedies(self._variant, seats), *self._switches]):
            return otherwise
        return self.ask(purpose, "balance", players=players or self._seats, goal=goal, vary=vary)

    @cached_property
    def _switches(self) -> list[str]:
        """Those of the built-in games choose between editions."""
        ruleset = self._variant.ruleset
        idle = self._game.idle_options(ruleset.record(self._seats))
        names = [
            name for name, each in self._game.options.items() if isinstance(each, Switch) and name not in idle
        ]
        flipped = [f"{name}={str(not ruleset.options[name]).lower()}" for name in names]
        return [] if self._game.is_built_in else flipped[:_MOST_SWITCHES]

    def among(self, player: str, rivals: str = LEARNED) -> str:
        """Seat one player among rivals or, if there are none, in every seat."""
        return (
            f"{self._seats}x{player}" if self._variant.sides == 1 else f"{player},{self._seats - 1}x{rivals}"
        )

    def reprice(self, card: Card, fair: Sequence[Card], is_strong: bool, goal: str, otherwise: Hint) -> Hint:
        """`fair` are the cards that are in line."""
        for column, values in self._repairs(card, fair, is_strong):
            if allowed := [
                str(it)
                for it in dict.fromkeys(values)
                if it != card[column] and self._allows(card, column, it)
            ]:
                vary = [f"{card['name']}.{column}={','.join(allowed)}"]
                return self.ask(f"find its fair {column}", "balance", goal=goal, vary=vary)
        return otherwise

    def _repairs(self, card: Card, fair: Sequence[Card], is_strong: bool) -> Iterator[tuple[str, list[int]]]:
        """Yield a column with values to try: points near the most that its cost buys, if those are off, or a cost."""
        if not (cost := self._game.intervention and self._game.intervention.cost_column) or not fair:
            return
        sign, costs = score_sign(self._variant.ruleset), sorted({each[cost] for each in fair})
        for column in (name for name in _POINTS if all(type(it.get(name)) is int for it in (card, *fair))):
            best = [max(sign * each[column] for each in fair if each[cost] == price) for price in costs]
            usual = round(float(np.interp(card[cost], costs, best)))
            if (sign * card[column] - usual) * (1 if is_strong else -1) > 0:
                yield column, [sign * usual + step for step in (-1, 0, 1)]
        end = max(costs[-1] + _BEYOND, card[cost] + _VALUES) if is_strong else costs[0]
        if (end > card[cost]) == is_strong:
            yield (
                cost,
                [card[cost] + round((end - card[cost]) * step / _VALUES) for step in range(1, _VALUES + 1)],
            )

    def _allows(self, card: Card, column: str, value: int) -> bool:
        try:
            with_setting(self._variant.ruleset, f"{card['name']}.{column}", value)[0].record(self._seats)
        except InputError:
            return False
        return True
