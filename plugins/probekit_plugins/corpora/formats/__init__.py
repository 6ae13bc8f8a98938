"""The formats of running text. Each module has a function `read`, from a file to its passages."""
