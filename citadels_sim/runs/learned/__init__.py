"""The player `learned` in a run: its training, what it gained, and the skill levels below it."""
