"""The names that an effect's conditions and amounts may use, and what each stands for."""

import dis
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cache
from typing import Any

from citadels_sim.engine.effect_language import CHOOSE_RIVAL, Family
from citadels_sim.engine.features import Feature
from citadels_sim.engine.game import Game
from citadels_sim.engine.machine import Seat
from citadels_sim.engine.vocabulary import Vocabulary
from citadels_sim.inputs.errors import InputError
from citadels_sim.inputs.names import find, normal, unknown
from citadels_sim.jit.bits import Mask, members
from citadels_sim.jit.kernels import kernel


class Scope(Enum):
    """Whose a feature is. Each value is what its name then begins with."""

    OWN = ""
    THEIR = "their_"
    HIGHEST = "rival_"
    LOWEST = "lowest_rival_"
    TOTAL = "total_rival_"
    MOST = "most_"  # the owner has more than every rival
    FEWEST = "fewest_"


@dataclass(frozen=True)
class Reading:
    feature: Feature
    scope: Scope = Scope.OWN
    is_of_rival: bool = False  # it describes a seat, and that is the effect's rival


@dataclass(frozen=True)
class Membership:
    """A name such as `is_red`, which is about the trigger's subject, or one of a family."""

    name: str  # as its vocabulary spells it
    members: Mask
    family: Family | None = None


@cache
def readable_features(game: Game) -> dict[str, Feature]:
    """An effect is carried out in the open, so it may not read what only its owner sees."""
    assert game.effects
    return {name: each for name, each in game.features.items() if _is_open(each)} | game.effects.features


def _is_open(feature: Feature) -> bool:
    compiled: Any = feature.as_set or feature.as_vector or feature.compute
    secret = compiled.function.__code__.co_varnames[1]
    reads = (each.argval for each in dis.get_instructions(compiled.function) if "FAST" in each.opname)
    return not any(secret in (names if isinstance(names, tuple) else [names]) for names in reads)


class Terms:
    """The names of one trigger's effects, under one set of rules."""

    def __init__(self, game: Game, vocabularies: Mapping[str, Vocabulary], trigger: str) -> None:
        assert game.effects
        self._game, self._trigger, self._features = game, trigger, readable_features(game)
        self.subject = game.effects.triggers[trigger].subject
        self._sets: dict[str, tuple[Mapping[str, Mask], Family | None]] = {
            f"{prefix}_": (vocabularies[each.kind].words, each)
            for prefix, each in game.effects.families.items()
        }
        self._sets["is_"] = vocabularies[self.subject].words if self.subject else {}, None

    def meaning(self, name: str, has_rival: bool = True) -> Reading | Membership:
        found = (
            self._member(name, of_family=True) or self._reading(name) or self._member(name, of_family=False)
        )
        if found is None:
            raise self._fault(name)
        if isinstance(found, Reading) and (found.is_of_rival or found.scope is Scope.THEIR) and not has_rival:
            raise InputError(
                f'"{name}" describes a rival, but there is none yet. Use it after `{CHOOSE_RIVAL}`, '
                f'or write "{Scope.HIGHEST.value}" for the highest of any rival.'
            )
        return found

    def _member(self, name: str, of_family: bool) -> Membership | None:
        for prefix, (words, family) in self._sets.items():
            if (
                name.startswith(prefix)
                and bool(family) == of_family
                and (found := find(name[len(prefix) :], words))
            ):
                return Membership(found, words[found], family)
        return None

    def _reading(self, name: str) -> Reading | None:
        feature = self._features.get(name)
        if feature and feature.kind in (None, self.subject):
            return Reading(feature)
        for scope in Scope:
            own = self._features.get(name.removeprefix(scope.value))
            if own and own.kind is None and name.startswith(scope.value) and _suits(own, scope):
                return Reading(own, scope)
        return Reading(feature, is_of_rival=True) if feature and feature.kind == "seat" else None

    def _fault(self, name: str) -> InputError:
        if name in self._features or (name.startswith("is_") and not self.subject):
            return InputError(
                f'"{name}" describes something, but `{self._trigger}` is set off by no such thing.'
            )
        if any(
            name.removeprefix(scope.value) in self._game.features.keys() - self._features for scope in Scope
        ):
            return InputError(
                f'"{name}" may depend on what only one player sees, so an effect cannot read it.'
            )
        usable = [each for each in self._features.values() if each.kind in (None, self.subject)]
        known = [
            scope.value + each.name
            for each in usable
            for scope in Scope
            if scope is Scope.OWN or (each.kind is None and _suits(each, scope))
        ]
        known += [prefix + normal(each) for prefix, (words, _) in self._sets.items() for each in words]
        hint = f"`citadels-sim rules {self._game.argument}` lists those that are `readable`."
        return unknown(f'feature "{name}"', name, known, hint, only_slips=True)


def _suits(feature: Feature, scope: Scope) -> bool:
    return not feature.is_truth or scope in (Scope.OWN, Scope.THEIR, Scope.HIGHEST)


@cache
def among_seats(compute: Callable[..., Any]) -> Callable[..., tuple[float, float, float]]:
    """Make a kernel that gives the lowest, the highest and the sum of a feature over some seats, or 0 for none."""

    @kernel
    def extremes(table: Any, secret: Any, rules: Any, seats: Mask) -> tuple[float, float, float]:
        own: Seat = table.seat
        lowest, highest, total = (1e300, -1e300, 0.0) if seats else (0.0, 0.0, 0.0)
        for seat in members(seats):
            table.seat = seat
            value = float(compute(table, secret, rules))
            lowest, highest, total = min(lowest, value), max(highest, value), total + value
        table.seat = own
        return lowest, highest, total

    return extremes
