"""The network's gradients. Each thread adds its own up as integers, so their sum is the same for any threads."""

from citadels_sim.engine.optional.observation import BIAS, SECOND_BIAS, Observation
from citadels_sim.jit.kernels import kernel
from citadels_sim.jit.layers import LAYER_BYTES, Layer, add_as_integers, load, where_positive, zeros
from citadels_sim.jit.memory import address_of, at
from citadels_sim.jit.records import Address, Int8, Record
from citadels_sim.strategies.network.forward import (
    Network,
    action_layer,
    output_weights,
    own_output_row,
)
from citadels_sim.strategies.scratch import Step

UNIT = 65536.0  # integers, in a gradient of 1
_NEGLIGIBLE = 1e-4  # an action whose score has a smaller gradient is passed over
_ROW_BITS = LAYER_BYTES.bit_length() - 1


class Gradient(Record):
    sums: Address  # laid out as the weights are
    touched: Address  # a byte for each row


class Byte(Record):
    value: Int8


@kernel
def _add(gradient: Gradient, offset: int, layer: Layer) -> None:
    add_as_integers(gradient.sums + offset, layer)
    at(Byte, gradient.touched + (offset >> _ROW_BITS)).value = 1


@kernel
def _add_to_rows(
    network: Network, gradient: Gradient, table: int, seen: Observation, start: int, stop: int, layer: Layer
) -> None:
    for place in range(start, stop):
        _add(gradient, table + network.rows[seen.values[place].input], layer * seen.values[place].value)


@kernel
def add_policy_gradient(
    network: Network, gradient: Gradient, step: Step, advantage: float, entropy: float, smoothing: float
) -> None:
    """Add the gradient of `advantage` × the log of the chosen action's odds, plus `entropy` × the odds' entropy.

    With `smoothing`, that share of the choice is spread evenly over all the actions.
    """
    seen, offset = step.observation, step.decision * network.table_bytes
    table, mean_score = network.weights + offset, 0.0
    for action in range(seen.actions):
        mean_score += step.odds[action] * step.scores[action]
    of_hidden, of_shared = zeros(), zeros()
    for action in range(seen.actions):
        target = (action == step.chosen) * (1 - smoothing) + smoothing / seen.actions
        odds = step.odds[action]
        slope = advantage * (target - odds) - entropy * odds * (step.scores[action] - mean_score)
        if abs(slope) < _NEGLIGIBLE:
            continue
        layer = action_layer(network, table, step, action)
        of_output = where_positive(layer, layer) * (slope * UNIT)
        _add(gradient, offset + own_output_row(network, seen, action), of_output)
        of_shared += of_output
        of_layer = where_positive(layer, output_weights(network, table, seen, action)) * (slope * UNIT)
        _add_to_rows(network, gradient, offset, seen, seen.starts[action], seen.starts[action + 1], of_layer)
        of_hidden += of_layer
    _add(gradient, offset + network.output_rows[BIAS], of_shared)
    _add_to_rows(network, gradient, offset, seen, seen.position_start, seen.starts[0], of_hidden)


@kernel
def add_critic_gradient(
    network: Network, gradient: Gradient, step: Step, win_error: float, lead_error: float
) -> None:
    """Add the gradient of minus half the squared errors. An error is the target less the estimate."""
    offset, layer = network.critic * network.table_bytes, load(address_of(step.critic_hidden))
    of_win, of_lead = offset + network.output_rows[BIAS], offset + network.output_rows[SECOND_BIAS]
    _add(gradient, of_win, layer * (win_error * UNIT))
    _add(gradient, of_lead, layer * (lead_error * UNIT))
    of_layer = load(network.weights + of_win) * (win_error * UNIT) + load(network.weights + of_lead) * (
        lead_error * UNIT
    )
    seen = step.observation
    _add_to_rows(network, gradient, offset, seen, 0, seen.starts[0], where_positive(layer, of_layer))
