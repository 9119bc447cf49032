"""Commands that work on a stored run."""
