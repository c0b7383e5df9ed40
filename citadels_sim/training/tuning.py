"""`Tuning`, which improves one player's script with CMA-ES (Hansen and Ostermeier, 2001)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from citadels_sim.inputs.errors import InputError
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.race import SEARCH_DEALS, Race
from citadels_sim.runner.runner import Runner
from citadels_sim.stats.ratios import Moments
from citadels_sim.strategies.players import challenge
from citadels_sim.strategies.scripts import Script
from citadels_sim.strategies.search_space import SearchSpace

GENERATIONS, POPULATION = 30, 22  # the starting script and the latest mean also play in each generation
_FIRST_STEP = 0.2  # as a fraction of each parameter's range


@dataclass(frozen=True)
class Generation:
    script: Script  # the search's mean after this generation's update
    start: Moments  # how the starting script did on this generation's deals
    mean: Moments  # how the mean that this generation was drawn from did


def check_plain(script: Script) -> None:
    if any(each.policy for each in script.lineage):
        raise InputError(f"{script.label} is code, or extends code. Only a plain script can be varied.")


def is_tunable(script: Script) -> bool:
    return not any(each.policy for each in script.lineage) and len(SearchSpace.of(script).start) > 0


class Tuning:
    """A search for a better script. For self-play, the rivals labelled `copies` use the search's current mean."""

    def __init__(
        self, plan: Plan, script: Script, field: Sequence[Script], copies: str | None, metric: str
    ) -> None:
        first, players = plan.variants[0], challenge(script, field)
        self._plan = replace(plan, variants=[Variant(first.label, first.ruleset, players, first.save)])
        self._space = SearchSpace.of(players[0])
        self._label = script.label
        self._copies = copies
        self._metric = metric

    def generations(self, runner: Runner, budget: int) -> Iterator[Generation]:
        """Each generation's members share new deals."""
        from threadpoolctl import ThreadpoolController

        from citadels_sim.training.evolution import RepeatableCMA  # slow to import

        (low, high), start = self._space.bounds, self._space.start

        def setting(point: Any) -> Any:
            """Round to three digits of each range, so that the script that is written is the one that was tried."""
            digits = 2 - np.floor(np.log10(high - low)).astype(int)
            values = (low + point * (high - low)).tolist()
            return np.clip(list(map(round, values, digits.tolist())), low, high)

        seed = int(np.random.default_rng([self._plan.seed, 0]).integers(2**31))
        search = RepeatableCMA(
            (start - low) / (high - low), _FIRST_STEP, seed=seed, population_size=POPULATION
        )
        deals = max(budget // (GENERATIONS * (POPULATION + 2) * self._plan.rotations), 1)
        libraries = ThreadpoolController()
        for number in range(GENERATIONS):
            with libraries.limit(limits=1):  # or the libraries' idle threads would spin during the games
                points = [search.ask() for _ in range(POPULATION)]
            settings = np.array([start, setting(search.mean), *map(setting, points)])
            first = np.full(len(settings), SEARCH_DEALS + number * deals)
            copies = (self._copies, settings[1]) if self._copies else None
            race = Race(self._plan, self._space, self._metric, settings, first, deals, copies)
            part = runner.run(race)
            # Values outside a parameter's range are clipped, so ties go to the point that strays less from it.
            strays = [1e-9 * np.abs(point - point.clip(0, 1)).sum() for point in points]
            search.tell(list(zip(points, strays - race.merits(part)[2:], strict=True)))
            script = replace(self._space.script_at(setting(search.mean)), label=self._label)
            yield Generation(script, race.moments(part, 0), race.moments(part, 1))
