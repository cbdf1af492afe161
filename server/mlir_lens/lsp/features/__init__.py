"""One feature a file. Each has `register(server)`, which is called at start-up.

What opening a file and a hover do not need is imported in the handler that does, so that the server starts sooner.
"""
