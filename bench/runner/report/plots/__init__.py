"""The plots. Each function gives a Plot, or None if the run has no data for it."""
