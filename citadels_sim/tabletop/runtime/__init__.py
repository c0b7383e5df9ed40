"""The routines that a compiled game calls. They are compiled with it, for the sizes of its own records."""
