"""The network's forward pass. It is compiled once, and serves every game.

Each kind of decision has a table of weights, with one row for each input, and so has the critic. The rows of the
position's inputs add up to a hidden layer. Each action adds the rows of its own inputs to that, and its score is
the rectified sum times its output weights. A softmax of the scores gives the odds.
"""

from citadels_sim.engine.optional.observation import BIAS, SECOND_BIAS, Observation
from citadels_sim.engine.rng import Stream, draw_fraction
from citadels_sim.jit.bits import Mask
from citadels_sim.jit.kernels import kernel
from citadels_sim.jit.layers import Layer, load, store, total, where_positive, zeros
from citadels_sim.jit.memory import address_of, call
from citadels_sim.jit.records import Address, Int32, Record, Row, row
from citadels_sim.strategies.scratch import Step

MAX_INPUTS = 1 << 16
WIN_SCALE = 2.0  # the critic's estimate of a certain win


class Network(Record):
    """A player's weights, as one set of rules numbers its inputs."""

    observe: Address
    weights: Address
    table_bytes: int
    critic: int  # the number of its table. A decision's table has the decision's number
    rows: Row[Int32] = row(MAX_INPUTS)  # the offset of each input's weights in a table
    output_rows: Row[Int32] = row(MAX_INPUTS)


@kernel
def observe(
    network: Network, table: Address, secret: Address, rules: Address, actions: Mask, out: Observation
) -> None:
    out.length = out.actions = 0
    call(network.observe, table, secret, rules, actions, out)
    out.starts[out.actions] = out.length


@kernel
def add_rows(
    network: Network, table: Address, seen: Observation, start: int, stop: int, layer: Layer
) -> Layer:
    for place in range(start, stop):
        layer += load(table + network.rows[seen.values[place].input]) * seen.values[place].value
    return layer


@kernel
def action_layer(network: Network, table: Address, step: Step, action: int) -> Layer:
    seen = step.observation
    return add_rows(
        network, table, seen, seen.starts[action], seen.starts[action + 1], load(address_of(step.hidden))
    )


@kernel
def own_output_row(network: Network, seen: Observation, action: int) -> int:
    return network.output_rows[seen.values[seen.starts[action]].input]


@kernel
def output_weights(network: Network, table: Address, seen: Observation, action: int) -> Layer:
    return load(table + network.output_rows[BIAS]) + load(table + own_output_row(network, seen, action))


@kernel
def find_odds(network: Network, step: Step) -> None:
    seen, table = step.observation, network.weights + step.decision * network.table_bytes
    store(
        address_of(step.hidden), add_rows(network, table, seen, seen.position_start, seen.starts[0], zeros())
    )
    top, whole = -1e30, 0.0
    for action in range(seen.actions):
        layer = action_layer(network, table, step, action)
        score = total(where_positive(layer, layer) * output_weights(network, table, seen, action))
        step.scores[action], top = score, max(top, score)
    for action in range(seen.actions):
        step.odds[action] = _exp(step.scores[action] - top)
        whole += step.odds[action]
    for action in range(seen.actions):
        step.odds[action] *= 1 / whole


@kernel
def _exp(power: float) -> float:
    """For a power of 0 or less. The system's own function rounds differently from one machine to the next."""
    part = max(power, -24.0) / 32
    square = part * part
    value = 1 + part + square * (1 / 2 + part * (1 / 6) + square * (1 / 24 + part * (1 / 120)))
    value *= value
    value *= value
    value *= value
    value *= value
    return value * value


@kernel
def draw_action(step: Step, rng: Stream) -> int:
    """Return its place among the actions."""
    left, chosen = draw_fraction(rng), 0
    for action in range(step.observation.actions - 1):
        left -= step.odds[action]
        chosen += left >= 0
    return chosen


@kernel
def judge(network: Network, step: Step) -> None:
    """Have the critic estimate the deciding seat's share of the win, and its final lead."""
    table = network.weights + network.critic * network.table_bytes
    layer = add_rows(network, table, step.observation, 0, step.observation.starts[0], zeros())
    layer = where_positive(layer, layer)
    store(address_of(step.critic_hidden), layer)
    step.win = total(layer * load(table + network.output_rows[BIAS]))
    step.lead = total(layer * load(table + network.output_rows[SECOND_BIAS]))
