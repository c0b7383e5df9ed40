"""A plot for each verb. Only these import matplotlib, which is slow to load."""
