from tests.frame.conftest import here

__all__ = ["here"]
