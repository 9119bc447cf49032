"""Each function that draws gives a Plot, or None if the run has no data for it."""
