"""Text to forms: the buffer, the scanner, and the grammars of types, attributes and locations."""
