import pytest


@pytest.fixture(autouse=True)
def _an_empty_folder(here):
    pass
