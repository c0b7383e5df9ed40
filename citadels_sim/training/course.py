"""What a training is to do: its variants, its length and its settings. Nothing here depends on the machine."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from citadels_sim.engine.game import Game
from citadels_sim.engine.rules import read_rules
from citadels_sim.runner.deals import DealSums
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.race import SEARCH_DEALS
from citadels_sim.runner.work import RECORDS
from citadels_sim.strategies.defaults import Method
from citadels_sim.strategies.network.encoder import encoder_of
from citadels_sim.strategies.network.player import LearnedPlayer
from citadels_sim.strategies.network.policy import NetworkPolicy
from citadels_sim.strategies.scripts import Script
from citadels_sim.training.crowding import inputs_on

_SAMPLE_GAMES, _SLOW_SAMPLE_GAMES = 200, 8
_BATCH_GROWTH, _LARGEST_BATCH = 1.2, 40_000  # decisions. More could overflow the integers of a gradient
_SHORT_GAME, _LONG_GAME = 40, 150  # decisions
_USUAL_DECISIONS = 2e8  # two cores learn from about this many in two minutes
_SECONDS_A_DECISION = 1e-6  # on one core
_DECISIONS_A_DEAL = 3  # dealing and scoring a game take as long as this many decisions
_INPUTS_A_DECISION = 2500  # a derived observation takes twice the time with this many inputs
_INPUTS_ON = 70  # and so does that of a game in plain Python, with this many on at once
_FEWEST_UPDATES = 1000  # a small budget gets smaller batches


@dataclass(frozen=True)
class Hyperparameters:
    """Each pair is a setting at the start of training and at its end."""

    rate: tuple[float, float] = (0.006, 0.0)
    entropy: tuple[float, float] = (0.04, 0.005)  # the bonus that keeps the player trying other actions
    trace_decay: float = 0.75  # GAE's λ, along each seat's own decisions
    lead_share: float = 0.5  # of the reward. A lead in score tells far more than the bare result does
    imitation: float = 0.02  # the share of the games in which a player that starts from a script imitates it
    smoothing: float = 0.1  # the share of each imitated choice that is spread evenly, so that it explores
    first_weights: float = 0.05  # their standard deviation
    wander: float = math.inf  # how far noise may move a weight in all. It caps a long training's rate
    least_batch: int = 32  # games
    is_centred: bool = True  # see `optimiser`
    counts_on: bool = False  # a count that the starting player has never met begins as the next one below
    unseen: Collection[str] = ()  # blocks of inputs that get no weights

    # These save work in a long game, most of whose decisions matter little.
    sure: float = 0.99  # a choice with these odds has hardly any gradient, so it is not kept
    least_advantage: float = 0.0  # a choice that turns out within this of what was expected teaches nothing
    critic_stride: int = 1  # the critic learns from one step in so many, which is a power of two

    # These are for a short game, whose rivals chase each other in circles round the equilibrium.
    situation_pace: float = 0.0  # a factor on the steps of the rows for situations, or 0 to have none
    averaged: float = 0.0  # the last share of the training, whose mean weights are the player


# Large steps and a large bonus would undo much of what a learned start knows.
GOING_ON = Hyperparameters(rate=(0.002, 0.0), entropy=(0.02, 0.005))
_THRIFTY: dict[str, Any] = {"least_advantage": 0.1, "critic_stride": 2, "least_batch": 96}
_BLUFFING: dict[str, Any] = {"situation_pace": 3, "averaged": 0.3, "sure": math.inf}
_BLUFFING_RATE = 0.004
_WANDER = 0.6  # beyond this, a player's odds drift to 0 and 1, from where it no longer explores
_CENTRED_PACE = 2  # centred inputs allow larger steps


@dataclass(frozen=True)
class Sample:
    """What a few games of the starting players show of a variant."""

    scores: Any  # by game and seat
    decisions: float  # in a game

    @classmethod
    def of(cls, variant: Variant, seed: int) -> "Sample":
        plan = Plan([variant], seed, is_seating_random=False)
        games = _SLOW_SAMPLE_GAMES if plan.is_slow else _SAMPLE_GAMES
        deals = range(SEARCH_DEALS - games, SEARCH_DEALS)
        part = DealSums(plan, deals, with_records=True, with_holdings=False).new_worker()(deals)
        return cls(part[RECORDS][0]["score"].reshape(games, -1), max(int(part["decisions"]) / games, 1))

    @property
    def is_for_stakes(self) -> bool:
        """What one player wins in score, the others lose."""
        return bool(self.scores.shape[1] > 1 and self.scores.any() and not self.scores.sum(1).any())


@dataclass(frozen=True)
class Course:
    """The network takes the seats of each variant's first strategy. A variant listed twice is played twice as often."""

    lessons: Sequence[tuple[Variant, Sample, str]]  # the last of each is the metric to play for
    games: int
    seed: int
    settings: Hyperparameters

    @property
    def variants(self) -> list[Variant]:
        return list(dict.fromkeys(variant for variant, *_ in self.lessons))

    @property
    def batch(self) -> int:
        """The games in one update. A longer course has both more updates and larger ones."""
        decisions = sum(sample.decisions for _, sample, _ in self.lessons) / len(self.lessons)
        usual = round(min(_BATCH_GROWTH * math.sqrt(self.games * decisions), _LARGEST_BATCH) / decisions)
        return max(min(usual, self.games // _FEWEST_UPDATES), self.settings.least_batch)

    @property
    def _first(self) -> Script:
        return self.variants[0].scripts[0]

    @property
    def start(self) -> LearnedPlayer | None:
        """The player whose weights it goes on from, if the first strategy is a learned one."""
        return self._first.policy.player if isinstance(self._first.policy, NetworkPolicy) else None

    @property
    def has_teacher(self) -> bool:
        return not self.start and any(each.rules or each.policy for each in self._first.lineage)


def usual_budget(game: Game, sample: Sample, share: float = 1) -> int:
    """Return the games for a share of two minutes on two cores, to two digits. No clock is read, so seeds repeat."""
    return int(float(f"{share * _USUAL_DECISIONS / _cost(game, sample):.2g}"))


def training_seconds(game: Game, sample: Sample, games: float) -> float:
    """Estimate how long one core takes to learn from these games."""
    return games * _cost(game, sample) * _SECONDS_A_DECISION


def _cost(game: Game, sample: Sample) -> float:
    """Return the work of one game, in decisions."""
    return sample.decisions * _cost_of_a_decision(game) + _DECISIONS_A_DEAL


@cache
def _cost_of_a_decision(game: Game) -> float:
    if not (encoder := encoder_of(game)).is_derived:
        return 1
    if not game.observation:
        return 1 + encoder.inputs.size / _INPUTS_A_DECISION
    return 1 + sum(inputs_on(read_rules(game, None), game.usual_players).values()) / _INPUTS_ON


def usual_settings(sample: Sample, start: Script, method: Method, usual_length: float = 0) -> Hyperparameters:
    """Suit the settings to the game's length, since each decision matters more in a short game.

    Rivals in a short game chase each other in circles, unless their steps are small and their play is mixed.
    Variants that are to be compared must be trained alike, so `usual_length` may say which kind of game they all are.
    """
    player = start.policy.player if isinstance(start.policy, NetworkPolicy) else None
    usual = GOING_ON if player else Hyperparameters()
    shortness = max(math.sqrt(_LONG_GAME / sample.decisions), 1)
    first, last = usual.entropy
    is_alone = sample.scores.shape[1] == 1  # then there is nobody to deceive
    entropy = (first / 5, last / 5) if is_alone else (first * min(shortness, 4), last * min(shortness**2, 6))
    rate = usual.rate[0] / shortness
    settings = Hyperparameters(
        rate=(rate, 0.0), entropy=entropy, unseen=method.unseen, is_centred=method.is_centred
    )
    if not method.is_centred:
        return settings
    length = usual_length or sample.decisions
    if length <= _SHORT_GAME and not is_alone:
        if player and not player.has_situations:  # they would slow it, and take longer to fill than it has
            return settings
        return replace(settings, rate=(rate if player else _BLUFFING_RATE, 0.0), **_BLUFFING)
    settings = replace(settings, rate=(rate * _CENTRED_PACE, 0.0), wander=_WANDER)
    if length < _LONG_GAME:
        return settings
    # The choices that teach nothing get no bonus either, so the others need more.
    return replace(settings, entropy=(2 * entropy[0], entropy[1]), **_THRIFTY)
