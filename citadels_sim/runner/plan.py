"""What a run plays: some variants, all on the same deals."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from citadels_sim.engine.game import Game
from citadels_sim.engine.memory import address_of
from citadels_sim.engine.play import Match
from citadels_sim.engine.rulesets import Ruleset
from citadels_sim.engine.saves import SaveFile
from citadels_sim.strategies.desk import my_desk
from citadels_sim.strategies.model import Script
from citadels_sim.strategies.strategy import Strategy


class Variant:
    """Rules and the players at the table. Making one checks that they fit, and compiles nothing."""

    def __init__(
        self, label: str, ruleset: Ruleset, players: Sequence[Script], save: SaveFile | None = None
    ) -> None:
        self.label, self.ruleset = label, ruleset
        self.players = [script.label for script in players]
        self.rules = ruleset.record(len(players))
        self.loaded = save.format.load(save, self.rules, ruleset.cards) if save else None
        distinct = {script.label: script for script in players}
        self.strategies = {name: Strategy(script, ruleset) for name, script in distinct.items()}


@dataclass(frozen=True)
class Plan:
    variants: Sequence[Variant]
    seed: int
    is_seating_random: bool = True
    least_games: int = 1

    @property
    def game(self) -> Game:
        return self.variants[0].ruleset.game

    @property
    def seats(self) -> int:
        return len(self.variants[0].players)

    @cached_property
    def rotations(self) -> int:
        """Games in a deal. Rotating players who are all alike would only repeat a game."""
        is_mixed = any(len(variant.strategies) > 1 for variant in self.variants)
        return self.seats if self.is_seating_random and is_mixed else 1

    @property
    def deals(self) -> int:
        return -(-self.least_games // self.rotations)

    @property
    def games(self) -> int:
        """For each variant."""
        return self.deals * self.rotations

    def match(self, variant: Variant) -> Match:
        """A new `Match` for this thread. The first call compiles the game and the strategies."""
        game, match = self.game, Match.new()
        if loaded := variant.loaded:
            match.start, match.saved = loaded.file.format.resume.address, address_of(loaded.record)
        else:
            match.start = game.start.address
        match.play_out = game.play_out.address
        match.measure = game.measure.address
        match.seed, match.rotations = self.seed, self.rotations
        match.is_seating_random = self.is_seating_random
        match.game_metrics, match.seat_metrics = len(game.metrics.of_game), len(game.metrics.of_seats)
        for seat in range(self.seats):
            match.minds[seat].desk = address_of(my_desk())
        for number, strategy in enumerate(variant.strategies.values()):
            match.chains_of_strategy[number] = strategy.address
        for player, name in enumerate(variant.players):
            match.strategy_of_player[player] = list(variant.strategies).index(name)
        return match
