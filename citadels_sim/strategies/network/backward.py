"""The network's gradients. Each thread adds its own up as integers, so their sum is the same for any threads."""

from citadels_sim.engine.optional.observation import BIAS, SECOND_BIAS, VALUE_ONE, Observation
from citadels_sim.jit.kernels import kernel
from citadels_sim.jit.layers import (
    LAYER_BYTES,
    Floats,
    add_as_integers,
    as_floats,
    load,
    where_positive,
    zeros,
)
from citadels_sim.jit.memory import address_of, at
from citadels_sim.jit.records import Address, Int8, Record
from citadels_sim.strategies.network.forward import (
    HIDDEN_ONE,
    SCORE_ONE,
    WEIGHT_ONE,
    Network,
    action_layer,
    output_weights,
    own_output_row,
)
from citadels_sim.strategies.scratch import Step

GRADIENT_ONE = 16384.0
_OF_OUTPUTS, _OF_ROWS = GRADIENT_ONE / HIDDEN_ONE, GRADIENT_ONE / WEIGHT_ONE / VALUE_ONE
_NEGLIGIBLE = 1e-4  # an action whose score has a smaller gradient is passed over
_ROW_BITS = LAYER_BYTES.bit_length() - 1


class Gradient(Record):
    sums: Address  # laid out as the weights are, with twice the bytes
    touched: Address  # a byte for each row


class Byte(Record):
    value: Int8


@kernel
def _add(gradient: Gradient, offset: int, slopes: Floats) -> None:
    add_as_integers(gradient.sums + 2 * offset, slopes)
    at(Byte, gradient.touched + (offset >> _ROW_BITS)).value = 1


@kernel
def _add_to_rows(
    network: Network, gradient: Gradient, table: int, seen: Observation, start: int, stop: int, slopes: Floats
) -> None:
    for place in range(start, stop):
        _add(gradient, table + network.rows[seen.values[place].input], slopes * seen.values[place].value)


@kernel
def add_policy_gradient(
    network: Network, gradient: Gradient, step: Step, advantage: float, entropy: float, smoothing: float
) -> None:
    """Add the gradient of `advantage` × the log of the chosen action's odds, plus `entropy` × the odds' entropy.

    With `smoothing`, that share of the choice is spread evenly over all the actions.
    """
    seen, offset = step.observation, step.decision * network.table_bytes
    table, share, mean_score = network.weights + offset, 1 / step.whole, 0.0
    for action in range(seen.actions):
        mean_score += step.odds[action] * share * step.scores[action]
    of_hidden, evenly = as_floats(zeros()), smoothing / seen.actions
    for action in range(seen.actions):
        odds, target = step.odds[action] * share, (action == step.chosen) * (1 - smoothing) + evenly
        slope = advantage * (target - odds) - entropy * odds * (step.scores[action] - mean_score) / SCORE_ONE
        if abs(slope) < _NEGLIGIBLE:
            continue
        layer = action_layer(network, table, seen, action, load(address_of(step.hidden)))
        of_output = as_floats(layer) * (slope * _OF_OUTPUTS)
        _add(gradient, offset + own_output_row(network, seen, action), of_output)
        _add(gradient, offset + network.output_rows[BIAS], of_output)
        of_layer = as_floats(where_positive(layer, output_weights(network, table, seen, action))) * (
            slope * _OF_ROWS
        )
        _add_to_rows(network, gradient, offset, seen, seen.starts[action], seen.starts[action + 1], of_layer)
        of_hidden += of_layer
    _add_to_rows(network, gradient, offset, seen, seen.position_start, seen.starts[0], of_hidden)


@kernel
def add_critic_gradient(
    network: Network, gradient: Gradient, step: Step, win_error: float, lead_error: float
) -> None:
    """Add the gradient of minus half the squared errors. An error is the target less the estimate."""
    offset, layer = network.critic * network.table_bytes, load(address_of(step.critic_hidden))
    win_row, lead_row = offset + network.output_rows[BIAS], offset + network.output_rows[SECOND_BIAS]
    _add(gradient, win_row, as_floats(layer) * (win_error * _OF_OUTPUTS))
    _add(gradient, lead_row, as_floats(layer) * (lead_error * _OF_OUTPUTS))
    by_win = as_floats(where_positive(layer, load(network.weights + win_row))) * (win_error * _OF_ROWS)
    by_lead = as_floats(where_positive(layer, load(network.weights + lead_row))) * (lead_error * _OF_ROWS)
    _add_to_rows(network, gradient, offset, step.observation, 0, step.observation.starts[0], by_win + by_lead)
