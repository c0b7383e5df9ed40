"""What the three kinds of environment share: names, spaces and rendering."""

from typing import Any

import numpy as np
from gymnasium import spaces

from citadels_sim.reporting.encoding import for_stdout
from citadels_sim.rl.episodes import Episodes
from citadels_sim.strategies.agents import LARGEST_ENTRY, scalar

METADATA: dict[str, Any] = {"render_modes": ["ansi", "human"], "render_fps": 1}


class LegalActions(spaces.Discrete):
    """With no mask, `sample` draws one of the actions that are legal now."""

    def __init__(self, episodes: Episodes) -> None:
        super().__init__(len(episodes.spaces.action_names))
        self.legal: Any = None
        self.latest: Any = None

    def sample(self, mask: Any = None, probability: Any = None) -> np.int64:
        if mask is not None or probability is not None:
            return super().sample(mask, probability)
        self.latest = super().sample(self.legal)
        return self.latest  # type: ignore[no-any-return]


def as_batch(action: Any) -> Any:
    """Return an array of one action, whatever it is."""
    single = np.empty(1, int if type(action := scalar(action)) is int and abs(action) < 2**62 else object)
    single[0] = action
    return single


class Named:
    """The part of an environment that no library's interface covers."""

    _episodes: Episodes
    render_mode: str | None

    @property
    def observation_names(self) -> list[str]:
        """The name of each entry of an observation."""
        return list(self._episodes.spaces.observation_names)

    @property
    def action_names(self) -> list[str]:
        """The name of each action, as DECISION:ACTION."""
        return list(self._episodes.spaces.action_names)

    def _observation_box(self) -> spaces.Box:
        return spaces.Box(-LARGEST_ENTRY, LARGEST_ENTRY, (len(self.observation_names),), np.float32)

    def render(self) -> Any:
        """Return, or in the mode "human" print, what the deciding seat knows and may do."""
        if self.render_mode != "human":
            return self._episodes.text()
        print(for_stdout(self._episodes.text()))
        return None

    def _show(self) -> None:
        if self.render_mode == "human":
            self.render()
