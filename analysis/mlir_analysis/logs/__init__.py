"""Pass logs: what each pass did, and where an op comes from and goes to. `docs/logs.md` says how it works.

Nothing here builds a tree of ops. A log is printed by MLIR, one op a line, and most of its lines repeat, so this
package works on lines and takes a dump in a small part of the time that reading it would.
"""
