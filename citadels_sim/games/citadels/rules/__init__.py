"""The rules, by phase. `machine` strings them together, and `assumptions.md` lists our rulings."""
