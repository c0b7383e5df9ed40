"""The verbs: each plans its games, runs them and returns a result."""
