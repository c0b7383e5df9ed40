"""Work that changes how players play, and follows each game step by step: for all seats, or for one among the rest."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache
from typing import Any

import numpy as np

from citadels_sim.engine.game import Game
from citadels_sim.engine.machine import MAX_SEATS, NOBODY, BaseRules, Status, end_game
from citadels_sim.engine.observers import ROUNDS
from citadels_sim.engine.play import Purpose, VariantConfig, WorkerContext, most_steps, start_game
from citadels_sim.engine.policy import MAX_DECISIONS, choose
from citadels_sim.engine.rng import Stream, branch, draw_fraction, draw_member, restart
from citadels_sim.jit.bits import MAX_MEMBERS, Mask, bit, has, lowest, members, several
from citadels_sim.jit.kernels import Entry, kernel, specialised
from citadels_sim.jit.memory import address_of, at, call, copy
from citadels_sim.jit.records import Address, Int8, Record, Row, row
from citadels_sim.runner.plan import Plan
from citadels_sim.runner.work import Dealer, Part, Worker, bytes_of


@dataclass(frozen=True)
class Style:
    """A way to play that departs from a player's own."""

    slip: float = 0.0  # the chance that any choice is made at random
    at_random: Collection[int] = ()  # decisions
    # By decision and action. The player chooses among the legal actions of the highest rank. Others have rank 0.
    ranks: Mapping[int, Mapping[int, int]] = field(default_factory=dict)


@dataclass(frozen=True)
class Treatment:
    """One seat is the subject, and the seats take turns at that."""

    subject: Style = Style()
    others: Style = Style()
    card: int | None = None  # the subject is given it


class StyleRecord(Record):
    slip: float
    is_random: Row[bool] = row(MAX_DECISIONS)
    is_ranked: Row[bool] = row(MAX_DECISIONS)
    ranks: Row[Row[Int8]] = row(MAX_DECISIONS, MAX_MEMBERS + 1)


class TreatmentRecord(Record):
    subject: StyleRecord
    others: StyleRecord
    give: Address  # or 0
    card: int


class Follower(Record):
    """Working memory for the game in play."""

    rng: Stream  # apart from the players' own, so that a game is changed only by the choices that differ
    standings: Row[Row[int]] = row(ROUNDS, MAX_SEATS)


# The columns of a game's row. WIN to CHANGED are the subject's: CHANGED counts the choices that its style overruled.
# KNOWN is a checksum of all that the players knew at each step, if that is asked for.
Column = IntEnum(
    "Column", "WIN SCORE ASKED CHANGED STEPS DECISIONS LENGTH ENDING CUT_OFF WINNERS KNOWN", start=0
)
UNFINISHED, CUT_OFF = (
    -1,
    -2,
)  # in place of an ending: the rules have stopped the game, or the limit on steps has


def _record_of(treatment: Treatment, game: Game) -> TreatmentRecord:
    record = TreatmentRecord.new()
    for own, style in ((record.subject, treatment.subject), (record.others, treatment.others)):
        own.slip = style.slip
        for decision in style.at_random:
            own.is_random[decision] = True
        for decision, ranks in style.ranks.items():
            own.is_ranked[decision] = True
            for action, rank in ranks.items():
                own.ranks[decision][action] = rank
    if treatment.card is not None and game.intervention:
        record.give, record.card = game.intervention.give.address, treatment.card
    return record


@kernel
def _highest_ranked(style: StyleRecord, decision: int, legal: Mask) -> Mask:
    best, top = 0, -128
    for action in members(legal):
        rank = style.ranks[decision][action]
        if rank >= top:
            best, top = bit(action) | (best if rank == top else 0), rank
    return best


@kernel
def _own_choice(context: WorkerContext, state: Any, rules: Any, style: StyleRecord, allowed: Mask) -> int:
    secret, policy = state.secrets[state.table.seat], context.policies[state.table.seat]
    if style.slip > 0 and draw_fraction(policy.rng) < style.slip:
        return draw_member(policy.rng, allowed)
    legal, secret.legal = secret.legal, allowed
    action = choose(state.table, secret, rules, policy)
    secret.legal = legal
    return action


@kernel
def _leader(follower: Follower, ended: int, seats: int) -> int:
    leader, standings = 0, follower.standings[ended]
    top = standings[0]
    for seat in range(1, seats):
        if standings[seat] >= top:
            leader, top = seat if standings[seat] > top else NOBODY, standings[seat]
    return leader


# `_follow` is a template. Each game puts its own record and kernels in place of these names.
Rules: Any = BaseRules
length: Any = None
standing: Any = None
ending: Any = None


def _follow(
    context: WorkerContext,
    state: Any,
    follower: Follower,
    configs: Any,
    treatments: Any,
    first: int,
    blocks: int,
    state_bytes: Any,
    watched: Any,
    rows: Any,
    by_seat: Any,
    of_game: Any,
    leaders: Any,
    choices: Any,
) -> None:
    """Play some deals under each treatment. The last four arrays are empty, unless there is only one."""
    table, outcome, learners, is_census = state.table, context.outcome, len(configs), len(leaders) > 0
    for place in range(rows.shape[0] * rows.shape[1]):
        # A learner plays all its games together, while its weights are in the processor's cache.
        number, game = place % rows.shape[0], _in_turn(place // rows.shape[0], rows.shape[1], learners)
        treatment, deal, found = at(TreatmentRecord, treatments[number]), first + game, rows[number, game]
        copy(context.config, at(VariantConfig, configs[deal % learners]))
        rules = at(Rules, context.config.rules)
        subject, key = (
            deal // blocks % rules.seats,
            branch(branch(context.config.seed, deal), Purpose.INTERVENTION),
        )
        start_game(context, state, rules, deal, 0)
        if treatment.give:
            call(treatment.give, state, rules, subject, treatment.card, key)
        restart(follower.rng, branch(key, 0))
        rounds = 0
        while table.status == Status.PLAYING and found[Column.STEPS] < most_steps(context):
            while is_census and rounds + 1 < min(length(table), ROUNDS):
                rounds += 1
                for seat in range(rules.seats):
                    follower.standings[rounds][seat] = standing(table, seat)
                leaders[game, rounds] = _leader(follower, rounds, rules.seats)
            decision, legal = table.decision, state.secrets[table.seat].legal
            action = lowest(legal)
            if several(legal):
                style = treatment.subject if table.seat == subject else treatment.others
                action = own = _own_choice(context, state, rules, style, legal)
                if style.is_random[decision]:
                    action = draw_member(follower.rng, legal)
                elif style.is_ranked[decision]:
                    best = _highest_ranked(style, decision, legal)
                    if not has(best, own):
                        action = (
                            _own_choice(context, state, rules, style, best) if several(best) else lowest(best)
                        )
                found[Column.DECISIONS] += 1
                if table.seat == subject:
                    found[Column.ASKED] += 1
                    found[Column.CHANGED] += action != own
                if is_census:
                    choices[deal % blocks, decision, action, 1] += 1
                    for each in members(legal):
                        choices[deal % blocks, decision, each, 0] += 1
            call(context.step, state, rules, action)
            found[Column.STEPS] += 1
            for offset in watched:
                found[Column.KNOWN] += state_bytes[offset] * offset
        found[Column.ENDING] = ending(state) if table.status == Status.FINISHED else UNFINISHED
        if table.status == Status.PLAYING:
            found[Column.ENDING], found[Column.CUT_OFF] = CUT_OFF, 1
            end_game(state, Status.UNFINISHED, 0)
        call(context.measure, state, rules, outcome)
        found[Column.WIN], found[Column.SCORE] = outcome.by_seat[subject][0], outcome.by_seat[subject][1]
        found[Column.LENGTH], found[Column.WINNERS] = length(table), table.winners
        if is_census:
            halfway = min(length(table) // 2, rounds)
            for seat in range(rules.seats):
                by_seat[game, seat, 0] = follower.standings[halfway][seat] if halfway > 0 else 0
                for metric in range(context.seat_metrics):
                    by_seat[game, seat, 1 + metric] = outcome.by_seat[seat][metric]
            for metric in range(context.game_metrics):
                of_game[game, metric, 0] = outcome.totals[context.game_metric[metric]]
                of_game[game, metric, 1] = outcome.counts[context.game_metric[metric]]


@kernel
def _in_turn(place: int, games: int, learners: int) -> int:
    """Count through the games by steps of `learners`, and then again from the next."""
    turn = 0
    while place * learners + turn >= games:
        place -= (games - turn + learners - 1) // learners
        turn += 1
    return place * learners + turn


@kernel
def _nothing(of: Any) -> int:
    return 0


@kernel
def _no_standing(table: Any, seat: int) -> int:
    return 0


@cache
def _follower_of(game: Game) -> Entry[..., None]:
    names = {
        "Rules": game.rules,
        "length": game.progress.length if game.progress else _nothing,
        "standing": game.progress.standing if game.progress else _no_standing,
        "ending": (game.endings and game.endings.which) or _nothing,
    }
    return specialised(_follow, {"state": game.state}, names)


class _Player:
    """It plays the first variant of a plan, on one thread."""

    def __init__(self, plan: Plan, treatments: Sequence[Treatment], watched: Sequence[int] = ()) -> None:
        self._watched = np.array(watched, np.int64)
        self._plan, self._dealer, self._configs = plan, Dealer(plan), plan.configs([0])
        self._dealer.context.step, self._follower = plan.game.step.address, Follower.new()
        self._records = [_record_of(each, plan.game) for each in treatments]

    def play(self, deals: range, is_census: bool) -> Part:
        plan, games = self._plan, len(deals) if is_census else 0
        part: Part = {
            "rows": np.zeros((len(self._records), len(deals), len(Column)), np.int64),
            "by_seat": np.zeros((games, plan.seats, 1 + len(plan.game.metrics.of_seats)), np.int32),
            "of_game": np.zeros((games, len(plan.metrics), 2), np.int32),
            "leaders": np.full((games, ROUNDS), NOBODY, np.int8),
            "choices": np.zeros(
                (plan.blocks * is_census, max(plan.game.questions) + 1, MAX_MEMBERS + 1, 2), np.int64
            ),
        }
        where = (
            self._configs.addresses[0],
            np.array(list(map(address_of, self._records))),
            deals.start,
            plan.blocks,
        )
        watching = bytes_of(self._dealer.state), self._watched
        self._dealer.play(_follower_of(plan.game), self._follower, *where, *watching, *part.values())
        return part


@dataclass(frozen=True)
class WholeTables:
    """Its units are games in which every player has one style. A part has a row for each, and counts their choices."""

    plan: Plan
    units: range
    style: Style
    with_records, games_a_unit = False, 1

    def new_worker(self) -> Worker:
        player = _Player(self.plan, [Treatment(self.style, self.style)])

        def play(deals: range) -> Part:
            part = player.play(deals, is_census=True)
            return part | {"rows": part["rows"][0]}

        return play

    def merge(self, earlier: Part, later: Part) -> Part:
        rows = {key: np.concatenate([earlier[key], later[key]]) for key in earlier if key != "choices"}
        return rows | {"choices": earlier["choices"] + later["choices"]}


@dataclass(frozen=True)
class Experiment:
    """Its units are deals, each played under every treatment. A part has their rows' sums, by treatment and block."""

    plan: Plan
    units: range
    treatments: Sequence[Treatment]
    sums_knowledge: bool = False
    with_records = False

    @property
    def games_a_unit(self) -> float:
        return len(self.treatments)

    def new_worker(self) -> Worker:
        watched = self.plan.game.knowledge if self.sums_knowledge else ()
        player, blocks = _Player(self.plan, self.treatments, watched), self.plan.blocks

        def play(deals: range) -> Part:
            sums = np.zeros((blocks, len(self.treatments), len(Column)), np.int64)
            np.add.at(
                sums,
                np.array(deals, int) % blocks,
                player.play(deals, is_census=False)["rows"].swapaxes(0, 1),
            )
            return {"sums": sums.swapaxes(0, 1)}

        return play

    def merge(self, earlier: Part, later: Part) -> Part:
        return {"sums": earlier["sums"] + later["sums"]}
