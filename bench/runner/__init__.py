"""Runs the benchmark. Data flows one way, and no folder imports from one after it:

plan -> measure -> run.json (model.py) -> analyse -> report
"""
