"""Scripts are read from TOML, and compiled to native code."""
