"""The built-in experiments."""
