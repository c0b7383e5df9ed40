"""The folder of a saved run."""
