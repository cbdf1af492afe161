"""One feature a file. Each has `register(server)`, which is called at start-up."""
