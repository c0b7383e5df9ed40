"""The Gymnasium vector environment, which steps many games in one compiled call."""

from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from citadels_sim.engine.machine import Status
from citadels_sim.inputs.errors import InputError
from citadels_sim.reporting.encoding import for_stdout
from citadels_sim.rl.episodes import Episodes
from citadels_sim.rl.shared import METADATA, Named


class LegalBatches(spaces.MultiDiscrete):
    """With no mask, `sample` draws for each game one of the actions that are legal now."""

    legal: Any = None

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        if mask is not None or probability is not None or self.legal is None:
            return super().sample(mask, probability)
        return np.argmax(self.legal * (1 - self.np_random.random(self.legal.shape)), 1)


class SeatVectorEnv(Named, VectorEnv[Any, Any, Any]):
    action_space: LegalBatches

    def __init__(self, episodes: Episodes, render_mode: str | None) -> None:
        self._episodes, self.render_mode, self.num_envs = episodes, render_mode, episodes.count
        self.metadata = {**METADATA, "autoreset_mode": AutoresetMode.SAME_STEP}
        self.single_observation_space = self._observation_box()
        self.single_action_space = spaces.Discrete(len(self.action_names))
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = LegalBatches(np.full(self.num_envs, len(self.action_names)))

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, Any]:
        if "reset_mask" in (options or {}):
            raise InputError("each game starts again as it ends, so `reset` takes no `reset_mask`.")
        self._episodes.reset(seed)
        super().reset(seed=None if seed is None else int(seed))
        return self._episodes.observations, self._info()

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        episodes, earlier = self._episodes, self._episodes.observations
        if (numbers := np.asarray(actions)).shape != (self.num_envs,):
            raise InputError(f"give {self.num_envs} actions, not an array of shape {numbers.shape}.")
        episodes.step(numbers)
        is_over = episodes.statuses != Status.PLAYING.value
        info: dict[str, Any] = self._info() | {
            "final_obs": earlier,
            "_final_obs": is_over,
            "final_info": {},
            "_final_info": is_over,
        }
        finished, unfinished = (
            episodes.statuses == each.value for each in (Status.FINISHED, Status.UNFINISHED)
        )
        return episodes.observations, episodes.rewards[:, 0], finished, unfinished, info

    def action_masks(self) -> Any:
        """Return which actions are legal in each game."""
        return self._episodes.masks.astype(bool)

    def render(self) -> Any:
        """Return, or in the mode "human" print, what the agent knows and may do in each game."""
        texts = tuple(map(self._episodes.text, range(self.num_envs)))
        if self.render_mode != "human":
            return texts
        print(*map(for_stdout, texts), sep="\n\n")
        return None

    def _info(self) -> dict[str, Any]:
        self.action_space.legal = self._episodes.masks
        self._show()
        return {"action_mask": self._episodes.masks.copy(), "_action_mask": np.ones(self.num_envs, bool)}
