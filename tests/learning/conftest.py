import pytest

import citadels_sim as cs
from tests.learning.support import GAME, SMALL


@pytest.fixture(autouse=True)
def _an_empty_folder(here):
    pass


@pytest.fixture(scope="session")
def learned():
    return cs.learn(GAME, **SMALL)
