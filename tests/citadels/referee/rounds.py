"""The set-up, the calling of the characters and the end of a round."""

from tests.citadels.referee import effects
from tests.citadels.referee.abilities import move_crown, sits_by_rank_4
from tests.citadels.referee.box import RANK
from tests.citadels.referee.draft import draft
from tests.citadels.referee.turn import Turn

TAKE_THE_CROWN = ("king", "patrician")


def play_game(table):
    set_up(table)
    while table.first_finisher is None and table.round < table.rules.max_rounds:
        table.begin_round()
        table.expect("round", round=table.round, crown=table.crown)
        draft(table)
        for character in table.cast:
            call(table, character)
        end_round(table)
    for player in table.players:
        effects.set_off(table, player, "end", player.revealed)
    table.is_over = True


def set_up(table):
    cards = [card.name for card in table.cards.values() for _ in range(card.copies)]
    table.deck = table.replay.shuffle("shuffle", "cards", cards)
    for player in table.players:
        table.draw(player, table.rules.starting_cards)
    for player in table.players:
        table.draw(player, table.extra(player.seat, "cards"))


def call(table, character):
    table.called = character
    player = table.holder(character)
    is_killed = character == table.killed
    stays_silent = is_killed and victim_stays_silent(table.rules)

    if player is None:
        if character not in table.face_up and not stays_silent:
            table.unanswered.append(character)
            table.expect("unanswered", character=character)
        return

    if not stays_silent:
        reveal(table, player, character)
    turn = table.turn = Turn(table, player, character)
    if is_killed:
        table.tally["turns_killed"] += 1
        table.expect("turn_lost", seat=player.seat, character=character)
        if not stays_silent:
            effects.set_off(table, player, "killed", [character])
        if table.rules.killed_gathers:
            turn.play_killed()
        return

    if character == table.robbed:
        steal(table, table.player_of("thief"), player)
    if character in TAKE_THE_CROWN:
        table.give_crown(player)

    if character == "witch":
        turn.play_witch()
    elif character == table.bewitched:
        turn.play_bewitched()
        table.turn = Turn(table, table.holder("witch"), character)
        table.turn.resume()
    elif character in table.threats.on and player is not table.threats.signer:
        turn.play_threatened()
    else:
        turn.play()


def victim_stays_silent(rules):
    return rules.killed_reveal != "when-called" and not rules.killed_gathers


def reveal(table, player, character):
    player.revealed.append(character)
    table.expect("reveal", seat=player.seat, character=character)


def steal(table, thief, victim):
    if thief is victim:
        return
    gold = {"all": victim.gold, "half": victim.gold // 2}[table.rules.thief_takes]
    victim.gold -= gold
    thief.gold += gold
    table.tally["gold_stolen"] += gold
    table.expect("steal", seat=thief.seat, victim=victim.seat, gold=gold)
    effects.set_off(table, victim, "robbed", [table.robbed])


def end_round(table):
    table.called = table.turn = None
    victim = table.holder(table.killed)
    if victim is None:
        return
    is_rank_4 = RANK[table.killed] == 4
    if victim_stays_silent(table.rules) and (is_rank_4 or table.rules.killed_reveal == "round-end"):
        reveal(table, victim, table.killed)
    if victim_stays_silent(table.rules):
        effects.set_off(table, victim, "killed", [table.killed])
    if not is_rank_4:
        return

    queen = table.player_of("queen")
    if queen and sits_by_rank_4(table, queen):
        queen.gold += 3
        table.note("late favour")
        table.expect("favour", seat=queen.seat, gold=3)
    if table.killed in TAKE_THE_CROWN:
        table.give_crown(victim)
    else:
        table.note("killed emperor")
        move_crown(table, victim)
