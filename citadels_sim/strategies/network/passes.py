"""The network's forward and backward passes. They are compiled once, and serve every game.

Each kind of decision has a table of weights, with one row for each input, and so has the critic. The rows of the
position's inputs add up to a hidden layer. Each action adds the rows of its own inputs to that, and its score is
the rectified sum times its output weights. A softmax of the scores gives the odds.

Rows that many positions share fit any one of them badly, and bluffing needs exact odds. So a player of a short game
also has rows for situations, one of which is chosen by a hash of the whole position.

As in Stockfish's network, all of this is in fixed point. That halves the memory that a decision reads, and gives the
same games on every processor.
"""

import math

from citadels_sim.engine.observation import BIAS, MAX_INPUTS, SECOND_BIAS, VALUE_ONE, Observation
from citadels_sim.engine.rng import Stream, draw_fraction
from citadels_sim.jit.bits import Mask, below
from citadels_sim.jit.kernels import kernel
from citadels_sim.jit.layers import (
    LAYER_BYTES,
    Floats,
    Layer,
    add_as_integers,
    as_floats,
    dot,
    load,
    rectified,
    store,
    where_positive,
    zeros,
)
from citadels_sim.jit.memory import address_of, at, call, rarely
from citadels_sim.jit.records import Address, Int8, Int32, Record, Row, row
from citadels_sim.strategies.scratch import Activation

WIN_SCALE = 2.0  # the critic's estimate of a certain win
WEIGHT_ONE = 1 << 13  # the integer that stands for 1. So a weight is within ±4
HIDDEN_ONE = WEIGHT_ONE * VALUE_ONE >> 16
SCORE_ONE = WEIGHT_ONE * HIDDEN_ONE
SITUATIONS = 4093  # rows, a prime number of them
_MIXER = 0x2545F4914F6CDD1D

# This turns a score into a power of 2, with 52 bits after the point.
_LOG2_E = round(math.log2(math.e) * 2**30)
_FRACTION, _BEND = (1 << 52) - 1, 88  # 2^x is within 0.4% of 1 + x - x(1 - x) × 88/256


class Network(Record):
    """A player's weights, as one set of rules numbers its inputs."""

    observe: Address
    weights: Address
    table_bytes: int
    critic: int  # the number of its table. A decision's table has the decision's number
    situations: int  # the offset in a table of the first of their rows, or 0 if it has none
    rows: Row[Int32] = row(MAX_INPUTS)  # the offset of each input's weights in a table
    output_rows: Row[Int32] = row(MAX_INPUTS)
    keys: Row[Int32] = row(MAX_INPUTS)  # a hash of each input's name, if it has rows for situations


class MachineWord(Record):
    value: int


@kernel
def observe(
    network: Network, table: Address, secret: Address, rules: Address, actions: Mask, step: Activation
) -> None:
    out = step.observation
    out.length = out.actions = 0
    call(network.observe, table, secret, rules, actions, out)
    out.starts[out.actions] = out.length
    step.situation = _situation_row(network, out) if rarely(network.situations != 0) else 0


@kernel
def _situation_row(network: Network, seen: Observation) -> int:
    """Hash the position's inputs. Their order does not count, nor does any that the player has never met."""
    whole = 0
    for place in range(seen.position_start, seen.starts[0]):
        part = network.keys[seen.values[place].input] * (2 * seen.values[place].value + 1) * _MIXER
        whole += part ^ (part >> 29)
    return network.situations + (whole & below(62)) % SITUATIONS * LAYER_BYTES


@kernel
def add_rows(
    network: Network, table: Address, seen: Observation, start: int, stop: int, layer: Layer
) -> Layer:
    for place in range(start, stop):
        layer += load(table + network.rows[seen.values[place].input]) * seen.values[place].value
    return layer


@kernel
def _of_situation(table: Address, step: Activation) -> Layer:
    return load(table + step.situation) * VALUE_ONE


@kernel
def action_layer(network: Network, table: Address, seen: Observation, action: int, hidden: Layer) -> Layer:
    return rectified(add_rows(network, table, seen, seen.starts[action], seen.starts[action + 1], hidden))


@kernel
def own_output_row(network: Network, seen: Observation, action: int) -> int:
    return network.output_rows[seen.values[seen.starts[action]].input]


@kernel
def output_weights(network: Network, table: Address, seen: Observation, action: int) -> Layer:
    return load(table + network.output_rows[BIAS]) + load(table + own_output_row(network, seen, action))


@kernel
def find_odds(network: Network, step: Activation) -> None:
    seen, table, whole = step.observation, network.weights + step.decision * network.table_bytes, 0.0
    hidden = add_rows(network, table, seen, seen.position_start, seen.starts[0], _of_situation(table, step))
    store(address_of(step.hidden), hidden)
    for action in range(seen.actions):
        layer = action_layer(network, table, seen, action, hidden)
        step.scores[action] = score = dot(layer, output_weights(network, table, seen, action))
        at(MachineWord, address_of(step.odds) + 8 * action).value = _bits_of_exp(score)
        whole += step.odds[action]
    step.whole = whole


@kernel
def _bits_of_exp(score: int) -> int:
    """Build the float by hand, since the system's own function rounds differently from one machine to the next."""
    power = score * _LOG2_E
    part = (power & _FRACTION) >> 30
    return power + (1023 << 52) - part * ((1 << 22) - part) * _BEND


@kernel
def draw_action(step: Activation, rng: Stream) -> int:
    """Return its place among the actions."""
    left, chosen = draw_fraction(rng) * step.whole, 0
    for action in range(step.observation.actions - 1):
        left -= step.odds[action]
        chosen += left >= 0
    return chosen


@kernel
def judge(network: Network, step: Activation) -> None:
    """Have the critic estimate the deciding seat's share of the win, and its final lead."""
    table = network.weights + network.critic * network.table_bytes
    seen = step.observation
    layer = rectified(add_rows(network, table, seen, 0, seen.starts[0], _of_situation(table, step)))
    store(address_of(step.critic_hidden), layer)
    step.win = dot(layer, load(table + network.output_rows[BIAS])) / SCORE_ONE
    step.lead = dot(layer, load(table + network.output_rows[SECOND_BIAS])) / SCORE_ONE


# The network's gradients. Each thread adds its own up as integers, so their sum is the same for any threads.


GRADIENT_ONE = 16384.0
_OF_OUTPUTS, _OF_ROWS = GRADIENT_ONE / HIDDEN_ONE, GRADIENT_ONE / WEIGHT_ONE / VALUE_ONE
_NEGLIGIBLE = 1e-4  # an action whose score has a smaller gradient is passed over
_ROW_BITS = LAYER_BYTES.bit_length() - 1


class Gradient(Record):
    sums: Address  # laid out as the weights are, with twice the bytes
    touched: Address  # a byte for each row
    inputs: Address  # a word for each row, with the sum of its input's values in the positions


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
def _add_to_position(
    network: Network, gradient: Gradient, table: int, step: Activation, start: int, slopes: Floats
) -> None:
    seen = step.observation
    for place in range(start, seen.starts[0]):
        offset, value = table + network.rows[seen.values[place].input], seen.values[place].value
        _add(gradient, offset, slopes * value)
        at(MachineWord, gradient.inputs + 8 * (offset >> _ROW_BITS)).value += value
    if rarely(step.situation != 0):
        _add(gradient, table + step.situation, slopes * VALUE_ONE)


@kernel
def add_policy_gradient(
    network: Network, gradient: Gradient, step: Activation, advantage: float, entropy: float, smoothing: float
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
    _add_to_position(network, gradient, offset, step, seen.position_start, of_hidden)


@kernel
def add_critic_gradient(
    network: Network, gradient: Gradient, step: Activation, win_error: float, lead_error: float
) -> None:
    """Add the gradient of minus half the squared errors. An error is the target less the estimate."""
    offset, layer = network.critic * network.table_bytes, load(address_of(step.critic_hidden))
    win_row, lead_row = offset + network.output_rows[BIAS], offset + network.output_rows[SECOND_BIAS]
    _add(gradient, win_row, as_floats(layer) * (win_error * _OF_OUTPUTS))
    _add(gradient, lead_row, as_floats(layer) * (lead_error * _OF_OUTPUTS))
    by_win = as_floats(where_positive(layer, load(network.weights + win_row))) * (win_error * _OF_ROWS)
    by_lead = as_floats(where_positive(layer, load(network.weights + lead_row))) * (lead_error * _OF_ROWS)
    _add_to_position(network, gradient, offset, step, 0, by_win + by_lead)
