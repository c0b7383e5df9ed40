"""The rules, in the order of a round: `evening`, `night` with its `targets` and `annexes`, and `morning`."""
