"""One pass over a corpus that finds the wanted words, in memory that does not follow its size."""
