"""Facts and diagnostics about a chunk, as plain data. Each analysis follows edits by itself."""
