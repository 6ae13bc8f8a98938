"""The built-in lexicons."""
