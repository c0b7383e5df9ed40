"""The Gymnasium environments, in which an agent plays one seat of one game or of many."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from citadels_sim.engine.machine import Status
from citadels_sim.inputs.errors import InputError
from citadels_sim.reporting.encoding import for_stdout
from citadels_sim.rl.episodes import Episodes
from citadels_sim.rl.shared import METADATA, LegalActions, Named, as_batch
from citadels_sim.verbs.arguments import read_seed


class SeatEnv(Named, gymnasium.Env[Any, Any]):
    metadata = METADATA
    action_space: LegalActions

    def __init__(self, episodes: Episodes, render_mode: str | None) -> None:
        self._episodes, self.render_mode = episodes, render_mode
        self.observation_space, self.action_space = self._observation_box(), LegalActions(episodes)
        self._early_sample: Any = None

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, Any]:
        self._episodes.reset([seed])
        self._early_sample = None if seed is None else self.action_space.latest
        super().reset(seed=None if seed is None else int(seed))
        return self._report()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        episodes = self._episodes
        if action is not None and action is self._early_sample:
            # Gymnasium's `check_env` draws a sample, and only then seeds the game in which it plays that sample.
            legal = np.flatnonzero(episodes.masks[0])
            action = action if action in legal else legal[action % len(legal)]
        episodes.step(as_batch(action))
        self._early_sample = None
        observation, info = self._report()
        reward, status = float(episodes.rewards[0, 0]), int(episodes.statuses[0])
        return observation, reward, status == Status.FINISHED, status == Status.UNFINISHED, info

    def action_masks(self) -> Any:
        """Return which actions are legal, under the name that sb3-contrib looks for."""
        return self._episodes.masks[0].astype(bool)

    def _report(self) -> tuple[Any, dict[str, Any]]:
        episodes = self._episodes
        self.action_space.legal = episodes.masks[0]
        self._show()
        return episodes.observations[0].copy(), {
            "action_mask": episodes.masks[0].copy(),
            "seat": episodes.seat(),
        }


# The Gymnasium vector environment, which steps many games in one compiled call.


class LegalBatches(spaces.MultiDiscrete):
    """With no mask, `sample` draws for each game one of the actions that are legal now."""

    legal: Any = None

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        if mask is not None or probability is not None or self.legal is None:
            return super().sample(mask, probability)
        return np.argmax(self.legal * (1 - self.np_random.random(self.legal.shape)), 1)


class SeatVectorEnv(Named, VectorEnv[Any, Any, Any]):
    action_space: LegalBatches

    def __init__(self, episodes: Episodes, render_mode: str | None, autoreset_mode: AutoresetMode) -> None:
        self._episodes, self.render_mode, self.num_envs = episodes, render_mode, episodes.count
        self.autoreset_mode, self.metadata = autoreset_mode, {**METADATA, "autoreset_mode": autoreset_mode}
        self.single_observation_space = self._observation_box()
        self.single_action_space = spaces.Discrete(len(self.action_names))
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = LegalBatches(np.full(self.num_envs, len(self.action_names)))

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, Any]:
        """As in Gymnasium's own vectors, one seed stands for itself and those that follow it."""
        is_chosen = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        if is_chosen.shape != (self.num_envs,) or is_chosen.dtype != bool:
            raise InputError(f"`reset_mask` is an array of {self.num_envs} booleans.")
        if isinstance(seed, Sequence | np.ndarray):
            seeds = list(seed)
        elif seed is None:
            seeds = [None] * self.num_envs
        else:
            super().reset(seed=(first := read_seed(seed)))
            seeds = list(range(first, first + self.num_envs))
        if len(seeds) != self.num_envs:
            raise InputError(f"give one seed or {self.num_envs}, not {len(seeds)}.")
        self._episodes.reset(seeds, is_chosen)
        return self._episodes.observations, self._info()

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        episodes = self._episodes
        if (numbers := np.asarray(actions)).shape != (self.num_envs,):
            raise InputError(f"give {self.num_envs} actions, not an array of shape {numbers.shape}.")
        episodes.step(numbers, self._is_waiting())
        finished, unfinished = (
            episodes.statuses == each.value for each in (Status.FINISHED, Status.UNFINISHED)
        )
        ends = {}
        if self.autoreset_mode == AutoresetMode.SAME_STEP and (is_over := finished | unfinished).any():
            ends = self._ends(is_over)
            episodes.deal(is_over)
        return episodes.observations, episodes.rewards[:, 0], finished, unfinished, self._info() | ends

    def _is_waiting(self) -> Any:
        """Return which games have ended, and will be dealt again by the next step."""
        is_over = self._episodes.statuses != Status.PLAYING.value
        return is_over & (self.autoreset_mode == AutoresetMode.NEXT_STEP)

    def _ends(self, is_over: Any) -> dict[str, Any]:
        last = np.full(self.num_envs, None)
        last[is_over] = np.fromiter(self._episodes.observations[is_over], object)
        info = {"action_mask": np.zeros_like(self._episodes.masks), "_action_mask": is_over.copy()}
        return {"final_obs": last, "_final_obs": is_over, "final_info": info, "_final_info": is_over.copy()}

    def action_masks(self) -> Any:
        """Return which actions are legal in each game. One that waits for its next deal ignores any, so all are."""
        return self._episodes.masks.astype(bool) | self._is_waiting()[:, None]

    def render(self) -> Any:
        """Return, or in the mode "human" print, what the agent knows and may do in each game."""
        texts = tuple(map(self._episodes.text, range(self.num_envs)))
        if self.render_mode != "human":
            return texts
        print(*map(for_stdout, texts), sep="\n\n")
        return None

    def _info(self) -> dict[str, Any]:
        self.action_space.legal = masks = self.action_masks().view(np.int8)
        self._show()
        return {"action_mask": masks.copy(), "_action_mask": np.ones(self.num_envs, bool)}
