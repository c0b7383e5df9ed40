"""Citadels, designed by Bruno Faidutti."""

from pathlib import Path

from citadels_sim.games.citadels.cards import DISTRICTS
from citadels_sim.games.citadels.effects import EFFECTS, idle_options
from citadels_sim.games.citadels.features import FEATURES, PHRASES
from citadels_sim.games.citadels.layout import LAYOUT
from citadels_sim.games.citadels.metrics import ENDINGS, HOLDINGS, INTERVENTION, METRICS, PROGRESS
from citadels_sim.games.citadels.narration import TELLINGS
from citadels_sim.games.citadels.observation import ENCODER
from citadels_sim.games.citadels.options import PRESETS, Rules
from citadels_sim.games.citadels.positions import POSITIONS
from citadels_sim.games.citadels.rules.machine import apply, start
from citadels_sim.games.citadels.setup import (
    prepare,
    vocabularies,
    vocabularies_in_play,
    vocabularies_of_effects,
    why_unfinished,
)
from citadels_sim.games.citadels.state import QUESTIONS, State, unasked
from citadels_sim.games.citadels.view import resample, view
from citadels_sim.kit import Game

GAME = Game(
    name="citadels",
    title="Citadels",
    aliases=("あやつり人形",),
    designer="Bruno Faidutti",
    version=1,
    lowest_score_wins=False,
    whole_wins=False,
    player_counts=range(2, 9),
    usual_players=4,
    folder=Path(__file__).parent,
    state=State,
    rules=Rules,
    presets=PRESETS,
    card_files={"cards": DISTRICTS},
    questions=QUESTIONS,
    features=FEATURES,
    metrics=METRICS,
    tellings=TELLINGS,
    marks_secrets=True,
    layout=LAYOUT,
    prepare=prepare,
    vocabularies=vocabularies,
    vocabularies_in_play=vocabularies_in_play,
    effects=EFFECTS,
    vocabularies_of_effects=vocabularies_of_effects,
    view=view,
    start=start,
    apply=apply,
    resample=resample,
    unasked=unasked,
    why_unfinished=why_unfinished,
    idle_options=idle_options,
    observation=ENCODER,
    positions=POSITIONS,
    phrases=PHRASES,
    progress=PROGRESS,
    intervention=INTERVENTION,
    holdings=HOLDINGS,
    endings=ENDINGS,
)
