"""How fast each row of weights learns, in a game whose observations are crowded.

With a thousand inputs on, one step of each would swamp the hidden layer. So the rows of a field that has many inputs
on take smaller steps. Each other field keeps its full pace.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from citadels_sim.engine.machine import Status
from citadels_sim.engine.observation import Observation
from citadels_sim.engine.random_games import in_random_game, random_states
from citadels_sim.engine.rules import Ruleset
from citadels_sim.strategies.network.encoder import encoder_of

_MOST_AT_FULL_PACE = 128  # inputs that may be on at once at the full pace
_GAMES, _STATES = 20, 1000


def paces_of(names: Sequence[str], ruleset: Ruleset, seats: int) -> NDArray[np.float32]:
    """Return a factor from 0 to 1 for each name of a row. A built-in game's encoder was written to suit the network."""
    if not encoder_of(ruleset.game).is_derived:
        return np.ones(len(names), np.float32)
    loads = inputs_on(ruleset, seats)
    room, paces = float(_MOST_AT_FULL_PACE), {}
    for place, field in enumerate(sorted(loads, key=loads.__getitem__)):
        share = min(loads[field], room / (len(loads) - place))
        paces[field], room = share / loads[field], room - share
    return np.array([paces.get(_field_of(name), 1) for name in names], np.float32)


def _field_of(name: str) -> str:
    return re.split(r"[\[: ]", name, maxsplit=1)[0]


def inputs_on(ruleset: Ruleset, seats: int) -> dict[str, float]:
    """Return how many inputs of each field are on at an average decision of random play."""
    encoder, rules = encoder_of(ruleset.game), ruleset.playable(seats)
    seen: Any = Observation.new()
    times_on, decisions = np.zeros(encoder.inputs.size, np.int64), 0
    for index, state in islice(random_states(ruleset.game, rules, _GAMES), _STATES):
        if state.table.status == Status.PLAYING:
            secret, seen.length, seen.actions = state.secrets[state.table.seat], 0, 0
            with in_random_game(index):
                encoder.observe(state.table, secret, rules, int(secret.legal), seen)
            times_on[seen.values["input"][: seen.starts[0]]] += 1
            decisions += 1
    totals = Counter[str]()
    for number, name, _ in encoder.inputs.named(ruleset.vocabularies):
        totals[_field_of(name)] += int(times_on[number])
    return {field: total / decisions for field, total in totals.items() if total}
