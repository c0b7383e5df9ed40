"""The Gymnasium environment, in which an agent plays one seat."""

from typing import Any

import gymnasium
import numpy as np

from citadels_sim.engine.machine import Status
from citadels_sim.rl.episodes import Episodes
from citadels_sim.rl.shared import METADATA, LegalActions, Named, as_batch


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
