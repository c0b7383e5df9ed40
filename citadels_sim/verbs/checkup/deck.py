"""The check of each card. One player is given it, and the gain is set against what its cost predicts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from citadels_sim.engine.cards import Card
from citadels_sim.engine.observers import Intervention
from citadels_sim.inputs.errors import InputError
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
    shunned = {each.name: each for each in actions if each.taken.value < NEGLECT.slight * each.by_chance}
    strong = _Weighing(bed, intervention, deck, shunned, STRONG)
    strong.look_closer()
    checks = list(map(strong.check, deck))
    if not any(each.judgement.is_flagged for each in checks):
        return checks
    weak = _Weighing(bed, intervention, deck, shunned, BEGINNER)

    def for_beginners(name: str) -> str:
        return (
            weak.judgement(name).verdict
            if weak.surplus(name).value * strong.surplus(name).value > 0
            else FINE
        )

    return [replace(each, beginners=for_beginners(each.subject)) for each in checks]


class _Weighing:
    """What each card is worth at a table of one level."""

    def __init__(
        self,
        bed: Testbed,
        intervention: Intervention,
        deck: Mapping[str, Card],
        shunned: Mapping[str, Action],
        level: str,
    ) -> None:
        self._bed, self._intervention, self._deck, style = bed, intervention, deck, Style(LEVELS[level])
        self._shunned = shunned
        self._given = {
            name: Treatment(style, style, number_of(bed.ruleset, intervention, card))
            for name, card in deck.items()
        }
        share = min(_SHARE, _IN_ALL / len(deck)) / (1 if level == STRONG else 2)
        usual, *others = bed.experiment([Treatment(style, style), *self._given.values()], share, "the cards")
        self._usual, self._outcomes = usual.of(bed.aim), dict(zip(deck, others, strict=True))
        self._line = self._fitted()

    def _fitted(self) -> Line:
        return Line(
            list(map(self._worth, self._deck)), list(map(self._intervention.cost, self._deck.values()))
        )

    def _worth(self, name: str) -> Measured:
        return (self._outcomes[name].of(self._bed.aim) - self._usual) * self._bed.sign

    def _predicted(self, name: str) -> Measured:
        return self._line.at(self._intervention.cost(self._deck[name]))

    def surplus(self, name: str) -> Measured:
        return self._worth(name) - self._predicted(name)

    def _limits(self, name: str) -> Limits:
        """No card is worse than a blank, which may be little beside the deck's spread. So a dead one counts sooner."""
        miss = self._line.usual_miss / (3 if self._is_dead(name) else 1)
        return Limits(*map(max, _BEYOND_COST.times(self._bed.spread), _BEYOND_OTHERS.times(miss)))

    def _is_dead(self, name: str) -> bool:
        return name in self._shunned and self.surplus(name).value < 0

    def judgement(self, name: str) -> Judgement:
        """Cards that have no cost are not meant to be equal, so none of them is a problem."""
        surplus = self.surplus(name)
        limits = self._limits(name).times(1 if surplus.value > 0 else -1)
        found = self._bed.judged(self._bed.change(surplus), limits, len(self._deck))
        return found if self._intervention.cost_name else found.at_most(WATCH)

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
        bed, card, surplus, judgement = self._bed, self._deck[name], self.surplus(name), self.judgement(name)
        cost, cost_name, is_strong = (
            self._intervention.cost(card),
            self._intervention.cost_name,
            surplus.value > 0,
        )
        for metric, figure in (("worth", self._worth(name)), ("plain_worth", self._predicted(name))):
            bed.note("cards", bed.change(figure), card=name, cost=cost, metric=metric)
        yardstick = f"its {cost_name} of {cost:g} predicts" if cost_name else "a typical card"
        more, strong = ("more", "strong") if is_strong else ("less", "weak")
        worth = f"is worth {bed.amount(surplus)} {more} to a player's {bed.result} than {yardstick}."
        finding = {
            PROBLEM: f"{name} is too {strong}. Starting with it {worth}",
            WATCH: f"{name} is on the {strong} side. Starting with it {worth}",
        }.get(judgement.verdict, f"Starting with {name} {worth}")
        if judgement.is_flagged and self._is_dead(name):
            action = self._shunned[name]
            finding += f" At `{action.asked}`, strong players choose it {action.taken.value:.1%} of the time."
        hint = bed.remedies.ask("see what every card is worth", "cards")
        if judgement.is_flagged and is_nameable(name):
            fair, reach = (
                self._usual.value + bed.sign * self._predicted(name).value,
                self._limits(name).slight,
            )
            ends = (
                (max(fair - reach, 0), min(fair + reach, 1)) if bed.is_rate else (fair - reach, fair + reach)
            )
            hint = bed.remedies.reprice(
                card, list(self._deck.values()), is_strong, f"{bed.aim} with {name}={span(*ends)}", hint
            )
        return bed.check("card", name, bed.aim, bed.change(surplus), judgement, finding, hint)
