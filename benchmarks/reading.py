"""Whether a guide can be followed: a quiz of positions for a fresh reader, and the marking of their answers.

    python -m benchmarks.reading write GAME QUIZ.md KEY.json
    python -m benchmarks.reading mark KEY.json ANSWERS.txt

It needs a reader, so it is not among the benchmarks that `python -m benchmarks` runs.
"""

import json
import random
import re
import sys
from collections import Counter
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from string import ascii_lowercase

from citadels_sim.catalogue import find_game
from citadels_sim.engine.rules import read_rules
from citadels_sim.engine.views import as_text
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.playthrough import Playthrough
from citadels_sim.strategies.lookup import best_script, read_script
from citadels_sim.verbs.guide.wording import question

GUIDES = Path(__file__).parents[1] / "reports" / "guides"
SEATS = {"citadels": 4, "bloody-inn": 4, "tower-of-doubt": 2, "gold-fortress": 1}
POSITIONS, PASS_MARK, GAMES, SEED = 12, 10, 60, 7

RULES = {
    "citadels": (
        "Players pick characters clockwise, from P0 towards P3 and round again, and then take their turns in the "
        "order of their ranks, 1 to 8: assassin, thief, magician, king, bishop, merchant, architect, warlord. "
        "The king earns a gold for each of your yellow districts, the bishop for blue, the merchant for green "
        "and the warlord for red. A city is complete with 8 districts. The Warlord destroys a district for "
        "one less than its cost, but not in the Bishop's city. Among the moves, `gold` and `cards` gather, and "
        "`bonus` is the Merchant's gold or the Architect's cards."
    ),
    "bloody-inn": (
        "You have two actions a night. To bribe, build, kill or bury a card, you pay as many accomplices from your "
        "hand as its rank. Those whose colour suits the action stay in your hand: blue for a bribe, red for a "
        "build, police for a kill and purple for a burial. Peasants are bribed from the bistro, two at a time. Each "
        "card in your hand costs a wage of 1F in the morning."
    ),
    "tower-of-doubt": (
        "The six towers are worth 0, 1, 2, 2, 3 and 4, and you see two of each one's four faces. Each player looks "
        "at one tower's value, and then they take turns to place markers. A tower holds two markers at most, and "
        "the top one owns it."
    ),
    "gold-fortress": (
        "A card's name is its symbols. You welcome a spirit from the sanctum by putting it on top of a column, but "
        "no column may hold two cards of one name, even if one is covered. Only the top cards' symbols count. You "
        "may gain a task when the tops together have all its symbols, and reveal one when they show the glow of "
        "power: {power_symbols} symbols of one kind. You may have {max_tasks} tasks at most, and "
        "{treasures_to_win} treasures on the altar win."
    ),
}


@dataclass(frozen=True)
class Question:
    game: int
    decision: str
    why: str  # the rule that decides it
    lines: list[str]
    options: list[str]
    choice: str


class Table:
    """What the deciding player sees."""

    def __init__(self, play):
        self.me, ruleset = int(play.table.seat), play.variant.ruleset
        self.decision, self.view, self._play = play.decision, play.view(self.me), play
        self.cards = {card["name"]: card for listed in ruleset.cards.values() for card in listed}
        self._powers = ruleset.in_words()

    def lines(self):
        return list(getattr(self, self._play.game.name.replace("-", "_"))())

    def who(self, seat):
        return f"P{seat} (you)" if seat == self.me else f"P{seat}"

    def card(self, name):
        card = self.cards.get(name, {})
        if "cost" in card:
            power = f"; {self._powers[name].rstrip('.')}" if name in self._powers else ""
            return f"{name} ({card['colour']}, cost {card['cost']}{power})"
        if "money" in card:
            return f"{name} ({card['colour']}, rank {card['rank']}, {card['money']}F)"
        return "Peasant (rank 0, 4F)" if name == "Peasant" else name

    def listed(self, names):
        return ", ".join(map(self.card, names)) or "nothing"

    def annex(self, name):
        card = self.cards[name]
        does = [f"It pays {card['at_once']}F when built."] if card["at_once"] else []
        return " ".join([*does, self._powers.get(name, "")]).strip()

    def option(self, name):
        if self.cards.get(name, {}).get("annex"):
            return f"{self.card(name)}. Its annex: {self.annex(name)}"
        return self.who(int(name[5:])) if re.fullmatch(r"seat \d", name) else self.card(name)

    def citadels(self):
        view, turn = self.view, self._play.table.turn
        first, crown = self.who(view["first_picker"]), self.who(view["crown"])
        yield f"Round {view['round']}. {first} has the first pick of this round, and {crown} has the crown."
        yield f"Face up: {self.listed(view['face_up'])}. You were offered: {self.listed(view['offered'][0])}."
        if view["called"]:
            yield f"You picked the {view['characters'][0]}, and passed on: {self.listed(view['passed'][0])}."
            has = "have" if turn.has_gathered or view["drawn"] else "have not"
            yield f"The {view['called']} has been called. You {has} gathered, and may still build {turn.builds_left}."
        yield from (f"The {view[key]} is {key}." for key in ("killed", "robbed") if view[key])
        for seat, each in enumerate(view["players"]):
            shown = f", revealed as the {each['revealed'][0]}" if each["revealed"] else ""
            yield (
                f"{self.who(seat)}{shown}: {each['gold']} gold, {each['hand_size']} in hand, {each['score']} points. "
                f"City of {len(each['city'])}: {self.listed(each['city'])}."
            )
        yield f"Your hand: {self.listed(view['hand'])}."
        if self.decision == "destroy":
            yield f"You have aimed the Warlord at P{turn.victim}."

    def bloody_inn(self):
        view = self.view
        reshuffle = "has been made" if view["reshuffled"] else "is still to come"
        yield f"Round {view['round']}. The entrance has {view['entrance_size']} guests, and the reshuffle {reshuffle}."
        if self.decision in ("fine", "dismiss"):
            yield "It is morning."
        elif view["arriving"]:
            yield f"It is evening, and the arriving guest is {self.card(view['arriving'])}."
        else:
            yield f"It is night, and this is your {'second' if view['actions_taken'] % 2 else 'first'} action."
        if action := view["action"]:
            taken = f"Targets so far: {action['targets']}. Accomplices played: {action['played']}."
            yield f"You are in the middle of the action `{action['kind']}`. {taken}"
        yield f"Peasants in the bistro: {view['bistro']}."
        for number, room in enumerate(view["rooms"]):
            key = "white key" if room["owner"] is None else f"key of {self.who(room['owner'])}"
            service = "" if room["service"] is None else f", Room Service of {self.who(room['service'])}"
            yield f"Room {number} ({key}{service}): {self.card(room['guest'] or 'empty')}."
        for seat, each in enumerate(view["players"]):
            money = f"{each['cash']}F in cash; checks: {each['checks']}"
            yield f"{self.who(seat)}: {money}; room for corpses: {each['space']}."
        mine = view["players"][self.me]
        yield f"Your hand of {len(mine['hand'])}: {self.listed(mine['hand'])}."
        yield from (f"You have built the {name}'s annex. {self.annex(name)}" for name in mine["annexes"])
        yield f"Your unburied corpses: {self.listed(mine['corpses'])}."

    def tower_of_doubt(self):
        view, names = self.view, {self.me: "yours", 1 - self.me: "your rival's"}
        yield f"{'You' if view['starter'] == self.me else 'Your rival'} started this round."
        for number, (diamonds, markers) in enumerate(zip(view["diamonds"], view["markers"], strict=True), 1):
            told = [f"Tower {number}. Diamonds that you see: {diamonds}."]
            if view["looked"][self.me] == f"tower {number}":
                told.append(f"You looked at it, and it is worth {view['value_seen']}.")
            if view["looked"][1 - self.me] == f"tower {number}":
                told.append("Your rival looked at it.")
            yield " ".join(
                [*told, f"Markers, from the bottom: {', '.join(map(names.get, markers)) or 'none'}."]
            )

    def gold_fortress(self):
        view = self.view
        yield from (f"{key.capitalize()}: {self.listed(view[key])}." for key in ("sanctum", "tasks"))
        for number, column in enumerate(view["columns"], 1):
            yield f"Column {number}, from bottom to top: {self.listed(column)}."
        yield f"Treasures on the altar: {len(view['altar'])}. Cards in the mana deck: {view['mana_deck_size']}."
        yield f"Treasures left to reveal: {view['treasure_deck_size']}."
        if view["chosen"]:
            yield f"You have chosen {view['chosen']}."


def clear_choices(game):
    """Yield each decision with several options at which the guide, among the best scripts, leaves nothing to chance."""
    ruleset, seats = read_rules(game, None), SEATS[game.name]
    scripts = [read_script(game, str(GUIDES / game.name / "guide.toml")), *[best_script(game)] * (seats - 1)]
    plan = Plan([Variant(ruleset.label, ruleset, scripts)], SEED, True)
    for index in range(GAMES):
        play = Playthrough(plan, plan.variants[0], index * (seats + 1))  # a new deal, and the next rotation
        while not play.is_over:
            seat, action = int(play.table.seat), play.decide()
            is_asked = play.players[seat] == scripts[0].label and len(play.legal) > 1
            strategy = play.variant.strategies[play.players[seat]]
            why = strategy.last_reason(play.context.policies[seat]).why if is_asked else None
            if why and play.odds(seat)[action] == 1:
                table = Table(play)
                options = {each: table.option(play.vocabulary.names[each]) for each in play.legal}
                yield Question(index, play.decision, why, table.lines(), [*options.values()], options[action])
            play.new_events()
            play.apply(action)


def spread(questions):
    """Take one for each rule, going round the decisions, before a second for any. Each is from another game."""
    shuffled = random.Random(SEED).sample(questions, len(questions))
    by_decision = {}
    for each in shuffled:
        by_decision.setdefault(each.decision, {})[each.why] = None
    rules = [why for group in zip_longest(*by_decision.values()) for why in group if why]
    taken = []
    for why in rules * POSITIONS:
        games = {each.game for each in taken}
        taken += [each for each in shuffled if each.why == why and each.game not in games][:1]
    return random.Random(SEED).sample(taken[:POSITIONS], POSITIONS)


def write(name, quiz_path, key_path):
    game = find_game(name)
    lines = [
        f"# {game.title}: twelve positions",
        "",
        "In each position, choose the option that the guide tells you to. Answer with a line for each, such as `1 b`.",
        "",
        RULES[game.name].format_map(read_rules(game, None).options),
    ]
    key, places = [], random.Random(name).sample(range(POSITIONS), POSITIONS)  # so no letter is often right
    for number, each in enumerate(spread(list(clear_choices(game))), 1):
        options = [option for option in each.options if option != each.choice]
        options.insert(places[number - 1] % len(each.options), each.choice)
        letters = dict(zip(options, ascii_lowercase, strict=False))
        lines += ["", f"## Position {number}", "", *(f"- {line}" for line in each.lines), ""]
        lines += [
            f"**{each.decision.capitalize()}: {question(game, each.decision).partition('. ')[0].rstrip('.')}.**",
            "",
        ]
        lines += [f"- {letter}) {option}" for option, letter in letters.items()]
        key.append(
            {
                "letter": letters[each.choice],
                "choice": each.choice,
                "decision": each.decision,
                "rule": each.why,
            }
        )
    for path, text in ((Path(quiz_path), "\n".join(lines)), (Path(key_path), json.dumps(key, indent=1))):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text + "\n", "utf-8")
    print(f"Wrote {len(key)} positions: {as_text(Counter(each['decision'] for each in key))}.")


def mark(key_path, answers_path):
    """Print what the reader missed, and return how many answers are the script's."""
    key, text = json.loads(Path(key_path).read_text("utf-8")), Path(answers_path).read_text("utf-8")
    answers = {
        int(number): letter for number, letter in re.findall(r"(?m)^\W*(\d+)\W+([a-z])\b", text.lower())
    }
    missed = [(number, each) for number, each in enumerate(key, 1) if answers.get(number) != each["letter"]]
    for number, each in missed:
        wanted = f"{each['letter']}) {each['choice']}"
        print(
            f"{number}: the reader chose {answers.get(number, 'nothing')}, and the script {wanted}. {each['rule']}"
        )
    right = len(key) - len(missed)
    print(f"{right} of {len(key)} are as the script chooses. The aim is {PASS_MARK}.")
    return right


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["write", name, quiz_path, key_path]:
            write(name, quiz_path, key_path)
        case ["mark", key_path, answers_path]:
            sys.exit(mark(key_path, answers_path) < PASS_MARK)
        case _:
            sys.exit(__doc__)
