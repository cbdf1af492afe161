"""Readers of what installed packages say about their ops. Each gives the data of `definitions.declarations`."""
