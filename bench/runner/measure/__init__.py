"""Measuring starts contenders in rounds, and records their samples. It knows no kind of race."""
