"""The check of each card. One player is given it, and the gain is set against what its cost predicts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import covariance

from citadels_sim.engine.cards import Card
from citadels_sim.engine.observers import Intervention
from citadels_sim.inputs.errors import InputError
from citadels_sim.reporting.document import Hint
from citadels_sim.runner.experiments import Style, Treatment
from citadels_sim.stats.blocks import Measured
from citadels_sim.verbs.cards.worth import Line, number_of
from citadels_sim.verbs.checkup.actions import NEGLECT, Action
from citadels_sim.verbs.checkup.checks import (
    BEGINNER,
    FINE,
    LEVELS,
    PROBLEM,
    STRONG,
    WATCH,
    Check,
    Judgement,
    Limits,
)
from citadels_sim.verbs.checkup.remedies import is_nameable, span
from citadels_sim.verbs.checkup.testbed import Testbed

# A card is judged against the larger of these: in standard deviations of a result, and in the deck's usual misses.
_BEYOND_COST, _BEYOND_OTHERS = Limits(0.04, 0.08), Limits(1.5, 3)
_FEWEST_CARDS = 4
_SHARE, _IN_ALL, _MORE = (
    0.5,
    12,
    2,
)  # of the usual games: for a card, for all, and again for one that is in doubt
_MOST_IN_DOUBT = 5


def cards(bed: Testbed, actions: Sequence[Action]) -> list[Check]:
    if not (intervention := bed.game.intervention):
        return []
    try:
        intervention.check(bed.ruleset.record(bed.seats))
    except InputError:
        return []
    names = bed.ruleset.vocabularies[intervention.kind].names
    deck = {
        names[number_of(bed.ruleset, intervention, card)]: card
        for card in bed.ruleset.in_play(intervention.file)
    }
    if len(deck) < _FEWEST_CARDS:
        return []
    offered = [each for each in actions if each.name in deck]
    strong = _Weighing(bed, intervention, deck, offered, STRONG)
    strong.look_closer()
    checks = list(map(strong.check, deck))
    if not any(each.judgement.is_flagged for each in checks):
        return checks
    weak = _Weighing(bed, intervention, deck, offered, BEGINNER)

    def for_beginners(name: str) -> str:
        is_same_way = weak.surplus(name).value * strong.surplus(name).value > 0
        return weak.judgement(name).verdict if is_same_way else FINE

    return [replace(each, beginners=for_beginners(each.subject)) for each in checks]


class _Weighing:
    """What each card is worth at a table of one level."""

    def __init__(
        self,
        bed: Testbed,
        intervention: Intervention,
        deck: Mapping[str, Card],
        actions: Sequence[Action],  # those that are its cards
        level: str,
    ) -> None:
        self._bed, self._intervention, self._deck, style = bed, intervention, deck, Style(LEVELS[level])
        self._given = {
            name: Treatment(style, style, number_of(bed.ruleset, intervention, card))
            for name, card in deck.items()
        }
        share = min(_SHARE, _IN_ALL / len(deck)) / (1 if level == STRONG else 2)
        usual, *others = bed.experiment([Treatment(style, style), *self._given.values()], share, "the cards")
        self._usual, self._outcomes = usual.of(bed.aim), dict(zip(deck, others, strict=True))
        self._line, self._shunned = self._fitted(), self._shunned_among(actions)

    def _shunned_among(self, actions: Sequence[Action]) -> dict[str, Action]:
        """Only a decision counts at which the better cards are chosen more, as they are not in discarding."""

        def is_for_gain(decision: int) -> bool:
            pairs = [
                (it.taken.value, self._worth(it.name).value) for it in actions if it.decision == decision
            ]
            return len(pairs) > 1 and covariance(*zip(*pairs, strict=True)) > 0

        rare = (each for each in actions if each.taken.value < NEGLECT.slight * each.by_chance)
        return {each.name: each for each in rare if is_for_gain(each.decision)}

    def _fitted(self) -> Line:
        return Line(list(map(self._worth, self._deck)), list(map(self._cost, self._deck)))

    def _cost(self, name: str) -> float:
        return self._intervention.cost(self._deck[name])

    def _worth(self, name: str) -> Measured:
        return (self._outcomes[name].of(self._bed.aim) - self._usual) * self._bed.sign

    def _predicted(self, name: str) -> Measured:
        return self._line.at(self._cost(name))

    def surplus(self, name: str) -> Measured:
        return self._worth(name) - self._predicted(name)

    def _limits(self, is_dead: bool = False) -> Limits:
        """No card is worse than a blank, which may be little beside the deck's spread. So a dead one counts sooner."""
        miss = self._line.usual_miss / (3 if is_dead else 1)
        return Limits(*map(max, _BEYOND_COST.times(self._bed.spread), _BEYOND_OTHERS.times(miss)))

    def _is_dead(self, name: str) -> bool:
        return name in self._shunned and self.surplus(name).value < 0

    def judgement(self, name: str) -> Judgement:
        """Cards that have no cost are not meant to be equal, so only a far outlier is a thing to watch."""
        surplus = self.surplus(name)
        limits = self._limits(self._is_dead(name)).times(1 if surplus.value > 0 else -1)
        found = self._bed.judged(self._bed.change(surplus), limits, len(self._deck))
        if self._intervention.cost_name:
            return found
        return Judgement(WATCH if found.verdict == PROBLEM else FINE)

    def look_closer(self) -> None:
        """Play more games with the cards that are neither plainly fine nor plainly a problem."""
        judgements = {name: self.judgement(name) for name in self._deck}
        doubted = [name for name, each in judgements.items() if each.verdict not in (FINE, PROBLEM)]
        if doubted := sorted(doubted, key=lambda name: -judgements[name].severity)[:_MOST_IN_DOUBT]:
            outcomes = self._bed.experiment([self._given[name] for name in doubted], _MORE, "the cards")
            for name, outcome in zip(doubted, outcomes, strict=True):
                self._outcomes[name] += outcome
            self._line = self._fitted()

    def check(self, name: str) -> Check:
        bed, judgement = self._bed, self.judgement(name)
        for metric, figure in (("worth", self._worth(name)), ("plain_worth", self._predicted(name))):
            bed.note("cards", bed.change(figure), card=name, cost=self._cost(name), metric=metric)
        hint = bed.remedies.ask("see what every card is worth", "cards")
        if judgement.is_flagged and is_nameable(name):
            hint = self._remedy(name, hint)
        finding = self._finding(name, judgement)
        return bed.check("card", name, bed.aim, bed.change(self.surplus(name)), judgement, finding, hint)

    def _finding(self, name: str, judgement: Judgement) -> str:
        bed, surplus, cost_name = self._bed, self.surplus(name), self._intervention.cost_name
        yardstick = f"its {cost_name} of {self._cost(name):g} predicts" if cost_name else "a typical card"
        more, strong = ("more", "strong") if surplus.value > 0 else ("less", "weak")
        worth = f"is worth {bed.amount(surplus)} {more} to a player's {bed.result} than {yardstick}."
        if not judgement.is_flagged:
            return f"Starting with {name} {worth}"
        grade = f"too {strong}" if judgement.verdict == PROBLEM else f"on the {strong} side"
        finding = f"{name} is {grade}. Starting with it {worth}"
        if self._is_dead(name):
            action = self._shunned[name]
            finding += f" At `{action.asked}`, strong players choose it {action.taken.value:.1%} of the time."
        return finding

    def _remedy(self, name: str, otherwise: Hint) -> Hint:
        bed, reach = self._bed, self._limits().slight
        fair = self._usual.value + bed.sign * self._predicted(name).value
        ends = (max(fair - reach, 0), min(fair + reach, 1)) if bed.is_rate else (fair - reach, fair + reach)
        in_line = [card for other, card in self._deck.items() if not self.judgement(other).is_flagged]
        goal, is_strong = f"{bed.aim} with {name}={span(*ends)}", self.surplus(name).value > 0
        return bed.remedies.reprice(self._deck[name], in_line, is_strong, goal, otherwise)
