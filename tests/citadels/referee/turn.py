"""One character's turn: gathering, what may cut it short, the run of moves, and its end."""

from tests.citadels.referee import abilities, building, effects, powers, rank_8
from tests.citadels.referee.box import Character
from tests.citadels.referee.scoring import score

# character: {move: (whether it is possible, its effect)}
ABILITIES = {
    character: {**abilities.MOVES.get(character, {}), **rank_8.MOVES.get(character, {})}
    for character in abilities.MOVES | rank_8.MOVES
}
GATHERING = ["gold", "cards"]


class Turn:
    def __init__(self, table, player, character):
        self.table = table
        self.rules = table.rules
        self.player = player
        self.character = character
        self.others = table.others(player)
        self.abilities = ABILITIES.get(character, {})
        if new := table.new_characters.get(character):
            table.note("new character")
            self.abilities = abilities.GOLD_INCOME if new.income != "none" else {}
        self.timing_is_fixed = self.rules.ability_timing == "fixed"
        self.may_only_gather = True
        self.has_gathered = False
        self.made = []
        self.built = []
        self.builds_used = 0
        self.extra_builds = 0
        self.paid_for_building = 0
        self.warrant_is_open = character == table.warrants.real
        self.is_over = False

    # The kinds of turn

    def play(self, has_gathered=False):
        self.may_only_gather = False
        table, rank = self.table, self.table.ranks[self.character]
        if rank == 8:
            rank_8.find_safe_cities(self)
        self.set_off("turn")
        effects.set_off_rivals(table, self.player, "turn", Character(self.character, rank))
        if has_gathered:
            self.after_gathering()
        while not self.is_over:
            table.agenda.settle()
            self.make(self.ask("turn", self.legal_moves()))
        powers.at_end_of_turn(self)
        self.set_off("turn_end")
        table.agenda.settle()
        if self.character == "alchemist" and self.paid_for_building:
            self.table.note("alchemist")
            self.receive("refund", self.paid_for_building)
        self.sign_off()

    def play_killed(self):
        self.only_gather()
        self.ask("turn", ["end"])
        self.sign_off()

    def play_witch(self):
        self.only_gather()
        self.table.bewitched = self.ask("bewitch", self.table.from_rank(2))
        self.expect("bewitch", character=self.table.bewitched)

    def play_bewitched(self):
        self.only_gather()
        self.sign_off()

    def resume(self):
        self.table.note("witch")
        self.expect("resume", character=self.character)
        self.play(has_gathered=True)

    def play_threatened(self):
        self.only_gather()
        abilities.settle_threat(self)
        self.play(has_gathered=True)

    def sign_off(self):
        player = self.player
        self.expect("end_turn", gold=player.gold, hand_size=len(player.hand), score=score(self.table, player))

    # Moves

    def legal_moves(self):
        if self.has_gathered:
            moves = [] if self.character == "emperor" and "crown" not in self.made else ["end"]
            if any(building.can_build(self, name) for name in self.player.hand):
                moves.append("build")
        else:
            moves = list(GATHERING)
        for move, (is_possible, _) in self.abilities.items():
            if self.made.count(move) < (2 if move == "beautify" else 1) and is_possible(self):
                moves.append(move)
        for move, (is_possible, _) in powers.MOVES.items():
            if move in self.player.powers and move not in self.made and is_possible(self):
                moves.append(move)
        return moves + [move for move in effects.actions(self) if move not in self.made]

    def make(self, move):
        if move == "end":
            self.is_over = True
        elif move == "build":
            building.choose_and_build(self)
        elif move in GATHERING:
            self.gather(move)
            self.after_gathering()
        elif move.startswith("use "):
            effects.use(self, move)
        else:
            _, effect = self.abilities.get(move) or powers.MOVES[move]
            self.table.note(self.character if move in self.abilities else move)
            effect(self)
        self.made.append(move)

    # Gathering

    def only_gather(self):
        self.gather(self.ask("turn", GATHERING))
        self.table.agenda.settle()

    def gather(self, move):
        if move == "gold":
            self.receive("gold", self.rules.gather_gold + self.uses("gold-mine"))
        else:
            self.look(3 if self.uses("observatory") else 2)
            self.table.put_under(self.keep(self.rules.library_keeps if self.uses("library") else 1))
        self.set_off(f"gather_{move}")
        effects.set_off_rivals(self.table, self.player, f"gather_{move}")

    def look(self, count):
        self.player.drawn = self.table.take_from_deck(count)
        self.table.expect_cards("look", self.player.drawn, seat=self.player.seat)

    def keep(self, count):
        """Keeps so many of the drawn cards, and returns the rest."""
        player = self.player
        if len(player.drawn) <= count:
            self.move_to_hand(list(player.drawn))
        else:
            for _ in range(count):
                self.move_to_hand([self.ask("keep", player.drawn)])
        rest, player.drawn = player.drawn, []
        return rest

    def move_to_hand(self, cards):
        for card in cards:
            self.player.drawn.remove(card)
            self.player.hand.append(card)
        self.table.expect_cards("keep", cards, seat=self.player.seat)

    def after_gathering(self):
        self.has_gathered = True
        if self.timing_is_fixed and "bonus" in self.abilities:
            abilities.bonus(self)

    # Shorthand for the player whose turn it is

    def ask(self, decision, legal):
        return self.table.ask(self.player, decision, legal)

    def ask_for_player(self, decision, candidates):
        return self.table.ask_for_player(self.player, decision, candidates)

    def ask_for_district(self, decision, districts):
        return self.table.ask_for_district(self.player, decision, districts)

    def expect(self, kind, **fields):
        self.table.replay.expect(kind, seat=self.player.seat, **fields)

    def set_off(self, trigger):
        effects.set_off(self.table, self.player, trigger, [] if self.may_only_gather else [self.character])

    def receive(self, kind, gold):
        self.player.gold += gold
        self.expect(kind, gold=gold)

    def draw(self, count):
        self.table.draw(self.player, count)

    def part_with_a_card(self, decision):
        card = self.ask(decision, self.player.hand)
        self.table.remove_from_hand(self.player, card)
        return card

    def uses(self, power):
        """Whether the player has this power. Ask only where it acts, since this counts a use."""
        if self.player.has(power):
            self.table.note(power)
        return self.player.has(power)
