"""Whose effects act, in what order, and what their steps do."""

from tests.citadels.referee import features
from tests.support import effect_language

MOST_EXTRA_BUILDS = 10


class Owner(effect_language.Owner):
    RANGES = dict.fromkeys(["gain", "pay", "lose", "draw", "steal", "discard"], (0, 30)) | {
        **dict.fromkeys(["they pay", "they discard", "take", "pick"], (0, 30)),
        "score": (-100, 100),
        "builds": (0, MOST_EXTRA_BUILDS),
        "search": (0, 5),
        "discount": (-30, 30),
        "keep": (0, 999),
        "complete": (1, 30),
    }

    def has_feature(self, name):
        return features.exists(name)

    def feature(self, player, name):
        return features.read(self.table, player, self.subject, name)

    def is_possible(self, word, amount):
        match word:
            case "pay":
                return amount <= self.player.gold
            case "discard":
                return amount <= len(self.player.hand)
            case "search":
                return bool(self.table.deck)
            case "look" | "take" | "pick":
                return self.rival is not self.player
            case "guess":
                return any(character not in self.rival.revealed for character in self.rival.characters)
        return True

    def note(self, name):
        self.table.note(name)

    def gain(self, gold):
        self.player.gold += gold

    def lose(self, gold):
        self.player.gold -= min(gold, self.player.gold)

    pay = lose

    def draw(self, count):
        self.table.draw(self.player, count)

    def steal(self, gold):
        self.facing(max(self.table.others(self.player), key=lambda other: other.gold)).they_pay(gold)

    def they_pay(self, gold):
        gold = min(gold, self.rival.gold)
        self.rival.gold -= gold
        self.player.gold += gold

    def score(self, points):
        self.player.points += points

    def builds(self, count):
        turn = self.table.turn
        if not turn.may_only_gather:
            turn.extra_builds = min(MOST_EXTRA_BUILDS, turn.extra_builds + count)

    def discard(self, count):
        for _ in range(count):
            card = self.table.ask(self.player, "discard", self.player.hand)
            self.table.remove_from_hand(self.player, card)
            self.table.put_under([card])

    def they_discard(self, count):
        table, hand = self.table, self.rival.hand
        if not hand:
            return
        event = table.replay.take("put_under")
        table.replay.agree("the keys of put_under", ["cards", "event"], sorted(event))
        table.replay.agree("how many are discarded", min(count, len(hand)), len(event["cards"]))
        for card in event["cards"]:
            if card not in hand:
                table.replay.fail("put_under.cards", f"some of {hand}", event["cards"])
            table.remove_from_hand(self.rival, card)
        table.add_to_deck(event["cards"])

    def search(self, count):
        table, player = self.table, self.player
        for _ in range(min(count, len(table.deck))):
            table.searcher = player
            card = table.ask(player, "fetch", table.deck)
            table.deck.remove(card)
            player.hand.append(card)
            table.expect("keep", seat=player.seat, cards=[card])
            table.shuffle()

    def look(self, _):
        self.table.see_hand(self.player, self.rival)

    def take(self, count):
        for _ in range(min(count, len(self.rival.hand))):
            self.table.take_at_random(self.player, self.rival)

    def pick(self, count):
        for _ in range(count):
            self.table.see_hand(self.player, self.rival)
            if not self.rival.hand:
                return
            self.table.take_by_choice(self.player, self.rival, "plunder")

    def guess(self, _):
        table, rival = self.table, self.rival
        revealed = [character for player in table.players for character in player.revealed]
        hidden = set(table.cast) - {*table.face_up, *revealed, *table.unanswered}
        character = table.ask(self.player, "accuse", hidden)
        is_right = character in rival.characters
        right = "yes" if is_right else "no"
        table.expect("accuse", seat=self.player.seat, other=rival.seat, character=character, right=right)
        guess = {"seat": rival.seat, "character": character, "right": is_right}
        if guess not in table.guesses:
            table.guesses.append(guess)
        table.note("right guess", is_right)
        return is_right


def owners(table, player, characters, subject=None, rival=None, districts=None):
    """One for each holder of effects, in the order in which they act. Two copies do not stack.

    It is for the whole city, unless `districts` says otherwise.
    """
    if not table.effects:
        return []
    names = {district.name for district in (player.city if districts is None else districts)}
    return [
        Owner(table, player, name, text, subject, rival)
        for name, text in table.effects.items()
        if name in names or name in characters
    ]


def set_off(table, player, trigger, characters, subject=None, rival=None, districts=None):
    for owner in owners(table, player, characters, subject, rival, districts):
        owner.set_off(trigger)


def set_off_rivals(table, player, trigger, subject=None):
    for other in table.others(player):
        set_off(table, other, f"rival_{trigger}", other.revealed, subject, player)


def after_building(turn, district):
    table, player = turn.table, turn.player
    earlier = [each for each in player.city if each is not district]
    set_off(table, player, "built", [], district.card, districts=[district])
    set_off(table, player, "build", [turn.character], district.card, districts=earlier)
    set_off_rivals(table, player, "build", district.card)


def actions(turn):
    """The moves whose condition holds and whose first step can be taken, used or not."""
    return [
        f"use {owner.source}"
        for owner in owners(turn.table, turn.player, [turn.character])
        for effect in owner.that_hold("action")
        if any(owner.can_begin(side) for side in effect.sides)
    ]


def use(turn, move):
    name = move.removeprefix("use ")
    Owner(turn.table, turn.player, name, turn.table.effects[name]).set_off("action")


# The steps that change a rule


def rule_changes(holders, trigger, word):
    """Each amount counts as a use."""
    amounts = [amount for owner in holders for amount in owner.rule_changes(trigger, word)]
    if any(amounts):
        holders[0].note(f"on {trigger}")
        holders[0].note(f"step {word}")
    return amounts


def discount(turn, card):
    """Of a card that is still in the hand."""
    others = [district for district in turn.player.city if district.name != card.name]
    holders = owners(turn.table, turn.player, [turn.character], card, districts=others)
    return sum(amount for owner in holders for amount in owner.rule_changes("price", "discount"))


def is_immune(table, player, attack, characters):
    return any(rule_changes(owners(table, player, characters), "immune", attack))


def still_gathers(table, victim):
    holders = owners(table, victim, [table.killed], rival=table.holder("assassin"))
    return any(rule_changes(holders, "killed", "gather"))


def gold_kept(table, victim, thief):
    return sum(rule_changes(owners(table, victim, [table.robbed], rival=thief), "robbed", "keep"))


def city_size(table):
    holders = [owner for player in table.players for owner in owners(table, player, [])]
    sizes = [sum(rule_changes([owner], "always", "complete")) for owner in holders]
    return min(filter(None, sizes), default=table.usual_size)
