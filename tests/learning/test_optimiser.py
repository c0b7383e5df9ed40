"""One step of the compiled optimiser, against the same in NumPy."""

import numpy as np
import pytest

from citadels_sim.engine.observation import VALUE_ONE
from citadels_sim.jit.kernels import entry
from citadels_sim.jit.layers import WIDTH
from citadels_sim.strategies.network.passes import GRADIENT_ONE, WEIGHT_ONE
from citadels_sim.training.optimiser import Optimiser, RowState, update_table

ROWS, BIAS, RATE = 8, 1, 0.01
MEANS = np.array([0, 1, 0.9, 0.25, -0.5, 0, 0, 0])  # the last two rows have no gradient
SLOPES = np.random.default_rng(1).integers(-9000, 9000, (ROWS, WIDTH)) * (np.arange(ROWS) < 6)[:, None]


@entry
def step(optimiser: Optimiser, rate: float) -> None:
    update_table(optimiser, 0, rate)


def stepped(is_centred):
    """Two threads have each found half of the gradient."""
    optimiser, states = Optimiser.new(), np.zeros(ROWS, RowState.dtype)
    weights, exact = np.zeros((ROWS, WIDTH), np.int16), np.zeros((ROWS, WIDTH), np.float32)
    states["pace"] = 1
    optimiser.weights, optimiser.exact_weights, optimiser.states = (
        each.ctypes.data for each in (weights, exact, states)
    )
    optimiser.table_rows, optimiser.bias_row, optimiser.workers, optimiser.is_centred = (
        ROWS,
        BIAS,
        2,
        is_centred,
    )
    halves = [
        (SLOPES.astype(np.int32), SLOPES.any(1), (MEANS * 20 * VALUE_ONE).astype(np.int64)) for _ in range(2)
    ]
    for gradient, arrays in zip(optimiser.gradients, halves, strict=False):
        gradient.sums, gradient.touched, gradient.inputs = (each.ctypes.data for each in arrays)
    step(optimiser, RATE)
    assert not any(each.any() for arrays in halves for each in arrays)
    assert (weights == exact.astype(np.int16)).all()
    return exact / WEIGHT_ONE


def normalised(slopes):
    slopes = 2 * slopes / GRADIENT_ONE
    return RATE * slopes / np.sqrt((slopes**2).mean(-1, keepdims=True) + 1e-6)


def test_without_centring_each_row_steps_by_its_own_gradient():
    assert stepped(is_centred=False) == pytest.approx(normalised(SLOPES), abs=1e-6)


def test_with_it_only_the_bias_moves_the_layer_of_an_average_position():
    change, others = stepped(is_centred=True), np.arange(ROWS) != BIAS
    assert MEANS @ change == pytest.approx(normalised(SLOPES[BIAS]), abs=1e-6)
    assert change[others] == pytest.approx(
        normalised(SLOPES - np.outer(MEANS, SLOPES[BIAS]))[others], abs=1e-6
    )
