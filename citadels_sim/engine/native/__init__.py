"""Everything that touches Numba. Its source is part of every key in the compile cache."""
