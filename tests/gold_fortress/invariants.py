"""What is true of every state, real or resampled."""

from collections import Counter

import numpy as np

from citadels_sim.games.gold_fortress.words import MAX_KINDS
from citadels_sim.jit.bits import mask_of


def check(state, rules):
    table, stand = state["table"], state["table"]["stand"]
    columns = [stand["cards"][each][1 : stand["height"][each] + 1] for each in range(rules["columns"])]
    _check_cards(state, rules, columns)
    _check_stand(stand, rules, columns)
    for spread in (table["sanctum"], table["tasks"]):
        assert spread["kinds"] == mask_of(np.flatnonzero(spread["copies"]))
        assert spread["cards"] == spread["copies"].sum()
    assert table["sanctum"]["cards"] == rules["sanctum"] or table["mana_left"] == 0
    assert table["tasks"]["cards"] <= rules["max_tasks"]
    assert table["scores"][0] == table["gained"] <= rules["treasures_to_win"]
    assert table["winners"] == (table["gained"] == rules["treasures_to_win"])


def _check_cards(state, rules, columns):
    """Nothing is discarded, so every card lies somewhere."""
    table = state["table"]
    altar = table["altar"][: table["gained"]]
    paid = [offering["cards"][: offering["paid"]] for offering in altar]
    spirits = [state["mana_deck"][: table["mana_left"]], _spread(table["sanctum"]), *columns, *paid]
    treasures = [
        state["treasure_deck"][: table["treasures_left"]],
        _spread(table["tasks"]),
        altar["treasure"],
    ]
    for places, box in [(spirits, rules["spirits"]), (treasures, rules["treasures"])]:
        assert Counter(np.concatenate(places)) == Counter(box["deck"][: box["cards"]])


def _spread(spread):
    return np.repeat(range(len(spread["copies"])), spread["copies"])


def _check_stand(stand, rules, columns):
    assert all(len(set(column)) == len(column) for column in columns)
    tops = [rules["spirits"]["symbols"][column[-1]] if len(column) else 0 for column in columns]
    assert list(stand["top"][: len(columns)]) == tops
    assert stand["tops"] == sum(tops)
    for card in range(MAX_KINDS):
        assert stand["holding"][card] == mask_of(at for at, column in enumerate(columns) if card in column)
    assert stand["in_every_column"] == mask_of(set.intersection(*map(set, columns)))
