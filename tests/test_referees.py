"""What holds for every game's referee."""

import subprocess
import sys

import pytest

from citadels_sim.games import GAMES
from tests.support.command import ROOT


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_the_referee_imports_nothing_from_the_simulator(game):
    code = f"import sys, tests.{game.folder.name}.referee; assert 'citadels_sim' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)
