"""Playing many games: what to play, on which threads, and what is kept of them."""
