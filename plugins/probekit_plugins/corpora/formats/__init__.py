"""The formats of running text.

Each module has `read`, from a file to its passages, and `fits`, which tells its files by how they start.
"""
