"""The training of a learned player: what it is to learn, and the threads that play its games."""
