"""The features that a person can work out at the table, as a guide words them. See `Game.phrases`."""

PHRASES = {
    "starter": "you started the round|your rival started the round",
    "placed": "the towers have {} marker(s)",
    "value_seen": "the value that you saw is {}",
    "my_towers": "you own {} tower(s)",
    "rival_towers": "your rival owns {} tower(s)",
    "expected": "likely value",
    "two_chance": "chance of being a 2",
    "diamonds": "number of diamonds in sight",
    "vanished": "has vanished|has not vanished",
    "i_looked": "you looked at|you did not look at",
    "rival_looked": "your rival looked at|your rival did not look at",
    "markers": "number of markers",
    "mine": "you own|you do not own",
    "theirs": "your rival owns|your rival does not own",
}
