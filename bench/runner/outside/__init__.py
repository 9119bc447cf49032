"""Other people's programs: calling, judging and checking them."""
