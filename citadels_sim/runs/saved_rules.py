"""A saved run keeps the options and cards that it was played with, however its files would be read today."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from typing import Any

from citadels_sim.engine.rulesets import Ruleset

_manifest: ContextVar[Mapping[str, Any] | None] = ContextVar("manifest", default=None)


@contextmanager
def keeping_rules_of(manifest: Mapping[str, Any] | None) -> Iterator[None]:
    token = _manifest.set(manifest)
    try:
        yield
    finally:
        _manifest.reset(token)


def as_saved(ruleset: Ruleset, number: int) -> Ruleset:
    """Restore the saved rules of variant `number` if a saved run is being rebuilt. Otherwise change nothing."""
    if (manifest := _manifest.get()) is None:
        return ruleset
    saved = manifest["rules"][number]["rules"]
    return replace(
        ruleset,
        options={name: saved.get(name, value) for name, value in ruleset.options.items()},
        cards={name: tuple(saved.get(name, cards)) for name, cards in ruleset.cards.items()},
        # In runs saved by version 0.1.0, the players treat a high score as good in every game.
        lowest_score_wins=False if manifest["version"] == "0.1.0" else ruleset.lowest_score_wins,
    )
