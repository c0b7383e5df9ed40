"""The rules. What we know of the published game is in `known`, and what we made up is in `assumed`."""
