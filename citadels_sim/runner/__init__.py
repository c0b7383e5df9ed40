"""The runner, which plays many games in batches, on threads or a cluster, and keeps their results."""
