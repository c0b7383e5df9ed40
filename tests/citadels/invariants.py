"""What is true of every state, real or resampled."""

import numpy as np

from citadels_sim.engine.bits import count, has, mask_of, members
from citadels_sim.engine.machine import NOBODY, Status
from citadels_sim.games.citadels.state import DRAFTING
from citadels_sim.games.citadels.words import CHARACTERS, Decision


def check(state, rules):
    _check_cards(state, rules)
    _check_characters(state, rules)


def _check_cards(state, rules):
    table, seats = state["table"], rules["seats"]
    hands, cities = state["secrets"]["hand"][:seats], table["cities"]["cards"][:seats]
    loose = list(np.roll(state["deck"], -state["deck_top"])[: table["deck_size"]])
    for secret in state["secrets"][:seats]:
        loose += list(secret["drawn"][: secret["drawn_count"]])
    if table["decision"] == Decision.RESCUE and table["status"] == Status.PLAYING:
        loose.append(table["turn"]["rubble"])
    kinds = len(rules["cost"])
    everywhere = np.bincount(loose, minlength=kinds) + hands["copies"].sum(0) + cities["copies"].sum(0)
    assert (everywhere == np.bincount(rules["deck"][: rules["deck_size"]], minlength=kinds)).all()
    assert (hands["copies"].sum(1) == table["hand_size"][:seats]).all()
    assert (cities["copies"].sum(1) == table["districts"][:seats]).all()
    assert (cities["copies"] @ rules["value"].astype(int) == table["cities"]["value"][:seats]).all()
    for pile in (*hands, *cities):
        assert pile["copies"].min() >= 0
        assert pile["kinds"] == mask_of(np.flatnonzero(pile["copies"]))
    assert table["gold"].min() >= 0


def _check_characters(state, rules):
    table, seats, holders = state["table"], rules["seats"], list(state["holder"])
    assert state["held"] == mask_of(each for each in range(CHARACTERS) if holders[each] != NOBODY)
    assert not state["held"] & (table["face_up"] | table["unanswered"])
    for character in members(table["revealed"]):
        assert table["shown_by"][character] == holders[character]
    for seat, secret in enumerate(state["secrets"][:seats]):
        assert secret["characters"] == mask_of(each for each in range(CHARACTERS) if holders[each] == seat)
        if table["called"] == DRAFTING:
            continue
        assert count(secret["characters"]) == secret["picks_begun"] == (2 if seats < 4 else 1)
        for offered, passed in zip(secret["offered"], secret["passed"], strict=True):
            assert offered & ~passed & ~secret["set_aside"] & ~secret["characters"] == 0
        assert all(has(secret["offered"][0], character) for character in members(secret["characters"]))
