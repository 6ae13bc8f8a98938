"""Formats of dictionary files. Each is streamed, and gives only the words that are wanted."""
