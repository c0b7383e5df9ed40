"""Learned players: a small neural network inside the compiled loop, and how it learns."""
