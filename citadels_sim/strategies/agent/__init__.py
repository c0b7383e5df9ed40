"""Agents that were trained outside this package, and the vectors by which they see and act."""
