"""The rules, by phase. `machine` strings them together, and the manual lists the rulings that we assume."""
