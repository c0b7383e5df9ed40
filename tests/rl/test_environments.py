import pickle
import warnings

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers.vector import RecordEpisodeStatistics

import citadels_sim as cs
from citadels_sim.engine.optional.observation import VALUE_ONE
from citadels_sim.games import GAMES
from citadels_sim.strategies.network.derived import encoder_of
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
    env = cs.gym_env(game, metric="score")
    rivals = ["balanced"] * (len(cs.env(game).possible_agents) - 1)
    records = cs.simulate(game, [fussy, *rivals], games=8, seed=5).records()
    assert rewards_of(env, 8) == list(
        records[records.strategy == "fussy"].score * (-1 if game == HEARTS else 1)
    )


def test_a_vector_environment_plays_them_side_by_side():
    many = RecordEpisodeStatistics(cs.vector_env("citadels", 3))
    observations, info = many.reset(seed=5)
    ended = [[], [], []]
    while min(map(len, ended)) < 4:
        before = observations
        observations, rewards, is_over, _, info = many.step(
            list(map(fussy, observations, info["action_mask"]))
        )
        assert info["action_mask"].sum(1).min() > 1
        assert not rewards[~is_over].any()
        for number in np.flatnonzero(is_over):
            ended[number].append(info["episode"]["r"][number])
            assert np.array_equal(info["final_obs"][number], before[number])
    expected = rewards_of(cs.gym_env("citadels"), 12)
    assert [ended[game % 3][game // 3] for game in range(12)] == expected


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
        (lambda: cs.vector_env("citadels", 0), "the number of environments"),
    ],
)
def test_bad_arguments_are_refused(make, problem):
    with pytest.raises(cs.InputError, match=problem):
        make()
