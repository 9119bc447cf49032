"""Runs our programs, checks their answers and records samples."""
