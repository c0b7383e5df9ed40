"""The folder of a saved run: its manifest, journal and records, and how an earlier release's is read."""
