"""Actions. Each gives text edits, so that the user's comments, names and layout survive."""
