"""Train sb3-contrib's MaskablePPO at Citadels, and bring it back as a player. It needs `pip install sb3-contrib`."""

import numpy as np
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecEnv

import citadels_sim as cs


class ForStableBaselines(VecEnv):
    """Stable-Baselines3 has a vector interface of its own, which differs a little from Gymnasium's."""

    def __init__(self, games):
        self.games = games
        super().__init__(games.num_envs, games.single_observation_space, games.single_action_space)

    def reset(self):
        return self.games.reset(seed=self._seeds[0])[0]

    def step_async(self, actions):
        self.actions = actions

    def step_wait(self):
        observations, rewards, finished, unfinished, _ = self.games.step(self.actions)
        return observations, rewards / 20, finished | unfinished, [{} for _ in rewards]

    def env_method(self, method_name, *arguments, indices=None, **keywords):
        return getattr(self.games, method_name)(*arguments, **keywords)

    def get_attr(self, attr_name, indices=None):
        return [getattr(self.games, attr_name)] * self.num_envs

    def set_attr(self, attr_name, value, indices=None):
        setattr(self.games, attr_name, value)

    def env_is_wrapped(self, wrapper_class, indices=None):
        return [False] * self.num_envs

    def close(self):
        self.games.close()


def new_model(seed=1):
    """Games are cheap, so it takes larger batches and fewer passes over them than the defaults do.

    It plays for the score, because a beginner hardly ever wins, and so would learn nothing from winning.
    """
    games = ForStableBaselines(cs.vector_env("citadels", 64, against="3xbalanced", metric="score"))
    return MaskablePPO(
        "MlpPolicy", games, n_steps=128, batch_size=512, n_epochs=2, learning_rate=1e-3, gamma=1, seed=seed
    )


def as_player(model):
    def ppo(observation, mask):
        return model.predict(observation, action_masks=np.asarray(mask, bool), deterministic=True)[0]

    return ppo


if __name__ == "__main__":
    trained = new_model().learn(1_000_000)
    print(cs.simulate("citadels", [as_player(trained), "3xbalanced"], games=1000))
