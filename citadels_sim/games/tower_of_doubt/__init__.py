"""Tower of Doubt, designed by Susumu Kawasaki."""

from pathlib import Path

from citadels_sim.games.tower_of_doubt.features import FEATURES, PHRASES
from citadels_sim.games.tower_of_doubt.layout import LAYOUT
from citadels_sim.games.tower_of_doubt.metrics import ENDINGS, METRICS, PROGRESS
from citadels_sim.games.tower_of_doubt.observation import ENCODER
from citadels_sim.games.tower_of_doubt.options import PRESETS, Rules, idle_options, prepare
from citadels_sim.games.tower_of_doubt.positions import POSITIONS
from citadels_sim.games.tower_of_doubt.rules import apply, start
from citadels_sim.games.tower_of_doubt.solver import SOLVER
from citadels_sim.games.tower_of_doubt.state import QUESTIONS, SEATS, TELLINGS, State, vocabularies
from citadels_sim.games.tower_of_doubt.view import resample, view
from citadels_sim.kit import Game

GAME = Game(
    name="tower-of-doubt",
    title="Tower of Doubt",
    aliases=("ギシンアンキの塔",),
    designer="Susumu Kawasaki",
    version=1,
    lowest_score_wins=False,
    whole_wins=False,
    player_counts=range(SEATS, SEATS + 1),
    usual_players=SEATS,
    folder=Path(__file__).parent,
    state=State,
    rules=Rules,
    presets=PRESETS,
    questions=QUESTIONS,
    features=FEATURES,
    metrics=METRICS,
    tellings=TELLINGS,
    marks_secrets=True,
    layout=LAYOUT,
    prepare=prepare,
    idle_options=idle_options,
    vocabularies=vocabularies,
    view=view,
    start=start,
    apply=apply,
    resample=resample,
    observation=ENCODER,
    positions=POSITIONS,
    phrases=PHRASES,
    progress=PROGRESS,
    endings=ENDINGS,
    solver=SOLVER,
)
