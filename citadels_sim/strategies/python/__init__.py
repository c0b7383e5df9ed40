"""Strategies that users write as Python functions."""
