"""A guide's rule, as a script says it and as a person reads it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from citadels_sim.engine.game import Game
from citadels_sim.inputs.documents import toml_entry, toml_key
from citadels_sim.reporting.wording import joined
from citadels_sim.strategies.lookup import RANDOM

MOST_RULES = 25
MOST_TESTS = 2  # of the position, in one rule


@dataclass(frozen=True)
class Test:
    """A feature is at least, or at most, a limit. A truth counts as 1 or 0."""

    feature: str
    limit: float
    is_at_least: bool
    is_extreme: bool = False  # whether only the limit itself was ever seen to pass

    def passes(self, values: Any) -> Any:
        return values >= self.limit if self.is_at_least else values <= self.limit

    def source(self, game: Game) -> str:
        if game.features[self.feature].is_truth:
            return self.feature if self.is_at_least else f"not {self.feature}"
        return f"{self.feature} {'>=' if self.is_at_least else '<='} {self.limit:g}"

    def words(self, game: Game) -> str:
        feature, phrase = game.features[self.feature], phrase_of(game, self.feature)
        if feature.is_truth:
            said = phrase.split("|")[0 if self.is_at_least else 1]
            return f"that {said}" if feature.kind else said
        amount = f"{'' if self.is_extreme else 'at least ' if self.is_at_least else 'at most '}{self.limit:g}"
        clause = f"whose {phrase} is {{}}" if feature.kind else phrase
        plural = "" if abs(self.limit) == 1 else "s"
        return clause.replace("{}", amount.replace("-", "−")).replace("(s)", plural)


def phrase_of(game: Game, name: str) -> str:
    feature, spaced = game.features[name], name.replace("_", " ")
    if feature.is_truth:
        usual = f"is {spaced}|is not {spaced}" if feature.kind else f"{spaced} is true|{spaced} is false"
    else:
        usual = spaced if feature.kind else f"{spaced} is {{}}"
    return game.phrases.get(name, usual)


@dataclass(frozen=True)
class GuideRule:
    """It applies if the position passes `when`, and some legal action is among `names` and passes `only`."""

    when: tuple[Test, ...] = ()
    names: tuple[str, ...] = ()  # best first; with none, any action
    only: Test | None = None
    best: str = ""  # a feature to choose by
    sign: int = 1  # -1 if its lowest value is best

    def entries(self, game: Game, switch: str = "") -> dict[str, Any]:
        tests = [*filter(None, [switch]), *(each.source(game) for each in (*self.when, self.only) if each)]
        entries = {
            "choose": self.names,
            "when": " and ".join(tests),
            "best": f"-{self.best}" if self.sign < 0 else self.best,
        }
        return {key: value for key, value in entries.items() if value}

    def words(self, game: Game, kind: str) -> str:
        which = f" {self.only.words(game)}" if self.only else ""
        if self.best:
            extreme = f"with the {_superlative(phrase_of(game, self.best), self.sign)}"
            choice = (
                f"of any {kind}{which}, take the one {extreme}" if which else f"take the {kind} {extreme}"
            )
        elif self.names:
            listed = ", else ".join(game.phrases.get(f"{kind} {name}", name) for name in self.names)
            choice = f"choose {listed}{_if_it(which)}"
        else:
            choice = f"take any {kind}{which}"
        tests = self.when
        if (
            len(tests) == 2 and len({(each.feature, each.limit) for each in tests}) == 1
        ):  # at least and at most
            tests = (replace(tests[0], is_extreme=True),)
        sentence = f"if {joined([each.words(game) for each in tests])}, {choice}." if tests else f"{choice}."
        return sentence[0].upper() + sentence[1:]


def _superlative(phrase: str, sign: int) -> str:
    if phrase.startswith("number of "):
        return f"{'most' if sign > 0 else 'fewest'} {phrase.removeprefix('number of ')}"
    return f"{'highest' if sign > 0 else 'lowest'} {phrase}"


def _if_it(which: str) -> str:
    """Turn " whose cost is 2" into " if its cost is 2"."""
    return re.sub("^ that ", " if it is one that ", re.sub("^ whose ", " if its ", which))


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


def script_text(game: Game, guide: Guide, summary: str) -> str:
    lines = [
        toml_entry("game", game.name),
        toml_entry("extends", RANDOM.label),
        toml_entry("summary", summary),
    ]
    for decision, _, rule in numbered_rules(guide):
        entries = rule.entries(game) | {
            "why": rule.words(game, game.questions[game.decisions[decision]].kind)
        }
        lines += ["", f"[[{toml_key(decision)}]]", *(toml_entry(*each) for each in entries.items())]
    return "\n".join(lines) + "\n"
