"""The command that follows each check. It is a `balance` wherever some option or number might mend the fault."""

import math
import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from citadels_sim.engine.cards import Card
from citadels_sim.engine.options import Switch
from citadels_sim.engine.rules import with_setting
from citadels_sim.inputs.errors import InputError
from citadels_sim.inputs.schemas import Row
from citadels_sim.reporting.document import Hint
from citadels_sim.runner.plan import Variant
from citadels_sim.strategies.network.player import LEARNED
from citadels_sim.verbs import VERBS
from citadels_sim.verbs.hints import Request
from citadels_sim.verbs.simulate.run import remedies

_POINTS = ("points", "value", "score", "vp", "victory_points", "worth")  # columns of which more is better
_MOST_SWITCHES = 3
_BEYOND = 2  # the deck's highest number, that a card's may go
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

    def reprice(self, card: Card, deck: Sequence[Card], is_strong: bool, goal: str, otherwise: Hint) -> Hint:
        """Vary a strong card's cost, or a weak one's points, over the deck's range. Failing that, vary the other."""
        assert self._game.intervention
        points = next((name for name in _POINTS if type(card.get(name)) is int), None)
        levers = [(self._game.intervention.cost_column, is_strong), (points, not is_strong)]
        for column, goes_up in levers if is_strong else reversed(levers):
            if column and is_nameable(card["name"]):
                cells = [each[column] for each in deck if type(each.get(column)) is int]
                now = card[column]
                end = max(max(cells) + _BEYOND, now + _VALUES) if goes_up else min(cells)
                steps = (now + round((end - now) * step / _VALUES) for step in range(1, _VALUES + 1))
                if values := [
                    str(it) for it in dict.fromkeys(steps) if it != now and self._allows(card, column, it)
                ]:
                    vary = [f"{card['name']}.{column}={','.join(values)}"]
                    return self.ask(f"find its fair {column}", "balance", goal=goal, vary=vary)
        return otherwise

    def _allows(self, card: Card, column: str, value: int) -> bool:
        try:
            with_setting(self._variant.ruleset, f"{card['name']}.{column}", value)[0].record(self._seats)
        except InputError:
            return False
        return True
