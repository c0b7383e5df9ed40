"""The Gymnasium environment, in which an agent plays one seat."""

from typing import Any

import gymnasium

from citadels_sim.engine.machine import Status
from citadels_sim.rl.episodes import Episodes
from citadels_sim.rl.shared import METADATA, LegalActions, Named


class SeatEnv(Named, gymnasium.Env[Any, Any]):
    metadata = METADATA
    action_space: LegalActions

    def __init__(self, episodes: Episodes, render_mode: str | None) -> None:
        self._episodes, self.render_mode = episodes, render_mode
        self.observation_space, self.action_space = self._observation_box(), LegalActions(episodes)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, Any]:
        self._episodes.reset(seed)
        super().reset(seed=None if seed is None else int(seed))
        return self._report()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        episodes, earlier = self._episodes, self._episodes.observations
        episodes.step(self.action_space.meant_by(action))
        if (status := int(episodes.statuses[0])) != Status.PLAYING:
            episodes.observations = earlier
        observation, info = self._report()
        reward = float(episodes.rewards[0, 0])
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
