"""The code that writes, reads and checks the folder of a saved run."""
