"""Environments for reinforcement learning. Only `making` may be imported without the extra `rl`."""
