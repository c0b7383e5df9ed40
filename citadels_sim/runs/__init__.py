"""What all verbs share: their arguments, players, estimates and result."""
