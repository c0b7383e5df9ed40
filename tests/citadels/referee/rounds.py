"""The set-up, the calling of the characters and the end of a round."""

from tests.citadels.referee import effects
from tests.citadels.referee.abilities import move_crown, sits_by_rank_4
from tests.citadels.referee.draft import draft
from tests.citadels.referee.turn import Turn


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
    if player and character == table.killed and is_spared(table, player, "killed", "assassin"):
        table.killed = None
    is_killed = character == table.killed
    gathers = is_killed and (table.rules.killed_gathers or (player and effects.still_gathers(table, player)))
    stays_silent = is_killed and table.rules.killed_reveal != "when-called" and not gathers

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
        table.victim_is_silent = stays_silent
        if not stays_silent:
            set_off_killed(table, player)
        if gathers:
            turn.play_killed()
        return

    if character == table.robbed:
        steal(table, table.player_of("thief"), player)
    if takes_the_crown(table, character):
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


def takes_the_crown(table, character):
    return table.ranks[character] == 4 and character != "emperor"


def is_spared(table, player, attack, attacker):
    """Of the character that has been called."""
    is_immune = effects.is_immune(table, player, attack, [table.called])
    if is_immune:
        table.expect("spared", seat=player.seat, character=attacker)
    return is_immune


def set_off_killed(table, victim):
    effects.set_off(table, victim, "killed", [table.killed], rival=table.holder("assassin"))


def reveal(table, player, character):
    player.revealed.append(character)
    table.expect("reveal", seat=player.seat, character=character)


def steal(table, thief, victim):
    if thief is victim or is_spared(table, victim, "robbed", "thief"):
        return
    gold = {"all": victim.gold, "half": victim.gold // 2}[table.rules.thief_takes]
    gold = min(gold, max(0, victim.gold - effects.gold_kept(table, victim, thief)))
    victim.gold -= gold
    thief.gold += gold
    table.tally["gold_stolen"] += gold
    table.expect("steal", seat=thief.seat, victim=victim.seat, gold=gold)
    effects.set_off(table, victim, "robbed", [table.robbed], rival=thief)


def end_round(table):
    table.called = table.turn = None
    victim = table.holder(table.killed)
    if victim is None:
        return
    is_rank_4 = table.ranks[table.killed] == 4
    if table.victim_is_silent and (is_rank_4 or table.rules.killed_reveal == "round-end"):
        reveal(table, victim, table.killed)
    if table.victim_is_silent:
        set_off_killed(table, victim)
    if not is_rank_4:
        return

    queen = table.player_of("queen")
    if queen and sits_by_rank_4(table, queen):
        queen.gold += 3
        table.note("late favour")
        table.expect("favour", seat=queen.seat, gold=3)
    if takes_the_crown(table, table.killed):
        table.give_crown(victim)
    else:
        table.note("killed emperor")
        move_crown(table, victim)
