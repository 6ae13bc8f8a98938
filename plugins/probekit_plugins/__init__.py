"""The built-in components. They register and behave exactly as a third party's do."""
