"""Gold Fortress, a solitaire, reconstructed from its publisher's support page."""

from pathlib import Path

from citadels_sim.games.gold_fortress.cards import CARD_FILES, prepare, vocabularies
from citadels_sim.games.gold_fortress.features import FEATURES, PHRASES
from citadels_sim.games.gold_fortress.layout import LAYOUT
from citadels_sim.games.gold_fortress.metrics import ENDINGS, HOLDINGS, INTERVENTION, METRICS, PROGRESS
from citadels_sim.games.gold_fortress.observation import ENCODER
from citadels_sim.games.gold_fortress.options import PRESETS, Rules
from citadels_sim.games.gold_fortress.positions import POSITIONS
from citadels_sim.games.gold_fortress.rules import apply, start
from citadels_sim.games.gold_fortress.saves import SAVES
from citadels_sim.games.gold_fortress.state import State
from citadels_sim.games.gold_fortress.view import resample, view
from citadels_sim.games.gold_fortress.words import CAVEAT, QUESTIONS, TELLINGS
from citadels_sim.kit import Game

GAME = Game(
    name="gold-fortress",
    title="Gold Fortress",
    aliases=("金の砦",),
    designer="",  # the support page names nobody
    version=1,
    lowest_score_wins=False,
    whole_wins=False,
    player_counts=range(1, 2),
    usual_players=1,
    folder=Path(__file__).parent,
    state=State,
    rules=Rules,
    presets=PRESETS,
    card_files=CARD_FILES,
    questions=QUESTIONS,
    features=FEATURES,
    metrics=METRICS,
    tellings=TELLINGS,
    marks_secrets=True,
    layout=LAYOUT,
    prepare=prepare,
    vocabularies=vocabularies,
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
    caveat=CAVEAT,
    saves=SAVES,
)
