"""The powers of the purple districts."""
