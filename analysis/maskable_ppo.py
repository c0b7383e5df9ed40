"""Train sb3-contrib's MaskablePPO at Citadels, and bring it back as a player. It needs `pip install sb3-contrib`."""

import numpy as np
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecEnv

import citadels_sim as cs


class ForStableBaselines(VecEnv):
    """Stable-Baselines3 has a vector interface of its own, which differs a little from Gymnasium's."""

    def __init__(self, *arguments, **keywords):
        """It takes the arguments of `vector_env`."""
        self.games = games = cs.vector_env(*arguments, **keywords, autoreset_mode="SameStep")
        super().__init__(games.num_envs, games.single_observation_space, games.single_action_space)

    def reset(self):
        observations, _ = self.games.reset(seed=self._seeds)
        self._reset_seeds()  # a seed serves once, or every reset would deal the same games
        self._reset_options()
        return observations

    def step_async(self, actions):
        self.actions = actions

    def step_wait(self):
        observations, rewards, finished, unfinished, info = self.games.step(self.actions)
        is_over, infos = finished | unfinished, [{"TimeLimit.truncated": bool(each)} for each in unfinished]
        for game in np.flatnonzero(is_over):
            infos[game]["terminal_observation"] = info["final_obs"][game]
        return observations, (rewards / 20).astype(np.float32), is_over, infos

    def env_method(self, method_name, *arguments, indices=None, **keywords):
        of_each_game = getattr(self.games, method_name)(*arguments, **keywords)
        return [of_each_game[game] for game in self._get_indices(indices)]

    def get_attr(self, attr_name, indices=None):
        return [getattr(self.games, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name, value, indices=None):
        setattr(self.games, attr_name, value)

    def env_is_wrapped(self, wrapper_class, indices=None):
        return [False for _ in self._get_indices(indices)]

    def close(self):
        self.games.close()


def new_model(seed=1):
    """Games are cheap, so it takes larger batches and fewer passes over them than the defaults do.

    It plays for the score, because a beginner hardly ever wins, and so would learn nothing from winning.
    """
    games = ForStableBaselines("citadels", 64, against="3xbalanced", metric="score")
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
