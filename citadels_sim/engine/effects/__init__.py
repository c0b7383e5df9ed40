"""Effects: powers that a user writes as text, such as `build if is_red: gain 1`, and that run as native code."""
