"""Environments for reinforcement learning. Only `environments` may be imported without the extra `rl`."""
