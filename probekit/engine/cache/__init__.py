"""The vector cache on disk: its keys, its files and its size."""
