import pickle
import warnings
from itertools import pairwise

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers.vector import NormalizeObservation, RecordEpisodeStatistics

import citadels_sim as cs
from citadels_sim.engine.observation import VALUE_ONE
from citadels_sim.games import GAMES
from citadels_sim.strategies.network.encoder import encoder_of
from tests.kit.kuhn_poker import in_a_file
from tests.support.own_games import HEARTS, LEDUC

with warnings.catch_warnings(action="ignore"):  # this imports PettingZoo's own games, in a deprecated way
    from pettingzoo.test import api_test, seed_test

NAMES = [*(game.name for game in GAMES), HEARTS, LEDUC]
each_game = pytest.mark.parametrize("game", NAMES, ids=lambda name: name.rpartition("/")[2])
# PettingZoo gives the first three for any action mask, unless the game is on its list of its own.
advice_of_pettingzoo = pytest.mark.filterwarnings(
    "ignore:Observation is not a NumPy array",
    "ignore:Observation space for each agent probably should be",
    "ignore:Action mask numpy array is all zeros",
    "ignore:Observation numpy array is all zeros",  # a seat that has not yet had a choice
)


def fussy(observation, mask):
    """An agent whose choice changes with anything that it sees."""
    legal = np.flatnonzero(mask)
    return legal[int(np.abs(observation).astype(float) @ np.arange(len(observation))) % len(legal)]


def rewards_of(env, games):
    rewards = []
    for game in range(games):
        observation, info = env.reset(seed=None if game else 5)
        is_over = False
        while not is_over:
            observation, reward, is_over, _, info = env.step(fussy(observation, info["action_mask"]))
        rewards.append(reward)
    return rewards


@each_game
@advice_of_pettingzoo
def test_pettingzoos_checks_pass(game):
    api_test(cs.env(game), 300)
    seed_test(lambda: cs.env(game), 100)


@each_game
def test_gymnasiums_checks_pass(game):
    check_env(cs.gym_env(game, render_mode="ansi"))


@advice_of_pettingzoo
def test_a_variant_with_another_cast_and_size_passes_too():
    env = cs.env("citadels", rules="edition-2016:cast=cunning-agents", seats=6)
    api_test(env, 300)
    assert len(env.possible_agents) == 6


@advice_of_pettingzoo
def test_a_game_that_declares_no_inputs_has_its_records_for_them(here):
    api_test(env := cs.env(in_a_file()), 20)
    env.reset(seed=1)
    seen = dict(zip(env.observation_names, env.observe("player_0")["observation"], strict=True))
    assert f"card: {next(card for card in (1, 2, 3) if seen[f'secret.card is:{card}'])}" in env.render()


@each_game
def test_an_environment_plays_the_games_that_simulate_does(game):
    seats = len(cs.env(game).possible_agents)
    rivals = ["balanced"] * (seats - 1)
    env = cs.gym_env(game, rivals or None, metric="score")
    records = cs.simulate(game, [fussy, *rivals], games=4 * seats, seed=5).records()
    first_of_each_deal = records[records.strategy == "fussy"].drop_duplicates("deal")
    assert rewards_of(env, 4) == list(first_of_each_deal.score * (-1 if game == HEARTS else 1))


def test_an_episodes_seat_does_not_follow_from_the_one_before():
    env = cs.gym_env(LEDUC, "random")
    env.reset(seed=1)
    starts = [env.reset() for _ in range(400)]
    assert 0.4 < np.mean([info["seat"] for _, info in starts]) < 0.6
    assert 0.4 < np.mean([one[1]["seat"] == two[1]["seat"] for one, two in pairwise(starts)]) < 0.6


@pytest.mark.parametrize("mode", AutoresetMode, ids=lambda mode: mode.value)
@pytest.mark.parametrize("seed", [5, [9, 2, 9]], ids=["one seed", "a list"])
def test_a_vector_environment_does_what_gymnasiums_own_vector_does(mode, seed):
    ours = cs.vector_env("citadels", 3, "3xbalanced", autoreset_mode=mode)
    theirs = SyncVectorEnv([lambda: cs.gym_env("citadels", "3xbalanced")] * 3, autoreset_mode=mode)
    (observations, info), ended = ours.reset(seed=seed), 0
    assert np.array_equal(observations, theirs.reset(seed=seed)[0])
    while ended < 7:
        actions = list(map(fussy, observations, info["action_mask"]))
        (*outcome, info), (*expected, expected_info) = ours.step(actions), theirs.step(actions)
        assert all(map(np.array_equal, outcome, expected))
        observations, is_over = outcome[0], outcome[2]
        assert ("final_obs" in info) == ("final_obs" in expected_info)
        assert all(map(np.array_equal, info.get("final_obs", ()), expected_info.get("final_obs", ())))
        ended += is_over.sum()
        if mode == AutoresetMode.DISABLED and is_over.any():
            with pytest.raises(cs.InputError, match=f"environment {is_over.argmax()}: no game is in play"):
                ours.step(list(map(np.argmax, info["action_mask"])))
            observations, info = ours.reset(options={"reset_mask": is_over})
            assert np.array_equal(observations, theirs.reset(options={"reset_mask": is_over})[0])


def test_gymnasiums_wrappers_work_with_the_default_mode():
    many = NormalizeObservation(RecordEpisodeStatistics(cs.vector_env("tower-of-doubt", 4, "random")))
    many.reset(seed=1)
    many.action_space.seed(1)
    steps, lengths, is_over = np.zeros(4), [], np.zeros(4, bool)
    while len(lengths) < 20:
        steps = np.where(is_over, 0, steps + 1)
        _, _, is_over, _, info = many.step(np.where(is_over, -1, many.action_space.sample()))
        lengths += [(info["episode"]["l"][each], steps[each]) for each in np.flatnonzero(is_over)]
    assert all(counted == taken for counted, taken in lengths)


@pytest.mark.parametrize("rules", ["standard", "standard:max_rounds=2"], ids=["finished", "truncated"])
def test_the_last_observation_is_the_agents_own_from_after_the_end(rules):
    env = cs.gym_env("citadels", "3xbalanced", rules=rules)
    for seed in range(8):
        (observation, info), ends = env.reset(seed=seed), ()
        while not any(ends):
            before = observation
            observation, _, *ends, info = env.step(fussy(observation, info["action_mask"]))
        seen, table = (
            dict(zip(env.observation_names, observation, strict=True)),
            env._episodes._states["table"][0],
        )
        assert seen[f"gold:{min(table['gold'][info['seat']], 9)}"] == 1
        assert not np.array_equal(observation, before)
        assert not info["action_mask"].any()


def test_every_agent_of_a_table_sees_the_end_from_its_own_seat():
    env = cs.env("citadels", rules="standard:max_rounds=3")
    env.reset(seed=1)
    while not env.truncations[env.agent_selection]:
        env.step(fussy(*env.last()[0].values()))
    for agent, gold in zip(env.agents, env._episodes._states["table"][0]["gold"], strict=False):
        assert env.observe(agent)["observation"][env.observation_names.index(f"gold:{gold}")] == 1


@pytest.mark.parametrize("make", [cs.env, lambda game: cs.gym_env(game, "3xrandom")], ids=["table", "seat"])
def test_a_sample_that_is_no_longer_legal_is_an_error(make):
    env = make("citadels")
    env.reset(seed=1)
    action = (env.action_space(env.agent_selection) if make is cs.env else env.action_space).sample()
    env.step(action)
    with pytest.raises(cs.InputError, match="is not legal now"):
        env.step(action)


def test_rewards_are_shares_of_the_win():
    many = cs.vector_env(LEDUC, 500, against="random")
    many.reset(seed=1)
    many.action_space.seed(1)
    assert {each for _ in range(5) for each in many.step(many.action_space.sample())[1]} == {0, 0.5, 1}


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_the_observation_holds_every_input_that_learn_gets(game):
    env, encoder = cs.env(game.name), encoder_of(game)
    names = {
        number: name for number, name, _ in encoder.inputs.named(env._episodes.variant.ruleset.vocabularies)
    }
    described = {block for blocks in encoder.of_actions.values() for block in blocks}
    left_out = {
        block.name
        for first, block in encoder.inputs.blocks.items()
        if first in encoder.implied or (block.is_identity and first not in described)
    }
    for seed in range(3):
        env.reset(seed=seed)
        while not env.terminations[env.agent_selection]:
            seen, given = env._episodes._batch.encoding.seen, env.last()[0]
            values = seen.values[: seen.length].tolist()
            kept = sum(value for number, value in values if names[number].split(":")[0] not in left_out)
            assert given["observation"].sum() == pytest.approx(kept / VALUE_ONE, abs=1e-3)
            env.step(fussy(given["observation"], given["action_mask"]))
    assert len(set(env.observation_names)) == len(env.observation_names)


def test_entries_and_actions_have_names():
    env = cs.gym_env("citadels", rules="standard:starting_gold=5")
    observation, info = env.reset(seed=1)
    seen = dict(zip(env.observation_names, observation, strict=True))
    offered = [env.action_names[each] for each in np.flatnonzero(info["action_mask"])]
    assert (seen["gold:5"], seen["gold:2"], seen["decision:pick"]) == (1, 0, 1)
    assert offered == [f"pick:{name[9:]}" for name in seen if name.startswith("on offer:") and seen[name]]
    assert all(name in env.render() for name in offered)


@pytest.mark.parametrize("action", [0, -1, 3, 10**30, 1.0, "call", None, True, [1, 2]])
def test_an_illegal_action_is_an_error_and_changes_nothing(action):
    env = cs.env(LEDUC)
    env.reset(seed=1)
    with pytest.raises(cs.InputError, match=r"legal actions are 1 \(bet:call\), 2|whole number"):
        env.step(action)
    env.step(np.array([2]))
    assert "staked: 3, 1" in env.render()


def test_one_illegal_action_stops_every_game_of_a_vector():
    many = cs.vector_env("tower-of-doubt", 4)
    masks = many.reset(seed=1)[1]["action_mask"]
    before, actions = many.render(), masks.argmax(1)
    actions[2] = masks[2].argmin()
    with pytest.raises(cs.InputError, match=r"environment 2: the action .* is not legal"):
        many.step(actions)
    with pytest.raises(cs.InputError, match="give 4 actions"):
        many.step(actions[:3])
    assert many.render() == before


def test_no_step_comes_before_a_reset_or_after_the_end():
    env = cs.gym_env(LEDUC)
    with pytest.raises(cs.InputError, match="Call `reset` first"):
        env.step(1)
    rewards_of(env, 1)
    assert "The game is over, won by P" in env.render()
    with pytest.raises(cs.InputError, match="Call `reset` first"):
        env.step(1)


def test_an_unfinished_game_is_a_truncation():
    env = cs.gym_env("citadels", rules="standard:max_rounds=2", metric="score")
    env.reset(seed=1)
    while not any((outcome := env.step(env.action_masks().argmax()))[2:4]):
        pass
    assert outcome[1:4] == (0, False, True)


@pytest.mark.parametrize("game", ["bloody-inn", HEARTS], ids=["built in", "a user's"])
def test_a_pickled_environment_goes_on_as_the_original_does(game):
    many = cs.vector_env(game, 2, against="3xrandom")
    many.reset(seed=3)
    many.step(many.action_space.sample())
    twin = pickle.loads(pickle.dumps(many))
    for _ in range(80):
        actions = many.action_masks().argmax(1)
        for mine, theirs in zip(many.step(actions)[:4], twin.step(actions)[:4], strict=True):
            assert np.array_equal(mine, theirs)


def test_an_agent_can_be_the_rival():
    assert len(set(rewards_of(cs.gym_env(LEDUC, fussy, metric="score"), 30))) > 2


@pytest.mark.parametrize(
    ("make", "problem"),
    [
        (lambda: cs.env("citadels", seats=12), "is for 2 to"),
        (lambda: cs.env("citadels", render_mode="rgb_array"), "ansi"),
        (lambda: cs.gym_env("citadels", metric="rounds"), "metric"),
        (lambda: cs.gym_env("citadels", "3xlearned"), "needs one player"),
        (lambda: cs.vector_env("citadels", 2, autoreset_mode="never"), "NextStep"),
        (lambda: cs.vector_env(LEDUC, 2, "random").reset(seed=[1, 2, 3]), "one seed or 2, not 3"),
        (lambda: cs.vector_env("citadels", 0), "the number of environments"),
    ],
)
def test_bad_arguments_are_refused(make, problem):
    with pytest.raises(cs.InputError, match=problem):
        make()
