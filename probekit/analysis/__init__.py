"""Numbers from usages, vectors and frames. Everything here is seeded, and opens no file."""
