"""Text to statements and forms: the buffer, the scanner, and the readers of generic and custom forms."""
