"""The equilibrium solver, and the strategy that plays its solution."""
