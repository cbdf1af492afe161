"""What hover, completion, the outline, folding and the graph say, as plain data."""
