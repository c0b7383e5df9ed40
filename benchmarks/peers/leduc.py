"""Learning Leduc poker, judged by OpenSpiel's exact exploitability. Its NFSP has the settings of its own example."""

import time

import torch
from absl import flags
from open_spiel.python import rl_environment
from open_spiel.python.algorithms.exploitability import exploitability
from open_spiel.python.examples import nfsp_leduc_pytorch as example
from open_spiel.python.pytorch import nfsp

import citadels_sim as cs
from benchmarks.exploitability import PEER, leduc_exploitability
from benchmarks.measuring import LEDUC, seconds_to_learn

SECONDS, LOOKS, SEEDS = 600, 10, (1, 2, 3)
_SETTINGS = """replay_buffer_capacity reservoir_buffer_capacity min_buffer_size_to_learn anticipatory_param batch_size
learn_every rl_learning_rate sl_learning_rate optimizer_str loss_str update_target_network_every discount_factor
epsilon_decay_duration epsilon_start epsilon_end"""


def peers_exploitability():
    """Return the least that it shows in its time, which leaves out the time to measure it."""
    flags.FLAGS(["nfsp"])
    torch.manual_seed(1)
    settings = {name: flags.FLAGS[name].value for name in _SETTINGS.split()}
    game = rl_environment.Environment("leduc_poker")
    sizes = game.observation_spec()["info_state"][0], game.action_spec()["num_actions"], [128]
    agents, found = [nfsp.NFSP(seat, *sizes, **settings) for seat in range(2)], []
    for _ in range(LOOKS):
        deadline = time.perf_counter() + SECONDS / LOOKS
        while time.perf_counter() < deadline:
            moment = game.reset()
            while not moment.last():
                moment = game.step([agents[moment.observations["current_player"]].step(moment).action])
            for agent in agents:
                agent.step(moment)
        found.append(exploitability(PEER, example.NFSPPolicies(game, agents, nfsp.MODE.AVERAGE_POLICY)))
    return min(found)


def rows():
    theirs = peers_exploitability()

    def learn(budget, seed):
        return cs.learn(
            LEDUC, start="random", budget=budget, games=2, seed=seed, workers=1, quiet=True
        ).player

    seconds, reached = seconds_to_learn(learn, leduc_exploitability, lambda found: found <= theirs, SEEDS)
    work = f"seconds to an exploitability of {theirs:.2f} in Leduc"
    yield (
        work,
        "OpenSpiel's NFSP",
        str(SECONDS),
        f"{seconds:.1f} ({reached:.2f})",
        f"{SECONDS / seconds:.0f}×",
        "50×",
    )
