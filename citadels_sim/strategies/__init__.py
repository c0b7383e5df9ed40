"""Strategies for any game: scripts, read from TOML and compiled to native code."""
