"""The compiled network, against the same one in NumPy and its finite differences."""

import numpy as np
import pytest

from citadels_sim.engine.observation import BIAS, SECOND_BIAS, VALUE_ONE
from citadels_sim.engine.rng import Stream, restart
from citadels_sim.jit.kernels import entry
from citadels_sim.jit.layers import LAYER_BYTES, WIDTH
from citadels_sim.strategies.network.passes import (
    GRADIENT_ONE,
    SCORE_ONE,
    WEIGHT_ONE,
    Gradient,
    Network,
    add_critic_gradient,
    add_policy_gradient,
    draw_action,
    find_odds,
    judge,
)
from citadels_sim.strategies.scratch import Activation

INPUTS, POLICY, CRITIC = 12, 0, 1
FOR_THE_CRITIC, POSITION = [(2, 1.0)], [(BIAS, 1.0), (3, -0.5), (4, 2.25)]
ACTIONS = [[(5, 1.0)], [(6, 1.0), (8, 0.75), (9, -1.5)], [(7, 1.0), (8, 1.0)], [(7, 1.0), (10, 0.125)]]
SITUATION = 11  # its row
CHOSEN, WIN, LEAD = 1, 1.5, -0.5


@entry
def forward(network: Network, step: Activation) -> None:
    find_odds(network, step)
    judge(network, step)


@entry
def backward(
    network: Network, gradient: Gradient, step: Activation, advantage: float, entropy: float, smoothing: float
) -> None:
    add_policy_gradient(network, gradient, step, advantage, entropy, smoothing)
    add_critic_gradient(network, gradient, step, WIN - step.win, LEAD - step.lead)


@entry
def draw(step: Activation, rng: Stream, key: int) -> int:
    restart(rng, key)
    return draw_action(step, rng)


@pytest.fixture
def weights():
    """Every product is exact in fixed point, and no unit sits on the rectifier's corner."""
    drawn = np.random.default_rng(1).integers(-8, 9, (2, 2 * INPUTS, WIDTH)) * 256
    drawn[:, BIAS] += 16
    return drawn.astype(np.int16)


def compiled(weights):
    network, step = Network.new(), Activation.new()
    network.weights, network.table_bytes, network.critic = weights.ctypes.data, weights.strides[0], CRITIC
    network.rows[:INPUTS], network.output_rows[:INPUTS] = LAYER_BYTES * np.arange(2 * INPUTS).reshape(2, -1)
    seen, parts = step.observation, [FOR_THE_CRITIC, POSITION, *ACTIONS]
    seen.position_start, *seen.starts[: len(ACTIONS) + 1] = np.cumsum([len(each) for each in parts])
    for place, (number, value) in enumerate(pair for part in parts for pair in part):
        seen.values[place] = number, value * VALUE_ONE
    seen.actions, step.decision, step.chosen = len(ACTIONS), POLICY, CHOSEN
    step.situation = SITUATION * LAYER_BYTES
    forward(network, step)
    return network, step


def plain(real):
    """Return the scores, and the critic's two estimates."""

    def layer(table, inputs):
        return np.maximum(sum(real[table, number] * value for number, value in [*inputs, (SITUATION, 1)]), 0)

    outputs = real[:, INPUTS:]
    scores = [
        layer(POLICY, POSITION + each) @ (outputs[POLICY, BIAS] + outputs[POLICY, each[0][0]])
        for each in ACTIONS
    ]
    return np.array(scores), outputs[CRITIC, [BIAS, SECOND_BIAS]] @ layer(CRITIC, FOR_THE_CRITIC + POSITION)


def softmax(scores):
    return np.exp(scores) / np.exp(scores).sum()


def test_the_forward_pass(weights):
    _, step = compiled(weights)
    scores, estimates = plain(weights / WEIGHT_ONE)
    assert list(step.scores[:4] / SCORE_ONE) == list(scores)
    assert [step.win, step.lead] == list(estimates)
    assert step.odds[:4] / step.whole == pytest.approx(softmax(scores), rel=0.007)


def test_actions_are_drawn_with_their_odds(weights):
    (_, step), rng = compiled(weights), Stream.new()
    shares = np.bincount([draw(step, rng, key) for key in range(20_000)]) / 20_000
    assert shares == pytest.approx(step.odds[:4] / step.whole, abs=0.012)


@pytest.mark.parametrize("seed", range(20))
def test_the_largest_weights_still_give_odds(seed):
    weights = np.random.default_rng(seed).choice([-32768, 32767], (2, 2 * INPUTS, WIDTH)).astype(np.int16)
    _, step = compiled(weights)
    assert (step.odds[:4] > 0).all()
    assert step.whole < np.inf


@pytest.mark.parametrize(
    ("advantage", "entropy", "smoothing"), [(1.5, 0, 0), (0, 5.0, 0), (-0.5, 0.3, 0.1), (0, 0, 0)]
)
def test_gradients_agree_with_finite_differences(weights, advantage, entropy, smoothing):
    def objective(real):
        scores, estimates = plain(real)
        odds, target = softmax(scores), (1 - smoothing) * np.eye(4)[CHOSEN] + smoothing / 4
        return (advantage * target - entropy * odds) @ np.log(odds) - (
            (estimates - [WIN, LEAD]) ** 2
        ).sum() / 2

    network, step = compiled(weights)
    gradient, sums, touched = (
        Gradient.new(),
        np.zeros(weights.shape, np.int32),
        np.zeros(weights.shape[:2], bool),
    )
    inputs = np.zeros(touched.shape, np.int64)
    gradient.sums, gradient.touched, gradient.inputs = (each.ctypes.data for each in (sums, touched, inputs))
    backward(network, gradient, step, advantage, entropy, smoothing)

    real, expected = weights / WEIGHT_ONE, np.zeros(weights.shape)
    for place in np.ndindex(2, 2 * INPUTS, 16):
        nudge = np.zeros(weights.shape)
        nudge[place] = 1e-6
        expected[place] = (objective(real + nudge) - objective(real - nudge)) / 2e-6
    assert np.abs(expected[POLICY if advantage or entropy else CRITIC]).max() > 0.1
    assert sums[..., :16] / GRADIENT_ONE == pytest.approx(expected[..., :16], rel=0.01, abs=0.003)
    assert touched[sums.any(2)].all()
    for table, seen in ((POLICY, POSITION), (CRITIC, FOR_THE_CRITIC + POSITION)):
        assert {number: each / VALUE_ONE for number, each in enumerate(inputs[table]) if each} == dict(seen)
