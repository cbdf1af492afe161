"""Chunks, ops, regions, values and symbols, kept up to date in place by each edit."""
