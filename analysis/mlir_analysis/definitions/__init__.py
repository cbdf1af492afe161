"""What an op is. A `Dialect` defines its ops, a `Registry` holds dialects, and each document is given a registry.

Nothing here knows any dialect. `docs/dialects.md` shows how to write one.
"""
