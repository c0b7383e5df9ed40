"""The conformance suite. The built-in games and a user's own go through the same checks."""

import math
import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from citadels_sim.catalogue import all_games, find_game, register
from citadels_sim.catalogue.trial import feature_reader
from citadels_sim.engine.game import Game, Vocabularies
from citadels_sim.engine.machine import Status
from citadels_sim.engine.policy import ActionScores, weigh_decision
from citadels_sim.engine.rng import Stream
from citadels_sim.engine.rules import read_rules
from citadels_sim.inputs import values
from citadels_sim.jit.bits import has, mask_of
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.playthrough import Playthrough
from citadels_sim.strategies.lookup import built_in_names, read_script
from citadels_sim.strategies.scripts import DEFAULT, Script
from citadels_sim.verbs.replay.run import replay
from citadels_sim.verbs.result import Result
from citadels_sim.verbs.simulate.run import simulate

Invariants = Callable[[Any, Any], object]

_MOST_TABLES = 40
_MOST_STEPS = 20_000


def require(condition: object, problem: str) -> None:
    """Assert a condition, even under `python -O`."""
    if not condition:
        raise AssertionError(problem)


def steps(played: Playthrough) -> Iterator[int]:
    """Play a whole game, and yield the number of each decision before it is made."""
    for step in range(_MOST_STEPS):
        played.new_events()
        if played.is_over:
            return
        yield step
        played.apply(played.decide())
    require(played.is_over, f"the game does not end: it is still going after {_MOST_STEPS:,} decisions.")


def fault_in(state: Any, rules: Any, game: Game, vocabularies: Vocabularies) -> str | None:
    """Return why the engine could not go on from this state, or None if it could."""
    table, seats = state.table, int(rules.seats)
    if table.status != Status.PLAYING:
        if table.status not in (Status.FINISHED, Status.UNFINISHED):
            return f"the game has ended with the status {table.status}."
        return "a winner is not at the table." if table.winners >> seats else None
    if not 0 <= table.seat < seats:
        return f"seat {table.seat} is asked, at a table of {seats}."
    if table.decision not in game.questions:
        return f"decision {table.decision} is asked, which is not in `questions`."
    legal, kind = int(state.secrets[table.seat].legal), game.questions[table.decision].kind
    if not legal:
        return f"seat {table.seat} has no legal option."
    if legal & ~mask_of(vocabularies[kind].names):
        return f"seat {table.seat} is offered an option that is no {kind}."
    return None


@dataclass(frozen=True)
class Subject:
    game: Game
    invariants: Invariants
    strategies: Sequence[str]  # the built-in strategies to play
    games: int  # how many to follow step by step at each table
    _in_use: list[Variant] = field(default_factory=list, init=False)

    @property
    def tables(self) -> Iterator[tuple[str, int]]:
        """Every preset with every number of players. If that is too many, the later presets get only some numbers."""
        counts = self.game.player_counts
        stride = min(math.ceil(len(self.game.presets) * len(counts) / _MOST_TABLES), len(counts))
        for place, preset in enumerate(self.game.presets):
            for seats in counts[place % stride :: stride] if place else counts:
                yield preset, seats

    def mixed_table(self, seats: int, first: int = 0) -> list[str]:
        return [self.strategies[(first - 1 + seat) % len(self.strategies)] for seat in range(seats)]

    @cached_property
    def _scripts(self) -> dict[str, Script]:
        return {name: read_script(self.game, name) for name in self.strategies}

    def deals(self, players: list[str], preset: str | None, seed: int) -> Iterator[Playthrough]:
        """Start a playthrough of each deal. The variant is kept, so later tables need not rebuild its strategies."""
        ruleset = read_rules(self.game, preset)
        variant = Variant(ruleset.label, ruleset, [self._scripts[name] for name in players])
        self._in_use.append(variant)
        plan = Plan([variant], seed, is_seating_random=False)
        return (Playthrough(plan, variant, index) for index in range(self.games))

    def check_state(self, state: Any, played: Playthrough) -> None:
        fault = fault_in(state, played.rules, self.game, played.variant.ruleset.vocabularies)
        require(not fault, str(fault))
        require(self.invariants(state, played.rules) is not False, "the invariants do not hold.")

    def check_imagined(self, played: Playthrough, stream: Stream) -> None:
        """Resample the present state, and play on from there."""
        imagined: Any = self.game.state.new()
        seat = played.table.seat
        self.game.resample(imagined, played.table, played.secrets[seat], played.rules, stream)
        require(imagined.table.tobytes() == played.table.tobytes(), "`resample` changes the table.")
        is_same = imagined.secrets[seat].tobytes() == played.secrets[seat].tobytes()
        require(is_same, "`resample` changes the secret of the seat that decides.")
        self.check_state(imagined, played)
        self.game.play_out(played.context, imagined, played.rules)
        require(imagined.table.status != Status.PLAYING, "a resampled game does not end.")
        self.check_state(imagined, played)


def run_checks(game: Game | str | os.PathLike[str], invariants: Invariants | None, games: int) -> None:
    games = values.whole_number(games, "the number of games", 1, 10**6)
    if isinstance(game, Game) and game not in all_games():
        register(game)
    found = find_game(game.name if isinstance(game, Game) else game)
    strategies = [name for name in built_in_names(found) if not read_script(found, name).searches]
    subject = Subject(found, invariants or (lambda state, rules: None), strategies, games)
    for table_check in TABLE_CHECKS:
        for preset, seats in subject.tables:
            _run(table_check, f" under {preset} rules, at a table of {seats}", subject, preset, seats)
    for game_check in GAME_CHECKS:
        _run(game_check, "", subject)


def _run(check: Callable[..., None], where: str, *arguments: object) -> None:
    try:
        check(*arguments)
    except Exception as error:
        error.add_note(f"While checking that {check.__name__.replace('_', ' ')}{where}.")
        raise


def every_state_is_sound_and_the_game_ends(subject: Subject, preset: str, seats: int) -> None:
    for played in subject.deals(subject.mixed_table(seats), preset, seed=seats):
        for _ in steps(played):
            subject.check_state(played.state, played)
        subject.check_state(played.state, played)


def a_resampled_state_is_sound_has_the_same_view_and_plays_on(
    subject: Subject, preset: str, seats: int
) -> None:
    stream = Stream.new()
    for played in subject.deals(subject.mixed_table(seats, first=seats), preset, seed=100 + seats):
        for step in steps(played):
            if step < 30 or step % 11 == 0:
                subject.check_imagined(played, stream)


def many_games_share_out_their_wins(subject: Subject, preset: str, seats: int) -> None:
    records = _simulate(subject, subject.mixed_table(seats), rules=preset, games=3000, seed=5).records(
        quiet=True
    )
    games = records.groupby("index").agg(wins=("win_share", "sum"), unfinished=("unfinished", "max"))
    require((games.wins[games.unfinished == 1] == 0).all(), "an unfinished game has a winner.")
    if seats > 1 and not read_rules(subject.game, preset).teammates(seats):
        is_shared_out = set(games.wins[games.unfinished == 0].round(9)) <= {1}
        require(is_shared_out, "a finished game has no winner. A draw is a win that is shared.")


def resampling_draws_the_hidden_parts_afresh(subject: Subject) -> None:
    """Compare deals that look alike to the first seat to decide, to learn whether anything is hidden."""
    game, stream = subject.game, Stream.new()
    ruleset = read_rules(game, None)
    rules, is_rng = ruleset.playable(game.usual_players), _stream_bytes(game.state.dtype)

    def without_rng(states: list[Any]) -> set[bytes]:
        return {np.frombuffer(each.tobytes(), np.uint8)[~is_rng].tobytes() for each in states}

    alike = defaultdict(list)
    for key in range(200):
        state: Any = game.state.new()
        game.start(state, rules, key)
        alike[state.table.tobytes(), state.secrets[state.table.seat].tobytes()].append(state)
    dealt = max(alike.values(), key=lambda states: len(without_rng(states)))
    imagined, table = [game.state.new() for _ in range(200)], dealt[0].table
    for out in imagined:
        game.resample(out, table, dealt[0].secrets[table.seat], rules, stream)
    if len(without_rng(dealt)) > 1:
        require(len(without_rng(imagined)) > 1, "`resample` always imagines the same hidden parts.")
    if is_rng.any():
        distinct = {np.asarray(each).tobytes() for each in imagined[:20]}
        require(len(distinct) == 20, "`resample` must restart the state's Stream with a `fresh_key`.")


def replays_agree_with_the_batch(subject: Subject) -> None:
    players = subject.mixed_table(subject.game.usual_players)
    records = _simulate(subject, players, games=300, seed=3).records(quiet=True).set_index("index")
    for index in (0, 1, 7, 150, 299):
        told = replay(subject.game.argument, players, seed=3, index=index, views=index == 0, quiet=True)
        rows, outcome = records.loc[[index]], told.outcome
        _ = repr(told), told.to_json()  # these raise if a telling or the view is at fault
        is_same = [list(rows[name]) for name in ("strategy", "score", "win_share")] == [
            told.run["players"],
            outcome["scores"],
            outcome["win_shares"],
        ]
        require(is_same, f"game {index} ends differently when it is replayed.")
        for name, value in outcome["metrics"].items():
            recorded = rows[name].iloc[0]
            is_same = math.isnan(recorded) if value is None else math.isclose(recorded, value, rel_tol=1e-6)
            require(is_same, f"game {index} has {name} {recorded}, but {value} when it is replayed.")


def every_strategy_finishes_its_games(subject: Subject) -> None:
    for name in subject.strategies:
        metrics = _simulate(subject, [name] * subject.game.usual_players, games=2000, seed=6).tables[
            "metrics"
        ]
        share = metrics.set_index("metric").estimate["unfinished"]
        require(share < 0.01, f"{name} leaves {share:.0%} of its games unfinished.")


def exact_odds_cover_the_choice_and_add_up_to_one(subject: Subject) -> None:
    played, scores = (
        next(subject.deals([DEFAULT] * subject.game.usual_players, None, seed=8)),
        ActionScores.new(),
    )
    for _ in range(12):
        if played.is_over:
            break
        seat = played.table.seat
        weigh_decision(played.state, played.rules, played.context.policies[seat], scores)
        odds, action = np.asarray(scores.of), played.decide()
        require(math.isclose(odds.sum(), 1), f"the odds of {played.decision} add up to {odds.sum()}.")
        require(odds[action] > 0, f"a choice at {played.decision} had no chance.")
        is_legal = all(has(played.secrets[seat].legal, int(each)) for each in np.flatnonzero(odds))
        require(is_legal, f"an option that is not legal has a chance at {played.decision}.")
        played.apply(action)


def every_feature_can_be_read_at_every_decision(subject: Subject) -> None:
    reader, plain = (
        _simulate(subject, [each] * max(subject.game.player_counts), games=500, seed=7).tables["seats"]
        for each in (feature_reader(subject.game), DEFAULT)
    )
    require(reader.equals(plain), "reading the features changes the games. A feature must write nothing.")


def _simulate(subject: Subject, players: list[Any], **settings: Any) -> Result:
    return simulate(subject.game.argument, players, quiet=True, **settings)


def _stream_bytes(dtype: np.dtype[Any]) -> Any:
    """Return a mask of the bytes of a record that belong to a `Stream`."""
    if dtype.shape:
        return np.tile(_stream_bytes(dtype.base), math.prod(dtype.shape))
    found = np.full(dtype.itemsize, dtype == Stream.dtype)
    for part, offset, *_ in (dtype.fields or {}).values():
        found[offset : offset + part.itemsize] |= _stream_bytes(part)
    return found


# The checks run in this order, since each trusts what those before it have checked.
TABLE_CHECKS = (
    every_state_is_sound_and_the_game_ends,
    a_resampled_state_is_sound_has_the_same_view_and_plays_on,
    many_games_share_out_their_wins,
)
GAME_CHECKS = (
    resampling_draws_the_hidden_parts_afresh,
    replays_agree_with_the_batch,
    every_strategy_finishes_its_games,
    exact_odds_cover_the_choice_and_add_up_to_one,
    every_feature_can_be_read_at_every_decision,
)
