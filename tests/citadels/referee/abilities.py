"""The characters' moves, but for what rank 8 does to cities. Each effect is the function of its name."""

from tests.citadels.referee import building
from tests.citadels.referee.box import COLOURS

RESOURCES = ["gold", "cards"]
INCOME_COLOURS = {4: "yellow", 5: "blue", 6: "green", 8: "red"}


def always(turn):
    return True


def others_with_cards(turn):
    return [other for other in turn.others if other.hand]


# Income


def earning_districts(turn):
    districts = turn.player.city
    if turn.character in turn.rules.early_income.split("+"):
        districts = [district for district in districts if district not in turn.built]
    new = turn.table.new_characters.get(turn.character)
    colour = new.income if new else INCOME_COLOURS[turn.table.ranks[turn.character]]
    schools = [each for each in districts if "school-of-magic" in each.powers and each.colour != colour]
    # Powers do not stack, so only one School of Magic changes colour.
    return [district for district in districts if district.colour == colour] + schools[:1]


def income_due(turn):
    districts = earning_districts(turn)
    turn.table.note("school-of-magic", "school-of-magic" in districts[-1].powers)
    return len(districts)


def income_in_gold(turn):
    turn.receive("income", income_due(turn))


def income_in_cards(turn):
    turn.draw(income_due(turn))


def income_in_either(turn):
    declared = [turn.ask("resource", RESOURCES) for _ in range(income_due(turn))]
    if "gold" in declared:
        turn.receive("income", declared.count("gold"))
    turn.draw(declared.count("cards"))


# Ranks 1 and 2


def kill(turn):
    turn.table.killed = turn.ask("kill", turn.table.from_rank(2))
    turn.expect("kill", character=turn.table.killed)


def place_markers(turn, markers, move, count, characters):
    for _ in range(count):
        markers.on.append(turn.ask(move, set(characters) - set(markers.on)))
        turn.expect(move, character=markers.on[-1])
    markers.real = turn.ask("sign", markers.on)
    markers.signer = turn.player
    turn.expect("sign", character=markers.real)


def warrant(turn):
    place_markers(turn, turn.table.warrants, "warrant", 3, turn.table.from_rank(2))


def open_to_rank_2(table):
    return set(table.from_rank(3)) - {table.killed, table.bewitched}


def rob(turn):
    turn.table.robbed = turn.ask("rob", open_to_rank_2(turn.table))
    turn.expect("rob", character=turn.table.robbed)


def spy(turn):
    other = turn.ask_for_player("spy", turn.others)
    colour = turn.ask("guess", COLOURS)
    turn.table.see_hand(turn.player, other)
    matches = sum(turn.table.cards[name].colour == colour for name in other.hand)
    gold = min(matches, other.gold)
    other.gold -= gold
    turn.player.gold += gold
    turn.expect("spy", other=other.seat, colour=colour, gold=gold)
    turn.draw(matches)


def threaten(turn):
    place_markers(turn, turn.table.threats, "threaten", 2, open_to_rank_2(turn.table))


def settle_threat(turn):
    """In the turn of the threatened player."""
    table, victim, threats = turn.table, turn.player, turn.table.threats
    blackmailer = threats.signer
    if table.ask_whether(victim, "bribe"):
        table.pay(victim, blackmailer, victim.gold // 2, kind="bribe")
    elif table.ask_whether(blackmailer, "expose"):
        threats.is_shown = True
        real, gold = ("yes", victim.gold) if turn.character == threats.real else ("no", 0)
        victim.gold -= gold
        blackmailer.gold += gold
        table.expect("expose", seat=blackmailer.seat, victim=victim.seat, real=real, gold=gold)


# Rank 3


def swap(turn):
    player, other = turn.player, turn.ask_for_player("swap", turn.others)
    player.hand, other.hand = other.hand, player.hand
    for watcher in turn.table.watchers(player) + turn.table.watchers(other):
        watcher.seen = None
    turn.expect("swap", other=other.seat)


def redraw(turn):
    count = 0
    while (card := turn.ask("redraw", [*turn.player.hand, "none"])) != "none":
        turn.table.remove_from_hand(turn.player, card)
        turn.table.put_under([card])
        count += 1
    turn.draw(count)


def conjure(turn):
    table, player = turn.table, turn.player
    other = turn.ask_for_player("conjure", others_with_cards(turn))
    table.see_hand(player, other)
    card = table.take_by_choice(player, other, "take")
    if building.can_build(turn, card, at_once=True) and turn.ask("build_now", [card, "none"]) == card:
        building.build(turn, card, at_once=True)


def foresee(turn):
    others = others_with_cards(turn)
    for other in others:
        turn.table.take_at_random(turn.player, other)
    for other in others:
        turn.table.give_a_card(turn.player, other)


# Ranks 4 to 7


def move_crown(table, emperor):
    heirs = [other for other in table.others(emperor) if other.seat != table.crown]
    heir = table.ask_for_player(emperor, "crown", heirs)
    table.give_crown(heir)
    return heir


def crown(turn):
    heir = move_crown(turn.table, turn.player)
    resources = [resource for resource, held in [("gold", heir.gold), ("cards", heir.hand)] if held]
    if not resources:
        return
    if turn.ask("resource", resources) == "gold":
        turn.table.pay(heir, turn.player, 1)
    else:
        turn.table.take_at_random(turn.player, heir)


def richer_and_richest(turn):
    most = max(other.gold for other in turn.others)
    return [other for other in turn.others if other.gold == most > turn.player.gold]


def alms(turn):
    turn.table.pay(turn.ask_for_player("alms", richer_and_richest(turn)), turn.player, 1)


def bonus(turn):
    if turn.character == "merchant":
        turn.receive("bonus", turn.rules.merchant_gold)
    else:
        turn.draw(turn.rules.architect_cards)


def navigate(turn):
    if turn.ask("resource", RESOURCES) == "gold":
        turn.receive("navigate", 4)
    else:
        turn.draw(4)


def study(turn):
    turn.look(7)
    turn.table.add_to_deck(turn.keep(1))
    turn.table.shuffle()


# Rank 9


def sits_by_rank_4(table, player):
    others = table.others(player)
    return any(table.ranks[character] == 4 for character in others[0].revealed + others[-1].revealed)


def is_in_favour(turn):
    return sits_by_rank_4(turn.table, turn.player) and turn.table.ranks.get(turn.table.killed) != 4


def favour(turn):
    turn.receive("favour", 3)


def plain_districts(turn):
    return [district for district in turn.player.city if not district.artists_gold]


def beautify(turn):
    district = turn.ask_for_district("beautify", plain_districts(turn))
    turn.player.gold -= 1
    district.artists_gold = 1
    turn.expect("beautify", district=district.name)


def collect(turn):
    turn.receive("collect", turn.table.tax)
    turn.table.tax = 0


def magic_is_left(turn):
    return "swap" not in turn.made and "redraw" not in turn.made


GOLD_INCOME = {"income": (earning_districts, income_in_gold)}
CARD_INCOME = {"income": (earning_districts, income_in_cards)}
BONUS = {"bonus": (lambda turn: not turn.timing_is_fixed, bonus)}

# character: {move: (whether it is possible, its effect)}
MOVES = {
    "assassin": {"kill": (always, kill)},
    "magistrate": {"warrant": (always, warrant)},
    "thief": {"rob": (always, rob)},
    "spy": {"spy": (always, spy)},
    "blackmailer": {"threaten": (always, threaten)},
    "magician": {
        "swap": (magic_is_left, swap),
        "redraw": (lambda turn: magic_is_left(turn) and turn.player.hand, redraw),
    },
    "wizard": {"conjure": (others_with_cards, conjure)},
    "seer": {"foresee": (others_with_cards, foresee)},
    "king": GOLD_INCOME,
    "emperor": GOLD_INCOME | {"crown": (always, crown)},
    "patrician": CARD_INCOME,
    "bishop": GOLD_INCOME,
    "abbot": {"income": (earning_districts, income_in_either), "alms": (richer_and_richest, alms)},
    "cardinal": CARD_INCOME,
    "merchant": GOLD_INCOME | BONUS,
    "trader": GOLD_INCOME,
    "architect": BONUS,
    "navigator": {"navigate": (always, navigate)},
    "scholar": {"study": (lambda turn: turn.table.deck, study)},
    "warlord": GOLD_INCOME,
    "diplomat": GOLD_INCOME,
    "marshal": GOLD_INCOME,
    "queen": {"favour": (is_in_favour, favour)},
    "artist": {"beautify": (lambda turn: turn.player.gold and plain_districts(turn), beautify)},
    "tax-collector": {"collect": (lambda turn: turn.table.tax, collect)},
}
