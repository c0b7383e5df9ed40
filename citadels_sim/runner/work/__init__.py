"""The kinds of work that a runner plays, and what each keeps of its games."""
