"""RMSProp, with one scale for each row of weights, on inputs that are centred as it goes.

Few inputs are ever negative, so every row's gradient is largely a copy of the bias's. Steps along that one direction
would switch units off for good, long before the other directions had been learned. So each row steps as if its input's
mean over the batch had been taken off, and the bias makes up for it. The network that plays needs no change for that.
"""

import math

from citadels_sim.jit.bits import Mask, has, members
from citadels_sim.jit.kernels import kernel
from citadels_sim.jit.layers import (
    FLOATS_BYTES,
    LAYER_BYTES,
    WIDTH,
    Floats,
    as_layer,
    clipped,
    load_floats,
    move_integers,
    store,
    take_integers,
    total,
)
from citadels_sim.jit.memory import at
from citadels_sim.jit.records import Address, Float32, Record, Row, row
from citadels_sim.strategies.network.passes import GRADIENT_ONE, WEIGHT_ONE, Byte, Gradient, MachineWord

MAX_WORKERS = 32
_MEMORY = 200  # updates, over which a row's state is averaged


class RowState(Record):
    """What the optimiser knows of one row of weights."""

    mean_square: Float32  # of its gradient
    updates: Float32
    pace: Float32  # a factor on its steps


_STATE_BYTES = RowState.dtype.itemsize


class Optimiser(Record):
    weights: Address
    exact_weights: Address  # the same as floats, in which small steps add up
    states: Address  # a `RowState` for each row
    tables: int
    table_rows: int
    bias_row: int  # in each table
    is_centred: bool
    workers: int
    gradients: Row[Gradient] = row(MAX_WORKERS)


@kernel
def _take_slope(optimiser: Optimiser, number: int) -> Floats:
    """Add up the threads' gradients of a row that one of them has touched, and clear them."""
    offset, sums = number * FLOATS_BYTES, 0
    for worker in range(optimiser.workers):
        gradient = optimiser.gradients[worker]
        if at(Byte, gradient.touched + number).value:
            at(Byte, gradient.touched + number).value = 0
            if sums:
                move_integers(sums, gradient.sums + offset)
            else:
                sums = gradient.sums + offset
    return take_integers(sums) * (1 / GRADIENT_ONE)


@kernel
def _take_inputs(optimiser: Optimiser, number: int) -> int:
    whole = 0
    for worker in range(optimiser.workers):
        own = at(MachineWord, optimiser.gradients[worker].inputs + 8 * number)
        whole, own.value = whole + own.value, 0
    return whole


@kernel
def _touched_among(optimiser: Optimiser, first: int) -> Mask:
    """Return a bit in the byte of each of eight rows that has a gradient."""
    touched = 0
    for worker in range(optimiser.workers):
        touched |= at(MachineWord, optimiser.gradients[worker].touched + first).value
    return touched


@kernel
def _state_of(optimiser: Optimiser, number: int) -> RowState:
    """Return it with one more update counted."""
    state = at(RowState, optimiser.states + number * _STATE_BYTES)
    state.updates = min(state.updates + 1, _MEMORY)
    return state


@kernel
def _step(state: RowState, slope: Floats, rate: float) -> Floats:
    state.mean_square += (total(slope * slope) / WIDTH - state.mean_square) / state.updates
    return slope * (rate * state.pace * WEIGHT_ONE / math.sqrt(state.mean_square + 1e-6))


@kernel
def _move(optimiser: Optimiser, number: int, change: Floats) -> None:
    weights = clipped(load_floats(optimiser.exact_weights + number * FLOATS_BYTES) + change, 32767.0)
    store(optimiser.exact_weights + number * FLOATS_BYTES, weights)
    store(optimiser.weights + number * LAYER_BYTES, as_layer(weights))


@kernel
def update_table(optimiser: Optimiser, table: int, rate: float) -> None:
    """Take one step, and clear the gradients."""
    start = table * optimiser.table_rows
    bias = start + optimiser.bias_row
    if not has(_touched_among(optimiser, bias & -8), 8 * (bias & 7)):
        return
    common, of_bias = _take_slope(optimiser, bias), _state_of(optimiser, bias)
    bias_step = _step(of_bias, common, rate)
    share = int(optimiser.is_centred) / _take_inputs(optimiser, bias)
    for first in range(start, start + optimiser.table_rows, 8):
        for place in members(_touched_among(optimiser, first)):
            number = first + (place >> 3)
            slope, state = _take_slope(optimiser, number), _state_of(optimiser, number)
            centre = share * _take_inputs(optimiser, number)
            step = _step(state, slope + common * -centre, rate)
            bias_step += step * -centre
            _move(optimiser, number, step)
    _move(optimiser, bias, bias_step)
