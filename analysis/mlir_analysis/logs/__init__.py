"""Pass logs: their dumps, and what each pass changed."""
