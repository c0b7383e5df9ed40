"""A guide's rules, and the script that follows them."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from citadels_sim.engine.game import Game
from citadels_sim.inputs.documents import toml_entry, toml_key
from citadels_sim.strategies.lookup import RANDOM

MOST_ADVICE, MOST_COMMON_SENSE = 10, 8  # rules
MOST_TESTS = 2  # of the position, in one rule
MOST_CRITERIA = 3  # in one rule: its tests of the position and of the actions, and what it chooses by
OUT_OF_REACH = 99  # features use this value for "there is none"
DECLINE = "none"  # the action that takes no card


@dataclass(frozen=True)
class Test:
    """A feature lies between two whole numbers, inclusive. A truth counts as 1 or 0."""

    feature: str
    low: float = -math.inf
    high: float = math.inf

    def passes(self, values: Any) -> Any:
        return (self.low <= values) & (values <= self.high)

    def source(self, game: Game) -> str:
        if game.features[self.feature].is_truth:
            return self.feature if self.low == 1 else f"not {self.feature}"
        if self.low == self.high:
            return f"{self.feature} == {self.low:.0f}"
        if self.high == math.inf:
            return f"{self.feature} >= {self.low:.0f}"
        from_low = "" if self.low == -math.inf else f"{self.low:.0f} <= "
        return f"{from_low}{self.feature} <= {self.high:.0f}"


@dataclass(frozen=True)
class GuideRule:
    """It applies if the position passes `when`, and some legal action is among `names` and passes `only`."""

    when: tuple[Test, ...] = ()
    names: tuple[str, ...] = ()  # best first; with none, any action
    only: tuple[Test, ...] = ()
    best: str = ""  # a feature to choose by
    sign: int = 1  # -1 if its lowest value is best
    avoids: bool = False  # whether it strikes those actions out, in place of choosing one
    takes_a_card: bool = False  # whether it passes over DECLINE, which is not "the cheapest card" to a reader

    @property
    def criteria(self) -> int:
        return len(self.when) + len(self.only) + bool(self.best)

    @property
    def features(self) -> list[str]:
        return [*(each.feature for each in (*self.when, *self.only)), *filter(None, [self.best])]

    def entries(self, game: Game, switch: str = "") -> dict[str, Any]:
        tests = [*filter(None, [switch]), *(each.source(game) for each in (*self.when, *self.only))]
        if self.takes_a_card:
            tests.append(f"not is_{DECLINE}")
        entries = {
            **({"avoid": self.names or True} if self.avoids else {"choose": self.names}),
            "when": " and ".join(tests),
            "best": f"-{self.best}" if self.sign < 0 else self.best,
        }
        return {key: value for key, value in entries.items() if value}


Guide = dict[str, Sequence[GuideRule]]  # each decision's rules, in the order in which they are tried


def numbered_rules(guide: Guide) -> Iterator[tuple[str, int, GuideRule]]:
    return (
        (decision, order, rule) for decision, rules in guide.items() for order, rule in enumerate(rules, 1)
    )


def script_of(game: Game, guide: Guide, has_switches: bool = False) -> dict[str, Any]:
    """Return the script as a mapping. A rule's switch is a parameter, so leaving the rule out compiles nothing."""
    script: dict[str, Any] = {"name": "guide", "extends": RANDOM.label, "params": {}}
    for number, (decision, _, rule) in enumerate(numbered_rules(guide)):
        name = switch_name(number) if has_switches else ""
        script["params"] |= {name: {"value": 1, "min": 0, "max": 1}} if name else {}
        script.setdefault(decision, []).append(rule.entries(game, name))
    return script


def switch_name(number: int) -> str:
    return f"uses_rule_{number}"


def script_text(game: Game, guide: Guide, summary: str, why: Callable[[str, GuideRule], str]) -> str:
    lines = [
        toml_entry("game", game.name),
        toml_entry("extends", RANDOM.label),
        toml_entry("summary", summary),
    ]
    for decision, _, rule in numbered_rules(guide):
        entries = rule.entries(game) | {"why": why(decision, rule)}
        lines += ["", f"[[{toml_key(decision)}]]", *(toml_entry(*each) for each in entries.items())]
    return "\n".join(lines) + "\n"
