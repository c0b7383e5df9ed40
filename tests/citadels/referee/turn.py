"""One character's turn. Each move is the method of its name."""

import math

from tests.citadels.referee.table import CHARACTERS

INCOME_COLOUR = {"king": "yellow", "bishop": "blue", "merchant": "green", "warlord": "red"}


class Turn:
    def __init__(self, table, player, character):
        self.table = table
        self.rules = table.rules
        self.player = player
        self.character = character
        self.is_killed = character == table.killed
        self.timing_is_fixed = self.rules.ability_timing == "fixed"
        self.made = set()
        self.built = []
        self.is_over = False

    def play(self):
        table, player = self.table, self.player
        while not self.is_over:
            move = table.ask(player, "turn", self.legal_moves())
            getattr(self, move)()
            self.made.add(move)
        self.expect("end_turn", gold=player.gold, hand_size=len(player.hand), score=table.score(player))

    def legal_moves(self):
        player, character = self.player, self.character
        gathered = bool(self.made & {"gold", "cards"})
        moves = ["end"] if gathered else ["gold", "cards"]
        if self.is_killed:
            return moves
        if gathered and self.buildable():
            moves.append("build")

        magic_is_left = character == "magician" and not self.made & {"swap", "redraw"}
        may_destroy = character == "warlord" and (gathered or not self.timing_is_fixed)
        once_a_turn = {
            "kill": character == "assassin",
            "rob": character == "thief",
            "swap": magic_is_left,
            "redraw": magic_is_left and player.hand,
            "income": self.income_due() > 0,
            "bonus": character in ("merchant", "architect") and not self.timing_is_fixed,
            "destroy": may_destroy and self.open_to_attack(),
            "laboratory": player.has("laboratory") and player.hand,
            "smithy": player.has("smithy") and player.gold >= self.rules.smithy_price,
        }
        return moves + [move for move, possible in once_a_turn.items() if possible and move not in self.made]

    def ask(self, decision, legal):
        return self.table.ask(self.player, decision, legal)

    def expect(self, kind, **fields):
        self.table.expect(kind, seat=self.player.seat, **fields)

    def receive(self, kind, gold):
        self.player.gold += gold
        self.expect(kind, gold=gold)

    def uses(self, power):
        """Whether the player has this power. Ask only where it acts, since this counts a use."""
        if self.player.has(power):
            self.table.powers_used[power] += 1
        return self.player.has(power)

    def end(self):
        self.is_over = True

    # Gathering

    def gold(self):
        self.receive("gold", self.rules.gather_gold)
        self.after_gathering()

    def cards(self):
        table, player = self.table, self.player
        player.drawn = table.take_from_deck(3 if self.uses("observatory") else 2)
        table.expect_cards("look", player.drawn, seat=player.seat)
        may_keep = 2 if self.uses("library") else 1
        if len(player.drawn) <= may_keep:
            self.keep(list(player.drawn))
        else:
            for _ in range(may_keep):
                self.keep([self.ask("keep", player.drawn)])
        table.put_under(player.drawn)
        player.drawn = []
        self.after_gathering()

    def keep(self, cards):
        for card in cards:
            self.player.drawn.remove(card)
            self.player.hand.append(card)
        self.table.expect_cards("keep", cards, seat=self.player.seat)

    def after_gathering(self):
        if self.timing_is_fixed and not self.is_killed:
            self.bonus()

    # Building

    def buildable(self):
        limit = self.rules.architect_builds if self.character == "architect" else 1
        if len(self.built) >= limit:
            return []
        standing = {district.name for district in self.player.city}
        return [
            name
            for name in self.player.hand
            if self.table.cards[name]["cost"] <= self.player.gold
            and (self.rules.duplicates == "allowed" or name not in standing)
        ]

    def build(self):
        table, player = self.table, self.player
        district = table.new_district(self.ask("build", self.buildable()))
        player.hand.remove(district.name)
        player.gold -= district.cost
        player.city.append(district)
        self.built.append(district)
        self.expect("build", district=district.name, gold=district.cost)

        if len(player.city) == self.rules.districts_to_finish:
            self.expect("complete")
            if table.first_finisher is None:
                table.first_finisher = player.seat
        is_halfway = len(player.city) == math.ceil(self.rules.districts_to_finish / 2)
        if is_halfway and table.halfway_leaders is None:
            best = max(table.score(each) for each in table.players)
            table.halfway_leaders = [each.seat for each in table.players if table.score(each) == best]

    # Income, the Merchant and the Architect

    def earning_districts(self):
        if self.character not in INCOME_COLOUR:
            return []
        districts = self.player.city
        if self.character in self.rules.early_income.split("+"):
            districts = [district for district in districts if district not in self.built]
        colour = INCOME_COLOUR[self.character]
        schools = [each for each in districts if each.power == "school-of-magic"]
        # Powers do not stack, so only one School of Magic changes colour.
        return [district for district in districts if district.colour == colour] + schools[:1]

    def income_due(self):
        return len(self.earning_districts())

    def income(self):
        if any(district.colour != INCOME_COLOUR[self.character] for district in self.earning_districts()):
            self.table.powers_used["school-of-magic"] += 1
        self.receive("income", self.income_due())

    def bonus(self):
        if self.character == "merchant":
            self.receive("bonus", self.rules.merchant_gold)
        if self.character == "architect":
            self.table.draw(self.player, self.rules.architect_cards)

    # The Assassin, the Thief and the Magician

    def kill(self):
        self.table.killed = self.ask("kill", set(CHARACTERS) - {"assassin"})
        self.expect("kill", character=self.table.killed)

    def rob(self):
        self.table.robbed = self.ask("rob", set(CHARACTERS) - {"assassin", "thief", self.table.killed})
        self.expect("rob", character=self.table.robbed)

    def swap(self):
        player = self.player
        other = self.table.ask_for_player(player, "swap", self.table.clockwise_from(player.seat)[1:])
        player.hand, other.hand = other.hand, player.hand
        self.expect("swap", other=other.seat)

    def redraw(self):
        count = 0
        while (card := self.ask("redraw", [*self.player.hand, "none"])) != "none":
            self.player.hand.remove(card)
            self.table.put_under([card])
            count += 1
        self.table.draw(self.player, count)

    # The Warlord

    def is_walled(self, owner, district):
        return any(other.power == "great-wall" and other is not district for other in owner.city)

    def price(self, owner, district):
        base = {"cost": district.cost, "value": district.value}[self.rules.destroy_price]
        return max(0, base - self.rules.destroy_discount) + (1 if self.is_walled(owner, district) else 0)

    def targets(self, owner):
        """By name. Of two copies, the newer is the one destroyed."""
        is_protected = "bishop" in owner.characters and self.table.killed != "bishop"
        if is_protected or self.table.is_complete(owner):
            return {}
        return {
            district.name: district
            for district in owner.city
            if district.power != "keep" and self.price(owner, district) <= self.player.gold
        }

    def open_to_attack(self):
        return [owner for owner in self.table.players if self.targets(owner)]

    def destroy(self):
        table = self.table
        owner = table.ask_for_player(self.player, "attack", self.open_to_attack())
        targets = self.targets(owner)
        district = targets[self.ask("destroy", targets)]
        price = self.price(owner, district)
        table.powers_used["keep"] += owner.has("keep")
        table.powers_used["great-wall"] += self.is_walled(owner, district)
        self.player.gold -= price
        owner.city.remove(district)
        table.tally["destroyed"] += 1
        self.expect("destroy", owner=owner.seat, district=district.name, gold=price)
        self.rescue_or_bury(district.name)
        if self.timing_is_fixed:
            self.end()

    def rescue_or_bury(self, card):
        table = self.table
        for other in table.clockwise_from(self.player.seat)[1:]:
            can_rescue = other.has("graveyard") and other.gold >= 1
            if can_rescue and table.ask(other, "rescue", [card, "none"]) == card:
                other.gold -= 1
                other.hand.append(card)
                table.powers_used["graveyard"] += 1
                table.expect("rescue", seat=other.seat, district=card, gold=1)
                return
        table.put_under([card])

    # Purple districts

    def laboratory(self):
        card = self.ask("laboratory", self.player.hand)
        self.player.hand.remove(card)
        self.table.powers_used["laboratory"] += 1
        self.receive("laboratory", self.rules.laboratory_gold)
        self.table.put_under([card])

    def smithy(self):
        self.player.gold -= self.rules.smithy_price
        self.table.powers_used["smithy"] += 1
        self.expect("smithy", gold=self.rules.smithy_price)
        self.table.draw(self.player, self.rules.smithy_cards)
