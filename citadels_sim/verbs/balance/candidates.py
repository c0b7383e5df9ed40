"""The candidates: every mixture of the values that may be varied, from the smallest change up."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise, product
from math import prod
from typing import Any

from citadels_sim.engine.idle_changes import Table, refuse_idle_changes
from citadels_sim.engine.reading_rules import value_of, with_setting
from citadels_sim.engine.rulesets import Ruleset
from citadels_sim.inputs.errors import InputError
from citadels_sim.reporting.wording import written_value
from citadels_sim.runner.plan import Variant
from citadels_sim.runs.varying import read_axes
from citadels_sim.strategies.model import Script

MOST_CANDIDATES = 20_000
_MOST_TRIED = 500  # of the smallest candidates, in search of one under which a change acts


@dataclass(frozen=True)
class Change:
    name: str
    value: Any
    steps: float  # from the present value, counted in the smallest gap between the values that are listed


@dataclass(frozen=True)
class Candidate:
    changes: tuple[Change, ...]

    @property
    def size(self) -> tuple[int, float]:
        return len(self.changes), sum(each.steps for each in self.changes)

    def __str__(self) -> str:
        return ":".join(f"{each.name}={written_value(each.value)}" for each in self.changes)

    def variant(self, base: Variant, players: Sequence[Script]) -> Variant:
        ruleset = base.ruleset
        for change in self.changes:
            ruleset, _ = with_setting(ruleset, change.name, change.value)
        label = str(self) or base.label
        return Variant(
            label, replace(ruleset, label=f"{base.label}:{label}" if self.changes else label), players
        )


def read_candidates(base: Variant, vary: Mapping[str, Any] | Sequence[str] | str) -> list[Candidate]:
    """Leaving a thing as it is always counts as one of its values, so the first candidate changes nothing."""
    axes = [_changes(base.ruleset, name, listed) for name, listed in read_axes(vary, MOST_CANDIDATES).items()]
    if not axes:
        raise InputError("name what may change, as NAME=V1,V2 or NAME=2..6.")
    if (count := prod(len(each) + 1 for each in axes)) > MOST_CANDIDATES:
        raise InputError(f"these make {count:,} candidates, and there may be {MOST_CANDIDATES:,} at most.")
    # A value that is only wrong beside another is left out later.
    ends = [
        Candidate((each,)).variant(base, base.scripts)
        for changes in axes
        for each in (changes[0], changes[-1])
    ]
    mixtures = product(*([None, *each] for each in axes))
    candidates = sorted(
        (Candidate(tuple(filter(None, each))) for each in mixtures), key=lambda each: each.size
    )
    tables = [(each.ruleset, len(base.scripts)) for each in (base, *ends)]
    refuse_idle_changes(tables, _playable(base, candidates[:_MOST_TRIED]))
    return candidates


def _playable(base: Variant, candidates: Sequence[Candidate]) -> Iterator[Table]:
    for each in candidates:
        with suppress(InputError):
            yield each.variant(base, base.scripts).ruleset, len(base.scripts)


def _changes(ruleset: Ruleset, name: str, listed: Sequence[Any]) -> list[Change]:
    parsed = list(dict.fromkeys(with_setting(ruleset, name, value)[1] for value in listed))
    now: Any = value_of(ruleset, name) if parsed else None
    if not (others := [each for each in parsed if each != now]):
        raise InputError(
            f"give {name} a value that it does not have already, as {name}=V1,V2 or {name}=2..6."
        )
    if not all(type(each) in (int, float) for each in (now, *others)):
        return [Change(name, each, 1) for each in others]
    step = min(high - low for low, high in pairwise(sorted([now, *others])))
    return [Change(name, each, abs(each - now) / step) for each in others]
