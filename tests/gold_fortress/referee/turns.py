"""The set-up, the three actions, and the end of the game."""

from itertools import combinations

from tests.gold_fortress.referee.table import every_copy


def play_game(table):
    while not table.is_won:
        if not play_turn(table):
            return
    cards_left = len(table.position.mana_deck)
    table.rules_used["only just perfect"] += cards_left == table.rules.perfect_cards_left
    table.replay.expect("perfect_win" if table.is_perfect else "win", cards_left=cards_left)


def play_turn(table):
    """Returns whether any action was legal."""
    position, replay = table.position, table.replay
    replay.expect("turn", turn=table.turn, mana=len(position.mana_deck), treasures=len(position.altar))
    legal = legal_actions(table)
    if not legal:
        table.rules_used["stuck with mana"] += bool(position.sanctum)
        replay.expect("stuck", treasures=len(position.altar))
        return False
    action = table.ask("turn", legal)
    {"welcome": welcome, "reveal": reveal, "gain": gain}[action](table)
    table.actions.append(action)
    return True


def set_up(table):
    position, rules = table.position, table.rules
    position.mana_deck = table.replay.shuffle("mana_deck", "cards", every_copy(rules.spirits))
    position.treasure_deck = table.replay.shuffle("treasure_deck", "cards", every_copy(rules.treasures))
    refill(table)
    for _ in range(rules.opening_tasks):
        reveal(table)


def resume(table, position, shuffle):
    """In place of the set-up. A pile does not record a reveal, so the first action may be one."""
    table.position = position
    for deck in ["mana_deck", "treasure_deck"]:
        if not getattr(position, deck):
            continue
        if shuffle:
            setattr(position, deck, table.replay.shuffle(deck, "cards", getattr(position, deck)))
        else:
            table.replay.expect(deck, cards=getattr(position, deck))


def legal_actions(table):
    is_legal = {"welcome": welcome_cards(table), "reveal": may_reveal(table), "gain": gainable_tasks(table)}
    return [action for action in is_legal if is_legal[action]]


def name_of_columns(indices):
    numbers = "&".join(str(index + 1) for index in indices)
    return f"column {numbers}" if len(indices) == 1 else f"columns {numbers}"


# Welcoming mana


def columns_that_take(table, card):
    columns = enumerate(table.position.columns)
    return {name_of_columns([index]): column for index, column in columns if card not in column}


def welcome_cards(table):
    return [card for card in table.position.sanctum if columns_that_take(table, card)]


def welcome(table):
    position = table.position
    card = table.ask("welcome", welcome_cards(table))
    columns = columns_that_take(table, card)
    table.rules_used["covered twin"] += any(card in column[:-1] for column in position.columns)
    name = table.ask("column", columns, chosen=card)
    position.sanctum.remove(card)
    columns[name].append(card)
    table.replay.expect("welcome", card=card, column=name)
    refill(table)


def refill(table):
    position = table.position
    drawn = []
    while position.mana_deck and len(position.sanctum) + len(drawn) < table.rules.sanctum:
        drawn.append(position.mana_deck.pop(0))
    position.sanctum += drawn
    if drawn:
        table.replay.expect("refill", cards=drawn)


# Revealing a task


def may_reveal(table):
    position, rules = table.position, table.rules
    symbols = table.symbols_on_top(table.filled_columns())
    if not any(count >= rules.power_symbols for count in symbols.values()):
        return False
    obstacles = {
        "no treasure left": not position.treasure_deck,
        "too many tasks": len(position.tasks) >= rules.max_tasks,
        "second reveal": table.just_revealed,
    }
    met = [name for name in obstacles if obstacles[name]]
    if len(met) == 1:
        table.rules_used.update(met)
    return not met


def reveal(table):
    treasure = table.position.treasure_deck.pop(0)
    table.position.tasks.append(treasure)
    table.replay.expect("reveal", treasure=treasure)


# Gaining a treasure


def payments(table, task):
    filled = table.filled_columns()
    every_set = [indices for size in range(len(filled)) for indices in combinations(filled, size + 1)]
    return {
        name_of_columns(indices): indices
        for indices in every_set
        if table.symbols_on_top(indices) >= table.symbols[task]
    }


def gainable_tasks(table):
    return [task for task in table.position.tasks if payments(table, task)]


def gain(table):
    position = table.position
    task = table.ask("gain", gainable_tasks(table))
    ways = payments(table, task)
    paid = ways[table.ask("pay", ways, chosen=task)]
    table.rules_used["surplus card"] += any(set(other) < set(paid) for other in ways.values())
    table.rules_used["twin tasks"] += position.tasks.count(task) > 1
    cards = [position.columns[index].pop() for index in paid]
    position.tasks.remove(task)
    position.altar.append((task, cards))
    table.replay.expect("gain", treasure=task, cards=cards)
