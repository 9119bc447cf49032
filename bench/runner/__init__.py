"""The runner times contenders, and reports on them. docs/contributing.md has a map of it.

Data flows one way, and no folder imports from one that comes after it:

    options -> measure -> analyse -> report -> races

The middle three know no kind of race. Each kind has a folder in races/, which builds on them.
"""
