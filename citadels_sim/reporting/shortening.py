"""Functions that cut a table down to the few rows of a short answer."""

from collections.abc import Sequence
from typing import TypeVar

from citadels_sim.reporting.wording import counted

T = TypeVar("T")

MOST_ROWS = 8


def both_ends(ranked: Sequence[T], most: int = MOST_ROWS) -> list[T]:
    return list(ranked) if len(ranked) <= most else [*ranked[: most // 2], *ranked[-most // 2 :]]


def evenly(items: Sequence[T], most: int = MOST_ROWS) -> list[T]:
    """Keep the first and the last, and others at even steps between them."""
    if len(items) <= most:
        return list(items)
    return [items[round(step * (len(items) - 1) / (most - 1))] for step in range(most)]


def left_out(shown: int, whole: int, noun: str, where: str = "") -> list[str]:
    """Say how many rows are not shown, if any are not."""
    return [f"Not shown: {counted(whole - shown, noun)}{where}."] * (whole > shown)
