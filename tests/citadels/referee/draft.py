"""The draft, and the Theater's swap after it."""

# By the size of the cast, and then by the number of players
FACE_UP = {8: {4: 2, 5: 1}, 9: {4: 3, 5: 2, 6: 1}}


def draft(table):
    count, size = len(table.players), len(table.cast)
    pile = list(table.cast)
    if table.rules.face_up_first:
        turn_face_up(table, pile)
    face_down = put_face_down(table, pile)
    if not table.rules.face_up_first:
        turn_face_up(table, pile)

    pickers = table.clockwise_from(table.crown) * (2 if count <= 3 else 1)
    for place, player in enumerate(pickers, start=1):
        if (size, place) in [(8, 7), (9, 8)]:
            pile.append(face_down)
        pick(table, player, pile)
        if count == 2 and place in (2, 3):
            set_aside(table, player, pile)
        if (count, size, place) == (3, 9, 3):
            put_face_down(table, pile)
    [last] = pile
    table.expect("face_down", character=last)

    for player in table.players:
        if player.has("theater"):
            theater(table, player)


def put_face_down(table, pile):
    character = table.chance("face_down", "character", pile)
    pile.remove(character)
    return character


def turn_face_up(table, pile):
    for _ in range(FACE_UP[len(table.cast)].get(len(table.players), 0)):
        possible = [
            character for character in pile if table.ranks[character] != 4 or table.rules.king_face_up
        ]
        character = table.chance("face_up", "character", possible)
        pile.remove(character)
        table.face_up.append(character)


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


def theater(table, player):
    other = table.ask_for_player(player, "theater", table.players)
    if other is player:
        return
    gave = table.ask(player, "trade", player.characters) if len(table.players) <= 3 else player.characters[0]
    got = table.chance("theater", "got", other.characters, seat=player.seat, other=other.seat, gave=gave)
    for each, old, new in [(player, gave, got), (other, got, gave)]:
        each.characters.remove(old)
        each.characters.append(new)
        each.gave, each.got = old, new
    table.note("theater")
