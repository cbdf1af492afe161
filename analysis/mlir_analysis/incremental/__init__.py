"""What analyses use to follow edits: their base class, work in short steps, and answers kept until an edit."""
