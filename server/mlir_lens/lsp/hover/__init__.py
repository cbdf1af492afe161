"""What a hover says, as Markdown paragraphs. It never waits: a fact still being worked out is left out."""
