"""A guide's rules as a person reads them, in the words of `Game.phrases`.

| key of a phrase | holds | example |
|---|---|---|
| a number of the position | a clause, with {} for the amount | you hold {} card(s) |
| a number of an action | such a clause, or else a noun | that costs {} gold |
| a truth | a clause for yes and one for no | has a power|has no power |
| `about FEATURE` | how to count it, which is printed if a rule reads it | at most {max_tasks}, for that option |
| `decision DECISION` | what to do, with a noun for what is chosen | rob {character} |
| `repeats DECISION` | a sentence, for a decision whose moves are made one after another | |
| `DECISION NAME`, `KIND NAME` | what an action is called, or after "to" what it does | to gather gold |
"""

import math
import re
from collections.abc import Iterable, Sequence

from citadels_sim.engine.game import Game
from citadels_sim.engine.rules import Ruleset
from citadels_sim.jit.bits import several
from citadels_sim.reporting.wording import capitalised, joined
from citadels_sim.verbs.guide.rules import OUT_OF_REACH, GuideRule, Test

IF_POSSIBLE = " if you can"
_LINKS = ("who", "where ", "other than ")  # a clause that starts so needs no "that"


def repeats(game: Game, decision: str) -> str:
    return game.phrases.get(f"repeats {decision}", "")


def question(game: Game, decision: str) -> str:
    asked = game.questions[game.decisions[decision]].help.replace("`", '"')
    return f"{asked} {repeats(game, decision)}".strip()


def definitions(ruleset: Ruleset, rules: Iterable[GuideRule]) -> list[str]:
    """Say how to count what these rules read. Nothing is said twice."""
    written = (ruleset.game.phrases.get(f"about {name}", "") for rule in rules for name in rule.features)
    notes = dict.fromkeys(each.format_map(ruleset.options) for each in written)
    return [note for note in notes if note and not any(note in each and note != each for each in notes)]


def rule_words(ruleset: Ruleset, decision: str, rule: GuideRule) -> str:
    told = _Choice(ruleset, decision).words(rule)
    if conditions := [clause(ruleset.game, each) for each in _merged(rule.when)]:
        told = f"if {joined(conditions)}, {told}"
    elif len(rule.names) == 1 and not rule.only and not rule.avoids:
        told += IF_POSSIBLE
    return f"{capitalised(told)}."


def _merged(tests: Sequence[Test]) -> list[Test]:
    """Make one range of the tests of each feature."""
    ranges: dict[str, Test] = {}
    for test in tests:
        other = ranges.get(test.feature, test)
        ranges[test.feature] = Test(test.feature, max(test.low, other.low), min(test.high, other.high))
    return list(ranges.values())


def _phrase(game: Game, name: str) -> str:
    feature, spaced = game.features[name], name.replace("_", " ")
    if feature.is_truth:
        usual = f"is {spaced}|is not {spaced}" if feature.kind else f"{spaced} is true|{spaced} is false"
    else:
        usual = spaced if feature.kind else f"{spaced} is {{}}"
    return game.phrases.get(name, usual)


def clause(game: Game, test: Test) -> str:
    """Word a test of the position as a statement, and one of an action so that it can follow a noun."""
    feature, phrase = game.features[test.feature], _phrase(game, test.feature)
    if feature.is_truth:
        said = phrase.split("|")[0 if test.low == 1 else 1]
        return f"that {said}" if feature.kind and not said.startswith(_LINKS) else said
    if test.low == test.high:
        amount = "no" if test.low == 0 and "{} " in phrase else f"exactly {test.low:.0f}"
    elif test.high >= OUT_OF_REACH - 1 and test.low > -math.inf:
        amount = f"at least {test.low:.0f}"
    else:
        amount = f"at most {test.high:.0f}" if test.low == -math.inf else f"{test.low:.0f} to {test.high:.0f}"
    return with_amount(game, test.feature, amount.replace("-", "−"))


def with_amount(game: Game, name: str, amount: str) -> str:
    phrase = _phrase(game, name)
    template = phrase if "{}" in phrase else f"whose {phrase} is {{}}"
    return template.replace("{}", amount).replace("(s)", "" if amount.endswith(" 1") else "s")


def _superlative(game: Game, rule: GuideRule) -> str:
    phrase = _phrase(game, rule.best)
    if "{}" not in phrase:
        return f"with the {'highest' if rule.sign > 0 else 'lowest'} {phrase}"
    least = "the fewest" if "(s)" in phrase else "the least"
    return with_amount(game, rule.best, "the most" if rule.sign > 0 else least)


def _indefinite(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


class _Choice:
    """The wording of what a rule does at one decision."""

    def __init__(self, ruleset: Ruleset, decision: str) -> None:
        self._game, self._decision = ruleset.game, decision
        self._kind = self._game.questions[self._game.decisions[decision]].kind
        self._masks = ruleset.vocabularies[self._kind].words
        template = self._game.phrases.get(f"decision {decision}", f"choose {{{self._kind}}}")
        self._verb, self.noun, _ = re.split(" {|}", template)

    def words(self, rule: GuideRule) -> str:
        which = " and ".join(clause(self._game, each) for each in rule.only)
        if rule.names:
            link = ", but only one" if rule.names[1:] else " if it is one"
            told = self._listed(rule.names) + (f"{link} {which}" if which else "")
        elif not which:
            told = f"{self._verb} the {self.noun} {_superlative(self._game, rule)}"
        else:
            told = f"{self._verb} {_indefinite(self.noun)} {which}"
            told += f" (of several, the one {_superlative(self._game, rule)})" if rule.best else ""
        return f"never {told}" if rule.avoids else told

    def _listed(self, names: Sequence[str]) -> str:
        called = [self._called(name) for name in names]
        deeds = [each[3:] if each.startswith("to ") else f"{self._verb} {each}" for each in called]
        if len(names) == 1:
            return deeds[0]
        if repeats(self._game, self._decision):
            return f"do all of these that you can, in this order: {', '.join(deeds)}"
        if any(each.startswith("to ") for each in called):
            return ", or failing that ".join(deeds)
        if len(names) == 2:
            return f"{deeds[0]}, or failing that {called[1]}"
        return f"{self._verb} the first that you can of {joined(called)}"

    def _called(self, name: str) -> str:
        for key in (f"{self._decision} {name}", f"{self._kind} {name}"):
            if key in self._game.phrases:
                return self._game.phrases[key]
        if several(self._masks[name]):
            return _indefinite(f"{name} {self.noun}")
        return f"the {name}" if re.match("[A-Z][a-z]", name) else name


def action_words(ruleset: Ruleset, decision: str, test: Test) -> str:
    return f"{_indefinite(_Choice(ruleset, decision).noun)} {clause(ruleset.game, test)}"
