"""A user's struct and loop, into a program for each layout. docs/structs.md is the manual.

source.py reads the file, layouts.py decides where each field goes, and rewrite.py makes the code
follow. build.py compiles it with driver.c, check.py shows that the layouts agree, and rows.py
hands them to the scheduler.
"""
