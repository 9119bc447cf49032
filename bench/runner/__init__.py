"""Drives the benchmarks, computes their statistics and writes the report."""
