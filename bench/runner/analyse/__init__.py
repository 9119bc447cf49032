"""Ratios, ranks and the gate, from a run alone. No input or output."""
