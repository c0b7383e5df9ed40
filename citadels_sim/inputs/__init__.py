"""This package reads what people type and save, and tells them what is wrong with it."""
