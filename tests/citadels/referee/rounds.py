"""The set-up, the draft and the calling of the characters."""

from tests.citadels.referee.table import CHARACTERS
from tests.citadels.referee.turn import Turn

FACE_UP = {2: 0, 3: 0, 4: 2, 5: 1, 6: 0, 7: 0}


def play_game(table):
    set_up(table)
    while table.first_finisher is None and table.round < table.rules.max_rounds:
        table.begin_round()
        table.expect("round", round=table.round, crown=table.crown)
        draft(table)
        for character in CHARACTERS:
            call(table, character)
        end_round(table)
    table.is_over = True


def set_up(table):
    cards = [card["name"] for card in table.rules.cards for _ in range(card["copies"])]
    table.deck = table.replay.shuffle("shuffle", "cards", cards)
    for player in table.players:
        table.draw(player, table.rules.starting_cards)


def draft(table):
    count = len(table.players)
    pile = list(CHARACTERS)
    face_down = table.replay.chance("face_down", "character", pile)
    pile.remove(face_down)
    for _ in range(FACE_UP[count]):
        possible = [character for character in pile if character != "king" or table.rules.king_face_up]
        character = table.replay.chance("face_up", "character", possible)
        pile.remove(character)
        table.face_up.append(character)

    pickers = table.clockwise_from(table.crown) * (2 if count <= 3 else 1)
    for place, player in enumerate(pickers, start=1):
        if place == 7:
            pile.append(face_down)
        pick(table, player, pile)
        if count == 2 and place in (2, 3):
            set_aside(table, player, pile)
    [last] = pile
    table.expect("face_down", character=last)


def pick(table, player, pile):
    player.offered.append(list(pile))
    player.passed.append(list(pile))
    character = table.ask(player, "pick", pile)
    pile.remove(character)
    player.passed[-1].remove(character)
    player.characters.append(character)
    table.tally[f"picked {character}"] += 1
    table.expect("pick", seat=player.seat, character=character)


def set_aside(table, player, pile):
    character = table.ask(player, "set_aside", pile)
    pile.remove(character)
    player.passed[-1].remove(character)
    player.set_aside.append(character)
    table.expect("set_aside", seat=player.seat, character=character)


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
    if is_killed:
        table.tally["turns_killed"] += 1
        table.expect("turn_lost", seat=player.seat, character=character)
        if table.rules.killed_gathers:
            Turn(table, player, character).play()
        return

    if character == table.robbed:
        steal(table, table.holder("thief"), player)
    if character == "king":
        take_crown(table, player)
    Turn(table, player, character).play()


def victim_stays_silent(rules):
    return rules.killed_reveal == "round-end" and not rules.killed_gathers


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


def take_crown(table, player):
    table.crown = player.seat
    table.expect("crown", seat=player.seat)


def end_round(table):
    victim = table.holder(table.killed)
    if victim is None:
        return
    if victim_stays_silent(table.rules):
        reveal(table, victim, table.killed)
    if table.killed == "king":
        take_crown(table, victim)
