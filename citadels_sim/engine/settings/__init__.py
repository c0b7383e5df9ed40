"""What a user may set in a game: the options of its rules, and its card lists."""
