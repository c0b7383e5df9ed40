"""Games that use only the public kit. `citadels-sim new game` copies one, to start a game of your own from."""
