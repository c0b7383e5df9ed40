"""Work that finds whether two sets of rules ever differ in play. A shadow game under one takes the other's actions."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from citadels_sim.engine.effects_in_play import Held
from citadels_sim.engine.machine import BaseRules, Status
from citadels_sim.engine.play import VariantConfig, WorkerContext, most_steps, next_action, start_game
from citadels_sim.jit.kernels import entry, kernel
from citadels_sim.jit.memory import address_of, at, call, copy
from citadels_sim.jit.records import Address
from citadels_sim.runner.plan import Plan
from citadels_sim.runner.work import Dealer, Part, Worker, bytes_of


@kernel
def _differ(one: Any, other: Any, compared: Any) -> bool:
    differences = 0
    for place in range(len(one)):
        differences |= (one[place] ^ other[place]) & compared[place]
    return differences != 0


@entry
def _play_with_shadow(
    context: WorkerContext,
    state: Any,
    shadow: Any,
    state_bytes: Any,
    shadow_bytes: Any,
    compared: Any,
    configs: Any,
    shadow_rules: Address,
    first: int,
    stop: int,
    found: Any,
) -> None:
    """Count in `found[0]` the games that come to differ."""
    for index in range(first, stop):
        deal, rotation = index // context.rotations, index % context.rotations
        copy(context.config, at(VariantConfig, configs[deal % len(configs)]))
        rules = at(BaseRules, context.config.rules)
        start_game(context, shadow, at(BaseRules, shadow_rules), deal, rotation)
        start_game(context, state, rules, deal, rotation)
        for _ in range(most_steps(context)):
            if _differ(state_bytes, shadow_bytes, compared):
                found[0] += 1
                break
            if state.table.status != Status.PLAYING:
                break
            action = next_action(context, state, rules)
            call(context.step, state, rules, action)
            call(context.step, shadow, shadow_rules, action)


@dataclass(frozen=True)
class Shadow:
    """Its units are the first variant's games. The shadow has the last variant's rules, less any `muted` effect."""

    plan: Plan
    units: range
    muted: Held | None = None
    with_records, games_a_unit = False, 1

    def new_worker(self) -> Worker:
        dealer, configs, other = Dealer(self.plan), self.plan.configs([0]), self.plan.variants[-1].ruleset
        dealer.context.step, rules = self.plan.game.step.address, other.playable(self.plan.seats)
        if self.muted:
            other.effects.mute(rules, self.muted)
        shadow = self.plan.game.state.new()
        compared = np.full(shadow.dtype.itemsize, 255, np.uint8)
        compared[list(self.plan.game.copied_options)] = 0

        def play(games: range) -> Part:
            found = np.zeros(1, np.int64)

            def both(context: WorkerContext, state: Any) -> None:
                states = state, shadow, bytes_of(state), bytes_of(shadow), compared
                where = configs.addresses[0], address_of(rules), games.start, games.stop
                _play_with_shadow(context, *states, *where, found)

            return {"decisions": np.array(dealer.play(both)), "differs": found}

        return play

    def merge(self, earlier: Part, later: Part) -> Part:
        return {key: earlier[key] + later[key] for key in earlier}
