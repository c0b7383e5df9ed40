"""The parts of a report, and the formats that it is written in."""
