from tests.kit.conftest import nothing_registered  # noqa: F401
