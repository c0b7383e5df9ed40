"""The exact solution of a game for two. A game may offer this."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from citadels_sim.jit.kernels import Entry
from citadels_sim.jit.records import Address

DEFAULT_GAP = 0.001
RAREST = 1e-4  # times a round; in rarer situations a solution has had no reason to settle


@dataclass(frozen=True)
class Exact:
    """A figure that owes nothing to sampling. A value that is not known exactly has proven `bounds`."""

    name: str
    help: str
    unit: str | None  # None for a rate
    value: float
    bounds: tuple[float, float] | None = None


@dataclass(frozen=True)
class Advice:
    """How often the solution does something, in a small table."""

    question: str
    help: str
    situations: Sequence[str]  # the rows
    cases: Sequence[str]  # the columns
    taken: Any  # by situation and case: how many times a round it is done
    offered: Any  # and how many times a round the question comes up
    tip: str  # the gist, in a sentence


@dataclass(frozen=True)
class Solution:
    figures: Sequence[Exact]
    advice: Sequence[Advice]


@dataclass(frozen=True)
class Solver:
    # solve(rules, gap, workers) finds an equilibrium, with bounds on its value that are at most `gap` apart.
    solve: Callable[[Any, float, int], Solution]
    # best_responses(rules, chains) is the most that can be won from a strategy, as starter and as second.
    best_responses: Callable[[Any, Address], tuple[float, float]]
    # The features that `best_responses` cannot allow for, each with the reason. Nor can it, named options.
    unreadable: Mapping[str, str]
    # The code of the strategy `optimal`, and book(rules), which makes the record that is its stage's data.
    advise: Entry[..., int]
    book: Callable[[Any], Any]
