"""The Bloody Inn, designed by Nicolas Robert."""

from pathlib import Path

from citadels_sim.games.bloody_inn.cards import GUESTS, vocabularies
from citadels_sim.games.bloody_inn.effects import EFFECTS
from citadels_sim.games.bloody_inn.features import FEATURES, PHRASES
from citadels_sim.games.bloody_inn.layout import LAYOUT
from citadels_sim.games.bloody_inn.metrics import ENDINGS, HOLDINGS, INTERVENTION, METRICS, PROGRESS
from citadels_sim.games.bloody_inn.observation import ENCODER
from citadels_sim.games.bloody_inn.options import PRESETS, Rules, idle_options, prepare
from citadels_sim.games.bloody_inn.positions import POSITIONS
from citadels_sim.games.bloody_inn.rules import apply, start
from citadels_sim.games.bloody_inn.state import MAX_PLAYERS, QUESTIONS, TELLINGS, State
from citadels_sim.games.bloody_inn.view import resample, view
from citadels_sim.kit import Game

GAME = Game(
    name="bloody-inn",
    title="The Bloody Inn",
    aliases=("The Bloody Inn", "ブラッディ・イン"),
    designer="Nicolas Robert",
    version=1,
    lowest_score_wins=False,
    whole_wins=False,
    player_counts=range(1, MAX_PLAYERS + 1),
    usual_players=4,
    folder=Path(__file__).parent,
    state=State,
    rules=Rules,
    presets=PRESETS,
    card_files={"cards": GUESTS},
    questions=QUESTIONS,
    features=FEATURES,
    metrics=METRICS,
    tellings=TELLINGS,
    marks_secrets=True,
    layout=LAYOUT,
    prepare=prepare,
    idle_options=idle_options,
    vocabularies=vocabularies,
    effects=EFFECTS,
    view=view,
    start=start,
    apply=apply,
    resample=resample,
    observation=ENCODER,
    positions=POSITIONS,
    phrases=PHRASES,
    progress=PROGRESS,
    intervention=INTERVENTION,
    holdings=HOLDINGS,
    endings=ENDINGS,
)
