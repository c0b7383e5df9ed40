"""What is true of every state, real or resampled."""

import numpy as np

from citadels_sim.engine.machine import NOBODY, Status
from citadels_sim.games.citadels.state import DRAFTING, Decision
from citadels_sim.games.citadels.words import NO_CARD, RANKS, Power
from citadels_sim.jit.bits import count, has, mask_of, members


def check(state, rules):
    _check_cards(state, rules)
    _check_characters(state, rules)
    if rules["is_extended"]:
        _check_secrets(state, rules)


def _check_cards(state, rules):
    table, seats = state["table"], rules["seats"]
    hands, cities = state["secrets"]["hand"][:seats], table["cities"]["cards"][:seats]
    loose = list(np.roll(state["deck"], -state["deck_top"])[: table["deck_size"]])
    for secret in state["secrets"][:seats]:
        loose += list(secret["drawn"][: secret["drawn_count"]])
    if table["decision"] == Decision.RESCUE and table["status"] == Status.PLAYING:
        loose.append(table["turn"]["rubble"])
    if table["turn"]["site"] != NO_CARD:
        loose.append(table["turn"]["site"])
    tucked, beautified = state["secrets"]["tucked"][:seats], table["cities"]["beautified"][:seats]
    kinds = hands["copies"].shape[1]
    everywhere = np.bincount(loose, minlength=kinds) + hands["copies"].sum(0) + cities["copies"].sum(0)
    everywhere += tucked["copies"].sum(0)
    assert (everywhere == np.bincount(rules["deck"][: rules["deck_size"]], minlength=kinds)).all()
    assert (hands["copies"].sum(1) == table["hand_size"][:seats]).all()
    assert (tucked["copies"].sum(1) == table["tucked"][:seats]).all()
    monuments = table["cities"]["powers"][:seats] >> Power.MONUMENT & 1
    assert (cities["copies"].sum(1) + monuments == table["districts"][:seats]).all()
    assert (beautified["copies"] <= cities["copies"]).all()
    values = cities["copies"][:, : len(rules["value"])] @ rules["value"].astype(int) + beautified[
        "copies"
    ].sum(1)
    assert (values == table["cities"]["value"][:seats]).all()
    for pile in (*hands, *cities):
        assert pile["copies"].min() >= 0
        assert pile["cards"] == pile["copies"].sum()
        assert pile["kinds"] == mask_of(np.flatnonzero(pile["copies"]))
    assert table["gold"].min() >= 0


def _check_characters(state, rules):
    table, seats, holders = state["table"], rules["seats"], list(state["holder"])
    assert state["held"] == mask_of(each for each in range(RANKS) if holders[each] != NOBODY)
    assert not state["held"] & (table["face_up"] | table["unanswered"])
    for character in members(table["revealed"]):
        assert table["shown_by"][character] == holders[character]
    for seat, secret in enumerate(state["secrets"][:seats]):
        assert secret["characters"] == mask_of(each for each in range(RANKS) if holders[each] == seat)
        if table["called"] == DRAFTING:
            continue
        assert count(secret["characters"]) == secret["picks_begun"] == (2 if seats < 4 else 1)
        picked = secret["characters"] & ~secret["got"] | secret["gave"]
        for offered, passed in zip(secret["offered"], secret["passed"], strict=True):
            assert offered & ~passed & ~secret["set_aside"] & ~picked == 0
        assert all(has(secret["offered"][0], character) for character in members(picked))


def _check_secrets(state, rules):
    """What only the 2016 edition hides."""
    table, secrets = state["table"], state["secrets"][: rules["seats"]]
    assert table["exhibits"] == table["tucked"].sum()
    for seat, secret in enumerate(secrets):
        assert secret["watching"] == mask_of(np.flatnonzero(table["watchers"] >> seat & 1))
        assert count(secret["watching"]) == 1 or not secret["seen"]["kinds"]
        for other in members(secret["watching"]):
            assert (secret["seen"]["copies"] <= secrets[other]["hand"]["copies"]).all()
        assert count(secret["gave"]) == count(secret["got"]) == has(table["swapped"], seat)
        for marks, real in (
            (table["warrants"], secret["real_warrant"]),
            (table["threats"], secret["real_threat"]),
        ):
            assert (
                count(real & marks["suspects"])
                == count(real)
                == (marks["suspects"] and marks["placer"] == seat)
            )
